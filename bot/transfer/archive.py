"""Our own export: versioned JSON that holds each sheet as its stat line."""

import json
import re
from collections.abc import Iterator, Sequence

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry
from bot.transfer.raw_entry import RawEntry

VERSION = 1

_JSON_START = re.compile(r'\s*(?:\{|\[\s*[\[\]{"])')
_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(?:```\w*[ \t]*|(?://|#).*)$", re.MULTILINE)
_KINDS = {False: "characters", True: "bestiary"}
_COMMANDS = {"characters": "/character import", "bestiary": "/bestiary import"}
_NOT_OURS = (
    "That JSON is not a Deathcup export, which has a version, a kind and a list of entries. "
    "Import an export, or a text file with lines such as “Goblin: HP 8”."
)


def export(entries: Sequence[Entry], *, enemy: bool) -> bytes:
    rows = [
        {
            "name": e.name,
            "ruleset": e.sheet.ruleset,
            "stats": RULESETS[e.sheet.ruleset].write(e.sheet),
        }
        for e in entries
    ]
    file = {"version": VERSION, "kind": _KINDS[enemy], "entries": rows}
    return (json.dumps(file, ensure_ascii=False, indent=2) + "\n").encode()


def json_in(content: str) -> str | None:
    """The file's JSON, if it is that, without a code fence or comments but on the same lines."""
    source = _FENCE_OR_COMMENT.sub("", content)
    return source if _JSON_START.match(source) else None


def raw_entries(content: str, *, enemy: bool) -> Iterator[RawEntry]:
    match _parse(content):
        case {"version": int(version)} if version > VERSION:
            raise Refusal(
                f"That export is from a newer version of Deathcup: this one reads format {VERSION}."
                " Ask whoever hosts the bot to update it."
            )
        case {"version": 1, "kind": str(kind), "entries": list(rows)} if kind in _COMMANDS:
            if kind != _KINDS[enemy]:
                raise Refusal(f"That file is a {kind} export. Use {_COMMANDS[kind]} for it.")
            return (_raw_entry(f"Entry {number}", row) for number, row in enumerate(rows, 1))
    raise Refusal(_NOT_OURS)


def _parse(content: str) -> object:
    try:
        return json.loads(content, object_pairs_hook=_each_key_once)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"That JSON is broken at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Fix it, or export again."
        ) from None
    except (ValueError, RecursionError):
        raise Refusal(_NOT_OURS) from None


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise Refusal(f"That JSON gives {names.quoted(key)} twice in one place. Keep one.")
        fields[key] = value
    return fields


def _raw_entry(place: str, row: object) -> RawEntry:
    match row:
        case {"name": str(name), "ruleset": str(ruleset), "stats": str(stats)}:
            if (known := names.key(ruleset)) in RULESETS:
                return RawEntry(place, known, name, {f"{place}, {names.quoted(name)}": stats})
            problem = f"There is no ruleset {names.quoted(ruleset)}. Use {' or '.join(RULESETS)}."
        case _:
            problem = "It needs a name, a ruleset and stats, each as text. Add what is missing."
    return RawEntry(place, "", problem=problem)
