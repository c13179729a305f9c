"""A server's settings hold its GM role, the defaults for new tables, and its forums' leads."""

import asyncio
import logging
from collections.abc import Callable

import msgspec
from cachetools import LRUCache

from bot.combat.table import Table
from bot.refusal import Refusal
from bot.service.cache import encode
from bot.service.packing import Packed
from bot.store.store import Store

log = logging.getLogger(__name__)

SERVERS_KEPT = 5_000

DAMAGED = (
    "This server's settings are damaged, so nobody can become a GM. "
    "A member with Manage Server has to set the role again, with /gm server."
)


class Server(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """These are one server's settings. They name no person, so /forget has nothing to find."""

    # Nobody without this role becomes a table's GM.
    gm_role: int | None = None
    # A new table starts as a copy of this, which has only a ruleset, options and a timer.
    new_table: Table = msgspec.field(default_factory=Table)
    # By forum, the post that its other posts follow.
    lead_posts: dict[int, int] = {}
    # What was stored can't be read, so its role is unknown. This is never stored as true.
    damaged: bool = False


def decode(stored: bytes) -> Server:
    """Return stored settings, or if they can't be read, empty ones that are marked as damaged."""
    try:
        server = msgspec.json.decode(stored, type=Server)
        Packed(encode(server.new_table), {}).check()
    except (msgspec.DecodeError, ValueError):
        return Server(damaged=True)
    return server


class Servers:
    """This class reads each server's settings once, since one process serves each server."""

    def __init__(self, store: Store) -> None:
        self._store = store.servers
        self._cache: LRUCache[int, Server] = LRUCache(SERVERS_KEPT)
        # Without it, a slow read could put back what a write has replaced.
        self._lock = asyncio.Lock()

    async def settings(self, guild: int) -> Server:
        """Return a server's settings, which the caller must not change."""
        if guild in self._cache:
            return self._cache[guild]
        async with self._lock:
            if guild not in self._cache:
                self._cache[guild] = await self._read(guild)
            return self._cache[guild]

    async def lead(self, guild: int, parent: int) -> int:
        """Return the post that leads a forum, or else `parent` itself."""
        return (await self.settings(guild)).lead_posts.get(parent, parent)

    async def set_lead(
        self, guild: int, forum: int, post: int | None, *, without_bot: bool = False
    ) -> None:
        def edit(server: Server) -> None:
            server.lead_posts.pop(forum, None)
            server.lead_posts |= {forum: post} if post else {}

        await self.change(guild, edit, without_bot=without_bot)

    async def forget_channel(self, guild: int, channel: int) -> None:
        """End the lead of a forum or a post that has been deleted."""
        for forum, post in (await self.settings(guild)).lead_posts.items():
            if channel in (forum, post):
                await self.set_lead(guild, forum, None)

    async def change(
        self, guild: int, edit: Callable[[Server], None], *, without_bot: bool = False
    ) -> None:
        """Save what `edit` does to a server's settings. If it refuses, nothing changes.

        Damaged settings are replaced only by an edit that clears `damaged`.
        """
        async with self._lock:
            server = await self._read(guild)
            edit(server)
            if server.damaged:
                raise Refusal(DAMAGED)
            self._cache.pop(guild, None)
            await self._store.save(guild, encode(server), without_bot=without_bot)

    async def erase(self, guild: int) -> None:
        async with self._lock:
            self._cache.pop(guild, None)
            await self._store.erase(guild)

    async def _read(self, guild: int) -> Server:
        if (stored := await self._store.settings(guild)) is None:
            return Server()
        if (server := decode(stored)).damaged:
            log.error("Server %s's settings are damaged. See docs/hosting.md.", guild)
        return server
