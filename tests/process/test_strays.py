"""A post takes effect and yet seems to fail. The channel ends up with one live copy of it."""

import asyncio
from contextlib import suppress

import pytest

from tests.process import promises
from tests.process.group import done
from tests.process.host import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def post_and_then_refuse(discord, path, status, **how):
    """discord.py repeats a request after a 502, and reports only how the repeat went."""
    discord.faults.add("POST", path, 502, takes_effect=True)
    return discord.faults.add("POST", path, status, **how)


async def shows_its_table(bot, group):
    table = await bot.table(group.channel)
    with suppress(TimeoutError):
        await until(lambda: not promises.broken(group.channel, table), timeout=8)
    assert promises.broken(group.channel, table) == []


async def test_a_card_whose_repeat_is_forbidden_is_not_left_up_twice(discord, bot, group):
    await group.fight(first="players")
    await shows_its_table(bot, group)
    click = discord.click(group.ann, await group.card("Pass"), "Pass")
    post_and_then_refuse(discord, f"/webhooks/*/{click.token}", 403)
    first = await group.card("All attack")
    await group.channel.wait_for(lambda m: "All attack" in m.labels and m is not first)
    await shows_its_table(bot, group)


async def test_a_tracker_whose_repeat_is_forbidden_is_not_left_up_twice(discord, bot, group):
    await group.fight()
    await shows_its_table(bot, group)
    post_and_then_refuse(discord, f"/channels/{group.channel.id}/messages", 403)
    group.channel.delete(*group.channel.pins)
    await done(group.hurt())
    await group.channel.wait_for(lambda m: m.pinned)
    await shows_its_table(bot, group)


@pytest.mark.parametrize("trouble", [{"delay": 1.5}, {"status": 503, "times": 2}], ids=str)
async def test_a_stray_that_turns_out_to_be_the_card_keeps_its_buttons(
    discord, bot, group, trouble
):
    await group.fight()
    card = await group.card("All attack")
    await shows_its_table(bot, group)
    messages = f"/channels/{group.channel.id}/messages"
    discord.faults.add("POST", "/webhooks/*", 403, times=None)
    post_and_then_refuse(discord, messages, 503, times=2)
    group.channel.delete(card)
    await done(group.as_ann("roll", dice="d6"))
    # A check takes this one for a stray. The next post has its nonce, and so is answered with it.
    card = await group.card("All attack")
    tidying = discord.faults.add("PATCH", f"{messages}/{card.id}", **trouble)
    await until(lambda: tidying.hits)
    await asyncio.sleep(3.2)
    await shows_its_table(bot, group)
