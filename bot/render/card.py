"""A card is one message's text, controls and files, in no library's terms."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.queries import Paged
from bot.refusal import Choice
from bot.render import text
from bot.render.picture_specs import AnyPicture
from bot.request import RawRequest, Request

ROOM = 4_000
MENU = 25
ROW = 5
# With the mentions before it, it stays within the 2,000 of a message's content.
_HEADLINE = 700
# Discord's guideline for a button, which a phone shows whole.
LABEL = 38
# A line that starts so is shown small.
SMALL_PRINT = "-# "
# A file of this name is shown small, beside the text.
PORTRAIT_FILE = "portrait.webp"

Style = Literal["primary", "secondary", "success", "danger"]


class Tone(StrEnum):
    """A tone is the color of a card's edge. It only ever repeats what the words say."""

    PLAIN = auto()
    ASKING = auto()
    GOOD = auto()
    HARM = auto()
    CUP = auto()


class Button(Struct, frozen=True):
    id: str
    label: str
    style: Style = "secondary"


class Menu(Struct, frozen=True):
    id: str
    placeholder: str
    choices: Sequence[Choice]
    # If given, any number may be picked, and these are.
    picked: Sequence[str] | None = None
    # How many are to be picked, where `picked` is None.
    picks: int = 1


Row = Sequence[Button] | Menu


class File(Struct, frozen=True):
    name: str
    data: bytes
    # Whether it is shown as the embed's image.
    shown: bool = False
    # What a picture shows, for those who can't see it.
    alt: str = ""


class Card(Struct, frozen=True):
    text: str
    tone: Tone = Tone.PLAIN
    rows: Sequence[Row] = ()
    # Who is notified, if this is a new message.
    ping: Sequence[int] = ()
    files: Sequence[File] = ()
    # Drawn as it is sent, and left out where files can't be attached. The text has all its facts.
    picture: AnyPicture | None = None
    # The id of a stored portrait, shown small beside the text.
    portrait: str = ""
    # Those who were pinged for it and are still awaited. They are named, and not notified again.
    mentions: Sequence[int] = ()
    # A public card's first line, above `text`. It is all that a push notification shows.
    headline: str = ""


class Field(Struct, frozen=True):
    name: str
    label: str
    value: str
    hint: str
    most: int
    required: bool
    # Whether it is a box of several lines.
    long: bool = False


class ChoiceField(Struct, frozen=True):
    """A choice field always has one of its `choices` picked, at first the one with `value`."""

    name: str
    label: str
    value: str
    choices: Sequence[Choice]


class Modal(Struct, frozen=True):
    id: str
    title: str
    fields: Sequence[Field | ChoiceField]


def button(label: str, request: Request, style: Style = "secondary") -> Button:
    return Button(RawRequest.of(request).to_id(), text.label(label, LABEL), style)


def menu(
    placeholder: str,
    request: Request,
    into: str,
    choices: Iterable[Choice],
    picked: Sequence[str] | None = None,
) -> Menu:
    """Return a select whose pick fills in the request's field `into`."""
    shown = [Choice(c.value, text.label(c.label, 100), text.clip(c.detail, 100)) for c in choices]
    return Menu(
        RawRequest.of(request, into).to_id(), text.clip(placeholder, 150), shown[:MENU], picked
    )


def small(line: str) -> str:
    """Return a line as small print, or nothing if it is empty."""
    return SMALL_PRINT + line if line else ""


def headed(card: Card) -> Card:
    """Give a card that has no headline its first line as one."""
    if card.headline:
        return card
    first, _, rest = card.text.partition("\n")
    if text.length(first) > _HEADLINE:
        return replace(card, headline=text.clip(first.replace("**", ""), LABEL * 2))
    return replace(card, headline=first, text=rest.lstrip("\n"))


def rows_of(buttons: Sequence[Button]) -> list[Row]:
    return [buttons[at : at + ROW] for at in range(0, len(buttons), ROW)]


def plain(message: str, tone: Tone = Tone.PLAIN) -> Card:
    """Return a card that shows a message, such as a refusal, with no markup."""
    return Card(text.clip(text.escape(message), ROOM), tone)


def paged(heading: str, lines: Iterable[str], request: Paged, tone: Tone = Tone.PLAIN) -> Card:
    """Return the page that `request` asks for, of a list that may be too long for a card."""
    pages = text.pages(lines, ROOM - text.length(heading) - 30)
    page = min(max(request.page, 0), len(pages) - 1)
    if len(pages) > 1:
        heading += f" · page {page + 1} of {len(pages)}"
    return Card("\n".join([heading, *pages[page]]), tone, page_buttons(request, page, len(pages)))


def page_buttons(request: Paged, page: int, pages: int) -> list[Row]:
    buttons = [
        button(label, replace(request, page=to))
        for label, to in (("Previous page", page - 1), ("Next page", page + 1))
        if 0 <= to < pages
    ]
    return [buttons] if buttons else []
