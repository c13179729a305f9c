"""Migrations update the schema. Alembic takes 9 MiB, so it is imported only if needed."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import msgspec
from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select, text

from bot.settings import CannotStart
from bot.store.schema import metadata, tables
from migrations import versions

# Each revision's file is named for it, as in r0001_tables.py.
REVISIONS = sorted(module.name[1:5] for module in pkgutil.iter_modules(versions.__path__))

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def upgrade(connection: Connection) -> None:
    if not inspect(connection).has_table(_VERSION.name):
        metadata.create_all(connection, checkfirst=False)
        _VERSION.create(connection)
        connection.execute(insert(_VERSION).values(version_num=REVISIONS[-1]))
        return
    current = connection.scalar(select(_VERSION))
    if current is not None and not str(current).isdigit():
        raise CannotStart(
            "This database is damaged, or is another program's. Check DATABASE_URL, or restore a "
            "backup."
        )
    if current not in (None, *REVISIONS):
        raise CannotStart(
            "This database is from a newer release of Deathcup. Upgrade, or restore a backup."
        )
    if current != REVISIONS[-1]:
        with _sparing_damaged_states(connection) if current == "0001" else nullcontext():
            run_revisions(connection)


class _Owned(msgspec.Struct):
    owner: int


class _ReadBy0002(msgspec.Struct):
    gms: list[int] = []
    people: dict[int, str] = {}
    characters: list[_Owned] = []


@contextmanager
def _sparing_damaged_states(connection: Connection) -> Iterator[None]:
    """Hide from revision 0002 the states that it would fail on, and then put them back."""
    damaged = {}
    for channel, state in connection.execute(select(tables.c.channel, tables.c.state)):
        try:
            msgspec.json.decode(state.decode(), type=_ReadBy0002)
        except (msgspec.DecodeError, UnicodeDecodeError):
            damaged[channel] = state
    put = text("UPDATE tables SET state = :state WHERE channel = :channel")
    for channel in damaged:
        connection.execute(put, {"channel": channel, "state": b"{}"})
    yield
    for channel, state in damaged.items():
        connection.execute(put, {"channel": channel, "state": state})


def run_revisions(connection: Connection, up_to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    command.upgrade(config, up_to)
