"""This module finds the entries under a header row, in CSV, TSV, Markdown or pasted cells."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, pairwise, zip_longest
from typing import get_args

from bot import limits, names
from bot.refusal import Refusal
from bot.transfer import archive, cells, columns, row_stats
from bot.transfer.columns import Column
from bot.transfer.raw_entry import RawEntry, reads, ruleset_called
from bot.transfer.row_stats import Cell
from bot.transfer.text_lines import MOST_LINES, STAT, Reads, vitals

# How many lines the header is looked for in.
_TOP = 30
_OPENINGS = [["name", kind] for kind in get_args(columns.Kind) if kind != "unknown"]
_COMMENT = re.compile(r"\s*(?://|#)")
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?:?|sum|average", re.IGNORECASE)


def raw_entries(content: str, ruleset: str, *, enemy: bool) -> Iterator[RawEntry] | None:
    """Return an entry for each row under the header, or None if the text has no header."""
    lines = content.split("\n")
    if not (found := _find_header(lines, ruleset, enemy)):
        return None
    at, delimiter, header = found
    if all(col.kind != "name" for col in header):
        seen = names.listed([names.Name(names.quoted(col.title)) for col in header if col.title])
        raise Refusal(
            f"Nothing was imported. The header on line {at + 1} has no Name column: I see {seen}. "
            f"A table needs one column headed Name, and any of {columns.STATS}."
        )
    for above, line in enumerate(lines[:at], 1):
        if _is_filled(line):
            _refuse_stats_above(above, line, delimiter, header, ruleset, enemy)
    return _entries(lines, at, delimiter, header, ruleset, enemy)


def is_table(content: str, ruleset: str, *, enemy: bool) -> bool:
    """Return whether a text has a header, even if its rows have been run into one line."""
    starts = (cells.of_line(content[:200].split("\n")[0], it)[:2] for it in cells.DELIMITERS)
    if any([col.kind for col in map(columns.column, two)] in _OPENINGS for two in starts):
        return True
    lines = content.split("\n")
    if not (found := _find_header(lines, ruleset, enemy)):
        return False
    at, delimiter, header = found
    below = (cell for line in lines[at + 1 :] for cell in cells.of_line(line, delimiter))
    return any(col.kind == "name" for col in header) or any(c.strip().isdecimal() for c in below)


def _is_filled(line: str) -> bool:
    return bool(line.strip(cells.DELIMITERS + ' "')) and not cells.is_rule(line)


def _find_header(
    lines: Sequence[str], ruleset: str, enemy: bool
) -> tuple[int, str, list[Column]] | None:
    """Return the header's line, its delimiter and its columns.

    A header is known by its words, or failing that, by the row under it.
    """
    filled = (at for at, line in enumerate(lines) if _is_filled(line))
    top = list(islice((at for at in filled if not lines[at].lstrip().startswith("//")), _TOP))
    for at in top:
        found = _by_words(lines[at])
        if found and any(col.kind == "name" for col in found[1]):
            return at, *found
    for at, below in pairwise(top):
        if STAT.search(lines[at][: limits.STAT_LINE]) and not _by_words(lines[at]):
            break
        if found := _by_shape(lines[at], lines[below], partial(reads, ruleset, enemy=enemy)):
            return at, *found
    return None


def _by_words(line: str) -> tuple[str, list[Column]] | None:
    """Return the delimiter that makes a header of this line, and its columns."""
    readings = [
        (delimiter, header)
        for delimiter in cells.DELIMITERS
        if (header := columns.header(cells.trimmed(cells.of_line(line, delimiter))))
    ]
    return max(readings, key=lambda r: sum(c.kind != "unknown" for c in r[1]), default=None)


def _by_shape(line: str, below: str, reads: Reads) -> tuple[str, list[Column]] | None:
    """Return a header's delimiter and columns, whatever its words, if a row is under it."""
    for delimiter in cells.DELIMITERS:
        titles, row = (cells.trimmed(cells.of_line(it, delimiter)) for it in (line, below))
        if not 1 < len(row) <= len(titles) <= cells.MOST_COLUMNS:
            continue
        header = [columns.column(title) for title in titles]
        unknown = [col.title for col in header if col.kind == "unknown" and col.title]
        # "Rat,dagger" is an entry, and "HP<tab>8" is a line of a block.
        entry = len(unknown) == len(header) and any(map(reads, unknown[1:3]))
        if entry or vitals(below) or any(title.isdecimal() for title in unknown):
            continue
        # "Grub, the Vile" over "mace, leather" is a block too.
        typed = delimiter in ",;" and f"{delimiter} " in line and not columns.header(titles)
        if not typed or any(cell.strip().isdecimal() for cell in row):
            return delimiter, header
    return None


def _refuse_stats_above(
    number: int, line: str, delimiter: str, header: list[Column], ruleset: str, enemy: bool
) -> None:
    """Refuse a line above the header that holds stats, since only a title may be passed over."""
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
    lines: Sequence[str],
    start: int,
    delimiter: str,
    header: list[Column],
    ruleset: str,
    enemy: bool,
) -> Iterator[RawEntry]:
    rows = cells.rows(lines, delimiter, start)
    # A title in quotes may run over several lines.
    header = columns.header(next(rows).cells) or header
    for count, (number, row) in enumerate(rows, 1):
        if count > MOST_LINES:
            raise Refusal(f"A file can have at most {MOST_LINES:,} rows. Split it up.")
        if _is_comment(row, header):
            continue
        # A page break or a second table brings a header of its own.
        again = None if any(cell.strip().isdecimal() for cell in row) else columns.header(row)
        if again and _is_whole(again):
            header = again
            continue
        fitted = _fitted(row, header, delimiter)
        _refuse_unknown_columns(fitted)
        try:
            yield _entry(f"Line {number}", fitted, ruleset, enemy)
        except Refusal as cause:
            yield RawEntry(f"Line {number}", ruleset, problem=str(cause))


def _is_comment(row: list[str], header: list[Column]) -> bool:
    """Return whether a row is a comment.

    A name may start with # if its row holds stats, and with // if the row has a ruleset too.
    """
    first, *rest = (cell.strip() for cell in row if cell.strip())
    if first.startswith("//"):
        return not any(c.kind == "ruleset" and t for c, t in zip(header, row, strict=False))
    return first.startswith("#") and not rest


def _is_whole(header: list[Column]) -> bool:
    kinds = [col.kind for col in header if col.title]
    return "name" in kinds and "unknown" not in kinds


def _fitted(row: list[str], header: list[Column], delimiter: str) -> list[Cell]:
    """Return each cell of a row with its column."""
    if len(row) > (width := len(header)):
        row = cells.rejoined(row, delimiter)
        if header[-1].kind in ("stats", "spells"):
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
    """Refuse the whole file if a row fills an unknown column, so that it is said only once."""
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
