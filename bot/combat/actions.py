"""An action is a request to do something at a table.

A field that names someone holds what was typed, or an id from a picker. If it is empty, the rule
takes the obvious one, or asks.
"""

from typing import ClassVar, Literal

from bot.combat.types import Allegiance, Behavior, Habit, Side, Stance, WoundHabit
from bot.request import Request
from bot.rulesets.catalog import Entry
from bot.rulesets.death import Aid
from bot.rulesets.death.saves import Mark
from bot.rulesets.protocol import Edge, Range
from bot.rulesets.sheet import Severity, Use


class Action(Request, frozen=True, kw_only=True):
    # The prompt whose button this came from.
    prompt: str = ""
    # Its reply is always private: one that was private only for a hidden enemy would betray it.
    discreet: ClassVar[bool] = False

    @property
    def private_reply(self) -> bool:
        """Return whether the options can hold a secret, so that the reply is always private."""
        return False


class GmAction(Action, frozen=True):
    gm_only: ClassVar[bool] = True


class Rolling(Action, frozen=True, kw_only=True):
    actor: str = ""
    traits: str = ""
    modifier: int = 0
    edge: Edge | None = None
    # A line of narration, told before the result.
    say: str = ""


class NeedsRoster(Action, frozen=True):
    """This action needs to know of the caller's characters at the server's other tables."""


class SheetEdit(Action, frozen=True, kw_only=True):
    name: str = ""
    # A whole new stat line; parts to add or replace; the names of parts to take out.
    stats: str = ""
    add: str = ""
    remove: str = ""
    # From a sheet's card: the token of a doubt's choice, or of lost parts to bring back.
    settle: str = ""
    keep: str = ""
    # `add` was made by pickers: it is complete, and its uses add to those that are left.
    built: bool = False
    # Which of the card's pickers this is, only so that their ids differ.
    doubt: int = 0

    @property
    def changes_sheet(self) -> bool:
        return bool(self.stats or self.add or self.remove or self.settle or self.keep)


# Blows


class Attack(Rolling, frozen=True, kw_only=True, tag="Attack"):
    target: str = ""
    weapon: str = ""
    nonlethal: bool = False
    # From the GM's panel: offer the enemy's weapons, if it has several.
    choose: bool = False
    # From a button that several share: with no target, take the likely one.
    likely: bool = False
    # From a turn's panel: the attacker is one of that character's summons.
    by_summons: bool = False


class AllAttack(GmAction, frozen=True, tag="AllAttack"):
    pass


class Ambush(GmAction, frozen=True, kw_only=True, tag="Ambush"):
    """A hidden enemy appears, and attacks."""

    actor: str = ""
    weapon: str = ""
    target: str = ""


class Dodge(Rolling, frozen=True, kw_only=True, tag="Dodge"):
    attacker: str = ""
    # From a button, where they don't all fit on the card: ask which.
    choose: bool = False
    # Take the other attacks that wait, without asking again.
    rest: bool = False


class DontDodge(Action, frozen=True, tag="DontDodge"):
    pass


class FullDefense(Action, frozen=True, kw_only=True, tag="FullDefense"):
    actor: str = ""


class Pass(Action, frozen=True, kw_only=True, tag="Pass"):
    actor: str = ""
    say: str = ""


class Say(Action, frozen=True, kw_only=True, tag="Say"):
    text: str
    actor: str = ""


class CounterAttack(Action, frozen=True, tag="CounterAttack"):
    pass


class AnswerWound(Action, frozen=True, kw_only=True, tag="AnswerWound"):
    take: Literal["hp", "condition"]
    # What the Condition is called.
    name: str = ""


class PickTraits(Action, frozen=True, kw_only=True, tag="PickTraits"):
    traits: str = ""
    # From a button, where they don't all fit on the card: ask for one, and add it to the rest.
    choose: bool = False


class KeepTraits(Action, frozen=True, tag="KeepTraits"):
    """Pick this card's traits again on each card of its kind, for the rest of the scene."""


# Abilities


class UseAbility(Rolling, frozen=True, kw_only=True, tag="UseAbility"):
    ability: str = ""
    target: str = ""
    # Which effect it takes off, where it cures.
    cure: str = ""
    # From /cast: only a spell will do.
    spell: bool = False
    defile: str = ""
    difficulty: int | None = None


class DeclinePower(Action, frozen=True, tag="DeclinePower"):
    pass


class RuleSpell(GmAction, frozen=True, kw_only=True, tag="RuleSpell"):
    outcome: Literal["damage", "heal", "condition", "story"] | None = None
    # Default: the roll's Effect.
    amount: int | None = None
    # In an ability's clauses.
    effect: str = ""
    target: str = ""


class CatchInMishap(GmAction, frozen=True, kw_only=True, tag="CatchInMishap"):
    """Say who is caught, for one of a Mishap's questions. No target closes all its questions."""

    question: int = 0
    target: str = ""


