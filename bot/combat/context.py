"""A context holds one action in progress: the table, who is asking, and what has happened."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from bot.combat import card_keys
from bot.combat.combatant import Combatant
from bot.combat.events import AnyEvent, Note, Noted, Record, Step
from bot.combat.prompts import AnyPrompt, Prompt, Question
from bot.combat.table import Fight, Table
from bot.combat.types import Caller, Who
from bot.dice import Dice
from bot.refusal import Refusal
from bot.rulesets import catalog
from bot.rulesets.death import NamedRule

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
    """The world holds all that the resolver needs from outside."""

    dice: Dice
    sealer: Sealer
    new_id: Callable[[], str]
    now: float = 0
    # The caller's own enemies, and their characters at the server's other tables.
    bestiary: Sequence[catalog.Entry] = ()
    elsewhere: Sequence[Combatant] = ()
    # For an undo: the last step, and the table before it.
    last_step: tuple[Step, Table] | None = None
    # Built-in enemies that the caller is fighting at another table.
    withheld: Collection[catalog.Entry] = ()
    # The death rules that are saved for the server.
    death_rules: Sequence[NamedRule] = ()
    # In a thread, the table that it follows.
    lead: Table | None = None


class _RecordingDice(NamedTuple):
    dice: Dice
    rolled: list[tuple[int, int]]

    def roll(self, sides: int) -> int:
        face = self.dice.roll(sides)
        self.rolled.append((sides, face))
        return face


class _Results(Struct):
    """The results are what one action has done so far. All of its contexts share them."""

    records: list[Record] = []
    private_events: list[AnyEvent] = []
    private_reply: bool = False
    discreet: bool = False
    undoes: int | None = None
    # The dice rolled since the last event, which the next one records.
    rolled: list[tuple[int, int]] = []


class ActionContext(Struct, frozen=True):
    """Rules change `table` in place, and report through `emit`, `ask` and `tell_caller`.

    The context itself never changes. To have events told on a card, pass on `ctx.on_card(...)`.
    """

    table: Table
    caller: Caller
    world: World
    # The prompt whose button was pressed.
    prompt: AnyPrompt | None = None
    # The key of the card on which events are told. With none, they get a message of their own.
    card: str = ""
    # Whether what happens now follows by itself, whatever was typed.
    automatic: bool = False
    _results: _Results = field(default_factory=_Results)

    def on_card(self, card: str | Prompt) -> "ActionContext":
        """Return a context whose events are told on the card of that key or that prompt."""
        return replace(self, card=card if isinstance(card, str) else card_keys.of(card, self.table))

    @property
    def dice(self) -> Dice:
        """Return dice whose faces are recorded with the next event."""
        return _RecordingDice(self.world.dice, self._results.rolled)

    @property
    def records(self) -> list[Record]:
        """Return the records of what has happened, in order. They are what is stored."""
        return self._results.records

    @property
    def private_events(self) -> list[AnyEvent]:
        """Return the events that only the caller is told. They are never stored."""
        return self._results.private_events

    @property
    def private_reply(self) -> bool:
        """Return whether what was typed may hold a secret, which a public reply would show."""
        return self._results.private_reply

    @property
    def discreet(self) -> bool:
        """Return whether the reply should be private, so that it can't betray a hidden enemy."""
        return self._results.discreet

    @property
    def undoes(self) -> int | None:
        """Return the revision of the step that this action has taken back, if any."""
        return self._results.undoes

    @property
    def is_gm(self) -> bool:
        return self.caller.user in self.table.gms

    @property
    def gives_extras(self) -> bool:
        """Return whether the caller may act out of turn, as a GM may by command.

        A prompt's button never gives an extra, because a second click must not act twice.
        """
        return self.is_gm and not self.prompt

    @property
    def speaker(self) -> Who:
        return Who("the GM" if self.is_gm else "a player", self.caller.user)

    def fight(self) -> Fight:
        """Return the open fight, or refuse if there is none."""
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

    def allow(self, objection: str | None) -> bool:
        """Refuse a player what the rules forbid just now. Return whether it is the GM's extra."""
        if objection and not self.gives_extras:
            raise Refusal(objection)
        return objection is not None

    def answering(self, kind: type[P]) -> P:
        """Return the prompt whose button was pressed, or refuse if it is not of this kind."""
        if not isinstance(self.prompt, kind):
            raise Refusal("That answers nothing now. /combat status shows what is waiting.")
        return self.prompt

    def emit(self, event: AnyEvent, *, secret: bool = False, user: int | None = None) -> None:
        """Record an event with its dice, which are `user`'s. A secret is for them and the GMs."""
        dice = tuple(self._results.rolled)
        self._results.rolled.clear()
        if secret and user == self.caller.user and not self.table.gms:
            # The caller's own, with no GM to keep it for: it must not make the table hard to claim.
            return self.tell_caller(event)
        if secret:
            self.table.secretive = True
            # A reply that turned private for no other reason would tell of the secret.
            if (self.is_gm or user == self.caller.user) and not self.automatic:
                self.reply_privately()
        return self.records.append(Record(event, self.card, secret, user, dice))

    def note(self, note: Note, about: Combatant, detail: str = "", extra: bool = False) -> None:
        self.emit(Noted(note, about.who, detail, extra), secret=about.hidden)

    def tell_caller(self, event: AnyEvent) -> None:
        self.private_events.append(event)

    def mark_undone(self, revision: int) -> None:
        self._results.undoes = revision

    def reply_privately(self) -> None:
        self._results.private_reply = True

    def reply_discreetly(self) -> None:
        self._results.discreet = True

    def ask(self, prompt: AnyPrompt) -> None:
        """Open a prompt, under a new id."""
        self.renew(prompt)
        if isinstance(prompt, Question) and prompt.keeps_traits:
            pc = self.table[prompt.who]
            kept = pc.kept_traits.get(prompt.keeps_traits, ())
            prompt.traits = tuple(trait for trait in kept if trait in pc.sheet.pickable)
        self.table.prompts.append(prompt)

    def renew(self, prompt: Prompt) -> None:
        """Give an open prompt a new id, so that the buttons posted for it are refused."""
        prompt.id = self.world.new_id()

    def close(self, prompt: Prompt) -> None:
        self.table.prompts = [p for p in self.table.prompts if p is not prompt]

    def drop(
        self, kind: type[Prompt] | tuple[type[Prompt], ...], who: Combatant | None = None
    ) -> None:
        """Close every prompt of a kind, or only those about `who`, unanswered."""
        self.table.prompts = [
            p
            for p in self.table.prompts
            if not (isinstance(p, kind) and (who is None or p.who == who.id))
        ]
