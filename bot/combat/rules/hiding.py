"""A hidden enemy has a working name, and takes its public name once it is seen."""

import re
from collections.abc import Iterable, Sequence

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.table import Table


def working_name(table: Table, kind: str, *, alone: bool) -> str:
    """Return what the GM calls a hidden enemy. It takes no number from those in sight."""
    taken = {names.spelling(c.name) for c in table.named_here + table.npcs}
    if alone and names.spelling(kind) not in taken:
        return kind
    numbered = (f"{kind} (hidden {n})" for n in range(1, limits.CHARACTERS_A_TABLE * 2))
    return next(name for name in numbered if names.spelling(name) not in taken)


def give_names(ctx: ActionContext, newcomers: Iterable[Combatant]) -> None:
    """Give enemies their public names: `Goblin` alone, `Goblin 1` and `Goblin 2` in company."""
    kinds: dict[str, list[Combatant]] = {}
    for enemy in newcomers:
        if enemy.kind:
            kinds.setdefault(enemy.kind, []).append(enemy)
    for kind, group in kinds.items():
        named = [c for c in ctx.table.named_here + ctx.table.npcs if not c.kind]
        keys = [names.spelling(c.name) for c in named]
        pattern = re.compile(re.escape(names.spelling(kind)) + r"([0-9]*)")
        numbers = [int(match[1] or 1) for key in keys if (match := pattern.fullmatch(key))]
        if names.spelling(f"{kind} 1") not in keys:
            for elder in named:
                if elder.is_npc and elder.name == kind and not elder.hidden:
                    elder.name = f"{kind} 1"
        for number, enemy in enumerate(group, start=max(numbers, default=0) + 1):
            enemy.name = f"{kind} {number}" if numbers or len(group) > 1 else kind
            enemy.kind = ""
    taken = {names.spelling(c.name) for c in ctx.table.npcs if not c.kind}
    for enemy in ctx.table.npcs:
        if enemy.kind and names.spelling(enemy.name) in taken:
            enemy.name = working_name(ctx.table, enemy.kind, alone=False)


def reveal(ctx: ActionContext, hidden: Sequence[Combatant]) -> None:
    """Bring hidden enemies into sight, under their public names."""
    in_sight = {names.spelling(c.name) for c in ctx.table.named_here}
    for enemy in hidden:
        # One that has been seen before keeps its name, unless that was taken while it hid.
        if not enemy.kind and names.spelling(enemy.name) in in_sight:
            enemy.kind = enemy.name
    give_names(ctx, hidden)
    ctx.reply_privately()
    for enemy in hidden:
        enemy.hidden = False
        ctx.note("appears", enemy)
