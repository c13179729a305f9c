"""A correction is completed from the part that it corrects, so only what was given changes.

On a sheet with `Quick (+1) defense`, the correction `Quick +3` means `Quick (+3) defense`.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot import names
from bot.rulesets.sheet import Ability, Item, Weapon
from bot.rulesets.statlines import clauses, guesses
from bot.rulesets.statlines.grammar import Grammar
from bot.rulesets.statlines.stats import Stats
from bot.rulesets.statlines.tokenizer import Part

# Each of these says which rolls a thing is for, so a new one ends both of the old.
_AIM = {"use", "reach"}


@dataclass(frozen=True)
class Corrector:
    grammar: Grammar[Any]
    sheet: Stats[Any]
    identity: Callable[[str], str]

    def complete(self, part: Part, line: Sequence[Part]) -> list[Part]:
        """Return what a part of the line stands for: itself, unless it corrects the sheet's."""
        graded = self.identity(part.name) != names.key(part.name)
        if not (part.terms or part.clauses or graded) or part.marker == "item" or part.purpose:
            return [part]
        alone, guessed = self.grammar.attempt(part) or (None, True)
        part = self._with_purpose(part) if guessed else part
        found = [
            (thing, old)
            for thing, old in zip(self.sheet.items, self.sheet.sources, strict=True)
            if self._names(part, alone, thing)
            and (guessed or type(alone) is type(thing) or old.unsure or _clauses(part, old))
        ]
        if not found:
            return [part]
        thing, old = min(found, key=lambda pair: type(pair[0]) is not type(alone))
        if isinstance(thing, Weapon) and self._is_skill(part, thing):
            use = {"use": "ranged" if thing.ranged else "melee"} if guessed else {}
            return [replace(part, keywords=use | part.keywords)]
        if isinstance(thing, Ability):
            said = _clauses(part, old)
            return [replace(old, typed=part.typed, clauses=said, unsure=False) if said else part]
        if not guessed and type(alone) is not type(thing) and not _clauses(part, old):
            # A guess is settled as something else, which keeps no more than its bonus.
            kept = part.numbers if isinstance(alone, Ability) else _bonus(old) | part.numbers
            other = replace(part, numbers=kept)
            return [other if not graded and self.grammar.attempt(other) else part]
        # One correction is for both of two daggers.
        once = part.count == 1 and sum(other.name == part.name for other in line) == 1
        twins = [old for other, old in found if once and isinstance(other, Weapon)]
        olds = twins if twins and isinstance(thing, Weapon) else [old]
        return [_over(part, old, graded, guessed) for old in olds]

    def _names(self, part: Part, alone: object, thing: Any) -> bool:
        if not part.name:
            # "AC 5" is about the armor worn.
            return type(alone) is type(thing) and not isinstance(thing, Weapon)
        # "spell Zap (damage 6)" alone reads as a weapon, but it corrects a spell called Zap.
        is_spell = isinstance(thing, Ability) and guesses.may_be_spell(part)
        name = part.name.partition(" ")[2] if is_spell else part.name
        same = self.identity(name) == self.identity(thing.name)
        return same and not isinstance(thing, Item)

    def _is_skill(self, part: Part, weapon: Weapon) -> bool:
        """Return whether a part is a skill, as "Urumi Expert" is, and not the weapon itself."""
        words = set(re.findall(r"\w+", part.typed.lower())) - set(weapon.name.lower().split())
        return "damage" not in part.numbers and not words.isdisjoint(self.grammar.skill_grades)

    def _with_purpose(self, part: Part) -> Part:
        """Take "Gecko Pads +3" for "Gecko Pads (climbing)", if that is all that is so called."""
        called = [
            thing.name
            for thing in self.sheet.items
            if names.key(thing.name.partition(" (")[0]) == names.key(part.name)
        ]
        if len(called) == 1 and " (" in called[0] and part.terms == {"bonus"}:
            return replace(part, name=called[0])
        return part


def _bonus(part: Part) -> dict[str, int]:
    return {term: number for term, number in part.numbers.items() if term == "bonus"}


def _clauses(part: Part, old: Part) -> str | None:
    """Return the old part's clauses with the new one's numbers, if it gives nothing else."""
    if not old.clauses or part.keywords:
        return None
    said = [part.clauses] if part.clauses else []
    if not old.numbers:
        said += [f"{n:+}" if term == "bonus" else f"{term} {n}" for term, n in part.numbers.items()]
    return clauses.corrected(old.clauses, ", ".join(said)) if said else None


def _over(part: Part, old: Part, graded: bool, guessed: bool) -> Part:
    ended = {"bonus"} if graded or "grade" in part.keywords else set()
    ended |= _AIM if part.keywords.keys() & _AIM or part.heading else set()
    numbers = {term: number for term, number in old.numbers.items() if term not in ended}
    keywords = {term: value for term, value in old.keywords.items() if term not in ended}
    renamed = bool(part.name) and names.key(part.name) != names.key(old.name)
    named = part if renamed or "grade" in part.keywords else old
    return replace(
        part,
        name=named.name,
        literal=named.literal,
        numbers=numbers | part.numbers,
        keywords=keywords | part.keywords,
        clauses=(part.clauses and (_clauses(part, old) or part.clauses)) or old.clauses,
        unsure=part.unsure or (old.unsure and guessed and not part.keywords),
    )
