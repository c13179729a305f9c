"""The fifth edition's death rule is a series of saves.

The facts are from the System Reference Document 5.1 by Wizards of the Coast LLC, CC BY 4.0.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Literal

from msgspec import Struct

SIDES = 20
SUCCEEDS_FROM = 10
# So many successes make a character stable, and so many failures kill.
ENOUGH = 3

# All that the table sees happen to a dying character.
Mark = Literal["save", "hit", "critical hit"]
State = Literal["dying", "stable", "dead", "awake"]
# What one mark came to. A save after the outcome is "ignored".
Counted = Literal["success", "failure", "two failures", "wakes", "ignored"]

_FACES = range(1, SIDES + 1)


class DeathSaves(Struct, frozen=True, omit_defaults=True, tag="DeathSaves"):
    """This is how a series stands. As a rule, it is how the series starts."""

    successes: int = 0
    failures: int = 0
    state: State = "dying"

    def counts(self, mark: Mark, face: int, modifier: int) -> Counted:
        """Return what a mark comes to now. Only a save has a `face`."""
        if self.state in ("dead", "awake") or (self.state == "stable" and mark == "save"):
            return "ignored"
        if mark != "save":
            return "failure" if mark == "hit" else "two failures"
        if face == SIDES:
            return "wakes"
        if face == 1:
            return "two failures"
        return "success" if face + modifier >= SUCCEEDS_FROM else "failure"

    def after(self, counted: Counted) -> "DeathSaves":
        match counted:
            case "ignored":
                return self
            case "wakes":
                return DeathSaves(state="awake")
            case "success" if self.successes + 1 == ENOUGH:
                # Damage would begin the counts afresh.
                return DeathSaves(state="stable")
            case "success":
                return DeathSaves(self.successes + 1, self.failures)
        failures = min(self.failures + (1 if counted == "failure" else 2), ENOUGH)
        return DeathSaves(self.successes, failures, "dead" if failures == ENOUGH else "dying")


def play(
    start: DeathSaves, marks: Sequence[Mark], faces: Iterable[int], modifier: int
) -> tuple[DeathSaves, list[Counted]]:
    """Return how a series stands after `marks`, and what each came to. Each save takes a face."""
    now, counted, rolled = start, [], iter(faces)
    for mark in marks:
        counted.append(now.counts(mark, next(rolled) if mark == "save" else 0, modifier))
        now = now.after(counted[-1])
    return now, counted


def chances(start: DeathSaves, marks: Sequence[Mark], modifier: int) -> dict[DeathSaves, Fraction]:
    """Return the chance of each way that a series can stand, given only that nobody has woken."""
    ways = Counter([start])
    for mark in marks:
        before, ways = ways, Counter()
        for standing, number in before.items():
            for then, faces in _next(standing, mark, modifier):
                if then.state != "awake":
                    ways[then] += number * faces
    return {standing: Fraction(number, ways.total()) for standing, number in ways.items()}


def chance_to_live(standing: DeathSaves, modifier: int) -> Fraction:
    """Return the chance of ending stable or awake, with no help and no more damage."""
    if standing.state != "dying":
        return Fraction(standing.state != "dead")
    ends = _next(standing, "save", modifier)
    return sum((faces * chance_to_live(then, modifier) for then, faces in ends), Fraction()) / SIDES


def _next(standing: DeathSaves, mark: Mark, modifier: int) -> Iterator[tuple[DeathSaves, int]]:
    """Yield each way that a mark can leave a series, with how many of the faces lead to it."""
    counted = Counter(standing.counts(mark, face, modifier) for face in _FACES)
    return ((standing.after(it), faces) for it, faces in counted.items())
