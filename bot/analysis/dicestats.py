"""Dice statistics compare how the public dice have fallen with how fair dice fall."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

from bot.combat.events import Step
from bot.combat.views.table_view import readable

# Fewer dice than this say nothing either way.
ENOUGH = 30
# How often a table of fair dice may be told that any of them is unusual.
FALSE_ALARMS = 0.01

Verdict = Literal["too few", "ordinary", "high", "low"]


class Sample(NamedTuple):
    """A sample counts the faces of one person's dice of one size. The enemies' have no user."""

    user: int | None
    sides: int
    faces: Counter[int]
    verdict: Verdict

    @property
    def mean(self) -> float:
        return _mean(self.faces)


def tally(steps: Iterable[Step]) -> list[Sample]:
    """Return a sample of the public rolls for each person and size of die.

    Undone rolls count too, since leaving out the ones that people disliked would skew the rest.
    """
    rolled: dict[tuple[int | None, int], Counter[int]] = defaultdict(Counter)
    for step in steps:
        for record in readable(step.records):
            for sides, face in record.dice:
                if sides > 1:
                    rolled[record.user, sides][face] += 1
    # The more tallies are judged, the further out one has to be to count as unusual.
    judged = max(sum(faces.total() >= ENOUGH for faces in rolled.values()), 1)
    limit = NormalDist().inv_cdf(1 - FALSE_ALARMS / (2 * judged))
    return [
        Sample(user, sides, faces, _verdict(faces, sides, limit))
        for (user, sides), faces in rolled.items()
    ]


def _mean(faces: Counter[int]) -> float:
    return sum(face * count for face, count in faces.items()) / faces.total()


def _verdict(faces: Counter[int], sides: int, limit: float) -> Verdict:
    if faces.total() < ENOUGH:
        return "too few"
    deviations = (_mean(faces) - (sides + 1) / 2) / sqrt((sides**2 - 1) / 12 / faces.total())
    return "high" if deviations > limit else "low" if deviations < -limit else "ordinary"
