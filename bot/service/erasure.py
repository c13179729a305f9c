"""Erasure removes a person, a server, or data that nobody can reach or use any more."""

import logging
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from bot.combat import resolver
from bot.combat.bare_cups import lifting
from bot.combat.context import ActionContext
from bot.combat.events import CupAbandoned, Record
from bot.combat.management import erasure
from bot.combat.table import Table
from bot.combat.types import NOBODY
from bot.combat.views.table_view import PUBLIC, view
from bot.service import workers
from bot.service.cache import SetAside, encode, read_steps
from bot.service.loading import Loaded
from bot.service.tables import Origin, Outcome, Tables, change
from bot.store.database import Conflict
from bot.store.store import Place, StepRow

log = logging.getLogger(__name__)

DAY = 86_400
KEPT_AFTER_LEAVING = 30 * DAY
DRAFTS_KEPT_FOR = 7 * DAY
SNAPSHOTS_KEPT_FOR = 60 * DAY
# A picker may show no more of a long name than this.
_NAME_START = 24

# Whether a server is on this process's shards. Only that process may change its tables.
Ours = Callable[[int], bool]


async def run_alone(tables: Tables, origin: Origin) -> list[Place]:
    """Return the tables that `forget_user` would leave without a GM."""
    user = origin.caller.user
    visited = await tables.store.eraser.visited(user, origin.place.guild or None)
    return [
        Place(visited[channel], channel)
        async for channel, table in tables.cache.each(visited)
        if table.gms == [user] and not table.follows_gms
    ]


async def forget_user(
    tables: Tables, origin: Origin, ours: Ours = lambda guild: True
) -> AsyncIterator[Outcome]:
    """Erase the caller's bestiary, their portraits and all that is theirs in this server.

    From a direct message, erase them in every server. A server that isn't `ours` is left to its own
    process's `forget_pending`.
    """
    user, eraser = origin.caller.user, tables.store.eraser
    guilds = set((await eraser.visited(user, origin.place.guild or None)).values())
    await eraser.begin(user, guilds)
    await tables.store.death_rules.erase_author(user, origin.place.guild or None)
    for guild in filter(ours, sorted(guilds)):
        async for outcome in _forget_in(tables, user, guild, origin.now):
            yield outcome
    await _wipe(tables)


async def forget_pending(tables: Tables, now: float, ours: Ours) -> AsyncIterator[Outcome]:
    """Finish the erasures that another process took, or that a fault or damage cut short."""
    pending = [(user, guild) for user, guild in await tables.store.eraser.pending() if ours(guild)]
    for user, guild in pending:
        try:
            async for outcome in _forget_in(tables, user, guild, now):
                yield outcome
        except Exception:
            # It stays pending, and must not hold up those after it.
            log.exception("An erasure in server %s failed, and will be tried again", guild)
    mended = False
    for user, guild, channel in await tables.store.eraser.held():
        with suppress(SetAside):
            if ours(guild) and (erased := await _forget(tables, user, Place(guild, channel), now)):
                mended = True
                yield erased
    if pending or mended:
        await _wipe(tables)


async def _forget_in(tables: Tables, user: int, guild: int, now: float) -> AsyncIterator[Outcome]:
    visited = await tables.store.eraser.visited(user, guild)
    posts = (await tables.servers.settings(guild)).lead_posts.values()
    # Leads go first, or a thread could copy the name back. A channel is older than its threads.
    for channel in sorted(visited, key=lambda channel: (channel not in posts, channel)):
        try:
            if outcome := await _forget(tables, user, Place(guild, channel), now):
                yield outcome
        except SetAside:
            # Were the whole server left pending, all that they did there later would be erased too.
            await tables.store.eraser.hold(user, guild, channel)
    await tables.store.eraser.finish(user, guild)


async def _forget(tables: Tables, user: int, place: Place, now: float) -> Outcome | None:
    origin = Origin(place, NOBODY, now)
    async with tables.cache.holding(place.channel):
        try:
            return await _forget_at(tables, user, origin)
        except Conflict:
            # The cache was behind the database, and has been dropped.
            return await _forget_at(tables, user, origin)


async def _forget_at(tables: Tables, user: int, origin: Origin) -> Outcome | None:
    store, channel = tables.store, origin.place.channel
    loaded = Loaded(await tables.cache.packed(channel))
    if not loaded.table.revision:
        return None
    history = await store.history(channel)
    names, spared, blanked = await workers.in_thread(
        user, partial(_blank_history, user, channel, loaded.table, history)
    )
    drafts = await store.eraser.drafts_about(channel)
    lapsed = await workers.in_thread(user, partial(_naming, drafts, [str(user), *names]))

    ctx = ActionContext(loaded.table, NOBODY, tables.world(origin))
    await workers.in_thread(user, partial(erasure.forget, ctx, user, names, spared))
    resolver.conclude(ctx).table.undo = []
    step = change(origin, ctx, loaded, loaded.packed.repack(ctx.table))
    try:
        await store.eraser.rewrite(user, step, blanked, lapsed)
    finally:
        tables.cache.drop(channel)
    return replace(Outcome.of(origin.place, ctx), erased=True)


