"""An inspection reads every table of a database or a copy, and tries its dice with the seal key."""

from contextlib import suppress
from typing import NamedTuple

from bot import seal
from bot.service import startup
from bot.settings import CannotStart, Settings
from bot.store.database import Database
from bot.store.store import Store


class Findings(NamedTuple):
    # The channels of the tables that a start would set aside.
    damaged: list[int]
    has_dice: bool
    has_key: bool
    # Whether the host's key is the one that the database was last started with.
    same_key: bool


async def inspect(settings: Settings, url: str, *, upgrade: bool = False) -> Findings:
    """Inspect the database at `url`, or raise `Unavailable`. Only `upgrade` changes it.

    Without the right key, the dice go unchecked.
    """
    database, key = Database(url), None
    with suppress(CannotStart):
        key = seal.find_key(settings)
    store, sealer = Store(database), seal.Seal(key) if key else None
    try:
        if upgrade:
            await database.migrate()
            await database.read_each_table()
        return Findings(
            await startup.damaged_tables(store, sealer),
            has_dice=bool(await store.sealed()),
            has_key=sealer is not None,
            same_key=sealer is not None and await store.fact("seal") in (None, sealer.mark),
        )
    finally:
        await database.close()


def listed(channels: list[int]) -> str:
    return ", ".join(map(str, channels))
