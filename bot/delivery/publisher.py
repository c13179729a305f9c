"""Where every outcome goes: to its channel, and to the alarm that keeps its table moving."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import discord

from bot.combat.actions import Action, Look, Tick
from bot.combat.types import NOBODY
from bot.delivery.channel import Channel
from bot.delivery.reply import Reply
from bot.delivery.sending.attachments import Attachments
from bot.delivery.sending.budget import Budget
from bot.delivery.sending.transport import Transport
from bot.delivery.sending.transport import now as now
from bot.refusal import Refusal
from bot.service.tables import Origin, Outcome, Tables
from bot.store.database import Unavailable
from bot.store.deliveries import Deliveries
from bot.store.store import Place

log = logging.getLogger(__name__)

CHANNELS_KEPT = 1_000
RETRY_SECONDS = 30
CHECKED_AT_ONCE = 16
# Timers that fall due together take turns, so that people's presses get in between.
RINGING_AT_ONCE = 16


class Publisher:
    def __init__(
        self, client: discord.Client, tables: Tables, deliveries: Deliveries, budget: Budget
    ) -> None:
        self._client = client
        self._tables = tables
        self._deliveries = deliveries
        self._budget = budget
        self.attachments = Attachments(tables.store)
        self._channels: OrderedDict[int, Channel] = OrderedDict()
        self._alarms: dict[Place, tuple[float, asyncio.Task[None]]] = {}
        self._ringing: set[asyncio.Task[None]] = set()
        self._bells = asyncio.Semaphore(RINGING_AT_ONCE)
        self._checking: set[asyncio.Task[None]] = set()

    def channel(self, place: Place) -> Channel:
        if place.channel not in self._channels:
            self._make_room()
            self._channels[place.channel] = Channel(
                Transport(self._client, place, self._budget, self.attachments),
                self._tables,
                self._deliveries,
                refresh=partial(self.act, place, Look()),
                set_alarm=partial(self.set_alarm, place),
            )
        self._channels.move_to_end(place.channel)
        return self._channels[place.channel]

    def _make_room(self) -> None:
        while len(self._channels) >= CHANNELS_KEPT:
            if not (idle := next((id_ for id_, c in self._channels.items() if c.idle), 0)):
                return
            self.forget(idle)

    def forget(self, channel: int) -> None:
        if known := self._channels.pop(channel, None):
            known.stop()

    async def publish(self, outcome: Outcome, reply: Reply | None = None) -> None:
        self.set_alarm(outcome.place, outcome.due)
        await self.channel(outcome.place).tell(outcome, reply)

    async def act(self, place: Place, action: Action, at: float = 0) -> None:
        """Run and publish an action that has no caller, such as a timer's."""
        for outcome in await self._tables.act(Origin(place, NOBODY, max(at, now())), action):
            await self.publish(outcome)

    async def repair(self, place: Place, pressed: Reply | None = None) -> None:
        """Deliver what a channel is owed, and check it against its board."""
        await self.act(place, Look())
        self.channel(place).repair(pressed)

    # After a start, and after a change of permissions

    async def recover(self, ours: Callable[[int], bool]) -> None:
        """Start on what is owed, and then on checking every table's channel.

        Every one, because a database that has been restored can't know what it has missed.
        """
        for place in await self._deliveries.behind():
            if ours(place.guild):
                self.channel(place).catch_up()
        places = iter([it for it in await self._deliveries.everywhere() if ours(it.guild)])
        for _ in range(CHECKED_AT_ONCE):
            _start(self._check_each(places), self._checking)

    async def _check_each(self, places: Iterator[Place]) -> None:
        for place in places:
            try:
                await self.repair(place)
            except Exception as error:
                log.warning("Channel %s can't be checked yet: %r", place.channel, error)
                self.channel(place).catch_up()
            while busy := self.channel(place).tasks(checks=True):
                await asyncio.wait(busy)

    async def permissions_changed(self, guild: int, channel: int | None = None) -> None:
        """Try again what a server's channels are owed, or what one of them is."""
        with suppress(Unavailable):
            for place in await self._deliveries.behind(guild):
                if channel in (None, place.channel):
                    self.channel(place).catch_up(permissions_changed=True)

    # Timers

    def set_alarm(self, place: Place, due: float | None) -> None:
        set_for, task = self._alarms.get(place, (None, None))
        if due == set_for:
            return
        if task:
            task.cancel()
            del self._alarms[place]
        if due is not None:
            self._alarms[place] = due, asyncio.create_task(self._sleep(place, due))

    async def _sleep(self, place: Place, due: float) -> None:
        await discord.utils.sleep_until(datetime.fromtimestamp(due, UTC))
        del self._alarms[place]
        # A task of its own, so that resetting the alarm can't cancel it halfway.
        _start(self._ring(place, due), self._ringing)

    async def _ring(self, place: Place, due: float) -> None:
        try:
            async with self._bells:
                if not self.channel(place).loaded:
                    (seen,) = await self._tables.act(Origin(place, NOBODY, now()), Look())
                    await self.channel(place).tell(seen, None)
                if not self.channel(place).timer_may_run(max(due, now())):
                    return
                outcomes = await self._tables.act(Origin(place, NOBODY, max(due, now())), Tick())
            for outcome in outcomes:
                await self.publish(outcome)
        except (Unavailable, Refusal) as error:
            log.warning("The timer of channel %s has to wait: %s", place.channel, error)
            self.set_alarm(place, now() + RETRY_SECONDS)
        except Exception:
            log.exception("The timer of channel %s failed", place.channel)

    async def drain(self) -> None:
        """Finish what is under way. The rest is in the database, for the next start."""
        try:
            for task in self._checking:
                task.cancel()
            while busy := [
                *self._ringing,
                *(task for channel in self._channels.values() for task in channel.tasks()),
            ]:
                await asyncio.wait(busy)
        finally:
            for place in list(self._alarms):
                self.set_alarm(place, None)
            for channel in self._channels.values():
                channel.stop()


def _start(work: Coroutine[Any, Any, None], running: set[asyncio.Task[None]]) -> None:
    task = asyncio.create_task(work)
    running.add(task)
    task.add_done_callback(running.discard)
