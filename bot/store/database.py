"""The connection: opening and migrating it, reading, and taking turns to write."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from functools import cache
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Executable, Row, Table, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, IntegrityError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.settings import CannotStart

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
_PRAGMAS = ("busy_timeout=5000", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
# Any number will do, as long as every process asks PostgreSQL for the same one.
_MIGRATION_LOCK = 0xDEAD_C0B


class Unavailable(Exception):
    """The database is locked, full or out of reach."""


class Conflict(Exception):
    """A row with that key is already there."""


def parse(url: str) -> URL:
    try:
        parsed = make_url(url)
        return parsed.set(drivername=_DRIVERS[parsed.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise CannotStart("DATABASE_URL must start with sqlite:/// or postgresql://.") from None


class Database:
    def __init__(self, url: str) -> None:
        parsed = parse(url)
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        # With IMMEDIATE, the driver takes the write lock at the first write, and none to read.
        sqlite_options = {"connect_args": {"isolation_level": "IMMEDIATE"}, "max_overflow": 0}
        # asyncpg reads the URL itself: only then does it know libpq's options, such as sslmode.
        dsn = parsed.set(drivername="postgresql").render_as_string(hide_password=False)
        server_options = {"connect_args": {"dsn": dsn, "timeout": 10, "command_timeout": 30}}
        address = parsed if self.is_sqlite else URL.create(parsed.drivername)
        options: dict[str, Any] = sqlite_options if self.is_sqlite else server_options
        try:
            # Parameters hold tables' secrets, and must stay out of logged errors.
            self.engine = create_async_engine(address, hide_parameters=True, **options)
        except ImportError:
            raise CannotStart("PostgreSQL needs the extra: pip install '.[postgres]'.") from None
        if self.is_sqlite:
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
        # SQLite has one writer. Queueing here is fair and instant; its busy timeout is neither.
        self._writer = asyncio.Lock() if self.is_sqlite else nullcontext()

    async def migrate(self) -> None:
        """Bring the schema up to date, in one transaction that other processes wait for."""
        async with self.writing() as connection:
            lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            await connection.execute(text("BEGIN IMMEDIATE" if self.is_sqlite else lock))
            await connection.run_sync(_upgrade)

    async def read(self, statement: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        async with _translated(), self.engine.connect() as connection:
            return (await connection.execute(statement)).all()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        async with self._writer, _translated(), self.engine.begin() as connection:
            yield connection

    def upsert(self, table: Table, sparing: str = "") -> Executable:
        """A row that is there already keeps its value in the column `sparing`."""
        return _upsert(table, sparing, self.is_sqlite)

    async def wipe_deleted(self) -> None:
        """Empty SQLite's write-ahead log, which still holds what has just been deleted."""
        if self.is_sqlite:
            async with self.writing() as connection:
                await connection.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    async def close(self) -> None:
        await self.engine.dispose()


@cache
def _upsert(table: Table, sparing: str, is_sqlite: bool) -> Executable:
    insert = sqlite.insert(table) if is_sqlite else postgresql.insert(table)
    rest = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
    rest.pop(sparing, None)
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)


@asynccontextmanager
async def _translated() -> AsyncIterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error
    except (SQLAlchemyError, OSError) as error:
        cause = str(getattr(error, "orig", None) or error) or type(error).__name__
        raise Unavailable(cause.splitlines()[0]) from error
    except Exception as error:
        # While it connects, asyncpg raises errors of its own that SQLAlchemy doesn't wrap.
        if type(error).__module__.startswith("asyncpg"):
            raise Unavailable(str(error)) from error
        raise


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
        raise CannotStart(
            "This database is from a newer release of Deathcup. Upgrade, or restore a backup."
        )
    command.upgrade(config, "head")
