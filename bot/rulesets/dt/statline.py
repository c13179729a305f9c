"""This module reads and writes Double Trouble's stat lines: `MWP 6, Dodge 4; long sword`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import cast

from msgspec.structs import replace

from bot import names
from bot.refusal import Refusal
from bot.rulesets.dt import gear
from bot.rulesets.dt.gear import Power
from bot.rulesets.dt.sheet import (
    SKILLS,
    TOP_RANK,
    UNARMED,
    Armor,
    DtSheet,
    DtWeapon,
    Weight,
    check_grip,
    hit_points,
)
from bot.rulesets.protocol import Doubt, SheetPart
from bot.rulesets.sheet import SEVERITIES, Ability, Item, Trait
from bot.rulesets.statlines import editing, grammar, guesses, traits
from bot.rulesets.statlines.stats import ReadAs, Stats, weapon_list
from bot.rulesets.statlines.tokenizer import Number, Part, Vocabulary, only

Thing = DtWeapon | Armor | Trait | Item | Power | Ability

DEFAULT_CHARACTER = "MWP 6, DGE 4, WLP 3, ATH 2, AWR 2; long sword; leather"
ENEMY_HP = 6
DEFAULT_ENEMY = f"HP {ENEMY_HP}; damage 2"

_WEAPONS = {**grammar.by_key(gear.WEAPONS), names.key("no weapon"): UNARMED}
_ARMORS = {
    key + suffix: armor
    for key, armor in grammar.by_key(gear.ARMORS).items()
    for suffix in ("", "armor", "armour", "mail")
}
_ITEMS = {names.key(name): name for name in gear.ITEMS}
_POWERS = grammar.by_key(gear.POWERS.values())
_POWERS[names.key("Sleight of Hand")] = gear.POWERS["Slight of Hand"]
_NAMELESS_ARMOR = "armor"


def _build(stats: Stats[Thing], enemy: bool) -> DtSheet:
    named = {t.name for t in stats.items if isinstance(t, Power) or getattr(t, "power", False)}
    powers = tuple(name for name in gear.POWERS if name in named)
    if enemy and (skills := [code for code in SKILLS if code in stats.numbers]):
        raise Refusal(
            f"Enemies never roll, so they have no {SKILLS[skills[0]]} ({skills[0]}). "
            "Leave the skills out, as in “HP 8; damage 3”."
        )
    ranks = () if enemy else tuple(stats.numbers.get(code, 1) for code in SKILLS)
    carried = [item for item in stats.items if isinstance(item, DtWeapon)]
    if "arms" in stats.keywords:
        carried = [replace(weapon, skill="HTH") for weapon in carried]
    weapons = weapon_list(carried, UNARMED)
    check_grip(weapons, stats.grip)
    return DtSheet(
        max_hp=stats.numbers.get("HP", ENEMY_HP if enemy else hit_points(ranks)),
        level=stats.level,
        ranks=ranks,
        attacks=stats.attacks,
        grip=stats.grip,
        weapons=weapons,
        armor=_worn([item for item in stats.items if isinstance(item, Armor)]),
        traits=stats.traits,
        items=stats.carried,
        abilities=stats.abilities,
        obstacle=stats.is_obstacle(enemy),
        profession=stats.keywords.get("profession", ""),
        powers=powers,
        unsure=tuple(sorted(stats.unsure)),
    )


def _worn(armors: list[Armor]) -> Armor | None:
    if len(armors) > 1:
        first, second = (names.quoted(armor.name) for armor in armors[:2])
        raise Refusal(f"{first} and {second} are both armor, and only one can be worn. Keep one.")
    return armors[0] if armors else None


def _item(part: Part, *, enemy: bool) -> Thing:
    if part.marker:
        return traits.item(part)
    if not (enemy or part.numbers) and (power := _POWERS.get(names.key(part.typed))):
        return gear.POWER_WEAPONS.get(power.name, power)
    weapon, armor = grammar.listed(part, _WEAPONS), _listed_armor(part)
    if (bonus := part.numbers.get("bonus")) and (weapon or armor or part.terms & {"damage", "AC"}):
        raise _no_item_bonus(part, bonus, weapon, armor, enemy)
    if weapon or "damage" in part.numbers:
        return _weapon(part, weapon)
    if armor or "AC" in part.numbers:
        only(part, "armor", "AC", "weight")
        armor = armor or Armor(part.name or _NAMELESS_ARMOR, 0)
        weight = cast(Weight, part.keywords.get("weight", armor.weight))
        return Armor(armor.name, part.numbers.get("AC", armor.cushion), weight)
    if part.name and "bonus" in part.numbers:
        return traits.trait(part, part.numbers["bonus"], "all" if "grade" in part.terms else None)
    if carried := traits.listed_item(part, _ITEMS):
        return carried
    if part.name.isdecimal() and (skill := part.keywords.get("skill")):
        raise Refusal(f"A rank comes after its skill, as in “{skill} {part.name}”.")
    listed: list[names.Named] = [
        *gear.WEAPONS,
        *gear.ARMORS,
        *([] if enemy else gear.POWERS.values()),
    ]
    damage = f"{_damage_label(enemy)} 4"
    raise guesses.unknown(part, listed, damage=damage, armor=["AC 1", "(+1) defense"])


def _no_item_bonus(
    part: Part, bonus: int, weapon: DtWeapon | None, armor: Armor | None, enemy: bool
) -> Refusal:
    if weapon or "damage" in part.numbers:
        label = _damage_label(enemy)
        usual = part.numbers.get("damage", weapon.damage if weapon else 0)
    else:
        label, usual = "AC", part.numbers.get("AC", armor.cushion if armor else 0)
    example = f"{part.name} {label} {max(usual + bonus, 0)}".strip()
    return Refusal(
        f"Double Trouble's gear takes no {bonus:+}. Leave it out, or count it in the {label}, as "
        f"in “{example}”."
    )


def _ability(ability: Ability, on_weapon: bool) -> Ability:
    if ability.spell:
        raise Refusal(
            "Double Trouble has powers, not spells. Leave out “spell” and give it clauses, as in "
            f"“{ability.name} (enemy, damage 4, roll KNW)”."
        )
    if ability.is_story and not on_weapon and (power := _POWERS.get(names.key(ability.name))):
        raise Refusal(f"{power.name} is one of the game's powers. Type its name alone.")
    if not ability.roll:
        return ability
    known = {names.key(form): name for code, name in SKILLS.items() for form in (code, name)}
    if names.key(ability.roll) not in known:
        raise Refusal(f"{names.quoted(ability.roll)} is no skill. Use one of {', '.join(SKILLS)}.")
    return replace(ability, roll=known[names.key(ability.roll)])


def _listed_armor(part: Part) -> Armor | None:
    """Return the game's armor that a part names, alone or with its AC, as in "chain mail 6"."""
    name, number = guesses.bare_number(part.name) or ("", 0)
    printed = None if part.literal else _ARMORS.get(names.key(name))
    if printed and printed.cushion != number:
        raise Refusal(f"Its AC is {printed.cushion}. For another, write “{name} AC {number}”.")
    return printed or grammar.listed(part, _ARMORS)


