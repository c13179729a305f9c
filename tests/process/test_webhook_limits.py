"""The limits on follow-ups and on edits by token, and error 30046."""

import aiohttp
import pytest

from tests.process.group import FULL_HP, Group, done
from tests.process.host import until
from tests.standin import StandIn, User, limits
from tests.standin.interaction import Callback, Interaction, Kind
from tests.standin.message import PIN_NOTICE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_stand_in_limits_a_token_and_a_channel_but_no_callback():
    async with StandIn(limits=True) as discord, aiohttp.ClientSession() as session:
        channel = discord.add_channel()

        async def post(path, **body):
            async with session.post(discord.api_url + path, json=body) as response:
                return response

        async def follow_up(times):
            asked = Interaction(Kind.COMMAND, User("Ann"), channel, {"name": "roll"})
            discord.interactions[asked.token] = asked
            path = f"/interactions/{asked.id}/{asked.token}/callback"
            assert (await post(path, type=4, data={"content": "First"})).ok
            return [await post(f"/webhooks/1/{asked.token}", content="More") for _ in range(times)]

        *taken, refused = await follow_up(limits.TOKEN + 1)
        assert [it.headers["X-RateLimit-Remaining"] for it in taken] == list("43210")
        assert refused.status == 429
        rest = [(await follow_up(1))[0].status for _ in range(limits.WEBHOOKS - limits.TOKEN + 1)]
        assert rest == [200] * (limits.WEBHOOKS - limits.TOKEN) + [429]
        assert discord.limits.exceeded == {"token": 1, "webhooks": 1}


@pytest.mark.long
async def test_a_fast_table_meets_no_429_and_still_gets_private_replies(discord, bot):
    discord.limits.on = True
    try:
        group = await Group(discord).sit()
        await group.fight(first="players")
        by_token = discord.requests["follow_up"] + discord.requests["edit_reply"]
        for number in range(limits.WEBHOOKS + 2):
            # An export fills its placeholder by token, and so uses up the allowance sooner.
            if number < 20:
                await done(group.as_ann("character export"))
            else:
                await done(group.as_gm("combat next"))
                await bot.shows_table(group.channel, timeout=20)
        assert (await group.as_ann("character export")).attachments
        assert discord.requests["follow_up"] + discord.requests["edit_reply"] - by_token > 20
        assert not discord.limits.exceeded
    finally:
        discord.limits.on = False


async def test_a_429_on_a_follow_up_holds_up_no_press_and_no_card(discord, bot, group):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    limited = discord.faults.add("*", "/webhooks/*", 429, retry_after=600, times=None)
    await group.attack(await group.turn())
    await until(lambda: limited.hits)
    roll = group.as_ann("roll", dice="d6")
    assert await roll.acknowledged() is Callback.MESSAGE
    await bot.shows_table(group.channel, timeout=6)
    assert limited.hits == 1


@pytest.mark.long
async def test_a_private_reply_outlasts_a_429_and_holds_up_no_press(discord, bot, group):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    # Longer than a request is waited for.
    limited = discord.faults.add("*", "/webhooks/*", 429, retry_after=9)
    async with bot.stalled():
        secret = group.as_gm("roll", dice="d6+8765", secret=True)
        assert await secret.acknowledged() is Callback.DEFER
    await until(lambda: limited.hits)
    assert await group.as_ann("roll", dice="d6").acknowledged() is Callback.MESSAGE
    told = await secret
    assert "8765" in told.text and told.only_for is group.gm
    assert not any("8765" in message.text for message in group.channel.public)


async def test_a_tracker_that_is_too_old_to_edit_is_replaced(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    (old,) = group.channel.pins
    old.too_old = True
    await done(group.hurt(7))
    await group.channel.wait_for(lambda m: m.pinned and f"{FULL_HP - 7}/" in m.text)
    await until(lambda: old not in group.channel.messages)
    assert sum(str(old.id) in error.request for error in discord.rejected) == 1


@pytest.mark.parametrize("pressed", [False, True])
async def test_a_card_that_is_too_old_to_edit_is_replaced(discord, bot, group, pressed):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    old = await group.turn()
    old.too_old = True
    await (group.attack(old) if pressed else group.as_gm("combat next"))
    await until(lambda: old not in group.channel.messages, timeout=4)
    await bot.shows_table(group.channel)


async def test_a_fight_opens_with_its_tracker_and_leaves_no_pin_notice(discord, group):
    deletions = discord.requests["delete_message"]
    await group.as_gm("combat start")
    lobby = await group.card("Add enemy")
    tracker = await group.channel.wait_for(lambda m: m.pinned)
    await until(lambda: all(m.type != PIN_NOTICE for m in group.channel.messages))
    assert group.channel.public[-2:] == [tracker, lobby]
    assert discord.requests["delete_message"] > deletions


async def test_the_lobby_does_not_wait_for_a_tracker_that_hangs(discord, bot):
    # In a new channel, where discord.py makes one post at a time.
    group = Group(discord)
    discord.faults.add("POST", f"/channels/{group.channel.id}/messages", delay=600)
    group.as_gm("combat start")
    lobby = await group.channel.wait_for(lambda m: "Add enemy" in m.labels, timeout=6)
    tracker = await group.channel.wait_for(lambda m: m.pinned)
    assert lobby.id < tracker.id
    await bot.shows_table(group.channel)
