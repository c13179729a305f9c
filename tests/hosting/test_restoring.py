"""`restore`, on real files and databases. tests/process/ has it beside a running bot."""

import asyncio
import json
import multiprocessing
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import asyncpg
import pytest

from bot.hosting.restoring import restore
from bot.seal import KEY_FILE
from bot.service import inspection, startup
from bot.settings import CannotStart, Settings, sqlite_url
from bot.store import migrating
from bot.store.backup import backup
from bot.store.database import Database
from bot.store.locking import locked
from bot.store.store import Store
from tests.cogs.club import open_club
from tests.releases.formats import KEPT, head
from tests.store.damage import zero_a_page
from tests.store.databases import fresh, needs_postgres

OLD = KEPT / "0002" / "froth"
CHANNEL = json.loads((OLD / "facts.json").read_text())["channel"]


def sql(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def mark(file):
    return sql(file, "SELECT value FROM facts WHERE name = 'mark'")[0][0]


def settings_for(folder, **more):
    return Settings.model_construct(deathcup_data_dir=folder, **more)


async def start(settings):
    """Return the channels of the tables that have a die, once a start has opened every one."""
    database = Database(settings.database)
    try:
        _, lost = await startup.prepare(settings, database)
        assert not lost
        return [place.channel for place in await Store(database).sealed()]
    finally:
        await database.close()


@pytest.fixture
def live(tmp_path):
    file = shutil.copytree(OLD, tmp_path / "da ta%") / "deathcup.db"
    sql(file, "INSERT INTO facts VALUES ('mark', 'live')")
    return file


@pytest.fixture
def settings(live):
    return settings_for(live.parent)


@pytest.fixture
def saved(tmp_path):
    file = shutil.copyfile(OLD / "deathcup.db", tmp_path / "saved.db")
    sql(file, "INSERT INTO facts VALUES ('mark', 'saved')")
    return file


def leave_a_log(file):
    """Leave the last commit in the write-ahead log alone, as a killed bot does."""
    with closing(sqlite3.connect(file)) as connection:
        with connection:
            connection.execute("UPDATE facts SET value = 'logged' WHERE name = 'mark'")
        files = {it: it.read_bytes() for it in file.parent.glob(f"{file.name}*")}
    assert len(files) == 3
    for it, data in files.items():
        it.write_bytes(data)


def contents(folder):
    return {it.name: it.read_bytes() for it in folder.iterdir() if it.suffix != ".lock"}


@pytest.mark.parametrize(
    "kept", sorted(KEPT.glob("*/*/deathcup.db")), ids=lambda it: "-".join(it.parts[-3:-1])
)
async def test_a_backup_of_each_revision_goes_in_unchanged_and_starts(kept, live, settings):
    shutil.copyfile(kept.with_name(KEY_FILE), live.with_name(KEY_FILE))
    before = contents(kept.parent)
    restored = restore(settings, kept)
    assert restored.warnings == [] and mark(restored.kept) == "live"
    assert live.read_bytes() == kept.read_bytes() and contents(kept.parent) == before
    assert await start(settings) == [json.loads(before["facts.json"])["channel"]]


def anew(file, statement):
    file.unlink()
    sql(file, statement)


BAD_FILES = {
    "missing": (lambda file: file.unlink(), "There is no file"),
    "a folder": (lambda file: (file.unlink(), file.mkdir()), "is a folder"),
    "empty": (lambda file: file.write_bytes(b""), "is empty"),
    "text": (lambda file: file.write_text("Dear diary"), "not a backup of Deathcup"),
    "a dump": (lambda file: file.write_bytes(b"PGDMP\1"), "from PostgreSQL, and this bot uses"),
    "a header": (lambda file: os.truncate(file, 16), "cut short"),
    "half": (lambda file: os.truncate(file, file.stat().st_size // 2), "cut short"),
    "a byte short": (lambda file: os.truncate(file, file.stat().st_size - 1), "cut short"),
    "a zeroed page": (lambda file: zero_a_page(file, "steps"), "is damaged"),
    "another program's": (lambda file: anew(file, "CREATE TABLE tables (legs)"), "not a backup"),
    "no revision": (lambda file: sql(file, "DELETE FROM alembic_version"), "not a backup"),
    "newer": (lambda file: sql(file, "UPDATE alembic_version SET version_num = '0999'"), "newer"),
    "a dropped table": (lambda file: sql(file, "DROP TABLE bestiary"), "can't be read"),
    "a damaged table": (
        lambda file: sql(file, "UPDATE tables SET state = x'7b'"),
        f"channels are damaged: {CHANNEL}.*--allow-damaged",
    ),
    "another key": (
        lambda file: shutil.copyfile(KEPT / head() / "dt" / "deathcup.db", file),
        "different seal key",
    ),
}


@pytest.mark.parametrize(("spoil", "words"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_and_changes_nothing(spoil, words, live, settings, saved):
    leave_a_log(live)
    spoil(saved)
    before = contents(live.parent)
    with pytest.raises(CannotStart, match=f"^Nothing was restored.*{words}"):
        restore(settings, saved)
    assert contents(live.parent) == before


def test_the_database_is_no_backup_of_itself(live, settings, tmp_path):
    (tmp_path / "link").symlink_to(live)
    for name in (live, tmp_path / "link"):
        with pytest.raises(CannotStart, match="is the database itself"):
            restore(settings, name)


def test_a_url_that_names_a_folder_is_refused(live, saved):
    settings = Settings.model_validate({"database_url": sqlite_url(live.parent)})
    with pytest.raises(CannotStart, match="names no file"):
        restore(settings, saved)


def test_damage_and_a_lost_key_can_be_accepted(live, settings, saved):
    live.with_name(KEY_FILE).write_text("another key, and a long one")
    abandoning = settings_for(live.parent, deathcup_abandon_lost_cups=True)
    (warning,) = restore(abandoning, saved).warnings
    assert "their seal key is not here" in warning and mark(live) == "saved"
    sql(saved, "UPDATE tables SET state = x'7b', sealed = 0")
    (warning,) = restore(settings, saved, allow_damaged=True).warnings
    assert str(CHANNEL) in warning


async def test_a_servers_damaged_settings_are_found(live, settings, saved):
    # The earlier release's database has no such rows, and is inspected all the same.
    assert not (await inspection.inspect(settings, sqlite_url(saved))).damage
    await inspection.inspect(settings, sqlite_url(saved), upgrade=True)
    sql(saved, "INSERT INTO servers (guild, settings) VALUES (76, x'7b7d'), (77, x'7b')")
    with pytest.raises(CannotStart, match=r"servers are damaged: 77\..*--allow-damaged"):
        restore(settings, saved)


async def test_with_no_database_yet_it_asks_for_the_key(saved, tmp_path):
    folder = tmp_path / "new" / "data"
    kept, (warning,) = restore(settings_for(folder), saved)
    assert kept is None and str(folder / KEY_FILE) in warning
    assert (folder / "deathcup.db").stat().st_mode & 0o777 == 0o600
    assert list(contents(folder)) == ["deathcup.db"]
    shutil.copyfile(OLD / KEY_FILE, folder / KEY_FILE)
    assert await start(settings_for(folder)) == [CHANNEL]


def test_a_stale_log_goes_with_the_old_database_which_can_be_restored(live, settings, saved):
    leave_a_log(live)
    kept = restore(settings, saved).kept
    assert not [*live.parent.glob("*-wal"), *live.parent.glob("*-shm")]
    assert mark(live) == "saved"
    again = restore(settings, kept).kept
    assert (mark(live), mark(kept), mark(again)) == ("logged", "logged", "saved")


def test_a_copy_of_a_data_folder_is_restored_with_its_log(live, settings, saved):
    leave_a_log(saved)
    restore(settings, saved)
    assert mark(live) == "logged"


@pytest.mark.parametrize("ruin", [b"", b"no database" * 500], ids=["emptied", "overwritten"])
def test_a_ruined_database_is_kept_as_it_is(ruin, live, settings, saved):
    leave_a_log(live)
    live.write_bytes(ruin)
    log = live.with_name("deathcup.db-wal").read_bytes()
    kept = restore(settings, saved).kept
    assert mark(live) == "saved"
    assert (kept.read_bytes(), kept.with_name(f"{kept.name}-wal").read_bytes()) == (ruin, log)


def test_the_file_keeps_its_mode_its_owner_and_its_link(live, settings, saved, tmp_path):
    real = live.rename(tmp_path / "real.db")
    live.symlink_to(real)
    real.chmod(0o640)
    owner = os.getuid() or 10_001
    os.chown(real, owner, -1)
    saved.chmod(0o444)
    kept = restore(settings, saved).kept
    assert live.is_symlink() and mark(real) == "saved"
    assert (real.stat().st_mode & 0o777, kept.stat().st_mode & 0o777) == (0o640, 0o600)
    assert {it.stat().st_uid for it in (real, kept, tmp_path / "real.db.lock")} == {owner}


def test_a_program_that_takes_no_lock_is_noticed_too(live, settings, saved):
    with closing(sqlite3.connect(live)) as idle:
        idle.execute("SELECT * FROM facts").fetchall()
        with pytest.raises(CannotStart, match="Another program has"):
            restore(settings, saved)
    assert mark(live) == "live"


async def test_no_start_and_no_second_restore_during_a_restore(live, settings, saved):
    with locked(live, alone=True):
        with pytest.raises(CannotStart, match="A restore is under way"):
            await start(settings)
        with pytest.raises(CannotStart, match="another restore"):
            restore(settings, saved)
    assert await start(settings) == [CHANNEL]


def restore_until_killed(settings, saved, steps):
    """Die just before the restore's next change of a name in the file system, after `steps`."""

    def hook(event, arguments):
        nonlocal steps
        if event in ("os.rename", "os.remove") and (steps := steps - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)
    restore(settings, saved)


@pytest.mark.long
def test_a_kill_at_any_step_leaves_one_database_or_the_other(live, saved, tmp_path):
    leave_a_log(live)
    found = []
    for steps in range(50):
        folder = shutil.copytree(live.parent, tmp_path / str(steps))
        settings = settings_for(folder)
        process = multiprocessing.get_context("fork").Process(
            target=restore_until_killed, args=(settings, saved, steps)
        )
        process.start()
        process.join()
        found.append(mark(folder / live.name))
        if found[-1] == "saved":
            assert [mark(it) for it in folder.glob("*replaced*.db")] == ["logged"]
        assert asyncio.run(start(settings)) == [CHANNEL]
        restore(settings, saved)
        assert not list(folder.glob(".*restoring"))
        if process.exitcode == 0:
            break
    assert found == sorted(found) and found.count("logged") > 3 and found[-1] == "saved"


async def test_it_is_called_between_two_runs_in_one_process(tmp_path):
    async with open_club(tmp_path) as club:
        await club.fight(first="players")
        then, saved = club.tracker().text, backup(club.settings.database, tmp_path / "saved")
        await club.gm.slash("combat end")
        with pytest.raises(CannotStart, match="The bot is running"):
            restore(club.settings, saved)
        await club.env.bot.close_database()
        restore(club.settings, saved)
        await club.restart()
        assert club.tracker().text == then


class Postgres:
    def __init__(self, url, folder):
        self.url, self.folder = url, folder
        self.settings = Settings.model_validate({"deathcup_data_dir": folder, "database_url": url})

    async def sql(self, statement):
        connection = await asyncpg.connect(self.url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    async def mark(self):
        return await self.sql("SELECT value FROM facts WHERE name = 'mark'")

    def dump(self):
        return backup(self.url, self.folder)


@pytest.fixture
async def postgres(tmp_path):
    """A started database whose mark is "live", and its `saved` dump from before."""
    async with fresh("postgresql") as url:
        it = Postgres(url, tmp_path)
        await start(it.settings)
        await it.sql("INSERT INTO facts VALUES ('mark', 'saved')")
        it.saved = it.dump()
        await it.sql("UPDATE facts SET value = 'live' WHERE name = 'mark'")
        yield it


@needs_postgres
async def test_postgresql_is_replaced_and_kept_once_the_bot_has_stopped(postgres):
    running = Database(postgres.url)
    await startup.prepare(postgres.settings, running)
    with pytest.raises(CannotStart, match="The bot is running"):
        restore(postgres.settings, postgres.saved)
    await running.close()
    kept, warnings = restore(postgres.settings, postgres.saved)
    assert (await postgres.mark(), warnings, kept.stat().st_mode & 0o777) == ("saved", [], 0o600)
    restore(postgres.settings, kept)
    assert await postgres.mark() == "live" and await start(postgres.settings) == []


@needs_postgres
@pytest.mark.parametrize("revision", migrating.REVISIONS[:-1])
async def test_postgresql_takes_a_dump_of_an_older_release(revision, postgres, tmp_path):
    async with fresh("postgresql") as url:
        database = Database(url)
        async with database.changing_schema() as connection:
            await connection.run_sync(migrating.run_revisions, revision)
        await database.close()
        restore(postgres.settings, backup(url, tmp_path))
    assert await postgres.sql("SELECT * FROM alembic_version") == revision
    assert await start(postgres.settings) == []


@needs_postgres
@pytest.mark.long
async def test_postgresql_refuses_a_bad_file_and_loses_nothing(postgres, saved, tmp_path):
    async def refused(file, words):
        with pytest.raises(CannotStart, match=f"^Nothing was restored.*{words}"):
            restore(postgres.settings, file)
        assert await postgres.mark() == "live"

    await refused(saved, "from SQLite, and this bot uses PostgreSQL")
    (tmp_path / "cut").write_bytes(postgres.saved.read_bytes()[:-40])
    await refused(tmp_path / "cut", "pg_restore failed")
    async with fresh("postgresql") as url:
        other = Postgres(url, tmp_path)
        await refused(other.dump(), "not a backup of Deathcup")
        assert restore(other.settings, postgres.saved) == (None, [])
        await other.sql("UPDATE alembic_version SET version_num = '0999'")
        await refused(other.dump(), "newer release")
        await other.sql("ALTER SCHEMA public RENAME TO games")
        await refused(other.dump(), "in the schema games")
    # This fails the load after some tables have been dropped.
    await postgres.sql("CREATE VIEW marks AS SELECT * FROM facts")
    await refused(postgres.saved, "psql failed")
    assert await start(postgres.settings) == []
    await postgres.sql("CREATE TABLE recipes (name text)")
    await refused(postgres.saved, "such as recipes")
