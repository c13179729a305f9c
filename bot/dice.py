"""Where dice come from, and plain dice notation."""

import random
import re
from typing import NamedTuple, Protocol

from bot import names
from bot.limits import NAME, NUMBER
from bot.refusal import Refusal

MOST_DICE = 100
_LONGEST_ROLL = 100
_TERM = re.compile(
    r"([+-]?) ?(?:(\d{0,9})d(\d{1,9}|%)(?:(k[hl])(\d{0,9}))?|(\d{1,9}))", re.ASCII | re.IGNORECASE
)
_ROLL = re.compile(rf"{_TERM.pattern}(?: ?(?=[+-]){_TERM.pattern})*(?= |$)", _TERM.flags)
_SIGNS = str.maketrans("−–＋", "--+")
# What would pass for a label, though it was meant to change the roll.
_NO_LABEL = re.compile(
    r"^[+-]|^\W*(?:\d|$)|[+-] ?\d|(?<![^\W\d])d[\d%]"
    r"|^(?:[dkrx]|[dk][hl])(?:\d|$| \d)|^(?:plus|minus|times) "
    r"|\b(?:keep|drop) (?:the )?(?:\d|high|low|best|worst)"
    r"|^(?:with )?(?:dis|(?:dis)?adv(?:antage)?)\b",
    re.IGNORECASE,
)


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """Roll one die: a number from 1 to `sides`."""


class RandomDice:
    """Fair dice, from the operating system's randomness unless a generator is given."""

    def __init__(self, source: random.Random | None = None) -> None:
        self._source = source or random.SystemRandom()

    def roll(self, sides: int) -> int:
        return self._source.randrange(sides) + 1


class _Term(NamedTuple):
    sign: str
    # A plain number is an amount with no sides.
    amount: int
    sides: int
    # "kh", "kl" or nothing, and how many of the dice count.
    keep: str
    kept: int


def roll_notation(notation: str, dice: Dice) -> tuple[int, str]:
    """Roll something like `2d6+1` or `4d6kh3 strength`, and return the total and the working."""
    terms, label = _read(notation)
    total, working = 0, []
    for term in terms:
        value, shown = _roll(term, dice) if term.sides else (term.amount, str(term.amount))
        total += -value if term.sign == "-" else value
        working.append(term.sign + shown)
    return total, " ".join(working).removeprefix("+") + (f" · {label}" if label else "")


def _roll(term: _Term, dice: Dice) -> tuple[int, str]:
    faces = [dice.roll(term.sides) for _ in range(term.amount)]
    dropped = sorted(faces, reverse=term.keep == "kh")[term.kept :]
    for face in dropped:
        faces.remove(face)
    shown = "; dropped ".join(", ".join(map(str, some)) for some in (faces, dropped) if some)
    keep = f"{term.keep}{term.kept}" if term.keep else ""
    return sum(faces), f"{term.amount}d{term.sides}{keep} ({shown})"


def _read(notation: str) -> tuple[list[_Term], str]:
    """The terms of a roll, and its label."""
    typed = names.one_line(notation)
    text = typed.translate(_SIGNS)
    roll = _ROLL.match(text)
    rest = text[roll.end() :].strip() if roll else ""
    if (
        not roll
        or len(roll[0].replace(" ", "")) > _LONGEST_ROLL
        or (rest and _NO_LABEL.search(rest))
    ):
        raise Refusal(
            "I can't read those dice. Write them like d20, 2d6+1, 4d6kh3 (keep the highest 3) or "
            "2d20kl1 (the lowest). A label goes last, as in d20+3 stealth."
        )
    if len(rest) > NAME:
        raise Refusal(f"A roll's label can have at most {NAME} characters. Shorten it.")
    terms = [_term(*found) for found in _TERM.findall(roll[0].lower())]
    if sum(term.amount for term in terms if term.sides) > MOST_DICE:
        raise Refusal(f"A roll holds at most {MOST_DICE} dice. Roll fewer.")
    return terms, typed[roll.end() :].strip()


def _term(sign: str, count: str, sides: str, keep: str, kept: str, number: str) -> _Term:
    size = 100 if sides == "%" else int(sides or 0)
    amount = int(number or count or 1)
    if max(size, amount) > NUMBER or (sides and not (size and amount)):
        raise Refusal(f"Numbers in a roll go from 1 to {NUMBER:,}. Try again within that.")
    if keep and not 1 <= int(kept or 1) <= amount:
        raise Refusal(f"Keep at least one die, and no more than the {amount:,} that you roll.")
    return _Term(sign, amount, size, keep, int(kept or 1) if keep else amount)
