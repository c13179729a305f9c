"""What each channel is owed: whatever its table has come to since the revision that it shows."""

from typing import NamedTuple

from sqlalchemy import func, select

from bot.store.database import Database
from bot.store.schema import boards, tables
from bot.store.store import Place

_BEHIND = func.coalesce(boards.c.shown, 0) < tables.c.revision
_PLACES = (
    select(tables.c.guild, tables.c.channel)
    .select_from(tables.outerjoin(boards, boards.c.channel == tables.c.channel))
    .where(tables.c.left_at.is_(None))
)


class Shown(NamedTuple):
    board: bytes = b"{}"
    revision: int = 0


class Deliveries:
    def __init__(self, database: Database) -> None:
        self._read = database.read

    async def shown(self, channel: int) -> Shown:
        found = select(boards.c.board, boards.c.shown).where(boards.c.channel == channel)
        rows = await self._read(found)
        return Shown(rows[0].board, rows[0].shown or 0) if rows else Shown()

    async def behind(self, guild: int | None = None) -> list[Place]:
        """The channels that are owed something: all of them, or one server's."""
        found = _PLACES.where(_BEHIND)
        if guild is not None:
            found = found.where(tables.c.guild == guild)
        return [Place(*row) for row in await self._read(found)]

    async def everywhere(self) -> list[Place]:
        """Every table's channel. Those with the most on their boards, so with fights, are first."""
        found = _PLACES.order_by(func.coalesce(func.length(boards.c.board), 0).desc())
        return [Place(*row) for row in await self._read(found)]
