"""An event says what happened. Its tag and fields are stored as JSON, and so are released.

A public event holds nothing secret: an enemy's numbers and a hidden Difficulty never enter one.
"""

import zlib
from typing import ClassVar, Literal

from msgspec import Struct, json

from bot.combat.types import Allegiance, Auto, Behavior, OwnWords, ShownDie, Stance, Status, Who
from bot.rulesets import AnySheet
from bot.rulesets.death import Aid, CupReading, DeathRule
from bot.rulesets.death.saves import Mark
from bot.rulesets.protocol import Grade, Roll
from bot.rulesets.sheet import Effect


class Event(Struct, frozen=True, omit_defaults=True, tag=True):
    # Whether a step that holds this event is one that /undo takes back.
    undoable: ClassVar[bool] = True


# Stored histories hold these. The list is closed: anything new is an event type of its own.
Note = Literal[
    "appears",
    "behavior ends",
    "benched",
    "condition ends",
    "condition shed",
    "counter passed",
    "defeated",
    "defends",
    "deleted",
    "departs",
    "edited",
    "flees",
    "frozen",
    "hides",
    "kneels",
    "knocked out",
    "no condition",
    "passes",
    "range",
    "readies",
    "removed",
    "renamed",
    "revived",
    "slips away",
    "still hidden",
    "struck",
    "vitals read",
    "wakes",
    "wields",
]


class Noted(Event, frozen=True, tag="Noted"):
    """Something simple happened to one combatant."""

    note: Note
    who: Who
    detail: str = ""
    extra: bool = False


class FightOpened(Event, frozen=True, tag="FightOpened"):
    ruleset: str


class RoundBegan(Event, frozen=True, tag="RoundBegan"):
    round: int


class Tally(Struct, frozen=True, omit_defaults=True):
    who: Who
    dealt: int
    taken: int
    fell: bool
    status: Status
    max_hp: int = 0
    # HP as each round began, and then as the fight ended.
    hp: tuple[int, ...] = ()
    fell_in: tuple[int, ...] = ()
    conditions: tuple[Effect, ...] = ()
    healed: int = 0


class FightEnded(Event, frozen=True, tag="FightEnded"):
    rounds: int
    party: tuple[Tally, ...]
    defeated: int
    standing: int
    surrendered: int = 0
    fled: int = 0
    # The obstacles, which the counts above leave out.
    overcome: int = 0
    in_the_way: int = 0
    # The enemies that ended on the party's side, and what became of each of the other allies.
    turned: int = 0
    allies: tuple[tuple[Who, Status], ...] = ()


class SceneEnded(Event, frozen=True, tag="SceneEnded"):
    pass


class TurnMoved(Event, frozen=True, tag="TurnMoved"):
    """The GM moved things on."""


class CarriedOn(Event, frozen=True, tag="CarriedOn"):
    """A player moved things on, with the GM away from the buttons."""

    user: int


class EnemiesAdded(Event, frozen=True, tag="EnemiesAdded"):
    names: tuple[str, ...]
    hidden: bool = False
    side: Allegiance = "enemies"


class ChangedSides(Event, frozen=True, tag="ChangedSides"):
    """`who` is on their new side."""

    who: Who


class Summoned(Event, frozen=True, tag="Summoned"):
    who: Who
    creatures: tuple[Who, ...]


class LeftWithTheScene(Event, frozen=True, tag="LeftWithTheScene"):
    who: Who


class Arrived(Event, frozen=True, tag="Arrived"):
    who: Who
    hp: int
    max_hp: int
    status: Status
    conditions: tuple[Effect, ...]
    seated: bool


class Reseated(Event, frozen=True, tag="Reseated"):
    order: tuple[Who, ...]


class Threatened(Event, frozen=True, tag="Threatened"):
    attacker: Who
    targets: tuple[Who, ...]
    extra: bool = False
    # The name of the weapon or ability that it is made with, if that has one.
    name: str = ""
    # Whether it is made with an ability, which the card then announces.
    special: bool = False


class Attacked(Event, frozen=True, tag="Attacked"):
    attacker: Who
    target: Who
    roll: Roll
    weapon: str = ""
    counter: bool = False
    extra: bool = False
    nonlethal: bool = False


class Dodged(Event, frozen=True, tag="Dodged"):
    who: Who
    attacker: Who
    roll: Roll
    extra: bool = False
    weapon: str = ""


class Backlash(Event, frozen=True, tag="Backlash"):
    enemy: Who
    who: Who
    damage: int


