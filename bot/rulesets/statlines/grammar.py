"""A grammar reads what every game's stat lines share: HP, Level, attacks, weapons and traits."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Generic, TypeVar, cast

from msgspec import structs

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.sheet import NAMELESS as NAMELESS
from bot.rulesets.sheet import Ability, Item, Sheet, Trait, Weapon
from bot.rulesets.statlines import clauses, descriptions, guesses, run_ons, traits
from bot.rulesets.statlines.counts import counted, singulars
from bot.rulesets.statlines.stats import ReadAs, Stats
from bot.rulesets.statlines.tokenizer import MOST_PARTS, Number, Part, Unreadable, Vocabulary, merge

Thing = TypeVar("Thing", bound=names.Named)
W = TypeVar("W", bound=Weapon)
# Given a part and all of its line, returns the parts that it stands for.
Completion = Callable[[Part, Sequence[Part]], list[Part]]

_HP = "hp|(?:hit|heart) ?points"
NUMBERS = {
    "HP": Number(f"(?:max )?(?:{_HP}|health)", low=1, unit=_HP, pool=True),
    "Level": Number(r"level|lvl?\.?"),
    "attacks": Number("attacks", 1, limits.ATTACKS, unit="attacks?"),
    "extra attacks": Number("extra attacks?", 0, limits.ATTACKS - 1, unit="extra attacks?"),
}
_ON = "(?:to|on|for) "
KEYWORDS = {
    "grip": {
        "dual": "dual[ -]?wield(?:ing|ed)?",
        "two-handed": "(?:in )?(?:two|2)[ -]?hand(?:ed|s)",
    },
    "use": {
        "melee": f"{_ON}melee(?: attacks?)?|melee (?:attacks|only)",
        "ranged": f"{_ON}ranged(?: attacks?)?|ranged (?:attacks|only)",
        "attack": f"(?:{_ON})?(?:(?:all )?attacks?|offensive (?:actions|rolls))|to hit",
        "defense": f"(?:{_ON})?(?:defen[cs]e|defensive (?:actions|rolls))|{_ON}dodg(?:es?|ing)",
        "instinct": f"(?:{_ON})?instincts?(?: checks)?",
        "all": f"(?:{_ON})?all(?: rolls)?",
        "picked": "(?:when )?picked",
    },
    "obstacle": {"obstacle": "obstacle"},
    "reach": {"ranged": "ranged(?: attack)?", "melee": "melee(?: attack)?"},
}

_DICE = re.compile(r"\b\d*d\d+(?:[+-]\d+)?", re.IGNORECASE)
_GRIPS = {"dual": "dual wield", "two-handed": "two-handed"}


@dataclass(frozen=True)
class Grammar(Generic[Thing]):
    """A grammar reads one game's stat lines."""

    vocabulary: Vocabulary
    # Terms about the whole sheet, beyond those that every game has.
    sheet_terms: Collection[str]
    weapons: Mapping[str, Weapon]
    item: Callable[[Part], Thing]
    describe: Callable[[Thing], ReadAs]
    # What gives away a part written for the other game, and what to say then.
    foreign: re.Pattern[str]
    hint: str
    # Whether a thing's name, written bare, would be looked up and come back as something else.
    reserved: Callable[[Thing], bool] = lambda thing: False
    # The ability as the game has it, or a refusal. It is given whether the ability is a weapon's.
    ability: Callable[[Ability, bool], Ability] = lambda ability, on_weapon: ability
    # Keywords that are known by a word alone, if it is a whole part.
    bare: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The keys of names that are taken whole, though they hold keywords: "Versatile Attack".
    whole_names: Collection[str] = ()
    # The words that make a weapon's name a skill: "Urumi Expert".
    skill_grades: Collection[str] = ()

    @property
    def vitals(self) -> set[str]:
        """Return the terms that are about the whole sheet, and never about a thing on it."""
        return {"HP", "Level", *self.sheet_terms}

    def read(
        self,
        line: str,
        default: str = "",
        *,
        asking: bool = False,
        complete: Completion | None = None,
    ) -> Stats[Thing]:
        """Read a typed line, or `default` if it is empty.

        When `asking`, a name that the game doesn't list is carried and unsure, not refused.
        """
        if len(line) > limits.STAT_LINE:
            raise Refusal(
                f"A stat line can have at most {limits.STAT_LINE:,} characters. Shorten it."
            )
        parts = list(islice(self._split(line), MOST_PARTS + 1))
        if len(parts) > MOST_PARTS:
            raise Refusal(f"A stat line can have at most {MOST_PARTS} parts. Remove some.")
        return self._read(parts or list(self._split(default)), asking, complete)

    def read_written(self, parts: Iterable[str]) -> Stats[Thing]:
        """Read parts that were written from a sheet, which may be more than a line can hold."""
        return self._read([part for text in parts for part in self._split(text)], asking=False)

    def _split(self, line: str) -> Iterator[Part]:
        cut = list(islice(self.vocabulary.split(line), MOST_PARTS + 1))
        # A line with too many is refused, so none may be lost in a description.
        gathered = descriptions.gather(cut, self) if len(cut) <= MOST_PARTS else cut
        for part in (it for whole in gathered for it in run_ons.apart(whole, self)):
            if not (part.literal or part.numbers) and names.key(part.typed) in self.whole_names:
                yield Part(part.typed, part.typed)
                continue
            if not (part.literal or part.marker or part.terms or part.clauses):
                part.keywords = dict(self.bare.get(names.key(part.name), {}))
                part.name = "" if part.keywords else part.name
            if not (part.literal or part.marker) and part.keywords.get("use", "attack") == "attack":
                with _blaming(part):
                    self._take_count(part)
            yield part

    def attempt(self, part: Part) -> tuple[Thing, bool] | None:
        """Return the thing that a part makes by itself, if any, and whether that is a guess."""
        if part.problem:
            return None
        trial = deepcopy(part)
        for term in ("grip", "attacks"):
            trial.keywords.pop(term, None)
            trial.numbers.pop(term, None)
        try:
            if not (part.literal or part.marker):
                self._take_count(trial)
            thing = self._thing(trial, asking=False)
        except Refusal:
            return None
        # Anything can be carried as a guess, so that is no sign of a part.
        return None if isinstance(thing, Item) and trial.unsure else (thing, trial.unsure)

    def lists(self, part: Part) -> bool:
        """Return whether the game knows a part by its name alone."""
        return bool(part.name) and self.attempt(Part(part.name, part.name)) is not None

    def _take_count(self, part: Part) -> None:
        """Read "two daggers" as a dagger, twice, but "dagger (4)" as one if its damage is 4."""
        name, number = guesses.bare_number(part.name) or ("", 0)
        if weapon := self.weapons.get(names.key(name)):
            if number == weapon.damage:
                part.name = name
            if number == weapon.damage or number != 2:
                return
        for name, count in counted(part.name):
            # "The Mace Base DMG 5" is a name.
            if count == 1 and "damage" in part.numbers:
                continue
            for form in (name, *singulars(name)):
                if names.key(form) in self.weapons:
                    part.name = form
                    part.count = limits.within("A count of weapons", count, 1, limits.WEAPONS)
                    return

    def _read(
        self, parts: list[Part], asking: bool, complete: Completion | None = None
    ) -> Stats[Thing]:
        stats: Stats[Thing] = Stats()
        readings = [self._take_sheet_terms(part, stats) for part in parts]
        # Damage first, as it is what makes a weapon for a loose "ranged" to describe.
        for at, part in sorted(enumerate(parts), key=lambda p: "damage" not in p[1].numbers):
            if not part.name and part.terms and (host := self._host(parts, at)):
                readings[at] += _said(part.numbers, part.keywords, f" for {host.name or NAMELESS}")
                with _blaming(part):
                    merge(host.numbers, part.numbers)
                    merge(host.keywords, part.keywords)
                    host.clauses = ", ".join(filter(None, [host.clauses, part.clauses])) or None
                parts[at] = Part(part.typed, problem=part.problem)
        for part, reading in zip(parts, readings, strict=True):
            if not part.problem and (part.name or part.terms or part.clauses or not reading):
                with _blaming(part):
                    meant = complete(part, parts) if complete else [part]
                    reading[:0] = [it for p in meant for it in self._take_items(p, stats, asking)]
            stats.parts.append((part.typed, ", ".join(reading)))
        if causes := self._causes(parts):
            raise Unreadable(causes)
        return stats

    def _take_items(self, part: Part, stats: Stats[Thing], asking: bool) -> list[str]:
        """Add the things that a part names to `stats`, and say how it was read."""
        if part.name and part.numbers.keys() & self.vitals:
            raise Refusal(
                "Put a semicolon between parts, as in “HP 12; dagger; leather”. "
                f"If {names.quoted(part.name)} is the name, give it as the name and not among the "
                "stats."
            )
        grip = part.keywords.pop("grip", None)
        source = replace(part)
        thing = self._thing(part, asking)
        copies = part.count if isinstance(thing, Weapon) else 1
        said = [f"{copies} × {self.describe(thing)}" if copies > 1 else str(self.describe(thing))]
        if grip and isinstance(thing, Weapon) and any(isinstance(t, Weapon) for t in stats.items):
            said.append("stowed: /character wield takes it in two hands")
        elif grip:
            merge(stats.keywords, {"grip": grip})
            said.append(grip)
        stats.items += [thing] * copies
        stats.sources += [source] * copies
        # A medkit is Mundane (+1) as the game lists it. A better one also counts when picked.
        if isinstance(thing, Ability) and (bonus := part.numbers.get("bonus", 1)) != 1:
            stats.items.append(cast(Thing, Trait(thing.name, bonus)))
            stats.sources.append(source)
            said.append(str(self.describe(stats.items[-1])))
        said += [f"only described as “{'. '.join(part.notes)}”"] if part.notes else []
        stats.unsure |= {thing.name} if part.unsure else set()
        return said

    def _thing(self, part: Part, asking: bool) -> Thing:
        if part.purpose:
            return cast(Thing, traits.for_purpose(part))
        if part.clauses is not None or part.marker == "spell":
            return cast(Thing, self._with_clauses(part))
        try:
            # "spell Zap (damage 3)" has always been a weapon, though it may be meant as a spell.
            part.unsure |= not part.literal and guesses.may_be_spell(part)
            return self.item(part)
        except guesses.Unknown:
            carried = asking or guesses.is_consumable(part.name)
            if not carried or self.foreign.search(part.typed):
                raise
        part.unsure = True
        return cast(Thing, traits.item(part))

    def _with_clauses(self, part: Part) -> Weapon | Ability:
        text, spell = part.clauses or "", part.marker == "spell"
        if not part.marker and ("damage" in part.numbers or listed(part, self.weapons)):
            weapon = self.item(part)
            if isinstance(weapon, Weapon):
                ability = self.ability(clauses.read(weapon.name, text, weapon=True), True)
                # A lone "enemy" says nothing that isn't so of any weapon.
                idle = ability == Ability(weapon.name, "enemy")
                return structs.replace(weapon, ability=None if idle else ability)
        if own := self._listed_ability(part):
            return own
        if part.numbers or not part.name:
            raise Refusal(
                "An ability is a name and then its clauses, with every number inside the brackets, "
                "as in “Blessing (ally, +1, 3 rounds)”. A weapon that the game doesn't list needs "
                "its damage before the brackets."
            )
        if spell and not part.literal and (dice := _DICE.search(part.name)):
            example = f"spell {part.name.replace(dice[0], '').strip()} (enemy, damage {dice[0]})"
            raise Refusal(f"Dice go in a clause, as in “{example}”.")
        # Words such as "attack" and "light" are only part of its name.
        name = part.name if not part.keywords else names.clean(clauses.extract(part.typed)[0])
        carried = traits.item(replace(part, name=name)) if not spell else Item(name)
        ability = clauses.read(carried.name if carried.count > 1 else name, text, spell=spell)
        # A potion is used up, and three of them are one ability with three uses.
        consumed = guesses.is_consumable(name) and not (part.literal or spell or ability.limited)
        if (carried.count > 1 or consumed) and not ability.always:
            uses = limits.within("Uses", carried.count * (ability.uses or 1), 1)
            ability = structs.replace(ability, uses=uses)
        return self.ability(ability, False)

    def _listed_ability(self, part: Part) -> Ability | None:
        """Return the game's own, such as the medkit, if the part describes it or only limits it."""
        if part.literal or part.marker or not part.name:
            return None
        own, _ = self.attempt(replace(part, clauses=None)) or (None, False)
        if not isinstance(own, Ability):
            return None
        text = clauses.corrected(clauses.write(own), part.clauses or "")
        if not text or not (part.described or clauses.read(own.name, part.clauses or "").is_story):
            return None
        return clauses.read(own.name, text)

    def _causes(self, parts: list[Part]) -> dict[str, str]:
        causes: dict[str, str] = {}
        for part in parts:
            # A loose "ranged" may be fine once the weapon before it is fixed.
            loose = part.keywords and not (part.name or part.numbers)
            if part.problem and not (loose and causes):
                hint = f"\n{self.hint}" if self.foreign.search(part.typed) else ""
                causes[part.typed] = (guesses.by_the_round(part.typed) or part.problem) + hint
        return causes

    def _take_sheet_terms(self, part: Part, stats: Stats[Thing]) -> list[str]:
        # "Amulet HP 5" is not the sheet's HP, and "spear in two hands" waits for the spear.
        terms = {"attacks", *(() if part.name else (*NUMBERS, "obstacle", *self.sheet_terms))}
        terms |= {"grip"} if not part.name or part.keywords.get("grip") == "dual" else set()
        numbers = {term: part.numbers.pop(term) for term in [*part.numbers] if term in terms}
        keywords = {term: part.keywords.pop(term) for term in [*part.keywords] if term in terms}
        # "Dodge (DGE) 4" says it twice.
        part.keywords = {t: value for t, value in part.keywords.items() if value not in numbers}
        with _blaming(part):
            merge(stats.numbers, numbers)
            merge(stats.keywords, keywords)
        return _said(numbers, keywords)

    def _host(self, parts: list[Part], at: int) -> Part | None:
        """Return the part that a part with no name is about, if any.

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
        """Return whether a part says enough, so that damage after it is something else's."""
        if part.clauses is not None or part.marker:
            return True
        trial = replace(part, keywords={t: v for t, v in part.keywords.items() if t != "grip"})
        try:
            thing = self.item(trial)
        except Refusal:
            return False
        gear = isinstance(thing, Trait) or bool(listed(part, self.weapons)) or self.reserved(thing)
        return bool(part.numbers) or (gear and not trial.unsure)

    def spell(self, item: Thing, *tails: str) -> str:
        """Return the item's name, in quotes unless it is safe without, and the last of `tails`."""
        plain = self.vocabulary.is_plain(item.name) and not guesses.shoots(item.name)
        forms = [item.name, *(name for name, _ in counted(item.name))]
        listed_weapon = any(names.key(form) in self.weapons for form in forms)
        quoted = not plain or listed_weapon or self.reserved(item)
        quoted |= isinstance(item, Ability) and guesses.is_consumable(item.name) and not item.uses
        return " ".join(filter(None, [f'"{item.name}"' if quoted else item.name, *tails[-1:]]))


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


