"""`/condition` gives and removes effects by hand."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bot import limits, names
from bot.combat import acting, lookup, mobs
from bot.combat.actions import AddCondition, RemoveCondition
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.rules import conditions
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import Rules
from bot.rulesets.sheet import SEVERITIES, Effect, Modifier, Severity

_SEVERITY_WORDS = dict(zip((*SEVERITIES, "-1", "-3", "-5"), SEVERITIES * 2, strict=True))
_WORD = rf"(?:{'|'.join(SEVERITIES)})(?:ly)?"
_MARK = re.compile(rf"\b{_WORD}\b|[-+−–] ?\d+", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
# Outside brackets, "Mild-mannered", "Agent-1" and "Curse - 1" are only names.
_BARE_MARK = rf"({_WORD}|[-+−–]\d+)"
_AT_AN_END = re.compile(
    rf"^{_BARE_MARK}(?:[:,] ?| (?:[-–—] )?)|(?:[:,] ?| (?:[-–—] )?){_BARE_MARK}$", re.IGNORECASE
)
_BONUS = re.compile(r"(.+?) ?[ (]\+ ?(\d{1,9})\)?")
_NO_BONUS = re.compile(r"(.+?)(?: [-+−–] ?0| ?\([-+−–]?0\))")
_ASK_THE_GM = "Ask the GM to change their Conditions."
_SOUNDS_HELPFUL = re.compile(r"\b(?:bless|inspir|hast[ey]|protect|shield|ward|guid|embolden)", re.I)
_SOUNDS_HARMFUL = re.compile(r"\b(?:bleed|poison|burn|venom|acid|on fire|chok|drown)", re.I)


def add(ctx: ActionContext, action: AddCondition) -> None:
    effect = _effect(ctx, action)
    if effect.helpful and not ctx.is_gm:
        raise Refusal("Only the GM gives a helpful effect by hand. Ask them, or /use an ability.")

    def has_room(holder: Combatant) -> bool:
        return holder.standing and conditions.no_room(holder, effect) is None

    holders = lookup.several(
        ctx, action.target, has_room, lookup.by_hand(ctx, harmful=effect.harmful)
    )
    lookup.keep_discreet(ctx, holders)
    for holder in holders:
        acting.require_control(ctx, holder, _ASK_THE_GM)
        if cause := conditions.no_room(holder, effect):
            raise Refusal(cause)
        for held in holder.conditions:
            if (held.fear or held.from_enemy) and names.spelling(held.name) == names.spelling(
                effect.name
            ):
                ctx.require_gm()
        conditions.gain(ctx, holder, effect)


def _effect(ctx: ActionContext, action: AddCondition) -> Effect:
    rules, chosen = ctx.table.rules, None if action.severity == "none" else action.severity
    name, bonus = names.clean(action.name, "A Condition's name"), action.modifier
    if plain := _NO_BONUS.fullmatch(name):
        name = plain[1]
    if (found := _BONUS.fullmatch(name)) and bonus in (0, int(found[2])):
        name, bonus = names.clean(found[1], "A Condition's name"), int(found[2])
    modifiers = []
    if bonus:
        modifiers.append(Modifier(limits.within("The modifier", bonus), use=action.applies))
    if action.edge:
        modifiers.append(Modifier(edge=action.edge, use=action.applies))
    per_round = limits.within("HP a round", action.per_round)
    rounds = None if action.rounds is None else limits.within("Rounds", action.rounds, 1)
    if per_round > 0 and _SOUNDS_HARMFUL.search(name):
        raise Refusal(
            f"{name} sounds harmful, but per_round {per_round} heals. Give -{per_round} to hurt, "
            "or another name to heal."
        )
    if modifiers or per_round or action.cant_act:
        if not rules.plays_effects:
            raise Refusal(f"{rules.title} has no effects but Conditions. Give only a severity.")
        effect = Effect(name, chosen, action.applies, rounds, modifiers=tuple(modifiers))
        return replace(effect, per_round=per_round, cant_act=action.cant_act)

    if action.severity == "none" or (plain and not chosen):
        return Effect(name, rounds=rounds)
    name, printed = _as_printed(name, rules)
    if printed and chosen and printed != chosen:
        raise Refusal(
            f"The name says {printed.title()}, and the severity says {chosen.title()}. Leave out "
            f"the severity for {printed.title()}, or give the name as {names.quoted(name)}."
        )
    if not (printed or chosen) and rules.plays_effects and _SOUNDS_HELPFUL.search(name):
        bonuses = [Choice(str(n), f"{n:+}") for n in (1, 3, 5)]
        question = f"{name} sounds helpful. What is its bonus? For a penalty, give a severity."
        raise Unclear(question, "modifier", bonuses)
    return Effect(name, printed or chosen or "mild", action.applies, rounds)


def _as_printed(typed: str, rules: Rules) -> tuple[str, Severity | None]:
    """Return the name and severity in "Severe Limp", "Limp, severe", "Limp (Severe)" or "Limp -5".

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
        "For any other number, give it as the modifier."
    )


class _Held(NamedTuple):
    """This is something that can be removed: a Condition, or if that is None, a behavior."""

    name: str
    condition: Effect | None = None


def remove(ctx: ActionContext, action: RemoveCondition) -> None:
    if action.target:
        holders = lookup.several(ctx, action.target, lambda c: bool(_held(c)))
    else:
        mine = [
            c for c in lookup.visible(ctx) if ctx.is_gm or ctx.table.player_of(c) == ctx.caller.user
        ]
        none = "There is no Condition here for you to remove. /combat status shows who has what."
        holders = [lookup.obvious([c for c in mine if _held(c)], "From whom?", "target", none)]
    lookup.keep_discreet(ctx, holders)
    on_offer = list(
        {names.spelling(h.name): h for holder in holders for h in _held(holder)}.values()
    )
    if not on_offer:
        whom = mobs.listed(holder.name for holder in holders)
        if len(holders) > 1:
            raise Refusal(f"{whom} have no Condition. /combat status shows who does.")
        raise Refusal(f"{whom} has no Condition. /combat status shows who does.")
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
            if names.spelling(held.name) == names.spelling(wanted.name):
                _lift(ctx, acting.require_control(ctx, holder, _ASK_THE_GM), held.condition)


def _held(holder: Combatant) -> list[_Held]:
    behavior = [_Held(holder.behavior.capitalize())] if holder.behavior else []
    return [_Held(condition.name, condition) for condition in holder.conditions] + behavior


def _lift(ctx: ActionContext, holder: Combatant, condition: Effect | None) -> None:
    if condition and condition.from_enemy and not ctx.is_gm:
        raise Refusal(f"An enemy gave {condition.name}, so it takes a cure or the GM to remove it.")
    if condition is None or condition.fear:
        ctx.require_gm()
    if condition:
        conditions.lose(ctx, holder, condition, "condition ends" if ctx.is_gm else "condition shed")
    else:
        conditions.end_behavior(ctx, holder)
