"""An effect that is gained under the name of one already held combines with it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rulesets.sheet import SEVERITIES, Effect

# From the shortest to the longest. A number of rounds comes just after a roll.
_SPANS = ("roll", "rounds", "scene", "rest", "removed")


def combined(held: Sequence[Effect], new: Effect) -> list[Effect]:
    """Return what stands of a new effect and of those held under its name, the longest first.

    A harm that two of them do counts once: the worse, for the longer time. A harm that only the
    shorter one does keeps its own time. Unless both are harmful, the new effect replaces the old.
    """
    if new.rounds and any(it.ticking and it.harmful == new.harmful for it in held):
        # The turn under way counts against the old one, and not against the new.
        new = replace(new, rounds=new.rounds + 1, ticking=True)
    if not new.harmful:
        return [new]
    kept: list[Effect] = []
    for effect in sorted([new, *held], key=_length, reverse=True):
        for n, longer in enumerate(kept):
            kept[n], effect = _shared(longer, effect)
        if effect.harmful:
            kept.append(replace(effect, name=new.name))
    return kept


def _shared(longer: Effect, shorter: Effect) -> tuple[Effect, Effect]:
    """Return the longer with the worse of each harm that both do, and the shorter without it."""
    if not shorter.harmful:
        return longer, shorter
    alike = _length(longer) == _length(shorter)
    same_rolls = longer.applies == shorter.applies or "all" in (longer.applies, shorter.applies)
    if (longer.severity and same_rolls) or (alike and not longer.severity):
        graded = max(longer, shorter, key=_gravity)
        longer = replace(longer, severity=graded.severity, applies=graded.applies)
        shorter = replace(shorter, severity=None)
    if longer.modifiers or alike:
        longer = replace(longer, modifiers=max(longer, shorter, key=_hindrance).modifiers)
        shorter = replace(shorter, modifiers=())
    if longer.per_round or alike:
        longer = replace(longer, per_round=min(longer.per_round, shorter.per_round))
        shorter = replace(shorter, per_round=0)
    if longer.cant_act or alike:
        longer = replace(longer, cant_act=longer.cant_act or shorter.cant_act)
        shorter = replace(shorter, cant_act=False)
    fear, from_enemy = longer.fear or shorter.fear, longer.from_enemy or shorter.from_enemy
    return replace(longer, fear=fear, from_enemy=from_enemy), shorter


def _gravity(effect: Effect) -> int:
    return SEVERITIES.index(effect.severity) if effect.severity else -1


def _length(effect: Effect) -> tuple[int, int]:
    return _SPANS.index("rounds" if effect.rounds else effect.until), effect.rounds or 0


def _hindrance(effect: Effect) -> int:
    return -sum(modifier.bonus or modifier.sign for modifier in effect.modifiers)
