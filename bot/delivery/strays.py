"""Messages that stand for no card: how one may come to be up, and how it is cleared away."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from bot.delivery.board import Board
from bot.delivery.sending.transport import REQUEST_SECONDS, Failed, Fault, Transport

# discord.py repeats a request a second after a 5xx, and reports only how the last try went.
_MAYBE_REPEATED = 1
_MAYBE_GIVEN_UP = REQUEST_SECONDS - 0.1


@contextmanager
def watch(board: Board) -> Iterator[None]:
    """Have the channel checked later if any try at the request inside was given up on."""
    began = perf_counter()
    try:
        yield
    finally:
        board.may_land_late |= perf_counter() - began > _MAYBE_GIVEN_UP


@contextmanager
def watch_post(board: Board) -> Iterator[None]:
    """Have the channel checked if the request inside may have left a message that nobody knows."""
    began = perf_counter()
    try:
        with watch(board):
            yield
    except Failed as failed:
        board.in_doubt |= failed.fault is Fault.PASSING
        raise
    finally:
        board.in_doubt |= perf_counter() - began > _MAYBE_REPEATED


class Strays:
    """One may turn out to be a card after all: a repeated post is answered with the first one."""

    def __init__(self, board: Board, transport: Transport, lock: asyncio.Lock) -> None:
        self._board, self._transport, self._lock = board, transport, lock

    def pending(self) -> bool:
        return self._transport.access.edit and bool(self._board.strays or self._board.to_delete)

    async def clear_next(self) -> None:
        """Take the buttons off one, or delete one. The caller has a slot of the budget."""
        board = self._board
        if not (pile := board.strays or board.to_delete):
            return
        message = next(iter(pile))
        if not board.find(message):
            await self._clear(message, delete=pile is board.to_delete)
        # A post that is on its way holds the lock.
        async with self._lock:
            if post := board.find(message):
                board.redraw(post)
            pile.discard(message)

    async def _clear(self, message: int, *, delete: bool) -> None:
        try:
            await (self._transport.delete if delete else self._transport.remove_buttons)(message)
        except Failed as failed:
            if failed.fault not in (Fault.GONE, Fault.REJECTED):
                raise
            if failed.fault is Fault.REJECTED and not delete:
                self._board.to_delete.add(message)