def _weapon(part: Part, known: DtWeapon | None) -> DtWeapon:
    only(part, "a weapon", "damage", "skill", "reach", "weight", "versatile", "arms", "use")
    base = known or DtWeapon(name=part.name or grammar.NAMELESS, damage=0)
    skill = "HTH" if "arms" in part.keywords else part.keywords.get("skill")
    implied = replace(base, ranged=True) if skill == "RWP" else base if skill else known
    ranged = grammar.is_ranged(part, implied)
    return DtWeapon(
        name=base.name,
        damage=part.numbers.get("damage", base.damage),
        ranged=ranged,
        skill=skill or (base.skill if ranged == base.ranged else _usual_skill(ranged)),
        weight=cast(Weight, part.keywords.get("weight", base.weight)),
        versatile=base.versatile or "versatile" in part.keywords,
    )


def _usual_skill(ranged: bool) -> str:
    return "RWP" if ranged else "MWP"


def _damage_label(enemy: bool) -> str:
    return "damage" if enemy else "ST"


def _things(sheet: DtSheet) -> list[Thing]:
    weapons = () if sheet.weapons == (UNARMED,) else sheet.weapons
    if _is_bare(sheet):
        weapons = tuple(replace(weapon, skill=_usual_skill(weapon.ranged)) for weapon in weapons)
    armor = [sheet.armor] if sheet.armor else []
    return [
        *weapons,
        *armor,
        *(gear.POWERS[name] for name in sheet.powers if name not in gear.POWER_WEAPONS),
        *sheet.traits,
        *sheet.abilities,
        *sheet.items,
    ]


