"""A prompt is anything on the table that has buttons. It is state, never an `await`."""

from typing import ClassVar, Literal

from msgspec import Struct

from bot.combat.types import BareCup
from bot.rulesets.protocol import Edge, Situation
from bot.rulesets.sheet import Ability, Trait

Answerer = Literal["its player", "the GM", "anyone"]


class Prompt(Struct, kw_only=True, omit_defaults=True, tag=True):
    """A button names its prompt's id. Once the id is gone, the button is refused."""

    # How the sentence "The table is waiting for Ann" ends.
    task: ClassVar[str]
    answerer: ClassVar[Answerer]

    id: str = ""
    # The id of the character concerned, if it is about one.
    who: str = ""


class Lobby(Prompt, tag="Lobby"):
    """The fight is gathering."""

    task = "to begin"
    answerer = "anyone"


class GmTurn(Prompt, tag="GmTurn"):
    """The enemies act."""

    task = "to act"
    answerer = "the GM"


class OneSideDown(Prompt, tag="Standstill"):
    """One side is all down."""

    task = "to end the fight"
    answerer = "the GM"


class FearRemains(Prompt, tag="Fear"):
    """A scene has ended with someone still Troubled or Stressed."""

    task = "to clear fear"
    answerer = "the GM"


class UnderTheCup(Prompt, tag="Vigil"):
    """A die is under the cup."""

    task = "to announce vitals"
    answerer = "anyone"


class Survivor(Prompt, tag="Survivor"):
    """The GM may give a survivor a Condition."""

    task = "to give a Condition"
    answerer = "the GM"


class UnderBareCup(Prompt, kw_only=True, tag="UnderBareCup"):
    """A name with no sheet is under the cup."""

    task = "to lift a cup"
    answerer = "anyone"

    cup: BareCup


class StillDown(Prompt, kw_only=True, tag="StillDown"):
    """A series was lifted on someone stable or dying, and may go on under `cup`."""

    task = "to seal a new cup"
    answerer = "anyone"

    cup: BareCup


class PowerOffer(Prompt, kw_only=True, tag="PowerOffer"):
    """The trigger of a free power has been met. Play goes on whether or not it is used."""

    task = "to use a power"
    answerer = "its player"

    power: str


class MishapCaught(Prompt, kw_only=True, tag="MishapCaught"):
    """The GM says who else a Mishap catches. Each ability is named by its question."""

    task = "to say whom a Mishap catches"
    answerer = "the GM"

    others: tuple[Ability, ...]


class Question(Prompt, kw_only=True):
    """A question is about one character, and has a default answer. The most urgent is first."""

    urgency: ClassVar[int]
    # Whether its answer is a roll, for which the card offers situational traits.
    takes_traits: ClassVar[bool] = False
    # The use of that roll, if traits can be kept for it.
    keeps_traits: ClassVar[str] = ""

    # Situational traits picked on the card, for the roll to come.
    traits: tuple[Trait, ...] = ()


class SpellOutcome(Question, kw_only=True, tag="SpellOutcome"):
    """A spell has succeeded, and the GM says what it did."""

    task = "to say what a spell does"
    answerer = "the GM"
    urgency = 6

    spell: str
    margin: int
    target: str = ""


class Wound(Question, kw_only=True, tag="Wound"):
    task = "to take a wound"
    answerer = "its player"
    urgency = 5

    damage: int
    nonlethal: bool = False
    # The id of whoever dealt it, if anyone did.
    dealer: str = ""


class Counter(Question, kw_only=True, tag="Counter"):
    task = "to counter"
    answerer = "its player"
    urgency = 4
    takes_traits = True
    keeps_traits = "attack"

    enemy: str


class BehaviorChoice(Question, kw_only=True, tag="BehaviorChoice"):
    task = "to choose a behavior"
    answerer = "its player"
    urgency = 3

    gm_picks: bool = False


class CalledCheck(Question, kw_only=True, tag="Call"):
    """The GM calls for a roll. With no skill, it is an Instinct Check."""

    task = "to roll"
    answerer = "its player"
    urgency = 2
    takes_traits = True

    skill: str | None = None
    difficulty: int | None = None
    secret: bool = False
    modifier: int = 0
    edge: Edge | None = None
    # The id of the obstacle that it is rolled against, or of the enemy whose ability it `resists`.
    against: str = ""
    resists: Ability | None = None


class IncomingAttack(Struct, kw_only=True, omit_defaults=True):
    """An enemy's attack waits for an answer, and is then settled in its turn."""

    id: str
    attacker: str
    # An edit may move the weapon, so its name counts where there is one.
    weapon: int = 0
    weapon_name: str = ""
    nonlethal: bool = False
    situation: Situation = Situation()
    answer: Literal["dodge", "take"] | None = None
    # Set if it is made with an ability in place of a weapon. Its dice are rolled already.
    ability: Ability | None = None
    # The attacks of one area share an id here, and the enemy's roll once it is made.
    area: str = ""
    rolled: tuple[tuple[int, int], ...] = ()


class DodgeChoice(Question, kw_only=True, tag="Volley"):
    """A character chooses which to dodge of all the attacks that wait on them."""

    task = "to answer attacks"
    answerer = "its player"
    urgency = 1
    takes_traits = True
    keeps_traits = "defense"

    attacks: list[IncomingAttack]


class Turn(Question, tag="Turn"):
    task = "to act"
    answerer = "its player"
    urgency = 0
    takes_traits = True
    keeps_traits = "attack"


# The unions are closed: whatever handles a prompt matches on one, and ends in `assert_never`.
AnyQuestion = SpellOutcome | Wound | Counter | BehaviorChoice | CalledCheck | DodgeChoice | Turn
AnyPrompt = (Lobby | GmTurn | OneSideDown | FearRemains | UnderTheCup | Survivor) | (
    UnderBareCup | StillDown | PowerOffer | MishapCaught | AnyQuestion
)


def answered_by(prompt: AnyPrompt) -> Answerer:
    """Return who may press a prompt's buttons. The GM always may."""
    return "the GM" if isinstance(prompt, BehaviorChoice) and prompt.gm_picks else prompt.answerer
