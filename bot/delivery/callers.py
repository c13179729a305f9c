"""This module tells people that their action is saved, when its card can't be shown."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from bot.delivery.board import Board, PostedCard
from bot.delivery.reply import Reply
from bot.render.card import Tone, plain

MOST_WAITING = 20

UNSEEN = plain(
    "That is done and saved, but Discord won't take my message. Run /combat status, and "
    "I will show it in reply.",
    Tone.HARM,
)


class WaitingCaller(NamedTuple):
    """A waiting caller made `step`, and waits for the cards with these `numbers`."""

    reply: Reply
    step: int
    numbers: range

    def owns(self, post: PostedCard) -> bool:
        # A step may also be told on an older card.
        return post.number in self.numbers or any(it.source[0] == self.step for it in post.story)


class Callers:
    """This class holds the callers whose cards are still to be sent. Each is told at most once."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._waiting: deque[WaitingCaller] = deque(maxlen=MOST_WAITING)

    def __contains__(self, reply: Reply) -> bool:
        return any(caller.reply is reply for caller in self._waiting)

    def add(self, caller: WaitingCaller) -> None:
        self._waiting.append(caller)
        self.drop_served()

    def drop_served(self) -> None:
        """Forget the callers whose cards have all been sent."""
        for caller in list(self._waiting):
            if not any(map(caller.owns, self._board.unsent)):
                self._waiting.remove(caller)

    async def tell(self, unshown: Sequence[PostedCard]) -> None:
        """Tell each caller who owns one of these cards, in private, that it can't be shown."""
        for caller in list(self._waiting):
            if caller in self._waiting and any(map(caller.owns, unshown)):
                self._waiting.remove(caller)
                await caller.reply.private(UNSEEN)
