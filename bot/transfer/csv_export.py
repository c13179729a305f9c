"""Entries are written as CSV that a spreadsheet opens safely, and that imports back equal."""

import codecs
import csv
import io
import re
from collections.abc import Sequence

import msgspec

from bot import limits
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry
from bot.transfer import sheet_data

_HEADER = ("Name", "Ruleset", "Level", "HP", "Stats", "Sheet", "Encounter list")
# Well within what a stat line may have, with the Level and HP added.
_MOST_PARTS = 80
_LONGEST = limits.STAT_LINE - 100
# A spreadsheet set up for another separator starts a cell after that one too.
_CELL_START = r"(?:^|(?<=[;,]))"
_FORMULA = r"""(?=[\s"']{0,80}[=+\-@＝＋－＠])"""


def row(entry: Entry, *, enemy: bool) -> bytes:
    """Return an entry's row, with a stat line or, if that would not read back equal, with JSON."""
    sheet, rules = entry.sheet, RULESETS[entry.sheet.ruleset]
    if entry.encounter:
        return _line([entry.name, rules.name, "", "", "", "", entry.encounter])
    parts = rules.parts(sheet)
    own = {f"Level {sheet.level}", f"HP {sheet.max_hp}"}
    stats = "; ".join(part.text for part in parts if part.text not in own)
    fits = len(parts) <= _MOST_PARTS and len(stats) <= _LONGEST and not sheet.xp
    if fits and not (enemy and rules.implied(entry.name, stats) != stats):
        return _line([entry.name, rules.name, str(sheet.level), str(sheet.max_hp), stats, "", ""])
    data = msgspec.json.encode(sheet_data.dump(sheet)).decode()
    return _line([entry.name, rules.name, "", "", "", data, ""])


def joined(rows: Sequence[bytes]) -> bytes:
    # Without the mark, Excel takes UTF-8 for the system's own encoding.
    return codecs.BOM_UTF8 + _line(_HEADER) + b"".join(rows)


def unescaped(cell: str) -> str:
    """Return a cell without the apostrophes that keep a spreadsheet from seeing a formula."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell)


def _line(cells: Sequence[str]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerow(re.sub(_CELL_START + _FORMULA, "'", cell) for cell in cells)
    return out.getvalue().encode()
