"""What a stat line means in every game: HP, Level, attacks, grip, weapons and traits."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar, cast

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.sheet import Grip, Sheet, Trait, Use, Weapon
from bot.rulesets.statlines.tokenizer import (
    Number,
    Part,
    Unreadable,
    Vocabulary,
    counted,
    merge,
    singulars,
)

Item = TypeVar("Item", bound=names.Named)
W = TypeVar("W", bound=Weapon)

NUMBERS = {
    "HP": Number("(?:max )?(?:hp|hit ?points|health)", low=1, unit="hp|hit ?points", pool=True),
    "Level": Number(r"level|lvl?\.?"),
    "attacks": Number("attacks", 1, limits.ATTACKS, unit="attacks?"),
    "extra attacks": Number("extra attacks?", 0, limits.ATTACKS - 1, unit="extra attacks?"),
}
KEYWORDS = {
    "grip": {
        "dual": "dual[ -]?wield(?:ing|ed)?",
        "two-handed": "(?:in )?(?:two|2)[ -]?hand(?:ed|s)",
    },
    "reach": {"ranged": "ranged(?: attack)?", "melee": "melee(?: attack)?"},
    "use": {
        "attack": "(?:to )?attacks?",
        "defense": "(?:to )?defen[cs]e",
        "instinct": "(?:to )?instincts?",
        "all": "(?:to )?all(?: rolls)?",
        "picked": "(?:when )?picked",
    },
}
# What a weapon is called when only its damage is given.
NAMELESS = "attack"

# Nearly twice what the fullest sheet takes.
_MOST_PARTS = 100
_GRIPS = {"dual": "dual wield", "two-handed": "two-handed"}
_USES: dict[Use, str] = {
    "attack": "on attacks",
    "defense": "on defense",
    "instinct": "on Instinct Checks",
    "all": "on all rolls",
    "picked": "when picked",
}
_HEADINGS: dict[str, Use] = {
    "attack": "attack",
    "instinct": "instinct",
    "condition": "all",
    **dict.fromkeys(["defense", "defence", "armor", "armour"], "defense"),
}
_TELLING_WORDS: dict[Use, re.Pattern[str]] = {
    "attack": re.compile(
        r"\b(?:(?:long|short|great|broad|cross|war|battle)?"
        r"(?:sword|axe|bow|blade|hammer|spear|dagger|mace|club|claw|bite|fang|weapon)s?"
        r"(?:master|wo?man|man|manship|play)?"
        r"|melee|ranged|attacks?|archery?|marksman|brawl(?:er|ing)|fenc(?:er|ing))\b"
    ),
    "defense": re.compile(
        r"\b(?:armou?r(?:ed)?|shield(?:ed|s|master)?|(?:chain|ring|scale|plate)?mail|leathers?"
        r"|(?:breast)?plate|helm(?:et)?|buckler|skin|scales|(?<=\w )hide|dodg(?:e|ing)|parry"
        r"|defen[cs]e)\b"
    ),
    "instinct": re.compile(r"\binstincts?\b"),
}
# These only choose the advice in a refusal.
_MORE_WEAPONS = re.compile(
    r"(?:sword|axe|bow|staff|knife|knives)s?\b|\b(?:halberd|pike|lance|glaive|javelin|trident|flail"
    r"|maul|morning ?star|scimitar|sab(?:er|re)|cutlass|katana|rapier|scythe|sickle|whip|sling|dart"
    r"|hatchet|cudgel|pistol|musket|gun|wand|talon|tusk|sting)s?\b"
)
_MORE_ARMOR = re.compile(r"\b(?:hide|padded|splint|chain|gambeson|cuirass|hauberk|brigandine)\b")
_LONGEST_EXAMPLE = 24
_NEEDS_NO_QUOTES = re.compile(r"[\w '’-]+")


@dataclass
class Stats(Generic[Item]):
    """A stat line, read: what it says of the whole sheet, and the things that it lists."""

    numbers: dict[str, int] = field(default_factory=dict)
    keywords: dict[str, str] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)

    @property
    def level(self) -> int:
        return self.numbers.get("Level", 1)

    @property
    def attacks(self) -> int:
        attacks = self.numbers.get("attacks", 1) + self.numbers.get("extra attacks", 0)
        return limits.within("Attacks", attacks, 1, limits.ATTACKS)

    @property
    def grip(self) -> Grip:
        return cast(Grip, self.keywords.get("grip", "single"))

    @property
    def traits(self) -> tuple[Trait, ...]:
        traits = tuple(item for item in self.items if isinstance(item, Trait))
        _at_most(limits.TRAITS, "traits", traits)
        return traits


@dataclass(frozen=True)
class Grammar(Generic[Item]):
    """One game's way with stat lines."""

    vocabulary: Vocabulary
    # Terms about the whole sheet, beyond those that every game has.
    sheet_terms: Collection[str]
    weapons: Mapping[str, Weapon]
    item: Callable[[Part], Item]
    describe: Callable[[Item], str]
    # What gives away a part written for the other game, and what to say then.
    foreign: re.Pattern[str]
    hint: str

    def read(self, line: str, default: str) -> Stats[Item]:
        if len(line) > limits.STAT_LINE:
            raise Refusal(
                f"A stat line can have at most {limits.STAT_LINE:,} characters. Shorten it."
            )
        parts = list(islice(self._split(line), _MOST_PARTS + 1))
        return self._read(parts or list(self._split(default)))

    def _split(self, line: str) -> Iterator[Part]:
        for part in self.vocabulary.split(line):
            if not part.literal and part.keywords.get("use", "attack") == "attack":
                with _blaming(part):
                    self._take_count(part)
            yield part

    def _take_count(self, part: Part) -> None:
        """Read "two daggers" as a dagger, twice."""
        for name, count in counted(part.name):
            # "The Mace Base DMG 5" is a name.
            if count == 1 and "damage" in part.numbers:
                continue
            for form in (name, *singulars(name)):
                if names.key(form) in self.weapons:
                    part.name = form
                    part.count = limits.within("A count of weapons", count, 1, limits.WEAPONS)
                    return

    def _read(self, parts: list[Part]) -> Stats[Item]:
        if len(parts) > _MOST_PARTS:
            raise Refusal(f"A stat line can have at most {_MOST_PARTS} parts. Remove some.")
        stats: Stats[Item] = Stats()
        readings = [self._take_sheet_terms(part, stats) for part in parts]
        # Damage first, as it is what makes a weapon for a loose "ranged" to describe.
        for at, part in sorted(enumerate(parts), key=lambda p: "damage" not in p[1].numbers):
            if not part.name and part.terms and (host := self._host(parts, at)):
                readings[at] += _said(part.numbers, part.keywords, f" for {host.name or NAMELESS}")
                with _blaming(part):
                    merge(host.numbers, part.numbers)
                    merge(host.keywords, part.keywords)
                parts[at] = Part(part.typed, problem=part.problem)
        for part, reading in zip(parts, readings, strict=True):
            if not part.problem and (part.name or part.terms or not reading):
                with _blaming(part):
                    items = self._items(part)
                    stats.items += items
                    reading.append(
                        (f"{len(items)} × " if len(items) > 1 else "") + self.describe(items[0])
                    )
            stats.parts.append((part.typed, ", ".join(reading)))
        if causes := self._causes(parts):
            raise Unreadable(causes)
        return stats

    def _items(self, part: Part) -> list[Item]:
        if part.name and part.numbers.keys() & {"HP", "Level"}:
            raise Refusal(
                f"If {names.quoted(part.name)} is the name, give it as the name and not among the "
                "stats. If not, set it apart with semicolons."
            )
        item = self.item(part)
        return [item] * (part.count if isinstance(item, Weapon) else 1)

    def _causes(self, parts: list[Part]) -> dict[str, str]:
        causes: dict[str, str] = {}
        for part in parts:
            # A loose "ranged" may be fine once the weapon before it is fixed.
            loose = part.keywords and not (part.name or part.numbers)
            if part.problem and not (loose and causes):
                hint = f"\n{self.hint}" if self.foreign.search(part.typed) else ""
                causes[part.typed] = part.problem + hint
        return causes

    def _take_sheet_terms(self, part: Part, stats: Stats[Item]) -> list[str]:
        # "Amulet HP 5" is not the sheet's HP, but "spear in two hands" is its grip.
        terms = {"grip", "attacks", *(() if part.name else (*NUMBERS, *self.sheet_terms))}
        numbers = {term: part.numbers.pop(term) for term in [*part.numbers] if term in terms}
        keywords = {term: part.keywords.pop(term) for term in [*part.keywords] if term in terms}
        # "Dodge (DGE) 4" says it twice.
        part.keywords = {t: value for t, value in part.keywords.items() if value not in numbers}
        with _blaming(part):
            merge(stats.numbers, numbers)
            merge(stats.keywords, keywords)
        return _said(numbers, keywords)

    def _host(self, parts: list[Part], at: int) -> Part | None:
        """The part that a part with no name is about, if any.

        In "Brave, +3, instinct" and "Firebolt, ST 6" it is the one just before. In "HP 8, ranged,
        damage 3" and "long sword, leather, ST 9" it is the nearest weapon.
        """
        loose, before = parts[at], [part for part in parts[:at] if part.name or part.terms]
        if loose.terms <= {"use", "bonus", "grade"}:
            return before[-1] if before and before[-1].name else None
        if "damage" in loose.numbers and before and not self._stands_alone(before[-1]):
            return before[-1] if before[-1].name else None
        for part in [*reversed(before), *parts[at + 1 :]]:
            if "damage" in part.numbers:
                if not loose.numbers:
                    return part
            elif loose.numbers.keys() <= {"damage", "bonus"} and listed(part, self.weapons):
                return part
        return None

    def _stands_alone(self, part: Part) -> bool:
        try:
            self.item(part)
        except Refusal:
            return False
        return True

    def spell(self, item: Item, *tails: str) -> str:
        """The item's name and the first of `tails` that reads back as it. The last always must."""
        plain = [f"{item.name} {tail}".strip() for tail in tails]
        for text in plain if _NEEDS_NO_QUOTES.fullmatch(item.name) else ():
            with suppress(Refusal):
                if [not p.problem and self._items(p) for p in self._split(text)] == [[item]]:
                    return text
        return f'"{item.name}" {tails[-1]}'


