"""SQLite needs settings of its own, and a thread that runs whole transactions."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event

# With IMMEDIATE, the driver takes the write lock at the first write, and none to read.
CONNECT_ARGUMENTS = {"isolation_level": "IMMEDIATE"}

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


class WriterThread:
    """A writer thread runs a whole transaction in one trip from the event loop.

    aiosqlite makes three trips for each statement, and each waits for a pass of a busy loop.
    """

    def __init__(self, address: URL) -> None:
        self.engine = create_engine(
            address.set(drivername="sqlite"), hide_parameters=True, connect_args=CONNECT_ARGUMENTS
        )
        event.listen(self.engine, "connect", configure)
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