def _is_bare(sheet: DtSheet) -> bool:
    """Return whether it is an enemy whose attacks all use no weapon, which its line says once."""
    natural = all(weapon.skill == "HTH" for weapon in sheet.weapons)
    return not sheet.ranks and natural and sheet.weapons != (UNARMED,)


def parts(sheet: DtSheet) -> list[SheetPart]:
    found = [SheetPart("Level", f"Level {sheet.level}")] if sheet.level != 1 else []
    # A character's is left out when it is the usual, so that it follows an edit of the ranks.
    if not sheet.ranks or sheet.max_hp != hit_points(sheet.ranks):
        found.append(SheetPart("HP", f"HP {sheet.max_hp}"))
    if sheet.profession:
        found.append(SheetPart("profession", f"profession {sheet.profession}"))
    if sheet.ranks:
        found += [SheetPart(code, f"{code} {sheet.rank(code)}") for code in SKILLS]
    # Beside a listed weapon, damage with no name would be read as that weapon's.
    bare = not any(replace(weapon, ability=None) in gear.WEAPONS for weapon in sheet.weapons)
    spelt = partial(_write, enemy=not sheet.ranks, bare=bare)
    found += editing.named_parts(sheet, _things(sheet), spelt)
    found += [SheetPart("no weapon", "no weapon")] if _is_bare(sheet) else []
    return found + editing.handling_parts(sheet)


def write(sheet: DtSheet) -> str:
    ranks = [f"{code} {rank}" for code, rank in zip(SKILLS, sheet.ranks, strict=False)]
    line = "; ".join(part.text for part in parts(sheet))
    return line.replace("; ".join(ranks), ", ".join(ranks), 1)


def _write(thing: Thing, *, enemy: bool, bare: bool = True) -> str:
    spell = _GRAMMARS[enemy].spell
    match thing:
        case Power() | DtWeapon(power=True):
            return thing.name
        case Ability():
            return grammar.with_clauses(spell(thing), thing)
        case Trait():
            return spell(thing, traits.trait_tail(thing))
        case Item():
            bare = thing.name in gear.ITEMS
            return traits.item_text(thing, "" if bare else f"item {spell(thing)}")
        case Armor() if thing in gear.ARMORS:
            return thing.name
        case Armor():
            tail = f"AC {thing.cushion}" + (f" {thing.weight}" if thing.weight != "light" else "")
            return tail if thing.name == _NAMELESS_ARMOR else spell(thing, tail)
    plain, tail = replace(thing, ability=None), _tail(thing, enemy)
    if plain in gear.WEAPONS and not (enemy and plain == UNARMED):
        return grammar.with_clauses(thing.name, thing.ability)
    nameless = bare and enemy and thing.name == grammar.NAMELESS and not thing.ability
    return grammar.with_clauses(tail if nameless else spell(thing, tail), thing.ability)


def _tail(weapon: DtWeapon, enemy: bool) -> str:
    """Return all that is written of a weapon but its name."""
    words = [
        f"{_damage_label(enemy)} {weapon.damage}",
        weapon.skill if weapon.skill != _usual_skill(weapon.ranged) else "",
        "ranged" if weapon.ranged else ("melee" if weapon.skill == "RWP" else ""),
        weapon.weight if weapon.weight != "medium" else "",
        "versatile" if weapon.versatile else "",
    ]
    return " ".join(filter(None, words))


def _describe(thing: Thing, *, enemy: bool) -> ReadAs:
    match thing:
        case Power() | DtWeapon(power=True):
            return ReadAs("power", thing.name)
        case Ability():
            return grammar.describe_ability(thing)
        case Trait():
            return traits.describe_trait(thing)
        case Item():
            return ReadAs("carried", detail=traits.item_text(thing))
        case Armor():
            name = thing.name if thing.name != _NAMELESS_ARMOR else ""
            return ReadAs("armor", name, f"AC {thing.cushion} {thing.weight}")
    return ReadAs("weapon", thing.name, grammar.with_clauses(_tail(thing, enemy), thing.ability))


def doubts(sheet: DtSheet, *, enemy: bool) -> list[Doubt]:
    return editing.doubts(
        sheet,
        _things(sheet),
        partial(_readings, enemy=enemy),
        partial(_write, enemy=enemy),
        partial(_describe, enemy=enemy),
        EDITOR.rivals,
    )


