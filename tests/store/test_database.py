"""Opening, migrating and failing."""

import asyncio
import hashlib
import sqlite3
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import column, event, insert, inspect, make_url, table, text

from bot.service.cache import TableCache, decode_table
from bot.settings import CannotStart, Settings
from bot.store import migrating
from bot.store.backup import backup
from bot.store.database import Conflict, Database, Unavailable
from bot.store.deliveries import Deliveries
from bot.store.schema import facts, metadata, steps
from bot.store.store import Store
from tests.releases.formats import KEPT, head
from tests.store.databases import SERVER, needs_postgres, on_server

on_sqlite = pytest.mark.parametrize("url", ["sqlite"], indirect=True)
on_postgres = pytest.mark.parametrize(
    "url", [pytest.param("postgresql", marks=needs_postgres)], indirect=True
)


@on_sqlite
async def test_sqlite_flushes_a_write_ahead_log_at_every_commit(database):
    for pragma, value in {"journal_mode": "wal", "synchronous": 2, "secure_delete": 1}.items():
        assert await database.read(text(f"PRAGMA {pragma}")) == [(value,)]


async def test_the_models_and_the_migrations_agree(url):
    def differences(connection):
        # Alembic doesn't compare primary keys, and the revision check is one.
        for each in metadata.sorted_tables:
            key = inspect(connection).get_pk_constraint(each.name)["constrained_columns"]
            assert key == [part.name for part in each.primary_key]
        return compare_metadata(MigrationContext.configure(connection), metadata)

    database = Database(url)
    async with database.writing() as connection:
        await connection.run_sync(migrating.run_revisions)
        assert await connection.run_sync(differences) == []
        assert await connection.scalar(text("SELECT * FROM alembic_version")) == head()
    assert migrating.REVISIONS[-1] == head()
    await database.close()


async def test_the_first_releases_rows_survive_the_migration(url):
    database = Database(url)
    kept = sqlite3.connect(f"file:{KEPT}/0001/froth/deathcup.db?immutable=1", uri=True)
    ((channel, state),) = kept.execute("SELECT channel, state FROM tables")
    async with database.writing() as connection:
        await connection.run_sync(migrating.run_revisions, "0001")
        for name in ("tables", "steps"):
            found = kept.execute(f"SELECT * FROM {name}")
            columns = [described[0] for described in found.description]
            rows = [dict(zip(columns, row, strict=True)) for row in found]
            rows = [row | {"sealed": True} for row in rows] if name == "tables" else rows
            await connection.execute(insert(table(name, *map(column, columns))), rows)
    await database.migrate()
    cache = TableCache(Store(database))
    stored = await cache.table(channel)
    assert stored == decode_table(state)
    for revision, snapshot in kept.execute("SELECT revision, snapshot FROM steps"):
        if snapshot:
            assert (await cache.last_step(channel, revision))[1] == decode_table(snapshot)
    for person in stored.people:
        assert list(await Store(database).eraser.visited(person)) == [channel]
    # It had no board, and its history must not be told to the channel again.
    assert await Deliveries(database).behind() == []
    ((receipt,),) = kept.execute("SELECT max(receipt) FROM steps")
    with pytest.raises(Conflict):
        await database.execute(
            insert(steps).values(channel=1, revision=1, receipt=receipt, entries=b"")
        )
    kept.close()
    await database.close()


async def test_migrating_again_keeps_what_is_there(site):
    await site.seat()
    before = await site.dump()
    await site.database.migrate()
    assert await site.dump() == before


async def test_a_migration_that_fails_leaves_nothing_behind(url, monkeypatch):
    upgrade = migrating.upgrade

    def interrupted(connection):
        upgrade(connection)
        raise RuntimeError

    monkeypatch.setattr(migrating, "upgrade", interrupted)
    database = Database(url)
    with pytest.raises(RuntimeError):
        await database.migrate()
    async with database.engine.connect() as connection:
        assert await connection.run_sync(lambda c: inspect(c).get_table_names()) == []
    await database.close()


@on_postgres
async def test_several_can_migrate_at_once(url):
    databases = [Database(url) for _ in range(4)]
    await asyncio.gather(*(database.migrate() for database in databases))
    assert len(await databases[0].read(text("SELECT * FROM alembic_version"))) == 1
    await asyncio.gather(*(database.close() for database in databases))


async def test_a_newer_database_is_refused(database):
    async with database.writing() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CannotStart, match="newer release"):
        await database.migrate()


