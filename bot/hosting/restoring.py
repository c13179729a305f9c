"""`deathcup restore` checks a backup, and puts it in the place of the database, which it keeps."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import seal
from bot.service import inspection
from bot.service.inspection import Findings
from bot.settings import CannotStart, Settings, sqlite_url
from bot.store import faults, migrating, postgres_tools, replacing
from bot.store.backup import backup, dated_file
from bot.store.database import Conflict, Database, Unavailable, parse
from bot.store.locking import locked
from bot.store.schema import metadata

_SQLITE_HEADER = b"SQLite format 3\0"
_DAMAGED = "{file} is damaged or cut short. Try an earlier backup."
_FOREIGN = "{file} is not a backup of Deathcup. Name a file that `deathcup backup` made."
_PARTLY_DAMAGED = "Part of the backup can't be read. {damage}"
_OTHER_SESSIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND usename = session_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
)


class Restored(NamedTuple):
    # Where the replaced database is now. It is None if there was none.
    kept: Path | None
    # These sentences say what the host still has to see to.
    warnings: list[str]


def run(settings: Settings, file: str, *, allow_damaged: bool) -> None:
    kept, warnings = restore(settings, file, allow_damaged=allow_damaged)
    print(f"Restored {file}.")
    if kept:
        print(f"The database that it replaced is kept as {kept}. Delete that once all is well.")
    for warning in warnings:
        print(warning)
    print(
        "Start the bot, and tell your GMs that everything since the backup is undone, even /forget."
    )


def restore(settings: Settings, file: Path | str, *, allow_damaged: bool = False) -> Restored:
    """Make a backup the database, or raise `CannotStart` and leave the database as it was.

    This blocks until it is done, and may be called while an event loop runs. A bot in the same
    process must have closed its database.
    """
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(_restore, settings, Path(file), allow_damaged).result()
    except CannotStart as error:
        raise CannotStart(f"Nothing was restored. {error}") from None
    except Unavailable as error:
        raise CannotStart(f"Nothing was restored. {faults.explain(error)}") from None
    except OSError as error:
        raise CannotStart(
            f"Nothing was restored ({error}). Check that you may read the backup and write to the "
            "database's folder, and that its disk has room."
        ) from None


def _restore(settings: Settings, file: Path, allow_damaged: bool) -> Restored:
    url = parse(settings.database)
    is_sqlite = url.get_backend_name() == "sqlite"
    _require_kind(file, is_sqlite)
    if not is_sqlite:
        return asyncio.run(_into_postgres(settings, file))
    live = Path(url.database or "").resolve()
    if live.is_dir():
        raise CannotStart("DATABASE_URL names no file. Write it as sqlite:///path/deathcup.db.")
    if live.exists() and live.samefile(file):
        raise CannotStart(f"{file} is the database itself. Name a backup of it.")
    live.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch = live.with_name(f".{live.name}.restoring")
    with locked(live, alone=True), replacing.scratch_folder(scratch):
        draft, trial = scratch / "draft", scratch / "trial"
        replacing.copy(file.resolve(), draft)
        _require_sound(draft, file)
        # Only a second copy is upgraded, so that the host can go back to the backup's release.
        replacing.copy(draft, trial)
        try:
            found = asyncio.run(inspection.inspect(settings, sqlite_url(trial), upgrade=True))
        except (Unavailable, Conflict) as error:
            raise CannotStart(
                f"{file} can't be read as Deathcup's database ({error}). Try an earlier backup."
            ) from None
        trial.unlink()
        _require_playable(settings, found, allow_damaged)
        return Restored(replacing.replace(live, draft), _warnings(settings, found))


def _require_kind(file: Path, is_sqlite: bool) -> None:
    if file.is_dir():
        raise CannotStart(f"{file} is a folder. Name one of the backups in it.")
    if not file.is_file():
        raise CannotStart(f"There is no file at {file}.")
    with file.open("rb") as opened:
        header = opened.read(len(_SQLITE_HEADER))
    if not header:
        raise CannotStart(f"{file} is empty. Try an earlier backup.")
    if header != _SQLITE_HEADER and not header.startswith(postgres_tools.DUMP_HEADER):
        raise CannotStart(_FOREIGN.format(file=file))
    if is_sqlite != (header == _SQLITE_HEADER):
        theirs, ours = ("PostgreSQL", "SQLite") if is_sqlite else ("SQLite", "PostgreSQL")
        raise CannotStart(f"{file} is from {theirs}, and this bot uses {ours}. Check DATABASE_URL.")


def _require_sound(draft: Path, file: Path) -> None:
    """Check the structure and revision of `file`'s copy. Any log of the copy is moved into it."""
    try:
        with closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            # SQLite reads the missing end of a last page as zeros, which may pass its check.
            short = draft.stat().st_size < copy.execute(size).fetchone()[0]
            if short or copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise CannotStart(_DAMAGED.format(file=file))
            names = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
            ours = {"tables", "steps", "alembic_version"} <= names
            row = copy.execute("SELECT * FROM alembic_version").fetchone() if ours else None
    except (sqlite3.Error, UnicodeDecodeError):
        raise CannotStart(_DAMAGED.format(file=file)) from None
    _require_known(str(row[0]) if row else None, file)


