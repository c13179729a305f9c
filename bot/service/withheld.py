"""The built-in enemies whose stats a person may not look up, because they are fighting them."""

from collections.abc import Collection

from bot import names
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets import catalog
from bot.service.cache import TableCache
from bot.store.store import Store


async def built_ins(store: Store, cache: TableCache, guild: int, user: int) -> set[catalog.Entry]:
    """Those in any open fight in the server where the user has a character and is no GM.

    A benched character counts, or `/leave` would be a way round it.
    """
    found: set[catalog.Entry] = set()
    for channel in await store.channels(guild, user):
        if user not in (table := await cache.table(channel)).gms:
            found |= _in_sight(table)
    return found


def _in_sight(table: Table) -> set[catalog.Entry]:
    """By public names alone, or a refusal would betray a hidden, renamed or home-made enemy."""
    seen = {names.key(e.name).rstrip("0123456789") for e in table.enemies if not e.hidden}
    return {entry for entry in catalog.enemies(table.ruleset) if names.key(entry.name) in seen}


def refuse(entry: catalog.Entry, withheld: Collection[catalog.Entry]) -> None:
    if entry in withheld:
        raise Refusal(
            f"{entry.name} is in a fight that you play in, so its stats are for that fight's GM "
            "until it ends. Pick another enemy, or write your own."
        )
