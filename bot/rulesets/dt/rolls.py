"""Double Trouble multiplies two dice of 0 to 5, and succeeds at or under a skill's rank."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot import names
from bot.dice import Dice
from bot.refusal import Unclear
from bot.rulesets.dt.sheet import HELP_WHEN_PICKED, SKILLS, TOP_RANK, UNARMED, DtSheet, DtWeapon
from bot.rulesets.protocol import Edge, Fighter, Grade, Options, Range, Roll, Situation, Threat
from bot.rulesets.sheet import Ability, Amount, Severity, Use, in_force, modifiers

Dt = Fighter[DtSheet]
# Each source of Helped is +1 and each of Hindered -1, beside its name.
Sources = list[tuple[int, str]]

LABELS = {
    Grade.CRITICAL_SUCCESS: "Triumph!",
    Grade.SUCCESS: "Success",
    Grade.PARTIAL_SUCCESS: "Partial Success",
    Grade.FAILURE: "Failure",
    Grade.CRITICAL_FAILURE: "Trouble!",
}
SIGNS: dict[Edge, int] = {"helped": 1, "hindered": -1}
# What follows when Firebolt or Fireball rolls Trouble!
INFERNO = Ability("Inferno", "everyone", damage=Amount(4))
HINDRANCES: dict[Severity, int] = {"mild": 0, "moderate": -1, "severe": -2}


def attack(
    attacker: Dt, weapon: DtWeapon, target: Dt, situation: Situation, options: Options, dice: Dice
) -> Roll:
    sheet, sources = attacker.sheet, weapon_sources(attacker.sheet, weapon, situation.range)
    deadly = weapon == UNARMED and "Deadly Weapon" in sheet.powers
    if weapon.skill == "HTH" and target.sheet.armed and not deadly:
        sources.append((-1, "armed foe"))
    grade, _, working = _roll(
        attacker, weapon.skill, "attack", sources, situation, dice, weapon, target
    )
    if not grade.succeeded:
        trouble = grade is Grade.CRITICAL_FAILURE
        if weapon.power:
            return Roll(grade, LABELS[grade], working, backfire=INFERNO if trouble else None)
        backlash = _counter_damage(target.sheet, situation) if trouble else 0
        return Roll(grade, LABELS[grade], working, backlash=backlash)
    if target.sheet.obstacle:
        return Roll(grade, LABELS[grade], working, damage=_margin(grade))

    die = _die(dice)
    if not die and grade is Grade.CRITICAL_SUCCESS and "Improved Critical" in sheet.powers:
        die, working = _die(dice), f"{working} · Improved Critical rolls a 0 again"
    damage, sum_shown = _damage(grade, strength(sheet, weapon), die)
    return Roll(grade, LABELS[grade], f"{working} · {sum_shown}", damage=damage)


def weapon_sources(sheet: DtSheet, weapon: DtWeapon, at: Range | None = None) -> Sources:
    """Return what Helps or Hinders with this weapon, at this range."""
    sources = []
    if weapon.weight == "light" and (weapon.ranged or sheet.grip != "dual"):
        sources.append((1, "light weapon"))
    if "Archery Expert" in sheet.powers and at != "near" and is_bow(weapon):
        sources.append((1, "Archery Expert"))
    if at == ("near" if weapon.ranged else "far") and "Versatile Attack" not in sheet.powers:
        sources.append((-1, f"{at} foe"))
    return sources


def is_bow(weapon: DtWeapon) -> bool:
    return weapon.ranged and names.key(weapon.name).endswith(("shortbow", "longbow"))


def strength(sheet: DtSheet, weapon: DtWeapon) -> int:
    if weapon != UNARMED:
        return weapon.damage + (weapon.versatile and sheet.grip == "two-handed")
    trained = sheet.rank("HTH") // 2 if "Deadly Weapon" in sheet.powers else 0
    natural = 3 if "Natural Weaponry" in sheet.powers else 0
    return max(weapon.damage, trained, natural)


def _margin(grade: Grade) -> int:
    return 2 if grade is Grade.CRITICAL_SUCCESS else int(grade.succeeded)


def _damage(grade: Grade, strength: int, die: int) -> tuple[int, str]:
    """Return a hit's damage and its working.

    It is ST + the die on a Triumph!, and otherwise ST - the die, halved on a Partial Success.
    """
    sign, damage = (
        ("+", strength + die) if grade is Grade.CRITICAL_SUCCESS else ("-", strength - die)
    )
    shown = f"weapon strength {strength} {sign} damage die {die} = {damage}"
    if grade is Grade.CRITICAL_SUCCESS:
        return damage, shown
    if grade is Grade.PARTIAL_SUCCESS and damage > 1:
        return damage // 2, f"{shown}, halved to {damage // 2}"
    return (damage, shown) if damage >= 1 else (1, f"{shown}, but a hit deals at least 1")


def _counter_damage(enemy: DtSheet, situation: Situation) -> int:
    reaching = (w.damage for w in enemy.everyday_weapons if w.ranged or situation.range != "far")
    return next(reaching, 0)


def dodge(target: Dt, threat: Threat, situation: Situation, options: Options, dice: Dice) -> Roll:
    sources = [(1 if threat.edge == "helped" else -1, "the attack")] if threat.edge else []
    situation = replace(situation, modifier=situation.modifier - threat.pressure)
    grade, face, working = _roll(target, "DGE", "defense", sources, situation, dice)
    if not threat.damage and situation.fixed_damage:
        return Roll(grade, LABELS[grade], working)
    damage, shown = threat.damage, f"damage {threat.damage}"
    if grade is Grade.CRITICAL_FAILURE and not situation.fixed_damage:
        damage += face
        shown += f" + first die {face} = {damage}"
    elif grade is Grade.PARTIAL_SUCCESS:
        damage = max(damage // 2, 1)
        shown += f", halved to {damage}" if threat.damage > 1 else ", and at least 1 gets through"
    elif not grade.failed:
        return Roll(grade, LABELS[grade], working)
    return Roll(grade, LABELS[grade], f"{working} · {shown}", damage=damage)


def strike(
    attacker: Dt, weapon: DtWeapon, target: Dt, situation: Situation, options: Options, dice: Dice
) -> Roll:
    """Hit for the listed damage, because enemies never roll."""
    return Roll(
        Grade.SUCCESS, "Hit", "no roll" if situation.secret_target else "not dodged", weapon.damage
    )


def check(
    roller: Dt,
    skill: str,
    difficulty: int | None,
    situation: Situation,
    options: Options,
    dice: Dice,
) -> Roll:
    sources = [] if difficulty is None else _by_difficulty(difficulty)
    grade, _, working = _roll(roller, skill_code(skill), "all", sources, situation, dice)
    return Roll(grade, LABELS[grade], working, margin=_margin(grade))


def contest(
    roller: Dt, skill: str, target: Dt, situation: Situation, options: Options, dice: Dice
) -> Roll:
    grade, _, working = _roll(roller, skill_code(skill), "all", [], situation, dice, None, target)
    return Roll(grade, LABELS[grade], working, margin=_margin(grade))


def instinct(
    roller: Dt, difficulty: int, situation: Situation, options: Options, dice: Dice
) -> Roll:
    sources = _by_difficulty(difficulty)
    grade, _, working = _roll(roller, "WLP", "instinct", sources, situation, dice)
    return Roll(grade, LABELS[grade], working)


def _by_difficulty(difficulty: int) -> Sources:
    """Return a Difficulty as a source: 13 or less Helps, and 17 or more Hinders."""
    sign = 1 if difficulty <= 13 else -1 if difficulty >= 17 else 0
    return [(sign, f"Difficulty {difficulty}")]


def threat(attacker: Dt, weapon: DtWeapon, situation: Situation) -> Threat:
    """Return an attack's threat. Enemies never roll, so what would help them Hinders the dodge."""
    found = [m for _, m in modifiers(attacker.sheet, attacker.conditions, "attack")]
    helped = sum(SIGNS[edge] for edge in (situation.edge, *(m.edge for m in found)) if edge)
    edge: Edge | None = "hindered" if helped > 0 else "helped" if helped else None
    return Threat(None, weapon.damage, situation.modifier + sum(m.bonus for m in found), edge)


