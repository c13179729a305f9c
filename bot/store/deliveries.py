"""These reads find the channels that show an older revision than their table has reached."""

from contextlib import suppress
from typing import NamedTuple

import msgspec
from sqlalchemy import func, select

from bot.store.database import Database
from bot.store.schema import boards, tables
from bot.store.store import Place

_BEHIND = func.coalesce(boards.c.shown, 0) < tables.c.revision
_PLACES = select(tables.c.guild, tables.c.channel).select_from(
    tables.outerjoin(boards, boards.c.channel == tables.c.channel)
)


class Shown(NamedTuple):
    board: bytes = b"{}"
    revision: int = 0


class Standing(NamedTuple):
    place: Place
    # When its timer falls due, and whether its channel shows an older revision.
    due: float | None
    behind: bool


class _Erased(msgspec.Struct):
    guild: int = 0


class Deliveries:
    def __init__(self, database: Database) -> None:
        self._read = database.read

    async def shown(self, channel: int) -> Shown:
        found = select(boards.c.board, boards.c.shown).where(boards.c.channel == channel)
        rows = await self._read(found)
        return Shown(rows[0].board, rows[0].shown or 0) if rows else Shown()

    async def behind(self, guild: int | None = None) -> list[Place]:
        """Return the channels that are behind their tables, in all servers or in one."""
        found = _PLACES.where(_BEHIND, tables.c.left_at.is_(None))
        if guild is not None:
            found = found.where(tables.c.guild == guild)
        return [Place(*row) for row in await self._read(found)]

    async def standing(self, guild: int | None = None) -> list[Standing]:
        """Return each table's timer and whether it is behind, with the largest boards first."""
        found = _PLACES.add_columns(tables.c.due, _BEHIND)
        if guild is not None:
            found = found.where(tables.c.guild == guild)
        rows = await self._read(
            found.order_by(func.coalesce(func.length(boards.c.board), 0).desc())
        )
        return [Standing(Place(*place), due, bool(behind)) for *place, due, behind in rows]

    async def erased(self) -> list[Place]:
        """Return the channels whose tables have been erased, and that have cards to take down."""
        stray = boards.c.channel.not_in(select(tables.c.channel))
        places = []
        for row in await self._read(select(boards.c.channel, boards.c.board).where(stray)):
            with suppress(msgspec.DecodeError):
                places.append(
                    Place(msgspec.json.decode(row.board, type=_Erased).guild, row.channel)
                )
        return [place for place in places if place.guild]

    async def servers_left(self) -> set[int]:
        """Return the servers that the bot was removed from, and where nobody has played since."""
        found = select(tables.c.guild).group_by(tables.c.guild)
        left = found.having(func.count(tables.c.left_at) == func.count())
        return {row.guild for row in await self._read(left)}

    async def servers_joined(self) -> set[int]:
        """Return the servers with a table, except those that use the commands without the bot."""
        without_bot = select(tables.c.guild).where(tables.c.without_bot)
        found = select(tables.c.guild).where(tables.c.guild.not_in(without_bot)).distinct()
        return {row.guild for row in await self._read(found)}