class Overcome(Rolling, frozen=True, kw_only=True, tag="Overcome"):
    """Roll a check against an obstacle. The GM's command calls for one from `actor`."""

    against: str = ""
    skill: str = ""


class Yield(GmAction, frozen=True, kw_only=True, tag="Yield"):
    target: str = ""
    state: Stance | None = None


# Rewards


class Award(GmAction, frozen=True, kw_only=True, tag="Award"):
    xp: int | None = None
    target: str = ""


class Give(GmAction, frozen=True, kw_only=True, tag="Give"):
    target: str
    item: str
    confirmed: bool = False


class ChangeItem(NeedsRoster, frozen=True, kw_only=True, tag="ChangeItem"):
    """Gain a supply. With a minus it is spent, and with `give_to` it is handed over."""

    character: str = ""
    name: str = ""
    amount: str = ""
    give_to: str = ""
    # From the form or a picker, in place of the minus or of `give_to`.
    way: Literal["spend", "give"] | None = None


class Advance(NeedsRoster, frozen=True, kw_only=True, tag="Advance"):
    character: str = ""
    choice: str = ""


# HP, Conditions and the cup


class ChangeHp(Action, frozen=True, kw_only=True, tag="ChangeHp"):
    target: str
    amount: int
    nonlethal: bool = False
    blow: bool = False


class AddCondition(Action, frozen=True, kw_only=True, tag="AddCondition"):
    target: str
    name: str
    # Left out, it is what the name says, or else Mild. With "none", it is only a name.
    severity: Severity | Literal["none"] | None = None
    applies: Use = "all"
    rounds: int | None = None
    modifier: int = 0
    edge: Edge | None = None
    per_round: int = 0
    cant_act: bool = False


class RemoveCondition(Action, frozen=True, kw_only=True, tag="RemoveCondition"):
    target: str = ""
    name: str = ""


class ClearFear(GmAction, frozen=True, tag="ClearFear"):
    pass


class CheckVitals(Action, frozen=True, kw_only=True, tag="CheckVitals"):
    target: str = ""
    actor: str = ""
    say: str = ""


class LeaveLastWords(Action, frozen=True, kw_only=True, tag="LeaveLastWords"):
    words: str = ""

    @property
    def private_reply(self) -> bool:
        return True


class CheckAll(GmAction, frozen=True, tag="CheckAll"):
    pass


class Announce(GmAction, frozen=True, tag="Announce"):
    pass


class Peek(GmAction, frozen=True, kw_only=True, tag="Peek"):
    target: str = ""


class MarkSurvivor(GmAction, frozen=True, kw_only=True, tag="MarkSurvivor"):
    severity: Severity | Literal["none"] | None = None


class SealName(Action, frozen=True, kw_only=True, tag="SealName"):
    name: str
    rule: str = ""
    modifier: int = 0
    player: int | None = None
    player_name: str = ""
    # Whether a name that is still dying keeps its counts.
    goes_on: bool | None = None


class AddMark(Action, frozen=True, kw_only=True, tag="AddMark"):
    mark: Mark
    # How many marks the card showed, so that a second click adds nothing.
    after: int


class GiveAid(Action, frozen=True, kw_only=True, tag="GiveAid"):
    aid: Aid


class SealAgain(Action, frozen=True, tag="SealAgain"):
    pass


class Revive(GmAction, frozen=True, kw_only=True, tag="Revive"):
    target: str = ""
    hp: int = 1


class Rest(GmAction, frozen=True, kw_only=True, tag="Rest"):
    hours: int = 8
    properly: bool = False
    target: str = ""


# Checks


class Check(Rolling, frozen=True, kw_only=True, tag="Check"):
    """Roll or call for a check, which is an Instinct Check if `instinct` is set."""

    instinct: bool = False
    skill: str = ""
    difficulty: int | None = None
    target: str = ""
    secret: bool = False
    against: str = ""

    @property
    def private_reply(self) -> bool:
        return self.secret


class AnswerCall(Action, frozen=True, tag="AnswerCall"):
    pass


class Behave(Action, frozen=True, kw_only=True, tag="Behave"):
    behavior: Behavior


class RollDice(Action, frozen=True, kw_only=True, tag="RollDice"):
    dice: str
    secret: bool = False


# The fight


class Start(Action, frozen=True, kw_only=True, tag="Start"):
    discreet = True

    ruleset: str | None = None
    first: Side = "enemies"
    enemies: str = ""
    # Bring on the enemies that were still hidden when the last fight ended.
    leftovers: bool | None = None

    @property
    def private_reply(self) -> bool:
        return bool(self.enemies)


class Begin(GmAction, frozen=True, kw_only=True, tag="Begin"):
    # Where every enemy is hidden: reveal them.
    confirmed: bool = False


