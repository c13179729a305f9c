"""This module makes requests with an interaction's token, which are outside the global limit.

They go to discord.py's webhook adapter directly. Its public methods build a `Message` of every
answer, of which only the id is needed, and would keep the whole interaction in memory.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import Route, handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.delivery import discord_format
from bot.delivery.sending.allowance import Allowance
from bot.delivery.sending.attachments import Attachments
from bot.delivery.sending.transport import (
    FAULTS,
    Failed,
    even_without_files,
    now,
    patience,
    raise_if_too_old,
)
from bot.render.card import Card

log = logging.getLogger(__name__)

T = TypeVar("T")

# Discord allows a token 15 minutes.
TOKEN_SECONDS = 14 * 60

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_PRIVATE = {"flags": discord.MessageFlags(ephemeral=True)}
_MESSAGE = discord.InteractionResponseType.channel_message.value
_UPDATE = discord.InteractionResponseType.message_update.value
_THINK = discord.InteractionResponseType.deferred_channel_message.value
_SILENT = discord.InteractionResponseType.deferred_message_update.value
_WITH_RESPONSE = {"with_response": "1"}
# `by_token` limits a whole request, so aiohttp needs a timer only while it connects.
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=30)


async def by_token(request: Awaitable[T], card: Card | None = None) -> T:
    """Return a request's result, or raise `Failed` if it fails or takes too long."""
    try:
        async with asyncio.timeout(patience(card)):
            return await request
    except FAULTS as error:
        failed = Failed(error)
        log.warning("Discord refused a reply: %s", failed)
        raise failed from None


class Token:
    """A token responds to one interaction, and then posts, edits and deletes its follow-ups.

    A request that fails raises `Failed`. At a rate limit it doesn't sleep, but sets `Failed.wait`.
    """

    def __init__(self, interaction: discord.Interaction, attachments: Attachments) -> None:
        self._attachments = attachments
        self._interaction_id = interaction.id
        self._webhook = interaction.application_id, interaction.token
        self._session = interaction._session
        self.allowance = Allowance(interaction.channel_id)
        self._may_attach = interaction.app_permissions.attach_files
        self._expires = now() + TOKEN_SECONDS
        # This is the id of the response, or else of the message that was clicked.
        self.original = interaction.message.id if interaction.message else None

    @property
    def live(self) -> bool:
        return now() < self._expires

    @property
    def has_room(self) -> bool:
        """Return whether the allowance has room to post, edit or delete a public message."""
        return not self.allowance.wait(private=False)

    def discard(self) -> None:
        self._expires = 0

    async def respond(self, card: Card, *, private: bool) -> int:
        def send(whole: Card) -> Awaitable[Any]:
            return self._call_back(_MESSAGE, _message(whole, private), _WITH_RESPONSE)

        response = await self._carry(card, send, private)
        self.original = int(response["interaction"]["response_message_id"])
        return self.original

    async def defer(self, *, private: bool) -> None:
        """Respond to a command with a placeholder."""
        response = await self._call_back(_THINK, _PRIVATE if private else {}, _WITH_RESPONSE)
        self.original = int(response["interaction"]["response_message_id"])

    async def ignore(self) -> None:
        """Respond to a click with nothing."""
        await self._call_back(_SILENT, {})

    async def update(self, card: Card, *, private: bool) -> None:
        """Respond by changing the message that was clicked."""
        await self._carry(
            card, lambda it: self._call_back(_UPDATE, discord_format.edit(it)), private
        )

    async def post(self, card: Card, *, private: bool = False) -> int:
        return await self._carry(card, lambda whole: self._follow_up(whole, private), private)

    async def edit(self, message: int | None, card: Card, *, private: bool = False) -> None:
        await self._carry(card, lambda whole: self._edit(message, whole, private), private)

    async def edit_whole(self, message: int | None, card: Card) -> Any:
        """Edit a private message, never without the card's files, and return Discord's copy."""
        return await self._edit(message, card, private=True)

    async def delete(self, message: int | None, *, private: bool = False) -> None:
        adapter, session = async_context.get(), self._counted(private)
        if message == self.original:
            request = adapter.delete_original_interaction_response(*self._webhook, session=session)
        else:
            assert message
            request = adapter.delete_webhook_message(*self._webhook, message, session=session)
        await by_token(request)

    async def _edit(self, message: int | None, card: Card, private: bool) -> Any:
        adapter, body = async_context.get(), self._body(discord_format.edit(card), private)
        if message == self.original:
            request = adapter.edit_original_interaction_response(*self._webhook, **body)
        else:
            assert message
            request = adapter.edit_webhook_message(
                *self._webhook, message, with_components=True, **body
            )
        return await by_token(request, card)

    async def _carry(self, card: Card, send: Callable[[Card], Awaitable[T]], private: bool) -> T:
        whole = await self._attachments.add(card, may_attach=self._may_attach, private=private)
        return await even_without_files(whole, send)

    def _body(self, payload: dict[str, Any], private: bool) -> dict[str, Any]:
        return {"session": self._counted(private), **handle_message_parameters(**payload)._asdict()}

    def _counted(self, private: bool) -> Any:
        """Return a session for the adapter, whose requests come out of the allowance."""
        request = partial(self.allowance.request, self._session, private, timeout=_TIMEOUT)
        return SimpleNamespace(request=request)

    def _uncounted(self, *args: Any, **kwargs: Any) -> Any:
        return self._session.request(
            *args, raise_for_status=raise_if_too_old, timeout=_TIMEOUT, **kwargs
        )

    async def _call_back(
        self, kind: int, payload: dict[str, Any], query: dict[str, str] | None = None
    ) -> Any:
        # The adapter's own method always asks for the whole message back.
        route = Route(
            "POST", _CALLBACK, webhook_id=self._interaction_id, webhook_token=self._webhook[1]
        )
        body = interaction_message_response_params(type=kind, **payload)._asdict()
        if kind in (_THINK, _SILENT):
            # A deferral takes none of a message's defaults.
            flags = {"data": {"flags": payload["flags"].value}} if payload else {}
            body["payload"] = {"type": kind, **flags}
        session: Any = SimpleNamespace(request=self._uncounted)
        return await by_token(async_context.get().request(route, session, params=query, **body))

    async def _follow_up(self, card: Card, private: bool) -> int:
        body = self._body(_message(card, private), private)
        request = async_context.get().execute_webhook(
            *self._webhook, wait=True, with_components=True, **body
        )
        sent = await by_token(request, card)
        assert sent
        return int(sent["id"])


def _message(card: Card, private: bool) -> dict[str, Any]:
    return discord_format.message(card) | (_PRIVATE if private else {})
