"""These rules check a name or a stat line, and put it on a combatant."""

from collections.abc import Collection

from msgspec.structs import replace

from bot import names
from bot.combat import lookup
from bot.combat.actions import SheetEdit
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import SheetRead
from bot.combat.supplies import restocking
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet, edits, losses
from bot.rulesets.edits import Edited


def name(text: str) -> str:
    cleaned = names.clean(text)
    if names.key(cleaned) in lookup.GROUPS:
        raise Refusal(f"{names.quoted(cleaned)} means a whole side in commands. Pick another name.")
    return cleaned


def free_name(
    ctx: ActionContext, text: str, renamed: Combatant | None = None, ruleset: str = ""
) -> str:
    """Return a cleaned name, or refuse one that someone in sight of that game has.

    A hidden enemy's name is allowed, because refusing it would betray the enemy.
    """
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
    lost = made.dropped, made.just_replaced, made.replaced
    return SheetRead(whose, made.parts, "", sheet.max_hp, sheet, enemy, combatant, *lost)


def show(ctx: ActionContext, combatant: Combatant, made: Edited) -> None:
    """Show the caller a combatant's new sheet, and what is gone of the old one."""
    ctx.tell_caller(report(combatant.name, made, enemy=combatant.is_npc, combatant=combatant.id))


def ask_about(ctx: ActionContext, pc: Combatant, guesses: Collection[str]) -> None:
    """Ask the caller about these parts, if they are still unsure, without showing the sheet."""
    if unsure := tuple(name for name in pc.sheet.unsure if name in guesses):
        asked = Edited(replace(pc.sheet, unsure=unsure))
        shown = report(pc.name, asked, enemy=False, combatant=pc.id)
        ctx.tell_caller(replace(shown, line=", ".join(unsure)))


def edited(ctx: ActionContext, combatant: Combatant, action: SheetEdit) -> Edited:
    """Return what an edit makes of a combatant's sheet, and show it to the caller.

    An ability built by pickers restocks its namesake, which resets the combatant's spent uses.
    """
    enemy = combatant.is_npc
    edit = edits.Edit(action.stats, action.remove, action.add, action.settle, action.built)
    if action.keep:
        made = losses.recover(combatant, action.keep, enemy=enemy)
    elif action.built and action.add:
        given = RULESETS[combatant.sheet.ruleset].amend(None, action.add, enemy=enemy).sheet
        made = edits.apply(combatant.sheet, edit, enemy=enemy)
        lost = restocking.replaced(combatant, made.sheet)
        made = restocking.restock(combatant, made, action.add, given, lost)
    else:
        made = losses.edit(combatant, edit, enemy=enemy)
    show(ctx, combatant, made)
    return made


def take(combatant: Combatant, made: Edited) -> None:
    """Give a combatant an edited sheet, and keep what it lost."""
    change_sheet(combatant, made.sheet)
    combatant.dropped, combatant.replaced = made.dropped, made.replaced


def change_sheet(combatant: Combatant, sheet: AnySheet) -> None:
    """Change sheets and keep the wounds. An edit never fells anyone, nor wakes them."""
    if combatant.hp > 0:
        wounds = combatant.sheet.max_hp - combatant.hp + combatant.spare_wounds
        combatant.hp = max(sheet.max_hp - wounds, 1)
        combatant.spare_wounds = wounds - (sheet.max_hp - combatant.hp)
    combatant.sheet = sheet
