"""Names and stat lines on their way onto a combatant."""

from typing import cast

from bot import names
from bot.combat import lookup
from bot.combat.context import ActionContext
from bot.combat.events import SheetRead
from bot.combat.table import Combatant
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet


def name(text: str) -> str:
    cleaned = names.clean(text)
    if names.key(cleaned) in lookup.GROUPS:
        raise Refusal(f"{names.quoted(cleaned)} means a whole side in commands. Pick another name.")
    return cleaned


def free_name(ctx: ActionContext, text: str, renamed: Combatant | None = None) -> str:
    """A name that nobody in sight has. Refusing a hidden enemy's would give it away."""
    wanted = name(text)
    for other in ctx.table.in_sight:
        if other is not renamed and names.key(other.name) == names.key(wanted):
            raise Refusal(f"There is already a {other.name} at this table. Pick another name.")
    return wanted


def read(ctx: ActionContext, whose: str, line: str, *, enemy: bool, ruleset: str = "") -> AnySheet:
    """Read a stat line, and show its author how each part was taken."""
    rules = RULESETS[ruleset or ctx.table.ruleset]
    sheet, parts = rules.read(line, enemy=enemy)
    ctx.tell_caller(SheetRead(whose, parts, rules.write(sheet), sheet.max_hp))
    return cast(AnySheet, sheet)


def change_sheet(combatant: Combatant, sheet: AnySheet) -> None:
    """Change sheets and keep the wounds. An edit never fells anyone, nor wakes them."""
    if combatant.standing:
        combatant.hp = max(combatant.hp + sheet.max_hp - combatant.sheet.max_hp, 1)
    combatant.sheet = sheet