@on_sqlite
async def test_a_full_database_keeps_what_it_has_and_works_again_with_room(site):
    def no_room(connection, record):
        connection.cursor().execute("PRAGMA max_page_count=1")

    await site.seat()
    await site.database.close()
    for engine in site.database.engines:
        event.listen(engine, "connect", no_room)
    kept = 0
    with pytest.raises(Unavailable, match="full"):
        for _ in range(500):
            await site.hurt()
            kept += 1
    for engine in site.database.engines:
        event.remove(engine, "connect", no_room)
    await site.database.close()
    await site.hurt()
    assert (await site.table()).party[0].hp == 900 - kept - 1


@on_postgres
async def test_play_goes_on_after_postgres_drops_its_connections(site, url):
    await site.seat()
    await on_server(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        f"WHERE datname = '{make_url(url).database}'"
    )
    await site.hurt()
    assert (await site.table()).party[0].hp == 899


@on_postgres
async def test_a_url_may_hold_libpqs_options(url):
    options = {"sslmode": "prefer", "application_name": "a test", "options": "-csearch_path=x"}
    options |= {"connect_timeout": "15", "channel_binding": "prefer", "keepalives": "1"}
    options |= {"pgbouncer": "true"}
    given = make_url(url).set(drivername="postgres").update_query_dict(options)
    database = Database(given.render_as_string(hide_password=False))
    assert await database.read(text("SHOW application_name")) == [("a test",)]
    await database.close()


@on_postgres
async def test_a_backup_takes_options_with_a_space_in_them(url, tmp_path):
    given = make_url(url).update_query_dict({"options": "-c statement_timeout=30000"})
    backup(given.render_as_string(hide_password=False), tmp_path / "backup")
    assert (tmp_path / "backup").read_bytes().startswith(b"PGDMP")


@needs_postgres
async def test_a_missing_postgres_database_is_unavailable():
    missing = make_url(SERVER).set(database="deathcup_test_missing")
    with pytest.raises(Unavailable, match="does not exist"):
        await Database(missing.render_as_string(hide_password=False)).migrate()


@pytest.mark.parametrize(
    "given",
    ["nonsense", "mysql://localhost/deathcup", "postgres://127.0.0.1/x?connect_timeout=soon"],
)
def test_other_urls_are_refused(given):
    with pytest.raises(CannotStart, match="DATABASE_URL"):
        Database(given)


async def test_the_data_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "dice? 100%25 #1"
    folder.mkdir()
    url = Settings(_env_file=None, deathcup_data_dir=folder, database_url=None).database
    database = Database(url)
    await database.migrate()
    await database.close()
    assert (folder / "deathcup.db").exists()
    backup(url, folder / "copy")


async def test_a_backup_replaces_no_file(database, url, tmp_path):
    (tmp_path / "backup").write_text("earlier")
    with pytest.raises(CannotStart, match="already exists"):
        backup(url, tmp_path / "backup")
    with pytest.raises(CannotStart, match="failed"):
        backup(url, tmp_path / "no such folder" / "backup")
    assert (tmp_path / "backup").read_text() == "earlier"


def test_a_backup_of_no_database_makes_no_file(tmp_path):
    with pytest.raises(CannotStart, match="no database"):
        backup(f"sqlite:///{tmp_path}/missing.db", tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []


async def test_portraits_are_shared_by_id_and_bounded_for_each_person(store, monkeypatch):
    monkeypatch.setattr("bot.limits.PORTRAITS_A_PERSON", 2)
    bobs = await store.save_portrait(2, b"a", now=0)
    a, b, _, c = [await store.save_portrait(1, bytes([it]), t) for t, it in enumerate(b"abac")]
    assert a == bobs == hashlib.sha256(b"a").hexdigest()
    assert await store.portraits([a, b, c]) == {a: b"a", c: b"c"}
    await store.eraser.begin(1, [])
    assert await store.portraits([a, b, c]) == {a: b"a"}


def test_a_new_or_current_database_is_opened_without_alembic(tmp_path):
    code = (
        "import asyncio, sys; from bot.store.database import Database\n"
        f"for _ in range(2): asyncio.run(Database('sqlite:///{tmp_path}/db').migrate())\n"
        "assert 'alembic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


@on_sqlite
async def test_a_write_that_has_begun_is_kept_though_it_is_cancelled_and_the_database_closed(
    database,
):
    loop = asyncio.get_running_loop()
    writing = asyncio.create_task(database.execute(insert(facts).values(name="a", value="b")))
    for engine in database.engines[1:]:
        event.listen(engine, "begin", lambda _: loop.call_soon_threadsafe(writing.cancel))
    with suppress(asyncio.CancelledError):
        await writing
    await database.close()
    assert await database.read(text("SELECT value FROM facts WHERE name = 'a'")) == [("b",)]
