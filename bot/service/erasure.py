"""Erasing a person, a server, and the servers that the bot has left."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from bot.combat import resolver
from bot.combat.context import ActionContext
from bot.combat.events import CupAbandoned, Record
from bot.combat.management import erasure
from bot.combat.table import Table
from bot.combat.types import NOBODY
from bot.combat.views.table_view import PUBLIC, view
from bot.service.cache import decode_table, encode
from bot.service.tables import Origin, Outcome, Tables, change
from bot.store.store import Place

DAY = 86_400
KEPT_AFTER_LEAVING = 30 * DAY
DRAFTS_KEPT_FOR = 7 * DAY


async def forget_user(tables: Tables, origin: Origin) -> AsyncIterator[Outcome]:
    """Their bestiary, and all of theirs in this server."""
    await tables.store.erase_author(origin.caller.user)
    for channel in await tables.store.channels(origin.place.guild):
        async with tables.cache.holding(channel):
            outcome = await _forget_at(tables, origin.at(channel))
        if outcome:
            yield outcome
    await tables.store.wipe_deleted()


async def _forget_at(tables: Tables, origin: Origin) -> Outcome | None:
    user, channel = origin.caller.user, origin.place.channel
    before = await tables.cache.state(channel)
    scrubbed = {}
    for step in await tables.cache.history(channel):
        kept = [record for record in step.records if not erasure.mentions(record, user)]
        if len(kept) < len(step.records):
            scrubbed[step.revision] = encode(kept)
    ctx = ActionContext(decode_table(before), NOBODY, tables.world(origin))
    erasure.forget(ctx, user)
    if not (scrubbed or ctx.records):
        return None
    resolver.conclude(ctx).table.undo = []
    try:
        await tables.store.rewrite(change(origin.place, ctx, before), scrubbed)
    finally:
        tables.cache.drop(channel)
    return replace(Outcome.of(origin.place, ctx), erased=True)


async def forget_server(tables: Tables, guild: int) -> AsyncIterator[Outcome]:
    """Each outcome is an empty table, with word of the cups that are now abandoned."""
    for channel in await tables.store.channels(guild):
        async with tables.cache.holding(channel):
            cups = (await tables.cache.table(channel)).cups
            await tables.store.erase_table(channel)
            tables.cache.drop(channel)
        records = [Record(CupAbandoned(None, cup.fingerprint)) for cup in cups]
        yield Outcome(Place(guild, channel), view(Table()), PUBLIC, records, erased=True)
    await tables.store.wipe_deleted()


async def erase_if_empty(tables: Tables, channel: int) -> None:
    """Erase a deleted channel's table, unless characters wait there to be rescued."""
    async with tables.cache.holding(channel):
        table = await tables.cache.table(channel)
        if table.revision and not table.characters:
            await tables.store.erase_table(channel)
            tables.cache.drop(channel)


async def sweep(
    tables: Tables, now: float, ours: Callable[[int], bool], member: Callable[[int], bool]
) -> list[int]:
    """Note which servers the bot is out of, erase those long left, and return their channels."""
    store = tables.store
    guilds = [(guild, left_at) for guild, left_at in await store.guilds() if ours(guild)]
    # A server in which any table has been played since counts as only just left.
    gone = {guild for guild, left_at in guilds if left_at is None and not member(guild)}
    back = {guild for guild, left_at in guilds if left_at is not None and member(guild)}
    long_gone = {g for g, left_at in guilds if left_at and now - left_at >= KEPT_AFTER_LEAVING}
    await store.mark_left(gone, now)
    await store.mark_left(back, None)
    await store.drop_drafts(before=now - DRAFTS_KEPT_FOR)
    await store.drop_stray_posted()
    return [
        outcome.place.channel
        for guild in long_gone - gone - back
        async for outcome in forget_server(tables, guild)
    ]
