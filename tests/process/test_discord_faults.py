"""Discord refuses, stalls or hangs up. The action stands, once, and the table hears of it."""

import asyncio

import pytest

from bot.combat import events
from tests.process.group import FULL_HP, done
from tests.process.host import until
from tests.standin import Permission
from tests.standin.interaction import Callback

pytestmark = pytest.mark.asyncio(loop_scope="module")

AUTOMOD = 200000


def fail_response(discord, interaction, status, **how):
    return discord.faults.add("POST", f"/interactions/{interaction.id}/*", status, **how)


@pytest.mark.parametrize(
    ("status", "code"), [(403, 50013), (404, 10062), (429, 0), (500, 0)], ids=lambda n: str(n)
)
async def test_a_card_gets_through_a_failed_response(discord, bot, group, status, code):
    fault = fail_response(discord, group.hurt(7), status, code=code)
    await group.told("loses 7 HP")
    await done(group.hurt(1))
    assert fault.hits == 1
    assert sum("loses 7 HP" in message.text for message in group.channel.public) == 1
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 8


async def test_a_secret_whose_response_fails_is_not_posted_instead(discord, bot, group):
    fail_response(discord, group.as_gm("roll", dice="d6+8765", secret=True), 404, code=10062)
    await done(group.hurt())
    assert len(await bot.events(group.channel, events.Rolled)) == 1
    assert not any("+8765" in message.text for message in group.channel.public)


async def test_a_card_that_gets_through_no_way_is_reported_and_comes_back(discord, group):
    start = group.as_gm("combat start", enemies="rat")
    discord.faults.add("POST", f"/channels/{group.channel.id}/messages", 403, times=None)
    for token in discord.interactions.keys() - {start.token}:
        discord.faults.add("POST", f"/webhooks/*/{token}", 403, times=None)
    await group.channel.wait_for(lambda m: "done and saved" in m.text and m.only_for is group.gm)
    discord.faults.clear()
    await group.card("Begin")


async def test_a_card_that_another_command_is_sending_is_not_reported(discord, group):
    await group.fight()
    slow = discord.faults.add("POST", "/interactions/*", delay=0.2, times=None)
    # Its reply is private, so its card is left to whoever comes next.
    add = group.as_gm("combat add", name="Rat", stats="Level 1; HP 4")
    await until(lambda: slow.hits)
    second = group.as_ann("roll", dice="d6+1")
    await add.acknowledged()
    await asyncio.sleep(0.05)
    await asyncio.gather(done(second), done(group.as_ann("roll", dice="d6+2")))
    await done(group.hurt())
    await group.told("Rat")
    assert told_of_a_fault(group) == []


def told_of_a_fault(group):
    return [message.only_for for message in group.channel.messages if "and saved" in message.text]


async def test_a_blocked_card_is_reported_only_to_its_own_caller(discord, group):
    await group.fight()
    await group.card("All attack")
    blocked = fail_response(discord, group.as_ann("roll", dice="d6"), 400, code=AUTOMOD, delay=0.2)
    discord.faults.add("POST", f"/channels/{group.channel.id}/messages", 400, code=AUTOMOD)
    await until(lambda: blocked.hits)
    await done(group.as_gm("combat add", name="Rat", stats="Level 1; HP 4"))
    await group.told("In the fight: Rat")
    await done(group.hurt())
    assert told_of_a_fault(group) == [group.ann]


async def test_a_card_that_is_blocked_long_after_the_reply_is_reported(discord, group):
    await group.fight()
    await group.card("All attack")
    path = f"/channels/{group.channel.id}/messages"
    discord.faults.add("POST", path, 400, code=AUTOMOD, delay=1.2)
    await done(group.as_gm("combat add", name="Rat", stats="Level 1; HP 4"))
    await until(lambda: told_of_a_fault(group) == [group.gm], timeout=10)