@contextmanager
def _blaming(part: Part) -> Iterator[None]:
    """Note a refusal against the part and go on, so that one reply can name them all."""
    try:
        yield
    except Refusal as cause:
        part.problem = part.problem or str(cause)


def _said(numbers: Mapping[str, int], keywords: Mapping[str, str], end: str = "") -> list[str]:
    terms = [f"{term} {number}" for term, number in numbers.items()]
    terms += [_GRIPS.get(value, value) for value in keywords.values()]
    return [", ".join(terms) + end] if terms else []


def by_key(things: Iterable[Item]) -> dict[str, Item]:
    return {names.key(thing.name): thing for thing in things}


def listed(part: Part, known: Mapping[str, Item]) -> Item | None:
    """The game's own weapon or armor that a part names."""
    return None if part.literal else known.get(names.key(part.name))


def only(part: Part, what: str, *terms: str) -> None:
    """Refuse a part that says more than `terms`, so that nothing typed is quietly dropped."""
    if extra := sorted(part.terms - set(terms)):
        shown = part.keywords.get(extra[0], extra[0])
        raise Refusal(f"“{shown}” doesn't go with {what}. Remove it, or make it a part of its own.")


def unknown(
    part: Part, known: Sequence[names.Named], *, damage: str, armor: Sequence[str]
) -> Refusal:
    """Advice to fit what the part sounds like. `damage` and `armor` are what follows a name."""
    examples = f"“Claws {damage}”, “Scales {armor[0]}” or “Brave (+1)”"
    if not part.name:
        return Refusal(f"It belongs to no weapon or trait. Give it a name, as in {examples}.")
    name, _ = next(counted(part.name), (part.name, 1))
    near = names.similar(name, known)[:3]
    lead = f"Did you mean {names.listed(near, 'or')}? If not," if near else "It isn't listed, so"
    words, shown = name.lower(), name if len(name) <= _LONGEST_EXAMPLE else "…"
    if _TELLING_WORDS["defense"].search(words) or _MORE_ARMOR.search(words):
        ways = " or ".join(f"“{shown} {tail}”" for tail in armor)
        return Refusal(f"{lead} say how much it protects, as in {ways}.")
    if _TELLING_WORDS["attack"].search(words) or _MORE_WEAPONS.search(words):
        weapons = [thing for thing in known if isinstance(thing, Weapon)]
        own = f"\nThis game's weapons are {names.listed(weapons, most=len(weapons))}."
        return Refusal(f"{lead} give its damage, as in “{shown} {damage}”.{own * (not near)}")
    return Refusal(f"{lead} give it a number, as in {examples}.")