def by_key(things: Iterable[Thing]) -> dict[str, Thing]:
    return {names.key(thing.name): thing for thing in things}


def listed(part: Part, known: Mapping[str, Thing]) -> Thing | None:
    """Return the game's own weapon or armor that a part names, if any."""
    return None if part.literal else known.get(names.key(part.name))


def is_ranged(part: Part, known: Weapon | None) -> bool:
    """Return whether the part or the game's list says ranged. Else guess, and mark it unsure."""
    if (use := part.keywords.get("use", "attack")) not in ("attack", "melee", "ranged"):
        raise Refusal(f"“{use}” doesn't go with a weapon. Remove it, or make it a part of its own.")
    said = {part.keywords.get("reach"), part.keywords.get("use")} & {"melee", "ranged"}
    if len(said) > 1:
        raise Refusal("That gives it as both melee and ranged. Keep one.")
    if said or known:
        return "ranged" in said if said else bool(known and known.ranged)
    guessed = not part.literal and guesses.shoots(part.name)
    part.unsure |= guessed
    return guessed


def resembled(name: str, listed: Iterable[W]) -> W | None:
    """Return the listed weapon whose name is in this one, as "long bow" is in "Elven long bow"."""
    inside = [weapon for weapon in listed if names.key(weapon.name) in names.key(name)]
    return max(inside, key=lambda weapon: len(weapon.name), default=None)


def with_clauses(text: str, ability: Ability | None) -> str:
    """Return a part's text, followed by the brackets of its ability if it has one."""
    said = clauses.write(ability) if ability else ""
    return f"{text} ({said})" if said else text


def describe_ability(ability: Ability) -> ReadAs:
    said = clauses.write(ability) or "the GM says what it does"
    return ReadAs("spell" if ability.spell else "ability", ability.name, said)


def handling(sheet: Sheet) -> list[str]:
    """Return the parts that say how a sheet attacks, if at all."""
    attacks = f"{sheet.attacks} attacks" if sheet.attacks != 1 else None
    return [
        *filter(None, ["obstacle" if sheet.obstacle else None, _GRIPS.get(sheet.grip), attacks])
    ]
