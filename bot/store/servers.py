"""These are the reads and writes of what a server has set for all of its tables."""

from sqlalchemy import delete, select

from bot.store.database import Database
from bot.store.schema import servers, tables


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild: int) -> bytes | None:
        rows = await self._database.read(select(servers).where(servers.c.guild == guild))
        return rows[0].settings if rows else None

    async def save(self, guild: int, settings: bytes) -> None:
        await self._database.execute(
            self._database.upsert(servers).values(guild=guild, settings=settings)
        )

    async def erase(self, guild: int) -> None:
        await self._database.execute(delete(servers).where(servers.c.guild == guild))

    async def without_tables(self) -> set[int]:
        """Return the servers that have settings and no table."""
        found = select(servers.c.guild).where(servers.c.guild.not_in(select(tables.c.guild)))
        return {row.guild for row in await self._database.read(found)}