def trait(part: Part, bonus: int, use: Use | None = None) -> Trait:
    """A trait's use is the word after it, or its heading, or `use`, or what its name suggests."""
    only(part, "a trait", "bonus", "use", "grade")
    hinted = [use for use, words in _TELLING_WORDS.items() if words.search(part.name.lower())]
    guess = hinted[0] if len(hinted) == 1 else "picked"
    chosen = part.keywords.get("use") or _HEADINGS.get(part.heading) or use or guess
    return Trait(part.name, bonus, cast(Use, chosen))


def describe_trait(trait: Trait) -> str:
    return f"trait {trait.name}: {trait.bonus:+} {_USES[trait.use]}"


def trait_tail(trait: Trait) -> str:
    return f"({trait.bonus:+}) {trait.use}"


def weapon_list(weapons: Iterable[W], unarmed: W) -> tuple[W, ...]:
    """The weapons of a sheet: at least one, and bare hands no more than once."""
    kept: list[W] = []
    for weapon in weapons:
        if weapon != unarmed or unarmed not in kept:
            kept.append(weapon)
    _at_most(limits.WEAPONS, "weapons", [weapon for weapon in kept if weapon != unarmed])
    return tuple(kept) or (unarmed,)


def _at_most(limit: int, what: str, things: Sequence[names.Named]) -> None:
    if len(things) > limit:
        raise Refusal(
            f"A sheet can have at most {limit} {what}, and {names.quoted(things[limit].name)} "
            "is one too many. Remove some."
        )


def handling(sheet: Sheet) -> list[str]:
    """The parts that say how a sheet's weapons are used."""
    grip = [_GRIPS[sheet.grip]] if sheet.grip in _GRIPS else []
    return grip + ([f"{sheet.attacks} attacks"] if sheet.attacks != 1 else [])
