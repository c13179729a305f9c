"""A death rule of one roll has dice, a modifier, and a named outcome for each total."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from bot.dice import Dice

GRAVE = "⚰️"
# An outcome that begins with one of these words kills, and so do the likes of "You have died".
KILLING_WORDS = ("dead", "dies", "killed")
_KILLS = re.compile(
    rf"""⚰ | \W*(?:
        (?:(?:you|they|he|she)(?:['’](?:re|ve|s)|\ (?:are|is|have|has))?\ )?
        (?:{"|".join(KILLING_WORDS)}|die|died|slain)\b
      | (?:instant\ )?death(?:\W*$|[.,;:!(]|\ (?:in|by|after)\b)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class NamedOutcome(Struct, frozen=True):
    """An outcome holds for the totals from `low` to `high`. An end that is None is open."""

    low: int | None
    high: int | None
    name: str

    @property
    def kills(self) -> bool:
        return bool(_KILLS.match(self.name))

    @property
    def totals(self) -> str:
        """Return its totals as people write them."""
        if self.low is None:
            return f"{self.high} or less"
        if self.high is None:
            return f"{self.low}+"
        if self.low == self.high:
            return str(self.low)
        return f"{self.low} to {self.high}" if self.low < 0 else f"{self.low}-{self.high}"


class OutcomeTable(Struct, frozen=True, omit_defaults=True, kw_only=True, tag="OutcomeTable"):
    """The outcomes rise with no gap or overlap. A total beyond either end takes that end's."""

    count: int = 1
    sides: int
    modifier: int = 0
    # Whether each die's highest face is read as 0.
    from_zero: bool = False
    outcomes: tuple[NamedOutcome, ...]

    @property
    def faces(self) -> range:
        return range(self.sides) if self.from_zero else range(1, self.sides + 1)

    @property
    def can_kill(self) -> bool:
        return any(outcome.kills for outcome in self.outcomes)

    def roll(self, dice: Dice) -> list[int]:
        rolled = [dice.roll(self.sides) for _ in range(self.count)]
        return [face % self.sides for face in rolled] if self.from_zero else rolled

    def total(self, faces: Sequence[int]) -> int:
        return sum(faces) + self.modifier

    def outcome(self, faces: Sequence[int]) -> NamedOutcome:
        total = self.total(faces)
        return next(
            (it for it in self.outcomes if it.high is None or total <= it.high), self.outcomes[-1]
        )

    def chances(self) -> dict[NamedOutcome, Fraction]:
        """Return the exact chance of each outcome, in their order."""
        ways = dict.fromkeys(self.outcomes, 0)
        for rolled, number in _ways_to_roll(self.count, self.faces).items():
            ways[self.outcome([rolled])] += number
        return {it: Fraction(number, self.sides**self.count) for it, number in ways.items()}

    def chance_to_live(self) -> Fraction:
        return sum((chance for it, chance in self.chances().items() if not it.kills), Fraction())

    @property
    def dice(self) -> str:
        """Return the dice as people write them, such as `2d6`."""
        return f"{self.count}d{self.sides}" if self.count > 1 else f"d{self.sides}"

    @property
    def notation(self) -> str:
        """Return the dice with their modifier, such as `2d6+1`."""
        return f"{self.dice}{self.modifier:+}" if self.modifier else self.dice

    def written(self) -> str:
        """Return the whole rule on one line, as people type it."""
        return f"{self.notation}: " + "; ".join(f"{it.totals}: {it.name}" for it in self.outcomes)


@lru_cache(maxsize=64)
def _ways_to_roll(count: int, faces: range) -> Counter[int]:
    ways = Counter([0])
    for _ in range(count):
        before, ways = ways, Counter()
        for total, number in before.items():
            for face in faces:
                ways[total + face] += number
    return ways


ALIVE_FROM = 11
_DEAD_OR_ALIVE = NamedOutcome(None, ALIVE_FROM - 1, "dead"), NamedOutcome(ALIVE_FROM, None, "alive")


def uncertain_death(modifier: int = 0) -> OutcomeTable:
    """Return the rule of FROTH and Double Trouble, whose modifier is the character's HP."""
    return OutcomeTable(sides=20, modifier=modifier, outcomes=_DEAD_OR_ALIVE)
