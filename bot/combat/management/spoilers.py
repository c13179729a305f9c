"""A fight's players may not look up the stats of its built-in enemies."""

from collections.abc import Collection

from bot import names
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets import catalog

_ANOTHER = "Pick another enemy, or write your own."


def of(table: Table) -> set[catalog.Entry]:
    """Return the built-in enemies in a table's fight, judged by their public names alone.

    Otherwise a refusal would betray a hidden, renamed or home-made enemy.
    """
    seen = {names.key(e.name).rstrip("0123456789") for e in table.enemies if not e.hidden}
    return {entry for entry in catalog.enemies(table.ruleset) if names.key(entry.name) in seen}


def refuse(
    entry: catalog.Entry, withheld: Collection[catalog.Entry], advice: str = _ANOTHER
) -> None:
    if entry in withheld:
        raise Refusal(
            f"{entry.name} is in a fight that you play in, so its stats are for that fight's GM "
            f"until it ends. {advice}"
        )


def refuse_to_add(ctx: ActionContext, entry: catalog.Entry) -> None:
    """Refuse a withheld enemy to a GM with no other players, for whom it is only a look-up."""
    if all(pc.owner == ctx.caller.user for pc in ctx.table.characters):
        advice = f"It can be added once another player has joined here. {_ANOTHER}"
        refuse(entry, ctx.world.withheld, advice)
