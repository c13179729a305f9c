"""A game is written against these types, which hold all that the bot may ask of it."""

import keyword
import re
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from importlib import resources
from importlib.resources.abc import Traversable
from inspect import getattr_static
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar, cast

from msgspec import Struct

from bot.dice import Dice
from bot.refusal import Choice, Refusal
from bot.rulesets.creation import Procedure
from bot.rulesets.sheet import Ability, Effect, Grip, Severity, Sheet, Trait, Weapon
from bot.rulesets.sheet import Edge as Edge

S = TypeVar("S", bound=Sheet)
S_co = TypeVar("S_co", bound=Sheet, covariant=True)
W = TypeVar("W", bound=Weapon)

Range = Literal["near", "far"]
Options = Mapping[str, str]


# The parameters that `/gm options` has in every game.
_TAKEN = {
    "self",
    "interaction",
    "ruleset",
    "timer",
    "turn_order",
    "free_dodges",
    "less_deadly",
    "vitals",
    "enemy_turn",
}


class Grade(StrEnum):
    """A grade says how well a roll went, in words that fit any game. The best comes first."""

    CRITICAL_SUCCESS = "critical success"
    SUCCESS = "success"
    PARTIAL_SUCCESS = "partial success"
    STALEMATE = "stalemate"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical failure"

    @property
    def succeeded(self) -> bool:
        return self in (Grade.CRITICAL_SUCCESS, Grade.SUCCESS, Grade.PARTIAL_SUCCESS)

    @property
    def failed(self) -> bool:
        """Return whether the roll failed. A stalemate has neither succeeded nor failed."""
        return self in (Grade.FAILURE, Grade.CRITICAL_FAILURE)


class Roll(Struct, frozen=True, omit_defaults=True):
    """A roll holds a settled result. Its working names nothing from an enemy's stat line."""

    grade: Grade
    label: str
    working: str
    # The damage that an attack deals, or that is suffered after a dodge.
    damage: int = 0
    # What the enemy's counter deals, if this attack draws one.
    backlash: int = 0
    # How much a check achieves, which is what it takes off an obstacle.
    margin: int = 0
    # Whether a Mishap follows a spell.
    mishap: bool = False
    # The area that an attack sets off if it goes wrong. It rolls no dice.
    backfire: Ability | None = None


class Situation(Struct, frozen=True, omit_defaults=True):
    """A situation holds what bears on one roll, beyond the sheets."""

    traits: tuple[Trait, ...] = ()
    modifier: int = 0
    edge: Edge | None = None
    range: Range | None = None
    full_defense: bool = False
    courage: int = 0
    # It is an ability's damage, to which the roll adds nothing.
    fixed_damage: bool = False
    # The target is an NPC, so the working must name nothing of its own.
    secret_target: bool = False


class Threat(NamedTuple):
    """A threat is what players see of an enemy's attack.

    `difficulty` is None in a game with none.
    """

    difficulty: int | None
    damage: int
    # What the attack does to the dodge, in a game with no Difficulty to put it in.
    pressure: int = 0
    edge: Edge | None = None


class Reading(NamedTuple, Generic[S_co]):
    """A reading holds a stat line's sheet, and each part as typed beside how it was read."""

    sheet: S_co
    parts: tuple[tuple[str, str], ...]


class SheetPart(NamedTuple):
    """This is one part of a written stat line, with the name by which it can be removed."""

    name: str
    text: str


class Doubt(NamedTuple):
    """A doubt asks about a part whose reading was a guess. Each choice's value can replace it."""

    name: str
    question: str
    choices: Sequence[Choice]


class Advancement(NamedTuple):
    """An advancement is one thing that XP can buy, with the character's sheet after it."""

    label: str
    detail: str
    sheet: Sheet


class Way(NamedTuple):
    """A way of casting a spell has its own bonus and Difficulty."""

    label: str
    bonus: int
    difficulty: int


class Mishap(NamedTuple):
    text: str
    # What falls on the caster, and what on those whom the GM says are caught.
    caster: Ability | None = None
    others: tuple[Ability, ...] = ()
    # Whether the GM says what the spell did, in place of its clauses.
    garbles: bool = False


class Fighter(Protocol[S_co]):
    @property
    def sheet(self) -> S_co: ...

    @property
    def conditions(self) -> Sequence[Effect]:
        """Return every effect held. Unless the game `plays_effects`, each is a Condition."""


