"""Sorting decides which card tells each public event of some steps."""

from collections.abc import Mapping, Sequence

from bot.combat import card_keys, events
from bot.combat.views.prompt_views import AnyPromptView, UnderBareCupView, UnderTheCupView
from bot.delivery import passages
from bot.delivery.board import Board, CardPassage, Source


class Sorted:
    """This sorts the passages of `steps` by card key, in the order in which the cards are due.

    `asked` holds the prompts of the cards that are to be open.
    """

    def __init__(
        self,
        board: Board,
        asked: Mapping[str, Sequence[AnyPromptView]],
        steps: Sequence[events.Step],
    ) -> None:
        self._view, self._asked, self._up = board.view, asked, board.posted.posts
        self.told: dict[str, list[CardPassage]] = {}
        self.verdicts: set[str] = set()
        # These passages are needless where an open card shows the same.
        self.minor: list[CardPassage] = []
        self.events: dict[Source, events.AnyEvent] = {}
        # This is the key of the play card as things stood at the latest event.
        self._play = next(filter(card_keys.is_play, reversed(self._up)), board.view.play)
        # Passages that belong to no card share the message of this key, until another follows.
        self._loose = ""
        for step in steps:
            for record, said in passages.tell(step, board.view.people):
                if not board.has_lapsed(said.passage):
                    self._add(record, said)

    def _add(self, record: events.Record, said: CardPassage) -> None:
        event, key = record.event, record.card
        self.events[said.source] = event
        if key not in self._up:
            key = card_keys.in_play(key, self._view.play, self._play)
        if card_keys.is_play(key):
            self._play = key
        if isinstance(event, events.FightEnded) and not self._is_blank(key):
            # The recap is headed by its own first line.
            key = self._loose = ""
        if isinstance(event, events.Lifting):
            self._add_verdict(key, said)
        elif isinstance(event, events.Sealing) and (cup := self._cup(event.fingerprints)):
            self.told.setdefault(cup, [])
        elif said.passage.minor or self._is_in_lobby(record):
            self.minor.append(said)
        elif self._is_left_above(key):
            self._loose = self._loose if self._loose == [*self.told][-1] else self._new_key()
            self.told.setdefault(self._loose, []).append(said)
        elif key in self._up or key in self._asked or card_keys.round_of_enemies(key):
            self.told.setdefault(key, []).append(said)
            self._loose = ""
        else:
            self._loose = self._loose or self._new_key()
            self.told.setdefault(self._loose, []).append(said)

    def _add_verdict(self, key: str, said: CardPassage) -> None:
        key = key if key in self._asked and key not in self.told else self._new_key()
        self.told[key], self._loose = [said], ""
        self.verdicts.add(key)

    def _is_left_above(self, key: str) -> bool:
        """Return whether this play card closes above the new message that tells why it does."""
        closes = card_keys.is_play(key) and key in self._up and key not in self._asked
        return closes and key not in self.told and any(it not in self._up for it in self.told)

    def _is_blank(self, key: str) -> bool:
        """Return whether the card of this key is up, and has nothing told on it."""
        return key in self._up and not (self._up[key].story or key in self.told)

    def _new_key(self) -> str:
        return f"#{len(self.told)}"

    def _cup(self, fingerprints: tuple[str, ...]) -> str:
        """Return the key of the open card that shows these fingerprints, if there is one."""
        for prompt in self._view.prompts if fingerprints else ():
            die = self._view[prompt.who].die if isinstance(prompt, UnderTheCupView) else None
            if die and (die.fingerprint,) == fingerprints:
                return prompt.card
            if isinstance(prompt, UnderBareCupView) and prompt.fingerprints == fingerprints:
                return prompt.card
        return ""

    def _is_in_lobby(self, record: events.Record) -> bool:
        """Return whether the lobby's card shows what an event tells."""
        match record.event:
            case events.EnemiesAdded() | events.Arrived(seated=True):
                return self._view.phase == "lobby"
            case events.GmChanged():
                return self._view.phase == "lobby" and bool(record.card)
        return False
