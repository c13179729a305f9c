"""What a host is told when a file is damaged, and that the rest plays on."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.combat.events import CupLifted
from bot.seal import KEY_FILE
from tests.process.forked import Forked
from tests.process.group import Group, digest, done, is_refusal
from tests.process.host import Deathcup, assert_one_line
from tests.releases.formats import KEPT
from tests.standin import StandIn
from tests.store.damage import replace_in_state, zero_a_page


@pytest.fixture
async def discord():
    async with StandIn() as discord:
        yield discord


@pytest.fixture
def data(tmp_path):
    """A data folder with one table, at which a die is sealed."""
    return shutil.copytree(KEPT / "0002" / "froth", tmp_path / "data")


async def test_a_backup_of_a_damaged_database_saves_nothing(discord, data, tmp_path):
    zero_a_page(data / "deathcup.db", "steps")
    ending = await Forked.once(discord, "backup", tmp_path / "copy", DEATHCUP_DATA_DIR=data)
    assert_one_line(ending, "No backup was saved", "damaged", "restore a backup")
    assert list(tmp_path.iterdir()) == [data]


async def test_a_backup_names_a_table_whose_die_does_not_open(discord, data, tmp_path):
    channel = json.loads((data / "facts.json").read_text())["channel"]
    async with Forked(discord, DEATHCUP_DATA_DIR=data) as bot:
        await bot.terminate()
    url = f"sqlite+aiosqlite:///{data / 'deathcup.db'}"
    await replace_in_state(url, channel, b'"sealed":"', b'"sealed":"!A')
    ending = await Forked.once(discord, "backup", tmp_path / "copy", DEATHCUP_DATA_DIR=data)
    assert_one_line(ending, "damaged", str(channel))


async def test_a_backup_into_a_folder_is_dated(discord, data, tmp_path):
    code, output = await Deathcup.once(
        discord, "backup", f"{tmp_path}/backups/", DEATHCUP_DATA_DIR=data
    )
    (file,) = (tmp_path / "backups").iterdir()
    assert code == 0 and output.startswith(f"Saved {file}.")
    assert re.fullmatch(r"deathcup-\d{4}-\d\d-\d\d-\d{6}\.db", file.name)
    with closing(sqlite3.connect(file)) as copy:
        assert copy.execute("SELECT count(*) FROM tables").fetchone() == (1,)


async def test_an_empty_key_is_to_be_restored(discord, data):
    (data / KEY_FILE).write_text("")
    ending = await Forked.once(discord, DEATHCUP_DATA_DIR=data)
    assert_one_line(ending, "seal.key is empty", "dice are sealed", "Restore it")


async def test_an_emptied_database_is_no_fresh_start(discord, data):
    (data / "deathcup.db").write_bytes(b"")
    ending = await Forked.once(discord, DEATHCUP_DATA_DIR=data)
    assert_one_line(ending, "deathcup.db is empty", "Restore a backup")
    assert (data / "deathcup.db").read_bytes() == b""


async def lifted(bot, group):
    """Lift the cup, and return the fingerprint that its proof gives."""
    await done(group.as_gm("checkvitals"))
    (reveal,) = await bot.events(group.channel, CupLifted)
    return digest(reveal.proof)


async def test_a_damaged_table_is_set_aside_until_it_is_mended(discord, tmp_path):
    async with Forked(discord) as bot:
        broken, sound = await Group(discord).sit(), await Group(discord).sit()
        fingerprints = [await broken.fell(), await sound.fell()]
        await bot.terminate()
        await replace_in_state(bot.database, broken.channel.id, b'"cup":{', b'"cup":[')

        await bot.start()
        assert await lifted(bot, sound) == fingerprints[1]
        await bot.logged(f"The table in channel {broken.channel.id} is damaged")
        reply = await broken.as_gm("combat start")
        assert is_refusal(reply) and "set it aside" in reply.text
        ending = await bot.command("backup", tmp_path / "copy")
        assert_one_line(ending, "damaged", str(broken.channel.id), "Keep your earlier backups")
        assert (tmp_path / "copy").exists()
        assert await bot.terminate() == 0
        assert len([line for line in bot.log.splitlines() if " INFO " not in line]) == 1

        await replace_in_state(bot.database, broken.channel.id, b'"cup":[', b'"cup":{')
        await bot.start()
        assert await lifted(bot, broken) == fingerprints[0]
        await done(broken.as_gm("combat start"))
