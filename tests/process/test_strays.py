"""What might leave a message up twice, or have the right one taken for a stray."""

import asyncio
import shutil

import pytest

from tests.process.group import done
from tests.process.host import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

TOO_OLD_TO_EDIT = 30046


def post_and_then_refuse(discord, path, status, **how):
    """discord.py repeats a request after a 502, and reports only how the repeat went."""
    discord.faults.add("POST", path, 502, takes_effect=True)
    return discord.faults.add("POST", path, status, **how)


async def test_a_card_whose_repeat_is_forbidden_is_not_left_up_twice(discord, bot, group):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    click = group.attack(await group.turn())
    post_and_then_refuse(discord, f"/webhooks/*/{click.token}", 403)
    first = await group.card("All attack")
    await group.channel.wait_for(lambda m: "All attack" in m.labels and m is not first)
    await bot.shows_table(group.channel)


async def test_a_tracker_whose_repeat_is_forbidden_is_not_left_up_twice(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    post_and_then_refuse(discord, f"/channels/{group.channel.id}/messages", 403)
    group.channel.delete(*group.channel.pins)
    await done(group.hurt())
    await group.channel.wait_for(lambda m: m.pinned)
    await bot.shows_table(group.channel)


@pytest.mark.parametrize("trouble", [{"delay": 1.5}, {"status": 503, "times": 2}], ids=str)
@pytest.mark.long
async def test_a_stray_that_turns_out_to_be_the_card_keeps_its_buttons(
    discord, bot, group, trouble
):
    await group.fight()
    card = await group.card("All attack")
    await bot.shows_table(group.channel)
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
    await bot.shows_table(group.channel)


async def test_a_fight_that_ends_during_a_check_keeps_its_tracker(discord, bot, group):
    await group.fight()
    await bot.shows_table(group.channel)
    (tracker,) = group.channel.pins
    slow = discord.faults.add("GET", f"/channels/{group.channel.id}/messages/pins", delay=1.5)
    await done(group.as_ann("combat status"))
    await until(lambda: slow.hits)
    await done(group.as_gm("combat end"))
    await asyncio.sleep(3)
    assert tracker in group.channel.public


async def test_a_buried_stray_is_not_forgotten_in_a_kill(discord, bot, group):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    card = await group.turn()
    for line in range(55):
        group.channel.post({"content": f"Chat {line}"})
    path = f"/channels/*/messages/{card.id}"
    discord.faults.add("PATCH", "/webhooks/*", 404, code=10015, times=None)
    discord.faults.add("PATCH", path, 429, code=TOO_OLD_TO_EDIT)
    down = discord.faults.add("PATCH", path, 503, times=None)
    discord.faults.add("POST", f"/interactions/{group.attack(card).id}/*", 404, code=10062)
    await until(lambda: down.hits >= 2)
    await bot.kill()
    discord.faults.clear()
    await bot.start()
    await bot.shows_table(group.channel)


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.long
async def test_a_kill_around_the_deletion_of_a_moved_card(discord, bot, group, deleted):
    await group.fight(first="players")
    await bot.shows_table(group.channel)
    old = await group.turn()
    hang = discord.faults.add("DELETE", "/webhooks/*", 503, takes_effect=deleted, times=None)
    discord.faults.add("DELETE", "/channels/*", delay=600, times=None)
    await done(group.as_gm("gm options", vitals="gm"))
    await until(lambda: hang.hits)
    await bot.kill()
    discord.faults.clear()
    await bot.start()
    await bot.shows_table(group.channel)
    assert not group.channel.holds(old)


@pytest.mark.long
async def test_a_restored_card_that_is_edited_during_the_check_is_not_up_twice(
    discord, bot, group, tmp_path
):
    await done(group.as_gm("combat start", first="enemies"))
    await done(group.as_gm("combat add", name="Ogre", stats="Level 1; HP 9000"))
    lobby = await group.card("Begin")
    await bot.shows_table(group.channel)
    await bot.terminate()
    shutil.copytree(bot.data_dir, tmp_path / "copy")
    await bot.start()
    await done(group.as_gm("combat begin"))
    await bot.shows_table(group.channel)
    await bot.terminate()
    shutil.rmtree(bot.data_dir)
    shutil.copytree(tmp_path / "copy", bot.data_dir)
    slow = discord.faults.add("GET", f"/channels/{group.channel.id}/messages/pins", delay=5)
    await bot.start()
    await until(lambda: slow.hits)
    await done(group.as_gm("combat add", name="Rat", stats="Level 1; HP 4"))
    await until(lambda: "Begin" in lobby.labels)
    await group.channel.wait_for(lambda m: "Begin" in m.labels and m is not lobby)
    await bot.shows_table(group.channel)
