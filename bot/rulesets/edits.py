"""An edit gives a sheet a new line, adds or removes parts, or settles a doubt, in any game."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot import limits, names
from bot.refusal import Choice, Refusal
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.held_names import in_held_names
from bot.rulesets.protocol import SheetPart
from bot.rulesets.sheet import NAMELESS

# The `settle` that answers every doubt about an item at once.
ALL_CARRIED = "carried"


class Edit(NamedTuple):
    """An edit's fields are applied in this order. `settle` is the `token` of a doubt's choice."""

    stats: str = ""
    remove: str = ""
    add: str = ""
    settle: str = ""
    # `add` is complete, as pickers make it, and so keeps nothing of a namesake.
    built: bool = False


class Edited(NamedTuple):
    sheet: AnySheet
    # Each part as it was typed, beside how it was read.
    parts: tuple[tuple[str, str], ...] = ()
    # The old sheet's parts that a new line left out, as opposed to replaced.
    dropped: tuple[str, ...] = ()
    # What each of the latest edits replaced or removed, newest first.
    replaced: tuple[tuple[str, ...], ...] = ()
    # The one of those that the card offers to put back.
    just_replaced: tuple[str, ...] = ()


def token(*texts: str) -> str:
    """Return a digest of these texts that is short enough for a button's id."""
    return f"{zlib.crc32(chr(0).join(texts).encode()):x}"


def new_sheet(ruleset: str, name: str, line: str, *, enemy: bool) -> Edited:
    rules = RULESETS[ruleset]
    return Edited(*rules.amend(None, rules.implied(name, line) if enemy else line, enemy=enemy))


def apply(old: AnySheet, edit: Edit, *, enemy: bool) -> Edited:
    rules = RULESETS[old.ruleset]
    if edit.built:
        return Edited(*rules.amend(old, edit.add, enemy=enemy))
    if edit.add and not (edit.stats or edit.remove):
        edit = edit._replace(add=in_held_names(old, edit.add, enemy=enemy))
    sheet = old
    parts: tuple[tuple[str, str], ...] = ()
    left_out: tuple[str, ...] = ()
    if edit.stats:
        sheet, parts = rules.amend(None, edit.stats, enemy=enemy)
        sheet = replace(sheet, xp=old.xp)
        left_out = dropped(old, sheet, edit.stats, enemy)
    if edit.remove:
        sheet = rules.without(sheet, _named(edit.remove, rules.parts(sheet)), enemy=enemy)
    if edit.add:
        kept = sheet.weapons
        sheet, added = rules.correct(sheet, edit.add, enemy=enemy)
        parts += added
        if left_out:
            left_out = tuple(t for t in dropped(old, sheet, edit.add, enemy) if t in left_out)
        if edit.remove and old.weapons[0] not in kept and sheet.grip == "single":
            # The new weapon takes the removed one's place in the hand.
            weapons: Any = tuple(sorted(sheet.weapons, key=kept.__contains__))
            sheet = replace(sheet, weapons=weapons)
    if edit.settle == ALL_CARRIED:
        carried = only_carried(sheet)
        sheet = replace(sheet, unsure=tuple(name for name in sheet.unsure if name not in carried))
    elif edit.settle:
        lines = [c.value for doubt in rules.doubts(sheet, enemy=enemy) for c in doubt.choices]
        line = next((line for line in lines if token(line) == edit.settle), None)
        if line is None:
            raise Refusal("That is settled already. Show the sheet again to see it as it is.")
        sheet = rules.amend(sheet, line, enemy=enemy).sheet
    return Edited(sheet, parts, left_out)


def only_carried(sheet: AnySheet) -> list[str]:
    """Return the names of the unsure things that for now do nothing."""
    return [item.name for item in sheet.items if item.name in sheet.unsure]


def restore(sheet: AnySheet, parts: Sequence[str], *, enemy: bool) -> Edited:
    """Put dropped parts back. Those that no longer fit, such as a grip, stay dropped."""
    rules, left = RULESETS[sheet.ruleset], []
    sheet = _with_nameless(sheet, parts, enemy)
    with suppress(Refusal):
        return Edited(rules.amend(sheet, "; ".join(parts), enemy=enemy).sheet if parts else sheet)
    # Namesakes go back together, or the second dagger would replace the first.
    copies: dict[str, list[str]] = {}
    for text in parts:
        copies.setdefault(text, []).append(text)
    for texts in copies.values():
        try:
            sheet = rules.amend(sheet, "; ".join(texts), enemy=enemy).sheet
        except Refusal:
            left += texts
    return Edited(sheet, dropped=tuple(left))


def _with_nameless(sheet: AnySheet, parts: Sequence[str], enemy: bool) -> AnySheet:
    """Put a weapon with no name back in hand. Read on top, it would be another weapon's damage."""
    rules = RULESETS[sheet.ruleset]
    if sheet.weapons[0].given_name and len(sheet.weapons) < limits.WEAPONS:
        for text in parts:
            with suppress(Refusal):
                alone = rules.amend(None, text, enemy=enemy).sheet
                if SheetPart(NAMELESS, text) in rules.parts(alone) and not alone.traits:
                    others = (weapon for weapon in sheet.weapons if weapon.name != NAMELESS)
                    weapons: Any = (alone.weapons[0], *others)
                    return replace(sheet, weapons=weapons)
    return sheet


def missing(sheet: AnySheet, other: AnySheet) -> list[str]:
    """Return the parts of a sheet that the other lacks."""
    rules = RULESETS[sheet.ruleset]
    found = [part.text for part in rules.parts(sheet)]
    for part in rules.parts(other):
        with suppress(ValueError):
            found.remove(part.text)
    return found


def dropped(old: AnySheet, new: AnySheet, line: str, enemy: bool) -> tuple[str, ...]:
    """Return the parts of `old` that `line`, which made `new`, left out and did not replace."""
    rules = RULESETS[old.ruleset]
    try:
        kept = rules.parts(rules.amend(old, line, enemy=enemy).sheet)
    except Refusal:
        replaced = {part.name for part in rules.parts(new)}
        kept = [part for part in rules.parts(old) if part.name not in replaced]
    spared = {part.text for part in kept}
    return tuple(text for text in missing(old, new) if text in spared)


def _named(text: str, parts: Sequence[SheetPart]) -> list[SheetPart]:
    """Return the parts that a list names, each by its name or as it is written."""
    distinct = list(dict.fromkeys(parts))

    def exactly(typed: str) -> list[SheetPart]:
        written = [part for part in distinct if names.key(part.text) == names.key(typed)]
        return written or [part for part in distinct if names.key(part.name) == names.key(typed)]

    listed = [text] if exactly(text) else text[: limits.STAT_LINE].replace(";", ",").split(",")
    found: list[SheetPart] = []
    for typed in filter(str.strip, listed):
        same = exactly(typed)
        part = (
            same[0]
            if len(same) == 1
            else names.find(
                typed,
                distinct,
                what="part of that sheet",
                field="remove" if len(listed) == 1 else "",
                choice=lambda part: Choice(part.text, part.text),
            )
        )
        if found.count(part) < parts.count(part):
            found.append(part)
    return found