class Next(GmAction, frozen=True, kw_only=True, tag="Next"):
    # The turn that the GM was looking at.
    moment: str = ""


class GiveDefaults(GmAction, frozen=True, tag="GiveDefaults"):
    """Give every open question its default answer, without ending the turn."""


class CarryOn(Action, frozen=True, kw_only=True, tag="CarryOn"):
    """Under `enemy_turn:auto`, a player moves play past a prompt that waits for the GM."""

    waiting: str


class End(GmAction, frozen=True, tag="End"):
    discreet = True


class EndScene(GmAction, frozen=True, tag="EndScene"):
    pass


class AddEnemy(GmAction, frozen=True, kw_only=True, tag="AddEnemy"):
    name: str = ""
    count: int = 1
    stats: str = ""
    hidden: bool = False
    range: Range | None = None
    side: Allegiance = "enemies"

    @property
    def private_reply(self) -> bool:
        return True


class EditEnemy(SheetEdit, frozen=True, kw_only=True, tag="EditEnemy"):
    gm_only: ClassVar[bool] = True

    target: str = ""
    hidden: bool | None = None
    state: Stance | None = None
    side: Allegiance | None = None

    @property
    def private_reply(self) -> bool:
        return True


class Remove(GmAction, frozen=True, kw_only=True, tag="Remove"):
    discreet = True

    target: str


class Reveal(GmAction, frozen=True, kw_only=True, tag="Reveal"):
    target: str = ""

    @property
    def private_reply(self) -> bool:
        return True


class SetRange(GmAction, frozen=True, kw_only=True, tag="SetRange"):
    discreet = True

    target: str = ""
    range: Range | Literal["none"] | None = None


# Characters


class CreateCharacter(NeedsRoster, frozen=True, kw_only=True, tag="CreateCharacter"):
    name: str = ""
    stats: str = ""
    ruleset: str | None = None

    @property
    def private_reply(self) -> bool:
        return bool(self.stats)


class ImportCharacters(NeedsRoster, frozen=True, kw_only=True, tag="ImportCharacters"):
    entries: tuple[Entry, ...]
    confirmed: bool = False
    # How the file was read, if that is worth saying.
    note: str = ""


class EditCharacter(SheetEdit, NeedsRoster, frozen=True, kw_only=True, tag="EditCharacter"):
    character: str = ""

    @property
    def private_reply(self) -> bool:
        return self.changes_sheet


class SetPortrait(NeedsRoster, frozen=True, kw_only=True, tag="SetPortrait"):
    character: str = ""
    # The id of a stored picture. With none, the portrait is taken away.
    portrait: str = ""


class DeleteCharacter(NeedsRoster, frozen=True, kw_only=True, tag="DeleteCharacter"):
    character: str = ""
    confirmed: bool = False


class Join(NeedsRoster, frozen=True, kw_only=True, tag="Join"):
    character: str = ""


class Leave(Action, frozen=True, kw_only=True, tag="Leave"):
    character: str = ""


class Wield(Action, frozen=True, kw_only=True, tag="Wield"):
    actor: str = ""
    weapon: str = ""
    offhand: str = ""
    two_handed: bool = False


class SetAuto(Action, frozen=True, kw_only=True, tag="SetAuto"):
    target: str = ""
    dodge: Habit | None = None
    wound: WoundHabit | None = None
    counter: Habit | None = None
    away: bool | None = None
    # Who is to play them, and that person's name. Their owner ends a stand-in, as `take_back` does.
    stand_in: int | None = None
    player_name: str = ""
    take_back: bool = False


# The table


class Claim(Action, frozen=True, tag="Claim"):
    pass


class Handover(GmAction, frozen=True, kw_only=True, tag="Handover"):
    user: int
    name: str = ""
    co_gm: bool = False


class SetOptions(GmAction, frozen=True, kw_only=True, tag="SetOptions"):
    options: dict[str, str]


class FollowAgain(GmAction, frozen=True, tag="FollowAgain"):
    """A thread gives up its own settings, and follows its channel's."""


class Seat(GmAction, frozen=True, kw_only=True, tag="Seat"):
    target: str = ""
    position: int = 1


class Undo(GmAction, frozen=True, kw_only=True, tag="Undo"):
    revision: int
    # The step's `checksum`. After a restore, another step may have its revision.
    check: int | None = None
    # How many threads the GM was told will keep their share of the step.
    kept: int = 0


class Look(Action, frozen=True, tag="Look"):
    """Redraw the table as it is, in order with other outcomes, and change nothing."""


class Tick(Action, frozen=True, tag="Tick"):
    """A clock is due. If a card came late, none falls due until `not_before`."""

    not_before: float = 0


class AbandonCups(Action, frozen=True, tag="AbandonCups"):
    """Give up the sealed dice whose key the host has lost."""
