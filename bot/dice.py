"""Where dice come from, and plain dice notation."""

import random
import re
from typing import Protocol

from bot.limits import NUMBER
from bot.refusal import Refusal

MOST_DICE = 100
_TERM = re.compile(r"([+-])(?:(\d{0,9})d(\d{1,9}|%)|(\d{1,9}))(?=[+-]|$)", re.ASCII)


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """Roll one die: a number from 1 to `sides`."""


class RandomDice:
    """Fair dice, from the operating system's randomness unless a generator is given."""

    def __init__(self, source: random.Random | None = None) -> None:
        self._source = source or random.SystemRandom()

    def roll(self, sides: int) -> int:
        return self._source.randrange(sides) + 1


def roll_notation(notation: str, dice: Dice) -> tuple[int, str]:
    """Roll something like `2d6+1`, and return the total and the working."""
    total, working = 0, []
    for sign, count, sides in _terms(notation):
        faces = [dice.roll(sides) for _ in range(count)] if sides else [count]
        total += sum(faces) if sign == "+" else -sum(faces)
        shown = f"{count}d{sides} ({', '.join(map(str, faces))})" if sides else str(count)
        working.append(sign + shown)
    return total, " ".join(working).removeprefix("+")


def _terms(notation: str) -> list[tuple[str, int, int]]:
    """Sign, count and sides of each term. A plain number has no sides."""
    text = re.sub(r"\s*([-+])\s*", r"\1", notation.strip().lower().replace("−", "-"))
    text = text if text.startswith(("+", "-")) else "+" + text
    if _TERM.sub("", text) or len(text) > 100:
        raise Refusal("I can't read those dice. Write them like d20, 2d6+1 or 1d8+1d4-2.")
    terms = []
    for sign, count, sides, number in _TERM.findall(text):
        size = 100 if sides == "%" else int(sides or 0)
        amount = int(number or count or 1)
        if max(size, amount) > NUMBER or (sides and not (size and amount)):
            raise Refusal(f"Numbers in a roll go from 1 to {NUMBER:,}. Try again within that.")
        terms.append((sign, amount, size))
    if sum(count for _, count, sides in terms if sides) > MOST_DICE:
        raise Refusal(f"A roll holds at most {MOST_DICE} dice. Roll fewer.")
    return terms
