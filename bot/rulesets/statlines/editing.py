"""An editor makes whole sheets from stat lines, adds parts to them, and takes parts out."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from bot import limits, names
from bot.refusal import Choice, Refusal
from bot.rulesets.protocol import Doubt, Reading, SheetPart
from bot.rulesets.sheet import Ability, Item, Sheet, Trait, Weapon
from bot.rulesets.statlines import guesses
from bot.rulesets.statlines.corrections import Corrector
from bot.rulesets.statlines.grammar import NAMELESS, Completion, Grammar, handling
from bot.rulesets.statlines.stats import ReadAs, Stats
from bot.rulesets.statlines.traits import trait_tail

S = TypeVar("S", bound=Sheet)

_SAME_KIND = {"attacks": "extra attacks", "extra attacks": "attacks"}
_WHAT_IS = {
    "weapon": "What is {name}? For now: a weapon, {detail}.",
    "ranged weapon": "What is {name}? For now: a ranged weapon, {detail}.",
    "armor": "What is {name}? For now: armor, {detail}.",
    "trait": "What is {name}? For now: a trait, {detail}.",
    "ability": "What is {name}? For now: an ability, {detail}.",
    "spell": "What is {name}? For now: a spell, {detail}.",
    "power": "What is {name}? For now: a power.",
    "carried": "What is {name}? For now it is only carried.",
}


@dataclass(frozen=True)
class Editor(Generic[S]):
    """An editor supplies the stat line members of `Ruleset`, for a game that has a `Grammar`."""

    # Each of these three is given whether the sheet is an enemy's.
    grammar: Callable[[bool], Grammar[Any]]
    default: Callable[[bool], str]
    build: Callable[[Stats[Any], bool], S]
    parts: Callable[[S], Sequence[SheetPart]]
    # Things of one kind replace each other, as one armor does another. Most have no kind.
    kind: Callable[[Any], str | None]
    # A name without the words that only grade it.
    identity: Callable[[str], str] = names.key

    def read(self, line: str, *, enemy: bool) -> Reading[S]:
        stats = self.grammar(enemy).read(line, self.default(enemy))
        return Reading(self.build(stats, enemy), tuple(stats.parts))

    def amend(self, sheet: S | None, line: str, *, enemy: bool) -> Reading[S]:
        return self._amend(sheet, line, enemy)

    def correct(self, sheet: S, line: str, *, enemy: bool) -> Reading[S]:
        stats = self._stats(self.parts(sheet), enemy)
        corrector = Corrector(self.grammar(enemy), stats, self.identity)
        return self._amend(sheet, line, enemy, corrector.complete)

    def rivals(self, trait: Trait, things: Iterable[Any]) -> list[Trait]:
        """Return the traits that are this one over again or of its kind, itself among them."""

        def role(it: Trait) -> object:
            return self.kind(it) or self.identity(it.name), it.use, it.reach

        return [it for it in things if isinstance(it, Trait) and role(it) == role(trait)]

    def _doubt_rivals(self, typed: Stats[Any]) -> None:
        """Ask once about traits that would add up, unless each name is in quotes."""
        for thing, part in zip(typed.items, typed.sources, strict=True):
            # Conditions, which count for all rolls, do add up.
            if isinstance(thing, Trait) and thing.use != "all" and not part.literal:
                *others, last = self.rivals(thing, typed.items)
                if others:
                    typed.unsure = typed.unsure - {it.name for it in others} | {last.name}

    def _amend(
        self, sheet: S | None, line: str, enemy: bool, complete: Completion | None = None
    ) -> Reading[S]:
        default = "" if sheet else self.default(enemy)
        typed = self.grammar(enemy).read(line, default, asking=True, complete=complete)
        self._doubt_rivals(typed)
        if sheet is None:
            return Reading(self.build(typed, enemy), tuple(typed.parts))
        stats = self._stats(self.parts(sheet), enemy)
        for term in typed.numbers.keys() & _SAME_KIND:
            stats.numbers.pop(_SAME_KIND[term], None)
        stats.numbers |= typed.numbers
        stats.keywords |= typed.keywords
        _recount(typed, sheet)
        stats.items = self._merged(stats, typed.items)
        kept = {thing.name for thing in stats.items} - {thing.name for thing in typed.items}
        stats.unsure = stats.unsure & kept | typed.unsure
        build = self.build if "grip" in typed.keywords else self._build_with_any_grip
        return Reading(replace(build(stats, enemy), xp=sheet.xp), tuple(typed.parts))

    def without(self, sheet: S, parts: Collection[SheetPart], *, enemy: bool) -> S:
        kept = list(self.parts(sheet))
        for part in parts:
            # Of two daggers, the later one.
            del kept[len(kept) - 1 - kept[::-1].index(part)]
        return replace(self._build_with_any_grip(self._stats(kept, enemy), enemy), xp=sheet.xp)

    def validate(self, sheet: S, *, enemy: bool) -> None:
        try:
            parts = self.parts(sheet)
        except (LookupError, ValueError):
            parts = []
        limits.within("XP", sheet.xp, 0)
        if not parts or self.build(self._stats(parts, enemy), enemy) != replace(sheet, xp=0):
            raise Refusal("Its sheet holds something that no stat line gives. Export it again.")

    def _stats(self, parts: Iterable[SheetPart], enemy: bool) -> Stats[Any]:
        return self.grammar(enemy).read_written(part.text for part in parts)

    def _merged(self, stats: Stats[Any], added: Sequence[Any]) -> list[Any]:
        """Return the sheet's things, with `added` in the places of those they replace, or last."""
        weapons = [thing for thing in stats.items if isinstance(thing, Weapon)]
        # Damage with no name is about the weapon in hand.
        new = [
            replace(weapons[0], damage=thing.damage)
            if weapons
            and isinstance(thing, Weapon)
            and thing.name == NAMELESS
            and not (thing.ranged or thing.ability)
            else thing
            for thing in added
        ]
        merged, waiting = [], list(new)
        for old in stats.items:
            unsure = old.name in stats.unsure
            if not any(self._replaces(thing, old, unsure) for thing in new):
                merged.append(old)
            merged += [thing for thing in waiting if self._replaces(thing, old, unsure)]
            waiting = [thing for thing in waiting if not self._replaces(thing, old, unsure)]
        return merged + waiting

    def _replaces(self, new: Any, old: Any, unsure: bool) -> bool:
        if self.kind(new) and self.kind(new) == self.kind(old):
            return True
        # A "bow" that was asked about may turn out to be the game's short bow.
        if unsure and isinstance(new, Weapon) and is_kind_of(new, old):
            return True
        # A "staff (+1) defense" is no replacement for the staff itself.
        comparable = type(new) is type(old) or unsure or isinstance(old, Item)
        called = [new.name, f"spell {new.name}"] if isinstance(new, Ability) else [new.name]
        return comparable and self.identity(old.name) in map(self.identity, called)

    def _build_with_any_grip(self, stats: Stats[Any], enemy: bool) -> S:
        """Build a sheet, and drop its grip if the edit has broken up a pair of weapons."""
        try:
            return self.build(stats, enemy)
        except Refusal:
            if not stats.keywords.pop("grip", None):
                raise
        return self.build(stats, enemy)


