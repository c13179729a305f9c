"""The built-in enemies and ready-made characters are loaded from data files beside each game."""

import tomllib
from functools import cache

from msgspec import Struct

from bot.rulesets import RULESETS, AnySheet


class Entry(Struct, frozen=True):
    """An entry is a sheet with a name. Players may see the note, so it holds no numbers."""

    name: str
    sheet: AnySheet
    note: str = ""
    # How hard a built-in enemy is for a new party, as `benchmarks.challenge` measures it.
    challenge: str = ""
    # If set, the entry is a saved list of enemies, and its sheet only says which game it is for.
    encounter: str = ""
    # The id of a stored picture.
    portrait: str = ""
    # What edits took off the sheet, as `losses` keeps it.
    dropped: tuple[str, ...] = ()
    replaced: tuple[tuple[str, ...], ...] = ()
    # For a character in a file: abilities' names, each with how many of its uses are spent.
    spent: tuple[tuple[str, int], ...] = ()


def encounter(name: str, ruleset: str, listed: str) -> Entry:
    return Entry(name, RULESETS[ruleset].read("", enemy=True).sheet, encounter=listed)


@cache
def enemies(ruleset: str) -> tuple[Entry, ...]:
    return _load(ruleset, "enemies", enemy=True)


@cache
def ready_mades(ruleset: str) -> tuple[Entry, ...]:
    return _load(ruleset, "characters", enemy=False)


def _load(ruleset: str, kind: str, *, enemy: bool) -> tuple[Entry, ...]:
    rules = RULESETS[ruleset]
    file = rules.folder / f"{kind}.toml"
    return tuple(
        Entry(
            row["name"],
            rules.read(row["stats"], enemy=enemy).sheet,
            row["note"],
            row.get("challenge", ""),
        )
        for row in tomllib.loads(file.read_text(encoding="utf-8"))[kind]
    )
