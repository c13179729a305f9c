"""A table's whole state. It is stored as JSON, so its field names are a released format."""

from typing import TypeVar

from msgspec import Struct

from bot.combat.options import DEFAULTS
from bot.combat.prompts import (
    AnyPrompt,
    BehaviorChoice,
    GmTurn,
    OneSideDown,
    Prompt,
    Question,
    Turn,
    UnderTheCup,
)
from bot.combat.types import Auto, Behavior, Phase, Side, Status, Who
from bot.rulesets import DEFAULT_RULESET, RULESETS, AnySheet, Rules
from bot.rulesets.protocol import Range
from bot.rulesets.sheet import Condition, Weapon

P = TypeVar("P", bound=Prompt)

ONLOOKERS = 30


class Cup(Struct, omit_defaults=True):
    """A sealed d20. Only the holder of the key can open `sealed`."""

    sealed: str
    fingerprint: str
    # The Level that less_deadly added, as things stood at the fall.
    bonus: int = 0
    # Checked under `vitals: gm`, and waiting for Announce.
    checked: bool = False


class Combatant(Struct, kw_only=True, omit_defaults=True):
    # Random, so that no gap in a sequence betrays a hidden enemy.
    id: str
    name: str
    sheet: AnySheet
    hp: int
    # An enemy has none.
    owner: int | None = None
    status: Status = "standing"
    conditions: tuple[Condition, ...] = ()
    cup: Cup | None = None

    seated: bool = True
    auto: Auto = Auto()

    hidden: bool = False
    # What a hidden enemy is called, with a number if need be, once it is first seen.
    kind: str = ""
    range: Range | None = None

    # This scene.
    soaked: int = 0
    courage: int = 0
    behavior: Behavior | None = None
    behavior_ticking: bool = False

    # This fight.
    dealt: int = 0
    taken: int = 0
    fell: bool = False

    # This round.
    attacks_made: int = 0
    acted: bool = False
    turn_done: bool = False
    dodged: bool = False
    full_defense: bool = False

    @property
    def who(self) -> Who:
        return Who(self.name, self.owner)

    @property
    def is_enemy(self) -> bool:
        return self.owner is None

    @property
    def standing(self) -> bool:
        return self.status == "standing"

    @property
    def health(self) -> str:
        """All that players are told of an enemy's HP."""
        if not self.standing:
            return self.status
        if self.hp >= self.sheet.max_hp:
            return "unhurt"
        return "hurt" if 2 * self.hp > self.sheet.max_hp else "badly hurt"

    @property
    def cushion(self) -> int:
        return max(self.sheet.cushion - self.soaked, 0)

    @property
    def attacks_left(self) -> int:
        allowed = self.sheet.attacks + (self.sheet.grip == "dual")
        return 0 if self.acted else max(allowed - self.attacks_made, 0)

    @property
    def next_weapon(self) -> Weapon:
        """With one in each hand, they take turns."""
        in_hand = self.sheet.in_hand
        return in_hand[self.attacks_made % len(in_hand)]

    @property
    def untouched(self) -> bool:
        """Whether this round's action is still whole."""
        return not self.acted and not self.attacks_made

    @property
    def can_act(self) -> bool:
        return self.standing and self.attacks_left > 0 and self.behavior not in ("flight", "freeze")

    @property
    def composed(self) -> bool:
        """Whether they have the wits for Full Defense or a check of vitals."""
        return self.behavior in (None, "fawn")


class Fight(Struct, kw_only=True, omit_defaults=True):
    ruleset: str
    # The table's revision when it opened: where its log starts.
    since: int
    first: Side = "enemies"
    phase: Phase = "lobby"
    round: int = 0
    # Whose turn is under way: one character in seat order, all of them in free order.
    turn: list[str] = []
    # Changes whenever the turn moves.
    moment: str = ""
    enemies: list[Combatant] = []


class Clock(Struct, omit_defaults=True):
    """When an awaited person is next nudged, or, once nudged, answered for."""

    due: float
    nudged: bool = False
    # Nudged about something that has no default answer, so nothing more falls due.
    stopped: bool = False


