"""A mob is several enemies whose names differ only by a number: Goblin 1, Goblin 2, Goblin 3."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from bot.names import Named
from bot.rulesets.statlines.counts import plural_of

N = TypeVar("N", bound=Named)

_GROUP = re.compile(r"([1-9][0-9]?) (hidden )?((?:(?! and | plus )[^,;|&+])+)")
_NUMBERED = re.compile(r"(.*\S) ([1-9][0-9]{0,5})")


@lru_cache(maxsize=1024)
def split(name: str) -> tuple[str, int | None]:
    """Return a name without its number, and that number if it has one."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)


def by_kind(enemies: Iterable[N]) -> dict[str, list[N]]:
    """Group enemies by their names without the number, in the order in which they come."""
    groups: dict[str, list[N]] = {}
    for enemy in enemies:
        groups.setdefault(split(enemy.name)[0], []).append(enemy)
    return groups


@lru_cache(maxsize=1024)
def plural(kind: str) -> str:
    """Return what several of a kind are called: Goblins. With no plural, it is the kind itself."""
    return plural_of(kind)


def in_encounter(stored: str) -> str:
    """Return a saved "3 Goblin, 1 hidden Ork" as "Goblins ×3, hidden Ork", and any other as it is.

    It is stored in the singular, since a plural may be another enemy's name.
    """
    said = []
    for piece in stored.split(", "):
        if not (found := _GROUP.fullmatch(piece)):
            return stored
        number, hidden, kind = found.groups("")
        said.append(hidden + (kind if number == "1" else f"{plural(kind)} ×{number}"))
    return ", ".join(said)


def listed(names: Iterable[str]) -> str:
    """Return names as a phrase that can be typed as a target: Ork and Goblins 1-3."""
    return _listed(tuple(names))


@lru_cache(maxsize=1024)
def _listed(names: tuple[str, ...]) -> str:
    groups: dict[tuple[str, bool], set[int]] = {}
    for kind, number in map(split, names):
        groups.setdefault((kind, number is not None), set()).add(number or 0)
    return _joined(
        [
            f"{plural(kind) if len(numbers) > 1 else kind} {_runs(numbers)}" if numbered else kind
            for (kind, numbered), numbers in groups.items()
        ]
    )


def _runs(numbers: set[int]) -> str:
    firsts = sorted(n for n in numbers if n - 1 not in numbers)
    lasts = sorted(n for n in numbers if n + 1 not in numbers)
    return _joined([f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)])


def _joined(words: list[str]) -> str:
    *first, last = words or [""]
    return f"{', '.join(first)} and {last}" if first else last
