"""A channel lays out and answers each outcome at once, and leaves the rest to a `ChannelSync`.

The database holds the board and the revision that the channel shows in full. After a kill, the
steps since then are told again, so a result may be told twice. A card that was posted just before
the kill may stay up, without its buttons.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import msgspec

from bot.combat import events
from bot.combat.actions import Tick
from bot.combat.views.prompt_views import GmTurnView, TurnView
from bot.combat.views.table_view import readable
from bot.delivery import passages, timers
from bot.delivery.board import LONG_AGO, Board, PostedMessages
from bot.delivery.callers import UNSEEN, WaitingCaller
from bot.delivery.layout import Layout
from bot.delivery.reply import Reply
from bot.delivery.sending.access import Access
from bot.delivery.sending.transport import Transport, now
from bot.delivery.sending.worker import Worker
from bot.delivery.sync import ChannelSync
from bot.render import story
from bot.render.card import Card, Tone, plain
from bot.service import workers
from bot.service.tables import Outcome, Tables
from bot.store.database import Unavailable
from bot.store.deliveries import Deliveries, Shown
from bot.store.store import Place

log = logging.getLogger(__name__)

# Someone who has acted this lately is looking, and needs no ping.
PRESENT_SECONDS = 60
# At most this many steps are told late. Older ones are left to /combat log.
STEPS_RETOLD = 100
# A reply waits this long to learn whether the cards that it couldn't carry got through.
_WAIT_FOR_CARDS = 1.0
# A card that has been due for longer than this is held up, and nobody need wait for it.
_ON_ITS_WAY = 3.0

_NOTHING_TO_SHOW = plain("That is done, and there is nothing new to show.")


class Channel:
    """A channel delivers the outcomes of one table, in the order of their commits.

    `refresh` publishes the table as it stands, and `set_alarm` sets the table's timer.
    """

    def __init__(
        self,
        transport: Transport,
        tables: Tables,
        deliveries: Deliveries,
        refresh: Callable[[], Awaitable[None]],
        set_alarm: Callable[[float | None], None],
    ) -> None:
        self._id, self._transport, self._tables = transport.place.channel, transport, tables
        self._deliveries, self._refresh = deliveries, refresh
        # Outcomes are laid out, and new messages sent, in the order of their commits.
        self._lock = asyncio.Lock()
        self._stored = Shown()
        self._posted: PostedMessages | None = None
        self._sync: ChannelSync | None = None
        # This is true if the table may have steps that no outcome will bring.
        self._behind = False
        self._refreshing = Worker(
            lambda: self._behind, self._catch_up, self._changed, transport.budget
        )
        self._retold = range(0)
        # This is true if someone has been erased, and is still named on the board.
        self._must_forget = False
        # This is true if a check was asked for before the board could be read.
        self._must_check = False
        self._acted: dict[int, float] = {}
        self._timer = timers.TimerHold(set_alarm)

    @property
    def place(self) -> Place:
        return self._transport.place

    @property
    def guild(self) -> int:
        return self.place.guild

    @property
    def loaded(self) -> bool:
        return self._sync is not None

    @property
    def idle(self) -> bool:
        """Return whether the database knows all that is still due here, other than a check."""
        return not self._lock.locked() and not any(worker.busy for worker in self._workers)

    @property
    def needs_check(self) -> bool:
        return self._sync.needs_check if self._sync else self._must_check

    @property
    def deadlines_will_move(self) -> bool:
        """Return whether the table's deadlines are still to be extended for a late card."""
        return self._sync is not None and self._timer.is_unsettled(self._sync)

    @property
    def is_sending_turn(self) -> bool:
        """Return whether a turn's card is on its way right now, so that nobody has seen it."""
        if not (sync := self._sync) or sync.stuck:
            return False
        fresh = (it for it in sync.board.unsent if now() - it.since < _ON_ITS_WAY)
        new = {id_ for post in fresh for id_ in post.prompts}
        prompts = sync.board.view.prompts
        return any(isinstance(it, TurnView | GmTurnView) and it.id in new for it in prompts)

    @property
    def _workers(self) -> list[Worker]:
        return [self._refreshing, *(self._sync.workers if self._sync else ())]

    def tasks(self, *, checks: bool = False) -> list[asyncio.Task[None]]:
        skipped = self._sync.checking if self._sync and not checks else None
        return [worker.task for worker in self._workers if worker.task and worker is not skipped]

    def stop(self) -> None:
        self._refreshing.stop()
        if self._sync:
            self._sync.stop()

    async def posted(self) -> PostedMessages:
        """Return the channel's stored board, or raise `Unavailable` if it can't be read."""
        if self._posted is None:
            stored = await self._deliveries.shown(self._id)
            try:
                posted = msgspec.json.decode(stored.board, type=PostedMessages)
            except msgspec.DecodeError as error:
                log.warning("Channel %s's board can't be read: %s", self._id, error)
                posted = PostedMessages()
            posted.step = posted.step or stored.revision
            if self._posted is None:
                self._posted, self._stored = posted, stored
        return self._posted

    def _changed(self) -> None:
        # Whoever holds the lock calls this when they are done.
        if self._lock.locked():
            return
        self._refreshing.start()
        if self._sync:
            self._sync.run()
            self._timer.release(self._sync)

    # These methods deliver outcomes.

    async def tell(self, outcome: Outcome, reply: Reply | None) -> None:
        """Lay an outcome out, answer `reply` with what it can carry, and start on the rest."""
        self._timer.due = outcome.due
        public = readable(outcome.records)
        try:
            async with self._lock:
                self._must_forget |= outcome.erased
                before = (await self.posted()).count
                sync = await self._lay_out(outcome, reply, bool(public))
                numbers = range(before + 1, sync.board.posted.count + 1)
                if public:
                    await sync.lead_with_tracker()
                if reply:
                    await _answer(sync, outcome, reply, await _private_cards(outcome))
                    if public and sync.board.unsent:
                        sync.cards.callers.add(WaitingCaller(reply, outcome.revision, numbers))
        except Unavailable as error:
            log.warning("Channel %s has to wait for the database: %s", self._id, error)
            self._behind = True
            if reply:
                for card in (*await _private_cards(outcome), UNSEEN):
                    await reply.private(card)
            return
        finally:
            self._changed()
        if outcome.erased:
            # The board is saved now, so that the wipe of deleted data covers the old board.
            with suppress(Unavailable):
                await sync.save()
        if reply:
            await self._conclude(sync, public, reply)

    async def _lay_out(self, outcome: Outcome, reply: Reply | None, public: bool) -> ChannelSync:
        posted = await self.posted()
        if self._sync and outcome.records and outcome.revision in self._retold:
            return self._sync
        missed = await self._missed(outcome, posted)
        sync = self._sync = self._sync or ChannelSync(
            Board(posted, outcome.view),
            self._stored,
            self._transport,
            self._tables.store.journal,
            self._lock,
            self._changed,
        )
        sync.board.in_doubt |= self._must_check
        self._must_check = False
        retold = (record.event for step in missed for record in step.records)
        self._must_forget |= any(isinstance(event, events.Forgotten) for event in retold)
        blanked = None
        if self._must_forget:
            blanked = await passages.steps_told(sync.board, self._tables.store, self._id)
        if (until := outcome.revision - bool(outcome.records)) > posted.step:
            self._retold = range(posted.step + 1, until + 1)
            if 0 < posted.step < until - STEPS_RETOLD:
                sync.board.note_left_out(sync.board.number())
        sync.board.view, posted.step = outcome.view, outcome.revision
        self._note_caller(sync, outcome, reply, public)
        clicked = reply.clicked if reply else None
        on_card = any(post.message == clicked for post in posted.posts.values())
        # The card may have moved down while the press was on its way.
        on_card |= sync.cards.strays.is_going(clicked)
        layout = Layout(
            sync.board,
            [*missed, events.Step(outcome.revision, list(outcome.records))],
            outcome.caller.user,
            self._acted,
            wants_reply=bool(reply and not on_card),
            can_edit=self._transport.access.edit,
            since=LONG_AGO if missed else now(),
        )
        if blanked is not None:
            layout.forget(blanked)
            self._must_forget = False
        if outcome.erased:
            # An erased table's revisions may start again.
            self._retold = range(0)
            posted.guild = 0 if outcome.revision else self.guild
        if outcome.undoes:
            stays = any(
                isinstance(it.event, events.StaysInThreads) for it in readable(outcome.records)
            )
            sync.board.strike(outcome.undoes, stays_in_threads=stays)
        layout.plan()
        # A secret step must cause no request that a player could notice.
        if public:
            self._timer.played |= not missed
            sync.hurry()
            sync.look_for_deleted(at_once=not on_card)
        return sync

    async def _missed(self, outcome: Outcome, posted: PostedMessages) -> list[events.Step]:
        """Return the steps before this outcome's that were committed and never laid out."""
        until = outcome.revision - bool(outcome.records)
        if until <= posted.step:
            return []
        steps = await self._tables.cache.history(self._id, max(posted.step, until - STEPS_RETOLD))
        return [
            step for step in steps if step.revision <= until and step.records and not step.undone
        ]

    def _note_caller(
        self, sync: ChannelSync, outcome: Outcome, reply: Reply | None, public: bool
    ) -> None:
        at = now()
        self._acted = {
            who: then for who, then in self._acted.items() if at - then < PRESENT_SECONDS
        }
        # Only public steps count, or a missing ping would betray a secret one.
        if public and outcome.caller.user:
            self._acted[outcome.caller.user] = at
        if not reply:
            return
        if (access := reply.access) != self._transport.access:
            self._set_access(access)
        if outcome.caller.gm:
            sync.gm = reply
        sync.note_pressed(reply)

    def _set_access(self, access: Access) -> None:
        self._transport.access = access
        if self._sync:
            self._sync.hurry(even_if_forbidden=True)

    async def _conclude(self, sync: ChannelSync, public: list[events.Record], reply: Reply) -> None:
        """Tell the caller if their card is stuck or their timer can't run, and end the reply."""
        callers = sync.cards.callers
        if reply in callers and sync.posting.task:
            await asyncio.wait([sync.posting.task], timeout=_WAIT_FOR_CARDS)
        if reply in callers and sync.stuck:
            await callers.tell(sync.board.unsent)
        if sync.board.view.timer and sync.forbidden and any(map(_sets_timer, public)):
            await reply.private(plain(self._transport.access.no_timer, Tone.ASKING))
        if public and not reply.answered:
            sync.dismiss(reply)

    async def carry_stuck(self, reply: Reply) -> None:
        """Answer with the cards that have found no other way into the channel."""
        if self._sync and self._sync.stuck:
            async with self._lock:
                await self._sync.cards.answer(reply, stuck=True)
            self._changed()

    # These methods repair the channel.

    async def invalidate(self, message: int | None = None) -> None:
        """Redraw the card in `message`, changed or not. With no message, check the channel."""
        if message is None:
            self.repair()
        elif self._sync and (post := self._sync.board.find(message)):
            self._sync.board.redraw(post)
            self._changed()

    def repair(self, pressed: Reply | None = None) -> None:
        """Check the channel against its board. `pressed` is the interaction that calls for it."""
        if not (sync := self._sync):
            self._must_check = True
            return
        if pressed and pressed.access != self._transport.access:
            self._set_access(pressed.access)
        if pressed and (post := sync.board.find(pressed.clicked)):
            # This is most likely a second click, which is no sign of a stray.
            sync.board.redraw(post)
            sync.hurry()
            sync.look_for_deleted(at_once=True)
        elif not (pressed and sync.cards.strays.is_going(pressed.clicked)):
            sync.check()
        if pressed:
            sync.note_pressed(pressed)
        self._changed()

    def catch_up(self) -> None:
        """Deliver whatever the database says is owed, as soon as it can be read."""
        self._behind = True
        self._changed()

    def permissions_changed(self) -> None:
        """Take the bot's permissions from the gateway, and try again what was forbidden."""
        self._set_access(self._transport.told_access())
        self._changed()

    async def _catch_up(self) -> None:
        self._behind = False
        try:
            await self._refresh()
        except BaseException:
            self._behind = True
            raise
        if self._behind:
            raise Unavailable("the channel's board can't be read")

    def note_outage(self, until: float) -> None:
        """Record a database outage, so that the timer gives time back from `until`."""
        self._timer.outage_until = max(self._timer.outage_until, until)

    def tick(self, at: float) -> Tick | None:
        """Return the action for the table's alarm, or None until everyone has had their card."""
        if not (tick := self._timer.tick(self._sync, at)):
            self._changed()
        return tick


