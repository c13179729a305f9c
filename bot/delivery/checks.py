"""A check compares a channel with its board, to find what was deleted, doubled or left behind.

The bot isn't told of deletions, since that would take the intent for every message in every server.
So a check reads the channel's latest messages and its pins, at two requests. It redraws what
differs, takes the buttons off cards that the board doesn't know, and deletes spare trackers. A
finished fight's tracker is left alone.

A check runs on /combat status and /gm checkup, on a stale button, after a request whose fate is
unknown, and for every table at start-up. Without Read Message History, open cards and the tracker
are still redrawn, the tracker is pinned again, and a stray loses its buttons when it is pressed.
"""

import asyncio
from collections.abc import Awaitable

import discord

from bot.delivery import discord_format
from bot.delivery.board import Board, PostedCard
from bot.delivery.layout import ping_for
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.transport import Failed, Fault, Transport, now
from bot.delivery.tracker import Tracker

# After this many 403s in a row, a check waits until another request passes in the channel,
# permissions change, or someone asks for a check.
TRIES = 3
# This many pages of 100 messages are read past a card that a restore has brought back.
PAGES_AFTER_RESTORE = 5


class Checks:
    """This class checks one channel, and marks on the board what needs repair.

    What it reads may be out of date on arrival, so a needless repair has to be harmless.
    """

    def __init__(
        self, board: Board, transport: Transport, tracker: Tracker, lock: asyncio.Lock
    ) -> None:
        self._board, self._transport, self._tracker, self._lock = board, transport, tracker, lock
        self._probes: set[int] = set()
        # These open cards haven't been seen since the board was read, perhaps from a backup.
        self._unseen = {post.message for post in board.posted.posts.values() if post.message}
        self._pin_unseen = False
        # After a restore, reading goes on after this message, for this many more pages.
        self._read_after = self._pages = 0
        self._refusals = self._passed_then = 0

    @property
    def looking_for_cards(self) -> bool:
        """Return whether a search is under way for a card that a restore may have brought back."""
        return self.pending() and bool(self._unseen & self._probes)

    def look_for_cards(self) -> None:
        """Look for the open cards that no check has seen yet, at one request each."""
        self._unseen &= self._up()
        self._board.unconfirmed |= self._unseen
        self._probes |= self._unseen

    def try_again(self) -> None:
        self._refusals = 0

    def doubt(self) -> None:
        """Treat the open cards and the tracker as possibly deleted, until a request finds them."""
        self._board.unconfirmed = self._up()
        self._board.doubts += 1

    def probe(self) -> None:
        """Start to look for the messages that no request has found since `doubt`."""
        self._probes = set(self._board.unconfirmed)

    def pending(self) -> bool:
        self._probes &= self._board.unconfirmed
        if self._refusals >= TRIES and self._passed_then == self._transport.passed:
            return False
        due = self._board.in_doubt or self._probes or self._pages
        return self._transport.access.edit and bool(due)

    async def step(self) -> None:
        if self._board.in_doubt:
            await self._check()
        elif self._probes:
            await self._look_for(next(iter(self._probes)))
        else:
            await self._read_on()

    async def _check(self) -> None:
        self._board.in_doubt = False
        try:
            await self._read_channel()
            self._refusals = 0
        except BaseException as error:
            self._board.in_doubt = True
            if isinstance(error, Failed) and error.fault is Fault.FORBIDDEN:
                self._refusals, self._passed_then = self._refusals + 1, self._transport.passed
            raise

    async def _read_on(self) -> None:
        """Read the next page after a restored card, since later prompts are somewhere below it."""
        try:
            async with self._transport.budget.slot(Lane.CHECKS):
                found, self._read_after = await self._transport.after(self._read_after)
        except Failed as failed:
            if failed.fault is Fault.PASSING:
                raise
            found, self._read_after = [], 0
        self._pages = self._pages - 1 if self._read_after else 0
        async with self._tracker.busy, self._lock:
            for message in found:
                self._compare(message)

    def _up(self) -> set[int]:
        """Return the ids of the tracker and of the open cards that have been sent."""
        posted = self._board.posted
        return {id_ for id_ in (posted.tracker, *(p.message for p in posted.posts.values())) if id_}

    async def _read_channel(self) -> None:
        transport, expected, doubts = self._transport, self._up(), self._board.doubts
        found: list[discord.Message] = []
        has_pins = transport.access.has_pins
        for read in [transport.latest, transport.pins] if has_pins else [transport.latest]:
            if transport.access.read:
                async with transport.budget.slot(Lane.CHECKS):
                    found += await self._unless_rejected(read())
        # A message that is on its way would look like a stray.
        async with self._tracker.busy, self._lock:
            # A card that has been closed since it was read would look like a stray too.
            closed = expected - self._up()
            for message in found:
                self._board.confirm(message.id, doubts)
                if message.id not in closed:
                    self._compare(message)
        missing = expected - {message.id for message in found}
        self._board.unconfirmed |= missing
        self._probes |= missing
        self._pin_unseen = self._board.posted.tracker in missing

    @staticmethod
    async def _unless_rejected(read: Awaitable[list[discord.Message]]) -> list[discord.Message]:
        try:
            return await read
        except Failed as failed:
            if failed.fault is not Fault.REJECTED:
                raise
            return []

    async def _look_for(self, id_: int) -> None:
        found, doubts = None, self._board.doubts
        if id_ in self._up() and self._transport.access.read:
            try:
                async with self._transport.budget.slot(Lane.CHECKS):
                    found = await self._transport.fetch(id_)
            except Failed as failed:
                if failed.fault is Fault.PASSING:
                    raise
        self._board.confirm(id_, doubts)
        if id_ not in self._up():
            return
        # If the message wasn't found, an edit is tried, which leads to a new one if it is gone.
        if found:
            self._compare(found)
        elif post := self._board.find(id_):
            if id_ in self._unseen and self._transport.access.read:
                # The card may have been deleted by a step that a restore has taken away.
                self._read_after, self._pages = id_, PAGES_AFTER_RESTORE
                post.ping = ping_for(self._board.asked(post))
            self._redraw(post)
        else:
            self._tracker.invalidate()
            # Pinning what is pinned already does nothing.
            self._board.posted.unpinned |= self._pin_unseen and self._transport.access.pin
            self._pin_unseen = False
        self._unseen.discard(id_)

    def _redraw(self, post: PostedCard) -> None:
        if post.message in self._unseen:
            # The card's player may have been without it all this time, so it counts as late.
            self._board.posted.late_at = now()
        self._board.redraw(post)

    def _compare(self, message: discord.Message) -> None:
        """Compare one of the bot's messages with the board, and mark any repair that it needs."""
        board, asks = self._board, discord_format.asks(message)
        if message.id == board.posted.tracker:
            board.posted.unpinned, self._pin_unseen = not message.pinned, False
            if not discord_format.shows(message, self._tracker.card):
                self._tracker.invalidate()
        elif (post := board.find(message.id)) is None:
            if asks:
                board.note_stray(message.id)
            elif discord_format.is_tracker(message, self._tracker.card):
                board.to_delete.add(message.id)
        elif post.prompt and not message.components:
            # A step that a restore has taken away closed this card. It may be far up by now.
            if message.id in self._unseen:
                self._read_after, self._pages = message.id, PAGES_AFTER_RESTORE
            # An edit may have given the message buttons since it was read.
            board.strays.add(message.id)
            board.repost(post)
            post.ping = ping_for(board.asked(post))
        elif not discord_format.shows(message, board.card(post)):
            self._redraw(post)
        self._unseen.discard(message.id)
