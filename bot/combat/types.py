"""The table, its events and its views share these types."""

from typing import Annotated, Literal

from msgspec import Struct

from bot.rulesets.death import Aid, DeathRule
from bot.rulesets.death.saves import Mark

Status = Literal["standing", "uncertain", "unconscious", "dead", "defeated", "surrendered", "fled"]
Stance = Literal["fighting", "surrendered", "fled"]
Behavior = Literal["fight", "flight", "freeze", "fawn"]
Phase = Literal["lobby", "gm", "players"]
Side = Literal["enemies", "players"]
Allegiance = Literal["party", "enemies"]
Habit = Literal["ask", "always", "never"]
WoundHabit = Literal["ask", "hp", "condition"]
# Text that is erased with its author: the struct's `user`, or else its `who` or `owner`.
OwnWords = Annotated[str, "own words"]

BEHAVIORS: tuple[Behavior, ...] = ("fight", "flight", "freeze", "fawn")


class Who(Struct, frozen=True, omit_defaults=True):
    """An event names a combatant by this. An NPC has no user."""

    name: str
    user: int | None = None
    ally: bool = False

    @property
    def with_the_party(self) -> bool:
        return self.ally or self.user is not None


class Grave(Struct, frozen=True, omit_defaults=True):
    who: Who
    # The character's id, by which a revival takes the grave away.
    character: str
    died_at: float
    die: int
    hp: int
    last_words: OwnWords = ""
    # Only a bare cup's grave has this, in place of `die` and `hp`.
    cause: OwnWords = ""


class HiddenDie(Struct, frozen=True):
    """A hidden die has a public fingerprint, and a `sealed` face that only the key opens."""

    sealed: str
    fingerprint: str


class ShownDie(Struct, frozen=True):
    """The SHA-256 of the proof is the fingerprint, and the proof starts with the face."""

    face: int
    proof: str
    fingerprint: str


class BareCup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A bare cup covers a name that has no sheet. The name may have no player either."""

    id: str
    who: Who
    rule: DeathRule
    dice: tuple[HiddenDie, ...] = ()
    marks: tuple[Mark, ...] = ()
    # Under `vitals: gm`, it has been checked or given this aid, and waits for Announce.
    checked: bool = False
    aid: Aid | None = None
    last_words: OwnWords = ""


class Auto(Struct, frozen=True, omit_defaults=True):
    """A character gives these answers without being asked."""

    dodge: Habit = "ask"
    wound: WoundHabit = "ask"
    counter: Habit = "ask"
    away: bool = False


class Thread(Struct, omit_defaults=True):
    """This links the table of a thread or a forum post to its lead, the table that it follows."""

    # The channel or forum that it is in, and the lead's channel.
    parent: int
    lead: int
    # Until a request in the thread says otherwise, it counts as private.
    public: bool = False
    # It follows nothing, as it got its GM by itself or was kept from the lead's.
    independent: bool = False
    own_gms: bool = False
    # The lead's `claimed_at` when its GMs were last taken, or None if the GMs here aren't those.
    claimed_at: int | None = None
    # Whether one of its GMs is a GM of the lead too, and so may act on both.
    shares_gm: bool = False

    def take_own_gms(self) -> None:
        self.own_gms, self.claimed_at = True, None


class Caller(Struct, frozen=True):
    """The caller is whoever asks for an action. `manager` is Discord's Manage Channels."""

    user: int
    manager: bool = False
    name: str = ""


# Timers and housekeeping: no GM, and no player.
NOBODY = Caller(0)
