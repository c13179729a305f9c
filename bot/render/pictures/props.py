"""The cup, the d20 and the lit table are each drawn once. Callers must not change them."""

from functools import cache
from math import cos, exp, pi, radians, sin

from PIL import Image, ImageDraw, ImageFilter

from bot.render.pictures.canvas import BLACK, GOLD, WHITE, Canvas, Color, Point, mix

DIE = 264
_LEATHER: Color = (128, 44, 58)
_CUP = 280, 330
_STRIPS = 72


@cache
def cup(*, lifted: bool) -> Image.Image:
    """Draw the cup mouth down: on the table, or if `lifted`, tipped so that its inside shows."""
    canvas = Canvas.blank(*_CUP, None, scale=3)
    slant = -0.26 if lifted else 0.2

    def at(down: float, angle: float, swell: float = 0) -> Point:
        """Return a point of the wall, `down` from 0 to 1 and `angle` round from the front."""
        radius = 86 + 36 * down + swell
        return 140 + radius * sin(angle), 40 + 244 * down + slant * radius * cos(angle)

    def band(top: float, bottom: float, color: Color, gloss: float, swell: float = 0) -> None:
        for strip in range(_STRIPS):
            left, right = (pi * (edge / _STRIPS - 0.5) for edge in (strip, strip + 1))
            corners = [(top, left), (top, right), (bottom, right), (bottom, left)]
            canvas.polygon([at(*corner, swell) for corner in corners], _lit(color, left, gloss))

    band(0, 1, _LEATHER, 0.16)
    for top, bottom in ((0, 0.06), (0.92, 1)):
        band(bottom, min(bottom + 0.014, 1), mix(_LEATHER, BLACK, 0.5), 0)
        band(top, bottom, GOLD, 0.7, swell=3)
    for down in (0.13, 0.85):
        for stitch in range(-7, 7):
            ends = [at(down, (stitch + end) * 0.21) for end in (0.22, 0.78)]
            canvas.line(ends, _lit((226, 178, 140), stitch * 0.21, 0), 2.4)
    x, y = at(0.48, 0)
    canvas.skull((x + 2, y + 3), 50, mix(_LEATHER, BLACK, 0.55), _LEATHER)
    canvas.skull((x, y), 50, (240, 222, 184), mix(_LEATHER, BLACK, 0.45))

    center, radius = ((140, 284), 125) if lifted else ((140, 40), 89)
    canvas.oval(center, radius, radius * abs(slant), mix(GOLD, WHITE, 0.1))
    inside = mix(_LEATHER, BLACK, 0.82 if lifted else 0.12)
    canvas.oval(center, radius - 8, radius * abs(slant) - 4, inside)
    if not lifted:
        return canvas.finish()
    tipped = canvas.finish().rotate(-32, Image.Resampling.BICUBIC, expand=True)
    return tipped.resize((tipped.width * 4 // 5, tipped.height * 4 // 5), Image.Resampling.LANCZOS)


def _lit(color: Color, angle: float, gloss: float) -> Color:
    """Return the color of a round surface, under a light to the front and left."""
    off = angle + 0.5
    return mix(mix(BLACK, color, 0.3 + 0.7 * max(cos(off), 0)), WHITE, gloss * exp(-14 * off**2))


@cache
def d20(color: Color) -> Image.Image:
    """Draw a d20 with a blank face toward the viewer, in the middle of the picture."""
    canvas, middle = Canvas.blank(DIE, DIE, None, scale=3), DIE / 2

    def corner(sixth: int, reach: float) -> Point:
        angle, radius = radians(60 * sixth - 90), (middle - 4) * reach
        return middle + radius * cos(angle), middle + radius * sin(angle)

    rim = [corner(sixth, 1) for sixth in range(6)]
    top, right, left = (corner(sixth, 0.74) for sixth in (0, 2, 4))
    # Each with how far it is turned from the light.
    faces = [
        ((top, rim[5], rim[0]), 0.06),
        ((top, rim[0], rim[1]), 0.26),
        ((top, rim[1], right), 0.3),
        ((right, rim[1], rim[2]), 0.52),
        ((right, rim[2], rim[3]), 0.62),
        ((right, rim[3], left), 0.42),
        ((left, rim[3], rim[4]), 0.54),
        ((left, rim[4], rim[5]), 0.3),
        ((left, rim[5], top), 0.13),
        ((top, right, left), 0),
    ]
    for corners, shade in faces:
        canvas.polygon(corners, mix(color, (30, 14, 36), shade))
    for corners, shade in faces:
        edge = mix(mix(color, WHITE, 0.55), BLACK, shade * 0.6)
        canvas.line([*corners, *corners[:2]], edge, 2.4)
    return canvas.finish()


@cache
def lighting(size: tuple[int, int], pool: Point, shadow: int) -> Image.Image:
    """Return how bright each point is, given the beam's `pool` and the `shadow`'s radius."""
    # Only blurs, so a quarter of the size is enough.
    small = size[0] // 4, size[1] // 4
    x, y, radius = pool[0] / 4, pool[1] / 4, shadow / 4
    image = Image.new("L", small)
    ImageDraw.Draw(image).polygon([(x - 20, 0), (x + 20, 0), (x + 46, y), (x - 46, y)], 120)
    image = image.filter(ImageFilter.GaussianBlur(17))
    ImageDraw.Draw(image).ellipse((x - 43, y - 12, x + 43, y + 13), 215)
    image = image.filter(ImageFilter.GaussianBlur(4))
    ImageDraw.Draw(image).ellipse((x - radius, y - radius / 5, x + radius + 3, y + radius / 4), 0)
    return image.filter(ImageFilter.GaussianBlur(1.5)).resize(size, Image.Resampling.BICUBIC)
