"""What comes of gaining an effect under the name of one that is held already."""

from msgspec.structs import replace

from bot.rulesets.sheet import SEVERITIES, Effect

# From the shortest to the longest. A number of rounds comes just after a roll.
_SPANS = ("roll", "rounds", "scene", "rest", "removed")


def merged(held: Effect, new: Effect) -> Effect:
    """Return the worse of two harmful effects, for the longer time. Otherwise the new one wins."""
    if held.ticking and new.rounds and held.harmful == new.harmful:
        # The turn under way counts against the old one, and not against the new.
        new = replace(new, rounds=new.rounds + 1, ticking=True)
    if not (held.harmful and new.harmful):
        return new
    graded = max(new, held, key=_gravity)
    return replace(
        max(new, held, key=_length),
        name=new.name,
        severity=graded.severity,
        applies=graded.applies,
        modifiers=max(new, held, key=_hindrance).modifiers,
        per_round=min(new.per_round, held.per_round),
        cant_act=new.cant_act or held.cant_act,
        fear=new.fear or held.fear,
        from_enemy=new.from_enemy or held.from_enemy,
    )


def _gravity(effect: Effect) -> int:
    return SEVERITIES.index(effect.severity) if effect.severity else -1


def _length(effect: Effect) -> tuple[int, int]:
    return _SPANS.index("rounds" if effect.rounds else effect.until), effect.rounds or 0


def _hindrance(effect: Effect) -> int:
    return -sum(modifier.bonus or modifier.sign for modifier in effect.modifiers)
