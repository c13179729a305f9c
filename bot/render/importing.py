"""Importing has a box to paste sheets in, and a reply that says how its file was read."""

from msgspec.structs import replace

from bot import limits
from bot.combat.events import SheetsImported
from bot.queries import PasteSheets, Reopen
from bot.render import review, text
from bot.render.card import ROOM, Card, Field, Modal, Tone, button, plain
from bot.request import RawRequest


def paste_form(request: PasteSheets) -> Modal:
    """Return the box to paste sheets in, filled with the request's `stats`."""
    hint = "Cells from a spreadsheet, with their header row, or lines such as Hob: HP 8"
    box = Field(
        "stats",
        "A table or a list",
        request.stats,
        hint,
        limits.STAT_LINE,
        required=True,
        long=True,
    )
    title = "Import enemies" if request.enemy else "Import characters"
    return Modal(RawRequest.of(replace(request, stats="", confirmed=False)).to_id(), title, [box])


def table_for_a_line(cause: str, draft: int) -> Card:
    """Return the refusal of a table that was given as one stat line."""
    again = button("Import it as a table", Reopen(draft=draft, as_table=True), "primary")
    return Card(plain(cause).text, Tone.HARM, [[again]])


def characters(event: SheetsImported) -> Card:
    one = len(event.sheets) == 1
    return noted(
        review.saved(event.sheets[0]) if one else review.imported(event.sheets), event.note
    )


def noted(card: Card, note: str) -> Card:
    """Return the card with a note, if there is one, under its first line."""
    if not note:
        return card
    first, _, rest = card.text.partition("\n")
    return replace(card, text=text.clip(f"{first}\n⚠️ {text.escape(note)}\n{rest}".strip(), ROOM))
