"""This estimates how much of a phone's screen a card takes, in lines of text."""

from bot.render.card import SMALL_PRINT, Card

# At 390 by 720 pixels, between the app's bars.
SCREEN = 26

_CHARACTERS_A_LINE = 38
_SMALL = 0.8
# The bot's name above a message, and the gap before it.
_FRAME = 2
_PICTURE = 8
_ROW = 2


def height(card: Card) -> int:
    lines = filter(None, [card.headline, *card.text.split("\n")])
    return round(
        _FRAME + sum(map(_lines, lines)) + _ROW * len(card.rows) + (_PICTURE if card.picture else 0)
    )


def _lines(line: str) -> float:
    size = _SMALL if line.startswith(SMALL_PRINT) else 1
    return size * (1 + int(size * len(line)) // _CHARACTERS_A_LINE)
