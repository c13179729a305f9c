"""An archive is Deathcup's own export: versioned JSON that holds each sheet as data."""

import json
import re
from collections.abc import Iterator, Sequence

import msgspec

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.catalog import Entry
from bot.transfer import sheet_data, version1
from bot.transfer.raw_entry import RawEntry, ruleset_called

VERSION = 2

_FILE_FIELDS = {"version", "kind", "entries"}
_ENTRY_FIELDS = {"name", "ruleset", "sheet", "stats", "encounter", "spent"}
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[\[\]{"])')
_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(?:```\w*[ \t]*|(?://|#).*)$", re.MULTILINE)
_KINDS = {False: "characters", True: "bestiary"}
_COMMANDS = {"characters": "/character import", "bestiary": "/bestiary import"}
_NOT_OURS = (
    "That JSON is not a Deathcup export, which has a version, a kind and a list of entries. "
    "Import an export, or a text file with lines such as “Goblin: HP 8”."
)


def export(entries: Sequence[Entry], *, enemy: bool) -> bytes:
    """Return the entries as one JSON file, with a line for each."""
    return joined([row(entry) for entry in entries], enemy=enemy)


def row(entry: Entry) -> bytes:
    sheet = entry.sheet
    held = {"encounter": entry.encounter} if entry.encounter else {"sheet": sheet_data.dump(sheet)}
    fields = {"name": entry.name, "ruleset": sheet.ruleset, **held}
    fields |= {"spent": dict(entry.spent)} if entry.spent else {}
    return msgspec.json.format(msgspec.json.encode(fields), indent=0)


def joined(rows: Sequence[bytes], *, enemy: bool) -> bytes:
    top = f'{{"version": {VERSION}, "kind": "{_KINDS[enemy]}", "entries": [\n'
    return top.encode() + b",\n".join(rows) + b"\n]}\n"


def json_in(content: str) -> str | None:
    """Return a file's JSON with its code fences and comments blanked, or None if it is not JSON."""
    source = _FENCE_OR_COMMENT.sub("", content)
    return source if _JSON_START.match(source) else None


def raw_entries(content: str, *, enemy: bool) -> Iterator[RawEntry]:
    match file := parse(content):
        case {"version": int(version)} if version > VERSION:
            raise Refusal(
                f"That export is from a newer version of Deathcup: this one reads format {VERSION}."
                " Ask whoever hosts the bot to update it."
            )
        case {"version": 1 | 2 as version, "kind": str(kind), "entries": list(rows)} if (
            kind in _COMMANDS
        ):
            if kind != _KINDS[enemy]:
                raise Refusal(f"That file is a {kind} export. Use {_COMMANDS[kind]} for it.")
            _refuse_unknown(file, _FILE_FIELDS, version)
            return (_raw_entry(f"Entry {n}", fields, version) for n, fields in enumerate(rows, 1))
    raise Refusal(_NOT_OURS)


def parse(content: str) -> object:
    """Return the parsed JSON, or refuse it and say where it is broken."""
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


def _refuse_unknown(fields: object, known: set[str], version: int) -> None:
    # Version 1 passed over them, and a file that imported then still does.
    if version > 1 and isinstance(fields, dict) and (unknown := fields.keys() - known):
        raise sheet_data.unknown_field(min(unknown))


def _raw_entry(place: str, fields: object, version: int) -> RawEntry:
    try:
        _refuse_unknown(fields, _ENTRY_FIELDS, version)
        match fields:
            case {"sheet": _, "stats": _} if version > 1:
                raise Refusal("It has both a sheet and stats. Keep one.")
            case {"spent": _, **rest} if version > 1 and "sheet" not in rest:
                raise Refusal("It has spent uses, which go only with a sheet. Remove them.")
            case {"encounter": _, **rest} if version > 1 and rest.keys() & {"sheet", "stats"}:
                raise Refusal("An encounter has no stats of its own. Keep one or the other.")
            case {"name": str(name), "ruleset": str(game), "encounter": str(listed)} if (
                version > 1 and listed
            ):
                return RawEntry(place, ruleset_called(game), name, encounter=listed)
            case {"name": str(name), "ruleset": str(game), "sheet": dict(data), **rest} if (
                version > 1
            ):
                named = f"{place}, {names.quoted(name)}"
                return RawEntry(
                    named, ruleset_called(game), name, data=data, spent=rest.get("spent")
                )
            case {"name": str(name), "ruleset": str(game), "stats": str(stats)}:
                ruleset = ruleset_called(game)
                if version == 1 and len(stats) <= limits.STAT_LINE:
                    stats = version1.pinned(stats, ruleset)
                lines = {f"{place}, {names.quoted(name)}": stats}
                return RawEntry(place, ruleset, name, lines, exported=version == 1)
        if version == 1:
            raise Refusal(
                "It needs a name, a ruleset and stats, each as text. Add what is missing."
            )
        raise Refusal(
            "It needs a name, a ruleset and either a sheet or stats. Add what is missing."
        )
    except Refusal as cause:
        return RawEntry(place, "", problem=str(cause))