class HpChanged(Event, frozen=True, tag="HpChanged"):
    """Someone lost or gained HP.

    For an enemy, `hp` and `max_hp` are None. `by` is set if a person ruled it, and not the dice.
    """

    who: Who
    amount: int
    hp: int | None
    max_hp: int | None
    by: Who | None = None


class Soaked(Event, frozen=True, tag="Soaked"):
    who: Who
    amount: int
    # An enemy's is None.
    left: int | None


class ConditionGained(Event, frozen=True, tag="ConditionGained"):
    who: Who
    condition: Effect
    penalty: str
    in_place_of: int = 0


class Used(Event, frozen=True, tag="Used"):
    """Someone used an ability. For one of the game's own powers, `text` says what it does."""

    who: Who
    name: str
    targets: tuple[Who, ...]
    text: str = ""
    extra: bool = False


class AmountRolled(Event, frozen=True, tag="AmountRolled"):
    """A character rolled the dice for healing or damage."""

    dice: str
    faces: tuple[int, ...]
    total: int


class Contested(Event, frozen=True, tag="Contested"):
    """A character rolled a check against an enemy or an obstacle."""

    who: Who
    skill: str
    target: Who
    roll: Roll


class SpellCast(Event, frozen=True, tag="SpellCast"):
    who: Who
    spell: str
    targets: tuple[Who, ...]
    way: str
    roll: Roll
    extra: bool = False


class MishapStruck(Event, frozen=True, tag="MishapStruck"):
    who: Who
    total: int
    margin: int
    text: str


class MishapEnded(Event, frozen=True, tag="MishapEnded"):
    who: Who


class LeftToTheGm(Event, frozen=True, tag="LeftToTheGm"):
    """What a spell or an ability did is the GM's to tell."""

    name: str


class Damaged(Event, frozen=True, tag="Damaged"):
    """An ability or an effect dealt damage.

    `amount` is before armor, and is None if it is an enemy's secret.
    """

    who: Who
    cause: str
    amount: int | None


class Healed(Event, frozen=True, tag="Healed"):
    """An ability or an effect healed someone. `HpChanged` tells a character's amount."""

    who: Who
    cause: str


class Unaffected(Event, frozen=True, tag="Unaffected"):
    """An effect reached someone who can't take it."""

    who: Who
    effect: str


class TurnLost(Event, frozen=True, tag="TurnLost"):
    who: Who
    cause: str


class PowerReady(Event, frozen=True, tag="PowerReady"):
    who: Who
    name: str
    at_once: bool


class PowerDeclined(Event, frozen=True, tag="PowerDeclined"):
    who: Who
    name: str


class Yielded(Event, frozen=True, tag="Yielded"):
    who: Who
    state: Stance


class ObstacleOvercome(Event, frozen=True, tag="ObstacleOvercome"):
    who: Who


class XpAwarded(Event, frozen=True, tag="XpAwarded"):
    who: Who
    amount: int
    total: int
    # The character's id, if they can now advance.
    can_advance: str = ""


class Advanced(Event, frozen=True, tag="Advanced"):
    who: Who
    bought: str
    detail: str
    can_advance: str = ""


class Received(Event, frozen=True, tag="Received"):
    who: Who
    item: str


class AmmunitionUnspent(Event, frozen=True, tag="AmmunitionUnspent"):
    """A character got their first of what a weapon shoots, but the weapon has no uses to spend."""

    who: Who
    item: str


class ItemChanged(Event, frozen=True, tag="ItemChanged"):
    """A character gained or spent a supply. `user` did it, if their owner didn't."""

    who: Who
    item: str
    amount: int
    total: int
    user: int | None = None


class ItemHanded(Event, frozen=True, tag="ItemHanded"):
    """A supply changed hands. The giver has `left`, and the receiver `total`."""

    who: Who
    to: Who
    item: str
    amount: int
    left: int
    total: int
    user: int | None = None


class Fell(Event, frozen=True, tag="Fell"):
    who: Who
    hp: int
    chance: int
    fingerprint: str

    @property
    def fingerprints(self) -> tuple[str, ...]:
        return (self.fingerprint,)

    @property
    def cup(self) -> str:
        return self.fingerprint


class CupLifted(Event, frozen=True, tag="CupLifted"):
    who: Who
    by: Who | None
    die: int
    hp: int
    bonus: int
    alive: bool
    proof: str
    fingerprint: str
    extra: bool = False
    last_words: OwnWords = ""
    portrait: str = ""

    @property
    def dice(self) -> tuple[ShownDie, ...]:
        return (ShownDie(self.die, self.proof, self.fingerprint),)

    @property
    def cup(self) -> str:
        return self.fingerprint


