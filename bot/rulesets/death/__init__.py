"""Death rules say what the dice under a cup mean. They belong to no one game."""

from typing import Literal, NamedTuple

from msgspec import Struct

from bot.rulesets.death.outcomes import OutcomeTable, uncertain_death
from bot.rulesets.death.saves import Counts, DeathSaves, Mark

DeathRule = OutcomeTable | DeathSaves
Aid = Literal["heal", "stabilize"]


class NamedRule(NamedTuple):
    """A named rule is built in, or was saved for a server by its `author`."""

    name: str
    rule: DeathRule
    author: int | None = None


BUILT_IN = (NamedRule("uncertain", uncertain_death()), NamedRule("5e", DeathSaves()))


class CupReading(Struct, frozen=True, omit_defaults=True):
    """A reading is all that was under a cup. Only a series has marks, and aid that ended it."""

    rule: DeathRule
    faces: tuple[int, ...]
    marks: tuple[Mark, ...] = ()
    aid: Aid | None = None

    @property
    def counts(self) -> Counts | None:
        """Return how a series stands once any aid is given, or None for a single roll."""
        if not isinstance(self.rule, DeathSaves):
            return None
        counts, _ = self.rule.play(self.marks, self.faces)
        if self.aid and counts.state != "dead":
            return Counts(state="awake" if self.aid == "heal" else "stable")
        return counts

    @property
    def dead(self) -> bool:
        if isinstance(self.rule, OutcomeTable):
            return self.rule.outcome(self.faces).kills
        return self.rule.play(self.marks, self.faces)[0].state == "dead"
