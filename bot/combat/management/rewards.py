"""What characters gain: XP, the advances that it buys, and loot."""

from typing import Any

from msgspec.structs import replace

from bot import limits, names
from bot.combat import lookup
from bot.combat.actions import Advance, Award, Give
from bot.combat.context import ActionContext
from bot.combat.events import Advanced, Received, XpAwarded
from bot.combat.management import sheets
from bot.combat.table import Combatant
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.rulesets import RULESETS, AnySheet, edits
from bot.rulesets.sheet import Ability, Item

_AWARDS = [Choice(str(xp), f"{xp} XP") for xp in range(1, 6)]
# Each is a card of its own. `/character show` asks about the others.
_MOST_ASKED = 6


def _characters(ctx: ActionContext, text: str) -> list[Combatant]:
    found = lookup.several(ctx, text, lambda c: c.status != "dead")
    for pc in found:
        if pc.is_enemy:
            raise Refusal(f"{pc.name} is an enemy. Name a character, or use /combat edit.")
    return found


def _can_advance(pc: Combatant) -> str:
    """Their id if they can, for the card's button."""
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
    pc = lookup.own_character(ctx, action.character)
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
        barred = (
            "" if near else f", which can't buy {names.quoted(typed)} yet (see /rules advancing)"
        )
        question = f"{pc.name} has {pc.sheet.xp} XP{barred}. What do they gain?"
        raise Unclear(question, "choice", choices)
    guesses = {*chosen.sheet.unsure} - {*pc.sheet.unsure}
    sheets.change_sheet(pc, chosen.sheet)
    sheets.ask_about(ctx, pc, guesses)
    ctx.emit(Advanced(pc.who, chosen.label, chosen.detail, _can_advance(pc)))


def give(ctx: ActionContext, action: Give) -> None:
    receivers = _characters(ctx, action.target)
    for pc in receivers:
        if pc.cup:
            raise Refusal(f"{pc.name} is under the cup, and stays as they are until /checkvitals.")
        rules = RULESETS[pc.sheet.ruleset]
        new, parts = rules.amend(pc.sheet, action.item, enemy=False)
        if not parts:
            raise Refusal("That gives nothing. Name an item, as in Healing potion (heal 5).")
        given = rules.amend(None, action.item, enemy=False).sheet
        if (lost := _replaced(pc, new)) and not action.confirmed:
            raise Unconfirmed(
                f"That replaces {pc.name}'s {'; '.join(lost)}. To keep both, give another name.",
                "Replace",
            )
        sheets.change_sheet(pc, _topped_up(pc, new, given))
        if pc in receivers[:_MOST_ASKED]:
            sheets.ask_about(ctx, pc, given.unsure)
        ctx.emit(Received(pc.who, "; ".join(typed for typed, _ in parts)))


def _abilities(sheet: AnySheet) -> dict[str, Ability]:
    return {names.key(ability.name): ability for ability in sheet.all_abilities}


def _alike(one: Ability, other: Ability | None) -> bool:
    return other is not None and replace(one, uses=0) == replace(other, name=one.name, uses=0)


def _left(pc: Combatant, ability: Ability) -> int:
    return max(ability.uses - pc.spent.get(names.key(ability.name), 0), 0)


def _replaced(pc: Combatant, new: AnySheet) -> list[str]:
    """The parts that they would lose, other than to more of the same or by being used up."""
    now = _abilities(new)
    spared = {names.key(item.name) for item in pc.sheet.items} | {
        key
        for key, had in _abilities(pc.sheet).items()
        if had.uses and (_alike(had, now.get(key)) or not _left(pc, had))
    }
    gone = edits.missing(pc.sheet, new)
    parts = RULESETS[new.ruleset].parts(pc.sheet)
    return [part.text for part in parts if part.text in gone and names.key(part.name) not in spared]


def _topped_up(pc: Combatant, new: AnySheet, given: AnySheet) -> AnySheet:
    """More of what they have already adds to it, where an edit would replace it."""
    had = _abilities(pc.sheet)
    fresh = {key for key, ability in _abilities(given).items() if ability.uses}
    # A potion that they know may be given by its name alone.
    fresh |= {names.key(item.name) for item in given.items if item.name in given.unsure}
    left = {key: _left(pc, had[key]) for key in fresh & had.keys()}
    pc.spent = {key: spent for key, spent in pc.spent.items() if key not in fresh}
    carried = {names.key(item.name): item.count for item in pc.sheet.items}
    more = {names.key(item.name) for item in given.items}

    def ability(it: Ability) -> Ability:
        if (key := names.key(it.name)) not in left or not _alike(it, had[key]):
            return it
        return replace(it, uses=min(it.uses + left[key], limits.NUMBER))

    def item(it: Item) -> Item:
        before = carried.get(key, 0) if (key := names.key(it.name)) in more else 0
        return replace(it, count=min(it.count + before, limits.NUMBER))

    weapons: Any = tuple(replace(w, ability=w.ability and ability(w.ability)) for w in new.weapons)
    abilities, items = tuple(map(ability, new.abilities)), tuple(map(item, new.items))
    return replace(new, weapons=weapons, abilities=abilities, items=items)
