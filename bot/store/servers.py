"""These are the reads and writes of what a server has set for all of its tables."""

from sqlalchemy import delete, select

from bot.store.database import Database
from bot.store.schema import servers


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild: int) -> bytes | None:
        rows = await self._database.read(select(servers).where(servers.c.guild == guild))
        return rows[0].settings if rows else None

    async def all_settings(self) -> dict[int, bytes]:
        """Return each server's settings. A database of an earlier release has none."""
        if not await self._database.has(servers):
            return {}
        return await self._database.read_pairs(select(servers.c.guild, servers.c.settings))

    async def save(self, guild: int, settings: bytes, *, without_bot: bool = False) -> None:
        row = {"guild": guild, "settings": settings, "left_at": None, "without_bot": without_bot}
        await self._database.execute(self._database.upsert(servers).values(row))

    async def erase(self, guild: int) -> None:
        await self._database.execute(delete(servers).where(servers.c.guild == guild))
