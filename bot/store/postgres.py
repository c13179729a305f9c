"""PostgreSQL is across a network, so its connections can die or go silent, and must be dropped."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import ExceptionContext, event, text
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

log = logging.getLogger(__name__)

_READ_ONLY = "25006"
# The classes of errors for a broken connection, and for a server that is stopping or starting.
_RESTARTING = ("08", "57P")

_THIS_TRANSACTION = text("SELECT pg_backend_pid(), now()")
_END_TRANSACTION = text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE pid = :pid AND xact_start = :began"
)


def is_restarting(error: Exception) -> bool:
    return str(getattr(error, "sqlstate", "")).startswith(_RESTARTING)


class Watchdog:
    """A watchdog keeps dead connections out of use, and cuts those that stop answering."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._idle: set[Any] = set()
        # Transactions whose connection was lost. The server may not know, and hold their locks.
        self._abandoned: set[tuple[int, datetime]] = set()
        event.listen(engine.sync_engine, "checkout", self._on_checkout)
        event.listen(engine.sync_engine, "checkin", self._on_checkin)
        event.listen(engine.sync_engine, "handle_error", self._on_error)

    @staticmethod
    def _on_error(context: ExceptionContext) -> None:
        # After a failover or a full disk, a connection stays read-only when the database is not.
        if getattr(context.original_exception, "sqlstate", "") == _READ_ONLY:
            context.is_disconnect = True

    def _on_checkout(self, connection: Any, *_: object) -> None:
        self._idle.discard(connection.driver_connection)
        if connection.driver_connection.is_closed():
            # The pool then opens another.
            raise DisconnectionError

    def _on_checkin(self, connection: Any, *_: object) -> None:
        self._idle = {idle for idle in self._idle if not idle.is_closed()}
        if connection:
            self._idle.add(connection.driver_connection)

    @asynccontextmanager
    async def limit(self, connection: AsyncConnection, seconds: float) -> AsyncIterator[None]:
        """Cut the connection if the block takes longer. A polite close would wait for an answer."""
        driver = (await connection.get_raw_connection()).driver_connection
        timer = asyncio.get_running_loop().call_later(seconds, self._cut, driver)
        try:
            yield
        finally:
            try:
                # Closing would do it too, but outside the limit.
                await connection.rollback()
            finally:
                timer.cancel()

    def _cut(self, silent: Any) -> None:
        log.warning("The database did not answer in time, so its connections are opened anew")
        # What silenced one has most likely silenced the idle ones too.
        for driver in (silent, *self._idle):
            driver.terminate()

    @asynccontextmanager
    async def tracking(self, connection: AsyncConnection) -> AsyncIterator[None]:
        """End any abandoned transactions, and note this one if the block loses its connection."""
        for pid, began in list(self._abandoned):
            await connection.execute(_END_TRANSACTION, {"pid": pid, "began": began})
            self._abandoned.discard((pid, began))
        pid, began = (await connection.execute(_THIS_TRANSACTION)).one()
        try:
            yield
        except BaseException:
            if connection.invalidated:
                self._abandoned.add((pid, began))
            raise
