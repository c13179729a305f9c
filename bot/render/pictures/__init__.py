"""Pictures that the bot draws itself. Each function is pure, and is to be run off the event loop.

Pillow is imported at the first picture, so a bot that draws none doesn't hold it in memory.
"""

from typing import assert_never

from bot.analysis.simulate import Report
from bot.render.card import File
from bot.render.picture_specs import AnyPicture, Cup, HpChart, Reveal


def draw(spec: AnyPicture, portrait: bytes | None = None) -> File:
    """`portrait` is what `portrait()` made. One that can't be read is left out."""
    from bot.render.pictures import cup, hp_chart

    match spec:
        case Cup():
            return cup.fall(spec, portrait)
        case Reveal():
            return cup.reveal(spec, portrait)
        case HpChart():
            return hp_chart.draw(spec)
    assert_never(spec)


def simulation(report: Report) -> File:
    """The chart of a report on at least one fight."""
    from bot.render.pictures import simulation_chart

    return simulation_chart.draw(report)


def portrait(upload: bytes) -> bytes:
    """A small square WebP copy of an uploaded image, with no metadata; or a `Refusal`."""
    from bot.render.pictures import portraits

    return portraits.shrink(upload)
