"""SQLite needs settings of its own, and a thread that runs whole transactions."""

import asyncio
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event

# With IMMEDIATE, the driver takes the write lock at the first write, and none to read.
CONNECT_ARGUMENTS = {"isolation_level": "IMMEDIATE"}
# This many rows stay within the 999 parameters that any build of SQLite allows.
ROWS_AT_ONCE = 32

_INSERT = re.compile(r"(INSERT [^?]* VALUES )(\([?, ]+\))([^?]*)")
_PRAGMAS = (
    *("busy_timeout=5000", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"),
    # In KiB a connection, and in bytes: the system caches the file, and one large write passes.
    *("cache_size=-512", f"journal_size_limit={8 << 20}"),
)


def configure(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _keep_statement_journal_in_memory(connection: Any, _record: object) -> None:
    # An insert of several rows keeps copies of pages, which would spill into a temporary file.
    connection.execute("PRAGMA temp_store=MEMORY")


def _insert_rows_together(
    cursor: Any, statement: str, rows: Sequence[Sequence[object]], _context: object
) -> bool:
    """Run an insert of many rows as a few statements, and return False for any other statement.

    The driver's `executemany` takes the GIL from the event loop several times for each row.
    SQLAlchemy can join the rows of a plain insert, but not those of an upsert.
    """
    if not (found := _INSERT.fullmatch(statement)):
        return False
    head, row, tail = found.groups()
    for at in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[at : at + ROWS_AT_ONCE]
        cursor.execute(head + ", ".join([row] * len(some)) + tail, [*chain.from_iterable(some)])
    return True


class WriterThread:
    """A writer thread runs a whole transaction in one trip from the event loop.

    aiosqlite makes three trips for each statement, and each waits for a pass of a busy loop.
    """

    def __init__(self, address: URL) -> None:
        self.engine = create_engine(
            address.set(drivername="sqlite"), hide_parameters=True, connect_args=CONNECT_ARGUMENTS
        )
        event.listen(self.engine, "connect", configure)
        event.listen(self.engine, "connect", _keep_statement_journal_in_memory)
        event.listen(self.engine, "do_executemany", _insert_rows_together)
        self._thread = ThreadPoolExecutor(1, "sqlite")

    async def write(self, work: Callable[[Connection], None]) -> None:
        """Run `work` in a transaction. Once begun, it goes on even if the caller is cancelled."""

        def transaction() -> None:
            with self.engine.begin() as connection:
                work(connection)

        await asyncio.get_running_loop().run_in_executor(self._thread, transaction)

    async def close(self) -> None:
        """Close the connection once its transaction has ended. The next write opens another."""
        await asyncio.get_running_loop().run_in_executor(self._thread, self.engine.dispose)
