"""A checkup's results are told twice: as advice for the GM, and as a report for a bug report."""

import platform
from dataclasses import dataclass, field

import discord

from bot import versions
from bot.handlers.setup.membership import PERMISSIONS
from bot.render.card import Card, Tone

_LIBRARIES = ("discord.py", "aiohttp", "SQLAlchemy", "Pillow")


@dataclass
class Results:
    lines: list[str] = field(default_factory=list)
    all_well: bool = True
    _passed: int = 0
    # The report has these lines for what didn't pass, in our own words and Discord's numbers.
    _reported: list[str] = field(default_factory=list)

    def passed(self, what: str) -> None:
        self.lines.append(f"✅ {what}")
        self._passed += 1

    def failed(self, what: str, advice: str, cause: str) -> None:
        self.all_well = False
        self.lines.append(f"❌ **{what}:** {advice}")
        self._reported.append(f"{what}: FAILED ({cause})")

    def skipped(self, *checks: str, why: str) -> None:
        self.lines.append(f"➖ {why}")
        self._reported.append(f"Not tried: {', '.join(checks)}")

    def report(self, interaction: discord.Interaction, database: str) -> str:
        """Return the text for a bug report, which has no name, id, address or token in it."""
        can, channel = interaction.app_permissions, interaction.channel
        lacking = [name for name, needed in PERMISSIONS if needed and not getattr(can, name)]
        lines = [
            f"Deathcup {versions.installed('deathcup')}, {database}",
            f"Python {platform.python_version()} on {platform.system()}",
            ", ".join(f"{name} {versions.installed(name)}" for name in _LIBRARIES),
            f"Channel: {channel.type.name if channel else 'unknown'}",
            f"Lacks: {', '.join(lacking) or 'nothing'}",
            f"Checks passed: {self._passed}",
            *self._reported,
        ]
        return "\n".join(lines)

    def card(self, report: str) -> Card:
        pasted = ["For a bug report, paste this:", f"```\n{report}\n```"]
        if self.all_well:
            lines = ["🔧 **Checkup: all is well here**", *self.lines, *pasted]
            return Card("\n".join(lines), Tone.GOOD)
        again = "Then run `/gm checkup` again."
        lines = ["🔧 **Checkup: something needs fixing**", *self.lines, again, *pasted]
        return Card("\n".join(lines), Tone.ASKING)


def cause_of(fault: Exception) -> str:
    """Return a fault by its numbers or its kind. Its message may hold an address with a token."""
    if status := getattr(fault, "status", 0):
        return f"HTTP {status}, code {getattr(fault, 'code', 0)}"
    if getattr(fault, "wait", 0) or isinstance(fault, discord.RateLimited):
        return "rate limit"
    timed_out = getattr(fault, "unanswered", False) or isinstance(fault, TimeoutError)
    return "no answer" if timed_out else "connection error"
