"""A mob is several enemies whose names differ only by a number: Goblin 1, Goblin 2, Goblin 3."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from bot.names import Named

N = TypeVar("N", bound=Named)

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


def plural(kind: str) -> str:
    """Return what several of a kind are called: Goblins."""
    return f"{kind}s"


def listed(names: Iterable[str]) -> str:
    """Return names as a phrase, with a mob's run together: Ork and Goblins 1-3."""
    *first, last = [*names] or [""]
    return f"{', '.join(first)} and {last}" if first else last
