"""Keeping one pinned message current, and doing without it where Discord won't have it."""

import logging
from contextlib import suppress

import discord

from bot.combat.views.table_view import View
from bot.delivery import discord_format
from bot.delivery.layout import PostedMessages
from bot.delivery.reply import FAULTS, Reply
from bot.render import tracker
from bot.render.card import Card

log = logging.getLogger(__name__)

CANT_POST = (
    "I can't post the tracker here, so this fight runs on replies alone, and /combat status "
    "shows the state. To get the tracker, give me View Channel, Send Messages (in Threads), "
    "Embed Links and Pin Messages."
)
CANT_PIN = (
    "I can't pin the tracker here. It is still kept current, and /combat status shows the same. "
    "To have it pinned, give me Pin Messages, or make room among the pins."
)


class Tracker:
    def __init__(self, channel: discord.PartialMessageable) -> None:
        self._channel = channel
        self._drawn: Card | None = None
        self._may_pin = True
        # After a 403 it stops trying: enough of those get the host's address banned.
        self._forbidden = False
        self.may_post = True
        # What the GM should hear, if they haven't.
        self.trouble = ""

    def note_permissions(self, reply: Reply) -> None:
        can = reply.permissions
        sends = can.send_messages_in_threads if reply.in_thread else can.send_messages
        self.may_post = can.view_channel and sends and can.embed_links
        self._may_pin = can.pin_messages

    def invalidate(self) -> None:
        """Have the next `draw` edit or post the tracker, even if it seems current or forbidden."""
        self._drawn, self._forbidden = None, False

    async def draw(self, posted: PostedMessages, view: View) -> None:
        if view.phase is None:
            return await self._retire(posted, view)
        card = tracker.pinned(view)
        if posted.tracker and card == self._drawn:
            return None
        self._drawn = card
        if posted.tracker:
            old = self._channel.get_partial_message(posted.tracker)
            try:
                await old.edit(**discord_format.edit(card))
                return None
            except FAULTS as fault:
                # Deleted, too old to edit, or refused: a new one beats a stale one.
                posted.tracker = None
                if not isinstance(fault, discord.NotFound):
                    with suppress(*FAULTS):
                        await old.delete()
        return await self._post(posted, card)

    async def _post(self, posted: PostedMessages, card: Card) -> None:
        self.trouble = CANT_POST
        if self._forbidden or not self.may_post:
            return
        try:
            message = await self._channel.send(**discord_format.message(card))
            posted.tracker, self.trouble = message.id, CANT_PIN
            if self._may_pin:
                await message.pin()
                self.trouble, posted.warned = "", False
        except FAULTS as fault:
            self._forbidden = posted.tracker is None and isinstance(fault, discord.Forbidden)
            log.warning("Discord refused the tracker in channel %s: %s", self._channel.id, fault)

    async def _retire(self, posted: PostedMessages, view: View) -> None:
        self.invalidate()
        if posted.tracker:
            message, posted.tracker = self._channel.get_partial_message(posted.tracker), None
            try:
                await message.edit(**discord_format.edit(tracker.pinned(view)))
                if self._may_pin:
                    await message.unpin()
            except FAULTS:
                # It must not stay pinned, least of all out of date.
                with suppress(*FAULTS):
                    await message.delete()
