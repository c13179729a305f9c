"""Each table with a turn timer has an alarm, which waits while a card can't be shown.

Once a late card has arrived, half the timer passes before anything falls due. The tracker and a
late nudge show that new time. Until then /combat status shows no deadline.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

import discord

from bot.combat.actions import Tick
from bot.delivery.late import time_given_back
from bot.delivery.sending.transport import now
from bot.delivery.sync import ChannelSync
from bot.refusal import Refusal
from bot.store.database import Unavailable
from bot.store.store import Place

log = logging.getLogger(__name__)

RETRY_SECONDS = 30


class Alarms:
    """This class keeps one alarm for each table, and calls `on_due` with its place and time."""

    def __init__(self, on_due: Callable[[Place, float], Awaitable[None]]) -> None:
        self._on_due = on_due
        self._set: dict[Place, tuple[float, asyncio.Task[None]]] = {}
        self.running: set[asyncio.Task[None]] = set()

    def set(self, place: Place, due: float | None) -> None:
        set_for, task = self._set.get(place, (None, None))
        if due == set_for:
            return
        if task:
            task.cancel()
            del self._set[place]
        if due is not None:
            self._set[place] = due, asyncio.create_task(self._sleep(place, due))

    def clear(self, guild: int | None = None) -> None:
        """Cancel the alarms of one server, or of all servers."""
        for place in [it for it in self._set if guild in (None, it.guild)]:
            self.set(place, None)

    async def _sleep(self, place: Place, due: float) -> None:
        await discord.utils.sleep_until(datetime.fromtimestamp(due, UTC))
        del self._set[place]
        # The work gets its own task, so that resetting the alarm can't cancel it halfway.
        task = asyncio.create_task(self._run(place, due))
        self.running.add(task)
        task.add_done_callback(self.running.discard)

    async def _run(self, place: Place, due: float) -> None:
        try:
            await self._on_due(place, due)
        except (Unavailable, Refusal) as error:
            log.warning("The timer of channel %s has to wait: %s", place.channel, error)
            self.set(place, now() + RETRY_SECONDS)
        except Exception:
            log.exception("The timer of channel %s failed", place.channel)


class TimerHold:
    """A timer hold stops a table's timer until everyone has had their card, and time to answer."""

    def __init__(self, set_alarm: Callable[[float | None], None]) -> None:
        self._set_alarm = set_alarm
        self._held = False
        # The deadlines have been extended for every delay up to this time.
        self._made_up_for = 0.0
        # A database outage is taken to have kept this table from playing until this time.
        self.outage_until = 0.0
        self.due: float | None = None
        # This is true once the channel has had a new step since its board was read.
        self.played = False

    def tick(self, sync: ChannelSync | None, at: float) -> Tick | None:
        """Return the action to run now that the alarm has rung, or None to wait for `release`."""
        if sync and not self.played and any(it <= at for it in sync.board.view.deadlines.values()):
            # After a restore the card may be closed. A nudge costs nobody a turn, so it goes ahead.
            self.played = True
            sync.checks.look_for_cards()
        self._held = sync is None or _waits(sync)
        return Tick(not_before=self._fair(sync)) if sync and not self._held else None

    def is_unsettled(self, sync: ChannelSync) -> bool:
        """Return whether the timer is waiting for a card, or its deadlines must be extended."""
        return _waits(sync) or self._is_early(sync)

    def release(self, sync: ChannelSync) -> None:
        """Set the alarm of a timer that was held, or whose deadlines must be extended."""
        hindered_at = self._hindered_at(sync)
        if not (self._held or hindered_at > self._made_up_for) or _waits(sync):
            return
        self._held, self._made_up_for = False, hindered_at
        # It rings at once if the deadlines must change, so that cards show the real ones.
        self._set_alarm(now() if self._is_early(sync) else self.due)

    def _is_early(self, sync: ChannelSync) -> bool:
        return self.due is not None and self.due < self._fair(sync)

    def _fair(self, sync: ChannelSync) -> float:
        """Return the earliest time at which anything may fall due."""
        return self._hindered_at(sync) + time_given_back(sync.board.view)

    def _hindered_at(self, sync: ChannelSync) -> float:
        """Return when a late card or an outage last kept someone from answering."""
        return max(sync.board.posted.late_at, self.outage_until)


def _waits(sync: ChannelSync) -> bool:
    return sync.board.keeps_waiting or sync.checks.looking_for_cards