def _recount(typed: Stats[Any], sheet: Sheet) -> None:
    """Read "potion x2" as two of the potion whose effect the sheet already knows."""
    known = {names.key(ability.name): ability for ability in sheet.abilities if ability.uses}
    for at, thing in enumerate(typed.items):
        only_named = isinstance(thing, Item) and thing.name in typed.unsure
        if only_named and (ability := known.get(names.key(thing.name))):
            typed.items[at] = replace(ability, uses=thing.count)
            typed.unsure.remove(thing.name)


def is_kind_of(weapon: Weapon, thing: names.Named) -> bool:
    vague = isinstance(thing, Item) or (isinstance(thing, Trait) and thing.use == "attack")
    return vague and names.key(weapon.name).endswith(names.key(thing.name))


def named_parts(
    sheet: Sheet, things: Iterable[names.Named], write: Callable[[Any], str]
) -> list[SheetPart]:
    """Return a part for each thing, with the mark that keeps an unsure one unsure."""
    return [
        SheetPart(it.name, f"{write(it)} (unsure)" if it.name in sheet.unsure else write(it))
        for it in things
    ]


def handling_parts(sheet: Sheet) -> list[SheetPart]:
    return [SheetPart(text.lstrip("0123456789 "), text) for text in handling(sheet)]


def doubts(
    sheet: Sheet,
    things: Sequence[names.Named],
    readings: Callable[[Any], Iterable[tuple[str, Any]]],
    write: Callable[[Any], str],
    describe: Callable[[Any], ReadAs],
    rivals: Callable[[Trait, Iterable[Any]], list[Trait]] = lambda trait, things: [],
) -> list[Doubt]:
    """Return a doubt for each unsure thing. `readings` gives all that one may be, with labels."""
    found = {}
    for thing in things:
        if thing.name not in sheet.unsure:
            continue
        if isinstance(thing, Trait) and len(alike := rivals(thing, things)) > 1:
            found[thing.name] = _which(thing.name, alike, write)
        else:
            choices = {write(other): label for label, other in readings(thing)}
            question = _what_is(thing, describe(thing))
            found[thing.name] = Doubt(
                thing.name, question, [*map(Choice, choices, choices.values())]
            )
    return list(found.values())


def _which(name: str, alike: Sequence[Trait], write: Callable[[Any], str]) -> Doubt:
    """Ask which of several traits counts. Armor that is not worn is still carried."""
    labels = [f"{trait.name} {trait.bonus:+}" for trait in alike]
    choices = {}
    for trait, label in zip(alike, labels, strict=True):
        spare = {names.key(it.name): it.name for it in alike if it.use == "defense"}
        carried = [write(Item(it)) for key, it in spare.items() if key != names.key(trait.name)]
        choices["; ".join([write(trait), *carried])] = f"Only {label}"
    choices["; ".join(f'"{it.name}" {trait_tail(it)}' for it in alike)] = "They add up"
    question = f"Which counts: {' or '.join(labels)}? For now they add up."
    return Doubt(name, question, [*map(Choice, choices, choices.values())])


def _what_is(thing: names.Named, read: ReadAs) -> str:
    """Ask what an unsure thing is, and say how it is read for now."""
    if isinstance(thing, Item) and guesses.is_consumable(thing.name):
        return f"What does {thing.name} do? For now it is only carried."
    return _WHAT_IS[read.kind].format(name=thing.name, detail=read.detail)
