"""A person may not look up the stats of the built-in enemies that they are fighting."""

from bot.combat.management import spoilers
from bot.rulesets import catalog
from bot.service.cache import TableCache
from bot.store.store import Store


async def built_ins(store: Store, cache: TableCache, guild: int, user: int) -> set[catalog.Entry]:
    """Return the built-in enemies that the user is fighting in this server, where they are no GM.

    A stand-in's character counts. So does a benched one, or `/leave` would be a way round the rule.
    """
    found: set[catalog.Entry] = set()
    async for _, table in cache.each(await store.channels(guild, user)):
        if user not in table.gms:
            found |= spoilers.of(table)
    return found
