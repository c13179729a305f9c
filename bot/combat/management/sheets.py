"""Names and stat lines on their way onto a combatant."""

from collections.abc import Collection

from msgspec.structs import replace

from bot import names
from bot.combat import lookup
from bot.combat.actions import SheetEdit
from bot.combat.context import ActionContext
from bot.combat.events import SheetRead
from bot.combat.table import Combatant
from bot.refusal import Refusal
from bot.rulesets import AnySheet, edits
from bot.rulesets.edits import Edited


def name(text: str) -> str:
    cleaned = names.clean(text)
    if names.key(cleaned) in lookup.GROUPS:
        raise Refusal(f"{names.quoted(cleaned)} means a whole side in commands. Pick another name.")
    return cleaned


def free_name(
    ctx: ActionContext, text: str, renamed: Combatant | None = None, ruleset: str = ""
) -> str:
    """A name that nobody in sight of that game has. Refusing a hidden enemy's would betray it."""
    wanted, ruleset = name(text), ruleset or (renamed.sheet if renamed else ctx.table).ruleset
    for other in ctx.table.in_sight:
        namesake = other is not renamed and names.spelling(other.name) == names.spelling(wanted)
        # One player's characters differ in name whatever their games, as an export lists them.
        if namesake and (other.sheet.ruleset == ruleset or other.owner == ctx.caller.user):
            raise Refusal(f"There is already a {other.name} at this table. Pick another name.")
    return wanted


def read(ctx: ActionContext, whose: str, line: str, *, enemy: bool, ruleset: str = "") -> AnySheet:
    """Read a stat line, and show its author the sheet."""
    made = edits.new_sheet(ruleset or ctx.table.ruleset, whose, line, enemy=enemy)
    ctx.tell_caller(report(whose, made, enemy=enemy))
    return made.sheet


def report(whose: str, made: Edited, *, enemy: bool, combatant: str = "") -> SheetRead:
    sheet = made.sheet
    return SheetRead(whose, made.parts, "", sheet.max_hp, sheet, enemy, combatant, made.dropped)


def show(
    ctx: ActionContext, combatant: Combatant, made: Edited, old: AnySheet | None = None
) -> None:
    """Show the caller a combatant's new sheet, and what is gone of the `old` one."""
    shown = report(combatant.name, made, enemy=combatant.is_enemy, combatant=combatant.id)
    gone = edits.missing(old, made.sheet) if old else []
    ctx.tell_caller(replace(shown, removed=tuple(t for t in gone if t not in made.dropped)))


def ask_about(ctx: ActionContext, pc: Combatant, guesses: Collection[str]) -> None:
    """Ask the caller about these parts, if they are still unsure, without showing the sheet."""
    if unsure := tuple(name for name in pc.sheet.unsure if name in guesses):
        asked = Edited(replace(pc.sheet, unsure=unsure))
        shown = report(pc.name, asked, enemy=False, combatant=pc.id)
        ctx.tell_caller(replace(shown, line=", ".join(unsure)))


def edited(ctx: ActionContext, combatant: Combatant, action: SheetEdit) -> Edited:
    """What an edit makes of a combatant's sheet, which the caller is shown. Nothing is changed."""
    old, enemy = combatant.sheet, combatant.is_enemy
    if not action.keep:
        edit = edits.Edit(action.stats, action.remove, action.add, action.settle)
        made = edits.apply(old, edit, enemy=enemy)
    elif combatant.dropped and action.keep == edits.token(*combatant.dropped):
        made = edits.restore(old, combatant.dropped, enemy=enemy)
        if made.sheet == old:
            raise Refusal(f"{'; '.join(made.dropped)} no longer fits the sheet, so it stays out.")
    else:
        raise Refusal("The sheet has changed since. Put parts back with the edit's add option.")
    if action.settle:
        # The offer to keep the rest still stands.
        made = made._replace(dropped=combatant.dropped)
    show(ctx, combatant, made, None if action.settle or action.keep else old)
    return made


def change_sheet(combatant: Combatant, sheet: AnySheet, dropped: tuple[str, ...] = ()) -> None:
    """Change sheets and keep the wounds. An edit never fells anyone, nor wakes them."""
    if combatant.hp > 0:
        wounds = combatant.sheet.max_hp - combatant.hp + combatant.spare_wounds
        combatant.hp = max(sheet.max_hp - wounds, 1)
        combatant.spare_wounds = wounds - (sheet.max_hp - combatant.hp)
    combatant.sheet, combatant.dropped = sheet, dropped
