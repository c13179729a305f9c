"""All pictures share this canvas and these colors."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw

from bot.render.pictures import lettering

Color = tuple[int, int, int]
Point = tuple[float, float]
Box = tuple[float, float, float, float]

# A phone shows a picture at a little under half of this, so no text is smaller than 24.
WIDTH = 720
MARGIN = 32

NIGHT: Color = (24, 19, 34)
PANEL: Color = (41, 34, 56)
BONE: Color = (245, 238, 224)
MUTED: Color = (182, 172, 200)
GOLD: Color = (240, 190, 90)
GREEN: Color = (104, 220, 150)
RED: Color = (255, 104, 104)
VIOLET: Color = (186, 148, 255)
BLACK: Color = (0, 0, 0)
WHITE: Color = (255, 255, 255)


def mix(one: Color, other: Color, share: float) -> Color:
    """Return the color that is `share` of the way from one to the other."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


class Canvas:
    """A canvas draws `scale` times too large and then reduces, as Pillow's edges are jagged."""

    def __init__(self, image: Image.Image, scale: int = 1) -> None:
        self._image, self._scale, self._draw = image, scale, ImageDraw.Draw(image)

    @classmethod
    def blank(cls, width: int, height: int, color: Color | None, scale: int = 2) -> "Canvas":
        """Return an empty canvas, which is transparent if it has no color."""
        size = width * scale, height * scale
        return cls(Image.new("RGB", size, color) if color else Image.new("RGBA", size), scale)

    def finish(self) -> Image.Image:
        return self._image.reduce(self._scale)

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def box(self, box: Box, color: Color, radius: float = 0) -> None:
        corners = [(round(x), round(y)) for x, y in self._scaled([box[:2], box[2:]])]
        self._draw.rounded_rectangle(corners, round(radius * self._scale), color)

    def oval(self, center: Point, across: float, down: float, color: Color) -> None:
        """Draw a filled ellipse whose radii are `across` and `down`."""
        x, y = center
        self._draw.ellipse(self._scaled([(x - across, y - down), (x + across, y + down)]), color)

    def polygon(self, points: Iterable[Point], color: Color) -> None:
        self._draw.polygon(self._scaled(points), color)

    def line(self, points: Iterable[Point], color: Color, width: float) -> None:
        self._draw.line(self._scaled(points), color, round(width * self._scale), joint="curve")

    def text(
        self,
        at: Point,
        words: str,
        size: int,
        color: Color,
        anchor: str = "ls",
        *,
        room: float = WIDTH,
        least: int = 24,
    ) -> float:
        """Write one line within `room`, by default from its left baseline. Return its width."""
        words, size = lettering.fit(words, room, size, min(least, size))
        font = lettering.font(size * self._scale)
        self._draw.text(self._scaled([at])[0], words, color, font, anchor)
        return font.getlength(words) / self._scale

    def skull(self, center: Point, radius: float, color: Color, holes: Color) -> None:
        def at(x: float, y: float) -> Point:
            return center[0] + x * radius, center[1] + y * radius

        self.oval(at(0, -0.18), radius * 0.92, radius * 0.84, color)
        self.box((*at(-0.52, 0.2), *at(0.52, 1)), color, radius * 0.2)
        for side in (-1, 1):
            self.oval(at(side * 0.38, -0.04), radius * 0.25, radius * 0.27, holes)
            self.line([at(side * 0.18, 0.7), at(side * 0.18, 1.02)], holes, radius * 0.09)
        self.polygon([at(0, 0.22), at(-0.13, 0.5), at(0.13, 0.5)], holes)


def png(image: Image.Image) -> bytes:
    """Encode flat colors as a PNG with a palette, which takes a third of the bytes."""
    file = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def jpeg(image: Image.Image) -> bytes:
    """Encode a picture that has shading or faces as a JPEG."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85, subsampling=0, optimize=True)
    return file.getvalue()
