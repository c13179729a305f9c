"""What a database across a network needs: its URL read, and dead or silent connections dropped."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import URL, event, text
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.settings import CannotStart

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5

# libpq's options that asyncpg lacks. It would send them to the server, which would refuse them.
_LIBPQ_ONLY = (
    *("connect_timeout", "channel_binding", "gssencmode", "sslcompression", "sslsni"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "fallback_application_name", "load_balance_hosts"),
)

_THIS_TRANSACTION = text("SELECT pg_backend_pid(), now()")
_END_TRANSACTION = text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE pid = :pid AND xact_start = :began"
)


def connect_arguments(url: URL) -> dict[str, Any]:
    """For asyncpg, which reads the URL itself: only then does it know options such as sslmode."""
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    try:
        timeout = int(options.get("connect_timeout", CONNECT_SECONDS))
    except ValueError:
        raise CannotStart("DATABASE_URL's connect_timeout must be a number of seconds.") from None
    sslmode = options.get("sslmode", "")
    if options.get("channel_binding") == "require" and sslmode != "verify-full":
        log.warning(
            "The PostgreSQL driver has no channel binding. To be sure of the server, "
            "put sslmode=verify-full and sslrootcert in DATABASE_URL."
        )
        # Channel binding implies TLS, and that much can be kept.
        if sslmode in ("", "allow", "prefer"):
            url = url.update_query_dict({"sslmode": "require"})
    dsn = url.set(drivername="postgresql").difference_update_query(_LIBPQ_ONLY)
    return {
        "dsn": dsn.render_as_string(hide_password=False),
        # As for libpq, zero is no limit.
        "timeout": timeout if timeout > 0 else None,
    }


class Watchdog:
    """Keeps dead connections out of use, and cuts those that stop answering."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._idle: set[Any] = set()
        # Transactions whose connection was lost. The server may not know, and hold their locks.
        self._abandoned: set[tuple[int, datetime]] = set()
        event.listen(engine.sync_engine, "checkout", self._on_checkout)
        event.listen(engine.sync_engine, "checkin", self._on_checkin)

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
        """Around a write: end those that were abandoned, and note this one if it is."""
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
