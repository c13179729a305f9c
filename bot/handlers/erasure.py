"""Erasing data: on request, and once nobody can reach it any more."""

import logging
from collections.abc import Callable

from bot import queries
from bot.delivery.publisher import now
from bot.handlers.context import RequestContext, Services
from bot.refusal import Refusal, Unconfirmed
from bot.render.card import Card, plain
from bot.service import erasure

log = logging.getLogger(__name__)

_WARNINGS = {
    "me": "This erases your characters, rolls and place as GM in this server, and your bestiary.",
    "server": "This erases every table, character and log in this server.",
}
_FINAL = "A sealed die is abandoned unopened. None of it can be undone."


async def forget(ctx: RequestContext, request: queries.Forget) -> Card:
    tables, publisher = ctx.tables, ctx.publisher
    if request.scope == "server" and not ctx.interaction.permissions.manage_guild:
        raise Refusal("Erasing a server's data needs Manage Server. /forget alone erases yours.")
    if not request.confirmed:
        raise Unconfirmed(f"{_WARNINGS[request.scope]} {_FINAL}", "Erase")
    if request.scope == "me":
        outcomes = erasure.forget_user(tables, ctx.origin)
    else:
        # Loaded before they are erased: they say which cards and pins to take down.
        for channel in await tables.store.channels(ctx.origin.place.guild):
            await publisher.channel(ctx.origin.at(channel).place).posted()
        outcomes = erasure.forget_server(tables, ctx.origin.place.guild)
    async for outcome in outcomes:
        await publisher.publish(outcome)
    return plain("Erased. Messages that are already in Discord stay until someone deletes them.")


async def note_membership(services: Services, guild: int, *, member: bool) -> None:
    """Start or stop the countdown to erasing a server that the bot is out of."""
    await services.tables.store.mark_left([guild], None if member else now())


async def channel_deleted(services: Services, channel: int) -> None:
    await erasure.erase_if_empty(services.tables, channel)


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
