"""`deathcup backup` saves a copy, and says whether every table in it can be read."""

import asyncio

from bot.service import inspection
from bot.settings import CannotStart, Settings
from bot.store.backup import backup
from bot.store.database import Unavailable


def run(settings: Settings, target: str) -> None:
    file = backup(settings.database, target)
    # The copy is kept all the same, since the other tables still need their backups.
    if damage := _damage(settings):
        raise CannotStart(
            f"The copy is in {file}. {damage} Keep your earlier backups, and see docs/hosting.md."
        )
    print(f"Saved {file}. The seal key is not in it: keep a copy of that elsewhere.")


def _damage(settings: Settings) -> str:
    try:
        return asyncio.run(inspection.inspect(settings, settings.database)).damage
    except Unavailable as error:
        # The first release's database can't be read until a start has upgraded it.
        print(f"Its tables were not checked one by one ({error}).")
        return ""
