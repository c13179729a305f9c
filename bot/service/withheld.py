"""The built-in enemies whose stats a person may not look up, because they are fighting them."""

from bot.combat.management import spoilers
from bot.rulesets import catalog
from bot.service.cache import TableCache
from bot.store.store import Store


async def built_ins(store: Store, cache: TableCache, guild: int, user: int) -> set[catalog.Entry]:
    """Those in any open fight in the server where the user has a character and is no GM.

    A benched character counts, or `/leave` would be a way round it.
    """
    found: set[catalog.Entry] = set()
    async for _, table in cache.each(await store.channels(guild, user)):
        if user not in table.gms:
            found |= spoilers.of(table)
    return found
