"""The fifth edition's death rule is a series of saves.

The facts are from the System Reference Document 5.1 by Wizards of the Coast LLC, CC BY 4.0.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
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


class Counts(Struct, frozen=True, omit_defaults=True):
    """The counts say how a series stands."""

    successes: int = 0
    failures: int = 0
    state: State = "dying"

    def after(self, counted: Counted) -> "Counts":
        match counted:
            case "ignored":
                return self
            case "wakes":
                return Counts(state="awake")
            case "success" if self.successes + 1 == ENOUGH:
                # Damage would begin the counts afresh.
                return Counts(state="stable")
            case "success":
                return Counts(self.successes + 1, self.failures)
        failures = min(self.failures + (1 if counted == "failure" else 2), ENOUGH)
        return Counts(self.successes, failures, "dead" if failures == ENOUGH else "dying")


class DeathSaves(Struct, frozen=True, omit_defaults=True, tag="DeathSaves"):
    """A series begins at `start`, which is public, and `modifier` is added to each save."""

    modifier: int = 0
    start: Counts = Counts()

    def play(self, marks: Sequence[Mark], faces: Iterable[int]) -> tuple[Counts, list[Counted]]:
        """Return the counts after `marks`, and what each came to. Each save takes a face."""
        now, rolled = self.start, iter(faces)
        counted: list[Counted] = []
        for mark in marks:
            counted.append(self._counted(now, mark, next(rolled) if mark == "save" else 0))
            now = now.after(counted[-1])
        return now, counted

    def chances(self, marks: Sequence[Mark] = ()) -> dict[Counts, Fraction]:
        """Return the chance of each of the counts, given only that no 20 has woken them."""
        ways = Counter([self.start])
        for mark in marks:
            before, ways = ways, Counter()
            for counts, number in before.items():
                for then, faces in self._next(counts, mark):
                    if then.state != "awake":
                        ways[then] += number * faces
        return {counts: Fraction(number, ways.total()) for counts, number in ways.items()}

    def chances_now(self, marks: Sequence[Mark] = ()) -> dict[State, Fraction]:
        """Return the chance that they are dead, dying and stable. Each is listed, even at 0."""
        found: dict[State, Fraction] = dict.fromkeys(("dead", "dying", "stable"), Fraction())
        for counts, chance in self.chances(marks).items():
            found[counts.state] += chance
        return found

    def chance_to_live(self, marks: Sequence[Mark] = ()) -> Fraction:
        """Return the chance of ending stable or awake, with no help and no more damage."""
        chances = self.chances(marks).items()
        return sum((chance * _lives(self, counts) for counts, chance in chances), Fraction())

    def _next(self, counts: Counts, mark: Mark) -> Iterator[tuple[Counts, int]]:
        """Yield each of the counts that a mark can lead to, and how many of the faces do."""
        counted = Counter(self._counted(counts, mark, face) for face in _FACES)
        return ((counts.after(it), faces) for it, faces in counted.items())

    def _counted(self, counts: Counts, mark: Mark, face: int) -> Counted:
        if counts.state in ("dead", "awake") or (counts.state == "stable" and mark == "save"):
            return "ignored"
        if mark != "save":
            return "failure" if mark == "hit" else "two failures"
        if face == SIDES:
            return "wakes"
        if face == 1:
            return "two failures"
        return "success" if face + self.modifier >= SUCCEEDS_FROM else "failure"


@lru_cache(maxsize=256)
def _lives(rule: DeathSaves, counts: Counts) -> Fraction:
    if counts.state != "dying":
        return Fraction(counts.state != "dead")
    ends = rule._next(counts, "save")
    return sum((faces * _lives(rule, then) for then, faces in ends), Fraction()) / SIDES
