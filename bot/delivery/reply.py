"""A reply answers one interaction in time, and never in public by accident."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord
from msgspec.structs import replace

from bot.delivery import discord_format
from bot.delivery.sending.access import Access
from bot.delivery.sending.attachments import Attachments, uploads
from bot.delivery.sending.tokens import Token, by_token
from bot.delivery.sending.transport import FAULTS as FAULTS
from bot.delivery.sending.transport import Failed, Fault
from bot.render.card import Card, Modal, headed, plain

T = TypeVar("T")

# Discord allows 3 seconds, the trip there and back included.
PATIENCE = 1.8
_ACKNOWLEDGED_ALREADY = 40060
_MESSAGE_REFUSED = (400, 403, 413)
_FILLER = headed(plain("The result follows."))

# These tasks hold private replies until Discord's limits allow them.
waiting: set[asyncio.Task[None]] = set()


class Reply:
    """A reply sends its first message as the interaction's response, and the rest as follow-ups.

    Who may see a reply isn't known until the action is resolved, so a reply that runs late is
    deferred privately. A reply with files is deferred once its audience is known, as an upload
    takes time. Deferring a command leaves a placeholder, which is only ever filled with a message
    for its own audience.
    """

    def __init__(self, interaction: discord.Interaction, attachments: Attachments) -> None:
        self._interaction = interaction
        self._token = Token(interaction, attachments)
        # `message` is the message that was clicked, and `clicked` is its id if it is public.
        self.message = message = interaction.message
        self.clicked = message.id if message and not message.flags.ephemeral else None
        self._acknowledged = False
        self._expired = False
        # This is true if the token's first message is private. Follow-ups show as replies to it.
        self._private = self.in_dialog
        self._placeholder = False
        self._held: deque[Callable[[], Awaitable[None]]] = deque()
        self._deferring: asyncio.Task[None] | None = None
        self._watchdog = asyncio.get_running_loop().call_later(PATIENCE, self._run_late)
        self.answered = False

    @property
    def in_dialog(self) -> bool:
        """Return whether the click came from a private message, which the answer replaces."""
        return self.message is not None and self.clicked is None

    @property
    def access(self) -> Access:
        channel, can = self._interaction.channel, self._interaction.app_permissions
        locked = isinstance(channel, discord.Thread) and channel.locked and not can.manage_threads
        return Access.of(can, channel.type if channel else None, locked)

    @property
    def may_be_public(self) -> bool:
        """Return whether this reply can still carry a public message.

        After a private message it can't, as others would see a reply to a deleted message.
        """
        return not (self._private or self._expired)

    @property
    def token(self) -> Token | None:
        """Return the token for more public messages, once there has been a public answer."""
        usable = self._acknowledged and self.may_be_public and not self._placeholder
        return self._token if usable else None

    @property
    def private_token(self) -> Token:
        """Return the token, for a caller that answers in private first and stays private."""
        return self._token

    @property
    def unfilled(self) -> int | None:
        """Return the id of a public placeholder that is still up, if there is one."""
        up = self._placeholder and not (self._private or self._held)
        return self._token.original if up else None

    def close(self) -> None:
        self._watchdog.cancel()

    async def private(self, card: Card) -> None:
        """Show a card to the caller alone, or else to nobody. At a rate limit, send it later."""
        if self.in_dialog and await self._may_respond(card, private=True):
            with suppress(Failed):
                return await self.update(card)
        with suppress(Failed):
            if await self._may_respond(card, private=True):
                self._private = True
                await self._acknowledge(self._token.respond(card, private=True))
                return None
        replaces = self.in_dialog and not self.answered and self._deferring is not None
        send, self.answered = partial(self._send_private, card, replaces), True
        if self._held or not await _is_over(send):
            self._hold(send)
        return None

    async def _send_private(self, card: Card, replaces_dialog: bool) -> None:
        if replaces_dialog:
            try:
                return await self._fill(card)
            except Failed as failed:
                if failed.wait:
                    raise
        exposed = self._placeholder and not self._private
        if exposed:
            # The next message would fill the placeholder, in public whatever its flags say.
            await self._fill(_FILLER)
        try:
            await (self._fill(card) if self._placeholder else self._follow_up(card, private=True))
        finally:
            if exposed:
                self._hold(self._delete)
        return None

    def dismiss(self) -> None:
        """If nothing has been said, delete the placeholder, or the dialog that was acted on."""
        if not (self.answered or self._expired) and (self.in_dialog or self._placeholder):
            self._hold(self._delete)
        self.answered = True

    async def _delete(self) -> None:
        await self._token.delete(self._token.original, private=True)

    def _hold(self, request: Callable[[], Awaitable[None]]) -> None:
        """Queue a request for a background task, since the caller may hold a channel's lock."""
        self._held.append(request)
        if len(self._held) == 1:
            waiting.add(task := asyncio.create_task(self._send_held()))
            task.add_done_callback(waiting.discard)

    async def _send_held(self) -> None:
        while self._held and self._token.live:
            if wait := self._token.allowance.wait(private=True):
                await asyncio.sleep(wait)
            elif await _is_over(self._held[0]):
                self._held.popleft()

    def can_carry(self, card: Card) -> bool:
        """Return whether this reply can send a public card now, with its ping and pictures."""
        if not (self._acknowledged or uploads(card)):
            return True
        # Filling a placeholder is an edit, which notifies nobody.
        fills = self._placeholder or (self.message is None and not self._acknowledged)
        return self._token.has_room and not (card.ping and fills)

    async def public(self, card: Card) -> int:
        """Send a public card and return its message's id, or raise `Failed`.

        A card that `can_carry` refuses goes without its pictures, so that it needs no placeholder.
        """
        if bare := not (self._acknowledged or self.can_carry(card)):
            card = replace(card, picture=None, portrait="")
        may_respond = await self._may_respond(None if bare else card, private=False)
        if not self.may_be_public:
            raise _unusable()
        if may_respond:
            return await self._acknowledge(self._token.respond(card, private=False))
        if not self._placeholder:
            return await self._follow_up(card, private=False)
        if card.ping or not self._token.original:
            raise _unusable()
        await self._fill(card)
        return self._token.original

    async def update(self, card: Card) -> None:
        """Replace the message that was clicked with this card, or raise `Failed`."""
        if await self._may_respond(card, private=self.in_dialog):
            await self._acknowledge(self._token.update(card, private=self.in_dialog))
        elif self._deferring:
            await self._fill(card)
        else:
            raise _unusable()

    async def ignore(self) -> None:
        """Acknowledge the interaction, if still needed. A command gets a private placeholder."""
        self._watchdog.cancel()
        if self._deferring:
            await self._deferring
        if not self._acknowledged:
            self._run_late()
            await self._may_respond(None, private=True)

    async def form(self, modal: Modal) -> None:
        if not await self._may_respond(None, private=True):
            return await self.private(plain("I was too slow to open the form. Try once more."))
        self._private = True
        with suppress(Failed):
            shown = discord_format.modal(modal)
            await self._acknowledge(by_token(self._interaction.response.send_modal(shown)))
        return None

    def _run_late(self) -> None:
        self._deferring = asyncio.create_task(self._defer(private=True))

    async def _defer(self, *, private: bool) -> None:
        # For a button or picker, deferring is silent and leaves no placeholder.
        is_command = self.message is None
        if is_command:
            # These are set first, since the request may go through and yet seem to fail.
            self._placeholder, self._private = True, private
        with suppress(Failed):
            token = self._token
            await self._acknowledge(token.defer(private=private) if is_command else token.ignore())
        self.answered = False
        self._placeholder &= self._acknowledged

    async def _may_respond(self, card: Card | None, *, private: bool) -> bool:
        """Return whether the response is still to be made. Defer it first if `card` has files."""
        self._watchdog.cancel()
        if not (self._acknowledged or self._deferring) and card and uploads(card):
            self._deferring = asyncio.create_task(self._defer(private=private))
        if self._deferring:
            await self._deferring
        return not self._acknowledged

    async def _acknowledge(self, response: Awaitable[T]) -> T:
        self._acknowledged = True
        try:
            result = await response
        except Failed as failed:
            if failed.code == _ACKNOWLEDGED_ALREADY:
                # A response exists already. Follow-ups work, but who sees it is unknown.
                self._private |= not self._placeholder
                failed.fault = Fault.PASSING
            elif failed.status in _MESSAGE_REFUSED or failed.too_old or failed.fault is Fault.GONE:
                # Only this message was refused, as by AutoMod, so another may pass.
                self._acknowledged = False
            else:
                self._expired = True
            raise
        self.answered = True
        return result

    async def _fill(self, card: Card) -> None:
        if self._expired:
            raise _unusable()
        await self._token.edit(self._token.original, card, private=self._private)
        self.answered, self._placeholder = True, False

    async def _follow_up(self, card: Card, *, private: bool) -> int:
        if self._expired or not self._acknowledged:
            raise _unusable()
        sent = await self._token.post(card, private=private)
        self.answered = True
        return sent


async def _is_over(request: Callable[[], Awaitable[None]]) -> bool:
    """Make a request, and return False only if a limit calls for another try."""
    try:
        await request()
    except Failed as failed:
        return not failed.wait
    return True


def _unusable() -> Failed:
    failed = Failed(RuntimeError("The interaction can't carry this"))
    failed.fault = Fault.FORBIDDEN
    return failed
