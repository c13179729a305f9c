"""A stray is a message of the bot's that belongs to no card. This module clears strays away.

A request that fails or is repeated may leave one, and so does a card that moves. A replaced card
keeps working until its successor is up, and is then deleted. If Discord refuses that, it loses its
buttons. Without View Channel, it stays once its token has run out.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter

from bot.delivery.board import Board
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.tokens import Token
from bot.delivery.sending.transport import REQUEST_SECONDS, Failed, Fault, Transport

# discord.py repeats a request a second after a 5xx, and reports only how the last try went.
_MAYBE_REPEATED = 1
_MAYBE_GIVEN_UP = REQUEST_SECONDS - 0.1
# This many deleted messages are remembered, for the presses that were on their way.
_DELETED_KEPT = 12


@contextmanager
def watch(board: Board) -> Iterator[None]:
    """Schedule a later check if the enclosed request took long enough to have timed out."""
    began = perf_counter()
    try:
        yield
    finally:
        board.may_land_late |= perf_counter() - began > _MAYBE_GIVEN_UP


@contextmanager
def watch_post(board: Board) -> Iterator[None]:
    """Schedule a check if the enclosed post may have left a message that the board doesn't know."""
    began = perf_counter()
    try:
        with watch(board):
            yield
    except Failed as failed:
        board.in_doubt |= failed.fault is Fault.PASSING and not failed.wait
        raise
    finally:
        board.in_doubt |= perf_counter() - began > _MAYBE_REPEATED


class Strays:
    """This class deletes one channel's strays, or removes their buttons.

    A stray may turn out to be a card after all, as Discord answers a repeated post with the first
    message. `token_for` returns a token that can delete a message now.
    """

    def __init__(
        self,
        board: Board,
        transport: Transport,
        lock: asyncio.Lock,
        token_for: Callable[[int], Token | None],
    ) -> None:
        self._board, self._transport, self._lock = board, transport, lock
        self._token_for = token_for
        self._deleted: deque[int] = deque(maxlen=_DELETED_KEPT)
        # A token has failed to delete these messages, so they are deleted by channel.
        self._by_channel: set[int] = set()

    def is_going(self, message: int | None) -> bool:
        """Return whether a message is to be deleted, or has just been deleted."""
        going = message in self._board.to_delete or message in self._deleted
        return going and not self._board.find(message)

    def pending(self) -> bool:
        return bool(self._next() or self._next_by_token())

    def _deletable(self) -> set[int]:
        """Return the messages to delete, once the cards that may replace them have been sent."""
        board = self._board
        waits = board.to_delete and any(post.prompt or not post.nudges for post in board.unsent)
        return set() if waits else board.to_delete

    def _next(self) -> int | None:
        due = self._board.strays - self._board.to_delete or self._deletable()
        return next(iter(due), None) if self._transport.access.edit else None

    def _next_by_token(self) -> tuple[int, Token] | None:
        for message in self._deletable() - self._by_channel:
            if (token := self._token_for(message)) and not self._board.find(message):
                return message, token
        return None

    async def delete_by_token(self) -> bool:
        """Try to delete one stray by token, and return whether there was one to try."""
        if not (found := self._next_by_token()):
            return False
        message, token = found
        try:
            await token.delete(message)
        except Failed as failed:
            if failed.fault is Fault.PASSING and not self._transport.access.edit:
                raise
            self._by_channel.add(message)
        else:
            await self._forget(message, deleted=True)
        return True

    async def clear_next(self) -> None:
        """Delete one stray or remove its buttons. The caller must hold a slot of the budget."""
        board = self._board
        if not (message := self._next()):
            return
        delete = message in board.to_delete
        if not board.find(message):
            await (self._delete if delete else self._disarm)(message)
        await self._forget(message, deleted=delete)

    async def _forget(self, message: int, *, deleted: bool) -> None:
        board = self._board
        # A post that is on its way holds the lock.
        async with self._lock:
            if post := board.find(message):
                board.redraw(post)
            board.strays.discard(message)
            if deleted:
                board.to_delete.discard(message)
                self._by_channel.discard(message)
                self._deleted.append(message)

    async def _disarm(self, message: int) -> None:
        try:
            await self._transport.remove_buttons(message)
        except Failed as failed:
            if failed.fault is Fault.REJECTED:
                self._board.to_delete.add(message)
            elif failed.fault is not Fault.GONE:
                raise

    async def _delete(self, message: int) -> None:
        try:
            await self._transport.delete(message)
        except Failed as failed:
            if failed.fault is Fault.PASSING:
                raise
            if failed.fault is Fault.GONE:
                return
            # A pinned message still looks like the tracker, so its deletion stays due.
            if await self._disarm_instead(message) and failed.fault is Fault.FORBIDDEN:
                raise

    async def _disarm_instead(self, message: int) -> bool:
        """Remove the buttons of a message that can't be deleted, and return whether it's pinned."""
        try:
            return await self._transport.remove_buttons(message)
        except Failed as failed:
            if failed.fault not in (Fault.GONE, Fault.REJECTED):
                raise
            return False


class PinNotices:
    """This class deletes the "pinned a message" line that follows a pin. It tries only once.

    Only a read of the channel finds that line, as the bot isn't told of new messages.
    """

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._due = False

    def expect(self) -> None:
        self._due = self._transport.access.read

    def pending(self) -> bool:
        return self._due

    async def step(self) -> None:
        transport, self._due = self._transport, False
        with suppress(Failed):
            async with transport.budget.slot(Lane.TRACKERS):
                notices = await transport.pin_notices()
            for notice in notices:
                async with transport.budget.slot(Lane.TRACKERS):
                    await transport.delete(notice)
