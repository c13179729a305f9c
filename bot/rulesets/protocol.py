"""The seam between the scene and a game: all that the scene may ask of a ruleset."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from bot.dice import Dice
from bot.rulesets.sheet import Condition, Grip, Severity, Sheet, Trait, Weapon

S = TypeVar("S", bound=Sheet)
S_co = TypeVar("S_co", bound=Sheet, covariant=True)
W = TypeVar("W", bound=Weapon)

Edge = Literal["helped", "hindered"]
Range = Literal["near", "far"]
Options = Mapping[str, str]


class Grade(StrEnum):
    """How well a roll went, best first, in words that both games fit."""

    CRITICAL_SUCCESS = "critical success"
    SUCCESS = "success"
    PARTIAL_SUCCESS = "partial success"
    STALEMATE = "stalemate"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical failure"

    @property
    def succeeded(self) -> bool:
        return self in (Grade.CRITICAL_SUCCESS, Grade.SUCCESS, Grade.PARTIAL_SUCCESS)


class Roll(Struct, frozen=True, omit_defaults=True):
    """A settled roll. Its working names nothing from an enemy's stat line."""

    grade: Grade
    label: str
    working: str
    # Dealt by an attack, or suffered after a dodge.
    damage: int = 0
    # What the enemy's counter deals, if this attack draws one.
    backlash: int = 0


class Situation(Struct, frozen=True, omit_defaults=True):
    """What bears on one roll, beyond the sheets."""

    traits: tuple[Trait, ...] = ()
    modifier: int = 0
    edge: Edge | None = None
    range: Range | None = None
    full_defense: bool = False
    courage: int = 0


class Threat(NamedTuple):
    """The public face of an enemy's attack. Where enemies have no Difficulty it is None."""

    difficulty: int | None
    damage: int
    # What the attack does to the dodge, in a game with no Difficulty to put it in.
    pressure: int = 0
    edge: Edge | None = None


class Reading(NamedTuple, Generic[S_co]):
    """A stat line's sheet, and each part as it was typed beside how it was read."""

    sheet: S_co
    parts: tuple[tuple[str, str], ...]


class Fighter(Protocol[S_co]):
    @property
    def sheet(self) -> S_co: ...

    @property
    def conditions(self) -> Sequence[Condition]: ...


class Ruleset(Protocol[S, W]):
    """A game. Each roll depends on its arguments alone, so the odds can enumerate its dice."""

    name: str
    title: str
    credit: str
    # The game's own table options, each with its default first.
    options: Mapping[str, tuple[str, ...]]
    unarmed: W

    def read(self, line: str, *, enemy: bool) -> Reading[S]:
        """Read a stat line, or refuse with the part that can't be read."""

    def write(self, sheet: S) -> str:
        """The stat line that reads back as this sheet."""

    def check_grip(self, weapons: Sequence[W], grip: Grip) -> None:
        """Refuse a grip that the first weapons don't allow."""

    def skills(self, sheet: S) -> Sequence[str]:
        """What this sheet can make a check with."""

    def skill(self, text: str) -> str:
        """The game's name for a typed skill, or a refusal if it has no such skill."""

    def threat(self, attacker: Fighter[S], weapon: W, situation: Situation) -> Threat: ...

    def attack(
        self,
        attacker: Fighter[S],
        weapon: W,
        target: Fighter[S],
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """A character attacks."""

    def dodge(
        self, target: Fighter[S], threat: Threat, situation: Situation, options: Options, dice: Dice
    ) -> Roll:
        """A character dodges. It takes nothing from the enemy but what is public."""

    def strike(
        self,
        attacker: Fighter[S],
        weapon: W,
        target: Fighter[S],
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """An enemy's attack that nobody dodges."""

    def check(
        self,
        roller: Fighter[S],
        skill: str,
        difficulty: int | None,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll: ...

    def instinct(
        self,
        roller: Fighter[S],
        difficulty: int,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll: ...

    def wound(
        self, victim: Fighter[S], damage: int, fells: bool, options: Options
    ) -> Severity | None:
        """The Condition that a character may take in place of this damage, if any."""

    def penalty(self, severity: Severity) -> str:
        """What a Condition does in this game, in a word or two."""
