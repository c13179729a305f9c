"""The publisher takes every outcome to its channel, and keeps each table's timer running."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import discord

from bot.combat.actions import Action, Look
from bot.combat.types import NOBODY
from bot.delivery.channel import Channel
from bot.delivery.reply import Reply, waiting
from bot.delivery.sending.attachments import Attachments
from bot.delivery.sending.budget import Budget
from bot.delivery.sending.transport import Transport
from bot.delivery.sending.transport import now as now
from bot.delivery.sending.worker import LONGEST_WAIT
from bot.delivery.timers import RETRY_SECONDS, Alarms
from bot.service.cache import SetAside
from bot.service.tables import Origin, Outcome, Tables
from bot.store.database import Unavailable
from bot.store.deliveries import Deliveries
from bot.store.store import Place

log = logging.getLogger(__name__)

T = TypeVar("T")

CHANNELS_KEPT = 1_000
CHECKED_AT_ONCE = 16
# Timers that fall due together take turns, so that people's presses get in between.
TIMERS_AT_ONCE = 16


class Publisher:
    """The publisher owns the process's `Channel` objects and their alarms."""

    def __init__(
        self, client: discord.Client, tables: Tables, deliveries: Deliveries, budget: Budget
    ) -> None:
        self._client = client
        self._tables = tables
        self._deliveries = deliveries
        self._budget = budget
        self.attachments = Attachments(tables.store)
        self._channels: OrderedDict[int, Channel] = OrderedDict()
        self._alarms = Alarms(self._run_timer)
        self._timer_slots = asyncio.Semaphore(TIMERS_AT_ONCE)
        # The bot has been removed from these servers.
        self._left: set[int] = set()
        # These channels were dropped from memory while a check was still due.
        self._unchecked: set[Place] = set()
        self._checking: set[asyncio.Task[None]] = set()

    def channel(self, place: Place) -> Channel:
        """Return the `Channel` for a place, and create it if it is not in memory."""
        if place.channel not in self._channels:
            self._make_room()
            self._channels[place.channel] = Channel(
                Transport(self._client, place, self._budget, self.attachments),
                self._tables,
                self._deliveries,
                refresh=partial(self.act, place, Look()),
                set_alarm=partial(self.set_alarm, place),
            )
            if place in self._unchecked:
                self._unchecked.remove(place)
                self._channels[place.channel].repair()
        self._channels.move_to_end(place.channel)
        return self._channels[place.channel]

    def _make_room(self) -> None:
        """Drop the least recently used idle channels until there is room for one more.

        A busy channel has work that the database doesn't know of, so it stays even past the limit.
        That is why this is not a plain LRU cache.
        """
        while len(self._channels) >= CHANNELS_KEPT:
            if not (idle := next((it for it in self._channels.values() if it.idle), None)):
                return
            if idle.needs_check:
                self._unchecked.add(idle.place)
            self.forget(idle.place.channel)

    def forget(self, channel: int) -> None:
        if known := self._channels.pop(channel, None):
            known.stop()

    async def publish(self, outcome: Outcome, reply: Reply | None = None) -> None:
        place = outcome.place
        if reply:
            # An interaction shows that the bot's commands still work in this server.
            self._left.discard(place.guild)
        self.set_alarm(place, outcome.due)
        await self.channel(place).tell(outcome, reply)
        if place.guild in self._left and outcome.erased:
            # The board has been blanked, and nothing can be sent to this server.
            self.forget(place.channel)

    async def act(self, place: Place, action: Action, at: float = 0) -> None:
        """Run and publish an action that has no caller, unless the table is set aside."""
        with suppress(SetAside):
            for outcome in await self._tables.act(Origin(place, NOBODY, max(at, now())), action):
                await self.publish(outcome)

    async def repair(self, place: Place, pressed: Reply | None = None) -> None:
        """Deliver what is due in a channel, and check the channel against its board."""
        await self.act(place, Look())
        self.channel(place).repair(pressed)

    # These methods run after a start, and after a change of permissions or of servers.

    async def recover(self, ours: Callable[[int], bool]) -> None:
        """Start to deliver what is due after a restart, and then to check every table's channel.

        Every channel is checked, because a restored database can't know what it has missed. The
        cards of a server that was erased during an outage are taken down too. That outlasts one
        restart during the outage, but not a second.
        """
        self._left = await self._deliveries.servers_left()
        for place in await self._deliveries.erased():
            if ours(place.guild):
                # The board is read now, as the sweep deletes a board that has no table.
                await self.channel(place).posted()
                self.channel(place).catch_up()
        await self._take_up(lambda guild: ours(guild) and guild not in self._left)

    async def _take_up(self, wanted: Callable[[int], bool], guild: int | None = None) -> None:
        tables = [it for it in await self._deliveries.standing(guild) if wanted(it.place.guild)]
        for table in tables:
            self.set_alarm(table.place, table.due)
            if table.behind:
                self.channel(table.place).catch_up()
        places = (table.place for table in tables if table.place.guild not in self._left)
        for _ in range(CHECKED_AT_ONCE):
            _start(self._check_each(places), self._checking)

    async def _check_each(self, places: Iterator[Place]) -> None:
        for place in places:
            try:
                await self.repair(place)
            except Exception as error:
                log.warning("Channel %s can't be checked yet: %r", place.channel, error)
                self.channel(place).repair()
                self.channel(place).catch_up()
            while busy := self.channel(place).tasks(checks=True):
                await asyncio.wait(busy)

    async def permissions_changed(self, guild: int, channel: int | None = None) -> None:
        """Try again what is due in one channel, or in all the channels of a server."""
        for id_, known in list(self._channels.items()):
            if known.guild == guild and channel in (None, id_):
                known.permissions_changed()
        owed = [place for place in self._unchecked if place.guild == guild]
        with suppress(Unavailable):
            owed += await self._deliveries.behind(guild)
        for place in owed:
            if channel in (None, place.channel) and guild not in self._left:
                self.channel(place).catch_up()

    def leave(self, guild: int) -> None:
        """Stop a server's channels and timers. What is due there stays in the database."""
        self._left.add(guild)
        self._alarms.clear(guild)
        for id_ in [id_ for id_, known in self._channels.items() if known.guild == guild]:
            self.forget(id_)

    async def rejoin(self, guild: int) -> None:
        self._left.discard(guild)
        await self.permissions_changed(guild)
        await _outlasting_outages(lambda: self._take_up(lambda it: it not in self._left, guild))

    async def note_servers(
        self, ours: Callable[[int], bool], member: Callable[[int], bool]
    ) -> None:
        """Catch up with the servers that removed or added the bot while it was offline."""
        joined = await _outlasting_outages(self._deliveries.servers_joined)
        for guild in filter(ours, joined | self._left):
            if not member(guild):
                self.leave(guild)
            elif guild in self._left:
                await self.rejoin(guild)

    # These methods run the timers.

    def set_alarm(self, place: Place, due: float | None) -> None:
        self._alarms.set(place, None if place.guild in self._left else due)

    async def _run_timer(self, place: Place, due: float) -> None:
        try:
            with suppress(SetAside):
                await self._tick(place, due)
        except Unavailable:
            # The outage is taken to last until the timer's next try, as nothing else tells its end.
            self.channel(place).note_outage(until=now() + RETRY_SECONDS)
            raise

    async def _tick(self, place: Place, due: float) -> None:
        async with self._timer_slots:
            if place.guild in self._left:
                return
            if not self.channel(place).loaded:
                (seen,) = await self._tables.act(Origin(place, NOBODY, now()), Look())
                await self.channel(place).tell(seen, None)
            if not (tick := self.channel(place).tick(max(due, now()))):
                return
            outcomes = await self._tables.act(Origin(place, NOBODY, max(due, now())), tick)
        for outcome in outcomes:
            await self.publish(outcome)

    async def drain(self) -> None:
        """Finish the work that is under way. The rest stays in the database for the next start."""
        try:
            for task in self._checking:
                task.cancel()
            while busy := [
                *self._alarms.running,
                *waiting,
                *(task for channel in self._channels.values() for task in channel.tasks()),
            ]:
                await asyncio.wait(busy)
        finally:
            self._alarms.clear()
            for channel in self._channels.values():
                channel.stop()


async def _outlasting_outages(work: Callable[[], Awaitable[T]]) -> T:
    """Retry `work` until the database is back, since its gateway event won't come again."""
    while True:
        try:
            return await work()
        except Unavailable as error:
            log.warning("A server's tables have to wait for the database: %s", error)
        await discord.utils.sleep_until(discord.utils.utcnow() + timedelta(seconds=LONGEST_WAIT))


def _start(work: Coroutine[Any, Any, None], running: set[asyncio.Task[None]]) -> None:
    task = asyncio.create_task(work)
    running.add(task)
    task.add_done_callback(running.discard)
