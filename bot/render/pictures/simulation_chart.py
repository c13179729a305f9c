"""This chart shows how a simulated encounter goes for the party, and for those most at risk."""

from bot.analysis.simulate import Report
from bot.render.card import File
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
    WIDTH,
    Canvas,
    Color,
    png,
)
from bot.render.text import count

_MOST_SHOWN = 8
_RIGHT = WIDTH - MARGIN
_TABLE_TOP, _ROW = 330, 76
# Where the columns of falls and deaths end.
_FALLS, _DIES = _RIGHT - 124, _RIGHT


def draw(report: Report) -> File:
    risks, fights = report.riskiest_first, report.fights
    shown = risks[:_MOST_SHOWN]
    bottom = _TABLE_TOP + len(shown) * _ROW
    canvas = Canvas.blank(WIDTH, bottom + (64 if len(risks) > len(shown) else 28), NIGHT)

    wins = _percent(report.wins, fights)
    color = GREEN if report.wins >= 0.75 * fights else GOLD if report.wins >= 0.4 * fights else RED
    left = MARGIN + canvas.text((MARGIN, 114), wins, 108, color) + 24
    canvas.text((left, 70), "the party wins", 44, BONE, room=_RIGHT - left)
    canvas.text((left, 112), _against(report), 28, MUTED, room=_RIGHT - left)
    _bar(canvas, 138, 24, [(report.wins / fights, color)])

    deaths, wipes = _percent(report.with_a_death, fights), _percent(report.wipes, fights)
    figures = [
        (deaths, "someone dies", RED if report.with_a_death else BONE),
        (wipes, "a wipe", RED if report.wipes else BONE),
        (str(report.rounds[1]), "round" if report.rounds[1] == 1 else "rounds", BONE),
    ]
    for place, (figure, caption, color) in enumerate(figures):
        middle = MARGIN + (_RIGHT - MARGIN) * (place + 0.5) / len(figures)
        canvas.text((middle, 228), figure, 52, color, "ms")
        canvas.text((middle, 264), caption, 28, MUTED, "ms")

    canvas.text((_FALLS, _TABLE_TOP), "falls", 28, GOLD, "rs")
    canvas.text((_DIES, _TABLE_TOP), "dies", 28, RED, "rs")
    labels = lettering.labels([name for name, _, _ in shown])
    for place, (label, (_, falls, dies)) in enumerate(zip(labels, shown, strict=True)):
        base = _TABLE_TOP + place * _ROW + 42
        canvas.text((MARGIN, base), label, 32, BONE, room=_FALLS - MARGIN - 110, least=28)
        canvas.text((_FALLS, base), _percent(falls, fights), 32, GOLD, "rs")
        canvas.text((_DIES, base), _percent(dies, fights), 32, RED, "rs")
        _bar(canvas, base + 14, 14, [(falls / fights, GOLD), (dies / fights, RED)])
    if rest := len(risks) - len(shown):
        canvas.text((MARGIN, bottom + 36), f"and {rest} more, no likelier to die", 28, MUTED)

    alt = (
        f"A chart of {count(fights, 'simulated fight')}. "
        f"The party wins {wins}, someone dies in {deaths}, and {wipes} are wipes."
    )
    return File("simulation.png", png(canvas.finish()), shown=True, alt=alt)


def _percent(times: int, fights: int) -> str:
    """Return a whole percentage, which is never rounded to 0 or 100."""
    percent = round(100 * times / fights)
    if 0 < times < fights and percent in (0, 100):
        return ">99%" if percent else "<1%"
    return f"{percent}%"


def _against(report: Report) -> str:
    number = sum(group.number for group in report.enemies)
    if len(report.enemies) == 1 and (name := lettering.writable(report.enemies[0].name)):
        return f"against {number} × {name}" if number > 1 else f"against {name}"
    return f"against {count(number, 'enemy', 'enemies')}"


def _bar(canvas: Canvas, top: int, height: int, shares: list[tuple[float, Color]]) -> None:
    """Draw a bar, with each share over the one before."""
    for share, color in [(1.0, PANEL), *shares]:
        if share:
            end = MARGIN + max((_RIGHT - MARGIN) * share, 4)
            canvas.box((MARGIN, top, end, top + height), color, min(6, (end - MARGIN) / 2 - 1))
