"""Double Trouble's stat lines: `MWP 6, Dodge 4; long sword; leather`, or `HP 8; damage 3`."""

import re
from functools import partial
from typing import cast

from msgspec.structs import replace

from bot import names
from bot.refusal import Refusal
from bot.rulesets.dt.sheet import (
    ARMORS,
    SKILLS,
    TOP_RANK,
    UNARMED,
    WEAPONS,
    Armor,
    DtSheet,
    DtWeapon,
    Weight,
    check_grip,
    hit_points,
)
from bot.rulesets.protocol import Reading
from bot.rulesets.sheet import SEVERITIES, Trait
from bot.rulesets.statlines import grammar
from bot.rulesets.statlines.tokenizer import Number, Part, Vocabulary

Item = DtWeapon | Armor | Trait

DEFAULT_CHARACTER = "MWP 6, DGE 4, WLP 3, ATH 2, AWR 2; long sword; leather"
ENEMY_HP = 6
DEFAULT_ENEMY = f"HP {ENEMY_HP}; damage 2"

_WEAPONS = {**grammar.by_key(WEAPONS), names.key("no weapon"): UNARMED}
_ARMORS = {
    key + suffix: armor
    for key, armor in grammar.by_key(ARMORS).items()
    for suffix in ("", "armor", "armour", "mail")
}
_NAMELESS_ARMOR = "armor"


def read(line: str, *, enemy: bool) -> Reading[DtSheet]:
    stats = _ENEMY.read(line, DEFAULT_ENEMY) if enemy else _CHARACTER.read(line, DEFAULT_CHARACTER)
    if enemy and (skills := [code for code in SKILLS if code in stats.numbers]):
        raise Refusal(
            f"Enemies never roll, so they have no {SKILLS[skills[0]]} ({skills[0]}). "
            "Leave the skills out, as in “HP 8; damage 3”."
        )
    ranks = () if enemy else tuple(stats.numbers.get(code, 1) for code in SKILLS)
    carried = [item for item in stats.items if isinstance(item, DtWeapon)]
    if "arms" in stats.keywords:
        carried = [replace(weapon, skill="HTH") for weapon in carried]
    weapons = grammar.weapon_list(carried, UNARMED)
    check_grip(weapons, stats.grip)
    sheet = DtSheet(
        max_hp=stats.numbers.get("HP", ENEMY_HP if enemy else hit_points(ranks)),
        level=stats.level,
        ranks=ranks,
        attacks=stats.attacks,
        grip=stats.grip,
        weapons=weapons,
        armor=_worn([item for item in stats.items if isinstance(item, Armor)]),
        traits=stats.traits,
    )
    return Reading(sheet, tuple(stats.parts))


def _worn(armors: list[Armor]) -> Armor | None:
    if len(armors) > 1:
        first, second = (names.quoted(armor.name) for armor in armors[:2])
        raise Refusal(f"{first} and {second} are both armor, and only one can be worn. Keep one.")
    return armors[0] if armors else None


def write(sheet: DtSheet) -> str:
    reader = _CHARACTER if sheet.ranks else _ENEMY
    parts = [f"Level {sheet.level}"] if sheet.level != 1 else []
    # A character's is left out when it is the usual, so that it follows an edit of the ranks.
    if not sheet.ranks or sheet.max_hp != hit_points(sheet.ranks):
        parts.append(f"HP {sheet.max_hp}")
    if sheet.ranks:
        parts.append(", ".join(f"{code} {sheet.rank(code)}" for code in SKILLS))
        parts += [reader.spell(weapon, "", _tail(weapon, "ST")) for weapon in sheet.weapons]
    else:
        parts += _write_attacks(sheet.weapons)
    parts += grammar.handling(sheet)
    if armor := sheet.armor:
        tail = f"AC {armor.cushion}" + (f" {armor.weight}" if armor.weight != "light" else "")
        parts.append(tail if armor.name == _NAMELESS_ARMOR else reader.spell(armor, "", tail))
    parts += [reader.spell(trait, grammar.trait_tail(trait)) for trait in sheet.traits]
    return "; ".join(parts)


def _write_attacks(weapons: tuple[DtWeapon, ...]) -> list[str]:
    if weapons == (UNARMED,):
        return ["no weapon"]
    bare = all(weapon.skill == "HTH" for weapon in weapons)
    parts = []
    for weapon in weapons:
        shown = replace(weapon, skill=_usual_skill(weapon.ranged)) if bare else weapon
        tail = _tail(shown, "damage")
        parts.append(tail if weapon.name == grammar.NAMELESS else _ENEMY.spell(shown, tail))
    return parts + (["no weapon"] if bare else [])


