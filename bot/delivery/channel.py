"""One channel: the reply goes out at once, and all else that it is owed follows until it is in."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec

from bot.combat import events, options
from bot.combat.views.table_view import readable
from bot.delivery import discord_format
from bot.delivery.access import Access
from bot.delivery.board import Board, PostedMessages
from bot.delivery.cards import Cards
from bot.delivery.checks import Checks
from bot.delivery.layout import Layout
from bot.delivery.reply import Reply
from bot.delivery.tracker import Tracker
from bot.delivery.transport import Transport, now
from bot.delivery.worker import Timer, Worker, later
from bot.render import story
from bot.render.card import Card, Tone, plain
from bot.service.tables import Outcome, Tables
from bot.store.database import Unavailable
from bot.store.deliveries import Deliveries

log = logging.getLogger(__name__)

# Someone who has acted this lately is looking, and needs no ping.
PRESENT_SECONDS = 60
# Presses come in runs, so deleted messages are looked for once a run and not once a press.
PROBE_SECONDS = 10
# The most steps that are told late. Older ones are left to /combat log.
STEPS_RETOLD = 100
# How long a reply waits to learn whether the cards that it couldn't carry got through.
_WAIT_FOR_CARDS = 1.5

_UNSEEN = (
    "That is done and saved, but Discord won't take my message just now. Run /combat status, and "
    "I will show it in reply."
)


class Channel:
    """`refresh` has the table published as it stands, and `resume` restarts its timer."""

    def __init__(
        self,
        id_: int,
        transport: Transport,
        tables: Tables,
        deliveries: Deliveries,
        refresh: Callable[[], Awaitable[None]],
        resume: Callable[[float | None], None],
    ) -> None:
        self._id, self._transport, self._tables = id_, transport, tables
        self._deliveries, self._refresh, self._resume = deliveries, refresh, resume
        # Outcomes are laid out, and new messages sent, in the order of their commits.
        self._turn = asyncio.Lock()
        self._posted: PostedMessages | None = None
        self._shown = 0
        self._noted: tuple[bytes, int] | None = None
        self._unsaved = False
        # Whether the table may have steps that no outcome will bring.
        self._behind = False
        self._retold = range(0)
        self._acted: dict[int, float] = {}
        self._gm: Reply | None = None
        self._due: float | None = None
        self._timer_held = False
        self._probing: Timer | None = None
        self._board: Board | None = None
        self._refreshing = self._worker(lambda: self._behind, self._catch_up)
        self._saving = self._worker(self._should_save, self._save)
        self._checking: Worker | None = None
        self._delivering: list[Worker] = []
        self._workers = [self._refreshing]
        transport.on_straggler = self.repair

    def _set_up(self, board: Board) -> Board:
        self._board = board
        self._cards = Cards(board, self._transport, self._turn)
        self._tracker = Tracker(board, self._transport)
        self._checks = Checks(board, self._transport, self._tracker, self._turn)
        self._posting = self._worker(self._cards.can_post, self._cards.post_next)
        self._tracking = self._worker(self._tracker.pending, self._tracker.step)
        editing = self._worker(self._cards.can_edit, self._cards.edit_next)
        self._checking = self._worker(self._should_check, self._checks.step)
        advising = self._worker(self._should_advise, self._advise)
        self._delivering = [self._posting, editing, self._tracking]
        self._workers += [*self._delivering, advising, self._checking, self._saving]
        return board

    def _worker(self, pending: Callable[[], bool], step: Callable[[], Awaitable[None]]) -> Worker:
        return Worker(pending, step, self._changed, self._transport.budget)

    @property
    def loaded(self) -> bool:
        return self._board is not None

    @property
    def idle(self) -> bool:
        """Whether the database knows all that is still to be done here."""
        return not self._turn.locked() and not any(worker.busy for worker in self._workers)

    def tasks(self, *, checks: bool = False) -> list[asyncio.Task[None]]:
        return [w.task for w in self._workers if w.task and (checks or w is not self._checking)]

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        if self._probing:
            self._probing.cancel()

    # Outcomes

    async def tell(self, outcome: Outcome, reply: Reply | None) -> None:
        """Lay an outcome out, answer `reply` with what it can carry, and start on the rest."""
        private = story.private_cards(
            outcome.records, outcome.private_events, outcome.caller, outcome.view.people
        )
        self._due, lost = outcome.due, self._cards.lost if self._board else 0
        try:
            async with self._turn:
                await self._lay_out(outcome, reply)
                if reply:
                    await self._answer(outcome, reply, private)
        except Unavailable as error:
            log.warning("Channel %s has to wait for the database: %s", self._id, error)
            self._behind = True
            for card in [*private, plain(_UNSEEN, Tone.HARM)] if reply else []:
                assert reply
                await reply.private(card)
            return
        finally:
            self._changed()
        if outcome.erased:
            # Now, so that wiping what was deleted takes the old board along.
            with suppress(Unavailable):
                await self._save()
        if reply:
            await self._conclude(outcome, reply, lost)

    async def _lay_out(self, outcome: Outcome, reply: Reply | None) -> None:
        posted = await self.posted()
        missed = await self._missed(outcome, posted)
        if outcome.revision in self._retold and outcome.records and not outcome.erased:
            return
        board = self._board or self._set_up(Board(posted, outcome.view))
        board.view, posted.step = outcome.view, outcome.revision
        public, user = bool(readable(outcome.records)), outcome.caller.user
        if reply:
            self._note_caller(outcome, reply)
        # Only in public: a ping that failed to come must not betray a secret step.
        self._acted = {who: at for who, at in self._acted.items() if now() - at < PRESENT_SECONDS}
        if public and user:
            self._acted[user] = now()
        clicked = reply.clicked if reply else None
        on_card = any(post.message == clicked for post in posted.posts.values())
        layout = Layout(
            board,
            [*missed, events.Step(outcome.revision, list(outcome.records))],
            user,
            self._acted,
            wants_reply=bool(reply and not on_card),
            clicked=clicked,
            can_edit=self._transport.access.edit,
            since=1 if missed else now(),
        )
        told = (record.event for step in missed for record in step.records)
        if outcome.erased or any(isinstance(event, events.Forgotten) for event in told):
            layout.forget()
        if outcome.undoes:
            board.strike(outcome.undoes)
        layout.plan()
        if public:
            self._look_after(soon=on_card)

    async def _missed(self, outcome: Outcome, posted: PostedMessages) -> list[events.Step]:
        """The steps before this outcome's that were committed and never laid out."""
        until = outcome.revision - bool(outcome.records)
        if until <= posted.step:
            return []
        after = max(posted.step, until - STEPS_RETOLD)
        steps = await self._tables.cache.history(self._id, after)
        self._retold = range(posted.step + 1, until + 1)
        return [step for step in steps if step.revision <= until and not step.undone]

    def _note_caller(self, outcome: Outcome, reply: Reply) -> None:
        assert self._board
        if (access := reply.access) != self._transport.access:
            self._transport.access = access
            self._hurry(even_if_forbidden=True)
        if outcome.caller.gm:
            self._gm = reply
        self._note_stray(reply)

    def _note_stray(self, reply: Reply) -> None:
        board, message = self._board, reply.message
        unknown = board and reply.clicked and not board.find(reply.clicked)
        if board and unknown and message and discord_format.asks(message):
            board.strays.add(message.id)

    def _look_after(self, *, soon: bool) -> None:
        """Put back whatever has been deleted, and try again what has failed."""
        self._hurry()
        self._checks.doubt()
        if not soon:
            self._checks.probe()
        elif not self._probing:
            self._probing = later(PROBE_SECONDS, self._probe)

    def _probe(self) -> None:
        self._probing = None
        self._checks.probe()
        self._changed()

    async def _answer(self, outcome: Outcome, reply: Reply, private: list[Card]) -> None:
        await self._cards.update(reply)
        if not reply.answered and (outcome.private_reply or reply.in_dialog):
            private = private or [plain("Done.")]
        for card in private:
            await reply.private(card)
        if not outcome.private_reply:
            await self._cards.answer(reply)

    async def _conclude(self, outcome: Outcome, reply: Reply, lost: int) -> None:
        """Tell the caller what they would otherwise wait for in vain."""
        assert self._board
        public, access = readable(outcome.records), self._transport.access
        if public and self._posting.task and self._board.unsent:
            await asyncio.wait([self._posting.task], timeout=_WAIT_FOR_CARDS)
        stuck = bool(self._board.unsent) and not self._posting.task
        if public and (stuck or self._cards.lost > lost):
            await reply.private(plain(_UNSEEN, Tone.HARM))
        elif not reply.answered:
            await reply.private(plain("Done."))
        cant_post = not access.post or self._posting.forbidden or self._tracking_forbidden
        if cant_post and self._timer and any(_sets_timer(record.event) for record in public):
            await reply.private(plain(access.no_timer, Tone.ASKING))

    async def carry_stuck(self, reply: Reply) -> None:
        """Answer with the cards that have found no other way into the channel."""
        if self._board and self._board.unsent and not self._posting.task:
            async with self._turn:
                await self._cards.answer(reply)
            self._changed()

    # Repairs

    async def invalidate(self, message: int | None = None) -> None:
        """Have a card drawn again, changed or not; or else the whole channel checked."""
        if message is None:
            self.repair()
        elif self._board and (post := self._board.find(message)):
            self._board.redraw(post)
            self._changed()

    def repair(self, pressed: Reply | None = None) -> None:
        """Check the channel against its board, and try at once whatever has failed."""
        if not self._board:
            return
        if pressed and (post := self._board.find(pressed.clicked)) and not post.prompt:
            # Most likely a second click, which is no sign that anything else is amiss.
            self._board.redraw(post)
            self._look_after(soon=True)
        else:
            self._board.in_doubt = True
            self._cards.try_again()
            self._tracker.try_again()
            self._hurry(even_if_forbidden=True)
        if pressed:
            self._note_stray(pressed)
        self._changed()

    def catch_up(self, *, permissions_changed: bool = False) -> None:
        """Deliver whatever the database says is owed, as soon as it can be read."""
        self._behind = True
        if permissions_changed:
            self._transport.access = Access()
            self._hurry(even_if_forbidden=True)
        self._changed()

    async def _catch_up(self) -> None:
        self._behind = False
        try:
            await self._refresh()
        except BaseException:
            self._behind = True
            raise
        if self._behind:
            raise Unavailable("The channel's board can't be read")

    def _hurry(self, *, even_if_forbidden: bool = False) -> None:
        for worker in self._workers:
            worker.hurry(even_if_forbidden=even_if_forbidden)

    def _should_check(self) -> bool:
        # The others may well settle what is in doubt.
        return self._checks.pending() and not self._is_delivering

    @property
    def _is_delivering(self) -> bool:
        return any(worker.task for worker in self._delivering)

    @property
    def _tracking_forbidden(self) -> bool:
        return self._tracking.forbidden and not (self._posted and self._posted.tracker)

    def _should_advise(self) -> bool:
        settled = not (self._tracking.busy or self._turn.locked())
        if self._gm and settled and self._posted:
            if self._posted.warned or not self._tracker.trouble:
                self._gm = None
            return self._gm is not None
        return False

    async def _advise(self) -> None:
        assert self._gm and self._posted
        gm, self._gm, self._posted.warned = self._gm, None, True
        await gm.private(plain(self._tracker.trouble, Tone.ASKING))

    # The timer

    @property
    def _timer(self) -> float:
        return (self._board and options.read_timer(self._board.view.options["timer"])) or 0

    @property
    def _unseen(self) -> bool:
        return not self._board or any(post.prompt or post.ping for post in self._board.unsent)

    def timer_may_run(self, at: float) -> bool:
        """Whether everyone has had their card, and their time since. If not, it is resumed."""
        self._timer_held = self._unseen
        if self._timer_held or not self._posted:
            return False
        fair = self._posted.late_at + self._timer / 2
        if at < fair:
            self._resume(fair)
        return at >= fair

    # The stored board

    async def posted(self) -> PostedMessages:
        """What is up in this channel. Raises `Unavailable`."""
        if self._posted is None:
            stored = await self._deliveries.shown(self._id)
            try:
                posted = msgspec.json.decode(stored.board, type=PostedMessages)
            except msgspec.DecodeError as error:
                log.warning("Channel %s's board can't be read: %s", self._id, error)
                posted = PostedMessages()
            posted.step = posted.step or stored.revision
            if self._posted is None:
                self._posted, self._shown, self._noted = posted, stored.revision, stored
        return self._posted

    def _changed(self) -> None:
        """Note the board, to be saved with the next commit, and start whatever has work."""
        # Whoever holds the turn calls this when they are done.
        if self._turn.locked():
            return
        for worker in self._workers:
            if worker is not self._saving:
                worker.start()
        if not (board := self._board):
            return
        waiting = any(not post.message or board.is_stale(post) for post in board.current)
        if not (waiting or self._tracking.task) and self._tracker.current:
            self._shown = board.posted.step
        noted = msgspec.json.encode(board.posted), min(self._shown, board.posted.step)
        if noted != self._noted:
            self._noted, self._unsaved = noted, True
            self._tables.store.journal.note_posted(self._id, *noted)
        self._saving.start()
        if self._timer_held and not self._unseen:
            self._timer_held = False
            self._resume(self._due)

    def _should_save(self) -> bool:
        return self._unsaved and not self._is_delivering

    async def _save(self) -> None:
        self._unsaved = False
        try:
            await self._tables.store.journal.save_posted()
        except BaseException:
            self._unsaved = True
            raise


def _sets_timer(event: events.AnyEvent) -> bool:
    return isinstance(event, events.OptionsSet) and "timer" in event.changes
