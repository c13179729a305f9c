"""The built-in enemies whose stats a fight's players may not look up."""

from collections.abc import Collection

from bot import names
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets import catalog


def of(table: Table) -> set[catalog.Entry]:
    """By public names alone, or a refusal would betray a hidden, renamed or home-made enemy."""
    seen = {names.key(e.name).rstrip("0123456789") for e in table.enemies if not e.hidden}
    return {entry for entry in catalog.enemies(table.ruleset) if names.key(entry.name) in seen}


def refuse(entry: catalog.Entry, withheld: Collection[catalog.Entry], or_else: str = "") -> None:
    if entry in withheld:
        raise Refusal(
            f"{entry.name} is in a fight that you play in, so its stats are for that fight's GM "
            f"until it ends. {or_else}Pick another enemy, or write your own."
        )


def refuse_to_add(ctx: ActionContext, entry: catalog.Entry) -> None:
    """A GM with players of their own needs the enemy. Alone at a table, it is only a look-up."""
    if all(pc.owner == ctx.caller.user for pc in ctx.table.characters):
        refuse(entry, ctx.world.withheld, "It can be added once another player has joined here. ")
