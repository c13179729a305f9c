"""What a prompt puts on its card."""

from collections.abc import Sequence

from msgspec import Struct

from bot.render.card import Row, Tone
from bot.render.picture_specs import AnyPicture


class PromptCard(Struct, frozen=True):
    # The heading and the foot stay on the card once it has been answered.
    heading: str
    question: str
    rows: Sequence[Row]
    tone: Tone = Tone.ASKING
    foot: str = ""
    picture: AnyPicture | None = None
    portrait: str = ""
