"""The budget by itself, and the real bot against the stand-in's limits."""

import asyncio

import aiohttp
import pytest

from bot.delivery.sending import budget
from bot.delivery.sending.budget import Budget, Lane
from bot.service.cache import TableCache
from tests.process import promises
from tests.process.forked import Forked
from tests.process.group import Group
from tests.standin import StandIn, limits
from tests.store.databases import opened


async def spend(pacing, lane, order):
    async with pacing.slot(lane):
        order.append(lane)


async def test_when_there_is_no_room_new_cards_go_first_and_checks_last():
    pacing, order = Budget(), []
    while pacing.has_room(Lane.NEW_CARDS):
        await spend(pacing, Lane.NEW_CARDS, [])
    await asyncio.gather(*(spend(pacing, lane, order) for lane in reversed(Lane)))
    assert order == list(Lane)


async def test_trackers_leave_room_for_a_prompt_and_shards_share_the_limit():
    pacing, order = Budget(share=1 / 2), []
    while pacing.has_room(Lane.TRACKERS):
        await spend(pacing, Lane.TRACKERS, order)
    while pacing.has_room(Lane.NEW_CARDS):
        await spend(pacing, Lane.NEW_CARDS, order)
    assert Lane.NEW_CARDS in order and budget.PER_SECOND // 4 < len(order) <= budget.PER_SECOND // 2


def test_refusals_stop_retries_long_before_a_ban():
    pacing = Budget(share=1 / 4)
    for _ in range(budget.REFUSALS // 4):
        assert not pacing.near_ban
        pacing.note_refusal()
    assert pacing.near_ban


async def test_the_stand_in_refuses_what_is_past_its_limits():
    async with StandIn(limits=True) as discord, aiohttp.ClientSession() as session:
        headers = {"Authorization": f"Bot {discord.token}"}

        async def statuses(paths):
            asked = [session.get(discord.api_url + path, headers=headers) for path in paths]
            return [response.status for response in await asyncio.gather(*asked)]

        one = [f"/channels/{discord.add_channel().id}"] * (limits.BUCKET + 1)
        assert (await statuses(one)).count(429) == 1
        assert 429 in await statuses(["/users/@me"] * 3 * limits.GLOBAL)
        assert set(discord.limits.exceeded) == {"get_channel", "global"}


@pytest.mark.long
async def test_tables_that_ask_for_more_than_the_limit_at_once_draw_no_429():
    async with StandIn(limits=True) as discord, Forked(discord) as bot:
        groups = [Group(discord) for _ in range(25)]
        # Its reply is private, so the lobby, the tracker and its pin all count.
        await asyncio.gather(*(group.as_gm("combat start", enemies="rat") for group in groups))
        async with opened(bot.database) as store:
            for group in groups:
                await promises.kept(TableCache(store), group.channel, since=0)
        assert discord.limits.counted.total() > limits.GLOBAL
        assert not discord.limits.exceeded
        assert not any(m.follows_private for group in groups for m in group.channel.public)
