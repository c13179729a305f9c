"""Conditions: gaining them, losing them, and how long they last."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bot import limits, names
from bot.combat import lookup
from bot.combat.actions import AddCondition, ClearFear, RemoveCondition
from bot.combat.context import ActionContext
from bot.combat.events import ConditionGained, Note
from bot.combat.table import Combatant
from bot.refusal import Refusal, Unclear
from bot.rulesets import Rules
from bot.rulesets.sheet import SEVERITIES, Condition, Severity

_SEVERITY_WORDS = dict(zip((*SEVERITIES, "-1", "-3", "-5"), SEVERITIES * 2, strict=True))
_WORD = rf"(?:{'|'.join(SEVERITIES)})(?:ly)?"
_MARK = re.compile(rf"\b{_WORD}\b|[-+−–] ?\d+", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
# Outside brackets, "Mild-mannered", "Agent-1" and "Curse - 1" are only names.
_BARE_MARK = rf"({_WORD}|[-+−–]\d+)"
_AT_AN_END = re.compile(
    rf"^{_BARE_MARK}(?:[:,] ?| (?:[-–—] )?)|(?:[:,] ?| (?:[-–—] )?){_BARE_MARK}$", re.IGNORECASE
)
_ASK_THE_GM = "Ask the GM to change their Conditions."


def has_room(combatant: Combatant) -> bool:
    return combatant.sheet.takes_conditions and len(combatant.conditions) < limits.CONDITIONS


def gain(ctx: ActionContext, holder: Combatant, condition: Condition, in_place_of: int = 0) -> None:
    """The same Condition never counts twice: gaining it again replaces it."""
    holder.conditions = (*_without(holder, condition.name), condition)
    penalty = ctx.table.rules.penalty(condition.severity)
    ctx.emit(ConditionGained(holder.who, condition, penalty, in_place_of), secret=holder.hidden)


def lose(
    ctx: ActionContext, holder: Combatant, condition: Condition, note: Note = "condition ends"
) -> None:
    holder.conditions = _without(holder, condition.name)
    ctx.note(note, holder, condition.name)


def _without(holder: Combatant, name: str) -> tuple[Condition, ...]:
    return tuple(c for c in holder.conditions if names.key(c.name) != names.key(name))


def require_room(holder: Combatant, name: str) -> None:
    if not holder.sheet.takes_conditions:
        raise Refusal(f"{holder.name} is a minion, and takes no Conditions. Use /hp instead.")
    if len(_without(holder, name)) >= limits.CONDITIONS:
        raise Refusal(
            f"{holder.name} is at the limit of {limits.CONDITIONS} Conditions. Remove one first."
        )


def add(ctx: ActionContext, action: AddCondition) -> None:
    typed = names.clean(action.name, "A Condition's name")
    name, printed = _as_printed(typed, ctx.table.rules)
    chosen = action.severity
    if printed and chosen and printed != chosen:
        raise Refusal(
            f"The name says {printed.title()}, and the severity says {chosen.title()}. Leave out "
            f"the severity for {printed.title()}, or give the name as {names.quoted(name)}."
        )
    severity = printed or chosen or "mild"
    rounds = None if action.rounds is None else limits.within("Rounds", action.rounds, 1)
    for holder in lookup.several(ctx, action.target, lambda c: c.standing and has_room(c)):
        require_room(lookup.require_control(ctx, holder, _ASK_THE_GM), name)
        for held in holder.conditions:
            if held.fear and names.key(held.name) == names.key(name):
                ctx.require_gm()
        gain(ctx, holder, Condition(name, severity, action.applies, rounds))


def _as_printed(typed: str, rules: Rules) -> tuple[str, Severity | None]:
    """The name and severity in "Severe Limp", "Limp, severe", "Limp (Severe)" or "Limp -5".

    Brackets outrank a word outside them, which then belongs to the name: "Severe Weather (Mild)".
    """
    name, marks = typed, []
    for brackets in _BRACKETS.finditer(typed):
        if found := _MARK.findall(brackets[1]):
            marks += found
            remark = _MARK.sub("", brackets[1]).strip(" ,;:/")
            if remark and not all(mark.isalpha() for mark in found):
                raise _no_such_severity(rules)
            name = name.replace(brackets[0], f"({remark})" if remark else "").strip()
    bracketed = {*map(_severity, marks)}
    while end := _AT_AN_END.search(name):
        mark = end[1] or end[2]
        if bracketed and mark.isalpha() and _severity(mark) not in bracketed:
            break
        marks.append(mark)
        name = (name[: end.start()] + name[end.end() :]).strip()
    if not marks:
        return typed, _severity(typed)
    meant = {*map(_severity, marks)}
    if len(meant) > 1 or None in meant:
        raise _no_such_severity(rules)
    return names.clean(name or typed, "A Condition's name"), meant.pop()


def _severity(mark: str) -> Severity | None:
    return _SEVERITY_WORDS.get(re.sub("[-−–] ?", "-", mark.lower()).removesuffix("ly"))


def _no_such_severity(rules: Rules) -> Refusal:
    mild, moderate, severe = map(rules.penalty, SEVERITIES)
    return Refusal(
        f"A Condition is Mild ({mild}), Moderate ({moderate}) or Severe ({severe}). Name just one. "
        "For any other number, use a roll's modifier, or a trait on the sheet."
    )


class _Held(NamedTuple):
    """A Condition, or with none, a behavior."""

    name: str
    condition: Condition | None = None


def remove(ctx: ActionContext, action: RemoveCondition) -> None:
    if action.target:
        holders = lookup.several(ctx, action.target, lambda c: bool(_held(c)))
    else:
        mine = [c for c in lookup.visible(ctx) if ctx.is_gm or c.owner == ctx.caller.user]
        none = "There is no Condition here for you to remove. /combat status shows who has what."
        holders = [lookup.obvious([c for c in mine if _held(c)], "From whom?", "target", none)]
    on_offer = list({names.key(h.name): h for holder in holders for h in _held(holder)}.values())
    if not on_offer:
        raise Refusal(f"{names.listed(holders)} has no Condition. /combat status shows who does.")
    if not action.name and len(on_offer) > 1:
        raise Unclear("Remove which?", "name", map(names.by_name, on_offer))
    name = action.name or on_offer[0].name
    if not names.matches(name, on_offer):
        # It may be typed as it was when it was added, with its severity.
        with suppress(Refusal):
            name, _ = _as_printed(names.clean(name), ctx.table.rules)
    wanted = names.find(name, on_offer, what="Condition", field="name")
    for holder in holders:
        for held in _held(holder):
            if names.key(held.name) == names.key(wanted.name):
                _lift(ctx, lookup.require_control(ctx, holder, _ASK_THE_GM), held.condition)


def _held(holder: Combatant) -> list[_Held]:
    behavior = [_Held(holder.behavior.capitalize())] if holder.behavior else []
    return [_Held(condition.name, condition) for condition in holder.conditions] + behavior


def _lift(ctx: ActionContext, holder: Combatant, condition: Condition | None) -> None:
    if condition is None or condition.fear:
        ctx.require_gm()
    if condition:
        lose(ctx, holder, condition, "condition ends" if ctx.is_gm else "condition shed")
    else:
        end_behavior(ctx, holder)


def end_behavior(ctx: ActionContext, pc: Combatant) -> None:
    if pc.behavior:
        ctx.note("behavior ends", pc, pc.behavior.capitalize())
    pc.behavior, pc.behavior_ticking = None, False


def afraid(pc: Combatant) -> bool:
    return any(condition.fear for condition in pc.conditions)


def clear_fear(ctx: ActionContext, action: ClearFear) -> None:
    for pc in ctx.table.characters:
        for condition in pc.conditions:
            if condition.fear:
                lose(ctx, pc, condition)


def start_ticking(owner: Combatant) -> None:
    """Mark what the turn that is beginning will count against. What comes later is spared."""
    owner.behavior_ticking = owner.behavior is not None
    owner.conditions = tuple(replace(c, ticking=True) if c.rounds else c for c in owner.conditions)


def tick(ctx: ActionContext, owner: Combatant) -> None:
    """Take a round off all that was marked when this turn began."""
    if owner.behavior_ticking:
        end_behavior(ctx, owner)
    for condition in owner.conditions:
        if condition.ticking and condition.rounds == 1:
            lose(ctx, owner, condition)
    owner.conditions = tuple(
        replace(c, rounds=c.rounds - 1, ticking=False) if c.ticking and c.rounds else c
        for c in owner.conditions
    )
