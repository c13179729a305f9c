"""This module reads a mob as people type it: `the goblins`, `goblin 3-5`, `Goblins 1, 3 and 5`."""

import re
from collections.abc import Iterator, Sequence

from bot import limits, names
from bot.combat import mobs
from bot.combat.combatant import Combatant
from bot.combat.types import Allegiance
from bot.refusal import Choice, Refusal
from bot.rulesets.statlines.counts import singulars

# It is read as a mob is, so that whoever is really called so comes first.
ALLIES = "allies"
_RUN = r"([0-9]{1,6})(?: ?(?:[-‐-―−－~]+|\.{2,3}|…|to|through|thru) ?([0-9]{1,6}))?"
_NUMBERS = re.compile(rf"{_RUN}(?:(?: ?[,;&] ?|,? and ){_RUN})*", re.IGNORECASE)
_PHRASE = re.compile(rf"(.{{1,{2 * limits.NAME}}}?) ?({_NUMBERS.pattern})", re.IGNORECASE)
_ARTICLE = re.compile(r"(?:(?P<all>all|both|every)(?: of)? )?(?:the )?", re.IGNORECASE)
_WORKING_NAME = re.compile(r"\(hidden ([0-9]+)\)\Z")
_DIGITS = re.compile("[0-9]+")
_LONGEST = 4 * limits.NAME
# A kind's own name may read as a list: Salt and Pepper has two pieces.
_MOST_PIECES = 3


def kind(combatant: Combatant) -> str:
    """Return what one of its mob is called. An enemy not yet seen has only a working name."""
    return combatant.kind or mobs.split(combatant.name)[0]


def choices(enemies: Sequence[Combatant]) -> list[Choice]:
    """Return a choice for each mob of two or more."""
    return [
        Choice(f"all {name}", name, f"all {len(members)}")
        for members in map(one_side, _by_kind(enemies).values())
        if len(members) > 1 and (name := mobs.plural(kind(members[0])))
    ]


def one_side(members: list[Combatant], side: Allegiance = "enemies") -> list[Combatant]:
    """Return those whom a mob's name means: with wolves on both sides, those on `side`."""
    return [c for c in members if c.side == side] or members


def read(text: str, among: Sequence[Combatant]) -> list[Combatant] | None:
    """Return those whom a mob or a range means, or None if `text` is neither.

    A real name comes first. A range that is backwards, or has a number that nobody has, is refused.
    """
    found = _find(text, among)
    if found is None:
        return None
    members, numbers = found
    return _numbered(members, numbers) if numbers else members


def in_list(text: str, among: Sequence[Combatant]) -> Iterator[names.Name]:
    """Yield each stretch of a list that is a mob or a range, so that it is not split further."""
    pieces = names.pieces(text)
    if len(pieces) < 2:
        return
    reach = min(max((len(names.pieces(kind(c))) for c in among), default=1), _MOST_PIECES)
    real = {names.key(c.name) for c in among}
    words = [text[start:end].strip() for start, end in pieces]
    goes_on = [not w or (bool(_NUMBERS.fullmatch(w)) and names.key(w) not in real) for w in words]
    phrases = set()
    for first, (start, _) in enumerate(pieces):
        for last in () if goes_on[first] else range(first, min(first + reach, len(pieces))):
            while last + 1 < len(pieces) and goes_on[last + 1] and words[last][-1:] in "0123456789":
                last += 1
            phrases.add(text[start : pieces[last][1]].strip(" ,;"))
    # One of each kind is enough to know a mob by, and keeps a long list cheap.
    samples = [*{(kind(c), c.is_npc, bool(_number(c))): c for c in among}.values()]
    yield from (names.Name(phrase) for phrase in phrases if _find(phrase, samples))


def _find(text: str, among: Sequence[Combatant]) -> tuple[list[Combatant], str] | None:
    """Return all of the kind that `text` names, and the numbers that follow the name."""
    if len(text) > _LONGEST or any(c.id == text or _is_called(c, text) for c in among):
        return None
    text = names.one_line(text).rstrip(" ,;")
    article = _ARTICLE.match(text)
    assert article
    for phrase in dict.fromkeys([text, text[article.end() :]]):
        members = _of_kind(phrase, [c for c in among if c.is_npc])
        if not members and names.key(phrase) == ALLIES:
            allies = [c for c in among if c.ally]
            return (allies, "") if allies else None
        singular = members and names.key(phrase) == names.key(kind(members[0]))
        if members and (not singular or article["all"] or _has_no_plural(members[0])):
            return members, ""
        if found := _PHRASE.fullmatch(phrase):
            head, numbers = found[1], found[2]
            members = _of_kind(head, [c for c in among if _number(c)], shortened=True)
            # "Goblin 9" is a mistyped name, which gets suggestions like any other.
            if members and not (numbers.isdigit() and names.starting(head, members)):
                return members, numbers
    return None


def _is_called(combatant: Combatant, text: str) -> bool:
    # Names are matched without their hyphens, but "Goblin 1-2" is not Goblin 12.
    name = combatant.name
    if names.key(name) != names.key(text):
        return False
    return len(_DIGITS.findall(text)) <= max(len(_DIGITS.findall(name)), 1)


def _has_no_plural(member: Combatant) -> bool:
    return mobs.plural(kind(member)) == kind(member)


def _by_kind(among: Sequence[Combatant]) -> dict[str, list[Combatant]]:
    groups: dict[str, list[Combatant]] = {}
    for combatant in among:
        groups.setdefault(names.spelling(kind(combatant)), []).append(combatant)
    return groups


def _of_kind(text: str, among: Sequence[Combatant], *, shortened: bool = False) -> list[Combatant]:
    """Return all of the one kind that `text` names, in the singular or the plural."""
    groups = _by_kind(among)
    for form in (names.spelling, names.key):
        wanted, singular = form(text), set(map(form, singulars(text)))
        found = (
            [k for k in groups if form(k) == wanted]
            or [k for k, group in groups.items() if form(mobs.plural(kind(group[0]))) == wanted]
            or [k for k in groups if form(k) in singular]
        )
        if found:
            break
    if shortened and not found:
        found = [it.name for it in names.starting(text, [*map(names.Name, groups)])]
    return groups[found[0]] if len(found) == 1 else []


def _number(combatant: Combatant) -> int | None:
    if combatant.kind:
        working = _WORKING_NAME.search(combatant.name)
        return int(working[1]) if working else None
    return mobs.split(combatant.name)[1]


def _numbered(members: list[Combatant], numbers: str) -> list[Combatant]:
    # Working names count from 1 again, so they give way to the numbers that the table knows.
    members = [c for c in members if not c.kind] or members
    by_number, name = {_number(c): c for c in reversed(members)}, kind(members[0])
    meant = {}
    for run in re.finditer(_RUN, numbers, re.IGNORECASE):
        first, last = int(run[1]), int(run[2] or run[1])
        if first > last:
            raise Refusal(f"{names.quoted(run[0])} runs backwards. Type {last}-{first}.")
        for number in range(first, last + 1):
            if number not in by_number:
                there = mobs.listed(f"{name} {n}" for n in by_number)
                raise Refusal(f"There is no {name} {number} for that. Choose from {there}.")
            meant[number] = by_number[number]
    return list(meant.values())
