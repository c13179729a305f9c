"""Of two requests for one thing, one takes effect and the other is told."""

import asyncio

import pytest

from bot.combat import events
from bot.handlers.dispatcher import AT_ONCE
from tests.process.group import FULL_HP, Group, done, is_refusal, taken_in
from tests.process.host import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def race(bot, group, *acts):
    """Each is under way before any can commit. Returns their replies."""
    async with bot.stalled():
        interactions = [act() for act in acts]
        await taken_in(group.discord, group.channel)
    return await asyncio.gather(*interactions)


async def test_two_clicks_at_once(discord, bot, group):
    await group.fight(first="players")
    turn = (await group.card("Pass")).snapshot()
    replies = await race(
        bot,
        group,
        lambda: discord.select(group.ann, turn, ["Ogre"]),
        lambda: discord.click(group.gm, turn, "Pass"),
    )
    assert list(map(is_refusal, replies)) == [False, True]
    assert "already been answered" in replies[1].text
    assert len(await bot.events(group.channel, events.Attacked)) == 1


async def test_two_picks_on_one_picker(discord, bot, group):
    await group.fight()
    await done(group.as_gm("combat add", name="Rat"))
    # The GM may attack for anyone at any time, so only the picker's receipt stops a second blow.
    picker = await group.as_gm("attack", actor="Nanoc")
    replies = await race(
        bot,
        group,
        lambda: discord.select(group.gm, picker, ["Ogre"]),
        lambda: discord.select(group.gm, picker, ["Rat"]),
    )
    assert any("done already" in m.text and m.only_for is group.gm for m in replies)
    assert len(await bot.events(group.channel, events.Attacked)) == 1


@pytest.mark.parametrize("order", [1, -1], ids=["answer first", "next first"])
@pytest.mark.parametrize("by", ["button", "command"])
async def test_next_racing_an_answer(discord, bot, group, by, order):
    await group.fight()
    await done(discord.click(group.gm, await group.card("All attack"), "All attack"))
    choice, panel = await group.card("Don't dodge"), await group.card("Next")

    def answer():
        return discord.click(group.ann, choice, "Don't dodge")

    def move_on():
        if by == "command":
            return group.as_gm("combat next")
        return discord.click(group.gm, panel, "Next")

    revision = (await bot.table(group.channel)).revision
    replies = await race(bot, group, *[answer, move_on][::order])
    assert sorted(map(is_refusal, replies)) == [False, True]
    table = await bot.table(group.channel)
    assert table.revision == revision + 1
    # Nanoc's turn has come, and has not been passed for him.
    assert (table.fight.round, table.fight.turn) == (1, [table.party[0].id])


@pytest.mark.parametrize("together", [True, False])
async def test_one_interaction_delivered_twice(discord, bot, group, together):
    blow = group.hurt(7)
    if not together:
        await blow
    discord.deliver(blow)
    await group.channel.wait_for(lambda m: "done already" in m.text and m.only_for is group.gm)
    await group.told("loses 7 HP")
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 7
    assert sum("loses 7 HP" in message.text for message in group.channel.public) == 1


async def test_a_flood_at_one_table_is_turned_away_and_holds_up_no_other(discord, bot, group):
    others = await Group(discord).sit()
    async with bot.stalled():
        flood = [group.as_ann("roll", dice="d6") for _ in range(60)]
        blow = others.hurt()
        # All but a few are refused at once, so that they never queue for the database.
        for reply in await asyncio.gather(*flood[AT_ONCE:]):
            assert "earlier requests" in reply.text
    await done(blow)
    await asyncio.gather(*map(done, flood[:AT_ONCE]))
    assert len(await bot.events(group.channel, events.Rolled)) == AT_ONCE
    assert (await bot.table(others.channel)).party[0].hp == FULL_HP - 1


async def test_a_table_whose_messages_hang_holds_up_no_other(discord, group):
    others = await Group(discord).sit()
    hang = discord.faults.add("POST", f"/channels/{group.channel.id}/messages", delay=600)
    await done(group.as_gm("combat start", enemies="rat"))
    await until(lambda: hang.hits)
    await done(others.hurt())
    await others.told("loses 1 HP")
