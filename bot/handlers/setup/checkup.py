"""/gm checkup tries each thing that a fight needs in this channel, and says what to grant."""

import logging
from collections.abc import Awaitable
from contextlib import suppress
from http import HTTPStatus
from typing import TypeVar

import discord
from cachetools import TTLCache

from bot import queries
from bot.delivery import discord_format
from bot.delivery.reply import FAULTS
from bot.handlers.context import RequestContext
from bot.handlers.setup import membership
from bot.handlers.setup.reply_trial import ReplyTrial
from bot.handlers.setup.results import Results, cause_of
from bot.refusal import Refusal
from bot.render.card import Card, File

log = logging.getLogger(__name__)

T = TypeVar("T")

# Enough refused requests get the host's address banned.
A_MINUTE = 10
_recent: TTLCache[tuple[discord.Client, int], int] = TTLCache(10_000, ttl=60)

_TESTING = "🔧 **Checking this channel**"
_TEST = "🔧 A test message from `/gm checkup`. It goes away in a moment."
_LOCKED = "This thread is locked or archived. Open it again, or give me **Manage Threads**."
_BY_CODE = {
    30003: "This channel's pins are full. Unpin something.",
    50083: _LOCKED,
    160005: _LOCKED,
    200000: "AutoMod blocked it. Exempt my role or this channel from that rule.",
}
_PRIVATE_THREAD = (
    "This is a private thread: mention me in it to add me, or give me **Manage Threads**."
)
_NO_PINS = "**Pinning:** a voice channel's chat has no pins. `/combat status` shows the tracker."


async def checkup(ctx: RequestContext, request: queries.Checkup) -> Card | None:
    here, guild = await ctx.look(), (ctx.interaction.client, ctx.origin.place.guild)
    if here.table.gms and not (here.is_gm or here.caller.manager):
        raise Refusal("Only this table's GM, or a member with Manage Channels, can do that.")
    if membership.is_missing(ctx.interaction):
        return membership.notice(ctx.interaction)
    if _recent.get(guild, 0) >= A_MINUTE:
        raise Refusal("That is a lot of checkups. Try again in a minute.")
    _recent[guild] = _recent.get(guild, 0) + 1
    results = Results()
    replies = ReplyTrial(ctx, results)
    await replies.begin()
    await _Trial(ctx.interaction, ctx.origin.place.channel, results).run()
    await replies.run()
    # Whatever has been granted since is put to use.
    await ctx.publisher.repair(ctx.origin.place, ctx.reply)
    report = results.report(ctx.interaction, ctx.tables.store.description)
    if not results.all_well:
        log.info("A checkup found a fault: %s", report.replace("\n", "; "))
    await replies.end(results.card(report))
    return None


class _Trial:
    """A trial posts to the channel, since a reply needs no permission and so proves nothing."""

    def __init__(self, interaction: discord.Interaction, channel: int, results: Results) -> None:
        self._channel = interaction.client.get_partial_messageable(channel)
        self._can = interaction.app_permissions
        self._kind = interaction.channel and interaction.channel.type
        self._thread = isinstance(interaction.channel, discord.Thread)
        self._voice = isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel)
        self._posted: list[discord.Message] = []
        self._results = results

    async def run(self) -> None:
        try:
            await self._try_each()
        finally:
            await self._clean_up()

    async def _try_each(self) -> None:
        send = "send_messages_in_threads" if self._thread else "send_messages"
        enter, later = ["view_channel"], ["attach_files", "read_message_history"]
        if self._voice:
            enter.append("connect")
        else:
            later.append("pin_messages")
        message = await self._try(
            "Posting", self._post(Card(_TEST, headline=_TESTING)), *enter, send, "embed_links"
        )
        if message is None:
            grant = self._grant(later)
            why = f"The rest of the channel can't be tried until I can post. {grant}".strip()
            self._results.skipped(
                "Editing", "Attaching files", "Reading my messages", "Pinning", why=why
            )
            return
        if not self._can.embed_links:
            # Discord may take the message and drop its embed, which is all of a card.
            self._results.failed("Showing cards", self._grant(["embed_links"]), "no permission")
        await self._try(
            "Editing",
            message.edit(**discord_format.edit(Card(f"{_TEST} ✓", headline=_TESTING))),
            *enter,
        )
        with_file = Card(_TEST, headline=_TESTING, files=[File("checkup.txt", b"A test file.\n")])
        await self._try("Attaching files", self._post(with_file), "attach_files")
        fetching = self._channel.fetch_message(message.id)
        await self._try("Reading my messages", fetching, *enter, "read_message_history")
        if self._voice:
            self._results.skipped("Pinning", why=_NO_PINS)
        else:
            await self._try("Pinning", self._pin(message), "pin_messages")

    async def _try(self, what: str, attempt: Awaitable[T], *needs: str) -> T | None:
        try:
            result = await attempt
        except FAULTS as fault:
            self._results.failed(what, self._advice(fault, list(needs)), cause_of(fault))
            return None
        self._results.passed(what)
        return result

    async def _post(self, card: Card) -> discord.Message:
        self._posted.append(await self._channel.send(**discord_format.message(card), silent=True))
        return self._posted[-1]

    async def _pin(self, message: discord.Message) -> None:
        await message.pin()
        # Discord announces a pin in a message of its own, which would outlast ours.
        with suppress(*FAULTS):
            if self._can.read_message_history:
                async for later in self._channel.history(after=message, limit=20):
                    about = later.reference and later.reference.message_id
                    if later.type is discord.MessageType.pins_add and about == message.id:
                        self._posted.append(later)

    async def _clean_up(self) -> None:
        """Delete the test messages, which also unpins them."""
        left = False
        for message in self._posted:
            try:
                await message.delete()
            except FAULTS as fault:
                left |= not isinstance(fault, discord.NotFound)
        if left:
            advice = "Discord wouldn't let me delete a test message. Please delete it."
            self._results.failed("Deleting", advice, "left behind")

    def _advice(self, fault: Exception, needs: list[str]) -> str:
        if known := _BY_CODE.get(getattr(fault, "code", 0)):
            return known
        if getattr(fault, "status", 0) == HTTPStatus.BAD_REQUEST and self._grant(needs):
            # Without its embed, a card is an empty message.
            return self._grant(needs)
        if not isinstance(fault, discord.Forbidden):
            return "Discord is busy or failing, which no permission fixes. Wait a minute."
        shut_out = self._kind is discord.ChannelType.private_thread and not self._posted
        advice = [self._grant(needs), _PRIVATE_THREAD if shut_out else ""]
        # What Discord says that the bot may do isn't always what it then allows.
        unexplained = f"Check that I have {_listed(needs)} {self._where}, and am not timed out."
        return " ".join(filter(None, advice)) or unexplained

    def _grant(self, needs: list[str]) -> str:
        lacking = [name for name in needs if not getattr(self._can, name)]
        return f"Give me {_listed(lacking)} {self._where}." if lacking else ""

    @property
    def _where(self) -> str:
        """Return where permissions are set. A thread has none of its own."""
        return "in the channel or forum above this thread" if self._thread else "in this channel"


def _listed(permissions: list[str]) -> str:
    """Return the permissions as Discord's settings name them."""
    titles = (name.replace("_", " ").title().replace(" In ", " in ") for name in permissions)
    return ", ".join(f"**{title}**" for title in titles)
