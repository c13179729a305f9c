"""This module reads and writes FROTH's stat lines: `Level 1 - HP 11; long sword; chainmail +1`."""

import re
from collections.abc import Iterator
from typing import Literal, cast

from msgspec.structs import replace

from bot import names
from bot.refusal import Refusal
from bot.rulesets.froth import gear
from bot.rulesets.froth.gear import GRADES
from bot.rulesets.froth.sheet import UNARMED, FrothSheet, FrothWeapon, check_grip, hit_points
from bot.rulesets.protocol import Doubt, SheetPart
from bot.rulesets.sheet import SEVERITIES, Ability, Item, Trait, Use
from bot.rulesets.statlines import clauses, editing, grammar, guesses, traits
from bot.rulesets.statlines.stats import ReadAs, Stats, weapon_list
from bot.rulesets.statlines.tokenizer import Number, Part, Vocabulary, only

Thing = FrothWeapon | Trait | Item | Ability

DEFAULT_CHARACTER = "Level 1; short sword"
DEFAULT_ENEMY = "Level 1"

KNOWN = grammar.by_key(gear.WEAPONS)
_WEAPONS = {
    **KNOWN,
    **{grade + key: weapon for grade in GRADES for key, weapon in KNOWN.items()},
    names.key("no weapon"): UNARMED,
}
_ENDS = ("", "armor", "armour")
_ARMOR = {names.key(name + end): name for name in gear.ARMOR for end in _ENDS}
_ARMOR |= {names.key(short + end): name for short, name in gear.SHORT_ARMOR for end in _ENDS}
_ITEMS = {names.key(name): name for name in (*gear.ITEMS, *gear.USABLE)}
_SKILLS = {names.key(name): use for name, use in gear.SKILLS.items()}
_LISTED: list[names.Named] = [*gear.WEAPONS, *map(names.Name, (*gear.ARMOR, *gear.SKILLS))]
_LEADING_GRADE = re.compile(r"\w+ (?!(?:of|at|in|with)\b)(?=\w)", re.IGNORECASE)
_TIER = re.compile(r"\b(minion|nemesis)\b", re.IGNORECASE)
_TIER_IN_NAME = re.compile(rf"{_TIER.pattern}[\W\d]*$", re.IGNORECASE)


def _build(stats: Stats[Thing], enemy: bool) -> FrothSheet:
    tier = cast(Literal["minion", "nemesis"] | None, stats.keywords.get("tier"))
    weapons = weapon_list((w for w in stats.items if isinstance(w, FrothWeapon)), UNARMED)
    check_grip(weapons, stats.grip)
    return FrothSheet(
        max_hp=stats.numbers.get("HP", hit_points(stats.level, tier)),
        level=stats.level,
        tier=tier,
        attacks=stats.attacks,
        grip=stats.grip,
        weapons=weapons,
        traits=stats.traits,
        items=stats.carried,
        abilities=stats.abilities,
        obstacle=stats.is_obstacle(enemy),
        unsure=tuple(sorted(stats.unsure)),
    )


def implied(name: str, line: str) -> str:
    """Return the line with the tier that an enemy's name gives, as in "Goblin Minion"."""
    tier = _TIER_IN_NAME.search(name)
    return f"{line}\n{tier[1].lower()}" if tier and not _TIER.search(line) else line


def _item(part: Part) -> Thing:
    if part.marker:
        return traits.item(part)
    grade = _grade(part)
    bonus = part.numbers.get("bonus", (GRADES | gear.SUPERPOWER_GRADES).get(grade))
    known = _listed_weapon(part, grade)
    if grade in GRADES and bonus == GRADES[grade]:
        _drop_leading_grade(part, grade)
    if known or "damage" in part.numbers:
        # An "Expert bow" may as well be a skill.
        part.unsure |= bool(known) and grade in gear.SKILL_GRADES
        return _weapon(part, known, bonus or 0)
    use = "all" if grade in SEVERITIES else _listed_use(part)
    if bonus is None and (carried := traits.listed_item(part, _ITEMS)):
        return _usable(carried)
    if bonus and gear.identity(part.name) in gear.USABLE and _says_only_its_grade(part):
        part.numbers["bonus"] = bonus
        return _usable(Item(gear.identity(part.name)))
    if bonus is None and use and use != "all":
        # The game gives armor and skills no bonus but their grade's, and the lowest is +1.
        bonus, part.unsure = 1, True
    if bonus is None or not part.name:
        raise guesses.unknown(part, _LISTED, damage="Base DMG 2", armor=["(+1) defense"])
    return traits.trait(part, bonus, use, skill=grade in gear.SKILL_GRADES, grade=grade)


