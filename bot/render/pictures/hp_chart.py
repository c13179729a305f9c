"""Each character's HP through a fight gets a small chart, since lines that cross can't be read."""

from math import ceil
from typing import NamedTuple

from bot.render import text
from bot.render.card import File
from bot.render.picture_specs import HpChart, HpLine
from bot.render.pictures import lettering
from bot.render.pictures.canvas import (
    BONE,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    NIGHT,
    PANEL,
    RED,
    VIOLET,
    WIDTH,
    Box,
    Canvas,
    Color,
    mix,
    png,
)

# Discord's limit on alt text.
_ALT = 1_024
_MOST_POINTS = 60
_TOP, _GAP = 76, 24
_FATES = {
    "dead": ("dead", RED),
    "uncertain": ("under the cup", VIOLET),
    "unconscious": ("unconscious", GOLD),
}


class _Grid(NamedTuple):
    columns: int
    # The height of a row, and the size of its text.
    height: int
    size: int


def draw(spec: HpChart) -> File:
    party, rounds = spec.party, max(spec.rounds, 1)
    grid = _grid(len(party))
    bottom = _TOP + ceil(len(party) / grid.columns) * grid.height
    width = (WIDTH - 2 * MARGIN + _GAP) / grid.columns - _GAP
    canvas = Canvas.blank(WIDTH, bottom + 42, NIGHT)
    canvas.text((MARGIN, 54), "HP, round by round", 32, MUTED)
    if any(line.falls for line in party):
        wide = canvas.text((WIDTH - MARGIN, 54), "fell", 28, MUTED, "rs")
        canvas.skull((WIDTH - MARGIN - wide - 22, 43), 14, BONE, NIGHT)
    labels = lettering.labels([line.name for line in party])
    for place, (line, label) in enumerate(zip(party, labels, strict=True)):
        row, column = divmod(place, grid.columns)
        left, top = MARGIN + column * (width + _GAP), _TOP + row * grid.height
        _heading(canvas, line, label, (left, top, left + width, top + grid.size), grid)
        plot = left, top + grid.size * 1.3, left + width, top + grid.height * 0.9
        _plot(canvas, line, rounds, plot)
    for column in range(min(grid.columns, len(party))):
        _axis(canvas, rounds, MARGIN + column * (width + _GAP), width, bottom + 18)
    return File("hp.png", png(canvas.finish()), shown=True, alt=_alt(spec))


def _grid(characters: int) -> _Grid:
    if characters <= 4:
        return _Grid(1, 136 if characters > 2 else 170, 32)
    if characters <= 14:
        return _Grid(2, 132 if characters <= 8 else 104, 28)
    return _Grid(3, 84 if characters <= 30 else 62, 24)


def _color(line: HpLine) -> Color:
    return _FATES.get(line.status, ("", GREEN))[1]


def _heading(canvas: Canvas, line: HpLine, label: str, box: Box, grid: _Grid) -> None:
    left, _, right, base = box
    ending = f"{line.hp[-1]}/{line.max_hp}" if line.hp else ""
    if line.status in _FATES:
        # Where there is little room, the name needs it more.
        brief = {"uncertain": "cup", "unconscious": "out"} if grid.columns > 1 else {}
        ending = brief.get(line.status, _FATES[line.status][0])
    elif line.hp and grid.columns > 2:
        ending = str(line.hp[-1])
    taken = canvas.text((right, base), ending, grid.size, _color(line), "rs")
    canvas.text((left, base), label, grid.size, BONE, room=right - left - taken - 12)


def _plot(canvas: Canvas, line: HpLine, rounds: int, box: Box) -> None:
    left, top, right, bottom = box
    canvas.box(box, PANEL, 4)
    most, color = max((line.max_hp, 1, *line.hp)), _color(line)

    def x(moment: float) -> float:
        return left + (right - left) * moment / rounds

    points = [
        (x(moment), bottom - 2 - (bottom - top - 4) * max(hp, 0) / most)
        for moment, hp in _moments(line, rounds)
    ]
    if len(points) > 1:
        under = [(points[-1][0], bottom), (points[0][0], bottom)]
        canvas.polygon(points + under, mix(PANEL, color, 0.3))
    for moment in range(1, rounds if rounds <= 12 else 0):
        canvas.line([(x(moment), top), (x(moment), bottom)], NIGHT, 1.5)
    if points:
        canvas.line(points, color, 4)
        canvas.oval(points[-1], 5, 5, color)
    radius = min((bottom - top) / 2 - 2, 16)
    # In a long fight, falls that would overlap share a mark.
    marks = {round(x(min(max(fall, 1), rounds) - 0.5) / 8) * 8 for fall in line.falls}
    for at in sorted(marks):
        center = min(max(at, left + radius), right - radius), bottom - radius - 3
        canvas.oval(center, radius + 3, radius + 3, NIGHT)
        canvas.skull(center, radius * 0.85, BONE, NIGHT)


def _moments(line: HpLine, rounds: int) -> list[tuple[int, int]]:
    """Return pairs of rounds over and HP. A long fight keeps the low point of each stretch."""
    hp = line.hp[-rounds - 1 :]
    known = list(enumerate(hp, rounds + 1 - len(hp)))
    if len(known) <= _MOST_POINTS:
        return known
    inner, step = known[1:-1], ceil(len(known) / _MOST_POINTS)
    lows = [min(inner[at : at + step], key=lambda it: it[1]) for at in range(0, len(inner), step)]
    return [known[0], *lows, known[-1]]


def _axis(canvas: Canvas, rounds: int, left: float, width: float, base: float) -> None:
    """Write each round's number under its stretch, or only the first and last if crowded."""
    if rounds <= min(12, width // 36):
        for number in range(1, rounds + 1):
            at = left + width * (number - 0.5) / rounds
            canvas.text((at, base), str(number), 24, MUTED, "ms")
    else:
        canvas.text((left, base), "1", 24, MUTED)
        canvas.text((left + width, base), f"{rounds:,}", 24, MUTED, "rs")


def _alt(spec: HpChart) -> str:
    said = [f"Each character's HP over {text.count(spec.rounds, 'round')}."]
    for line in spec.party:
        if line.hp:
            facts = [
                f"from {line.hp[0]} to {line.hp[-1]} of {line.max_hp}",
                f"lowest {min(line.hp)}",
            ]
            if line.falls:
                facts.append("fell")
            if line.status in _FATES:
                facts.append(_FATES[line.status][0])
            said.append(f"{line.name}: {', '.join(facts)}.")
    return text.fit(said, _ALT, " ")
