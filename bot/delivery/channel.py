"""One channel's messages: the reply first, and every other edit afterwards, coalesced."""

import asyncio
import logging

import discord
import msgspec

from bot.combat.views.table_view import View
from bot.delivery import discord_format
from bot.delivery.layout import Layout, PostedMessages, Send
from bot.delivery.reply import FAULTS, Reply
from bot.delivery.tracker import Tracker
from bot.render import story
from bot.render.card import Card, Tone, plain
from bot.service.tables import Outcome
from bot.store.database import Unavailable
from bot.store.store import Store

log = logging.getLogger(__name__)

_UNSEEN = "That is done and saved, but Discord refused my message. /combat status shows it."


class Channel:
    def __init__(self, channel: discord.PartialMessageable, store: Store) -> None:
        self._channel = channel
        self._store = store
        self._posted: PostedMessages | None = None
        self._saved = b"{}"
        # Outcomes are told in the order they were committed.
        self._telling = asyncio.Lock()
        self._edits: dict[int, Card] = {}
        self._editing: int | None = None
        self._view: View | None = None
        self._gm: Reply | None = None
        self._tracker = Tracker(channel)
        self.catching_up: asyncio.Task[None] | None = None

    @property
    def idle(self) -> bool:
        return not self._telling.locked() and self.catching_up is None

    async def tell(self, outcome: Outcome, reply: Reply | None) -> None:
        """Send an outcome's new messages, through `reply` if given, and schedule its edits."""
        async with self._telling:
            posted = await self.posted()
            if reply:
                self._tracker.note_permissions(reply)
                self._gm = reply if outcome.caller.gm else self._gm
            on_card = reply and any(p.message == reply.clicked for p in posted.posts.values())
            can_edit = reply is None or reply.permissions.view_channel
            layout = Layout(posted, outcome, bool(reply and not on_card), can_edit).plan()
            try:
                await self._deliver(layout, reply)
            finally:
                self._edits |= layout.edits if can_edit else {}
                self._view = outcome.view
                self.catching_up = self.catching_up or asyncio.create_task(self._catch_up(posted))

    async def _deliver(self, layout: Layout, reply: Reply | None) -> None:
        private_reply = layout.outcome.private_reply
        if reply:
            await self._open(layout, reply)
        sent = [
            await self._send(layout.posted, send, reply, private_reply) for send in layout.sends
        ]
        if reply and not all(sent):
            await reply.private(plain(_UNSEEN, Tone.HARM))
        elif reply and not reply.answered:
            await reply.private(plain("Done."))

    async def _open(self, layout: Layout, reply: Reply) -> None:
        """Answer with what only the caller may see, or else with the card they clicked."""
        outcome = layout.outcome
        cards = story.private_cards(
            outcome.records, outcome.private_events, outcome.caller, outcome.view.people
        )
        if cards or outcome.private_reply or reply.in_dialog:
            for card in cards or [plain("Done.")]:
                await reply.private(card)
        elif reply.clicked in layout.edits:
            clicked = reply.clicked
            self._edits.pop(clicked, None)
            overtaken = self._editing == clicked
            # An older edit that is still on its way would land on top, so then it is made again.
            if await reply.update(layout.edits[clicked]) and not overtaken:
                del layout.edits[clicked]

    async def _send(
        self, posted: PostedMessages, send: Send, reply: Reply | None, private_reply: bool
    ) -> bool:
        if private_reply and self._tracker.may_post:
            message = await self._post(send.card) or (reply and await reply.public(send.card))
        else:
            message = (reply and await reply.public(send.card)) or await self._post(send.card)
        if message and send.post:
            send.post.message = message
            posted.posts[send.key] = send.post
        return bool(message)

    async def _post(self, card: Card) -> int | None:
        try:
            return (await self._channel.send(**discord_format.message(card))).id
        except FAULTS as fault:
            log.warning("Discord refused a card in channel %s: %s", self._channel.id, fault)
            return None

    async def _catch_up(self, posted: PostedMessages) -> None:
        """Make the edits and draw the tracker, until none is due. Changes meanwhile are merged."""
        try:
            while self._view:
                self._note(posted)
                while self._edits:
                    await self._edit(posted, next(iter(self._edits)))
                view, self._view = self._view, None
                await self._tracker.draw(posted, view)
                gm, self._gm = self._gm, None
                if gm and self._tracker.trouble and not posted.warned:
                    posted.warned = True
                    await gm.private(plain(self._tracker.trouble, Tone.ASKING))
                self._note(posted)
                if not self._view:
                    await self._save()
        except Exception:
            log.exception("Updating channel %s failed", self._channel.id)
        finally:
            self.catching_up = None

    async def _edit(self, posted: PostedMessages, message: int) -> None:
        card, self._editing = self._edits.pop(message), message
        try:
            await self._channel.get_partial_message(message).edit(**discord_format.edit(card))
        except FAULTS as fault:
            log.warning("Discord refused an edit in channel %s: %s", self._channel.id, fault)
            # What it tells may be told nowhere else, so it is posted anew.
            lost = isinstance(fault, discord.Forbidden) or (
                isinstance(fault, discord.NotFound) and not card.rows
            )
            anew = None if lost else await self._post(self._edits.pop(message, card))
            for key, post in list(posted.posts.items()):
                if post.message == message and anew:
                    post.message = anew
                elif post.message == message:
                    del posted.posts[key]
        finally:
            self._editing = None

    async def posted(self) -> PostedMessages:
        """What is up in this channel. Blank if it can't be loaded: cards are then reposted."""
        if self._posted is None:
            stored = PostedMessages()
            try:
                self._saved = await self._store.posted(self._channel.id) or self._saved
                stored = msgspec.json.decode(self._saved, type=PostedMessages)
            except (Unavailable, msgspec.DecodeError) as error:
                log.warning(
                    "Channel %s's message positions can't be read: %s", self._channel.id, error
                )
            self._posted = self._posted or stored
        return self._posted

    async def invalidate(self, message: int | None = None) -> None:
        """Have a card, or else the tracker, drawn again with the next outcome, changed or not."""
        if message is None:
            self._tracker.invalidate()
        for post in (await self.posted()).posts.values():
            if post.message == message:
                post.drawn = 0

    def _note(self, posted: PostedMessages) -> None:
        if (encoded := msgspec.json.encode(posted)) != self._saved:
            self._saved = encoded
            self._store.journal.note_posted(self._channel.id, encoded)

    async def _save(self) -> None:
        """A failure is only logged: it costs a card posted twice, and nothing of the game."""
        try:
            await self._store.journal.save_posted()
        except Unavailable as error:
            log.warning(
                "Channel %s's message positions can't be saved: %s", self._channel.id, error
            )
