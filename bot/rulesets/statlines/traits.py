"""Every game's stat lines read and write traits and carried items alike."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from bot import limits, names
from bot.rulesets.sheet import Ability, Item, Reach, Trait, Use, Weapon
from bot.rulesets.statlines import clauses, guesses, money
from bot.rulesets.statlines.counts import counted, is_countable, is_measure, singulars
from bot.rulesets.statlines.stats import ReadAs
from bot.rulesets.statlines.tokenizer import Part, only

_USES: dict[tuple[Use, Reach | None], str] = {
    ("picked", None): "when picked",
    ("attack", "melee"): "on melee attacks",
    ("attack", "ranged"): "on ranged attacks",
    ("attack", None): "on attacks",
    ("defense", None): "on defense",
    ("instinct", None): "on Instinct Checks",
    ("all", None): "on all rolls",
}
_POTIONS = {
    "Heals 5 HP": "heal 5",
    "Heals 1d6+1 HP": "heal 1d6+1",
    "Heals 10 HP": "heal 10",
    "Cures a harmful effect": "cures",
    "Helps for 3 rounds": "helped, 3 rounds",
    "Deals 4 damage to an enemy": "damage 4",
}
_TERMS = ("bonus", "use", "grade")
_ATTACK_TERMS = (*_TERMS, "reach")
_LEADS_TO_PURPOSE = re.compile(r"^(?:bonus )?(?:for|to|on) ", re.IGNORECASE)
_HEADINGS: dict[str, Use] = {
    "attack": "attack",
    "instinct": "instinct",
    "condition": "all",
    **dict.fromkeys(["defense", "defence", "armor", "armour"], "defense"),
}


def trait(
    part: Part, bonus: int, use: Use | None = None, *, skill: bool = False, grade: str = ""
) -> Trait:
    """Read a trait. Its use is the word after it, its heading, `use`, or what its name suggests.

    The part is marked unsure if nothing says, if only a word inside its name does (its `grade`
    aside), or if it may be a weapon and not a `skill`.
    """
    typed, hint = part.keywords.get("use"), guesses.use(part.name)
    only(part, "a trait", *(_ATTACK_TERMS if hint in ("attack", None) else _TERMS))
    if typed in ("melee", "ranged"):
        return Trait(part.name, bonus, "attack", cast(Reach, typed))
    reach = cast(Reach | None, part.keywords.get("reach"))
    if typed:
        only(part, f"“{typed}”", *(_ATTACK_TERMS if typed == "attack" else _TERMS))
        return Trait(part.name, bonus, cast(Use, typed), reach)
    told: Use | None = "attack" if reach else _HEADINGS.get(part.heading) or use
    chosen = told or hint
    skill = skill or part.heading == "skill" or guesses.is_attack_skill(part.name)
    part.unsure |= not (told or (hint and guesses.is_only_a_use(part.name, grade)))
    part.unsure |= chosen == "attack" and not (use or skill)
    reach = reach or (guesses.reach(part.name) if chosen == "attack" else None)
    return Trait(part.name, bonus, chosen or "picked", reach)


def for_purpose(part: Part) -> Trait:
    """Read "Gecko Pads +2 for climbing" as "Gecko Pads (climbing)", which counts when picked."""
    purpose = _LEADS_TO_PURPOSE.sub("", part.purpose)
    name = f"{part.name} ({purpose})" if part.name else purpose
    named = replace(part, name=names.clean(name), purpose="")
    if "use" in part.keywords:
        return trait(named, part.numbers["bonus"])
    only(part, "a bonus for one purpose", "bonus", "grade")
    # It may be meant for all such rolls, or be a weapon or armor with a note.
    use = guesses.use(purpose)
    part.unsure |= bool(use or guesses.use(part.name) or guesses.shoots(part.name))
    reach = guesses.reach(purpose) if use == "attack" else None
    return Trait(named.name, part.numbers["bonus"], use or "picked", reach)


def item(part: Part) -> Item:
    """Read something carried.

    "20 arrows", "50 gold" and "potion x2" hold a count, but "50 ft rope" doesn't.
    """
    if part.literal or part.count > 1:
        return Item(part.name, part.count)
    counts = (it for it in counted(part.name) if _is_count(part.name, *it))
    name, count = money.sum_in(part.name) or next(counts, (part.name, 1))
    return Item(name, limits.within("A count", count, 1))


def _is_count(phrase: str, name: str, count: int) -> bool:
    """Return whether the number in a phrase says how many there are of `name`."""
    before = phrase.removesuffix(name).rstrip().lower()
    if not phrase.endswith(name) or before.endswith(("x", "×")):
        return True
    if before[-1].isdigit() and 0 < count <= limits.NUMBER:
        return is_countable(name) or (count == 1 and not is_measure(name))
    # A number in words, or one that no count could be, is more often part of a name: Two Step.
    return count == 1 or name.endswith("s")


def listed_item(part: Part, known: Mapping[str, str]) -> Item | None:
    """Return the money or the game's own item, singular or plural, in a part with no terms."""
    if part.literal or part.terms or not part.name:
        return None
    typed = item(part)
    if money.is_money(typed.name):
        return typed
    listed = (known.get(names.key(form)) for form in (typed.name, *singulars(typed.name)))
    return next((Item(name, typed.count) for name in listed if name), None)


def describe_trait(trait: Trait) -> ReadAs:
    return ReadAs("trait", trait.name, f"{trait.bonus:+} {_USES[trait.use, trait.reach]}")


def trait_tail(trait: Trait) -> str:
    return f"({trait.bonus:+}) {_USES[trait.use, trait.reach] if trait.reach else trait.use}"


def item_text(item: Item, name: str = "") -> str:
    return (name or item.name) + (f" x{item.count}" if item.count > 1 else "")


def as_abilities(thing: Item | Weapon, *, magic: bool) -> Iterator[tuple[str, Ability]]:
    """Yield what a potion may do, or the spell that a weapon may be, each with a label."""
    if isinstance(thing, Weapon):
        if magic and thing.name.lower().startswith("spell ") and thing.damage:
            spell = clauses.read(thing.name[6:], f"damage {thing.damage}", spell=True)
            yield f"A spell that deals {thing.damage}", spell
        return
    for label, text in _POTIONS.items() if guesses.is_consumable(thing.name) else ():
        yield label, clauses.read(thing.name, f"{text}, {thing.count} uses")


def as_traits(name: str, bonus: int) -> Iterator[tuple[str, Trait]]:
    """Yield a trait for each use that it could have, with a label for a picker."""
    for (use, reach), words in _USES.items():
        kind = "Armor or a skill" if use == "defense" else "A skill"
        yield f"{kind}: {bonus:+} {words}", Trait(name, bonus, use, reach)
