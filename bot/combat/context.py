"""One action in progress: the table, who is asking, what was handed in, and what has happened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from bot.combat.events import AnyEvent, Note, Noted, Record, Step
from bot.combat.prompts import AnyPrompt, Prompt
from bot.combat.table import Combatant, Fight, Table
from bot.combat.types import Caller, Who
from bot.dice import Dice
from bot.refusal import Refusal
from bot.rulesets import catalog

P = TypeVar("P", bound=Prompt)

# In hex digits.
ID_LENGTH = 10


class Sealer(Protocol):
    def seal(self, die: int) -> tuple[str, str]:
        """Return the die in a form that can be stored, and its fingerprint."""

    def open(self, sealed: str) -> tuple[int, str] | None:
        """Return the die and its proof, or None if another key sealed it."""


@dataclass(slots=True)
class World:
    """All that the resolver needs from outside."""

    dice: Dice
    sealer: Sealer
    new_id: Callable[[], str]
    now: float = 0
    # The caller's own enemies, and their characters at the server's other tables.
    bestiary: Sequence[catalog.Entry] = ()
    elsewhere: Sequence[Combatant] = ()
    # For an undo: the last step, and the table before it.
    last_step: tuple[Step, Table] | None = None


class _RecordingDice:
    """Dice that remember how they fell, until an event takes them."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._rolled: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        face = self._dice.roll(sides)
        self._rolled.append((sides, face))
        return face

    def take(self) -> tuple[tuple[int, int], ...]:
        rolled, self._rolled = self._rolled, []
        return tuple(rolled)


class ActionContext:
    def __init__(self, table: Table, caller: Caller, world: World) -> None:
        self.table = table
        self.caller = caller
        self.world = world
        self.dice = _RecordingDice(world.dice)
        self.records: list[Record] = []
        # For the caller alone, and never stored.
        self.private_events: list[AnyEvent] = []
        # Whether what was typed may name a secret. Anyone can read the options of a public reply.
        self.private_reply = False
        # The prompt whose button was pressed.
        self.prompt: Prompt | None = None
        # The card on which events are told. Empty, they get one of their own.
        self.card = ""

    @property
    def is_gm(self) -> bool:
        return self.caller.user in self.table.gms

    @property
    def gives_extras(self) -> bool:
        """A prompt's button never gives an extra: a second click must not act twice."""
        return self.is_gm and not self.prompt

    @property
    def speaker(self) -> Who:
        return Who("the GM" if self.is_gm else "a player", self.caller.user)

    def fight(self) -> Fight:
        """The open fight, or a refusal."""
        if self.table.fight is None:
            raise Refusal("No fight is running here. Open one with /combat start.")
        return self.table.fight

    def begun_fight(self) -> Fight:
        fight = self.fight()
        if fight.phase == "lobby":
            raise Refusal("The fight hasn't begun. The GM presses Begin, or runs /combat begin.")
        return fight

    def require_gm(self) -> None:
        if not self.table.gms:
            raise Refusal("Only the GM can do that, and this table has none. Try /gm claim.")
        if not self.is_gm:
            raise Refusal("Only this table's GM can do that. Ask them.")

    def allow(self, obstacle: str | None) -> bool:
        """Refuse a player what the rules forbid just now. Return whether it is the GM's extra."""
        if obstacle and not self.gives_extras:
            raise Refusal(obstacle)
        return obstacle is not None

    def answering(self, kind: type[P]) -> P:
        """The prompt that this action's button belongs to."""
        if not isinstance(self.prompt, kind):
            raise Refusal("That answers nothing now. /combat status shows what is waiting.")
        return self.prompt

    def emit(self, event: AnyEvent, *, secret: bool = False, user: int | None = None) -> None:
        if secret and user == self.caller.user and not self.table.gms:
            # The caller's own, with no GM to keep it for: it must not make the table hard to claim.
            self.dice.take()
            self.private_events.append(event)
            return
        self.table.secretive |= secret
        self.private_reply |= secret
        self.records.append(Record(event, self.card, secret, user, self.dice.take()))

    def note(self, note: Note, about: Combatant, detail: str = "", extra: bool = False) -> None:
        self.emit(Noted(note, about.who, detail, extra), secret=about.hidden)

    def ask(self, prompt: AnyPrompt) -> None:
        self.renew(prompt)
        self.table.prompts.append(prompt)

    def renew(self, prompt: Prompt) -> None:
        """Spend a prompt's buttons, and keep the prompt."""
        prompt.id = self.world.new_id()

    def close(self, prompt: Prompt) -> None:
        self.table.prompts = [p for p in self.table.prompts if p is not prompt]

    def drop(
        self, kind: type[Prompt] | tuple[type[Prompt], ...], who: Combatant | None = None
    ) -> None:
        self.table.prompts = [
            p
            for p in self.table.prompts
            if not (isinstance(p, kind) and (who is None or p.who == who.id))
        ]
