"""Double Trouble's dice: two of 0 to 5, multiplied, at or under a skill's rank."""

from typing import NamedTuple

from msgspec.structs import replace

from bot import names
from bot.dice import Dice
from bot.refusal import Unclear
from bot.rulesets.dt.sheet import SKILLS, TOP_RANK, DtSheet, DtWeapon
from bot.rulesets.protocol import Edge, Fighter, Grade, Options, Roll, Situation, Threat
from bot.rulesets.sheet import Severity, Use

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
OPPOSITE: dict[Edge, Edge] = {"helped": "hindered", "hindered": "helped"}
HINDRANCES: dict[Severity, int] = {"mild": 0, "moderate": -1, "severe": -2}


def attack(
    attacker: Dt, weapon: DtWeapon, target: Dt, situation: Situation, options: Options, dice: Dice
) -> Roll:
    sources = weapon_sources(attacker.sheet, weapon)
    if weapon.skill == "HTH" and target.sheet.armed:
        sources.append((-1, "armed foe"))
    if situation.range == ("near" if weapon.ranged else "far"):
        sources.append((-1, f"{situation.range} foe"))
    grade, _, working = _roll(attacker, weapon.skill, "attack", sources, situation, dice, weapon)
    if not grade.succeeded:
        trouble = grade is Grade.CRITICAL_FAILURE
        backlash = _counter_damage(target.sheet, situation) if trouble else 0
        return Roll(grade, LABELS[grade], working, backlash=backlash)

    damage, sum_shown = _damage(grade, strength(attacker.sheet, weapon), _die(dice))
    return Roll(grade, LABELS[grade], f"{working} · {sum_shown}", damage=damage)


def weapon_sources(sheet: DtSheet, weapon: DtWeapon) -> Sources:
    """What Helps or Hinders with this weapon, whoever the target is."""
    light = weapon.weight == "light" and (weapon.ranged or sheet.grip != "dual")
    return [(1, "light weapon")] if light else []


def strength(sheet: DtSheet, weapon: DtWeapon) -> int:
    return weapon.damage + (weapon.versatile and sheet.grip == "two-handed")


def _damage(grade: Grade, strength: int, die: int) -> tuple[int, str]:
    """ST + the die on a Triumph!, else ST - the die; halved on a Partial Success."""
    if grade is Grade.CRITICAL_SUCCESS:
        return strength + die, f"ST {strength} + die {die}"
    damage, shown = strength - die, f"ST {strength} - die {die}"
    if grade is Grade.PARTIAL_SUCCESS:
        damage, shown = damage // 2, shown + ", halved"
    return max(damage, 1), shown + (", at least 1" if damage < 1 else "")


def _counter_damage(enemy: DtSheet, situation: Situation) -> int:
    reaching = (w.damage for w in enemy.weapons if w.ranged or situation.range != "far")
    return next(reaching, 0)


def dodge(target: Dt, threat: Threat, situation: Situation, options: Options, dice: Dice) -> Roll:
    sources = [(1 if threat.edge == "helped" else -1, "the attack")] if threat.edge else []
    situation = replace(situation, modifier=situation.modifier - threat.pressure)
    grade, face, working = _roll(target, "DGE", "defense", sources, situation, dice)
    match grade:
        case Grade.FAILURE:
            damage, shown = threat.damage, ""
        case Grade.CRITICAL_FAILURE:
            damage, shown = threat.damage + face, f" + {face} for Trouble!"
        case Grade.PARTIAL_SUCCESS:
            damage, shown = max(threat.damage // 2, 1), ", halved"
        case _:
            return Roll(grade, LABELS[grade], working)
    return Roll(grade, LABELS[grade], f"{working} · damage {threat.damage}{shown}", damage=damage)


def strike(
    attacker: Dt, weapon: DtWeapon, target: Dt, situation: Situation, options: Options, dice: Dice
) -> Roll:
    """Enemies never roll."""
    return Roll(Grade.SUCCESS, "Hit", f"not dodged · damage {weapon.damage}", weapon.damage)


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
    return Roll(grade, LABELS[grade], working)


def instinct(
    roller: Dt, difficulty: int, situation: Situation, options: Options, dice: Dice
) -> Roll:
    sources = _by_difficulty(difficulty)
    grade, _, working = _roll(roller, "WLP", "instinct", sources, situation, dice)
    return Roll(grade, LABELS[grade], working)


def _by_difficulty(difficulty: int) -> Sources:
    return [((difficulty <= 13) - (difficulty >= 17), f"Difficulty {difficulty}")]


def threat(attacker: Dt, weapon: DtWeapon, situation: Situation) -> Threat:
    """Enemies never roll, so what would help their attack Hinders the dodge, and the reverse."""
    edge = situation.edge and OPPOSITE[situation.edge]
    return Threat(None, weapon.damage, situation.modifier, edge)


class _Skill(NamedTuple):
    code: str
    name: str


def skill_code(text: str) -> str:
    """The skill that `text` names, by its code or its name."""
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
) -> tuple[Grade, int, str]:
    """Return the grade, the first die and the working."""
    rank, rank_shown = rank_for(roller.sheet, skill, use, situation, weapon)
    sources = sources + standing_sources(roller, skill, use)
    if rank == TOP_RANK:
        sources.append((1, f"rank {TOP_RANK}"))
    if situation.edge:
        sources.append((1 if situation.edge == "helped" else -1, "the situation"))
    edge = sum([sign for sign, _ in sources])

    first, second = _die(dice), _die(dice)
    if first == second:
        grade = Grade.PARTIAL_SUCCESS if edge > 0 else Grade.CRITICAL_FAILURE
    elif 0 in (first, second):
        grade = Grade.PARTIAL_SUCCESS if edge < 0 else Grade.CRITICAL_SUCCESS
    else:
        grade = Grade.SUCCESS if first * second <= rank else Grade.FAILURE

    working = f"{first} × {second} = {first * second} vs {rank_shown}"
    for sign, name in sources:
        if sign:
            working += f" · {'Helped' if sign > 0 else 'Hindered'} by {name}"
    return grade, first, f"{working} · {LABELS[grade]}"


def rank_for(
    sheet: DtSheet, skill: str, use: Use, situation: Situation, weapon: DtWeapon | None = None
) -> tuple[int, str]:
    """The rank to roll against, and how it adds up."""
    traits = [trait for trait in sheet.traits if trait.counts(use, weapon)]
    changes = [(trait.bonus, trait.name) for trait in (*traits, *situation.traits)]
    changes += [(situation.modifier, "modifier"), (situation.courage, "courage")]
    base = sheet.rank(skill)
    rank = min(max(base + sum([bonus for bonus, _ in changes]), 0), TOP_RANK)
    terms = "".join(f" {bonus:+} {name}" for bonus, name in changes if bonus)
    return rank, f"{skill} {rank} ({base}{terms})" if terms else f"{skill} {rank}"


def standing_sources(roller: Dt, skill: str, use: Use) -> Sources:
    """What Hinders by way of Conditions, armor and the weapon in hand."""
    sources = [
        (HINDRANCES[c.severity], c.name) for c in roller.conditions if c.applies in (use, "all")
    ]
    armor, weapon = roller.sheet.armor, roller.sheet.weapons[0]
    if armor and (skill, armor.weight) in {("STL", "medium"), ("STL", "heavy"), ("DGE", "heavy")}:
        sources.append((-1, armor.name))
    if skill == "DGE" and weapon.weight == "heavy":
        sources.append((-1, weapon.name))
    return sources


def _die(dice: Dice) -> int:
    return dice.roll(6) % 6
