"""An export is split into as many files as it takes for each to be small enough to import."""

from collections.abc import Sequence
from typing import Literal

from bot import limits
from bot.rulesets.catalog import Entry
from bot.transfer import archive, csv_export

Format = Literal["json", "csv"]

# Room for what a file has before its rows and after them.
_FRAME = 200


def export_files(entries: Sequence[Entry], form: Format = "json", *, enemy: bool) -> list[bytes]:
    """Return the entries in order, in as few files as hold them, without parsing any."""
    if form == "csv":
        rows = [csv_export.row(entry, enemy=enemy) for entry in entries]
        return [csv_export.joined(batch) for batch in _batches(rows)]
    rows = [archive.row(entry) for entry in entries]
    return [archive.joined(batch, enemy=enemy) for batch in _batches(rows)]


def _batches(rows: list[bytes]) -> list[list[bytes]]:
    batches: list[list[bytes]] = [[]]
    size = _FRAME
    for row in rows:
        needs = len(row) + len(b",\n")
        if size + needs > limits.IMPORT_BYTES:
            batches.append([])
            size = _FRAME
        batches[-1].append(row)
        size += needs
    return batches
