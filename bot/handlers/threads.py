"""These handlers move the party between a channel and its threads, and choose a forum's lead."""

import discord

from bot import names, queries
from bot.combat.actions import Look
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.combat.threads import party
from bot.combat.threads.following import campaign
from bot.handlers import server
from bot.handlers.context import RequestContext
from bot.refusal import Choice, Refusal, Unclear
from bot.render.card import Card, plain

_NOBODY_TO_BRING = (
    "No party of yours sits in this channel or the public threads that follow it. Players use "
    "/join. "
    "From a private thread, press Send the party back in /gm options there."
)


async def can_bring(ctx: RequestContext, here: Table) -> bool:
    return party.can_bring(here, await ctx.neighbors(here), [ctx.origin.caller.user])


async def bring_party(ctx: RequestContext, request: queries.BringParty) -> None:
    here = (await ctx.look()).table
    found = party.sources(await ctx.neighbors(here), [ctx.origin.caller.user])
    if request.source:
        found = {channel: table for channel, table in found.items() if channel == request.source}
    if not found:
        raise Refusal(_NOBODY_TO_BRING)
    await _move(ctx, request.source or _obvious_source(here, found), ctx.origin.place.channel)


def _obvious_source(here: Table, found: dict[int, Table]) -> int:
    """Return the lead if anyone can come from it, or else the only table with a party, or ask."""
    able = {channel: table for channel, table in found.items() if party.movers(table, here)}
    if here.thread and here.thread.lead in able:
        return here.thread.lead
    # With a party here already, this may be a second click, and the others may be apart on purpose.
    if not able or (len(able) == 1 and not party.living(here)):
        return next(iter(able or found))
    choices = (Choice(str(at), names.listed(party.movers(it, here))) for at, it in able.items())
    raise Unclear("Bring whom here?", "source", choices)


async def send_party_back(ctx: RequestContext, request: queries.SendPartyBack) -> None:
    here = ctx.origin.place.channel
    if (lead := campaign(here, (await ctx.look()).table)) == here:
        raise Refusal("This table follows no other, so the party has nowhere to go back to.")
    await _move(ctx, here, lead)


async def _move(ctx: RequestContext, source: int, destination: int) -> None:
    here, tables = ctx.origin.place.channel, ctx.tables

    def play(contexts: dict[int, ActionContext]) -> None:
        stayed = party.move(contexts[source], contexts[destination])
        if stayed.reasons:
            contexts[here].tell_caller(stayed)

    channels = [here, destination if source == here else source]
    await ctx.publish(await tables.run(ctx.origin, channels, tables.world(ctx.origin), play))


async def leading(ctx: RequestContext) -> dict[bool, str | None]:
    """Return why the caller can't make this post lead its forum (True), or end a lead (False)."""
    origin, channel = ctx.origin, ctx.interaction.channel
    in_forum = isinstance(channel, discord.Thread) and isinstance(
        channel.parent, discord.ForumChannel
    )
    if not (in_forum and origin.parent):
        return dict.fromkeys((True, False), "Only a forum's posts can follow a post.")
    post = await ctx.tables.servers.lead(origin.place.guild, origin.parent)
    gms = (await ctx.tables.cache.table(post)).gms
    if gms and origin.caller.user not in gms and not origin.caller.manager:
        taken = "This forum follows another GM's post. Changing that takes Manage Channels."
        return dict.fromkeys((True, False), taken)
    cannot_lead = await server.cannot_be_gm(ctx, ctx.interaction.user)
    if post == origin.place.channel:
        cannot_lead = "This forum's posts already follow this one."
    elif not origin.caller.manager:
        cannot_lead = "Choosing the post that a forum's new posts follow takes Manage Channels."
    elif not (await ctx.look()).table.revision:
        cannot_lead = "Nothing has been played or set in this post yet."
    return {
        True: cannot_lead,
        False: "This forum's posts follow no post." if post == origin.parent else None,
    }


async def lead_forum(ctx: RequestContext, request: queries.LeadForum) -> Card:
    """Make this post the one that its forum's posts follow, or have them follow none."""
    if objection := (await leading(ctx))[request.lead]:
        raise Refusal(objection)
    (guild, post), forum = ctx.origin.place, ctx.origin.parent or 0
    # What this post has followed so far is stored, since the others read it as it is stored.
    outcomes = await ctx.tables.act(ctx.origin, Look())
    lead = post if request.lead else None
    await ctx.tables.servers.set_lead(guild, forum, lead, without_bot=ctx.origin.without_bot)
    await ctx.publisher.publish(outcomes[0])
    if request.lead:
        return plain("This forum's new posts now follow this one's GMs, game, options and timer.")
    return plain("This forum's posts no longer follow a post. Each keeps what it has.")
