"""Requests that the bot gives up on after 8 seconds, and that Discord may carry out after that."""

import asyncio

import pytest

from tests.process.forked import Forked
from tests.process.group import FULL_HP, Group, done, is_a_turn
from tests.process.host import until
from tests.standin import Permission, StandIn


async def a_trackers_post_lands_late(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    slow = discord.faults.add("POST", f"/channels/{group.channel.id}/messages", delay=11)
    group.channel.delete(*group.channel.pins)
    await done(group.hurt())
    await until(lambda: slow.hits)
    await asyncio.sleep(11.5)


async def a_cards_follow_up_lands_late(discord, bot, group):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    click = group.attack(await group.turn())
    slow = discord.faults.add("POST", f"/webhooks/*/{click.token}", delay=10)
    await until(lambda: slow.hits)
    await asyncio.sleep(10.5)


async def a_late_edit_gives_an_answered_card_its_buttons(discord, bot, group):
    await group.fight(first="players")
    card = await group.turn()
    await bot.shows_table(group.channel)
    slow = discord.faults.add("PATCH", edits_by_token(discord, group), delay=10)
    await done(group.hurt())
    await until(lambda: slow.hits)
    await done(group.attack(card))
    await until(lambda: not is_a_turn(card))
    await until(lambda: is_a_turn(card))


async def a_trackers_old_edit_lands_late_and_seems_to_fail(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    (tracker,) = group.channel.pins
    path = f"/channels/*/messages/{tracker.id}"
    slow = discord.faults.add("PATCH", path, 503, delay=11, takes_effect=True)
    await done(group.hurt(7))
    await until(lambda: slow.hits)
    await done(group.hurt(3))
    await until(lambda: f"{FULL_HP - 10}/" in tracker.text)
    await asyncio.sleep(4)


async def the_only_token_cannot_post_for_a_while(discord, bot, group):
    group.channel.bot_permissions = Permission.EMBED_LINKS
    await group.fight(first="players")
    click = group.attack(await group.turn())
    down = discord.faults.add("POST", f"/webhooks/*/{click.token}", 503, times=None)
    await asyncio.sleep(17)
    down.times = 0
    await group.channel.wait_for(lambda m: "All attack" in m.labels, timeout=30)


async def the_only_token_cannot_delete_for_a_while(discord, bot, group):
    group.channel.bot_permissions = Permission.EMBED_LINKS
    await group.fight(first="players")
    card = await group.turn()
    await asyncio.sleep(0.5)
    down = discord.faults.add("DELETE", edits_by_token(discord, group), 503, times=None)
    await done(group.as_gm("combat next"))
    await until(lambda: down.hits)
    await asyncio.sleep(9)
    down.times = 0
    await until(lambda: not group.channel.holds(card), timeout=30)


async def the_only_token_cannot_edit_for_a_while(discord, bot, group):
    group.channel.bot_permissions = Permission.EMBED_LINKS
    await group.fight(first="players")
    card = await group.turn()
    await asyncio.sleep(0.5)
    down = discord.faults.add("PATCH", edits_by_token(discord, group), 503, times=None)
    await done(group.hurt(7))
    await until(lambda: down.hits)
    await asyncio.sleep(9)
    down.times = 0
    await until(lambda: f"{FULL_HP - 7}/" in card.text, timeout=30)


def edits_by_token(discord, group):
    """By the token of the table's last interaction."""
    *_, token = (it.token for it in discord.interactions.values() if it.channel is group.channel)
    return f"/webhooks/*/{token}/*"


@pytest.mark.long
async def test_every_channel_catches_up_after_a_request_is_given_up_on():
    """One test, with a table for each case, so that their waits overlap."""

    async def play(case, *, has_tracker=True):
        group = await Group(discord).sit()
        await case(discord, bot, group)
        if has_tracker:
            await bot.shows_table(group.channel, timeout=30)

    async with StandIn() as discord, Forked(discord) as bot:
        await asyncio.gather(
            play(a_trackers_post_lands_late),
            play(a_cards_follow_up_lands_late),
            play(a_late_edit_gives_an_answered_card_its_buttons),
            play(a_trackers_old_edit_lands_late_and_seems_to_fail),
            play(the_only_token_cannot_post_for_a_while, has_tracker=False),
            play(the_only_token_cannot_edit_for_a_while, has_tracker=False),
            play(the_only_token_cannot_delete_for_a_while, has_tracker=False),
        )
        assert "Traceback" not in bot.log
