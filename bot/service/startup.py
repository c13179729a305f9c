"""Start-up opens the data folder, the database and the seal, or says in one line why it can't."""

import logging
import tempfile

from bot import seal
from bot.combat.table import Table
from bot.service.cache import BLANK, checked
from bot.settings import CannotStart, Settings
from bot.store import faults
from bot.store.database import Database, Unavailable
from bot.store.store import Place, Store

log = logging.getLogger(__name__)

_WAY_OUT = "If it is lost, start once with DEATHCUP_ABANDON_LOST_CUPS=1 (see docs/hosting.md)."


async def prepare(settings: Settings, database: Database) -> tuple[seal.Seal, list[Place]]:
    """Return the seal, and the tables with a die that it doesn't open.

    Unless the host is abandoning lost cups, the key is the right one and those dice are damaged.
    """
    folder = settings.deathcup_data_dir
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        tempfile.TemporaryFile(dir=folder).close()
        database.keep_from_restore()
        _require_not_emptied(settings, database)
        if not await database.is_sound():
            raise CannotStart(faults.DAMAGED)
        await database.migrate()
        return await _open_seal(settings, Store(database))
    except Unavailable as error:
        raise CannotStart(faults.explain(error)) from None
    except OSError as error:
        raise CannotStart(
            f"The data folder {folder} can't be used ({error.strerror}). "
            "Fix its permissions, or point DEATHCUP_DATA_DIR elsewhere."
        ) from None


def _require_not_emptied(settings: Settings, database: Database) -> None:
    """Refuse to start on a file of no bytes or one, which SQLite would take for a new database."""
    file = database.file
    has_key = settings.deathcup_seal_key or (settings.deathcup_data_dir / seal.KEY_FILE).exists()
    if has_key and file and file.is_file() and file.stat().st_size <= 1:
        raise CannotStart(
            f"The database {file} is empty, though there is a seal key. Restore a backup (see "
            "docs/hosting.md), or delete that file to start with no tables."
        )


async def _open_seal(settings: Settings, store: Store) -> tuple[seal.Seal, list[Place]]:
    abandon, sealed = settings.deathcup_abandon_lost_cups, await store.sealed()
    needed, file = bool(sealed) and not abandon, settings.deathcup_data_dir / seal.KEY_FILE
    key, last_mark = seal.find_key(settings, needed=needed), await store.fact("seal")
    where = f"Restore {file} or DEATHCUP_SEAL_KEY."
    if key is None and needed:
        raise CannotStart(f"Dice are sealed, and the seal key is missing. {where} {_WAY_OUT}")
    if last_mark is None and file.exists():
        log.warning(
            "The database is new, but %s is not. If there should be tables, stop the bot, and "
            "check DATABASE_URL or restore a backup.",
            file,
        )
    sealer = seal.Seal(key or seal.make_key(settings.deathcup_data_dir))
    lost, unread = [], False
    for place in sealed:
        if (table := await _read(store, place.channel)) is None:
            unread = True
        elif not _opens(sealer, table):
            lost.append(place)
    if needed and (lost or unread) and last_mark != sealer.mark:
        raise CannotStart(f"Dice are sealed under a different seal key. {where} {_WAY_OUT}")
    # A lone process may change keys while nothing is sealed. One of several may not.
    alone = settings.shard_ids is None
    if await store.agree_on("seal", sealer.mark, overrule=alone or abandon) != sealer.mark:
        raise CannotStart(
            f"The other processes use a different seal key. Give all the same one. {_WAY_OUT}"
        )
    return sealer, lost


async def damaged_tables(store: Store, sealer: seal.Seal | None = None) -> list[int]:
    """Return the channels of the tables that can't be read, or whose dice `sealer` can't open."""
    if sealer and await store.fact("seal") != sealer.mark:
        sealer = None
    return [
        channel
        for channel in await store.all_channels()
        if (table := await _read(store, channel)) is None or (sealer and not _opens(sealer, table))
    ]


def _opens(sealer: seal.Seal, table: Table) -> bool:
    return all(sealer.opens_to(die.sealed, die.fingerprint) for die in table.sealed_dice)


async def _read(store: Store, channel: int) -> Table | None:
    stored = await store.state_with_parts(channel)
    try:
        return (await checked(stored) if stored else BLANK).unpack()
    except ValueError:
        return None
