"""Requests with an interaction's token, which are outside the global limit.

They go to discord.py's webhook adapter directly. Its public methods build a `Message` of every
answer, of which only the id is needed, and would keep the whole interaction in memory.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import discord
from discord.http import Route, handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.delivery import discord_format
from bot.delivery.sending.attachments import Attachments
from bot.delivery.sending.transport import FAULTS, Failed, even_without_files, now, patience
from bot.render.card import Card

log = logging.getLogger(__name__)

T = TypeVar("T")

# Discord allows 15 minutes.
TOKEN_SECONDS = 14 * 60

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_PRIVATE = {"flags": discord.MessageFlags(ephemeral=True)}
_MESSAGE = discord.InteractionResponseType.channel_message.value
_UPDATE = discord.InteractionResponseType.message_update.value


async def by_token(request: Awaitable[T], card: Card | None = None) -> T:
    """Wait for a request, for a while. Raises `Failed`."""
    try:
        async with asyncio.timeout(patience(card)):
            return await request
    except FAULTS as error:
        failed = Failed(error)
        log.warning("Discord refused a reply: %s", failed)
        raise failed from None


class Token:
    """Each method raises `Failed`."""

    def __init__(self, interaction: discord.Interaction, attachments: Attachments) -> None:
        self._attachments = attachments
        self._interaction_id = interaction.id
        self._webhook = interaction.application_id, interaction.token
        self._session = interaction._session
        self._may_attach = interaction.app_permissions.attach_files
        self._expires = now() + TOKEN_SECONDS
        # The response, or else the message that was clicked.
        self.original = interaction.message.id if interaction.message else None

    @property
    def live(self) -> bool:
        return now() < self._expires

    def discard(self) -> None:
        self._expires = 0

    async def respond(self, card: Card, *, private: bool) -> int:
        def send(whole: Card) -> Awaitable[Any]:
            return self._call_back(_MESSAGE, _message(whole, private), {"with_response": "1"})

        response = await self._carry(card, send, private)
        self.original = int(response["interaction"]["response_message_id"])
        return self.original

    async def update(self, card: Card, *, private: bool) -> None:
        """Respond by changing the message that was clicked."""
        await self._carry(
            card, lambda it: self._call_back(_UPDATE, discord_format.edit(it)), private
        )

    async def post(self, card: Card, *, private: bool = False) -> int:
        return await self._carry(
            card, lambda it: self._follow_up(_message(it, private), it), private
        )

    async def ping(self, card: Card) -> None:
        """Post a card's ping with no card."""
        await self._follow_up(discord_format.ping(card), None)

    async def edit(self, message: int | None, card: Card, *, private: bool = False) -> None:
        await self._carry(card, lambda whole: self._edit(message, whole), private)

    async def _edit(self, message: int | None, card: Card) -> None:
        adapter, body = async_context.get(), self._body(discord_format.edit(card))
        if message == self.original:
            request = adapter.edit_original_interaction_response(*self._webhook, **body)
        else:
            assert message
            request = adapter.edit_webhook_message(
                *self._webhook, message, with_components=True, **body
            )
        await by_token(request, card)

    async def _carry(self, card: Card, send: Callable[[Card], Awaitable[T]], private: bool) -> T:
        whole = await self._attachments.add(card, may_attach=self._may_attach, private=private)
        return await even_without_files(whole, send)

    def _body(self, payload: dict[str, Any]) -> dict[str, Any]:
        return {"session": self._session, **handle_message_parameters(**payload)._asdict()}

    async def _call_back(
        self, kind: int, payload: dict[str, Any], query: dict[str, str] | None = None
    ) -> Any:
        # The adapter's own method always asks for the whole message back.
        route = Route(
            "POST", _CALLBACK, webhook_id=self._interaction_id, webhook_token=self._webhook[1]
        )
        body = interaction_message_response_params(type=kind, **payload)._asdict()
        return await by_token(
            async_context.get().request(route, self._session, params=query, **body)
        )

    async def _follow_up(self, payload: dict[str, Any], card: Card | None) -> int:
        request = async_context.get().execute_webhook(
            *self._webhook, wait=True, with_components=True, **self._body(payload)
        )
        sent = await by_token(request, card)
        assert sent
        return int(sent["id"])


def _message(card: Card, private: bool) -> dict[str, Any]:
    return discord_format.message(card) | (_PRIVATE if private else {})
