"""These are the GM's tools that are no game action: the screen, undo's preview and rescue."""

from functools import partial
from typing import Literal

import discord

from bot import names, queries
from bot.combat import actions
from bot.combat.management import undo
from bot.combat.views.table_view import view, viewer
from bot.handlers import server
from bot.handlers.context import RequestContext
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.render import dialogs, tracker
from bot.render.card import Card
from bot.render.text import count
from bot.service import erasure, threads, workers

SECRETS_ON_SCREEN = 5

_Fate = Literal["deleted", "locked"]


async def screen(ctx: RequestContext, request: queries.Screen) -> Card:
    here = await ctx.look()
    recent = await ctx.tables.cache.history(ctx.origin.place.channel, here.table.revision - 50)
    secrets = [e for step in recent if not step.undone for e in step.records if e.secret]
    table, gm = here.table, here.caller.user
    cost = workers.cost_of_writing(c.sheet for c in table.characters + table.npcs)
    look = partial(view, table, viewer(table, gm))
    gm_view = await workers.in_thread(gm, look, workers.cost_of_playing(table))
    draw = partial(tracker.screen, gm_view, secrets[-SECRETS_ON_SCREEN:], request)
    return await workers.run(gm, cost, draw)


async def show_undo(ctx: RequestContext, request: queries.ShowUndo) -> Card:
    table = (await ctx.look()).table
    revision = undo.last_revision(table)
    last = await ctx.tables.last_step(ctx.origin.place.channel, revision)
    if last is None:
        raise Refusal("That step is too old to take back. Set things right with /hp or /condition.")
    keeping = await threads.keeping(ctx.tables, ctx.origin, revision)
    public = [channel for channel, thread in keeping.items() if thread.is_public_thread]
    return dialogs.undo(last[0], table.people, public, private=len(keeping) - len(public))


async def rescue(ctx: RequestContext, request: queries.Rescue) -> None:
    if not ctx.origin.caller.manager:
        raise Refusal("Only a member with Manage Channels can do that. Ask one.")
    tables, (guild, this_channel) = ctx.tables, ctx.origin.place
    stranded: dict[int, Choice] = {}
    in_threads = await tables.store.threads_of_server(guild)
    async for channel, table in tables.cache.each(await tables.store.channels(guild)):
        if channel != this_channel and request.channel in (None, channel):
            left = table.characters
            if left and (fate := await _fate(ctx.interaction, channel)):
                label = names.listed(left)
                if channel in in_threads and not table.is_public_thread:
                    label = f"{count(len(left), 'character')} of a private thread"
                stranded[channel] = Choice(str(channel), label, fate)
    if not stranded:
        raise Refusal("No deleted channel holds characters. Players move their own with /join.")
    if len(stranded) > 1:
        raise Unclear("Which table's characters?", "channel", stranded.values())
    home, choice = stranded.popitem()
    deleted = choice.detail == "deleted"
    if not (deleted or request.confirmed):
        question = (
            f"Bring {choice.label} here? Their channel still exists, and may be in play. "
            "They would leave its table and its fight, and /undo can't take that back."
        )
        raise Unconfirmed(question, "Bring them here", channel=str(home))
    arrival, _ = await tables.move(ctx.origin, home)
    await ctx.publish([arrival])
    if deleted:
        await erasure.erase_if_empty(tables, home)


async def _fate(interaction: discord.Interaction, id_: int) -> _Fate | None:
    """Return why nobody can play in a channel, or None if they can.

    A channel that still exists may be none of this member's business, so that takes Manage Server.
    """
    try:
        # An archived thread isn't cached either, so only Discord's word counts.
        channel = interaction.client.get_channel(id_) or await interaction.client.fetch_channel(id_)
        shut = _is_shut(channel)
    except discord.NotFound:
        return "deleted"
    except (discord.HTTPException, discord.RateLimited) as error:
        shut = isinstance(error, discord.Forbidden)
    return "locked" if shut and interaction.permissions.manage_guild else None


def _is_shut(channel: object) -> bool:
    """Return whether a channel is locked, or hidden from the bot and yet in its cache."""
    if isinstance(channel, discord.Thread):
        return channel.locked or _is_shut(channel.parent)
    if isinstance(channel, discord.abc.GuildChannel) and (me := channel.guild.me):
        return not channel.permissions_for(me).view_channel
    return False


async def handover_to(user: discord.User, co_gm: bool, ctx: RequestContext) -> actions.Handover:
    if user.bot:
        raise Refusal("A bot can't run a table. Name a person.")
    here = await ctx.look()
    here.require_gm()
    if user.id not in here.table.gms and (objection := await server.cannot_be_gm(ctx, user)):
        raise Refusal(objection)
    return actions.Handover(user=user.id, name=names.one_line(user.display_name), co_gm=co_gm)
