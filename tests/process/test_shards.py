"""Two processes on one PostgreSQL database."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from sqlalchemy import text

from bot.combat import events
from bot.store.database import Database
from tests.process.group import FULL_HP, Group, done
from tests.process.host import Deathcup, assert_one_line
from tests.standin import StandIn
from tests.store.databases import fresh, needs_postgres

pytestmark = needs_postgres


@pytest.fixture
async def discord():
    async with StandIn(shards=2) as discord:
        yield discord


@asynccontextmanager
async def two_processes(discord, **settings):
    """Started together, on an empty database."""
    async with fresh("postgresql") as url, AsyncExitStack() as stack:
        bots = [
            Deathcup(discord, DATABASE_URL=url, SHARD_COUNT=2, SHARD_IDS=shard, **settings)
            for shard in range(2)
        ]
        for bot in bots:
            stack.push_async_exit(bot)
        await asyncio.gather(*(bot.start() for bot in bots))
        yield bots


async def test_they_migrate_once_share_one_key_and_each_serve_their_own(discord, tmp_path):
    async with two_processes(discord, DEATHCUP_DATA_DIR=tmp_path / "shared") as bots:
        assert discord.requests["sync_commands"] == 1
        groups = [await Group(discord).sit() for _ in bots]
        assert [group.channel.guild.shard(2) for group in groups] == [0, 1]
        fingerprints = [await group.fell() for group in groups]

        await bots[0].kill()
        await groups[1].lift(fingerprints[1])
        stranger = await bots[0].command(DEATHCUP_SEAL_KEY="some other key, long enough")
        assert_one_line(stranger, "different seal key")
        # The other process takes over the shard, and can open its die.
        assert await bots[1].terminate() == 0
        bots[1].settings["SHARD_IDS"] = 0
        await bots[1].start()
        await groups[0].lift(fingerprints[0])
        assert not any("Traceback" in bot.log for bot in bots)


async def make_clocks_due(url):
    """A timer is a minute at least, so its deadline is moved back to 1970."""
    database = Database(url)
    async with database.writing() as connection:
        await connection.execute(
            text(
                "UPDATE tables SET due = 1, state = convert_to(regexp_replace("
                "convert_from(state, 'UTF8'), :deadline, :long_ago, 'g'), 'UTF8')"
            ),
            {"deadline": r'"due":[\d.]+', "long_ago": '"due":1'},
        )
    await database.close()


async def test_each_timer_fires_once(discord):
    async with two_processes(discord, DEATHCUP_SEAL_KEY="one key for both of them") as bots:
        groups = [await Group(discord).sit() for _ in bots]
        for group in groups:
            await done(group.as_gm("gm options", timer="1d"))
            await group.fight(first="players")
        await asyncio.gather(*(bot.terminate() for bot in bots))
        await make_clocks_due(bots[0].database)
        earlier = [len(group.channel.public) for group in groups]

        await asyncio.gather(*(bot.start() for bot in bots))
        # Each finishes what it has under way, so nothing is still to come.
        assert await asyncio.gather(*(bot.terminate() for bot in bots)) == [0, 0]
        for group, seen in zip(groups, earlier, strict=True):
            assert len(await bots[0].events(group.channel, events.Nudged)) == 1
            (nudge,) = group.channel.public[seen:]
            assert str(group.ann.id) in nudge.content
            assert (await bots[0].table(group.channel)).party[0].hp == FULL_HP
