"""Odds are exact, and are found by running the real roll on every way its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bot.combat.combatant import Combatant
from bot.combat.table import Table
from bot.dice import Dice
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Grade, Roll, Situation
from bot.rulesets.sheet import Effect, Sheet, Weapon


class Chance(NamedTuple):
    grade: Grade
    label: str
    chance: Fraction


class Odds(NamedTuple):
    outcomes: list[Chance]
    mean_damage: Fraction
    success: float
    # The chance of a Mishap, if it is a spell.
    mishap: float = 0


class _FixedDice:
    """These dice show the given faces and then 1s, and note the size of each die asked for."""

    def __init__(self, faces: list[int]) -> None:
        self.faces = faces
        self.sides: list[int] = []

    def roll(self, sides: int) -> int:
        if len(self.sides) == len(self.faces):
            self.faces.append(1)
        self.sides.append(sides)
        return self.faces[len(self.sides) - 1]


def _every_way(roll: Callable[[Dice], Roll]) -> Iterator[tuple[Roll, int]]:
    """Yield each result, with N for its chance of 1 in N. The faces count up in order."""
    faces: list[int] = []
    while True:
        dice = _FixedDice(faces)
        yield roll(dice), prod(dice.sides)
        while faces and faces[-1] == dice.sides[len(faces) - 1]:
            faces.pop()
        if not faces:
            return
        faces[-1] += 1


def of(roll: Callable[[Dice], Roll]) -> Odds:
    chances: dict[tuple[Grade, str], Fraction] = defaultdict(Fraction)
    damage = mishap = Fraction()
    for result, one_in in _every_way(roll):
        chances[result.grade, result.label] += Fraction(1, one_in)
        damage += Fraction(result.damage, one_in)
        mishap += Fraction(result.mishap, one_in)
    outcomes = [Chance(*result, chance) for result, chance in chances.items()]
    outcomes.sort(key=lambda outcome: list(Grade).index(outcome.grade))
    return Odds(
        outcomes, damage, float(sum(o.chance for o in outcomes if o.grade.succeeded)), float(mishap)
    )


class _FighterKey(Struct, frozen=True):
    """This holds as much of a fighter as a roll depends on, in a form that can key a cache."""

    sheet: Sheet
    conditions: Sequence[Effect]


def of_attack(
    table: Table, pc: Combatant, weapon: Weapon, target: Combatant, situation: Situation
) -> Odds:
    return _of_attack(
        _FighterKey(pc.sheet, pc.conditions),
        weapon,
        _FighterKey(target.sheet, target.conditions),
        replace(situation, range=target.range),
        tuple(table.settings.items()),
    )


# Every turn card shows these for each target, and they seldom change within a fight.
@lru_cache(maxsize=1024)
def _of_attack(
    attacker: _FighterKey,
    weapon: Weapon,
    target: _FighterKey,
    situation: Situation,
    options: tuple[tuple[str, str], ...],
) -> Odds:
    rules, settings = RULESETS[attacker.sheet.ruleset], dict(options)
    return of(lambda dice: rules.attack(attacker, weapon, target, situation, settings, dice))
