"""A database that is slow, locked or full."""

import asyncio
import re
import resource

import pytest
import pytest_asyncio

from tests.process.group import FULL_HP, Group, done, is_refusal
from tests.standin.interaction import Callback

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", autouse=True)
async def ready(bot):
    """Wait for the bot's first sweep to begin, since a fault that met it would log a traceback."""
    await bot.logged("Ready")


async def test_all_are_acknowledged_in_a_stall_and_no_placeholder_is_public(discord, bot, group):
    await group.fight()
    panel, fallen = await group.card("All attack"), await Group(discord).sit()
    await fallen.fell()
    async with bot.stalled():
        commands = [
            group.as_gm("combat add", name="Lurker", stats="Level 2; HP 4321", hidden=True),
            group.as_gm("roll", dice="d6+8765", secret=True),
            group.hurt(3),
            fallen.as_ann("roll", dice="d6"),
            # It waits for the table, behind the roll.
            fallen.as_gm("gm peek"),
        ]
        click = discord.click(group.gm, panel, "All attack")
        assert await discord.autocomplete(group.ann, group.channel, "attack", "target")
        # The stand-in takes no acknowledgement that is later than 3 seconds.
        assert {await command.acknowledged() for command in commands} == {Callback.DEFER}
        assert await click.acknowledged() is Callback.DEFER_UPDATE
        assert all(command.messages[0].only_for is command.user for command in commands)

    *_, peek = await asyncio.gather(*map(done, [click, *commands]))
    assert "Under the cup" in peek.text
    await group.told("loses 3 HP")
    await group.card("Don't dodge")
    public = "\n".join(message.text for message in group.channel.public + fallen.channel.public)
    for secret in ("Lurker", "4321", "8765", "Under the cup"):
        # As a word: any four digits can turn up inside an id or a fingerprint.
        assert not re.search(rf"\b{secret}\b", public)


async def assert_told_and_whole(bot, group, reply):
    assert is_refusal(reply)
    assert "database" in reply.text and "try again" in reply.text
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP
    await done(group.hurt(2))
    assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 2


@pytest.mark.long
async def test_a_locked_database(bot, group):
    async with bot.stalled():
        reply = await group.hurt(7)
    await assert_told_and_whole(bot, group, reply)
    assert "database is locked" in bot.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_disk_that_takes_no_more(bot, group):
    limits = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        reply = await group.hurt(7)
    finally:
        resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, limits)
    await assert_told_and_whole(bot, group, reply)
