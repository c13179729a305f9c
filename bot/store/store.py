"""Every other read and write, by name."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Executable, delete, insert, select, update

from bot.store.database import Conflict, Database
from bot.store.journal import Change, Journal, record
from bot.store.schema import bestiary, boards, drafts, facts, players, steps, tables

DRAFTS_KEPT = 20


class Place(NamedTuple):
    guild: int
    channel: int


class StepRow(NamedTuple):
    revision: int
    entries: bytes
    undoes: int | None


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._read = database.read
        self.journal = Journal(database)

    async def _write(self, *statements: Executable) -> None:
        async with self._database.writing() as connection:
            for statement in statements:
                await connection.execute(statement)

    async def _blob(self, statement: Executable) -> bytes | None:
        rows = await self._read(statement)
        return rows[0][0] if rows else None

    # Tables

    async def state(self, channel: int) -> bytes | None:
        return await self._blob(select(tables.c.state).where(tables.c.channel == channel))

    async def has_receipt(self, receipt: int) -> bool:
        return bool(await self._read(select(steps.c.revision).where(steps.c.receipt == receipt)))

    async def history(self, channel: int, after: int = 0) -> list[StepRow]:
        rows = await self._read(
            select(steps.c.revision, steps.c.entries, steps.c.undoes)
            .where(steps.c.channel == channel, steps.c.revision > after)
            .order_by(steps.c.revision)
        )
        return [StepRow(*row) for row in rows]

    async def undo_step(self, channel: int, revision: int) -> tuple[bytes, bytes] | None:
        """A step's records, and the snapshot from before it."""
        this = (steps.c.channel == channel) & (steps.c.revision == revision)
        rows = await self._read(select(steps.c.entries, steps.c.snapshot).where(this))
        return (rows[0].entries, rows[0].snapshot) if rows and rows[0].snapshot else None

    async def channels(self, guild: int, player: int | None = None) -> list[int]:
        """A server's tables, or just those where `player` has a character."""
        found = select(tables.c.channel).where(tables.c.guild == guild)
        if player is not None:
            theirs = (players.c.guild == guild) & (players.c.player == player)
            found = select(players.c.channel).where(theirs)
        return sorted(row.channel for row in await self._read(found))

    async def deadlines(self) -> dict[Place, float]:
        due = select(tables.c.guild, tables.c.channel, tables.c.due).where(
            tables.c.due.is_not(None)
        )
        return {Place(guild, channel): when for guild, channel, when in await self._read(due)}

    async def sealed(self) -> dict[Place, bytes]:
        """The state of each table that has a die under the cup."""
        found = select(tables.c.guild, tables.c.channel, tables.c.state).where(tables.c.sealed)
        return {Place(guild, channel): state for guild, channel, state in await self._read(found)}

    async def posted(self, channel: int) -> bytes | None:
        return await self._blob(select(boards.c.board).where(boards.c.channel == channel))

    # Erasure

    async def rewrite(self, change: Change, scrubbed: Mapping[int, bytes]) -> None:
        """Commit a step, replace the records of earlier ones, and drop every snapshot."""
        here = steps.c.channel == change.channel
        async with self._database.writing() as connection:
            await record(self._database, connection, [change])
            await connection.execute(update(steps).where(here).values(snapshot=None))
            for revision, entries in scrubbed.items():
                this = here & (steps.c.revision == revision)
                await connection.execute(update(steps).where(this).values(entries=entries))

    async def erase_table(self, channel: int) -> None:
        owners = (tables, steps, players, boards, drafts)
        await self._write(*(delete(table).where(table.c.channel == channel) for table in owners))

    async def erase_author(self, author: int) -> None:
        await self._write(*(delete(t).where(t.c.author == author) for t in (bestiary, drafts)))

    async def wipe_deleted(self) -> None:
        """Leave nothing of what was erased in the database's files."""
        await self._database.wipe_deleted()

    async def drop_stray_posted(self) -> None:
        """Telling a channel that its table is erased leaves it an empty row in `boards`."""
        await self._write(delete(boards).where(boards.c.channel.not_in(select(tables.c.channel))))

    async def guilds(self) -> list[tuple[int, float | None]]:
        """Each server, and when the bot left it."""
        rows = await self._read(select(tables.c.guild, tables.c.left_at).distinct())
        return [(guild, left_at) for guild, left_at in rows]

    async def mark_left(self, guilds: Collection[int], when: float | None) -> None:
        await self._write(
            *(update(tables).where(tables.c.guild == g).values(left_at=when) for g in guilds)
        )

    # Drafts

    async def save_draft(
        self, id_: int, channel: int, author: int, now: float, draft: bytes
    ) -> None:
        """Keep a draft, and only the author's latest few beside it."""
        theirs = drafts.c.author == author
        latest = select(drafts.c.id).where(theirs).order_by(drafts.c.id.desc()).limit(DRAFTS_KEPT)
        row = {"id": id_, "channel": channel, "author": author, "made_at": now, "draft": draft}
        async with self._database.writing() as connection:
            await connection.execute(self._database.upsert(drafts), row)
            await connection.execute(delete(drafts).where(theirs, drafts.c.id.not_in(latest)))

    async def draft(self, id_: int, author: int) -> bytes | None:
        theirs = (drafts.c.id == id_) & (drafts.c.author == author)
        return await self._blob(select(drafts.c.draft).where(theirs))

    async def drop_drafts(self, before: float) -> None:
        await self._write(delete(drafts).where(drafts.c.made_at < before))

    # Bestiaries

    async def bestiary(self, author: int) -> tuple[bytes, int] | None:
        found = select(bestiary.c.entries, bestiary.c.revision).where(bestiary.c.author == author)
        rows = await self._read(found)
        return (rows[0].entries, rows[0].revision) if rows else None

    async def save_bestiary(self, author: int, entries: bytes, read_at: int) -> None:
        """Raises `Conflict` if it has changed since revision `read_at`, in any process."""
        values = {"author": author, "entries": entries, "revision": read_at + 1}
        unchanged = (bestiary.c.author == author) & (bestiary.c.revision == read_at)
        write = update(bestiary).where(unchanged) if read_at else insert(bestiary)
        async with self._database.writing() as connection:
            if (await connection.execute(write.values(values))).rowcount == 0:
                raise Conflict

    # Facts about the installation

    async def agree_on(self, name: str, value: str, *, overrule: bool = False) -> str:
        """Record a fact unless one stands already, and return the one that stands."""
        row = {"name": name, "value": value}
        with suppress(Conflict):
            async with self._database.writing() as connection:
                write = self._database.upsert(facts) if overrule else insert(facts)
                await connection.execute(write, row)
        return str((await self._read(select(facts.c.value).where(facts.c.name == name)))[0].value)