def _says_only_its_grade(part: Part) -> bool:
    return not part.literal and part.terms <= {"bonus", "grade"}


def _usable(item: Item) -> Item | Ability:
    """Return an item as an ability if the game gives it a use, as it does the medkit."""
    if item.name not in gear.USABLE:
        return item
    ability = clauses.read(item.name, gear.USABLE[item.name])
    return replace(ability, uses=ability.uses * item.count)


def _listed_weapon(part: Part, grade: str) -> FrothWeapon | None:
    """Return the game's weapon that a part names.

    "staff (+1) defense" and "Sword Expert" name none.
    """
    if part.literal:
        return None
    if "damage" not in part.numbers and (
        part.keywords.get("use", "attack") != "attack"
        or part.heading == "skill"
        or (grade in gear.SKILL_GRADES and not part.name.lower().startswith(grade))
    ):
        return None
    return _WEAPONS.get(names.key(part.name)) or KNOWN.get(gear.identity(part.name))


def _weapon(part: Part, known: FrothWeapon | None, bonus: int) -> FrothWeapon:
    only(part, "a weapon", "damage", "bonus", "grade", "reach", "use")
    damage = part.numbers.get("damage", known.damage if known else 0)
    name = known.name if known and known.damage == damage else part.name or grammar.NAMELESS
    ranged = grammar.is_ranged(part, known)
    return FrothWeapon(name=name, damage=damage, ranged=ranged, bonus=bonus)


def _listed_use(part: Part) -> Use | None:
    key = "" if part.literal else gear.identity(part.name)
    return "defense" if key in _ARMOR else "picked" if key in _ITEMS else _SKILLS.get(key)


def _grade(part: Part) -> str:
    """Return the grade that a part gives, after its name or as the name's first or last word."""
    words = [] if part.literal else part.name.lower().replace("(", " ").strip(")").split()
    found = [part.keywords.get("grade", ""), *words[:1], *words[-1:]]
    graded = [word for word in found if word in GRADES]
    superpower = [word for word in found if word in gear.SUPERPOWER_GRADES and len(words) > 1]
    return next(iter(graded + superpower), "")


def _drop_leading_grade(part: Part, grade: str) -> None:
    """Shorten an Adept Swordmaster's name to Swordmaster. A Master of Disguise stays whole."""
    found = None if part.literal else _LEADING_GRADE.match(part.name)
    if found and found[0].strip().lower() == grade:
        part.name = names.clean(part.name[found.end() :])


def _things(sheet: FrothSheet) -> list[Thing]:
    weapons = () if sheet.weapons == (UNARMED,) else sheet.weapons
    return [*weapons, *sheet.traits, *sheet.abilities, *sheet.items]


def parts(sheet: FrothSheet) -> list[SheetPart]:
    found = [SheetPart("Level", f"Level {sheet.level}")]
    found += [SheetPart(sheet.tier, sheet.tier)] if sheet.tier else []
    # Left out when it is the usual, so that it follows an edit of the Level.
    if sheet.max_hp != hit_points(sheet.level, sheet.tier):
        found.append(SheetPart("HP", f"HP {sheet.max_hp}"))
    return (
        found + editing.named_parts(sheet, _things(sheet), _write) + editing.handling_parts(sheet)
    )


def write(sheet: FrothSheet) -> str:
    return "; ".join(part.text for part in parts(sheet))


def _write(thing: Thing) -> str:
    if isinstance(thing, Ability):
        name = _GRAMMAR.spell(thing)
        return grammar.with_clauses(f"spell {name}" if thing.spell else name, thing)
    if isinstance(thing, Trait):
        return _GRAMMAR.spell(thing, traits.trait_tail(thing))
    if isinstance(thing, Item):
        bare = thing.name in gear.ITEMS
        return traits.item_text(thing, "" if bare else f"item {_GRAMMAR.spell(thing)}")
    return grammar.with_clauses(_write_weapon(thing), thing.ability)


