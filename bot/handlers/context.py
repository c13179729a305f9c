"""A handler is given one interaction, and the services that can answer it."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import discord
import msgspec

from bot import names
from bot.combat.actions import Look
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.combat.types import Caller
from bot.combat.views.table_view import View, Viewer, view, viewer
from bot.delivery.publisher import Publisher, now
from bot.delivery.reply import Reply
from bot.refusal import Refusal
from bot.render import story
from bot.render.dialogs import Draft
from bot.request import Request
from bot.service import workers
from bot.service.cache import SetAside
from bot.service.simulations import Simulations
from bot.service.tables import Origin, Outcome, Tables
from bot.store.store import Place

_NOT_A_TABLE = (
    "Deathcup runs fights in a server's channels. Go to one that has the bot, and try /help there."
)
_PUBLIC_THREADS = (discord.ChannelType.public_thread, discord.ChannelType.news_thread)


class Resume(NamedTuple):
    """A handler returns this to have another request served. A `receipt` takes effect once."""

    request: Request
    receipt: int | None


def origin_of(interaction: discord.Interaction) -> Origin:
    """Return who is asking, where and when. Outside a server, refuse all but /forget.

    The server's id is then 0.
    """
    guild, command = interaction.guild_id, dict(interaction.data or {}).get("name")
    # The only buttons in a direct message are those that confirm /forget.
    if interaction.channel_id is None or not (guild or command == "forget" or interaction.message):
        raise Refusal(_NOT_A_TABLE)
    name = names.one_line(interaction.user.display_name)
    caller = Caller(interaction.user.id, interaction.permissions.manage_channels, name)
    return Origin(
        Place(guild or 0, interaction.channel_id),
        caller,
        now(),
        interaction.id,
        parent=getattr(interaction.channel, "parent_id", None),
        in_public_thread=getattr(interaction.channel, "type", None) in _PUBLIC_THREADS,
        without_bot=interaction.client.get_guild(guild or 0) is None,
    )


@dataclass
class Services:
    tables: Tables
    publisher: Publisher
    simulations: Simulations


@dataclass
class RequestContext(Services):
    interaction: discord.Interaction
    reply: Reply
    origin: Origin

    async def look(self, *, roster: bool = False, bestiary: bool = False) -> ActionContext:
        """Return this channel's table, as a copy that is never stored."""
        return await self.tables.look(self.origin, roster=roster, bestiary=bestiary)

    async def look_or_blank(self) -> ActionContext:
        """Return `look`, or an empty table if this one is set aside, where /forget must work."""
        try:
            return await self.look()
        except SetAside:
            return ActionContext(Table(), self.origin.caller, self.tables.world(self.origin))

    async def neighbors(self, table: Table, *, empty: bool = False) -> dict[int, Table]:
        """Return the other tables of this one's campaign, as `Loader.neighbors` does."""
        return await self.tables.loader.neighbors(self.origin.place, table, {}, empty=empty)

    async def view(self) -> tuple[View, Viewer]:
        """Return the table as the caller may see it. Use it only for a private answer."""
        table = (await self.look()).table
        audience = viewer(table, self.origin.caller.user)
        look, cost = partial(view, table, audience), workers.cost_of_playing(table)
        return await workers.in_thread(self.origin.caller.user, look, cost), audience

    async def redraw(self, message: int | None = None) -> None:
        """Draw one card again; or else check the channel, and put back what has gone missing."""
        await self.publish(await self.tables.act(self.origin, Look()))
        await self.publisher.channel(self.origin.place).invalidate(message)

    async def publish(self, outcomes: list[Outcome]) -> None:
        """Show each outcome in its channel, and answer the interaction with the first."""
        publish, (first, *others) = self.publisher.publish, outcomes
        if first.place == self.origin.place and not others:
            return await publish(first, self.reply)
        # Together, so that each takes its place in its channel's order at once.
        if first.place == self.origin.place:
            mine = publish(first, self.reply)
        else:
            mine, others = self._report(first), outcomes
        await asyncio.gather(mine, *map(publish, others))
        return None

    async def _report(self, it: Outcome) -> None:
        """Show the caller what their request did at another table."""
        people = it.view.people
        cards = story.private_cards(it.records, it.private_events, it.caller, people)
        for card in story.elsewhere(it.place.channel, it.records, cards, people):
            await self.reply.private(card)

    async def save_draft(self, draft: Draft) -> int:
        """Store a draft for the caller alone, and return its id."""
        origin, id_ = self.origin, self.interaction.id
        for_gm = (await self.look_or_blank()).is_gm
        kept = msgspec.json.encode(msgspec.structs.replace(draft, for_gm=for_gm))
        await self.tables.store.save_draft(
            id_, origin.place.channel, origin.caller.user, origin.now, kept
        )
        return id_

    async def draft(self, id_: int) -> Draft:
        """Return the caller's draft. Refuse one that has lapsed, or that a former GM made as GM."""
        kept = await self.tables.store.draft(id_, self.origin.caller.user)
        if kept is None:
            raise Refusal("That question has lapsed. Run the command again.")
        draft = msgspec.json.decode(kept, type=Draft)
        if draft.for_gm:
            (await self.look()).require_gm()
        return draft
