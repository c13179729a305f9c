"""The URLs that hosted databases hand out are rewritten here for asyncpg and for pg_dump.

Unwanted options are listed by name, because asyncpg sends any option that it doesn't know to the
server, and a setting such as `search_path` has to get there.
"""

import logging
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from sqlalchemy import URL

from bot.settings import CannotStart

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5

# libpq's options that asyncpg lacks. It would send them to the server, which would refuse them.
_LIBPQ_ONLY = (
    *("connect_timeout", "channel_binding", "gssencmode", "sslcompression", "sslsni"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "fallback_application_name", "load_balance_hosts"),
)
# Other clients' options, which libpq would refuse too.
_FOREIGN = ("pgbouncer", "supa", "connection_limit", "pool_timeout", "schema", "ssl")
_FILES = ("sslrootcert", "sslcert", "sslkey")


def standard(url: URL) -> URL:
    """Return the URL with other clients' options dropped, or put in libpq's words."""
    options = _options(url)
    if (schema := options.get("schema", "public")) != "public":
        raise CannotStart(
            f"In DATABASE_URL, replace schema={schema} with options=-csearch_path={schema}."
        )
    if options.get("sslrootcert") == "system":
        options.setdefault("sslmode", "verify-full")
        options["sslrootcert"] = _system_certificates()
    if "ssl" in options:
        asked = options["ssl"].lower()
        modes = {"true": "require", "1": "require", "false": "disable", "0": "disable"}
        options.setdefault("sslmode", modes.get(asked, asked))
    if options.get("sslmode") != "disable":
        _require_files(options)
    return url.update_query_dict(
        {name: options[name] for name in ("sslmode", "sslrootcert") if name in options}
    ).difference_update_query(_FOREIGN)


def for_libpq(url: URL) -> str:
    """Return the URL for pg_dump, without its password."""
    bare = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    # A space must be %20, since libpq doesn't read a plus as one.
    query = urlencode(url.normalized_query, doseq=True, quote_via=quote)
    return f"{bare.render_as_string()}?{query}".removesuffix("?")


def connect_arguments(url: URL) -> dict[str, Any]:
    """Return asyncpg's arguments. It gets the URL whole, since only then does it read sslmode."""
    options = _options(url)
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


def _options(url: URL) -> dict[str, str]:
    return {name: values[-1] for name, values in url.normalized_query.items()}


def _require_files(options: dict[str, str]) -> None:
    for name in _FILES:
        if name in options and not Path(options[name]).is_file():
            raise CannotStart(f"DATABASE_URL's {name} names {options[name]}, which is not a file.")


def _system_certificates() -> str:
    if file := ssl.get_default_verify_paths().cafile:
        return file
    raise CannotStart(
        "This system has no file of trusted certificates. "
        "In DATABASE_URL, set sslrootcert to your database host's certificate."
    )
