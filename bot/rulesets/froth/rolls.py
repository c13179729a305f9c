"""FROTH rolls d20 + Level + modifiers, against a Difficulty."""

from collections.abc import Sequence
from typing import NamedTuple

from bot import names
from bot.dice import Dice
from bot.rulesets.froth import gear
from bot.rulesets.froth.sheet import FrothSheet, FrothWeapon
from bot.rulesets.protocol import Fighter, Grade, Options, Roll, Situation, Threat
from bot.rulesets.sheet import SEVERITIES, Severity, Trait, Use, in_force
from bot.rulesets.sheet import modifiers as effect_modifiers

Froth = Fighter[FrothSheet]
Modifiers = list[tuple[int, str]]

PENALTIES: dict[Severity, int] = {"mild": -1, "moderate": -3, "severe": -5}
EDGE = {"helped": 3, "hindered": -3}
FULL_DEFENSE = 3
# A check that nobody gave a Difficulty meets no opposing Level.
BASE_DIFFICULTY = 10


class Result(NamedTuple):
    grade: Grade
    effect: int
    working: str
    total: int
    # Why the Effect is not the plain gap between the total and the Difficulty, if it isn't.
    remark: str = ""

    @property
    def with_effect(self) -> str:
        """Return the working with its Effect, for a roll whose Effect counts."""
        if not self.effect:
            return self.working
        shown = f"{self.working} · Effect {self.effect}"
        return f"{shown} ({self.remark})" if self.remark else shown


def attack(
    attacker: Froth,
    weapon: FrothWeapon,
    target: Froth,
    situation: Situation,
    options: Options,
    dice: Dice,
) -> Roll:
    mine = modifiers_of(attacker, "attack", weapon) + _situational(situation)
    result = _roll(mine, _difficulty(target, "defense"), options, dice)
    return _attack(result, weapon, target, options)


def strike(
    attacker: Froth,
    weapon: FrothWeapon,
    target: Froth,
    situation: Situation,
    options: Options,
    dice: Dice,
) -> Roll:
    # One nameless total, because an enemy's stat line is secret.
    total = _sum(modifiers_of(attacker, "attack", weapon) + _situational(situation))
    changes = [] if situation.secret_target else _by_effects(target, "defense")
    result = _roll([(total, "")], _difficulty(target, "defense"), options, dice, changes)
    return _attack(result, weapon, target, options, situation.fixed_damage)


def _attack(
    result: Result, weapon: FrothWeapon, target: Froth, options: Options, fixed: bool = False
) -> Roll:
    grade = result.grade
    if grade.succeeded and target.sheet.obstacle:
        return Roll(grade, grade.capitalize(), result.with_effect, damage=result.effect)
    if grade.succeeded:
        return _damaging(result, weapon.damage, fixed)
    if grade is Grade.CRITICAL_FAILURE or options["backlash"] == "always":
        return Roll(grade, grade.capitalize(), result.with_effect, backlash=result.effect)
    return Roll(grade, grade.capitalize(), result.working)


def dodge(
    target: Froth, threat: Threat, situation: Situation, options: Options, dice: Dice
) -> Roll:
    mine = modifiers_of(target, "defense") + _situational(situation)
    result = _roll(mine, threat.difficulty or 0, options, dice)
    if not result.grade.failed:
        return Roll(result.grade, result.grade.capitalize(), result.working)
    return _damaging(result, threat.damage, situation.fixed_damage)


def _damaging(result: Result, base: int, fixed: bool) -> Roll:
    """Return a roll that deals Base DMG + the Effect, or only `base` if it is `fixed`."""
    grade, damage = result.grade, base + result.effect
    if fixed:
        return Roll(grade, grade.capitalize(), result.working, damage=base)
    working = f"{result.with_effect} + Base DMG {base}"
    return Roll(grade, grade.capitalize(), working, damage=damage)


def check(
    roller: Froth,
    skill: str,
    difficulty: int | None,
    situation: Situation,
    options: Options,
    dice: Dice,
) -> Roll:
    """Roll a check. A skill is a trait, and someone who lacks it rolls without."""
    against = BASE_DIFFICULTY if difficulty is None else difficulty
    result = skill_roll(roller, skill, [], against, situation, options, dice)
    return Roll(result.grade, result.grade.capitalize(), result.with_effect, margin=result.effect)


def contest(
    roller: Froth, skill: str, target: Froth, situation: Situation, options: Options, dice: Dice
) -> Roll:
    return check(roller, skill, _difficulty(target, "defense"), situation, options, dice)


def skill_roll(
    roller: Froth,
    skill: str,
    more: Modifiers,
    difficulty: int,
    situation: Situation,
    options: Options,
    dice: Dice,
) -> Result:
    mine = modifiers_of(roller, "all") + _situational(situation)
    found = find_skill(roller.sheet, skill)
    if len(found) == 1 and (found[0].bonus, found[0].name) not in mine:
        mine.append((found[0].bonus, found[0].name))
    return _roll(mine + more, difficulty, options, dice)


