"""Bringing the schema up to date. Alembic takes 9 MiB, so only an older database imports it."""

import pkgutil

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select

from bot.settings import CannotStart
from bot.store.schema import metadata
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
    if current not in (None, *REVISIONS):
        raise CannotStart(
            "This database is from a newer release of Deathcup. Upgrade, or restore a backup."
        )
    if current != REVISIONS[-1]:
        run_revisions(connection)


def run_revisions(connection: Connection, up_to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    command.upgrade(config, up_to)
