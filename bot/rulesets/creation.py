"""A character is made step by step, by picks or at random.

A game's procedure is a generator: it yields each `Decision`, is sent the values picked, and returns
the stat line. A character in the making is only its picks, a letter each, replayed through it.
"""

from collections.abc import Generator, Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from bot.dice import Dice
from bot.refusal import Choice, Refusal


class Decision(NamedTuple):
    """A decision asks for exactly `picks` of at most 25 choices."""

    question: str
    choices: Sequence[Choice]
    picks: int = 1
    # The values that a roll chooses among, where some would make a poor character. Default: all.
    rolled: Sequence[str] = ()


Procedure = Generator[Decision, list[str], str]


class Progress(NamedTuple):
    """Progress holds the next `decision`, or if that is None, the finished stat `line`."""

    decision: Decision | None
    line: str
    # The labels picked at each decision so far.
    done: list[list[str]]


def choices(values: Iterable[str]) -> list[Choice]:
    return [Choice(value, value) for value in values]


def letter(index: int) -> str:
    return ascii_lowercase[index]


def replay(procedure: Procedure, picks: str) -> Progress:
    """Return where these picks lead, or refuse any that the procedure never offered."""
    decision, done = next(procedure), list[list[str]]()
    while picks:
        offered = {letter(index): choice for index, choice in enumerate(decision.choices)}
        picked = [
            offered[pick] for pick in dict.fromkeys(picks[: decision.picks]) if pick in offered
        ]
        if len(picked) != decision.picks:
            raise Refusal("Those picks no longer fit. Start again with /character build.")
        picks = picks[decision.picks :]
        done.append([choice.label for choice in picked])
        try:
            decision = procedure.send([choice.value for choice in picked])
        except StopIteration as finished:
            return Progress(None, finished.value, done)
    return Progress(decision, "", done)


def roll(decision: Decision, dice: Dice) -> str:
    """Return random picks for one decision."""
    choices, rolled = decision.choices, decision.rolled
    pool = [n for n, choice in enumerate(choices) if not rolled or choice.value in rolled]
    return "".join(letter(pool.pop(dice.roll(len(pool)) - 1)) for _ in range(decision.picks))
