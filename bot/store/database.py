"""The database opens connections, queues writers, and tries again when a connection is lost."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, nullcontext
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    Insert,
    Row,
    Table,
    event,
    func,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, IntegrityError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.settings import CannotStart
from bot.store import locking, migrating, postgres, postgres_url, sqlite
from bot.store.schema import metadata

T = TypeVar("T")

# How many seconds PostgreSQL gets for a first try, and then on a new connection.
FIRST_TRY = 1.5
SECOND_TRY = 10
# For how many seconds a write that was lost at its commit goes on trying to learn its fate.
IN_DOUBT_FOR = 10
# For how many seconds a new connection is tried for, which is enough for a restart.
RECONNECT_FOR = 3

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
# Any number will do, as long as every process asks PostgreSQL for the same one.
_MIGRATION_LOCK = 0xDEAD_C0B


class Unavailable(Exception):
    """The database is locked, full or out of reach."""


class Disconnected(Unavailable):
    """The connection was lost, and a new one may do better."""


class InDoubt(Disconnected):
    """The connection was lost at the commit, which may or may not have gone in."""


class Conflict(Exception):
    """A row with that key is already there."""

    # After a lost commit, the row may be the writer's own, from the try that was in doubt.
    after_lost_commit = False


class Batch(NamedTuple):
    """A batch is a statement to run once for each of `rows`, of which there may be none."""

    statement: Executable
    rows: Sequence[Mapping[str, object]]


Statement = Executable | Batch


def run(statements: Sequence[Statement], connection: Connection) -> None:
    for it in statements:
        if not isinstance(it, Batch):
            connection.execute(it)
        elif it.rows:
            connection.execute(it.statement, it.rows)


def parse(url: str) -> URL:
    try:
        parsed = make_url(url)
        parsed = parsed.set(drivername=_DRIVERS[parsed.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise CannotStart("DATABASE_URL must start with sqlite:/// or postgresql://.") from None
    return parsed if parsed.get_backend_name() == "sqlite" else postgres_url.standard(parsed)


class Database:
    def __init__(self, url: str) -> None:
        address = parse(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.file = Path(address.database) if self.is_sqlite and address.database else None
        options: dict[str, Any] = {
            "connect_args": sqlite.CONNECT_ARGUMENTS,
            "max_overflow": 0,
            # Few connections are then in use, and few hold cached pages.
            "pool_use_lifo": True,
        }
        if not self.is_sqlite:
            options = {"connect_args": postgres_url.connect_arguments(address)}
            address = URL.create(address.drivername)
        try:
            # Parameters hold tables' secrets, and must stay out of logged errors.
            self.engine = create_async_engine(address, hide_parameters=True, **options)
        except ImportError:
            raise CannotStart("PostgreSQL needs the extra: pip install '.[postgres]'.") from None
        if self.is_sqlite:
            event.listen(self.engine.sync_engine, "connect", sqlite.configure)
        self._thread = sqlite.WriterThread(address) if self.is_sqlite else None
        self._watchdog = None if self.is_sqlite else postgres.Watchdog(self.engine)
        # SQLite has one writer. Queueing here is fair and instant; its busy timeout is neither.
        self._writer = asyncio.Lock() if self.is_sqlite else nullcontext()
        self._held = ExitStack()

    @property
    def engines(self) -> list[Engine]:
        """Return every engine that makes connections, for listeners to SQLAlchemy's events."""
        return [self.engine.sync_engine, *([self._thread.engine] if self._thread else [])]

    @property
    def description(self) -> str:
        """Return the database's kind and version and the schema's revision, but no address."""
        version = ".".join(map(str, self.engine.dialect.server_version_info or ()))
        kind = "SQLite" if self.is_sqlite else "PostgreSQL"
        return f"{kind} {version}, revision {migrating.REVISIONS[-1]}"

    def keep_from_restore(self) -> None:
        """Keep a restore from replacing SQLite's file until `close`, or refuse if one runs now."""
        # With no folder, opening the database fails and says so.
        if self.file and self.file.parent.is_dir():
            self._held.enter_context(locking.locked(self.file, alone=False))

    async def is_sound(self) -> bool:
        """Read every page of SQLite's file, and return whether its structure is whole."""
        return not self.is_sqlite or (await self.read(text("PRAGMA quick_check(1)")))[0][0] == "ok"

    async def has(self, table: Table) -> bool:
        """Return whether a table exists, as it may not before a migration."""
        async with self._connected(SECOND_TRY) as connection:
            return await connection.run_sync(lambda it: inspect(it).has_table(table.name))

    async def read_each_table(self) -> None:
        """Raise `Unavailable` if any of the schema's tables or columns is missing."""
        for table in metadata.tables.values():
            await self.read(table.select().limit(1))

    async def migrate(self) -> None:
        """Bring the schema up to date, in one transaction that other processes wait for."""
        async with self.changing_schema() as connection:
            await connection.run_sync(migrating.upgrade)

    @asynccontextmanager
    async def changing_schema(self) -> AsyncIterator[AsyncConnection]:
        """Open a transaction that every process waits for as it starts."""
        async with self.writing(seconds=None) as connection:
            lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            await connection.execute(text("BEGIN IMMEDIATE" if self.is_sqlite else lock))
            yield connection

    async def read(self, statement: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        async def attempt(seconds: float) -> Sequence[Row[*tuple[Any, ...]]]:
            async with self._connected(seconds) as connection:
                return (await connection.execute(statement)).all()

        return await _retrying(attempt)

    async def read_pairs(self, statement: Executable) -> dict[Any, Any]:
        """Return a mapping from each row's first column to its second."""
        return {row[0]: row[1] for row in await self.read(statement)}

    async def write(self, work: Callable[[AsyncConnection], Awaitable[None]]) -> None:
        """Run `work` in a transaction, and again if the connection is lost.

        If it runs again after its commit went in, `work` must change nothing or raise `Conflict`.
        """

        async def attempt(seconds: float) -> None:
            async with self.writing(seconds) as connection:
                await work(connection)

        await _retrying(attempt)

    async def execute(self, *statements: Statement) -> None:
        """Run statements in one transaction. On SQLite this is much faster than `write`."""
        if not statements:
            return
        work = partial(run, statements)
        if self._thread:
            async with self._writer, _translated():
                await self._thread.write(work)
        else:
            await self.write(lambda connection: connection.run_sync(work))

    @asynccontextmanager
    async def writing(self, seconds: float | None = SECOND_TRY) -> AsyncIterator[AsyncConnection]:
        """Open a transaction that is committed as the block ends, and is never tried again."""
        committing = False
        try:
            async with (
                self._writer,
                self._connected(seconds) as connection,
                self._watchdog.tracking(connection) if self._watchdog else nullcontext(),
            ):
                yield connection
                committing = True
                await connection.commit()
        except Disconnected as error:
            if committing:
                raise InDoubt(str(error)) from error
            raise

    @asynccontextmanager
    async def _connected(self, seconds: float | None) -> AsyncIterator[AsyncConnection]:
        async with _translated(), self.engine.connect() as connection:
            if self._watchdog is None or seconds is None:
                yield connection
            else:
                async with self._watchdog.limit(connection, seconds):
                    yield connection

    def upsert(self, table: Table, sparing: tuple[str, ...] = ()) -> Insert:
        """Return an insert that updates any existing row, except in the columns `sparing`."""
        return _upsert(table, sparing, self.engine.dialect.name)

    def contains(self, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
        find = func.instr if self.is_sqlite else func.pg_catalog.position
        return find(column, part) > 0

    async def wipe_deleted(self, rebuild_up_to: float = float("inf")) -> bool:
        """Empty SQLite's write-ahead log, and rebuild its file unless that is over `rebuild_up_to`.

        Return whether both were done. A reader, such as a backup, keeps the log from being emptied.
        """
        if not self.is_sqlite:
            return True
        async with self.writing() as connection:
            size = text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            if small := await connection.scalar(size) <= rebuild_up_to:
                await connection.execute(text("VACUUM"))
            busy = await connection.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)"))
        return bool(small) and not busy

    async def close(self) -> None:
        await self.engine.dispose()
        if self._thread:
            await self._thread.close()
        self._held.close()


async def _retrying(attempt: Callable[[float], Awaitable[T]]) -> T:
    """Call `attempt` with a time limit, and again for a while if its connection is lost."""
    seconds: float = FIRST_TRY
    give_up_at: float | None = None
    in_doubt = False
    while True:
        try:
            return await attempt(seconds)
        except Conflict as conflict:
            conflict.after_lost_commit = in_doubt
            raise
        except Unavailable as error:
            if not (in_doubt or isinstance(error, Disconnected)):
                raise
            if isinstance(error, InDoubt) and not in_doubt:
                in_doubt, give_up_at = True, time.monotonic() + IN_DOUBT_FOR
            elif give_up_at is None:
                give_up_at = time.monotonic() + RECONNECT_FOR
            elif time.monotonic() < give_up_at:
                await asyncio.sleep(0.25)
            elif in_doubt:
                raise InDoubt(str(error)) from error
            else:
                raise
        seconds = SECOND_TRY


@cache
def _upsert(table: Table, sparing: tuple[str, ...], dialect: str) -> Insert:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    key = list(table.primary_key)
    rest = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
    changes = {name: value for name, value in rest.items() if name not in sparing}
    upsert: Insert = (
        insert.on_conflict_do_update(index_elements=key, set_=changes)
        if changes
        else insert.on_conflict_do_nothing()
    )
    return upsert


@asynccontextmanager
async def _translated() -> AsyncIterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error
    except (SQLAlchemyError, OSError) as error:
        raise _unavailable(error) from error
    except Exception as error:
        # While it connects, asyncpg raises errors of its own that SQLAlchemy doesn't wrap.
        if type(error).__module__.startswith("asyncpg"):
            raise _unavailable(error) from error
        raise


def _unavailable(error: Exception) -> Unavailable:
    cause = getattr(error, "orig", None) or error
    unreachable = isinstance(error, OSError) and not isinstance(error, TimeoutError)
    lost = getattr(error, "connection_invalidated", unreachable) or postgres.is_restarting(cause)
    said = str(cause) or type(error).__name__
    return (Disconnected if lost else Unavailable)(said.splitlines()[0])
