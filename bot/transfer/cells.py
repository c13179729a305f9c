"""These functions cut a table's text into rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.refusal import Refusal
from bot.transfer import csv_export

DELIMITERS = "\t|;,"
MOST_COLUMNS = 200

# Markdown's line under a header, a code fence, or a drawn border.
_RULE = re.compile(r"[-=_~`|:+—–\s]*|\s*```\w+\s*")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,2}|`)(.+)\1")


class Row(NamedTuple):
    line: int
    cells: list[str]


def rows(lines: Sequence[str], delimiter: str, start: int = 0) -> Iterator[Row]:
    """Yield each row that is not empty, from `lines[start]` on. A cell in quotes may span lines."""
    at = start
    while at < len(lines):
        cells, used = ([], 1) if is_rule(lines[at]) else _record(lines, at, delimiter)
        cells = trimmed(cells)
        if len(cells) > MOST_COLUMNS:
            raise Refusal(f"Line {at + 1} has more than {MOST_COLUMNS} columns. Remove some.")
        if cells:
            yield Row(at + 1, cells)
        at += used


def is_rule(line: str) -> bool:
    """Return whether a line is only drawn, and holds no cell."""
    return bool(_RULE.fullmatch(line))


def of_line(line: str, delimiter: str) -> list[str]:
    """Return the cells of one line, even if its quotes are unbalanced."""
    try:
        if delimiter != "|":
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        inner = line.strip().removeprefix("|")
        cells = next(csv.reader([inner], delimiter="|", quotechar=None, escapechar="\\"), [])
    except csv.Error:
        return [line]
    return [_without_markdown(cell.strip()) for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """Return a row without its trailing empty cells, of which a spreadsheet may save thousands."""
    return cells[: max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)]


def tidy(cell: str) -> str:
    return csv_export.unescaped(cell.strip())


def rejoined(cells: list[str], delimiter: str) -> list[str]:
    """Return the cells, joining again any that were cut inside brackets for want of quotes."""
    whole: list[str] = []
    depth = 0
    for cell in cells:
        if depth > 0:
            whole[-1] += f"{delimiter} {cell}"
        else:
            whole.append(cell)
        depth = max(depth + cell.count("(") - cell.count(")"), 0)
    return cells if depth else whole


def _record(lines: Sequence[str], at: int, delimiter: str) -> tuple[list[str], int]:
    """Return the cells of the row that starts at a line, and how many lines it takes."""
    if delimiter == "|" or '"' not in lines[at]:
        return of_line(lines[at], delimiter), 1
    rest = (lines[n] + "\n" for n in range(at, len(lines)))
    # It must be strict, or one stray quote would take the rows below it into its cell.
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        if lines[at].count('"') % 2 == 0:
            return of_line(lines[at], delimiter), 1
    raise Refusal(f"A double quote on line {at + 1} is never closed. Close it, or remove it.")


def _without_markdown(cell: str) -> str:
    found = _EMPHASIS.fullmatch(cell)
    return re.sub(r"(?i)<br ?/?>", "\n", found[2] if found else cell)
