"""Requests with the bot's own token, and the ways in which any request fails."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeVar

import aiohttp
import discord

from bot.delivery import discord_format
from bot.delivery.sending.access import NO_ACCESS, Access
from bot.delivery.sending.attachments import Attachments, uploads
from bot.delivery.sending.budget import Budget
from bot.render.card import Card
from bot.store.store import Place

log = logging.getLogger(__name__)

T = TypeVar("T")

FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError, discord.RateLimited)
# How long a request is waited for. discord.py repeats some for 25 seconds, and aiohttp waits 300.
REQUEST_SECONDS = 8
UPLOAD_SECONDS = 60
MESSAGES_READ = 50

_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008
_ARCHIVED, _LOCKED = 50083, 160005


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Fault(Enum):
    # The message has been deleted.
    GONE = auto()
    # This request will never pass: AutoMod, too large, too old to edit, or the pins are full.
    REJECTED = auto()
    # No request will pass until someone changes a permission or opens the thread.
    FORBIDDEN = auto()
    # Discord or the network. The request may even have taken effect.
    PASSING = auto()


class Failed(Exception):
    def __init__(self, error: BaseException) -> None:
        super().__init__(str(error) or type(error).__name__)
        self.status, self.code = getattr(error, "status", 0), getattr(error, "code", 0)
        # How long Discord has asked to be left alone.
        self.wait: float = getattr(error, "retry_after", 0)
        self.archived = self.code == _ARCHIVED
        if self.code == _UNKNOWN_MESSAGE:
            self.fault = Fault.GONE
        elif self.status in (401, 403, 404) or self.code in (_ARCHIVED, _LOCKED):
            self.fault = Fault.FORBIDDEN
        elif self.status in (400, 413):
            self.fault = Fault.REJECTED
        else:
            self.fault = Fault.PASSING


def patience(card: Card | None) -> float:
    return UPLOAD_SECONDS if card and uploads(card) else REQUEST_SECONDS


class Transport:
    """One channel's requests as the bot. Each needs a slot of `budget`, and raises `Failed`."""

    def __init__(
        self, client: discord.Client, place: Place, budget: Budget, attachments: Attachments
    ) -> None:
        self._attachments = attachments
        self._client = client
        self._channel = client.get_partial_messageable(place.channel, guild_id=place.guild)
        self.place = place
        self.budget = budget
        self.access = Access()
        # Called when a request that was given up on ends after all.
        self.on_late_answer: Callable[[], None] = lambda: None

    async def post(self, card: Card) -> int:
        return (await self._carry(card, self._channel.send, editing=False)).id

    async def edit(self, message: int, card: Card) -> None:
        await self._carry(card, self._channel.get_partial_message(message).edit, editing=True)

    async def remove_buttons(self, message: int) -> None:
        old = self._channel.get_partial_message(message)
        await self._request(old.edit(content=None, view=None))

    async def delete(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).delete())

    async def pin(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).pin())

    async def unpin(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).unpin())

    async def fetch(self, message: int) -> discord.Message:
        return await self._request(self._channel.fetch_message(message))

    async def latest(self) -> list[discord.Message]:
        """The bot's own among the channel's latest messages."""
        return await self._request(self._own(self._channel.history(limit=MESSAGES_READ)))

    async def pins(self) -> list[discord.Message]:
        return await self._request(self._own(aiter(self._channel.pins(limit=MESSAGES_READ))))

    async def _own(self, messages: AsyncIterator[Any]) -> list[discord.Message]:
        return [it async for it in messages if it.author == self._client.user]

    async def _carry(
        self, card: Card, send: Callable[..., Coroutine[Any, Any, T]], *, editing: bool
    ) -> T:
        whole = await self._attachments.add(card, may_attach=self.access.attach)
        payload = discord_format.edit(whole) if editing else discord_format.message(whole)
        try:
            return await self._request(send(**payload), card)
        except Failed as failed:
            if failed.fault is Fault.FORBIDDEN and whole.files:
                # The next try goes without files, in case they were all that was wrong.
                self.access = replace(self.access, attach=False)
            raise

    async def _request(self, request: Coroutine[Any, Any, T], card: Card | None = None) -> T:
        # Never cancelled: discord.py would then stay for good in a global 429 that it sleeps on.
        task = asyncio.create_task(request)
        await asyncio.wait([task], timeout=patience(card))
        try:
            if not task.done():
                task.add_done_callback(self._ended_late)
                raise TimeoutError
            return task.result()
        except FAULTS as error:
            failed = Failed(error)
        log.warning("Discord refused a request in channel %s: %s", self._channel.id, failed)
        if failed.status in (401, 403, 429):
            self.budget.note_refusal()
        if failed.code == _UNKNOWN_CHANNEL:
            self.access = NO_ACCESS
        elif failed.fault is Fault.FORBIDDEN:
            self._consult_gateway()
        raise failed

    def _ended_late(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and not task.exception():
            self.on_late_answer()

    def _consult_gateway(self) -> None:
        """If the permissions that the gateway has told of explain a refusal, stop trying."""
        channel = self._client.get_channel(self._channel.id)
        if isinstance(channel, discord.abc.GuildChannel) and (me := channel.guild.me):
            told = Access.of(channel.permissions_for(me), channel.type)
            if self.access.kind is None and told != Access(kind=told.kind):
                self.access = told
