"""Erasure's reads find what names a person, and its writes leave none of that behind."""

import secrets
import time
from collections.abc import Collection, Mapping

from sqlalchemy import Executable, bindparam, delete, select, update

from bot.store.database import Batch, Database
from bot.store.journal import Change, recording
from bot.store.schema import (
    bestiary,
    drafts,
    erasures,
    facts,
    held_erasures,
    metadata,
    parts,
    portraits,
    snapshots,
    steps,
    visitors,
)

# Rebuilding SQLite's file stops every commit while it runs. Up to this size, it isn't noticed.
REBUILT_AT_ONCE = 16 << 20
# After a rebuild, the next one waits for this many times as long as it took.
_REST = 50
_REBUILD_OWED = "rebuild owed"


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._read = database.read
        self._write = database.execute
        self._resting_until = 0.0

    # A person

    async def visited(self, person: int, guild: int | None = None) -> dict[int, int]:
        """Return the tables that may name a person, as a mapping from channel to server."""
        found = select(visitors.c.channel, visitors.c.guild).where(visitors.c.person == person)
        if guild is not None:
            found = found.where(visitors.c.guild == guild)
        return await self._database.read_pairs(found)

    async def begin(self, person: int, guilds: Collection[int]) -> None:
        """Erase a person's bestiary, drafts and portraits, and note these servers as pending."""
        pending = self._database.upsert(erasures)
        await self._write(
            *(delete(t).where(t.c.author == person) for t in (bestiary, drafts, portraits)),
            *(pending.values(person=person, guild=guild) for guild in guilds),
        )

    async def pending(self) -> list[tuple[int, int]]:
        """Return the person and the server of each erasure that is yet to be done."""
        return [(row.person, row.guild) for row in await self._read(select(erasures))]

    async def finish(self, person: int, guild: int) -> None:
        await self._write(
            delete(erasures).where(erasures.c.person == person, erasures.c.guild == guild)
        )

    async def hold(self, person: int, guild: int, channel: int) -> None:
        """Note that a person is still to be erased at this one table."""
        held = self._database.upsert(held_erasures)
        await self._write(held.values(person=person, guild=guild, channel=channel))

    async def held(self) -> list[tuple[int, int, int]]:
        """Return the person, the server and the channel of each erasure that is held."""
        rows = await self._read(select(held_erasures))
        return [(row.person, row.guild, row.channel) for row in rows]

    async def drafts_about(self, channel: int) -> dict[int, bytes]:
        """Return, by id, the drafts made at a table, and those that offer it as a choice."""
        offers_it = self._database.contains(drafts.c.draft, f'"{channel}"'.encode())
        found = select(drafts.c.id, drafts.c.draft).where((drafts.c.channel == channel) | offers_it)
        return await self._database.read_pairs(found)

    async def rewrite(
        self, person: int, change: Change, blanked: Mapping[int, bytes], lapsed: Collection[int]
    ) -> None:
        """Commit a step, replace earlier records, and drop all snapshots and `lapsed` drafts."""
        channel = change.channel
        step = (steps.c.channel == channel) & (steps.c.revision == bindparam("step"))
        rows = [{"step": revision, "entries": entries} for revision, entries in blanked.items()]
        await self._write(
            *recording(self._database, [change]),
            Batch(update(steps).where(step), rows),
            *_dropping_snapshots(channel, change.revision),
            delete(drafts).where(drafts.c.id.in_(lapsed)),
            *(
                delete(table).where(table.c.person == person, table.c.channel == channel)
                for table in (visitors, held_erasures)
            ),
        )

    # A table

    async def erase_table(self, channel: int) -> None:
        held = [table for table in metadata.sorted_tables if "channel" in table.c]
        await self._write(*(delete(table).where(table.c.channel == channel) for table in held))

    async def drop_snapshots(self, channel: int, up_to: int) -> None:
        await self._write(*_dropping_snapshots(channel, up_to))

    # SQLite's files

    async def wipe(self) -> None:
        """Overwrite what was deleted, and rebuild the file now or in `finish_wipe`.

        Only a rebuild removes the copies that SQLite left when it moved rows between pages.
        """
        if self._database.is_sqlite:
            mark = secrets.token_hex(8)
            await self._write(self._database.upsert(facts).values(name=_REBUILD_OWED, value=mark))
            began = time.monotonic()
            if began < self._resting_until:
                await self._database.wipe_deleted(rebuild_up_to=0)
            else:
                await self._rebuild(mark, up_to=REBUILT_AT_ONCE)
                self._resting_until = began + _REST * (time.monotonic() - began)

    async def finish_wipe(self) -> None:
        """Rebuild the file, whatever its size, if anything was erased since the last time."""
        for owed in await self._read(select(facts.c.value).where(facts.c.name == _REBUILD_OWED)):
            await self._rebuild(owed.value, up_to=float("inf"))

    async def _rebuild(self, mark: str, up_to: float) -> None:
        """Rebuild the file and clear `mark`. A later erasure's mark stays, for another rebuild."""
        if await self._database.wipe_deleted(rebuild_up_to=up_to):
            done = (facts.c.name == _REBUILD_OWED) & (facts.c.value == mark)
            await self._write(delete(facts).where(done))


def _dropping_snapshots(channel: int, up_to: int) -> list[Executable]:
    return [
        delete(snapshots).where(snapshots.c.channel == channel, snapshots.c.revision <= up_to),
        delete(parts).where(parts.c.channel == channel, parts.c.retired <= up_to),
    ]
