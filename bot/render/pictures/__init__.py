"""The bot draws its own pictures. Each function here is pure, and must run off the event loop.

Pillow is imported at the first picture, so a bot that draws none doesn't hold it in memory.
"""

from typing import assert_never

from bot.analysis.simulate import Report
from bot.render.card import File
from bot.render.picture_specs import (
    AnyPicture,
    BareFallPicture,
    BareRevealPicture,
    CupPicture,
    HpChart,
    RevealPicture,
)


def draw(spec: AnyPicture, portrait: bytes | None = None) -> File:
    """Draw a spec, with a copy that `portrait()` made. One that can't be read is left out."""
    from bot.render.pictures import bare_cup, cup, hp_chart

    match spec:
        case CupPicture():
            return cup.fall(spec, portrait)
        case RevealPicture():
            return cup.reveal(spec, portrait)
        case BareFallPicture():
            return bare_cup.fall(spec)
        case BareRevealPicture():
            return bare_cup.reveal(spec)
        case HpChart():
            return hp_chart.draw(spec)
    assert_never(spec)


def simulation(report: Report) -> File:
    """Draw the chart of a report, which must cover at least one fight."""
    from bot.render.pictures import simulation_chart

    return simulation_chart.draw(report)


def portrait(upload: bytes) -> bytes:
    """Return a small square WebP copy of an upload, with no metadata, or raise `Refusal`."""
    from bot.render.pictures import portraits

    return portraits.shrink(upload)
