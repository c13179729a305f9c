"""Answering one interaction: in time, and never in public by accident."""

import asyncio
import logging
from collections.abc import Awaitable

import aiohttp
import discord

from bot.delivery import discord_format
from bot.render.card import Card, Modal, plain

log = logging.getLogger(__name__)

# Discord allows 3 seconds, the trip there and back included.
PATIENCE = 1.8
FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError, discord.RateLimited)
_ACKNOWLEDGED_ALREADY = 40060
_MESSAGE_REFUSED = (400, 403, 413)


class Reply:
    """The first message is the response, and later ones follow it up.

    Who may see a reply isn't known until the action is resolved. So one that runs late is
    deferred privately, and its placeholder is only ever filled with a private message.
    """

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._acknowledged = False
        self._placeholder = False
        self._expired = False
        self._deferring: asyncio.Task[None] | None = None
        self._watchdog = asyncio.get_running_loop().call_later(PATIENCE, self._run_late)
        self.answered = False

    @property
    def clicked(self) -> int | None:
        """The public message whose button this was."""
        message = self._interaction.message
        return message.id if message and not message.flags.ephemeral else None

    @property
    def in_dialog(self) -> bool:
        """Whether this came from a private message, which the answer then replaces."""
        return self._interaction.message is not None and self.clicked is None

    @property
    def permissions(self) -> discord.Permissions:
        return self._interaction.app_permissions

    @property
    def in_thread(self) -> bool:
        return isinstance(self._interaction.channel, discord.Thread)

    def close(self) -> None:
        self._watchdog.cancel()

    def _run_late(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        # On a component this is silent, and leaves no placeholder.
        is_command = self._interaction.message is None
        deferral = self._interaction.response.defer(ephemeral=True, thinking=is_command)
        self._placeholder = await self._acknowledge(deferral) is not None and is_command

    async def _may_respond(self) -> bool:
        self._watchdog.cancel()
        if self._deferring:
            await self._deferring
        return not self._acknowledged

    async def _acknowledge(
        self, response: Awaitable[discord.InteractionCallbackResponse | None]
    ) -> discord.InteractionCallbackResponse | None:
        self._acknowledged = True
        try:
            return await response
        except FAULTS as fault:
            if getattr(fault, "code", 0) == _ACKNOWLEDGED_ALREADY:
                pass  # Delivered twice. It can still be followed up.
            elif getattr(fault, "status", 0) in _MESSAGE_REFUSED:
                self._acknowledged = False  # Such as by AutoMod. Another message may pass.
            else:
                self._expired = True
            log.warning("Discord refused a response: %s", fault)
            return None

    async def private(self, card: Card) -> None:
        if self.in_dialog and not self.answered and await self.update(card):
            return
        if await self._may_respond():
            sent = self._interaction.response.send_message(
                **discord_format.message(card), ephemeral=True
            )
            self.answered = await self._acknowledge(sent) is not None
            if self.answered:
                return
        if self._placeholder:
            self._placeholder = False
            await self._edit_original(card)
        else:
            await self._follow_up(card, ephemeral=True)

    async def public(self, card: Card) -> int | None:
        """Return the new message's id, or None if it couldn't be sent this way."""
        if await self._may_respond():
            sent = self._interaction.response.send_message(**discord_format.message(card))
            if response := await self._acknowledge(sent):
                self.answered = True
                return response.message_id
        if self._placeholder:
            await self.private(plain("Done."))
        return await self._follow_up(card, ephemeral=False)

    async def update(self, card: Card) -> bool:
        """Change the message that was clicked."""
        if await self._may_respond():
            response = await self._acknowledge(
                self._interaction.response.edit_message(**discord_format.edit(card))
            )
            self.answered = response is not None
            return self.answered
        return self._deferring is not None and await self._edit_original(card)

    async def form(self, modal: Modal) -> None:
        if await self._may_respond():
            await self._acknowledge(
                self._interaction.response.send_modal(discord_format.modal(modal))
            )
            self.answered = True
        else:
            await self.private(plain("I was too slow to open the form. Try once more."))

    async def _edit_original(self, card: Card) -> bool:
        try:
            if not self._expired:
                await self._interaction.edit_original_response(**discord_format.edit(card))
                self.answered = True
        except FAULTS as fault:
            log.warning("Discord refused an edit of a reply: %s", fault)
        return self.answered

    async def _follow_up(self, card: Card, *, ephemeral: bool) -> int | None:
        if self._expired or not self._acknowledged:
            return None
        try:
            followup = self._interaction.followup
            sent = await followup.send(
                **discord_format.message(card), ephemeral=ephemeral, wait=True
            )
        except FAULTS as fault:
            log.warning("Discord refused a follow-up: %s", fault)
            return None
        self.answered = True
        return int(sent.id)
