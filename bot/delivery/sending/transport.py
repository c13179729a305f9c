"""This module makes requests with the bot's own token, and sorts the ways in which any fails."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from dataclasses import replace
from enum import Enum, auto
from time import perf_counter
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import Route, handle_message_parameters, json_or_text

from bot.delivery import discord_format
from bot.delivery.sending.access import NO_ACCESS, Access
from bot.delivery.sending.attachments import Attachments, is_picture, lighter
from bot.delivery.sending.budget import Budget
from bot.render.card import Card
from bot.store.store import Place

log = logging.getLogger(__name__)

T = TypeVar("T")

FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError, discord.RateLimited)
# A request gets this long. discord.py would repeat some for 25 seconds, and aiohttp wait 300.
REQUEST_SECONDS = 8
PICTURE_SECONDS = 10
UPLOAD_SECONDS = 60
MESSAGES_READ = 50
# Discord gives at most this many messages in one request.
_PAGE = 100
# The notice of a pin is looked for among this many of the latest messages.
_SINCE_PIN = 10

_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008
_ARCHIVED, _LOCKED = 50083, 160005
_TOO_OLD_TO_EDIT = 30046


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Fault(Enum):
    """A fault says what kind of failure a request met, and so whether to try it again."""

    # The message has been deleted.
    GONE = auto()
    # This request will never pass: AutoMod, too large, too old to edit, or the pins are full.
    REJECTED = auto()
    # No request will pass until someone changes a permission or opens the thread.
    FORBIDDEN = auto()
    # Discord or the network has failed for now. The request may even have taken effect.
    PASSING = auto()


class Failed(Exception):
    """This exception stands for any failed request to Discord, by channel or by token."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(str(error) or type(error).__name__)
        self.status, self.code = getattr(error, "status", 0), getattr(error, "code", 0)
        # Discord has asked for this many seconds before the next try.
        self.wait: float = getattr(error, "retry_after", 0)
        self.unanswered = isinstance(error, TimeoutError)
        self.archived = self.code == _ARCHIVED
        self.too_old = self.code == _TOO_OLD_TO_EDIT
        if self.code == _UNKNOWN_MESSAGE:
            self.fault = Fault.GONE
        elif self.status in (401, 403, 404) or self.code in (_ARCHIVED, _LOCKED):
            self.fault = Fault.FORBIDDEN
        elif self.status in (400, 413) or self.too_old:
            self.fault = Fault.REJECTED
        else:
            self.fault = Fault.PASSING


async def raise_if_too_old(response: aiohttp.ClientResponse) -> None:
    """Raise error 30046, too old to edit. It comes as a 429, which discord.py would retry."""
    if response.status == 429:
        body = await json_or_text(response)
        if isinstance(body, dict) and body.get("code") == _TOO_OLD_TO_EDIT:
            raise discord.HTTPException(response, body)


def patience(card: Card | None) -> float:
    """Return how many seconds to wait for a request that carries `card` and its files."""
    if not (card and card.files):
        return REQUEST_SECONDS
    return PICTURE_SECONDS if all(map(is_picture, card.files)) else UPLOAD_SECONDS


async def even_without_files(card: Card, send: Callable[[Card], Awaitable[T]]) -> T:
    """Send a card. If its files may be why Discord refuses it or hangs, send it with fewer."""
    while True:
        try:
            return await send(card)
        except Failed as failed:
            refused = failed.fault is Fault.REJECTED and not failed.too_old
            if not (card.files and (refused or failed.unanswered)):
                raise
        card = lighter(card)


def new_nonce() -> int:
    return secrets.randbits(63)