def _write_weapon(thing: FrothWeapon) -> str:
    bonus = f"({thing.bonus:+}) " if thing.bonus else ""
    known = KNOWN.get(names.key(thing.name))
    if known == FrothWeapon(name=thing.name, damage=thing.damage, ranged=thing.ranged):
        return f"{thing.name} {bonus}".strip()
    tail = f"{bonus}Base DMG {thing.damage}"
    return _GRAMMAR.spell(thing, f"{tail} ranged" if thing.ranged else tail)


def _describe(thing: Thing) -> ReadAs:
    if isinstance(thing, Ability):
        return grammar.describe_ability(thing)
    if isinstance(thing, Trait):
        return traits.describe_trait(thing)
    if isinstance(thing, Item):
        return ReadAs("carried", detail=traits.item_text(thing))
    bonus = f", {thing.bonus:+} to hit" if thing.bonus else ""
    detail = grammar.with_clauses(f"Base DMG {thing.damage}{bonus}", thing.ability)
    return ReadAs("ranged weapon" if thing.ranged else "weapon", thing.name, detail)


def doubts(sheet: FrothSheet, *, enemy: bool) -> list[Doubt]:
    return editing.doubts(sheet, _things(sheet), _readings, _write, _describe, EDITOR.rivals)


def _readings(thing: Thing) -> Iterator[tuple[str, Thing]]:
    """Yield all that an unsure thing may be, with labels, the likeliest first."""
    if isinstance(thing, Ability):
        yield "As it is", thing
        return
    if not isinstance(thing, Trait):
        yield from traits.as_abilities(thing, magic=True)
    name, bonus = thing.name, 0 if isinstance(thing, Item) else thing.bonus
    carried = ("Just carried", thing if isinstance(thing, Item) else Item(name))
    if isinstance(thing, Trait) and _listed_use(Part(name, name)):
        grades = gear.SKILL_GRADES if gear.identity(name) in _SKILLS else gear.ITEM_GRADES
        yield from ((f"{g.title()} ({n:+})", Trait(name, n, thing.use)) for g, n in grades.items())
        yield carried
        return
    like = thing if isinstance(thing, FrothWeapon) else grammar.resembled(name, gear.WEAPONS)
    ability = thing.ability if isinstance(thing, FrothWeapon) else None
    weapons = [(like.damage, like.ranged), (like.damage, not like.ranged)] if like else []
    weapons += [(damage, ranged) for ranged in (False, True) for damage in range(1, 5)]
    if isinstance(thing, Item) and not like:
        yield carried
    for damage, ranged in weapons:
        label = f"A {'ranged' if ranged else 'melee'} weapon: Base DMG {damage}"
        yield (
            label,
            FrothWeapon(name=name, damage=damage, ranged=ranged, bonus=bonus, ability=ability),
        )
    yield from traits.as_traits(name, bonus or 1)
    yield carried


def _ability(ability: Ability, on_weapon: bool) -> Ability:
    """Return the ability, unless its skill is a slip for a listed one. Any other can be rolled."""
    if ability.roll and names.key(ability.roll) not in _SKILLS:
        for skill in gear.SKILLS:
            if guesses.is_typo(ability.roll, skill):
                raise Refusal(f"{names.quoted(ability.roll)} is no skill. Did you mean {skill}?")
    return ability


def _reserved(thing: Thing) -> bool:
    if (
        isinstance(thing, Ability)
        and thing.is_story
        and traits.listed_item(Part("", thing.name), _ITEMS)
    ):
        return True
    return not isinstance(thing, Item) and _grade(Part("", thing.name)) != ""


def _kind(thing: Thing) -> str | None:
    worn = isinstance(thing, Trait) and _ARMOR.get(gear.identity(thing.name)) in gear.WORN_ARMOR
    return "armor" if worn else None


_GRAMMAR: grammar.Grammar[Thing] = grammar.Grammar(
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
    reserved=_reserved,
    ability=_ability,
    skill_grades=gear.SKILL_GRADES,
)
EDITOR = editing.Editor(
    grammar=lambda enemy: _GRAMMAR,
    default=lambda enemy: DEFAULT_ENEMY if enemy else DEFAULT_CHARACTER,
    build=_build,
    parts=parts,
    kind=_kind,
    identity=gear.identity,
)
read = EDITOR.read
