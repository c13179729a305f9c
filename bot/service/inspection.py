"""An inspection reads a database's tables and servers' settings, and tries its sealed dice."""

from contextlib import suppress
from typing import NamedTuple

from bot import seal
from bot.service import servers, startup
from bot.settings import CannotStart, Settings
from bot.store.database import Database
from bot.store.store import Store


class Findings(NamedTuple):
    # These sentences name the tables that a start would set aside, and the unreadable settings.
    damage: str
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
            await _damage(store, sealer),
            has_dice=bool(await store.sealed()),
            has_key=sealer is not None,
            same_key=sealer is not None and await store.fact("seal") in (None, sealer.mark),
        )
    finally:
        await database.close()


async def _damage(store: Store, sealer: seal.Seal | None) -> str:
    """Say what is damaged, or return "" if nothing is."""
    stored = await store.servers.all_settings()
    guilds = sorted(guild for guild, it in stored.items() if servers.decode(it).damaged)
    found = (
        (
            "The tables in these channels are damaged: {}.",
            await startup.damaged_tables(store, sealer),
        ),
        ("The settings of these servers are damaged: {}.", guilds),
    )
    return " ".join(said.format(", ".join(map(str, ids))) for said, ids in found if ids)
