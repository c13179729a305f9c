"""FROTH's stat lines: `Level 1 - HP 11; Adept Swordmaster (+1); long sword; chainmail +1`."""

import re
from dataclasses import replace
from typing import Literal, cast

from bot import names
from bot.rulesets.froth.sheet import (
    UNARMED,
    WEAPONS,
    FrothSheet,
    FrothWeapon,
    check_grip,
    hit_points,
)
from bot.rulesets.protocol import Reading
from bot.rulesets.sheet import SEVERITIES, Trait
from bot.rulesets.statlines import grammar
from bot.rulesets.statlines.tokenizer import Number, Part, Vocabulary

DEFAULT_CHARACTER = "Level 1; short sword"
DEFAULT_ENEMY = "Level 1"

GRADES = (
    {"adept": 1, "expert": 3, "master": 5}
    | {"mundane": 1, "masterwork": 3, "legendary": 5}
    | {"mild": -1, "moderate": -3, "severe": -5}
)
# Ruling: the game's sample enemies carry these, but it gives them no Base DMG.
_SAMPLE_WEAPONS = (FrothWeapon(name="falchion", damage=3), FrothWeapon(name="big club", damage=3))
KNOWN = grammar.by_key([*WEAPONS, *_SAMPLE_WEAPONS])
_WEAPONS = {
    **KNOWN,
    **{grade + key: weapon for grade in GRADES for key, weapon in KNOWN.items()},
    names.key("no weapon"): UNARMED,
}
_LEADING_GRADE = re.compile(r"\w+ (?!(?:of|at|in|with)\b)(?=\w)", re.IGNORECASE)


def read(line: str, *, enemy: bool) -> Reading[FrothSheet]:
    stats = _GRAMMAR.read(line, DEFAULT_ENEMY if enemy else DEFAULT_CHARACTER)
    tier = cast(Literal["minion", "nemesis"] | None, stats.keywords.get("tier"))
    weapons = grammar.weapon_list((w for w in stats.items if isinstance(w, FrothWeapon)), UNARMED)
    check_grip(weapons, stats.grip)
    sheet = FrothSheet(
        max_hp=stats.numbers.get("HP", hit_points(stats.level, tier)),
        level=stats.level,
        tier=tier,
        attacks=stats.attacks,
        grip=stats.grip,
        weapons=weapons,
        traits=stats.traits,
    )
    return Reading(sheet, tuple(stats.parts))


def write(sheet: FrothSheet) -> str:
    parts = [f"Level {sheet.level} {sheet.tier or ''}".strip()]
    # Left out when it is the usual, so that it follows an edit of the Level.
    if sheet.max_hp != hit_points(sheet.level, sheet.tier):
        parts.append(f"HP {sheet.max_hp}")
    parts += map(_write_weapon, sheet.weapons)
    parts += grammar.handling(sheet)
    parts += [_GRAMMAR.spell(trait, grammar.trait_tail(trait)) for trait in sheet.traits]
    return "; ".join(parts)


def _write_weapon(weapon: FrothWeapon) -> str:
    bonus = f"({weapon.bonus:+}) " if weapon.bonus else ""
    return _GRAMMAR.spell(
        weapon, bonus, f"{bonus}Base DMG {weapon.damage}{' ranged' if weapon.ranged else ''}"
    )


def _item(part: Part) -> FrothWeapon | Trait:
    known = grammar.listed(part, _WEAPONS)
    grade = _grade(part)
    bonus = part.numbers.get("bonus", GRADES.get(grade))
    if bonus == GRADES.get(grade):
        part = _without_grade(part, grade)
    # "staff (+1) defense" is a way with a staff, and no weapon.
    if "damage" in part.numbers or (known and part.keywords.get("use", "attack") == "attack"):
        grammar.only(part, "a weapon", "damage", "bonus", "grade", "reach", "use")
        base = known or FrothWeapon(name=part.name or grammar.NAMELESS, damage=0)
        reach = part.keywords.get("reach")
        return FrothWeapon(
            name=base.name,
            damage=part.numbers.get("damage", base.damage),
            ranged=reach == "ranged" if reach else base.ranged,
            bonus=bonus or 0,
        )
    if bonus is None or not part.name:
        raise grammar.unknown(part, [*KNOWN.values()], damage="Base DMG 2", armor=["(+1) defense"])
    return grammar.trait(part, bonus, "all" if grade in SEVERITIES else None)


def _grade(part: Part) -> str:
    """The grade that a part gives, after its name or as the name's first or last word."""
    words = [] if part.literal else part.name.lower().split()
    found = [part.keywords.get("grade", ""), *words[:1], *words[-1:]]
    return next((word for word in found if word in GRADES), "")


def _without_grade(part: Part, grade: str) -> Part:
    """An Adept Swordmaster is a Swordmaster on a card, but a Master of Disguise stays whole."""
    found = None if part.literal else _LEADING_GRADE.match(part.name)
    if found and found[0].strip().lower() == grade:
        return replace(part, name=names.clean(part.name[found.end() :]))
    return part


def _describe(item: FrothWeapon | Trait) -> str:
    if isinstance(item, Trait):
        return grammar.describe_trait(item)
    bonus = f", {item.bonus:+} to hit" if item.bonus else ""
    return f"{'ranged ' if item.ranged else ''}weapon {item.name}: Base DMG {item.damage}{bonus}"


_GRAMMAR: grammar.Grammar[FrothWeapon | Trait] = grammar.Grammar(
    vocabulary=Vocabulary(
        {
            **grammar.NUMBERS,
            "damage": Number("(?:base ?)?(?:dmg|damage)", unit="(?:base ?)?(?:dmg|damage)"),
            # Known only so as to be refused, and not taken for the end of a name.
            "ST": Number("st"),
        },
        {
            **grammar.KEYWORDS,
            "tier": {"minion": "minion", "nemesis": "nemesis"},
            "grade": {grade: grade for grade in GRADES},
        },
    ),
    sheet_terms={"tier"},
    weapons=_WEAPONS,
    item=_item,
    describe=_describe,
    foreign=re.compile(
        r"\b(?:ST|AC|ATH|AWR|DGE|HTH|KNW|MWP|RWP|STL|TNK|WLP|athletics|awareness|dodge|knowledge"
        r"|hand to hand|weapons|stealth|tinkering|willpower):? ?\d",
        re.IGNORECASE,
    ),
    hint="This looks like Double Trouble (dt), but the ruleset is FROTH: is that the right one?",
)
