"""NPCs come into a fight here, whether the GM adds them or an ability summons them."""

from bot import limits
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.rules import hiding
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets.catalog import Entry


def no_room(table: Table, count: int) -> str | None:
    """Say that so many more won't fit, if so. Defeated summons give up their room."""
    if _excess(table) + count <= len(_fallen_summons(table)):
        return None
    return (
        f"A fight holds at most {limits.COMBATANTS} combatants. "
        "The GM can make room with /combat remove."
    )


def _excess(table: Table) -> int:
    """Return by how many the limit is passed. The hidden don't count, or it would betray them."""
    return sum(c.seated for c in table.in_sight) - limits.COMBATANTS


def _fallen_summons(table: Table) -> list[Combatant]:
    return [it for it in table.in_sight if it.summoner and it.status == "defeated"]


def require_room(table: Table, count: int) -> None:
    if cause := no_room(table, count):
        raise Refusal(cause)


def bring_on(
    ctx: ActionContext, entry: Entry, count: int, *, ally: bool, hidden: bool = False
) -> list[Combatant]:
    """Put copies of an entry in the fight, name them, and return them."""
    newcomers = [
        Combatant(
            id=ctx.world.new_id(),
            name=entry.name,
            kind=entry.name,
            sheet=entry.sheet,
            hp=entry.sheet.max_hp,
            hidden=hidden,
            portrait=entry.portrait,
            ally=ally,
        )
        for _ in range(count)
    ]
    for npc in newcomers:
        if hidden:
            npc.name = hiding.working_name(ctx.table, npc.kind, alone=count == 1)
        ctx.fight().npcs.append(npc)
    if not hidden:
        hiding.give_names(ctx, newcomers)
        # Only as many as need be, since the recap counts them. A secret step must remove none.
        for fallen in _fallen_summons(ctx.table)[: max(_excess(ctx.table), 0)]:
            ctx.fight().npcs.remove(fallen)
    return newcomers