def _readings(thing: Thing, *, enemy: bool) -> Iterator[tuple[str, Thing]]:
    """Yield all that an unsure thing may be, with labels, the likeliest first."""
    if isinstance(thing, Ability | Power):
        yield "As it is", thing
        return
    if isinstance(thing, Item):
        yield from traits.as_abilities(thing, magic=False)
    name = thing.name
    for listed in gear.WEAPONS:
        strength = f"{_damage_label(enemy)} {listed.damage}"
        if editing.is_kind_of(listed, thing):
            yield f"The game's {listed.name}: {strength}", listed
        elif (
            not isinstance(thing, DtWeapon) and listed.name.split()[-1] == name.split()[-1].lower()
        ):
            yield f"Like the game's {listed.name}: {strength}", replace(listed, name=name)
    carried = ("Just carried", thing if isinstance(thing, Item) else Item(name))
    as_traits = traits.as_traits(name, thing.bonus if isinstance(thing, Trait) else 1)
    like = thing if isinstance(thing, DtWeapon) else grammar.resembled(name, gear.WEAPONS)
    if isinstance(thing, Trait):
        yield from as_traits
    elif not like:
        yield carried
    weapons = [replace(like, name=name)] if like else []
    weapons += [DtWeapon(name=name, damage=like.damage)] if like else []
    weapons += [DtWeapon(name=name, damage=n) for n in (4, 6, 8, 10)]
    weapons += [DtWeapon(name=name, damage=n, ranged=True, skill="RWP") for n in (4, 6, 8)]
    for weapon in weapons:
        reach = "ranged" if weapon.ranged else "melee"
        kind = reach if weapon.weight == "medium" else f"{weapon.weight} {reach}"
        yield f"A {kind} weapon: {_damage_label(enemy)} {weapon.damage}", weapon
    for armor in (Armor(name, 1), Armor(name, 3, "medium"), Armor(name, 6, "heavy")):
        yield f"Armor: AC {armor.cushion}, {armor.weight}", armor
    yield from as_traits
    yield carried


def _grammar(*, enemy: bool) -> grammar.Grammar[Thing]:
    skills = {
        code: f"{name.replace(' ', '[ -]?')}{'?' if name.endswith('s') else ''}|{code}"
        for code, name in SKILLS.items()
    }
    numbers = {
        **grammar.NUMBERS,
        **{code: Number(pattern, high=TOP_RANK) for code, pattern in skills.items()},
        "MWP": Number(skills["MWP"] + "|melee", high=TOP_RANK),
        "RWP": Number(skills["RWP"] + r"|ranged(?! \d+ ?(?:dmg|damage|attack|hp))", high=TOP_RANK),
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
        "profession": {name: f"(?:profession|class):? {name}" for name in gear.PROFESSIONS},
    }
    if enemy:
        # For a character, bare hands are one weapon among others.
        keywords["arms"] = {"no weapon": "unarmed|no weapons?"}
    return grammar.Grammar(
        vocabulary=Vocabulary(numbers, keywords),
        sheet_terms={*SKILLS, "arms", "profession"},
        weapons=_WEAPONS,
        item=partial(_item, enemy=enemy),
        describe=partial(_describe, enemy=enemy),
        foreign=re.compile(
            r"\b(?:base ?dmg|minion|nemesis|adept|expert|master|mundane|masterwork|legendary"
            r"|mild|moderate|severe)\b|(?:sword|axe|bow|dagger|mace|mail|leather) ?\(?\+",
            re.IGNORECASE,
        ),
        hint="This looks like FROTH, but the ruleset is Double Trouble: is that the right one?",
        reserved=lambda thing: (
            names.key(thing.name) in _ARMORS or thing.name.lower().endswith("base")
        ),
        ability=_ability,
        whole_names=() if enemy else _POWERS.keys(),
        bare={} if enemy else {names.key(name): {"profession": name} for name in gear.PROFESSIONS},
    )


_GRAMMARS = {enemy: _grammar(enemy=enemy) for enemy in (False, True)}
EDITOR = editing.Editor(
    grammar=_GRAMMARS.__getitem__,
    default=lambda enemy: DEFAULT_ENEMY if enemy else DEFAULT_CHARACTER,
    build=_build,
    parts=parts,
    kind=lambda thing: "armor" if isinstance(thing, Armor) else None,
)
read = EDITOR.read
