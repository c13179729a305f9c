"""This module keeps a fight's tracker posted, pinned and current, as far as Discord allows."""

import asyncio

import discord

from bot.combat.views.table_view import View
from bot.delivery.board import Board, checksum
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.transport import Failed, Fault, Transport, now
from bot.delivery.strays import PinNotices, watch_post
from bot.render import tracker
from bot.render.card import Card

# Discord limits edits to a message that is over an hour old, so the tracker is replaced before.
OLD_SECONDS = 55 * 60
# A post that hangs may block new cards in discord.py's queue, so it gets only this many seconds.
_AHEAD_OF_CARDS = 2


class Tracker:
    """A tracker is the pinned message that shows the state of one channel's fight.

    Unlike a card, it has no place in the story and never goes by token. It is drawn only when the
    budget has room for it, so all the changes until then cost one edit.
    """

    def __init__(self, board: Board, transport: Transport) -> None:
        self._board, self._posted, self._transport = board, board.posted, transport
        self._drawing: tuple[View, Card, int] | None = None
        self._pins_full = self._pin_tried = False
        # An unpinning that seemed to fail may have taken effect, and a new fight may then begin.
        self._maybe_unpinned = False
        # This is the checksum of a tracker that Discord has rejected.
        self._rejected = 0
        # This is held during a request, when the board may not know of a message that is up.
        self.busy = asyncio.Lock()
        # This is set whenever a try at posting the tracker ends, whether or not it worked.
        self.tried = asyncio.Event()
        self.notices = PinNotices(transport)
        # This old message can't be replaced, so it is edited for as long as Discord allows.
        self._irreplaceable = 0

    @property
    def card(self) -> Card:
        return self._draw()[0]

    @property
    def current(self) -> bool:
        """Return whether the tracker needs no request. After a fight, it must have been retired."""
        if self._board.view.phase is None:
            return not self._posted.tracker
        return bool(self._posted.tracker) and not self._stale and not self._wants_pin

    @property
    def wants_post(self) -> bool:
        """Return whether a new message is due: there is none, or an old one needs an edit."""
        if self._board.view.phase is None or not self._transport.access.post:
            return False
        if not (message := self._posted.tracker):
            return self._draw()[1] != self._rejected
        old = now() - discord.utils.snowflake_time(message).timestamp() > OLD_SECONDS
        return old and message != self._irreplaceable and self._stale

    @property
    def trouble(self) -> str:
        """Return what to tell the GM if the tracker stays unposted or unpinned, or else ""."""
        if self._board.view.phase is None:
            return ""
        access = self._transport.access
        if not self._posted.tracker:
            return access.no_tracker
        return access.no_pin if self._posted.unpinned else ""

    def invalidate(self) -> None:
        """Mark the tracker to be edited or posted, even if it seems current or was rejected."""
        self._posted.tracker_drawn = 0
        self.try_again()

    def try_again(self) -> None:
        self._pins_full, self._rejected, self._irreplaceable = False, 0, 0

    def pending(self) -> bool:
        access = self._transport.access
        if self._posted.tracker:
            # Drawing is costly, so a tracker that has to wait anyway is taken to have changed.
            unseen = self._drawing is None or self._drawing[0] is not self._board.view
            waits = unseen and not self._transport.budget.has_room(Lane.TRACKERS)
            return access.edit and (waits or not self.current)
        return self.wants_post

    async def step(self) -> None:
        """Make the one request that is due next."""
        async with self._transport.budget.slot(Lane.TRACKERS), self.busy:
            message = self._posted.tracker
            if self.current or not self.pending():
                return
            if not message or self.wants_post:
                await self._post()
                return
            try:
                await self._keep_up(message)
            except Failed as failed:
                if failed.fault not in (Fault.GONE, Fault.REJECTED):
                    raise
                # The message is deleted or too old to edit. It must not stay, least of all pinned.
                self._board.to_delete.add(message)
                self._posted.tracker = None

    def _draw(self) -> tuple[Card, int]:
        view = self._board.view
        if self._drawing is None or self._drawing[0] is not view:
            card = tracker.pinned(view)
            self._drawing = view, card, checksum(card)
        return self._drawing[1:]

    @property
    def _stale(self) -> bool:
        return self._posted.tracker_drawn != self._draw()[1]

    @property
    def _wants_pin(self) -> bool:
        unpinned = self._posted.unpinned or self._maybe_unpinned
        return unpinned and self._transport.access.pin and not self._pins_full

    async def _post(self) -> None:
        posted, (card, drawn) = self._posted, self._draw()
        old, seconds = posted.tracker, _AHEAD_OF_CARDS if self._board.unsent else 0
        try:
            with watch_post(self._board):
                posted.tracker = (await self._transport.post(card, seconds=seconds)).id
        except Failed as failed:
            self._board.may_land_late |= failed.unanswered
            if old and failed.fault is not Fault.PASSING:
                self._irreplaceable = old
            elif failed.fault is Fault.REJECTED:
                self._rejected = drawn
            else:
                raise
        else:
            posted.tracker_drawn, posted.unpinned, self._pins_full = drawn, True, False
            if old:
                self._board.to_delete.add(old)
        finally:
            self.tried.set()

    async def _keep_up(self, message: int) -> None:
        """Pin the tracker, edit it, or retire it if its fight is over."""
        posted, fighting = self._posted, self._board.view.phase is not None
        # Pins and edits take turns, so that neither can block the other.
        if fighting and self._wants_pin and not (self._stale and self._pin_tried):
            self._pin_tried = True
            await self._pin(message)
        elif self._stale:
            card, drawn = self._draw()
            posted.tracker_drawn, self._pin_tried = 0, False
            doubts = self._board.doubts
            await self._transport.edit(message, card)
            posted.tracker_drawn = drawn
            self._board.confirm(message, doubts)
        else:
            await self._retire(message)

    async def _pin(self, message: int) -> None:
        try:
            await self._transport.pin(message)
            self._posted.unpinned = self._posted.warned = self._maybe_unpinned = False
            self.notices.expect()
        except Failed as failed:
            if failed.fault is not Fault.REJECTED:
                raise
            self._pins_full = True

    async def _retire(self, message: int) -> None:
        """Unpin a finished fight's tracker, or delete it if the bot may not unpin it."""
        if self._transport.access.pin:
            self._maybe_unpinned = True
            await self._transport.unpin(message)
        elif not self._posted.unpinned:
            self._board.to_delete.add(message)
        self._posted.tracker = None
