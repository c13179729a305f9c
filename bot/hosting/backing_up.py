"""`deathcup backup` saves a copy, and says whether every table in it can be read."""

import asyncio
from contextlib import suppress

from bot import seal
from bot.service import startup
from bot.settings import CannotStart, Settings
from bot.store.backup import backup
from bot.store.database import Database, Unavailable
from bot.store.store import Store


def run(settings: Settings, target: str) -> None:
    file = backup(settings.database, target)
    # The copy is kept all the same, since the other tables still need their backups.
    if damaged := asyncio.run(_damaged_tables(settings)):
        raise CannotStart(
            f"The copy is in {file}, but the tables in these channels are damaged: "
            f"{', '.join(map(str, damaged))}. Keep your earlier backups, and see docs/hosting.md."
        )
    print(f"Saved {file}. The seal key is not in it: keep a copy of that elsewhere.")


async def _damaged_tables(settings: Settings) -> list[int]:
    database, key = Database(settings.database), None
    # A backup needs no key. Without one, the dice go unchecked.
    with suppress(CannotStart):
        key = seal.find_key(settings)
    try:
        return await startup.damaged_tables(Store(database), seal.Seal(key) if key else None)
    except Unavailable as error:
        # The first release's database can't be read until a start has upgraded it.
        print(f"Its tables were not checked one by one ({error}).")
        return []
    finally:
        await database.close()
