"""Where every outcome goes: to its channel, and to the alarm that keeps its table moving."""

import asyncio
import logging
from collections import OrderedDict
from datetime import UTC, datetime

import discord

from bot.combat.actions import Action, Tick
from bot.combat.types import NOBODY
from bot.delivery.channel import Channel
from bot.delivery.reply import Reply
from bot.refusal import Refusal
from bot.service.tables import Origin, Outcome, Tables
from bot.store.database import Unavailable
from bot.store.store import Place

log = logging.getLogger(__name__)

CHANNELS_KEPT = 1_000
RETRY_SECONDS = 30


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Publisher:
    def __init__(self, client: discord.Client, tables: Tables) -> None:
        self._client = client
        self._tables = tables
        self._channels: OrderedDict[int, Channel] = OrderedDict()
        self._alarms: dict[Place, tuple[float, asyncio.Task[None]]] = {}
        self._ringing: set[asyncio.Task[None]] = set()

    def channel(self, place: Place) -> Channel:
        if place.channel not in self._channels:
            if len(self._channels) >= CHANNELS_KEPT:
                self.forget(next((id_ for id_, c in self._channels.items() if c.idle), 0))
            messageable = self._client.get_partial_messageable(place.channel, guild_id=place.guild)
            self._channels[place.channel] = Channel(messageable, self._tables.store)
        self._channels.move_to_end(place.channel)
        return self._channels[place.channel]

    def forget(self, channel: int) -> None:
        self._channels.pop(channel, None)

    async def publish(self, outcome: Outcome, reply: Reply | None = None) -> None:
        self.set_alarm(outcome.place, outcome.due)
        await self.channel(outcome.place).tell(outcome, reply)

    async def act(self, place: Place, action: Action, at: float = 0) -> None:
        """Run and publish an action that has no caller, such as a timer's."""
        for outcome in await self._tables.act(Origin(place, NOBODY, max(at, now())), action):
            await self.publish(outcome)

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
        ringing = asyncio.create_task(self._ring(place, due))
        self._ringing.add(ringing)
        ringing.add_done_callback(self._ringing.discard)

    async def _ring(self, place: Place, due: float) -> None:
        try:
            await self.act(place, Tick(), due)
        except (Unavailable, Refusal) as error:
            log.warning("The timer of channel %s has to wait: %s", place.channel, error)
            self.set_alarm(place, now() + RETRY_SECONDS)
        except Exception:
            log.exception("The timer of channel %s failed", place.channel)

    async def drain(self) -> None:
        """Finish what is under way. Deadlines are stored, so the alarms can simply stop."""
        while busy := [
            *self._ringing,
            *(c.catching_up for c in self._channels.values() if c.catching_up),
        ]:
            await asyncio.wait(busy)
        for place in list(self._alarms):
            self.set_alarm(place, None)
