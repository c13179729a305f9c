"""A table is loaded with what it inherits: its server's defaults, or a thread's channel's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec
from cachetools import LRUCache

from bot.combat.context import ActionContext, World
from bot.combat.table import Table
from bot.combat.threads.following import Lead, campaign, follow
from bot.combat.types import Caller
from bot.service.cache import BLANK, SetAside, TableCache, encode
from bot.service.packing import Packed
from bot.service.servers import Servers
from bot.store.store import Place, Store

CHANNELS_KEPT = 10_000


class Loaded:
    """A loaded table is a copy to change in place, with a note of how it stood at first."""

    def __init__(self, packed: Packed) -> None:
        self.packed = packed
        self.table = packed.unpack()
        self.players = players(self.table)
        self.visitors = {*self.players, *self.table.gms, *self.table.people}
        self._waits = _waits(self.table)
        self._lead: Lead | None = None
        self._followed: object = None

    def follow(self, lead: Lead | None) -> None:
        """Bring a thread up to date. With no lead, as when that is set aside, it stays as it is."""
        if lead:
            # A thread where nothing has been played needs no row.
            self._followed = _followed(self.table) if self.table.revision else None
            self._lead = lead
            follow(self.table, lead)

    def follow_after(self, played: Mapping[int, ActionContext]) -> None:
        """Follow once more, as an undo may have put back old settings, or the lead has changed."""
        if lead := self._lead:
            newer = played.get(lead.channel)
            follow(self.table, lead._replace(table=newer.table) if newer else lead)

    def context(self, caller: Caller, world: World, *, asked_here: bool) -> ActionContext:
        if not self._lead:
            return ActionContext(self.table, caller, world)
        if not (asked_here or self.table.is_public_thread):
            # With no name, they aren't taken to have been in this private thread.
            caller = msgspec.structs.replace(caller, name="")
        return ActionContext(self.table, caller, replace(world, lead=self._lead.table))

    @property
    def changed_quietly(self) -> bool:
        """Return whether something has to be stored although no event reports it."""
        caught_up = self._followed is not None and self._followed != _followed(self.table)
        return caught_up or _waits(self.table) != self._waits


def players(table: Table) -> frozenset[int]:
    """Return those who own a character at a table, or stand in for one."""
    return frozenset(user for pc in table.characters for user in (pc.owner, pc.stand_in) if user)


def _waits(table: Table) -> tuple[float | None, list[str]]:
    return table.due, [prompt.id for prompt in table.prompts]


def _followed(table: Table) -> object:
    """Return a copy of what a thread takes from its lead, and of whether it is public."""
    return table.is_public_thread, [*table.gms], table.ruleset, {**table.options}, table.timer


@dataclass(slots=True)
class _Threads:
    channels: set[int] = field(default_factory=set)
    read: bool = False


class Loader:
    """A loader reads each channel's list of threads once, and is told of those that come later."""

    def __init__(self, store: Store, cache: TableCache, servers: Servers) -> None:
        self._store, self._cache, self._servers = store, cache, servers
        self._threads: LRUCache[int, _Threads] = LRUCache(CHANNELS_KEPT)

    async def load(self, place: Place, parent: int | None, *, public: bool = False) -> Loaded:
        """Return a table. Without `parent`, it is a thread's only if it has been stored as one."""
        loaded = Loaded(await self._packed(place))
        thread = loaded.table.thread
        if parent := parent or (thread.parent if thread else None):
            loaded.follow(await self._lead(place, parent, public=public))
        return loaded

    async def load_from(self, place: Place, near: int) -> Loaded:
        """Return a table that a request reaches from the channel `near`, or one of its threads."""
        return await self.load(place, near if place.channel in await self._in(near) else None)

    async def followers(self, place: Place, parent: int | None) -> dict[int, Table]:
        """Return the other tables of the campaign that this one leads, private ones included."""
        return await self._campaign(place, parent or place.channel, place.channel, {}, empty=True)

    async def neighbors(
        self, place: Place, table: Table, unsaved: Mapping[int, Table], *, empty: bool = False
    ) -> dict[int, Table]:
        """Return the other tables of a table's campaign that may be shown there: no private one.

        Any that are `unsaved` count in place of what is stored. Old threads pile up, so those with
        no characters are read only if `empty`.
        """
        parent = table.thread.parent if table.thread else place.channel
        leader = campaign(place.channel, table)
        found = await self._campaign(place, parent, leader, unsaved, empty=empty)
        return {at: it for at, it in found.items() if at == parent or it.is_public_thread}

    async def _campaign(
        self, place: Place, parent: int, leader: int, unsaved: Mapping[int, Table], *, empty: bool
    ) -> dict[int, Table]:
        """Return the tables of `leader`'s campaign in `parent`, other than the one at `place`."""
        if leader != await self._servers.lead(place.guild, parent):
            return {}
        if (threads := await self._in(parent)) and not empty:
            threads = await self._store.threads_with_players(parent)
        found = {at: it for at, it in unsaved.items() if at != place.channel}
        if others := sorted({parent, *threads} - {place.channel, *found}):
            lead = await self._lead(Place(place.guild, parent), parent)
            async for channel, table in self._cache.each(others):
                if table.revision:
                    found[channel] = table
                    if lead and channel not in (parent, leader):
                        follow(table, lead)
        return {at: it for at, it in found.items() if leader in (at, campaign(at, it))}

    def note_thread(self, parent: int, thread: int) -> None:
        self._threads.setdefault(parent, _Threads()).channels.add(thread)

    async def _in(self, parent: int) -> set[int]:
        """Return the threads or posts in `parent` that have a table, or lately had one."""
        known = self._threads.setdefault(parent, _Threads())
        if not known.read:
            known.channels.update(await self._store.threads(parent))
            known.read = True
        return known.channels

    async def _packed(self, place: Place) -> Packed:
        if (packed := await self._cache.packed(place.channel)) is not BLANK:
            return packed
        return Packed(encode((await self._servers.settings(place.guild)).new_table), {})

    async def _lead(self, place: Place, parent: int, *, public: bool = False) -> Lead | None:
        channel = await self._servers.lead(place.guild, parent)
        channel = parent if channel == place.channel else channel
        with suppress(SetAside):
            table = (await self._packed(Place(place.guild, channel))).unpack()
            return Lead(channel, table, parent, public)
        return None
