"""This module supplies dice, and rolls the notation that `bot.notation` reads."""

import random
from collections.abc import Sequence
from typing import Protocol

from bot.notation import MOST_DICE, Term, read

__all__ = ["MOST_DICE", "Dice", "RandomDice", "roll_notation"]


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """Roll one die, and return a number from 1 to `sides`."""


class SameDice:
    """These dice repeat their faces after each `again`, so one roll can meet several targets."""

    def __init__(self, dice: Dice, shown: Sequence[tuple[int, int]] = ()) -> None:
        self._dice, self._next = dice, 0
        # Sides and face. A die that no earlier comparison needed is rolled when one does.
        self.shown = list(shown)

    def again(self) -> "SameDice":
        self._next = 0
        return self

    def roll(self, sides: int) -> int:
        at, self._next = self._next, self._next + 1
        if at == len(self.shown) or self.shown[at][0] != sides:
            self.shown[at:] = [(sides, self._dice.roll(sides))]
        return self.shown[at][1]


class RandomDice:
    """These dice are fair. They use the operating system's randomness unless given a generator."""

    def __init__(self, source: random.Random | None = None) -> None:
        self._source = source or random.SystemRandom()

    def roll(self, sides: int) -> int:
        return self._source.randrange(sides) + 1


def roll_notation(notation: str, dice: Dice) -> tuple[int, str]:
    """Roll something like `2d6+1` or `4d6kh3 strength`, and return the total and the working."""
    terms, label = read(notation)
    total, working = 0, []
    for term in terms:
        value, shown = _roll(term, dice) if term.sides else (term.amount, str(term.amount))
        total += -value if term.sign == "-" else value
        working.append(term.sign + shown)
    return total, " ".join(working).removeprefix("+") + (f" · {label}" if label else "")


def _roll(term: Term, dice: Dice) -> tuple[int, str]:
    faces = [dice.roll(term.sides) for _ in range(term.amount)]
    dropped = sorted(faces, reverse=term.keep == "kh")[term.kept :]
    for face in dropped:
        faces.remove(face)
    shown = "; dropped ".join(", ".join(map(str, some)) for some in (faces, dropped) if some)
    keep = f"{term.keep}{term.kept}" if term.keep else ""
    return sum(faces), f"{term.amount}d{term.sides}{keep} ({shown})"
