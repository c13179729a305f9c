"""Opening the data folder, the database and the seal, or saying in one line why not."""

import tempfile

from bot import seal
from bot.service.cache import TableCache
from bot.settings import CannotStart, Settings
from bot.store.database import Database, Unavailable
from bot.store.store import Place, Store

_WAY_OUT = "If it is lost, start once with DEATHCUP_ABANDON_LOST_CUPS=1 (see docs/hosting.md)."


async def prepare(settings: Settings, database: Database) -> tuple[seal.Seal, list[Place]]:
    """Return the seal, and the tables whose cups are to be abandoned for want of their key."""
    folder = settings.deathcup_data_dir
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        tempfile.TemporaryFile(dir=folder).close()
        await database.migrate()
        return await _open_seal(settings, Store(database))
    except Unavailable as error:
        raise CannotStart(
            f"The database can't be opened ({error}). Check DATABASE_URL and DEATHCUP_DATA_DIR."
        ) from None
    except OSError as error:
        raise CannotStart(
            f"The data folder {folder} can't be used ({error.strerror}). "
            "Fix its permissions, or point DEATHCUP_DATA_DIR elsewhere."
        ) from None


async def _open_seal(settings: Settings, store: Store) -> tuple[seal.Seal, list[Place]]:
    abandon, key = settings.deathcup_abandon_lost_cups, seal.find_key(settings)
    sealed = await store.sealed()
    where = f"Restore {settings.deathcup_data_dir / seal.KEY_FILE} or DEATHCUP_SEAL_KEY."
    if key is None and sealed and not abandon:
        raise CannotStart(f"Dice are sealed, and the seal key is missing. {where} {_WAY_OUT}")
    sealer = seal.Seal(key or seal.make_key(settings.deathcup_data_dir))
    cups = {place: (await TableCache(store).table(place.channel)).cups for place in sealed}
    lost = [p for p in sealed if any(sealer.open(cup.sealed) is None for cup in cups[p])]
    if lost and not abandon:
        raise CannotStart(f"Dice are sealed under a different seal key. {where} {_WAY_OUT}")
    # A lone process may change keys while nothing is sealed. One of several may not.
    alone = settings.shard_ids is None
    if await store.agree_on("seal", sealer.mark, overrule=alone or abandon) != sealer.mark:
        raise CannotStart(
            f"The other processes use a different seal key. Give all the same one. {_WAY_OUT}"
        )
    return sealer, lost
