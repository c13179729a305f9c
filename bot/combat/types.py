"""The table, its events and its views share these types."""

from typing import Annotated, Literal

from msgspec import Struct

Status = Literal["standing", "uncertain", "unconscious", "dead", "defeated", "surrendered", "fled"]
Stance = Literal["fighting", "surrendered", "fled"]
Behavior = Literal["fight", "flight", "freeze", "fawn"]
Phase = Literal["lobby", "gm", "players"]
Side = Literal["enemies", "players"]
Habit = Literal["ask", "always", "never"]
WoundHabit = Literal["ask", "hp", "condition"]
# Text that is erased with its author: the struct's `user`, or else its `who` or `owner`.
OwnWords = Annotated[str, "own words"]

BEHAVIORS: tuple[Behavior, ...] = ("fight", "flight", "freeze", "fawn")


class Who(Struct, frozen=True, omit_defaults=True):
    """An event names a combatant by this. An enemy has no user."""

    name: str
    user: int | None = None


class Grave(Struct, frozen=True, omit_defaults=True):
    who: Who
    # The character's id, by which a revival takes the grave away.
    character: str
    died_at: float
    die: int
    hp: int
    last_words: OwnWords = ""


class Auto(Struct, frozen=True, omit_defaults=True):
    """A character gives these answers without being asked."""

    dodge: Habit = "ask"
    wound: WoundHabit = "ask"
    counter: Habit = "ask"
    away: bool = False


class Caller(Struct, frozen=True):
    """The caller is whoever asks for an action. `manager` is Discord's Manage Channels."""

    user: int
    manager: bool = False
    name: str = ""


# Timers and housekeeping: no GM, and no player.
NOBODY = Caller(0)
