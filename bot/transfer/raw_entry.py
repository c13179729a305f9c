"""A raw entry is an entry as it stands in a file, before its stats are read."""

from dataclasses import dataclass, field

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.statlines.tokenizer import plain


@dataclass
class RawEntry:
    place: str
    ruleset: str
    name: str = ""
    # Each line of stats, by its place.
    lines: dict[str, str] = field(default_factory=dict)
    problem: str = ""
    # The sheet as parsed JSON, in place of `lines`.
    data: dict[str, object] | None = None
    # Whether its lines were written from a sheet, so that its name adds nothing to them.
    exported: bool = False
    # A list of enemies, in place of `lines`.
    encounter: str = ""
    # The spent uses as parsed JSON, if it gives any.
    spent: object = None

    @property
    def stats(self) -> str:
        return "\n".join(self.lines.values())

    def place_of(self, part: str) -> str:
        return next((at for at, line in self.lines.items() if part in plain(line)), self.place)


def ruleset_called(text: str) -> str:
    """Return the ruleset with this name or title, or refuse with a list of the rulesets."""
    for rules in RULESETS.values():
        if names.key(text) in (names.key(rules.name), names.key(rules.title)):
            return rules.name
    raise Refusal(f"There is no ruleset {names.quoted(text)}. Use {' or '.join(RULESETS)}.")


def reads(ruleset: str, stats: str, *, enemy: bool) -> bool:
    """Return whether the game reads a text as stats, with no name in it that it doesn't know."""
    try:
        RULESETS[ruleset].read(stats, enemy=enemy)
    except Refusal:
        return False
    return True
