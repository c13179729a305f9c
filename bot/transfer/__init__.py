"""Sheets are exported as JSON or CSV, and imported from JSON, a table or text."""

from collections.abc import Iterator
from itertools import islice

from bot import limits, names
from bot.combat.management import sheets
from bot.refusal import Refusal
from bot.rulesets import RULESETS, catalog, edits
from bot.rulesets.catalog import Entry
from bot.rulesets.statlines.tokenizer import Unreadable
from bot.transfer import archive, sheet_data, table, text
from bot.transfer.archive import export
from bot.transfer.decoding import text_and_note
from bot.transfer.packing import Format, export_files
from bot.transfer.raw_entry import RawEntry

__all__ = ["Format", "export", "export_files", "read_file", "read_text", "read_with_note"]

_MOST_PROBLEMS = 10
_REPORT_LENGTH = 1_350


def read_with_note(data: bytes, ruleset: str, *, enemy: bool) -> tuple[list[Entry], str]:
    """Return a file's entries, and any note on its encoding. A refusal ends on that note too."""
    content, note = text_and_note(data)
    try:
        return read_text(content, ruleset, enemy=enemy), note
    except Refusal as refusal:
        raise Refusal(f"{refusal}\n{note}".strip()) from None


def read_file(data: bytes, ruleset: str, *, enemy: bool) -> list[Entry]:
    return read_with_note(data, ruleset, enemy=enemy)[0]


def read_text(content: str, ruleset: str, *, enemy: bool) -> list[Entry]:
    """Return every entry of a file, or refuse it with a list of its problems.

    `ruleset` is for entries that don't name their own. A part whose reading is a guess is listed
    in its sheet's `unsure`, for the caller to ask about.
    """
    most = limits.BESTIARY if enemy else limits.CHARACTERS_A_PLAYER
    found = list(islice(_raw_entries(content, ruleset, enemy), most + 1))
    too_many = len(found) > most
    entries: list[Entry] = []
    problems: list[str] = []
    places: dict[tuple[str, str], str] = {}
    # Of too many, a few are read: they may show that the file is no list of sheets at all.
    for draft in found[: _MOST_PROBLEMS + 1] if too_many else found:
        if len(problems) > _MOST_PROBLEMS:
            break
        try:
            entries.append(_entry(draft, enemy=enemy))
        except Refusal as cause:
            problems += [line for line in _placed(cause, draft) if line not in problems]
            continue
        # A bestiary may hold a Goblin for each game.
        identity = (draft.ruleset if enemy else "", names.spelling(entries[-1].name))
        if (first := places.setdefault(identity, draft.place)) != draft.place:
            name = names.quoted(draft.name)
            problems.append(f"{draft.place}: {name} is also at {first.lower()}. Rename one.")
    if problems:
        raise Refusal(_report(problems))
    if too_many:
        if enemy:
            raise Refusal(f"That file has more than {most} enemies, the limit. Remove some.")
        raise Refusal(f"That file has more than {most} characters, the limit. Remove some.")
    if not entries:
        raise Refusal("That file holds no entries. Give each a line, such as “Goblin: HP 8”.")
    return entries


def _raw_entries(content: str, ruleset: str, enemy: bool) -> Iterator[RawEntry]:
    if source := archive.json_in(content):
        return archive.raw_entries(source, enemy=enemy)
    rows = table.raw_entries(content, ruleset, enemy=enemy)
    return rows or text.raw_entries(content, ruleset, enemy=enemy)


def _entry(draft: RawEntry, *, enemy: bool) -> Entry:
    if draft.problem:
        raise Refusal(draft.problem)
    name = sheets.name(draft.name)
    if draft.encounter:
        if not enemy or len(draft.encounter) > limits.STAT_LINE:
            raise Refusal("An encounter is a short list of enemies, for a bestiary. Remove it.")
        return catalog.encounter(name, draft.ruleset, names.one_line(draft.encounter))
    if draft.data is not None:
        sheet = sheet_data.load(draft.data, draft.ruleset, enemy=enemy)
        return Entry(name, sheet, spent=sheet_data.spent(draft.spent, sheet, enemy=enemy))
    if draft.exported:
        return Entry(name, RULESETS[draft.ruleset].amend(None, draft.stats, enemy=enemy).sheet)
    return Entry(name, edits.new_sheet(draft.ruleset, name, draft.stats, enemy=enemy).sheet)


def _placed(refusal: Refusal, draft: RawEntry) -> list[str]:
    """Return the lines of a refusal, with each fault at its place in the file."""
    if not isinstance(refusal, Unreadable):
        return [f"{draft.place}: {refusal}"]
    faults = (
        f"{draft.place_of(typed)}: {Unreadable({typed: cause})}"
        for typed, cause in refusal.causes.items()
    )
    return list(dict.fromkeys("\n".join(faults).splitlines()))


def _report(problems: list[str]) -> str:
    report = "Nothing was imported. Fix these and try again:"
    for shown, problem in enumerate(problems):
        if shown == _MOST_PROBLEMS or len(report) + len(problem) > _REPORT_LENGTH:
            return f"{report}\n…and more."
        report += f"\n{problem}"
    return report
