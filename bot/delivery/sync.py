"""This module runs the workers that keep a channel in step with its board, and saves the board."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec

from bot.delivery import discord_format
from bot.delivery.board import Board
from bot.delivery.cards import Cards
from bot.delivery.checks import Checks
from bot.delivery.layout import Layout
from bot.delivery.reply import Reply
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.transport import Transport
from bot.delivery.sending.worker import Timer, Worker, later
from bot.delivery.tracker import Tracker
from bot.render.card import Tone, plain
from bot.store.deliveries import Shown
from bot.store.journal import Journal

# Presses come in runs, so deleted messages are looked for once a run and not once a press.
PROBE_SECONDS = 10
# A request that timed out may still take effect, so the channel is checked this much later.
RECHECK_SECONDS = 15
# New cards wait this long for a new tracker to go ahead of them.
TRACKER_LEAD_SECONDS = 0.7


class ChannelSync:
    """A channel sync has a worker for each kind of request, so none waits behind another kind.

    `stored` is the board as the database has it. `on_change` is called after each worker's step.
    """

    def __init__(
        self,
        board: Board,
        stored: Shown,
        transport: Transport,
        journal: Journal,
        lock: asyncio.Lock,
        on_change: Callable[[], None],
    ) -> None:
        self.board, self._noted, self._transport = board, stored, transport
        self._journal, self._lock = journal, lock
        # An earlier release may have left pings to send. A ping is now always part of its card.
        board.posted.pings = []
        self._unsaved = False
        self._probing: Timer | None = None
        self._rechecking: Timer | None = None
        # The GM's latest interaction is kept until it is known whether they need advice.
        self.gm: Reply | None = None
        # These replies have said nothing so far, and may still be needed.
        self._silent: list[Reply] = []
        self.cards = Cards(board, transport, lock)
        self._tracker = Tracker(board, transport)
        self.checks = Checks(board, transport, self._tracker, lock)

        def worker(pending: Callable[[], bool], step: Callable[[], Awaitable[None]]) -> Worker:
            return Worker(pending, step, on_change, transport.budget)

        self.posting = worker(self.cards.can_post, self.cards.post_next)
        self._editing = worker(self.cards.can_edit, self.cards.edit_next)
        self._tracking = worker(self._tracker.pending, self._tracker.step)
        self._tidying = worker(self._tracker.notices.pending, self._tracker.notices.step)
        self._advising = worker(self._should_advise, self._advise)
        self.checking = worker(self._should_check, self.checks.step)
        self._saving = worker(self._should_save, self.save)
        self._at_discord = (
            self.posting,
            self._editing,
            self._tracking,
            self._tidying,
            self._advising,
            self.checking,
        )
        self.workers = *self._at_discord, self._saving
        transport.on_late_answer = self.check

    @property
    def stuck(self) -> bool:
        """Return whether there are new cards that have failed, or have no way into the channel."""
        return self.posting.held_up and bool(self.board.unsent)

    @property
    def forbidden(self) -> bool:
        """Return whether the bot can't post by channel here, whatever its permissions say."""
        no_tracker = self._tracking.forbidden and not self.board.posted.tracker
        return not self._transport.access.post or self.cards.forbidden or no_tracker

    @property
    def needs_check(self) -> bool:
        """Return whether a check, or a repair that a check has found, is still to be done."""
        board = self.board
        return bool(board.in_doubt or self._rechecking or board.strays or board.to_delete)

    def run(self) -> None:
        """Start each worker that has work, and hand the board to the journal to be saved."""
        # A restored card is looked for first, as its player may be owed a ping and time.
        if self._transport.access.post and not self.checks.looking_for_cards:
            Layout(self.board).keep_last()
        for worker in self._at_discord:
            worker.start()
        if self.board.may_land_late:
            self._recheck_later()
        self.cards.callers.drop_served()
        self._dismiss_silent()
        board, shown = self.board, self._noted.revision
        if not (self._delivering or board.to_delete) and board.is_shown and self._tracker.current:
            shown = board.posted.step
        if board.posted.guild and (board.posted.step or not self._left_up):
            board.posted.guild = 0
        noted = Shown(msgspec.json.encode(board.posted), min(shown, board.posted.step))
        if noted != self._noted:
            self._noted, self._unsaved = noted, True
            self._journal.note_posted(self._transport.place.channel, *noted)
        self._saving.start()

    def dismiss(self, reply: Reply) -> None:
        """Delete a reply's placeholder or dialog, once nothing more may have to be said in it."""
        self._silent.append(reply)
        self._dismiss_silent()

    def _dismiss_silent(self) -> None:
        for reply in list(self._silent):
            # Nothing can be relied on to follow a placeholder that has been deleted.
            if reply.in_dialog or not (reply is self.gm or reply in self.cards.callers):
                self._silent.remove(reply)
                if placeholder := reply.unfilled:
                    # The token has just failed to fill it, and may fail to delete it too.
                    self.board.to_delete.add(placeholder)
                    self._editing.start()
                reply.dismiss()

    async def lead_with_tracker(self) -> None:
        """Let a new tracker go ahead of the new cards, if it can go at once."""
        tracker, tracking = self._tracker, self._tracking
        if not (self.board.unsent and tracker.wants_post) or tracking.failures:
            return
        if self._transport.budget.has_room(Lane.TRACKERS):
            tracker.tried.clear()
            tracking.start()
            with suppress(TimeoutError):
                await asyncio.wait_for(tracker.tried.wait(), TRACKER_LEAD_SECONDS)

    async def save(self) -> None:
        self._unsaved = False
        try:
            await self._journal.save_posted()
        except BaseException:
            self._unsaved = True
            raise

    def stop(self) -> None:
        for worker in self.workers:
            worker.stop()
        for timer in (self._probing, self._rechecking):
            if timer:
                timer.cancel()

    def hurry(self, *, even_if_forbidden: bool = False) -> None:
        """Let every worker that is waiting after a failure try again at its next start."""
        if even_if_forbidden:
            self.checks.try_again()
        for worker in self.workers:
            worker.hurry(even_if_forbidden=even_if_forbidden)

    def look_for_deleted(self, *, at_once: bool) -> None:
        """Look for open cards or a tracker that were deleted, now or in `PROBE_SECONDS`."""
        self.checks.doubt()
        if at_once:
            self.checks.probe()
        elif not self._probing:
            self._probing = later(PROBE_SECONDS, self._probe)

    def check(self) -> None:
        """Compare the channel with the board, and try at once whatever has failed."""
        self.board.in_doubt = True
        self.cards.try_again()
        self._tracker.try_again()
        self.hurry(even_if_forbidden=True)
        self._run_unless_held()

    def note_pressed(self, reply: Reply) -> None:
        """Mark the pressed message as a stray, if it asks a prompt and is unknown to the board."""
        known = self.board.find(reply.clicked) or self.cards.strays.is_going(reply.clicked)
        if reply.clicked and not known and reply.message and discord_format.asks(reply.message):
            self.board.note_stray(reply.message.id)

    def _probe(self) -> None:
        self._probing = None
        self.checks.probe()
        self._run_unless_held()

    def _recheck_later(self) -> None:
        self.board.may_land_late = False
        if self._rechecking:
            self._rechecking.cancel()
        self._rechecking = later(RECHECK_SECONDS, self._recheck)

    def _recheck(self) -> None:
        self._rechecking = None
        self.check()

    def _run_unless_held(self) -> None:
        if not self._lock.locked():
            self.run()

    @property
    def _delivering(self) -> bool:
        return bool(self.posting.task or self._editing.task or self._tracking.task)

    @property
    def _left_up(self) -> bool:
        return bool(self.board.posted.tracker or self.board.current or self.board.to_delete)

    def _should_check(self) -> bool:
        # The other workers may well settle what is in doubt.
        return not self._delivering and self.checks.pending()

    def _should_save(self) -> bool:
        return self._unsaved and not self._delivering

    def _should_advise(self) -> bool:
        posted = self.board.posted
        all_well = posted.tracker and not posted.unpinned
        if posted.warned or all_well or not self._tracker.trouble:
            self.gm = None
        return self.gm is not None and not self._tracking.busy

    async def _advise(self) -> None:
        """Tell the GM, once, what to grant so that the tracker can be posted or pinned."""
        assert self.gm
        gm, self.gm, self.board.posted.warned = self.gm, None, True
        await gm.private(plain(self._tracker.trouble, Tone.ASKING))
