"""This module reads a list of enemies as a GM would say it: `2 wolves and an ork`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from bot import limits, names
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.catalog import Entry
from bot.rulesets.statlines.counts import counted, singulars

_SEPARATOR = re.compile(r"([,;|&+][,;|&+ ]*|(?<!\S)(?:and|plus)(?!\S))", re.IGNORECASE)
# The longest name, in the plural and with a count.
_LONGEST = limits.NAME + 24


_HIDDEN = re.compile(r"\(?\bhidden\b\)? ?", re.IGNORECASE)
# Entries by the key of their name, and then by its spelling.
_Index = Mapping[str, Mapping[str, Entry]]


class Group(NamedTuple):
    entry: Entry
    number: int
    hidden: bool


def read_groups(text: str, entries: Sequence[Entry]) -> list[Group]:
    """Return the enemies that `text` lists, in order, with saved encounters spelt out."""
    if len(text) > limits.STAT_LINE:
        raise Refusal(f"A list of enemies can have at most {limits.STAT_LINE:,} characters.")
    known = _index(entries)
    counts: Counter[tuple[Entry, bool]] = Counter()
    for phrase in _phrases(text, known):
        plain = phrase if _exactly(phrase, known) else _HIDDEN.sub("", phrase).strip() or phrase
        entry, count = _exactly(plain, known) or _loosely(plain.rstrip(".!"), entries)
        limits.within(f"The count in {names.quoted(phrase)}", count, 1, limits.COMBATANTS)
        for group in expanded(Group(entry, count, hidden=plain != phrase), entries):
            counts[group.entry, group.hidden] += group.number
        if counts.total() > limits.COMBATANTS:
            raise Refusal(f"A fight holds at most {limits.COMBATANTS} combatants. List fewer.")
    return [Group(entry, count, hidden) for (entry, hidden), count in counts.items()]


def expanded(group: Group, entries: Sequence[Entry]) -> list[Group]:
    """Return the group itself, or the enemies of the encounter that it names. These don't nest."""
    if not group.entry.encounter:
        return [group]
    try:
        listed = read_groups(group.entry.encounter, [e for e in entries if not e.encounter])
    except Refusal as cause:
        raise Refusal(f"The encounter {group.entry.name} needs saving anew. {cause}") from None
    return [Group(it.entry, it.number * group.number, it.hidden or group.hidden) for it in listed]


def write_groups(groups: Iterable[Group]) -> str:
    return ", ".join(
        f"{number} hidden {entry.name}" if hidden else f"{number} {entry.name}"
        for entry, number, hidden in groups
    )


def read_list(text: str, entries: Sequence[Entry]) -> list[tuple[Entry, int]]:
    """Return each enemy that `text` lists with its count, whether or not it is hidden."""
    return [(group.entry, group.number) for group in read_groups(text, entries)]


def find_enemy(text: str, entries: Sequence[Entry], *, field: str = "") -> Entry:
    """Return the enemy that `text` names, in the singular or the plural."""
    if entry := _named(text, _index(entries)):
        return entry
    form = _whole_words(text, entries)
    if not names.similar(form, entries):
        # "gobs" may be short for goblins, which is only suggested. "bees" is too short for Bear.
        stems = (stem for stem in singulars(text) if len(stem) > 2)
        if near := {it.name: it for stem in stems for it in names.starting(stem, entries)}:
            cause = f"There is no enemy called {names.quoted(text)}."
            raise names.asking(cause, field, [*map(names.by_name, near.values())])
    return names.find(form, entries, what="enemy", field=field)


def name_and_count(text: str, count: int) -> tuple[str, int]:
    """Return a new enemy's name and count. Ask if the name may hold one, as "3 cultists" does."""
    if answer := re.fullmatch(r"(\d{1,3}) × (.+)", text):
        return answer[2], limits.within("The count", int(answer[1]), 1, limits.COMBATANTS)
    for name, number in counted(names.one_line(text[:_LONGEST])):
        if 1 < number <= limits.COMBATANTS and (forms := list(singulars(name))):
            cased = [form.title() if name.istitle() else form for form in forms]
            meant = [f"{number} × {form}" for form in cased] + [f"{count} × {text}"]
            question = f"Is {names.quoted(text)} a count and a name, or all a name?"
            raise Unclear(question, "name", (Choice(it, it) for it in meant))
    return text, count


def is_plural_of_enemy(name: str, entries: Iterable[Entry]) -> bool:
    keys = {names.key(singular) for singular in singulars(name)}
    return any(names.key(entry.name) in keys for entry in entries if not entry.encounter)


def _phrases(text: str, known: _Index) -> Iterator[str]:
    """Split at commas and "and", except inside a name such as "Salt and Pepper"."""
    # Separators are at the odd places.
    pieces = _SEPARATOR.split(names.one_line(";".join(text.splitlines())))
    start = 0
    while start < len(pieces):
        end = start
        for at in range(start + 2, len(pieces), 2):
            joined = "".join(pieces[start : at + 1]).strip()
            if len(joined) > _LONGEST:
                break
            if _exactly(joined, known):
                end = at
        if phrase := "".join(pieces[start : end + 1]).strip():
            yield phrase
        start = end + 2


def _exactly(phrase: str, known: _Index) -> tuple[Entry, int] | None:
    """Return the enemy and count that a phrase names exactly, if any.

    The whole phrase is tried first, since "3 Headed Dog" may be a name.
    """
    for name, count in [(phrase, 1), *counted(phrase)]:
        if entry := _named(name, known):
            return entry, count
    return None


def _loosely(phrase: str, entries: Sequence[Entry]) -> tuple[Entry, int]:
    name, count = next(counted(phrase), (phrase, 1))
    return find_enemy(name, entries), count


def _index(entries: Iterable[Entry]) -> _Index:
    known: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        known.setdefault(names.key(entry.name), {})[names.spelling(entry.name)] = entry
    return known


def _called(text: str, known: _Index) -> list[Entry]:
    alike = known.get(names.key(text), {})
    return [alike[names.spelling(text)]] if names.spelling(text) in alike else [*alike.values()]


def _named(text: str, known: _Index) -> Entry | None:
    found = _called(text, known)
    if not found or found[0].encounter:
        singular = {it.name: it for form in singulars(text) for it in _called(form, known)}
        # An imported encounter called Goblins must not change what "2 goblins" means.
        if not found or any(not entry.encounter for entry in singular.values()):
            found = [*singular.values()]
    return found[0] if len(found) == 1 else None


def _whole_words(text: str, entries: Sequence[Entry]) -> str:
    """Return the form of `text` that is whole words of a name, or else the best for suggestions.

    So "trolls" finds Troll Nemesis, but "bees" is no Bear and "giants" no Giant Spider.
    """
    spelt = [[names.key(word) for word in entry.name.split()] for entry in entries]
    starts = {start for words in spelt for start in accumulate(words)}
    for form in (text, *singulars(text)):
        wanted = names.key(form)
        # A later word can only lead to suggestions, as long as it starts no name.
        later = any(wanted in words for words in spelt) and not names.matches(form, entries)
        if wanted in starts or later:
            return form
    # "orcs" is too far from Ork for a suggestion, but "orc" is not.
    misspelt = (form for form in singulars(text) if not names.matches(form, entries))
    return next((form for form in (text, *misspelt) if names.similar(form, entries)), text)
