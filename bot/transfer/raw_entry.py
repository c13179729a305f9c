"""An entry as it stands in a file, before its stats are read."""

from dataclasses import dataclass, field

from bot.rulesets.statlines.tokenizer import plain


@dataclass
class RawEntry:
    place: str
    ruleset: str
    name: str = ""
    # Each line of stats, by its place.
    lines: dict[str, str] = field(default_factory=dict)
    problem: str = ""

    @property
    def stats(self) -> str:
        return "\n".join(self.lines.values())

    def place_of(self, part: str) -> str:
        return next((at for at, line in self.lines.items() if part in plain(line)), self.place)