class Table(Struct, kw_only=True, omit_defaults=True):
    ruleset: str = DEFAULT_RULESET
    # Only those that differ from the default.
    options: dict[str, str] = {}
    timer: int | None = None
    # In seat order, the benched among them.
    characters: list[Combatant] = []
    fight: Fight | None = None
    last_fight: Fight | None = None
    prompts: list[AnyPrompt] = []
    # The scene's last Instinct Difficulty.
    difficulty: int | None = None
    difficulty_secret: bool = False
    # Players who let a deadline pass this round.
    silent: list[int] = []

    # Undo restores nothing from here on.
    revision: int = 0
    gms: list[int] = []
    # What people were called when they last acted.
    people: dict[int, str] = {}
    # Whether the table has ever held something for the GM's eyes alone.
    secretive: bool = False
    clocks: dict[int, Clock] = {}
    # The revisions that can be taken back, oldest first.
    undo: list[int] = []

    @property
    def rules(self) -> Rules:
        return RULESETS[self.ruleset]

    @property
    def settings(self) -> dict[str, str]:
        return DEFAULTS | self.options

    @property
    def party(self) -> list[Combatant]:
        return [pc for pc in self.characters if self.plays(pc)]

    def plays(self, pc: Combatant) -> bool:
        """Whether a character takes part. A seat kept for another ruleset doesn't count yet."""
        return pc.seated and pc.sheet.ruleset == self.ruleset

    @property
    def enemies(self) -> list[Combatant]:
        return self.fight.enemies if self.fight else []

    @property
    def foes(self) -> list[Combatant]:
        """The enemies that are standing and in plain sight."""
        return [e for e in self.enemies if e.standing and not e.hidden]

    @property
    def in_sight(self) -> list[Combatant]:
        """Everyone that players know of."""
        return self.characters + [e for e in self.enemies if not e.hidden]

    @property
    def cups(self) -> list[Cup]:
        return [c.cup for c in self.characters if c.cup]

    @property
    def due(self) -> float | None:
        return min((c.due for c in self.clocks.values() if not c.stopped), default=None)

    def get(self, combatant_id: str) -> Combatant | None:
        for combatant in self.characters + self.enemies:
            if combatant.id == combatant_id:
                return combatant
        return None

    def __getitem__(self, combatant_id: str) -> Combatant:
        if combatant := self.get(combatant_id):
            return combatant
        raise KeyError(combatant_id)

    def prompt(self, kind: type[P], who: Combatant | None = None) -> P | None:
        for prompt in self.prompts:
            if isinstance(prompt, kind) and (who is None or prompt.who == who.id):
                return prompt
        return None

    def questions(self) -> list[Question]:
        """Each character's most urgent question, their turn aside."""
        first: dict[str, Question] = {}
        for prompt in self.prompts:
            if isinstance(prompt, Question) and not isinstance(prompt, Turn):
                ahead = first.get(prompt.who)
                if ahead is None or prompt.urgency > ahead.urgency:
                    first[prompt.who] = prompt
        return list(first.values())

    def question(self, who: Combatant) -> Question | None:
        return next((q for q in self.questions() if q.who == who.id), None)

    def awaited(self, prompt: Prompt) -> list[int]:
        """Whose answer the game is waiting for."""
        if isinstance(prompt, GmTurn):
            return (
                self.gms if any(e.attacks_left for e in self.foes) or not self.questions() else []
            )
        if isinstance(prompt, OneSideDown) or (
            isinstance(prompt, BehaviorChoice) and prompt.gm_picks
        ):
            return self.gms
        if isinstance(prompt, UnderTheCup) and (cup := self[prompt.who].cup) and cup.checked:
            return self.gms
        owner = self[prompt.who].owner if isinstance(prompt, Question) else None
        return [owner] if owner else []

    def meet(self, user: int, name: str) -> None:
        """Remember a person's name. Of the onlookers, only the latest few are remembered."""
        if not name or self.people.get(user) == name:
            return
        taking_part = {*self.gms, *(c.owner for c in self.characters)}
        for onlooker in [other for other in self.people if other not in taking_part][:-ONLOOKERS]:
            del self.people[onlooker]
        self.people[user] = name

    def dodges_without_limit(self, pc: Combatant) -> bool:
        return pc.full_defense or self.options.get("free_dodges") == "unlimited"

    def has_free_dodge(self, pc: Combatant) -> bool:
        one_left = not pc.dodged or self.dodges_without_limit(pc)
        return pc.standing and pc.behavior != "freeze" and one_left

    def can_defend(self, pc: Combatant) -> bool:
        return pc.standing and pc.composed and (pc.untouched or pc.full_defense)
