"""A start that can't work says why in one line, and SIGTERM drops nothing."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.store.database import Database
from tests.lengths import long
from tests.process.forked import Forked
from tests.process.group import FULL_HP, Group, done, taken_in
from tests.process.host import Deathcup, assert_one_line, until
from tests.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as discord:
        yield discord


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"DISCORD_TOKEN": None}, ["DISCORD_TOKEN is not set", "deathcup demo"]),
        long({"DISCORD_TOKEN": "wrong"}, ["refused DISCORD_TOKEN", "Get a new one"]),
        long({"SHARD_IDS": "3"}, ["SHARD_IDS needs a SHARD_COUNT"]),
    ],
    ids=["no token", "bad token", "bad setting"],
)
async def test_a_wrong_setting(discord, settings, words):
    assert_one_line(await Deathcup.once(discord, **settings), *words)


async def test_an_unwritable_folder(discord, tmp_path):
    # Not even root can make a folder inside a file.
    (tmp_path / "file").touch()
    ending = await Forked.once(discord, DEATHCUP_DATA_DIR=tmp_path / "file" / "data")
    assert_one_line(ending, "can't be used", "DEATHCUP_DATA_DIR")


async def test_a_database_from_a_newer_release(discord, tmp_path):
    database = Database(f"sqlite:///{tmp_path}/deathcup.db")
    await database.migrate()
    await database.close()
    with closing(sqlite3.connect(tmp_path / "deathcup.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert_one_line(
        await Forked.once(discord, DEATHCUP_DATA_DIR=tmp_path), "newer release", "Upgrade"
    )


async def test_sigterm_finishes_what_is_under_way(discord):
    async with Deathcup(discord) as bot:
        group = await (await Group(discord).sit()).fight()
        async with bot.stalled():
            blow = group.hurt(7)
            await taken_in(discord, group.channel)
            stopping = asyncio.create_task(bot.terminate())
            async with asyncio.timeout(10):
                while "restarting" not in (await group.as_ann("help")).text:
                    pass
        await done(blow)
        assert await stopping == 0
        await group.told("loses 7 HP")
        assert f"{FULL_HP - 7}/{FULL_HP}" in group.channel.pins[0].text
        assert (await bot.table(group.channel)).party[0].hp == FULL_HP - 7
        assert "Traceback" not in bot.log


@pytest.mark.long
async def test_sigterm_in_the_middle_of_a_start(discord):
    syncing = discord.faults.add("PUT", "/applications/*/commands", delay=600)
    bot = Deathcup(discord)
    try:
        await bot.launch()
        await until(lambda: syncing.hits, 60)
        assert await bot.terminate() == 0
        assert bot.log == ""
    finally:
        await bot.__aexit__()