def _blank_history(
    user: int, channel: int, table: Table, history: list[StepRow]
) -> tuple[set[str], set[str], dict[int, bytes]]:
    """Return the user's names, other people's names, and each changed step's new records."""
    steps = {step.revision: step.records for step in read_steps(channel, history)}
    names, spared = erasure.names_by_owner(user, table, chain.from_iterable(steps.values()))
    blanker = erasure.Blanker(user, names, erasure.display_name(table, user), spared)
    # A damaged step may name them, and can't be blanked in part.
    blanked = {row.revision: encode([]) for row in history if row.revision not in steps}
    for revision, records in steps.items():
        if (new := [*map(blanker.record, records)]) != records:
            blanked[revision] = encode(new)
    return names, spared, blanked


def _naming(drafts: dict[int, bytes], names: Collection[str]) -> list[int]:
    """Return the ids of the drafts that hold any of these names."""
    as_json = [encode(name[:_NAME_START]).decode()[1:-1].casefold() for name in names]
    texts = {id_: draft.decode().casefold() for id_, draft in drafts.items()}
    return [id_ for id_, text in texts.items() if any(name in text for name in as_json)]


async def _wipe(tables: Tables) -> None:
    # Showing the outcomes has blanked the text of the channels' cards, which must be saved first.
    await tables.store.journal.save_posted()
    await tables.store.wipe_deleted()


async def forget_server(tables: Tables, guild: int) -> AsyncIterator[Outcome]:
    """Erase a server's tables, and yield for each an empty table with its abandoned cups."""
    await tables.store.death_rules.erase_server(guild)
    await tables.servers.erase(guild)
    for channel in await tables.store.channels(guild):
        records = []
        async with tables.cache.holding(channel):
            async for _, table in tables.cache.each([channel]):
                records += [Record(CupAbandoned(None, cup.fingerprint)) for cup in table.cups]
                records += [Record(lifting.abandoned(it.cup)) for it in table.bare_cups]
            await tables.store.eraser.erase_table(channel)
            tables.cache.drop(channel)
        yield Outcome(Place(guild, channel), view(Table()), PUBLIC, records, erased=True)
    await _wipe(tables)


async def erase_if_empty(tables: Tables, channel: int) -> None:
    """Erase a deleted channel's table, unless characters wait there to be rescued."""
    async with tables.cache.holding(channel):
        async for _, table in tables.cache.each([channel]):
            if table.revision and not table.characters:
                await tables.store.eraser.erase_table(channel)
                tables.cache.drop(channel)


async def sweep(tables: Tables, now: float, ours: Ours, member: Callable[[int], bool]) -> list[int]:
    """Erase the servers that the bot left long ago, and return their channels.

    Also delete the snapshots, drafts and boards that have lapsed.
    """
    store = tables.store
    erased = [
        outcome.place.channel
        for guild in await _long_left(tables, now, ours, member)
        async for outcome in forget_server(tables, guild)
    ]
    idle = await store.idle(since=now - SNAPSHOTS_KEPT_FOR)
    revisions = {place.channel: revision for place, revision in idle.items() if ours(place.guild)}
    async for channel, table in tables.cache.each(revisions):
        if not table.fight:
            await store.eraser.drop_snapshots(channel, up_to=revisions[channel])
    await store.drop_drafts(before=now - DRAFTS_KEPT_FOR)
    await store.drop_stray_posted()
    await store.eraser.finish_wipe()
    return erased


async def _long_left(
    tables: Tables, now: float, ours: Ours, member: Callable[[int], bool]
) -> set[int]:
    """Note which servers the bot is out of, and return those that are due to be erased."""
    store = tables.store
    guilds = [(guild, left_at) for guild, left_at in await store.guilds() if ours(guild)]
    without_bot = await store.guilds_without_bot()
    back = {g for g, left_at in guilds if member(g) and (left_at is not None or g in without_bot)}
    absent = [(g, left_at) for g, left_at in guilds if not member(g) and g not in without_bot]
    # A server in which any table has been played since counts as only just left.
    gone = {guild for guild, left_at in absent if left_at is None}
    await store.mark_left(gone, now)
    await store.mark_left(back, None)
    return {g for g, left_at in absent if left_at and now - left_at >= KEPT_AFTER_LEAVING} - gone