class Transport:
    """A transport makes one channel's requests as the bot.

    The caller must hold a slot of `budget` for each request. One that fails raises `Failed`.
    """

    def __init__(
        self, client: discord.Client, place: Place, budget: Budget, attachments: Attachments
    ) -> None:
        self._attachments = attachments
        self._client = client
        self._channel = client.get_partial_messageable(place.channel, guild_id=place.guild)
        self.place = place
        self.budget = budget
        self.access = Access()
        # This counts the requests that Discord has accepted.
        self.passed = 0
        self._no_posts_until = 0.0
        # This is called when a request that timed out may have taken effect after all.
        self.on_late_answer: Callable[[], None] = lambda: None

    async def post(self, card: Card, nonce: int = 0, *, seconds: float = 0) -> discord.Message:
        """Post a card and return its message. Posts that share a `nonce` make only one message."""
        nonce = nonce or new_nonce()

        async def send(whole: Card) -> discord.Message:
            route = Route("POST", "/channels/{channel_id}/messages", channel_id=self._channel.id)
            message = discord_format.message(whole) | {"nonce": nonce}
            request = self._send(route, message, self._note_posts_left)
            sent = await self._request(request, whole, cancel=True, seconds=seconds)
            return self._client._connection.create_message(channel=self._channel, data=sent)

        return await self._carry(card, send)

    async def until_free_to_post(self) -> None:
        """Wait out the channel's limit on posts, which discord.py would do within `post`."""
        if (wait := self._no_posts_until - perf_counter()) > 0:
            await asyncio.sleep(wait)

    async def _note_posts_left(self, response: aiohttp.ClientResponse) -> None:
        # discord.py keeps back the answer to the last post that is allowed, until the reset.
        if response.headers.get("X-RateLimit-Remaining") in ("0", "1"):
            wait = float(response.headers.get("X-RateLimit-Reset-After", 0))
            self._no_posts_until = perf_counter() + wait

    async def edit(self, message: int, card: Card) -> None:
        async def send(whole: Card) -> None:
            request = self._patch(message, discord_format.edit(whole))
            try:
                # An upload that hangs would hold up the edit that goes without it.
                await self._request(request, whole, cancel=bool(whole.files))
            except Failed as failed:
                if failed.unanswered and whole.files:
                    self.on_late_answer()
                raise

        await self._carry(card, send)

    async def remove_buttons(self, message: int) -> bool:
        """Remove a message's buttons and nothing else, and return whether it is pinned."""
        changes = {"view": None, "allowed_mentions": discord.AllowedMentions.none()}
        return bool((await self._request(self._patch(message, changes)))["pinned"])

    async def _patch(self, message: int, changes: dict[str, Any]) -> Any:
        # `PartialMessage.edit` would build a `Message` of the answer, which nobody reads.
        path = "/channels/{channel_id}/messages/{message_id}"
        route = Route("PATCH", path, channel_id=self._channel.id, message_id=message)
        return await self._send(route, changes, raise_if_too_old)

    async def _send(
        self,
        route: Route,
        message: dict[str, Any],
        inspect: Callable[[aiohttp.ClientResponse], Awaitable[None]],
    ) -> Any:
        """Send a message's fields to a route. `inspect` sees each response before discord.py."""
        params = handle_message_parameters(**message)
        body: dict[str, Any] = {"json": params.payload}
        if params.files:
            body = {"files": params.files, "form": params.multipart}
        return await self._client.http.request(route, raise_for_status=inspect, **body)

    async def delete(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).delete())

    async def pin(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).pin())

    async def unpin(self, message: int) -> None:
        await self._request(self._channel.get_partial_message(message).unpin())

    async def fetch(self, message: int) -> discord.Message:
        return await self._request(self._channel.fetch_message(message))

    async def latest(self) -> list[discord.Message]:
        """Return the bot's own messages among the latest in the channel."""
        return await self._request(self._own(self._channel.history(limit=MESSAGES_READ)))

    async def after(self, message: int) -> tuple[list[discord.Message], int]:
        """Return the bot's own messages in the page after `message`, and where to read on.

        The second value is the last id of a full page, or 0 if the channel ends there.
        """

        async def read() -> list[discord.Message]:
            history = self._channel.history(limit=_PAGE, after=discord.Object(message))
            return [it async for it in history]

        page = await self._request(read())
        own = [it for it in page if it.author == self._client.user]
        return own, max(it.id for it in page) if len(page) == _PAGE else 0

    async def pin_notices(self) -> list[int]:
        """Return the "pinned a message" lines that the bot's own pins have just left."""
        own = await self._request(self._own(self._channel.history(limit=_SINCE_PIN)))
        return [it.id for it in own if it.type is discord.MessageType.pins_add]

    async def pins(self) -> list[discord.Message]:
        return await self._request(self._own(aiter(self._channel.pins(limit=MESSAGES_READ))))

    async def _own(self, messages: AsyncIterator[Any]) -> list[discord.Message]:
        return [it async for it in messages if it.author == self._client.user]

    async def _carry(self, card: Card, send: Callable[[Card], Awaitable[T]]) -> T:
        whole = await self._attachments.add(card, may_attach=self.access.attach)
        try:
            return await even_without_files(whole, send)
        except Failed as failed:
            if failed.fault is Fault.FORBIDDEN and whole.files:
                # The next try goes without files, in case they were all that was wrong.
                self.access = replace(self.access, attach=False)
            raise

    async def _request(
        self,
        request: Coroutine[Any, Any, T],
        card: Card | None = None,
        *,
        cancel: bool = False,
        seconds: float = 0,
    ) -> T:
        """Return a request's result, or raise `Failed` if it fails or takes too long.

        `seconds` overrides the usual `patience`. With `cancel`, a request that times out is
        cancelled, so that discord.py doesn't go on repeating it.
        """
        task = asyncio.create_task(request)
        await asyncio.wait([task], timeout=seconds or patience(card))
        try:
            if not task.done():
                task.add_done_callback(self._ended_late)
                if cancel and not self._globally_limited:
                    task.cancel()
                raise TimeoutError
            result = task.result()
            self.passed += 1
            return result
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

    @property
    def _globally_limited(self) -> bool:
        """Return whether a request is sleeping on a global 429.

        If that request is cancelled, discord.py never resumes.
        """
        over = getattr(self._client.http, "_global_over", None)
        return isinstance(over, asyncio.Event) and not over.is_set()

    def _ended_late(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled():
            # A request that has failed may have taken effect too.
            task.exception()
            self.on_late_answer()

    def _consult_gateway(self) -> None:
        """If the permissions that the gateway has told of explain a refusal, stop trying."""
        told = self.told_access()
        if self.access.kind is None and told != Access(kind=told.kind):
            self.access = told

    def told_access(self) -> Access:
        """Return the access that the gateway's permissions give, or full access if unknown."""
        channel = self._client.get_channel(self._channel.id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            # A thread has the permissions of the channel that it is in.
            holder = channel.parent if isinstance(channel, discord.Thread) else channel
            if holder and (me := channel.guild.me):
                return Access.of(holder.permissions_for(me), channel.type)
        return Access()