def _sets_timer(record: events.Record) -> bool:
    return isinstance(record.event, events.OptionsSet) and "timer" in record.event.changes


async def _private_cards(outcome: Outcome) -> list[Card]:
    """Return the caller's private cards. Those that show a large sheet are drawn off the loop."""
    told, caller = outcome.private_events, outcome.caller
    if not (told or any(record.secret for record in outcome.records)):
        return []
    sheets = [it.sheet for it in told if isinstance(it, events.SheetRead) and it.sheet]
    draw = partial(story.private_cards, outcome.records, told, caller, outcome.view.people)
    return await workers.in_thread(caller.user or 0, draw, workers.cost_of_writing(sheets))


async def _answer(sync: ChannelSync, outcome: Outcome, reply: Reply, private: list[Card]) -> None:
    """Answer with the card that was clicked, then the private cards, then the new public cards."""
    await sync.cards.update(reply)
    # Where the bot may not post, a reply is a public card's only sure way in. So there, a command
    # that names only enemies in sight is answered in public.
    apart = outcome.private_reply or (outcome.discreet and reply.access.post)
    if not (apart or outcome.private_events):
        # A secret that the caller didn't ask for goes last, so that it changes no public message.
        await sync.cards.answer(reply)
    for card in private:
        await reply.private(card)
    if outcome.private_events and not apart:
        await sync.cards.answer(reply)
    if reply.answered:
        return
    if readable(outcome.records):
        await reply.ignore()
    elif not private:
        await reply.private(_NOTHING_TO_SHOW)