def _require_known(revision: str | None, file: Path) -> None:
    if not (revision and revision.isdigit()):
        raise CannotStart(_FOREIGN.format(file=file))
    if revision not in migrating.REVISIONS:
        raise CannotStart(f"{file} is from a newer release of Deathcup. Upgrade, and retry.")


def _require_playable(settings: Settings, found: Findings, allow_damaged: bool) -> None:
    other_key = found.has_dice and found.has_key and not found.same_key
    if other_key and not settings.deathcup_abandon_lost_cups:
        raise CannotStart(
            "The backup's dice are sealed under a different seal key. Keep a copy of today's key, "
            f"and put the backup's key in {settings.deathcup_data_dir / seal.KEY_FILE} or "
            "DEATHCUP_SEAL_KEY. If it is lost, restore and then start with "
            "DEATHCUP_ABANDON_LOST_CUPS=1 (see docs/hosting.md)."
        )
    if found.damage and not allow_damaged:
        raise CannotStart(
            f"{_PARTLY_DAMAGED.format(damage=found.damage)} Try an earlier backup, or add "
            "--allow-damaged to restore it with those set aside."
        )


def _warnings(settings: Settings, found: Findings) -> list[str]:
    warnings = []
    if found.damage:
        warnings.append(_PARTLY_DAMAGED.format(damage=found.damage))
    if found.has_dice and not found.same_key:
        warnings.append(
            "Dice are sealed, and their seal key is not here. Put it in "
            f"{settings.deathcup_data_dir / seal.KEY_FILE} or DEATHCUP_SEAL_KEY. If it is lost, "
            "start once with DEATHCUP_ABANDON_LOST_CUPS=1."
        )
    elif settings.shard_ids and not found.same_key:
        warnings.append("The seal key has changed since. Start once without SHARD_IDS.")
    return warnings


async def _into_postgres(settings: Settings, file: Path) -> Restored:
    """Load a dump. It can't be queried, so its tables and dice are checked only once it is in."""
    postgres_tools.read_through(file)
    if not (schemas := postgres_tools.schemas(file)):
        raise CannotStart(_FOREIGN.format(file=file))
    database = Database(settings.database)
    try:
        # A bot that starts meanwhile waits for this, as it would for a migration.
        async with database.changing_schema() as connection:
            schema = await connection.scalar(text("SELECT current_schema()"))
            if schema not in schemas:
                raise CannotStart(
                    f"The backup's tables are in the schema {schemas[0]}. Create that schema, and "
                    f"put options=-csearch_path={schemas[0]} in DATABASE_URL."
                )
            _require_known(postgres_tools.revision(file, schema), file)
            await _require_alone(connection)
            tables = await connection.run_sync(lambda it: inspect(it).get_table_names())
            kept = _replace_tables(settings, file, schema, tables)
    finally:
        await database.close()
    try:
        found = await inspection.inspect(settings, settings.database)
    except Unavailable as error:
        return Restored(kept, [f"Its tables were not checked one by one ({error})."])
    return Restored(kept, _warnings(settings, found))


async def _require_alone(connection: AsyncConnection) -> None:
    """Refuse if the bot's user has another session, as a running bot of any release does."""
    for _ in range(10):
        if not await connection.scalar(_OTHER_SESSIONS):
            return
        # A session is still listed for a moment after its program has ended.
        await asyncio.sleep(0.1)
        await connection.execute(text("SELECT pg_stat_clear_snapshot()"))
    raise CannotStart(
        "The bot is running on this database, or another program is connected as its user. Stop "
        "every process of the bot and that program, and retry."
    )


def _replace_tables(settings: Settings, file: Path, schema: str, tables: list[str]) -> Path | None:
    """Put a dump in the place of `tables`, and return where a dump of those is kept, if any."""
    way_out = "Make an empty database, point DATABASE_URL at it, and retry."
    if unknown := sorted(set(tables) - {*metadata.tables, "alembic_version"}):
        raise CannotStart(
            "The database has tables of a newer release or of another program, such as "
            f"{unknown[0]}. {way_out}"
        )
    kept, folder = None, settings.deathcup_data_dir
    if tables:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            kept = backup(settings.database, dated_file(folder, "deathcup-replaced", ".dump"))
        except CannotStart as error:
            raise CannotStart(f"The database can't be kept ({error}). {way_out}") from None
    postgres_tools.load(parse(settings.database), file, schema, dropping=tables)
    return kept