class _Skill(NamedTuple):
    code: str
    name: str


def skill_code(text: str) -> str:
    """Return the code of the skill that `text` names, by its code or its name."""
    if text.strip().upper() in SKILLS:
        return text.strip().upper()
    skills = [_Skill(*skill) for skill in SKILLS.items()]
    if not text:
        raise Unclear("A check needs a skill. Which one?", "skill", map(names.by_name, skills))
    return names.find(text, skills, what="skill", field="skill").code


def _roll(
    roller: Dt,
    skill: str,
    use: Use,
    sources: Sources,
    situation: Situation,
    dice: Dice,
    weapon: DtWeapon | None = None,
    against: Dt | None = None,
) -> tuple[Grade, int, str]:
    """Return the grade, the first die and the working."""
    changes, opposed = _opposition(against) if against else ([], [])
    rank, rank_shown = rank_for(roller, skill, use, situation, weapon, changes)
    sources = sources + standing_sources(roller, skill, use) + opposed
    sources += [
        (1, t.name)
        for t in situation.traits
        if not t.bonus and HELP_WHEN_PICKED.get(t.name) == skill
    ]
    if rank == TOP_RANK:
        sources.append((1, f"rank {TOP_RANK}"))
    if situation.edge:
        sources.append((SIGNS[situation.edge], "the situation"))
    if weapon and weapon.power:
        # Fire is never Helped.
        sources = [(sign, name) for sign, name in sources if sign < 0]
    edge = sum([sign for sign, _ in sources])

    first, second = _die(dice), _die(dice)
    if first == second:
        grade, why, softened = Grade.CRITICAL_FAILURE, "a double is Trouble!", edge > 0
    elif 0 in (first, second):
        grade, why, softened = Grade.CRITICAL_SUCCESS, "a 0 is a Triumph!", edge < 0
    elif first * second <= rank:
        grade, why, softened = Grade.SUCCESS, "low enough to succeed", False
    else:
        grade, why, softened = Grade.FAILURE, "too high to succeed", False

    working = f"{first} × {second} = {first * second} vs {rank_shown} · {why}"
    if softened:
        return Grade.PARTIAL_SUCCESS, first, f"{working} · {_named(sources)}, so a Partial Success"
    if named := _named(sources):
        working += f" · {named} (no change)"
    return grade, first, working


