"""Death rules say what the dice under a cup mean. They belong to no one game."""

from typing import NamedTuple

from bot.rulesets.death.outcomes import UNCERTAIN, OutcomeTable
from bot.rulesets.death.saves import DeathSaves

DeathRule = OutcomeTable | DeathSaves


class NamedRule(NamedTuple):
    """A named rule is built in, or was saved for a server by its `author`."""

    name: str
    rule: DeathRule
    author: int | None = None


BUILT_IN = (NamedRule("uncertain", UNCERTAIN), NamedRule("5e", DeathSaves()))
