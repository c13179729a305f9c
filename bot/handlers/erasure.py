"""Data is erased on request, and once nobody can reach it any more."""

import logging
from collections.abc import Callable
from typing import Protocol, cast

import discord

from bot import queries
from bot.delivery.publisher import now
from bot.handlers.context import RequestContext, Services
from bot.refusal import Refusal, Unconfirmed
from bot.render.card import Card, plain
from bot.render.text import count
from bot.service import erasure
from bot.store.store import Place

log = logging.getLogger(__name__)

_ME = (
    "This erases your characters and your place as GM in {where}, and your bestiary and portraits. "
    "In the logs your words go, and your name becomes Someone."
)
_SERVER = "This erases every table, character and log in this server."
_FINAL = "A sealed die is abandoned unopened. None of it can be undone."
_HAND_OVER = (
    "You are the only GM of {tables}. Run /gm handover there first, or it may take someone with "
    "Manage Channels to claim your place."
)
_TABLES_NAMED = 5
_HELD = (
    "Erased, except at a table whose saved game is damaged. Tell the bot's host, and run /forget "
    "again once it is mended."
)
_STAYS = "Messages that are already in Discord stay until someone deletes them."


class _Sharded(Protocol):
    def serves(self, guild: int) -> bool: ...


async def forget(ctx: RequestContext, request: queries.Forget) -> Card:
    if request.scope == "server":
        return await _forget_server(ctx, request)
    if not request.confirmed:
        raise Unconfirmed(await _warning(ctx), "Erase")
    ours = cast("_Sharded", ctx.interaction.client).serves
    async for outcome in erasure.forget_user(ctx.tables, ctx.origin, ours):
        await ctx.publisher.publish(outcome)
    if any(user == ctx.origin.caller.user for user, *_ in await ctx.tables.store.eraser.held()):
        return plain(f"{_HELD} {_STAYS}")
    if any(user == ctx.origin.caller.user for user, _ in await ctx.tables.store.eraser.pending()):
        return plain(f"Erased, or in some servers about to be, within a minute. {_STAYS}")
    return plain(f"Erased. {_STAYS}")


async def _warning(ctx: RequestContext) -> str:
    here = ctx.origin.place
    lines = [f"{_ME.format(where='this server' if here.guild else 'every server')} {_FINAL}"]
    if run_alone := await erasure.run_alone(ctx.tables, ctx.origin):
        tables = "this table" if run_alone == [here] else _tables(ctx, run_alone)
        lines.append(_HAND_OVER.format(tables=tables))
    if here.guild:
        lines.append("For every server at once, send me /forget in a direct message.")
    return "\n".join(lines)


def _tables(ctx: RequestContext, places: list[Place]) -> str:
    """Name a few tables by their channels, where those are known, and count the rest."""
    channels = (ctx.interaction.client.get_channel(place.channel) for place in places)
    named = [
        f"#{channel.name}" if ctx.origin.place.guild else f"#{channel.name} in {channel.guild.name}"
        for channel in channels
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread)
    ][:_TABLES_NAMED]
    if rest := len(places) - len(named):
        named.append(count(rest, "more table" if named else "table"))
    return ", ".join(named)


async def _forget_server(ctx: RequestContext, request: queries.Forget) -> Card:
    tables, publisher, guild = ctx.tables, ctx.publisher, ctx.origin.place.guild
    if not guild:
        raise Refusal("Run that in the server to be erased. /forget alone erases your own data.")
    if not ctx.interaction.permissions.manage_guild:
        raise Refusal("Erasing a server's data needs Manage Server. /forget alone erases yours.")
    if not request.confirmed:
        raise Unconfirmed(f"{_SERVER} {_FINAL}", "Erase")
    # Loaded before they are erased: they say which cards and pins to take down.
    for channel in await tables.store.channels(guild):
        await publisher.channel(ctx.origin.at(channel).place).posted()
    async for outcome in erasure.forget_server(tables, guild):
        await publisher.publish(outcome)
    return plain(f"Erased. {_STAYS}")


async def forget_pending(services: Services, ours: Callable[[int], bool]) -> None:
    """Finish the erasures that wait for this process. Like `sweep`, it never raises."""
    try:
        async for outcome in erasure.forget_pending(services.tables, now(), ours):
            await services.publisher.publish(outcome)
    except Exception:
        log.exception("An erasure failed, and will be tried again")


async def note_membership(services: Services, guild: int, *, member: bool) -> None:
    """Start or stop the countdown to erasing a server that the bot is out of."""
    await services.tables.store.mark_left([guild], None if member else now())


async def channel_deleted(services: Services, guild: int, channel: int) -> None:
    """Erase a deleted channel's empty table, and those of its threads, which go unannounced."""
    await services.tables.servers.forget_channel(guild, channel)
    for gone in (channel, *await services.tables.store.threads(channel)):
        await erasure.erase_if_empty(services.tables, gone)


async def sweep(
    services: Services, ours: Callable[[int], bool], member: Callable[[int], bool]
) -> None:
    """Erase the servers long left. It never raises, which would stop the loop that calls it."""
    try:
        erased = await erasure.sweep(services.tables, now(), ours, member)
    except Exception:
        log.exception("The sweep failed, and will be tried again")
        return
    for channel in erased:
        services.publisher.forget(channel)