class BareCupSealed(Event, frozen=True, tag="BareCupSealed"):
    who: Who
    # The cup's id, here and in the events that follow.
    cup: str
    rule: DeathRule
    fingerprints: tuple[str, ...]


class MarkAdded(Event, frozen=True, tag="MarkAdded"):
    """A bare cup has gained the last of `marks`, and a fingerprint if that mark is a save."""

    who: Who
    cup: str
    marks: tuple[Mark, ...]
    fingerprints: tuple[str, ...]


class BareCupChecked(Event, frozen=True, tag="BareCupChecked"):
    """Someone has checked a bare cup, which under `vitals: gm` waits for the GM to lift it."""

    who: Who
    by: Who
    aid: Aid | None


class BareCupLifted(Event, frozen=True, tag="BareCupLifted"):
    """A bare cup has been lifted and read. `by` is None if a 20 lifted it."""

    who: Who
    cup: str
    by: Who | None
    reading: CupReading
    dice: tuple[ShownDie, ...]
    last_words: OwnWords = ""


class BareCupPeeked(Event, frozen=True, tag="BareCupPeeked"):
    """This is told to the GM alone, and is never stored."""

    who: Who
    reading: CupReading


class BareCupAbandoned(Event, frozen=True, tag="BareCupAbandoned"):
    """The dice can never be opened: their key was lost, or their player was forgotten."""

    undoable = False

    who: Who | None
    cup: str
    fingerprints: tuple[str, ...]


class LastWordsLeft(Event, frozen=True, tag="LastWordsLeft"):
    """A player left or withdrew last words. The words themselves wait with the cup."""

    who: Who
    withdrawn: bool = False


class Said(Event, frozen=True, tag="Said"):
    """`user` typed a line of narration. With no `who`, it is the GM's own."""

    undoable = False

    who: Who | None
    text: OwnWords
    user: int


class PortraitSet(Event, frozen=True, tag="PortraitSet"):
    who: Who
    portrait: str


class TraitsKept(Event, frozen=True, tag="TraitsKept"):
    who: Who
    traits: tuple[str, ...]
    use: str


class StillHidden(Event, frozen=True, tag="StillHidden"):
    """A fight ended with these enemies still hidden. Only the GM is told."""

    names: tuple[str, ...]


class CupAbandoned(Event, frozen=True, tag="CupAbandoned"):
    """A sealed die can never be opened: its key was lost, or its player was forgotten."""

    undoable = False

    who: Who | None
    fingerprint: str

    @property
    def cup(self) -> str:
        return self.fingerprint


class Called(Event, frozen=True, tag="Called"):
    """The GM called for a check.

    `skill` is None for an Instinct Check, and `difficulty` is None if it is unset or secret.
    """

    targets: tuple[Who, ...]
    skill: str | None
    difficulty: int | None


class Checked(Event, frozen=True, tag="Checked"):
    """Someone rolled a check. `working` is empty if it holds a secret Difficulty or stat line."""

    who: Who
    skill: str | None
    grade: Grade
    working: str = ""


class BehaviorBegan(Event, frozen=True, tag="BehaviorBegan"):
    who: Who
    behavior: Behavior


class Rested(Event, frozen=True, tag="Rested"):
    hours: int
    properly: bool


class RestEnded(Event, frozen=True, tag="RestEnded"):
    """A rest ended. It did nothing for those `skipped`, and left the `lasting` effects."""

    skipped: tuple[tuple[Who, Status], ...]
    lasting: tuple[tuple[Who, tuple[str, ...]], ...]


class AutoSet(Event, frozen=True, tag="AutoSet"):
    who: Who
    auto: Auto


class StandInSet(Event, frozen=True, tag="StandInSet"):
    """`user` now plays the character with this id. With no `user`, their owner does again."""

    who: Who
    character: str
    user: int | None


class OptionsSet(Event, frozen=True, tag="OptionsSet"):
    changes: dict[str, str]


class OptionsSkipped(Event, frozen=True, tag="OptionsSkipped"):
    """The GM set options that this game lacks. Only they are told, and it is never stored."""

    names: tuple[str, ...]
    ruleset: str


class FollowsAgain(Event, frozen=True, tag="FollowsAgain"):
    """A thread gave up its own settings."""

    undoable = False


class ReachedThreads(Event, frozen=True, tag="ReachedThreads"):
    """XP, or with none a rest, reached so many characters in public threads, which may be 0."""

    characters: int
    xp: int | None = None


class StaysInThreads(Event, frozen=True, tag="StaysInThreads"):
    """So many public threads keep their share of an undone step. With 0, only private ones do."""

    undoable = False

    threads: int


