"""A sheet is written to JSON data and read back here, whatever fields its game gives it."""

import json
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.statlines.tokenizer import plain

# Characters of JSON: several times the fullest sheet. It bounds the time that checking one takes.
_LONGEST = 40_000


def dump(sheet: AnySheet) -> dict[str, object]:
    """Return a sheet's fields, without its ruleset and without those at their defaults."""
    data: dict[str, object] = msgspec.to_builtins(sheet)
    del data["ruleset"]
    return data


def load(data: dict[str, object], ruleset: str, *, enemy: bool) -> AnySheet:
    """Return the sheet, or refuse a field that is unknown or holds what no stat line could give."""
    rules = RULESETS[ruleset]
    try:
        if len(json.dumps(data, ensure_ascii=False)) > _LONGEST:
            raise Refusal("Its sheet is larger than any that can be played. Export it again.")
        # It is not strict, as other programs write 8 as 8.0 or "8".
        sheet: AnySheet = msgspec.convert(_composed(data), rules.sheet_type, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = names.one_line(str(error))[:200].replace("`$", "`sheet").replace("`", "")
        raise Refusal(f"Its sheet can't be read ({cause}). Fix it, or export again.") from None
    if field := next(_unknown_fields(data, sheet), None):
        raise unknown_field(field)
    try:
        rules.validate(sheet, enemy=enemy)
    except Refusal:
        # The game's refusal would be about a line that nobody typed.
        for text in _texts(data):
            if not text or '"' in text or names.composed(text) != plain(text):
                raise Refusal(
                    f"The name {names.quoted(text)} is empty, or holds quotes, markdown, or odd "
                    "spaces or dashes. Write it plainly."
                ) from None
        raise
    return sheet


def spent(data: object, sheet: AnySheet, *, enemy: bool) -> tuple[tuple[str, int], ...]:
    """Return an entry's spent uses, or refuse any that its sheet doesn't have."""
    if data is None:
        return ()
    uses = {names.key(it.name): it.uses for it in sheet.all_abilities if not enemy}
    with suppress(msgspec.ValidationError):
        counts = msgspec.convert(data, dict[str, int], strict=False)
        if all(0 <= count <= uses.get(names.key(name), -1) for name, count in counts.items()):
            return tuple(counts.items())
    raise Refusal(
        "Its “spent” must give names of a character's abilities, each with a number up to its "
        "uses. Fix it, or remove it."
    )


def unknown_field(field: str) -> Refusal:
    return Refusal(
        f"There is no field {names.quoted(field)}. Fix its spelling or remove it. If a newer "
        "Deathcup wrote it, ask whoever hosts the bot to update it."
    )


def _composed(data: object) -> object:
    """Return the data with its accents composed, as some programs write them apart."""
    if isinstance(data, dict):
        return {key: _composed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_composed(value) for value in data]
    return names.composed(data) if isinstance(data, str) else data


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _texts(value)


def _unknown_fields(data: object, made: object, path: str = "sheet") -> Iterator[str]:
    """Yield the path of each key that msgspec passed over in making `made` from `data`."""
    if isinstance(data, dict) and isinstance(made, Struct):
        fields = dict(zip(made.__struct_encode_fields__, made.__struct_fields__, strict=True))
        for key, value in data.items():
            if key in fields:
                yield from _unknown_fields(value, getattr(made, fields[key]), f"{path}.{key}")
            elif key != made.__struct_config__.tag_field:
                yield f"{path}.{key}"
    elif isinstance(data, dict) and isinstance(made, dict):
        for key, value, thing in zip(data, data.values(), made.values(), strict=False):
            yield from _unknown_fields(value, thing, f"{path}.{key}")
    elif isinstance(data, list) and isinstance(made, tuple | list):
        for at, (value, thing) in enumerate(zip(data, made, strict=False)):
            yield from _unknown_fields(value, thing, f"{path}[{at}]")
