"""A prompt is drawn as a whole card, or as one section of the play card."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from bot.render.card import Row, Style, Tone
from bot.render.picture_specs import AnyPicture
from bot.request import Request


class PromptCard(Struct, frozen=True):
    # With none, the card's first line is its headline.
    heading: str
    question: str
    rows: Sequence[Row]
    tone: Tone = Tone.ASKING
    # These two stay on the card once it has been answered.
    lasting_heading: str = ""
    foot: str = ""
    picture: AnyPicture | None = None
    portrait: str = ""


class Control(Struct, frozen=True):
    """A control is a button whose request has no prompt yet, so several prompts can share it."""

    label: str
    request: Request
    style: Style = "secondary"
    # Replaces `label` on a shared button, where `label` holds one character's numbers.
    shared_label: str = ""


class Section(Struct, frozen=True, kw_only=True):
    """A section is one prompt's part of the play card."""

    # The card's headline, if this section leads it.
    heading: str
    # The headline, if it leads together with sections of its kind that have other headings.
    shared_heading: str = ""
    # What it adds to the headline, if another section leads.
    beside_heading: str = ""
    # Its first `{who}` is filled with the characters of all the sections that have this line.
    line: str = ""
    # Replaces `line` when several characters have it.
    shared_line: str = ""
    # A rule, in small print. It is shown once however many sections have it.
    note: str = ""
    controls: Sequence[Control] = ()
    # The choices that are only behind More.
    rare: Sequence[Control] = ()
    # It draws the pickers, which only More needs.
    menus: Callable[[], Iterable[Row]] = tuple
    tone: Tone = Tone.ASKING
    portrait: str = ""