class LeftOut(Event, frozen=True, tag="LeftOut"):
    """These sentences say who was passed over. Only the GM is told, and it is never stored."""

    reasons: tuple[str, ...]


class TimedOut(Event, frozen=True, tag="TimedOut"):
    user: int
    spares_turn: bool = False


class Nudged(Event, frozen=True, tag="Nudged"):
    undoable = False

    user: int
    # When defaults will be given, if there are any to give.
    deadline: float | None
    # Whether their own turn will have a fresh clock.
    spares_turn: bool = False


class Rolled(Event, frozen=True, tag="Rolled"):
    undoable = False

    user: int
    total: int
    working: str


class GmChanged(Event, frozen=True, tag="GmChanged"):
    undoable = False

    user: int
    how: Literal["claims", "takes over", "joins", "leaves"]


class Forgotten(Event, frozen=True, tag="Forgotten"):
    """Someone had their data erased."""

    undoable = False

    characters: int
    was_gm: bool


class Undone(Event, frozen=True, tag="Undone"):
    """A step was taken back. `events` are its public ones, and with none this is secret."""

    undoable = False

    events: tuple["AnyEvent", ...]


class Peeked(Event, frozen=True, tag="Peeked"):
    """The GM looked under a cup. Only they are told, and it is never stored."""

    who: Who
    die: int
    hp: int
    bonus: int
    alive: bool


class SheetRead(Event, frozen=True, tag="SheetRead"):
    """A sheet was made or changed. Only its author is told, and it is never stored."""

    name: str
    parts: tuple[tuple[str, str], ...]
    # If set, these new parts were guessed at, and the card only asks about them.
    line: str
    max_hp: int
    sheet: AnySheet | None = None
    enemy: bool = False
    # The id of the combatant whose sheet it is.
    combatant: str = ""
    # The old sheet's parts that a new line left out, and those that an edit replaced or removed.
    dropped: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    # What each of the last edits replaced or removed, the newest first.
    earlier: tuple[tuple[str, ...], ...] = ()


class SheetsImported(Event, frozen=True, tag="SheetsImported"):
    """Several sheets were imported. Only their owner is told, and it is never stored."""

    sheets: tuple[SheetRead, ...]
    note: str = ""


# Each of the first has `fingerprints`, and each of the second the `dice` that match them.
Sealing = Fell | BareCupSealed | MarkAdded
Lifting = CupLifted | BareCupLifted
# Each of these has `cup`: a character's cup goes by its fingerprint, and a bare one by its id.
AboutACup = Sealing | Lifting | CupAbandoned | BareCupAbandoned

AnyEvent = (
    (Noted | FightOpened | RoundBegan | FightEnded | SceneEnded | TurnMoved | EnemiesAdded)
    | (Arrived | Reseated | Threatened | Attacked | Dodged | Backlash | HpChanged | Soaked)
    | (ConditionGained | Fell | CupLifted | Called | Checked | BehaviorBegan | Rested | AutoSet)
    | (OptionsSet | OptionsSkipped | TimedOut | Nudged | Rolled | GmChanged | Undone)
    | (Used | Contested | SpellCast | MishapStruck | MishapEnded | LeftToTheGm | Damaged | Healed)
    | (AmountRolled | TurnLost | PowerReady | PowerDeclined | Yielded | ObstacleOvercome)
    | (FollowsAgain | ReachedThreads | StaysInThreads | LeftOut)
    | (StandInSet | CarriedOn | Unaffected | XpAwarded | Advanced | Received)
    | (ItemChanged | ItemHanded | AmmunitionUnspent)
    | (ChangedSides | Summoned | LeftWithTheScene)
    | (LastWordsLeft | Said | PortraitSet | TraitsKept | StillHidden | RestEnded)
    | (BareCupSealed | MarkAdded | BareCupChecked | BareCupLifted | BareCupPeeked)
    | (BareCupAbandoned | CupAbandoned | Forgotten | Peeked | SheetRead | SheetsImported)
)


class Record(Struct, frozen=True, omit_defaults=True):
    """A record holds an event, with the audience, card and dice that it had when it happened."""

    event: AnyEvent
    card: str = ""
    # A secret is for the GMs, and for `user` if there is one.
    secret: bool = False
    # Whose dice these are. The enemies' have no user.
    user: int | None = None
    # Sides and face.
    dice: tuple[tuple[int, int], ...] = ()


class Step(Struct):
    """A step holds the records of one action and of all that followed from it."""

    revision: int
    records: list[Record]
    undone: bool = False

    @property
    def checksum(self) -> int:
        return zlib.crc32(json.encode(self.records))
