"""Finds the entries in a table with a header row: CSV, TSV, Markdown or pasted cells."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest

from bot import limits, names
from bot.refusal import Refusal
from bot.transfer import archive, cells, columns, row_stats
from bot.transfer.columns import Column
from bot.transfer.raw_entry import RawEntry, reads, ruleset_called
from bot.transfer.row_stats import Cell
from bot.transfer.text_lines import MOST_LINES, STAT

_TITLE_LINES = 30
_COMMENT = re.compile(r"\s*(?://|#)")
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?:?|sum|average", re.IGNORECASE)


def raw_entries(content: str, ruleset: str, *, enemy: bool) -> Iterator[RawEntry] | None:
    """An entry for each row under the header, or None if the text has no header."""
    lines = content.split("\n")
    filled = (at for at, line in enumerate(lines) if line.strip(cells.DELIMITERS + ' "'))
    above: list[int] = []
    for at in islice(filled, _TITLE_LINES):
        if found := _header(lines, at):
            delimiter, header = found
            for title in above:
                _refuse_stats_above(title + 1, lines[title], delimiter, header, ruleset, enemy)
            return _entries(lines, at, delimiter, ruleset, enemy)
        above.append(at)
    return None


def _header(lines: Sequence[str], at: int) -> tuple[str, list[Column]] | None:
    """The delimiter that makes a header of this line, and its columns."""
    if lines[at].lstrip().startswith("//"):
        return None
    readings = [
        (delimiter, header)
        for delimiter in cells.DELIMITERS
        if (header := columns.header(cells.trimmed(cells.of_line(lines[at], delimiter))))
    ]
    if not readings:
        return None
    delimiter, header = max(readings, key=lambda r: sum(col.kind != "unknown" for col in r[1]))
    if any(col.kind == "name" for col in header):
        return delimiter, header
    # "Stealth, Athletics" is a line of a block, unless numbers stand under it.
    below = islice(cells.rows(lines, delimiter, at + 1), 1)
    if any(cell.strip().isdecimal() for row in below for cell in row.cells):
        raise Refusal(f"The header on line {at + 1} has no Name column. Call the names “Name”.")
    return None


def _refuse_stats_above(
    number: int, line: str, delimiter: str, header: list[Column], ruleset: str, enemy: bool
) -> None:
    """A title is passed over, but an entry above the header must not be."""
    if _COMMENT.match(line):
        return
    row = [cell.strip() for cell in cells.of_line(line, delimiter)]
    numbers = [
        cell
        for col, cell in zip(header, row, strict=False)
        if col.kind in ("HP", "Level", "damage") and re.fullmatch(r"\d{1,3}", cell)
    ]
    pieces = re.split(r"[:;,|\t]", line[: limits.STAT_LINE])
    if numbers or any(STAT.search(p) and reads(ruleset, p, enemy=enemy) for p in pieces):
        raise Refusal(
            f"Line {number}, {names.quoted(line)}, has stats but is above the header. "
            "Move it into the table, or start it with // if it is a title."
        )


def _entries(
    lines: Sequence[str], start: int, delimiter: str, ruleset: str, enemy: bool
) -> Iterator[RawEntry]:
    header: list[Column] = []
    for count, (number, row) in enumerate(cells.rows(lines, delimiter, start)):
        if count > MOST_LINES:
            raise Refusal(f"A file can have at most {MOST_LINES:,} rows. Split it up.")
        if header and _is_comment(row, header):
            continue
        # A page break or a second table brings a header of its own.
        again = None if any(cell.strip().isdecimal() for cell in row) else columns.header(row)
        if again and (not header or _is_whole(again)):
            header = again
            continue
        fitted = _fitted(row, header, delimiter)
        _refuse_unknown_columns(fitted)
        try:
            yield _entry(f"Line {number}", fitted, ruleset, enemy)
        except Refusal as cause:
            yield RawEntry(f"Line {number}", ruleset, problem=str(cause))


def _is_comment(row: list[str], header: list[Column]) -> bool:
    """A name may start with # if its row holds stats, and with // if it has a ruleset too."""
    first, *rest = (cell.strip() for cell in row if cell.strip())
    if first.startswith("//"):
        return not any(c.kind == "ruleset" and t for c, t in zip(header, row, strict=False))
    return first.startswith("#") and not rest


def _is_whole(header: list[Column]) -> bool:
    kinds = [col.kind for col in header if col.title]
    return "name" in kinds and "unknown" not in kinds


def _fitted(row: list[str], header: list[Column], delimiter: str) -> list[Cell]:
    """Each cell with its column."""
    if len(row) > (width := len(header)):
        row = cells.rejoined(row, delimiter)
        if header[-1].kind == "stats":
            # A stat line typed with no quotes around it.
            between = "; " if delimiter == "\t" else f"{delimiter} "
            row = [*row[: width - 1], between.join(filter(str.strip, row[width - 1 :]))]
    return [
        Cell(col or Column("", "unknown"), cells.tidy(text or ""))
        for col, text in zip_longest(header, row)
    ]


def _unread(row: list[Cell]) -> list[Cell]:
    return [c for c in row if c.column.kind == "unknown" and not row_stats.is_blank(c.text)]


def _refuse_unknown_columns(row: list[Cell]) -> None:
    """This is the header's fault, so it is said once and not for each row."""
    if titles := [names.quoted(cell.column.title) for cell in _unread(row) if cell.column.title]:
        raise Refusal(
            f"Nothing was imported. I don't know the column {' or '.join(titles[:8])}. Remove it, "
            f"end its header with “notes” to have it passed over, or use one of {columns.KNOWN}."
        )


def _entry(place: str, row: list[Cell], ruleset: str, enemy: bool) -> RawEntry:
    if stray := _unread(row):
        raise Refusal(
            f"{names.quoted(stray[0].text)} is in a column with no header. Give the column one, "
            "or put a cell that holds the separator in double quotes."
        )
    name, game, data = (_only(row, kind) for kind in ("name", "ruleset", "sheet"))
    if not name:
        raise Refusal("It has no name. Give it one, or remove the row.")
    if _TOTAL.fullmatch(name) and not game:
        raise Refusal(f"{names.quoted(name)} looks like a sum of the rows above. Remove the row.")
    ruleset = ruleset if row_stats.is_blank(game) else ruleset_called(game)
    stats = row_stats.lines(row, partial(reads, ruleset, enemy=enemy))
    if listed := _only(row, "encounter"):
        if stats or data:
            raise Refusal("An encounter has no stats of its own. Keep one or the other.")
        return RawEntry(place, ruleset, name, encounter=listed)
    if data:
        if stats or not isinstance(parsed := archive.parse(data), dict):
            raise Refusal("Its Sheet cell must hold an exported sheet, with no stats beside it.")
        return RawEntry(place, ruleset, name, data=parsed)
    if not stats:
        raise Refusal(
            f"{names.quoted(name)} has no stats. Add some, or start it with // if it is a title."
        )
    lines: dict[str, str] = {}
    for column, text in stats:
        at = f"{place}, {column.title}"
        lines[at] = f"{lines[at]}\n{text}" if at in lines else text
    return RawEntry(place, ruleset, name, lines)


def _only(row: list[Cell], kind: str) -> str:
    given = [cell for cell in row if cell.column.kind == kind and cell.text]
    if len({cell.text for cell in given}) > 1:
        first, second = (names.quoted(cell.column.title) for cell in given[:2])
        raise Refusal(f"The columns {first} and {second} both give its {kind}. Keep one.")
    return given[0].text if given else ""
