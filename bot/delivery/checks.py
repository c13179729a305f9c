"""Comparing a channel with its board, to find what was deleted, sent twice or left from before.

The bot isn't told of deletions: that would take the intent for every message in every server.
"""

import asyncio
from collections.abc import Awaitable

import discord

from bot.delivery import discord_format
from bot.delivery.board import Board
from bot.delivery.layout import ping_for
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.transport import Failed, Fault, Transport
from bot.delivery.tracker import Tracker


class Checks:
    """What is read may be out of date by then, so each repair has to be harmless if needless."""

    def __init__(
        self, board: Board, transport: Transport, tracker: Tracker, lock: asyncio.Lock
    ) -> None:
        self._board, self._transport, self._tracker, self._lock = board, transport, tracker, lock
        self._probes: set[int] = set()

    def doubt(self) -> None:
        """Any open card, and the tracker, may have been deleted, unless an edit finds it there."""
        self._board.unconfirmed = self._up()

    def probe(self) -> None:
        """Look for those that no edit has found."""
        self._probes = set(self._board.unconfirmed)

    def pending(self) -> bool:
        self._probes &= self._board.unconfirmed
        return self._transport.access.edit and (self._board.in_doubt or bool(self._probes))

    async def step(self) -> None:
        if not self._board.in_doubt:
            return await self._look_for(next(iter(self._probes)))
        self._board.in_doubt = False
        try:
            return await self._read_channel()
        except BaseException:
            self._board.in_doubt = True
            raise

    def _up(self) -> set[int]:
        posted = self._board.posted
        return {id_ for id_ in (posted.tracker, *(p.message for p in posted.posts.values())) if id_}

    async def _read_channel(self) -> None:
        transport, expected = self._transport, self._up()
        found: list[discord.Message] = []
        for read in (transport.latest, transport.pins)[: 1 + transport.access.has_pins]:
            if transport.access.read:
                async with transport.budget.slot(Lane.CHECKS):
                    found += await self._unless_rejected(read())
        # A message that is on its way would look like a stray.
        async with self._tracker.busy, self._lock:
            for message in found:
                self._compare(message)
        missing = expected - {message.id for message in found}
        self._board.unconfirmed |= missing
        self._probes |= missing

    @staticmethod
    async def _unless_rejected(read: Awaitable[list[discord.Message]]) -> list[discord.Message]:
        try:
            return await read
        except Failed as failed:
            if failed.fault is not Fault.REJECTED:
                raise
            return []

    async def _look_for(self, id_: int) -> None:
        found = None
        if id_ in self._up() and self._transport.access.read:
            try:
                async with self._transport.budget.slot(Lane.CHECKS):
                    found = await self._transport.fetch(id_)
            except Failed as failed:
                if failed.fault is Fault.PASSING:
                    raise
        self._board.unconfirmed.discard(id_)
        if id_ not in self._up():
            return
        # Otherwise an edit finds out, and leads to a new message if this one is gone.
        if found:
            self._compare(found)
        elif post := self._board.find(id_):
            self._board.redraw(post)
        else:
            self._tracker.invalidate()

    def _compare(self, message: discord.Message) -> None:
        board, asks = self._board, discord_format.asks(message)
        board.unconfirmed.discard(message.id)
        if message.id == board.posted.tracker:
            board.posted.unpinned = not message.pinned
            if not discord_format.shows(message, self._tracker.card):
                self._tracker.invalidate()
        elif (post := board.find(message.id)) is None:
            if asks:
                board.strays.add(message.id)
            elif discord_format.is_tracker(message, self._tracker.card):
                board.to_delete.add(message.id)
        elif post.prompt and not message.components:
            # Closed by a step that a restore has taken away. It may be far up by now.
            board.repost(post)
            prompt = next(it for it in board.view.prompts if it.id == post.prompt)
            post.ping, post.why = ping_for(prompt)
        elif not discord_format.shows(message, board.card(post)):
            board.redraw(post)