def _tail(weapon: DtWeapon, label: str) -> str:
    """All of a weapon but its name."""
    words = [
        f"{label} {weapon.damage}",
        weapon.skill * (weapon.skill != _usual_skill(weapon.ranged)),
        "ranged" if weapon.ranged else ("melee" if weapon.skill == "RWP" else ""),
        weapon.weight * (weapon.weight != "medium"),
        "versatile" if weapon.versatile else "",
    ]
    return " ".join(filter(None, words))


def _usual_skill(ranged: bool) -> str:
    return "RWP" if ranged else "MWP"


def _item(part: Part, label: str) -> Item:
    weapon, armor = grammar.listed(part, _WEAPONS), grammar.listed(part, _ARMORS)
    if weapon or "damage" in part.numbers:
        return _weapon(part, weapon or DtWeapon(name=part.name or grammar.NAMELESS, damage=0))
    if armor or "AC" in part.numbers:
        grammar.only(part, "armor", "AC", "weight")
        armor = armor or Armor(part.name or _NAMELESS_ARMOR, 0)
        weight = cast(Weight, part.keywords.get("weight", armor.weight))
        return Armor(armor.name, part.numbers.get("AC", armor.cushion), weight)
    if part.name and "bonus" in part.numbers:
        return grammar.trait(part, part.numbers["bonus"], "all" if "grade" in part.terms else None)
    raise grammar.unknown(
        part, [*WEAPONS, *ARMORS], damage=f"{label} 4", armor=["AC 1", "(+1) defense"]
    )


def _weapon(part: Part, base: DtWeapon) -> DtWeapon:
    grammar.only(part, "a weapon", "damage", "skill", "reach", "weight", "versatile", "arms", "use")
    skill = "HTH" if "arms" in part.keywords else part.keywords.get("skill")
    reach = part.keywords.get("reach")
    ranged = reach == "ranged" if reach else base.ranged or skill == "RWP"
    return DtWeapon(
        name=base.name,
        damage=part.numbers.get("damage", base.damage),
        ranged=ranged,
        skill=skill or (base.skill if ranged == base.ranged else _usual_skill(ranged)),
        weight=cast(Weight, part.keywords.get("weight", base.weight)),
        versatile=base.versatile or "versatile" in part.keywords,
    )


def _grammar(*, enemy: bool) -> grammar.Grammar[Item]:
    label = "damage" if enemy else "ST"

    def describe(item: Item) -> str:
        if isinstance(item, Trait):
            return grammar.describe_trait(item)
        if isinstance(item, Armor):
            name = f" {item.name}" if item.name != _NAMELESS_ARMOR else ""
            return f"armor{name}: AC {item.cushion} {item.weight}"
        return f"weapon {item.name}: {_tail(item, label)}"

    skills = {
        code: f"{name.replace(' ', '[ -]?')}{'?' if name.endswith('s') else ''}|{code}"
        for code, name in SKILLS.items()
    }
    numbers = {
        **grammar.NUMBERS,
        **{code: Number(pattern, high=TOP_RANK) for code, pattern in skills.items()},
        "MWP": Number(skills["MWP"] + "|melee", high=TOP_RANK),
        "damage": Number("st|dmg|damage", unit="dmg|damage"),
        "AC": Number("ac|armou?r|(?:ablative )?cushion", unit="ac"),
        # Known only so as to be refused, and not taken for a name that ends in "Base".
        "Base DMG": Number("base ?(?:dmg|damage)"),
    }
    keywords: dict[str, dict[str, str]] = {
        "skill": skills,
        **grammar.KEYWORDS,
        "weight": {weight: weight for weight in ("light", "medium", "heavy")},
        "grade": {severity: severity for severity in SEVERITIES},
        "versatile": {"versatile": "versatile|v"},
    }
    if enemy:
        # For a character, bare hands are one weapon among others.
        keywords["arms"] = {"no weapon": "unarmed|no weapons?"}
    return grammar.Grammar(
        vocabulary=Vocabulary(numbers, keywords),
        sheet_terms={*SKILLS, "arms"},
        weapons=_WEAPONS,
        item=partial(_item, label=label),
        describe=describe,
        foreign=re.compile(
            r"\b(?:base ?dmg|minion|nemesis|adept|expert|master|mundane|masterwork|legendary"
            r"|mild|moderate|severe)\b|(?:sword|axe|bow|dagger|mace|mail|leather) ?\(?\+",
            re.IGNORECASE,
        ),
        hint="This looks like FROTH, but the ruleset is Double Trouble: is that the right one?",
    )


_CHARACTER = _grammar(enemy=False)
_ENEMY = _grammar(enemy=True)
