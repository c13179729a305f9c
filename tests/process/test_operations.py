"""Backup, restore, the health check, and leaving a server."""

import asyncio
import os
import time
from importlib.metadata import version

import pytest

from bot.seal import KEY_FILE
from tests.process.forked import Forked
from tests.process.group import Group, done
from tests.process.host import Deathcup, assert_one_line, until
from tests.standin import StandIn
from tests.store.databases import KINDS, fresh, opened


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.long
async def test_a_backup_taken_in_mid_play_is_restored_and_plays_on(kind, tmp_path):
    backup = tmp_path / "backup"
    async with StandIn() as discord, fresh(kind, tmp_path) as old, fresh(kind, tmp_path) as new:
        async with Deathcup(discord, DATABASE_URL=old) as bot:
            group, busy = await (await Group(discord).sit()).fight(), await Group(discord).sit()
            fingerprint = await group.fell()
            copying = asyncio.create_task(bot.command("backup", backup))
            while not copying.done():
                await done(busy.as_ann("roll", dice="d6"))
            code, output = copying.result()
            assert code == 0 and "seal key is not in it" in output
            assert_one_line(await bot.command("restore", backup), "The bot is running")
            key = (bot.data_dir / KEY_FILE).read_text()
        assert backup.stat().st_mode & 0o777 == 0o600

        ending = await Deathcup.once(
            discord, "restore", backup, DATABASE_URL=new, DEATHCUP_SEAL_KEY=key
        )
        assert ending[0] == 0 and "seal key" not in ending[1]
        async with Deathcup(discord, DATABASE_URL=new, DEATHCUP_SEAL_KEY=key) as bot:
            await group.lift(fingerprint)
            await done(group.as_gm("combat end"))
            await done(busy.hurt())


async def test_the_version_needs_no_settings():
    async with StandIn() as discord:
        ending = await Forked.once(discord, "--version", DISCORD_TOKEN=None, SHARD_IDS="x")
    assert ending == (0, f"deathcup {version('deathcup')}\n")


async def test_an_unwritable_backup_folder_is_said_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    async with StandIn() as discord:
        ending = await Forked.once(discord, DEATHCUP_BACKUP_DIR=tmp_path / "file" / "backups")
    assert_one_line(ending, "can't be used", "DEATHCUP_BACKUP_DIR")


@pytest.mark.long
async def test_two_shards_save_one_backup_and_a_restore_waits_for_both_to_end(tmp_path):
    folder = tmp_path / "backups"
    shared = {"DEATHCUP_DATA_DIR": tmp_path / "data", "DEATHCUP_BACKUP_DIR": folder}
    async with (
        StandIn(shards=2) as discord,
        Forked(discord, SHARD_COUNT=2, SHARD_IDS=0, **shared) as first,
        Forked(discord, SHARD_COUNT=2, SHARD_IDS=1, **shared) as second,
    ):
        await first.logged("Saved the daily backup")
        (file,) = folder.glob("*.db")
        assert_one_line(await first.command("restore", file), "The bot is running")
        assert await first.terminate() == 0
        assert_one_line(await first.command("restore", file), "The bot is running")
        await second.kill()
        code, output = await first.command("restore", file)
        (kept,) = first.data_dir.glob("deathcup-replaced-*")
        assert code == 0 and f"kept as {kept}" in output
        await first.start()
        assert await first.terminate() == 0
        assert (first.log + second.log).count("daily backup") == 1


@pytest.mark.long
async def test_health_follows_the_bot():
    async with StandIn() as discord, Deathcup(discord) as bot:
        heartbeat = bot.data_dir / "heartbeat-all"
        await until(heartbeat.exists)
        assert await bot.command("health") == (0, "")
        assert await bot.terminate() == 0
        assert_one_line(await bot.command("health"), "not running")
        # What a kill leaves behind.
        heartbeat.touch()
        os.utime(heartbeat, (time.time() - 61,) * 2)
        assert_one_line(await bot.command("health"), "not running")


async def test_removal_starts_the_30_days_a_return_ends_them_and_an_outage_does_neither():
    async with StandIn() as discord, Deathcup(discord) as bot, opened(bot.database) as store:
        dark, gone = [(await Group(discord).sit()).channel.guild for _ in range(2)]

        async def left(*guilds):
            async with asyncio.timeout(20):
                while {g for g, when in await store.guilds() if when} != {g.id for g in guilds}:
                    await asyncio.sleep(0.02)

        discord.outage(dark)
        discord.remove_guild(gone)
        await left(gone)
        # The first sweep runs now, with the one server still dark.
        await bot.logged("Ready")
        discord.add_guild(gone.id)
        await left()
