"""This draws a die of any size, square on to a blank face. Callers must not change the image."""

from functools import cache
from math import cos, radians, sin

from PIL import Image

from bot.render.pictures import props
from bot.render.pictures.canvas import BLACK, WHITE, Canvas, Color, Point, mix

SIZE = props.DIE
_SHADOW: Color = (30, 14, 36)


def _ring(corners: int, reach: float, turn: float = 0) -> list[Point]:
    """Return the corners of a regular polygon, clockwise from the top, on a die of radius 1."""
    angles = (radians(turn - 90 + 360 * corner / corners) for corner in range(corners))
    return [(reach * cos(angle), reach * sin(angle)) for angle in angles]


def _bevelled(front: list[Point], rim: list[Point]) -> list[list[Point]]:
    """Return the faces between a rim and a front face, and then the front face."""
    step, around = len(rim) // len(front), [*rim, rim[0]]
    sides = [
        [front[at], *around[at * step : (at + 1) * step + 1], front[(at + 1) % len(front)]]
        for at in range(len(front))
    ]
    return [*sides, front]


def _faces(sides: int) -> list[list[Point]]:
    match sides:
        case 4:
            return _bevelled(
                [(0, -0.9), (0.84, 0.56), (-0.84, 0.56)], [(0, -1), (1, 0.72), (-1, 0.72)]
            )
        case 6:
            return _bevelled(_ring(4, 0.9, 45), _ring(4, 1.12, 45))
        case 8:
            return _bevelled(_ring(3, 1), _ring(6, 1))
        case 10 | 100:
            top, bottom = (0, -1), (0, 0.94)
            front: list[Point] = [top, (0.64, 0.36), (0, 0.66), (-0.64, 0.36)]
            right: list[list[Point]] = [
                [top, (0.96, -0.16), (0.96, 0.3), front[1]],
                [front[1], (0.96, 0.3), bottom, front[2]],
            ]
            return [*right, *([(-x, y) for x, y in face] for face in right), front]
        case 12:
            return _bevelled(_ring(5, 0.7), _ring(10, 1))
    # No common die has so many sides, so it is a round counter.
    return _bevelled(_ring(16, 0.76), _ring(16, 0.94))


@cache
def die(sides: int, color: Color) -> Image.Image:
    if sides == 20:
        return props.d20(color)
    canvas, middle = Canvas.blank(SIZE, SIZE, None, scale=3), SIZE / 2
    *around, front = _faces(sides)
    for face in [*around, front]:
        # The light is above and to the left.
        away = sum(0.6 * x + 0.8 * y for x, y in face) / len(face)
        shade = 0 if face is front else 0.33 + 0.36 * away
        corners = [(middle + x * (middle - 4), middle + y * (middle - 4)) for x, y in face]
        canvas.polygon(corners, mix(color, _SHADOW, shade))
        canvas.line([*corners, *corners[:2]], mix(mix(color, WHITE, 0.55), BLACK, shade * 0.6), 2.4)
    return canvas.finish()