class Unhurt(NamedTuple, Generic[S_co]):
    """This is a `Fighter` made from a sheet alone."""

    sheet: S_co
    conditions: Sequence[Effect] = ()


class Magic(Protocol):
    """A game that has spells says here how they are cast."""

    # The ways of casting, by the value of `/cast defile`.
    ways: Mapping[str, Way]

    def cast(
        self,
        caster: Fighter[Any],
        skill: str,
        way: str,
        difficulty: int,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Return the roll for a spell, made with `skill` if one is given."""

    def mishap_total(self, roll: Roll, dice: Dice) -> int: ...

    def mishap(self, total: int) -> Mishap: ...


class RequiredRules(Protocol[S, W]):
    """Every game must have these members, and `registered` names any that are missing.

    Each roll depends on its arguments alone, so that the odds can enumerate its dice.
    """

    # The tag of its `Sheet` subclass, and what people choose it by.
    name: str
    title: str
    credit: str
    # The game's own table options, each with its default first. Each becomes a command's option.
    options: Mapping[str, tuple[str, ...]]
    unarmed: W

    def read(self, line: str, *, enemy: bool) -> Reading[S]:
        """Read a stat line, or refuse with the part at fault. An empty one gives a default."""

    def write(self, sheet: S) -> str:
        """Return the stat line that reads back as this sheet."""

    def skills(self, sheet: S) -> Sequence[str]:
        """Return the skills with which this sheet can make a check."""

    def skill(self, text: str) -> str:
        """Return the game's name for a typed skill, or refuse if it has no such skill."""

    def threat(self, attacker: Fighter[S], weapon: W, situation: Situation) -> Threat:
        """Return what players are told of an enemy's attack before they answer it."""

    def attack(
        self,
        attacker: Fighter[S],
        weapon: W,
        target: Fighter[S],
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Roll a character's attack."""

    def dodge(
        self, target: Fighter[S], threat: Threat, situation: Situation, options: Options, dice: Dice
    ) -> Roll:
        """Roll a character's dodge, which takes nothing from the enemy but what is public."""

    def strike(
        self,
        attacker: Fighter[S],
        weapon: W,
        target: Fighter[S],
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Settle an NPC's attack that nobody dodges, with dice or without. NPCs never dodge."""

    def check(
        self,
        roller: Fighter[S],
        skill: str,
        difficulty: int | None,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Roll a check of `skill`, which is empty or as `skill()` returned it."""

    def instinct(
        self,
        roller: Fighter[S],
        difficulty: int,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Roll an Instinct Check."""

    def penalty(self, severity: Severity) -> str:
        """Say what a Condition of this severity does in this game, in a word or two."""


class Ruleset(RequiredRules[S, W], Protocol[S, W]):
    """A ruleset is one game. Each member here has a default, as will every member added later."""

    # What each option is for, in a few words.
    option_help: Mapping[str, str] = {}
    # Labels that a stat line gives once at most, beside HP and Level. An import tells one entry
    # from the next by them.
    labels: Sequence[str] = ()
    # The names of the gear that its stat lines know.
    gear: Sequence[str] = ()
    # The skills that an enemy's ability may ask a character to roll, 20 at most.
    common_skills: Sequence[str] = ()
    # Whether its rolls count effects that are no Condition. If not, none can be given.
    plays_effects: bool = False
    # Whether `check` and `instinct` can roll for an enemy's sheet.
    enemies_check: bool = False
    magic: Magic | None = None

    @property
    def sheet_type(self) -> type[S]:
        return type(self.read("", enemy=False).sheet)

    @property
    def folder(self) -> Traversable:
        """Return the folder that holds `enemies.toml`, `characters.toml` and `topics.toml`."""
        return resources.files("bot.rulesets") / self.name

    def parts(self, sheet: S) -> Sequence[SheetPart]:
        """Return the sheet's stat line, part by part."""
        return _cut(self.write(sheet))

    def amend(self, sheet: S | None, line: str, *, enemy: bool) -> Reading[S]:
        """Read a line on top of a sheet, replacing parts of the same kind or name, or on nothing.

        This is for a person who can be asked, so it may list in `Sheet.unsure` what `read` refuses.
        """
        given = {part.name.lower() for part in _cut(line)}
        kept = [p.text for p in (self.parts(sheet) if sheet else ()) if p.name.lower() not in given]
        return self.read("; ".join([*kept, line]), enemy=enemy)

    def correct(self, sheet: S, line: str, *, enemy: bool) -> Reading[S]:
        """Amend a sheet, keeping whatever the line leaves unsaid of a part that it names."""
        return self.amend(sheet, line, enemy=enemy)

    def without(self, sheet: S, parts: Collection[SheetPart], *, enemy: bool) -> S:
        """Return the sheet with these of its `parts` taken out."""
        kept = [part.text for part in self.parts(sheet) if part not in parts]
        return self.read("; ".join(kept), enemy=enemy).sheet

    def validate(self, sheet: S, *, enemy: bool) -> None:
        """Refuse a sheet that came as data, unless stat lines could have made it."""
        if self.read(self.write(sheet), enemy=enemy).sheet != sheet:
            raise Refusal("Its sheet holds something that a stat line can't. Export it again.")

    def implied(self, name: str, line: str) -> str:
        """Return a new enemy's stat line, with whatever its name adds to it."""
        return line

    def doubts(self, sheet: S, *, enemy: bool) -> Sequence[Doubt]:
        """Return a doubt for each name in `Sheet.unsure`."""
        return ()

    def summary(self, sheet: S, *, enemy: bool) -> Sequence[tuple[str, str]]:
        """Say how the sheet will play, as labels and plain text."""
        return [("Stats", self.write(sheet))]

    def creation(self) -> Procedure | None:
        """Start the game's procedure for making a character, or return None if it has none."""
        return None

    def abilities(self, sheet: S) -> Sequence[Ability]:
        """Return the sheet's own abilities, and those that the game's powers give it."""
        return sheet.abilities

    def advances(self, sheet: S, typed: str) -> Sequence[Advancement]:
        """Return all that the sheet's XP can buy now. `typed` may name a new, home-made skill."""
        return ()

    def contest(
        self,
        roller: Fighter[S],
        skill: str,
        target: Fighter[S],
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        """Roll a check against an enemy or an obstacle."""
        return self.check(roller, skill, None, situation, options, dice)

    def check_grip(self, weapons: Sequence[W], grip: Grip) -> None:
        """Refuse a grip that the first weapons don't allow."""

    def wound(
        self, victim: Fighter[S], damage: int, fells: bool, options: Options
    ) -> Severity | None:
        """Return the Condition that a character may take in place of this damage, if any."""
        return None


def _cut(line: str) -> list[SheetPart]:
    """Return a line's parts, each named by what comes before its first number."""
    texts = filter(None, (text.strip() for text in line.split(";")))
    return [SheetPart(re.split(r"[\d(+]", text)[0].strip() or text, text) for text in texts]


def with_defaults(game: Ruleset[S, W]) -> Ruleset[S, W]:
    """Return the game with every optional member, even if it doesn't inherit `Ruleset`."""
    if Ruleset in type(game).__mro__:
        return game
    own = {name: getattr(game, name) for name in dir(game) if not name.startswith("_")}
    members = {name: staticmethod(it) if callable(it) else it for name, it in own.items()}
    return cast(Ruleset[S, W], type(type(game).__name__, (Ruleset,), members)())


def _missing(game: object) -> list[str]:
    """Return the required members that a game lacks, or has only by inheriting the empty one."""
    empty = {name: it for name, it in vars(RequiredRules).items() if not name.startswith("_")}
    return [
        name
        for name in (*RequiredRules.__annotations__, *empty)
        if getattr_static(game, name, None) in (None, empty.get(name))
    ]


def registered(game: Ruleset[S, W]) -> Ruleset[S, W]:
    """Return the game with its defaults, or raise a `ValueError` that says why it can't play."""
    if missing := _missing(game):
        raise ValueError(f"The game {type(game).__name__} must define {', '.join(missing)}.")
    rules = with_defaults(game)
    if rules.sheet_type.__struct_config__.tag != rules.name:
        raise ValueError(f"The tag of {rules.name}'s sheet must be {rules.name!r}.")
    for name in rules.options:
        if (
            not re.fullmatch("[a-z][a-z0-9_]{0,31}", name)
            or keyword.iskeyword(name)
            or name in _TAKEN
        ):
            raise ValueError(
                f"{rules.name} can't have an option called {name!r}. Use a lower-case Python name "
                f"other than {', '.join(sorted(_TAKEN))}."
            )
    return rules