def find_skill(sheet: FrothSheet, skill: str) -> list[Trait]:
    """Return the traits that a skill's name may mean.

    "Lore" is a Lore Expert before a Lore book.
    """
    exact = [trait for trait in sheet.traits if gear.identity(trait.name) == gear.identity(skill)]
    return sorted(exact, key=lambda trait: -trait.bonus)[:1] or names.matches(skill, sheet.traits)


def instinct(
    roller: Froth, difficulty: int, situation: Situation, options: Options, dice: Dice
) -> Roll:
    mine = modifiers_of(roller, "instinct") + _situational(situation)
    result = _roll(mine, difficulty, options, dice)
    return Roll(result.grade, result.grade.capitalize(), result.working)


def threat(attacker: Froth, weapon: FrothWeapon, situation: Situation) -> Threat:
    difficulty = _difficulty(attacker, "attack", weapon) + _sum(_situational(situation))
    return Threat(difficulty, weapon.damage)


def wound(victim: Froth, damage: int, fells: bool, options: Options) -> Severity | None:
    """Return the Condition that can replace this damage, if any.

    It is Mild for 5 or less, Moderate for 6 to 10 and Severe above, or the next free one up.
    """
    asks = options["wound_choice"]
    if asks == "never" or (asks == "felling" and not fells):
        return None
    least = 0 if damage <= 5 else 1 if damage <= 10 else 2
    taken = {condition.severity for condition in victim.conditions}
    return next((severity for severity in SEVERITIES[least:] if severity not in taken), None)


def _roll(
    modifiers: Modifiers,
    difficulty: int,
    options: Options,
    dice: Dice,
    changes: Sequence[tuple[int, str]] = (),
) -> Result:
    """Roll against a Difficulty. `changes` are how it differs from a character's sheet."""
    if options["dice"] == "3d6":
        faces, fumble, crit = [dice.roll(6) for _ in range(3)], 5, 16
    else:
        faces, fumble, crit = [dice.roll(20)], 1, 20
    natural = sum(faces)
    total = natural + _sum(modifiers)
    shown = ", ".join(map(str, faces))
    working = f"{options['dice']} ({shown}){_terms(modifiers)} = {total} vs {difficulty}"
    if terms := _terms(changes):
        working += f" ({difficulty - _sum(changes)}{terms})"

    margin = total - difficulty
    if fumble < natural < crit:
        grade = Grade.SUCCESS if margin > 0 else Grade.FAILURE if margin else Grade.STALEMATE
        return Result(grade, abs(margin), working, total)
    grade = Grade.CRITICAL_SUCCESS if natural >= crit else Grade.CRITICAL_FAILURE
    working += f" · a natural {natural} is a {grade}"
    effect = margin if natural >= crit else -margin
    remarks = ["at least 1"] if effect < 1 else []
    if options["double_criticals"] == "on":
        return Result(grade, 2 * max(effect, 1), working, total, ", ".join([*remarks, "doubled"]))
    return Result(grade, max(effect, 1), working, total, "".join(remarks))


def _terms(modifiers: Sequence[tuple[int, str]]) -> str:
    return "".join([f" {bonus:+} {name}".rstrip() for bonus, name in modifiers if bonus])


def _difficulty(opponent: Froth, use: Use, weapon: FrothWeapon | None = None) -> int:
    return BASE_DIFFICULTY + _sum(modifiers_of(opponent, use, weapon))


def modifiers_of(fighter: Froth, use: Use, weapon: FrothWeapon | None = None) -> Modifiers:
    found = [(fighter.sheet.level, "Level")]
    if weapon:
        found.append((weapon.bonus, weapon.name))
    found += [(t.bonus, t.name) for t in fighter.sheet.traits if t.counts(use, weapon)]
    return found + _by_effects(fighter, use)


def _by_effects(fighter: Froth, use: Use) -> Modifiers:
    found = []
    for effect in in_force(fighter.sheet, fighter.conditions):
        if effect.severity and effect.applies in (use, "all"):
            found.append((PENALTIES[effect.severity], effect.name))
    for effect, modifier in effect_modifiers(fighter.sheet, fighter.conditions, use):
        found.append((EDGE[modifier.edge] if modifier.edge else modifier.bonus, effect.name))
    return found


def _situational(situation: Situation) -> Modifiers:
    found = [(trait.bonus, trait.name) for trait in situation.traits]
    if situation.modifier:
        found.append((situation.modifier, "modifier"))
    if situation.edge:
        found.append((EDGE[situation.edge], situation.edge.capitalize()))
    if situation.full_defense:
        found.append((FULL_DEFENSE, "Full Defense"))
    if situation.courage:
        found.append((situation.courage, "courage"))
    return found


def _sum(modifiers: Sequence[tuple[int, str]]) -> int:
    return sum([bonus for bonus, _ in modifiers])