def _named(sources: Sources) -> str:
    """Return all that Helps and Hinders a roll, as a phrase."""
    helps = [name for sign, name in sources if sign > 0]
    hinders = [name if sign == -1 else f"{name} twice" for sign, name in sources if sign < 0]
    sides = (("Helped", helps), ("Hindered", hinders))
    return ", ".join([f"{how} by {' and '.join(found)}" for how, found in sides if found])


def _opposition(target: Dt) -> tuple[Sources, Sources]:
    """Return a target's effects on defense, reversed: the changes to the rank, and the sources."""
    changes, sources = [], []
    for effect, modifier in modifiers(target.sheet, target.conditions, "defense"):
        changes.append((-modifier.bonus, effect.name))
        sources += [(-SIGNS[modifier.edge], effect.name)] if modifier.edge else []
    return changes, sources


def rank_for(
    roller: Dt,
    skill: str,
    use: Use,
    situation: Situation,
    weapon: DtWeapon | None = None,
    more: Sequence[tuple[int, str]] = (),
) -> tuple[int, str]:
    """Return the rank to roll against, and how it adds up."""
    sheet = roller.sheet
    traits = [trait for trait in sheet.traits if trait.counts(use, weapon)]
    changes = [(trait.bonus, trait.name) for trait in (*traits, *situation.traits)]
    changes += [(m.bonus, effect.name) for effect, m in modifiers(sheet, roller.conditions, use)]
    changes += [*more, (situation.modifier, "modifier"), (situation.courage, "courage")]
    base = sheet.rank(skill)
    rank = min(max(base + sum([bonus for bonus, _ in changes]), 0), TOP_RANK)
    terms = "".join(f" {bonus:+} {name}" for bonus, name in changes if bonus)
    return rank, f"{skill} {rank} ({base}{terms})" if terms else f"{skill} {rank}"


def standing_sources(roller: Dt, skill: str, use: Use) -> Sources:
    """Return what Helps and Hinders by way of effects, armor and the weapon in hand."""
    sources = [
        (HINDRANCES[effect.severity], effect.name)
        for effect in in_force(roller.sheet, roller.conditions)
        if effect.severity and effect.applies in (use, "all")
    ]
    found = modifiers(roller.sheet, roller.conditions, use)
    sources += [(SIGNS[modifier.edge], effect.name) for effect, modifier in found if modifier.edge]
    armor, weapon = roller.sheet.armor, roller.sheet.weapons[0]
    if armor and (skill, armor.weight) in {("STL", "medium"), ("STL", "heavy"), ("DGE", "heavy")}:
        sources.append((-1, armor.name))
    if skill == "STL" and not armor:
        sources.append((1, "no armor"))
    if skill == "DGE" and weapon.weight == "heavy":
        sources.append((-1, weapon.name))
    return sources


def _die(dice: Dice) -> int:
    return dice.roll(6) % 6
