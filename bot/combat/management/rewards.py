"""Characters gain XP, the advances that it buys, and loot."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat import acting, lookup
from bot.combat.actions import Advance, Award, Give
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Advanced, Received, XpAwarded
from bot.combat.management import items, sheets
from bot.combat.supplies import counting, loot, restocking
from bot.combat.types import Status
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.rulesets import RULESETS
from bot.rulesets.edits import Edited
from bot.rulesets.held_names import in_held_names

_AWARDS = [Choice(str(xp), f"{xp} XP") for xp in range(1, 6)]
# Each is a card of its own. `/character show` asks about the others.
_MOST_ASKED = 6


def _characters(ctx: ActionContext, text: str, *but: Status) -> list[Combatant]:
    """Return those named. A group leaves out the dead, and those with a status in `but`."""
    found = lookup.several(ctx, text, lambda c: c.status not in ("dead", *but))
    for pc in found:
        if pc.is_npc:
            raise Refusal(f"{acting.what_npc(pc)}. Name a character, or use /combat edit.")
    return found


def _can_advance(pc: Combatant) -> str:
    """Return a character's id for the Advance button, or "" if their XP buys nothing."""
    return pc.id if RULESETS[pc.sheet.ruleset].advances(pc.sheet, "") else ""


def award(ctx: ActionContext, action: Award) -> None:
    party = _characters(ctx, action.target or "party")
    if action.xp is None:
        raise Unclear("How much XP does each get?", "xp", _AWARDS)
    if not limits.within("XP", action.xp):
        raise Refusal("0 XP changes nothing. Give more, or less than 0 to take some back.")
    for pc in party:
        before = pc.sheet.xp
        pc.sheet = replace(pc.sheet, xp=min(max(before + action.xp, 0), limits.NUMBER))
        ctx.emit(XpAwarded(pc.who, pc.sheet.xp - before, pc.sheet.xp, _can_advance(pc)))


def advance(ctx: ActionContext, action: Advance) -> None:
    pc = acting.own_character(ctx, action.character)
    if not pc.standing:
        raise Refusal(f"{pc.name} is down. Their XP keeps until they are on their feet.")
    typed = names.one_line(action.choice[: 2 * limits.NAME])
    offered = RULESETS[pc.sheet.ruleset].advances(pc.sheet, typed)
    if not offered:
        raise Refusal(
            f"{pc.name} has {pc.sheet.xp} XP, which buys nothing yet. XP comes from /gm award."
        )
    chosen = next((it for it in offered if names.key(it.label) == names.key(typed)), None)
    if chosen is None:
        near = [it for it in offered if names.key(typed) in names.key(f"{it.label} {it.detail}")]
        choices = (Choice(it.label, it.label, it.detail) for it in near or offered)
        if near:
            question = f"{pc.name} has {pc.sheet.xp} XP. What do they gain?"
        else:
            question = (
                f"{pc.name} has {pc.sheet.xp} XP, which can't buy {names.quoted(typed)} yet "
                "(see /rules advancing). What do they gain?"
            )
        raise Unclear(question, "choice", choices)
    guesses = {*chosen.sheet.unsure} - {*pc.sheet.unsure}
    sheets.change_sheet(pc, chosen.sheet)
    sheets.ask_about(ctx, pc, guesses)
    ctx.emit(Advanced(pc.who, chosen.label, chosen.detail, _can_advance(pc)))


def give(ctx: ActionContext, action: Give) -> None:
    receivers = _characters(ctx, action.target, "uncertain")
    gift = loot.with_plain_sums(action.item)
    for pc in receivers:
        if pc.cup:
            raise Refusal(f"{pc.name} is under the cup, and stays as they are until /checkvitals.")
        rules = RULESETS[pc.sheet.ruleset]
        line = in_held_names(pc.sheet, gift, enemy=False)
        given = rules.amend(None, line, enemy=False).sheet
        new, parts = rules.amend(pc.sheet, line, enemy=False)
        if not parts:
            raise Refusal("That gives nothing. Name an item, as in Healing potion (heal 5).")
        if line != gift:
            parts = rules.amend(None, gift, enemy=False).parts
        if twins := restocking.twins(pc.sheet, given):
            new = rules.amend(pc.sheet, "\n".join([*twins, line]), enemy=False).sheet
        if (lost := restocking.replaced(pc, new)) and not action.confirmed:
            raise Unconfirmed(
                f"That replaces {pc.name}'s {'; '.join(lost)}. To keep both, give another name.",
                "Replace",
            )
        sheets.take(pc, restocking.restock(pc, Edited(new), line, given, lost))
        for item in given.items:
            counting.load(pc, item)
        if pc in receivers[:_MOST_ASKED]:
            sheets.ask_about(ctx, pc, given.unsure)
        ctx.emit(Received(pc.who, "; ".join(typed for typed, _ in parts)))
        for item in given.items:
            items.note_unspent(ctx, pc, item)
