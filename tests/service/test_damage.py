"""Each kind of damage is named for what it is, and costs no more than it must."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from bot.combat import actions
from bot.refusal import Refusal
from bot.seal import KEY_FILE
from bot.service import erasure, startup
from bot.service.cache import SetAside, TableCache
from bot.settings import CannotStart, Settings
from bot.store import schema
from bot.store.backup import backup
from bot.store.database import Database
from bot.store.store import Store
from tests.releases.formats import KEPT
from tests.service.playing import ABROAD, ANN, GM, HERE, KEY, NOW, THERE, Site, call
from tests.store.damage import replace_in_state, zero_a_page
from tests.store.databases import opened

YEAR = 365 * erasure.DAY


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(KEPT / "0002" / "froth", tmp_path / "data")


def url_in(folder):
    return f"sqlite:///{folder}/deathcup.db"


async def start(folder, url=None, **more):
    database = Database(url or url_in(folder))
    try:
        settings = Settings.model_validate({"deathcup_data_dir": folder} | more)
        return await startup.prepare(settings, database)
    finally:
        await database.close()


def write_at(file, offset, data):
    with file.open("r+b") as it:
        it.seek(offset)
        it.write(data)


def sql(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


DATABASE_FAULTS = {
    "a zeroed page": (lambda file: zero_a_page(file, "steps"), "damaged.*restore a backup"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:9000]), "damaged.*restore"),
    "no header": (lambda file: write_at(file, 0, bytes(16)), "damaged.*restore a backup"),
    "no bytes": (lambda file: file.write_bytes(b""), "is empty"),
    "a line break": (lambda file: file.write_bytes(b"\n"), "is empty"),
}


@pytest.mark.parametrize(("harm", "words"), DATABASE_FAULTS.values(), ids=DATABASE_FAULTS)
async def test_a_damaged_database_is_neither_started_nor_backed_up(data, tmp_path, harm, words):
    harm(data / "deathcup.db")
    with pytest.raises(CannotStart, match=words):
        await start(data)
    with pytest.raises(CannotStart, match=f"No backup was saved.*{words}"):
        backup(url_in(data), tmp_path / "copy")
    assert list(tmp_path.iterdir()) == [data]


async def test_a_read_only_database_is_called_so(data):
    # Root may write to any file, but SQLite won't write to one with this byte in its header.
    write_at(data / "deathcup.db", 18, b"\3")
    with pytest.raises(CannotStart, match=r"is read-only\. Let the bot's user write"):
        await start(data)


async def test_a_damaged_revision_is_not_taken_for_a_newer_one(data):
    sql(data / "deathcup.db", "UPDATE alembic_version SET version_num = '0p02'")
    with pytest.raises(CannotStart, match="damaged"):
        await start(data)


async def test_a_new_database_beside_an_old_key_is_logged(data, tmp_path, caplog):
    await start(tmp_path / "first start")
    await start(data)
    assert not caplog.records
    (data / "deathcup.db").unlink()
    await start(data)
    assert "The database is new" in caplog.text


async def test_the_advice_for_a_spoiled_key_works(data):
    key = data / KEY_FILE
    key.write_text("cut sho")
    with pytest.raises(CannotStart, match=r"too short, and dice are sealed\. Restore it"):
        await start(data)
    key.write_text("\n")
    with pytest.raises(CannotStart, match=r"is empty\. Restore it, or delete that file"):
        await start(data, deathcup_abandon_lost_cups=True)
    key.unlink()
    key.mkdir()
    with pytest.raises(CannotStart, match=r"seal\.key can't be read"):
        await start(data)
    key.rmdir()
    _, lost = await start(data, deathcup_abandon_lost_cups=True)
    assert len(lost) == 1


def test_backups_into_one_folder_replace_nothing(data, tmp_path):
    saved = {backup(url_in(data), f"{tmp_path}/a/b/"), backup(url_in(data), tmp_path / "a" / "b")}
    assert len(saved) == 2 and saved == {*(tmp_path / "a" / "b").iterdir()}
    with pytest.raises(CannotStart, match="is a file"):
        backup(url_in(data), f"{data}/{KEY_FILE}/")


async def test_an_attack_by_nobody_is_damage(data):
    channel = json.loads((data / "facts.json").read_text())["channel"]
    await replace_in_state(url_in(data), channel, b'"attacker":"', b'"attacker":"x')
    async with opened(url_in(data)) as store:
        assert await startup.damaged_tables(store) == [channel]


@pytest.mark.parametrize("release", ["0001", "0002"])
async def test_an_upgrade_keeps_a_damaged_table_and_its_key(release, tmp_path):
    data = shutil.copytree(KEPT / release / "froth", tmp_path / "data")
    channel = json.loads((data / "facts.json").read_text())["channel"]
    await replace_in_state(url_in(data), channel, b"{", b"\xff")
    before = sql(data / "deathcup.db", "SELECT state FROM tables")
    with pytest.raises(CannotStart, match="different seal key"):
        await start(data, deathcup_seal_key=KEY)
    await start(data)
    assert sql(data / "deathcup.db", "SELECT state FROM tables") == before
    async with opened(url_in(data)) as store:
        assert await startup.damaged_tables(store) == [channel]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"{", b"\0"),
        (b"Nanoc", b"Nan\xffc"),
        (b'"characters"', b'"chbracters"'),
        (b'"cup"', b'"cuq"'),
        (b'"uncertain"', b'"uncertaim"'),
        (b'"sheet":"', b'"sheet":"x'),
        (b'"who":"', b'"who":"x'),
    ],
)
async def test_a_damaged_table_is_refused_and_left_as_it_is(site, url, old, new):
    await site.seat()
    await site.hurt(900)
    await replace_in_state(url, HERE.channel, old, new)
    site, before = Site(site.database), await site.dump()
    with pytest.raises(SetAside):
        await site.act(GM, actions.Claim())
    assert await site.dump() == before


async def test_a_sheet_that_still_reads_is_held_to_its_digest(site):
    await site.seat()
    stored = await site.store.state_with_parts(HERE.channel)
    ((key, sheet),) = [(key, it) for key, it in stored.parts.items() if b"max_hp" in it]
    change = update(schema.parts).where(schema.parts.c.key == key)
    await site.database.execute(change.values(data=sheet.replace(b"900", b"100")))
    with pytest.raises(SetAside):
        await TableCache(Store(site.database)).table(HERE.channel)


async def test_a_sweep_passes_a_damaged_table_by_until_its_server_is_long_left(site, url):
    for place in (HERE, ABROAD):
        await site.seat(place)
        await site.hurt(1, place)
    await replace_in_state(url, HERE.channel, b"{", b"[")
    site = Site(site.database)

    def sweep(years, member):
        return erasure.sweep(site.tables, NOW + years * YEAR, lambda _: True, lambda _: member)

    await sweep(1, member=True)
    await erasure.erase_if_empty(site.tables, HERE.channel)
    assert list(await site.store.idle(since=NOW + YEAR)) == [HERE]
    await sweep(2, member=False)
    assert set(await sweep(3, member=False)) == {HERE.channel, ABROAD.channel}


async def test_an_erasure_waits_for_the_damaged_table_alone(site, url):
    await site.seat(HERE)
    await site.seat(THERE, name="Mira")
    await replace_in_state(url, HERE.channel, b"{", b"[")
    site = Site(site.database)

    async def finish():
        return [it.place async for it in erasure.forget_pending(site.tables, NOW, lambda _: True)]

    assert [it.place async for it in erasure.forget_user(site.tables, call(ANN))] == [THERE]
    await site.seat(THERE, name="Ilse")
    assert await finish() == []
    await replace_in_state(url, HERE.channel, b"[", b"{")
    assert (await finish(), await finish()) == ([HERE], [])
    stored = await site.dump()
    assert "Ilse" in stored and "Nanoc" not in stored and "Mira" not in stored


async def test_a_damaged_step_costs_only_that_step(site):
    await site.seat()
    await site.hurt()
    last = (await site.table()).revision
    step = update(schema.steps).where(schema.steps.c.revision == last)
    await site.database.execute(step.values(entries=b'[{"Nanoc'))
    history = await site.tables.cache.history(HERE.channel)
    assert [it.revision for it in history] == [*range(1, last)]
    with pytest.raises(Refusal, match="damaged"):
        await site.act(GM, actions.Undo(revision=last))
    assert [it.place async for it in erasure.forget_user(site.tables, call(ANN))] == [HERE]
    assert "Nanoc" not in await site.dump()


async def test_a_damaged_snapshot_is_not_undone_to(site):
    await site.seat()
    await site.hurt()
    await site.database.execute(update(schema.snapshots).values(state=b"junk"))
    with pytest.raises(Refusal, match="damaged"):
        await site.act(GM, actions.Undo(revision=(await site.table()).revision))
