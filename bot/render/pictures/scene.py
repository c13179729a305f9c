"""Every picture of a cup has a lit table, words on the left, and the cup on the right."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import ceil
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.render.pictures import lettering, polyhedra, portraits, props
from bot.render.pictures.canvas import (
    BONE,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    NIGHT,
    RED,
    VIOLET,
    WHITE,
    WIDTH,
    Canvas,
    Color,
    mix,
)
from bot.render.text import percent
from bot.rulesets.death.outcomes import OutcomeTable

_SIZE = WIDTH, 420
# Where the cup stands, and the room for words beside it.
_SPOT = 560, 352
_COLUMN = 376
_FACE = 120
_WHO_TOP = 174
# How far the heading moves down when there is neither a name nor a face under it.
_DROP = 76
_STRIP = 360, 32
_GLOWS = {
    VIOLET: (104, 66, 168),
    MUTED: (104, 92, 112),
    GREEN: (40, 140, 100),
    RED: (160, 36, 48),
    GOLD: (150, 104, 36),
}
# By the most dice that it holds, how many go in a row and how wide each is.
_GRIDS = {1: (1, 264), 2: (2, 150), 4: (2, 128), 6: (3, 100), 12: (4, 74), 20: (5, 60)}


class DrawnDie(NamedTuple):
    sides: int
    label: str
    color: Color = BONE


class Scene:
    """A scene starts as a picture of a cup lit in `color`, and its methods draw on `image`."""

    def __init__(
        self,
        name: str,
        portrait: bytes | None,
        color: Color,
        dice: Sequence[DrawnDie] | None = None,
    ) -> None:
        """Draw the cup upturned if `dice` is None, or else lifted to show those dice."""
        lifted = dice is not None
        light = props.lighting(_SIZE, _SPOT, 96 if dice else 0 if lifted else 134)
        self.image, self._color = ImageOps.colorize(light, NIGHT, _GLOWS[color]), color
        cup = props.cup(lifted=lifted)
        at = (468, -156) if lifted else (_SPOT[0] - cup.width // 2, _SPOT[1] - 286)
        self.image.paste(cup, at, cup)
        self._lay(dice or ())
        self._drop = 0 if self._who(name, portrait) else _DROP

    def hope(self, chance: Fraction) -> None:
        """Write the question that the cup hides, and the chance of living."""
        if not chance:
            Canvas(self.image).text((MARGIN, 126 + self._drop), "NO HOPE", 84, RED)
        elif chance == 1:
            self.question("SURE TO", "LIVE")
        else:
            self.question("ALIVE OR", "DEAD?")
        self.caption(f"{percent(chance)} to live", VIOLET if chance else MUTED, 40)

    def question(self, first: str, second: str) -> None:
        for y, line in ((82, first), (146, second)):
            Canvas(self.image).text((MARGIN, y + self._drop), line, 64, BONE, room=_COLUMN)

    def verdict(self, words: str, color: Color | None = None) -> None:
        """Write a heading as large as it fits, on two lines if it has several words."""
        lines = _lines(words.upper(), _COLUMN, size=72)
        most = 124 if len(lines) == 1 else 60
        size = min(lettering.fit(line, _COLUMN + 24, most, 32)[1] for line in lines)
        for above, line in enumerate(reversed(lines)):
            at = MARGIN - 2, 138 + self._drop - above * size * 1.08
            Canvas(self.image).text(
                at, line, size, color or self._color, room=_COLUMN + 24, least=size
            )

    def caption(self, words: str, color: Color = MUTED, size: int = 36) -> None:
        Canvas(self.image).text((MARGIN, 350), words, size, color, room=_COLUMN)

    def _lay(self, dice: Sequence[DrawnDie]) -> None:
        """Lay dice under the lifted cup, in reading order."""
        across, size = next(grid for most, grid in _GRIDS.items() if len(dice) <= most)
        rows = ceil(len(dice) / across)
        for at, die in enumerate(dice):
            row, column = divmod(at, across)
            in_row = min(across, len(dice) - row * across)
            x = _SPOT[0] - 8 + (column - (in_row - 1) / 2) * size
            y = min(384, 330 + rows * size / 4) - (rows - row - 0.5) * size
            self._die(die, round(x), round(y), size)

    def _die(self, die: DrawnDie, x: int, y: int, size: int) -> None:
        drawn = polyhedra.die(die.sides, die.color).resize((size, size), Image.Resampling.LANCZOS)
        self.image.paste(drawn, (x - size // 2, y - size // 2), drawn)
        letters = max(size * {1: 88, 2: 76}.get(len(die.label), 60) // polyhedra.SIZE, 24)
        # A small die needs larger numbers, to be read on a phone.
        letters += 8 if 100 <= size < polyhedra.SIZE else 0
        Canvas(self.image).text((x, y + letters * 0.38), die.label, letters, NIGHT, "ms")

    def totals(self, rule: OutcomeTable, rolled: int | None = None) -> None:
        """Draw what the dice can add up to, with the deadly sums red and `rolled` standing out."""
        sums = range(rule.count * rule.faces[0], rule.count * rule.faces[-1] + 1)
        living = [it for it in rule.outcomes if not it.kills]
        # Several living outcomes may be wounds, which green would call good news.
        colors = (GOLD, mix(GOLD, NIGHT, 0.45)) if len(living) > 1 else (GREEN,)
        width = _STRIP[0] / len(sums)
        gap = 5 if len(sums) <= 20 else 0
        canvas = Canvas.blank(*_STRIP, None)
        for at, total in enumerate(sums):
            outcome, color = rule.outcome([total]), mix(RED, NIGHT, 0.55)
            if not outcome.kills:
                color = colors[living.index(outcome) % 2]
            canvas.box((at * width, 9, (at + 1) * width - gap, 22), color, gap * 0.8)
        if rolled is not None:
            wide = max(width - gap, 8)
            left = min(sums.index(rolled) * width, _STRIP[0] - wide)
            canvas.box((left, 0, left + wide, 31), BONE, 4)
        self.strip(canvas)

    def strip(self, canvas: Canvas) -> None:
        """Put a low drawing under the caption."""
        strip = canvas.finish()
        self.image.paste(strip, (MARGIN, 366), strip)

    def _who(self, name: str, portrait: bytes | None) -> bool:
        """Draw the face and the name, and return whether there was either."""
        image, left = self.image, MARGIN
        if face := portraits.load(portrait, _FACE):
            framed = Image.new("RGBA", face.size, mix(NIGHT, WHITE, 0.3))
            framed.alpha_composite(face)
            image.paste(self._color, (left - 4, _WHO_TOP - 4), _disc(_FACE + 8))
            dead = self._color == RED
            image.paste(framed.convert("L") if dead else framed, (left, _WHO_TOP), _disc(_FACE))
            left += _FACE + 20
        room, middle = MARGIN + _COLUMN - left, _WHO_TOP + _FACE // 2
        lines = _lines(lettering.writable(name), room)
        most = 56 if len(lines) == 1 else 40
        size = min(lettering.fit(line, room, most, 32)[1] for line in lines)
        for number, line in enumerate(lines):
            y = middle + (number - (len(lines) - 1) / 2) * size * 1.15
            Canvas(image).text((left, y), line, size, BONE, "lm", room=room, least=size)
        return bool(face or lines[0])


def _lines(words: str, room: int, size: int = 40) -> list[str]:
    """Return words that don't fit `room` at `size` as two lines, as even as their spaces allow."""
    spaces = [at for at, char in enumerate(words) if char == " "]
    if not spaces or lettering.font(size).getlength(words) <= room:
        return [words]
    # The first line is whole, if any can be.
    whole = [at for at in spaces if lettering.font(32).getlength(words[:at]) <= room] or spaces[:1]
    cut = min(whole, key=lambda at: abs(2 * at - len(words)))
    return [words[:cut], words[cut + 1 :]]


@cache
def _disc(size: int) -> Image.Image:
    canvas = Canvas.blank(size, size, None, scale=4)
    canvas.oval((size / 2, size / 2), size / 2 - 0.5, size / 2 - 0.5, WHITE)
    return canvas.finish().getchannel("A")
