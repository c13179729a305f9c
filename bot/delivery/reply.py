"""Answering one interaction: in time, and never in public by accident."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import discord
from msgspec.structs import replace

from bot.delivery import discord_format
from bot.delivery.access import Access
from bot.delivery.transport import FAULTS as FAULTS
from bot.delivery.transport import Failed, Fault, Token, by_token
from bot.render.card import Card, Modal, plain

# Discord allows 3 seconds, the trip there and back included.
PATIENCE = 1.8
_ACKNOWLEDGED_ALREADY = 40060
_MESSAGE_REFUSED = (400, 403, 413)


class Reply:
    """The first message is the response, and later ones follow it up.

    Who may see a reply isn't known until the action is resolved. So one that runs late is deferred
    privately. One with files is deferred once its audience is known, as an upload takes time.
    A placeholder is only ever filled with a message for its own audience.
    """

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._acknowledged = False
        self._expired = False
        # Whether the response is a private message. Follow-ups show as replies to it.
        self._private = self.in_dialog
        self._placeholder = False
        # The message that the token knows as its original.
        self._original = self.clicked
        self._token: Token | None = None
        self._deferring: asyncio.Task[None] | None = None
        self._watchdog = asyncio.get_running_loop().call_later(PATIENCE, self._run_late)
        self.answered = False

    @property
    def message(self) -> discord.Message | None:
        """The message whose button this was."""
        return self._interaction.message

    @property
    def clicked(self) -> int | None:
        """The id of that message, if it is public."""
        message = self._interaction.message
        return message.id if message and not message.flags.ephemeral else None

    @property
    def in_dialog(self) -> bool:
        """Whether this came from a private message, which the answer then replaces."""
        return self._interaction.message is not None and self.clicked is None

    @property
    def access(self) -> Access:
        channel = self._interaction.channel
        return Access.of(self._interaction.app_permissions, channel.type if channel else None)

    @property
    def may_be_public(self) -> bool:
        """A public reply to a private message would show as a reply to one that was deleted."""
        return not (self._private or self._expired)

    @property
    def token(self) -> Token | None:
        """For more public messages, once there has been a public answer."""
        if not self._token and self._acknowledged and self.may_be_public and not self._placeholder:
            self._token = Token(self._interaction, self._original)
        return self._token

    def close(self) -> None:
        self._watchdog.cancel()

    async def private(self, card: Card) -> None:
        """Show a card to the caller alone, or else to nobody."""
        if self.in_dialog and not self.answered:
            with suppress(Failed):
                return await self.update(card)
        with suppress(Failed):
            if await self._may_respond(card, private=True):
                return await self._respond_privately(card)
        with suppress(Failed):
            if self._placeholder and not self._private:
                # The next message would fill it, and in public whatever its flags say.
                await self._fill(plain("Done."))
            if self._placeholder:
                return await self._fill(card)
            await self._follow_up(card, ephemeral=True)
        return None

    async def public(self, card: Card) -> int:
        """Return the new message's id. Raises `Failed` if it can't be sent this way."""
        if await self._may_respond(card, private=False) and self.may_be_public:
            sent = self._interaction.response.send_message(**await self._payload(card))
            response = await self._acknowledge(sent)
            self.answered, self._original = True, response.message_id
            return int(response.message_id)
        if not self.may_be_public:
            raise _unusable()
        if not (self._placeholder and self._original):
            return await self._follow_up(card, ephemeral=False)
        await self._fill(replace(card, ping=()))
        if card.ping:
            # Filling a placeholder is an edit, which notifies nobody.
            with suppress(Failed):
                await by_token(self._interaction.followup.send(**discord_format.ping(card)))
        return self._original

    async def update(self, card: Card) -> None:
        """Change the message that was clicked. Raises `Failed`."""
        if await self._may_respond(card, private=self.in_dialog):
            payload = await self._payload(card, editing=True)
            await self._acknowledge(self._interaction.response.edit_message(**payload))
            self.answered = True
        elif self._deferring:
            await self._fill(card)
        else:
            raise _unusable()

    async def form(self, modal: Modal) -> None:
        if not await self._may_respond(None, private=True):
            return await self.private(plain("I was too slow to open the form. Try once more."))
        self.answered = self._private = True
        with suppress(Failed):
            shown = discord_format.modal(modal)
            await self._acknowledge(self._interaction.response.send_modal(shown))
        return None

    async def _payload(
        self, card: Card, *, editing: bool = False, private: bool = False
    ) -> dict[str, Any]:
        # A private reply needs no permission, and an export is nothing without its file.
        may_attach = private or self._private or self._interaction.app_permissions.attach_files
        return await discord_format.payload(card, editing=editing, may_attach=may_attach)

    def _run_late(self) -> None:
        self._deferring = asyncio.create_task(self._defer(private=True))

    async def _defer(self, *, private: bool) -> None:
        # On a component this is silent, and leaves no placeholder.
        is_command = self._interaction.message is None
        with suppress(Failed):
            deferral = self._interaction.response.defer(ephemeral=private, thinking=is_command)
            if is_command:
                # Even if this seems to fail: it may have gone through.
                self._placeholder, self._private = True, private
            response = await self._acknowledge(deferral)
            if is_command:
                self._original = response.message_id
        self._placeholder &= self._acknowledged

    async def _may_respond(self, card: Card | None, *, private: bool) -> bool:
        """Whether the response is still to be made, and `card` can be it."""
        self._watchdog.cancel()
        if not (self._acknowledged or self._deferring) and card and discord_format.uploads(card):
            self._deferring = asyncio.create_task(self._defer(private=private))
        if self._deferring:
            await self._deferring
        return not self._acknowledged

    async def _respond_privately(self, card: Card) -> None:
        payload = await self._payload(card, private=True)
        self._private = True
        await self._acknowledge(self._interaction.response.send_message(**payload, ephemeral=True))
        self.answered = True

    async def _acknowledge(self, response: Awaitable[Any]) -> Any:
        self._acknowledged = True
        try:
            return await by_token(response)
        except Failed as failed:
            if failed.code == _ACKNOWLEDGED_ALREADY:
                # Delivered twice, or repeated. It can be followed up, but who sees the response?
                self._private |= not self._placeholder
                failed.fault = Fault.PASSING
            elif failed.status in _MESSAGE_REFUSED:
                self._acknowledged = False  # Such as by AutoMod. Another message may pass.
            else:
                self._expired = True
            raise

    async def _fill(self, card: Card) -> None:
        if self._expired:
            raise _unusable()
        payload = await self._payload(card, editing=True)
        await by_token(self._interaction.edit_original_response(**payload), card)
        self.answered, self._placeholder = True, False

    async def _follow_up(self, card: Card, *, ephemeral: bool) -> int:
        if self._expired or not self._acknowledged:
            raise _unusable()
        payload = await self._payload(card, private=ephemeral)
        followup = self._interaction.followup
        sent = await by_token(followup.send(**payload, ephemeral=ephemeral, wait=True), card)
        self.answered = True
        return int(sent.id)


def _unusable() -> Failed:
    failed = Failed(RuntimeError("The interaction can't carry this"))
    failed.fault = Fault.FORBIDDEN
    return failed