async def test_a_fight_runs_on_replies_where_the_bot_may_not_post(discord, group):
    group.channel.bot_permissions = Permission.EMBED_LINKS
    await group.fight()
    await group.card("All attack")
    await group.channel.wait_for(lambda m: "can't post the tracker" in m.text)
    # Enough 403s get a host banned, so it doesn't even try.
    assert not [error for error in discord.rejected if str(group.channel.id) in error.request]


@pytest.mark.parametrize("status", [403, 404, 429, 502, 503])
async def test_the_tracker_catches_up_after_a_failed_edit(discord, group, status):
    await group.fight()
    tracker = await group.channel.wait_for(lambda m: m.pinned and "Round 1" in m.text)
    fault = discord.faults.add("PATCH", f"/channels/*/messages/{tracker.id}", status)
    await done(group.hurt(7))
    await group.channel.wait_for(lambda m: m.pinned and f"{FULL_HP - 7}/{FULL_HP}" in m.text)
    assert fault.hits == 1


async def test_a_429_that_outlasts_a_request_is_left_to_the_back_off(discord, bot, group):
    await group.fight()
    tracker = await group.channel.wait_for(lambda m: m.pinned and "Round 1" in m.text)
    discord.faults.add("PATCH", f"/channels/*/messages/{tracker.id}", 429, retry_after=25)
    await done(group.hurt(7))
    await until(lambda: "Retry in 25.00 seconds" in bot.log, timeout=5)


async def test_a_card_that_is_deleted_during_a_check_comes_back(discord, group):
    await group.fight()
    card = await group.card("All attack")
    await group.channel.wait_for(lambda m: m.pinned and "Round 1" in m.text)
    # The check has read the card by the time that it asks for the pins.
    slow = discord.faults.add("GET", f"/channels/{group.channel.id}/messages/pins", delay=0.5)
    await done(group.as_ann("combat status"))
    await until(lambda: slow.hits)
    group.channel.delete(card)
    await done(group.as_ann("roll", dice="d6"))
    await until(lambda: any("All attack" in m.labels for m in group.channel.public), timeout=8)


async def test_a_double_click_on_a_private_button_counts_once_and_is_not_refused(
    discord, bot, group
):
    await done(group.hurt(7))
    await done(group.hurt(3))
    dialog = await group.as_gm("undo")
    discord.faults.add("POST", "/interactions/*", delay=0.2)
    clicks = [discord.click(group.gm, dialog, "Undo") for _ in range(2)]
    for click in clicks:
        await click.acknowledged()
    await done(group.as_ann("roll", dice="d6"))
    assert [click.callback for click in clicks] == [Callback.DEFER_UPDATE] * 2
    await until(lambda: dialog not in group.channel.messages)
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 7


async def test_next_spares_a_turn_whose_card_is_still_on_its_way(discord, group):
    await group.fight(first="players")
    turn = await group.turn()
    slow = discord.faults.add("POST", "/interactions/*", delay=0.4)
    group.attack(turn)
    await until(lambda: slow.hits)
    assert "The turn moved on just now" in (await group.as_gm("combat next")).text
    await group.card("All attack")
    await done(group.as_gm("combat next"))


@pytest.mark.long
async def test_a_permission_granted_between_sessions_is_used(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    usual, group.channel.bot_permissions = group.channel.bot_permissions, Permission.EMBED_LINKS
    await done(group.hurt(7))
    earlier = list(discord.gateway.sessions.values())
    discord.gateway.invalidate()
    group.channel.bot_permissions = usual
    await discord.gateway.identified(ignoring=earlier)
    await bot.shows_table(group.channel)


async def test_what_is_sent_while_the_gateway_is_down_takes_effect_once(discord, bot, group):
    session = discord.gateway.sessions[0]
    discord.gateway.drop()
    group.hurt(7)
    await until(lambda: session.resumes)
    await group.told("loses 7 HP")
    await done(group.hurt(1))
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 8


async def test_a_card_that_automod_blocks_is_reported(discord, group):
    hurt = group.hurt(7)
    fail_response(discord, hurt, 400, code=200000)
    discord.faults.add("POST", f"/channels/{group.channel.id}/messages", 400, code=200000)
    assert "done and saved" in (await hurt).text
