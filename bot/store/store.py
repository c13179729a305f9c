"""The store has a named method for each read and write that is not the journal's or erasure's."""

import hashlib
import zlib
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Executable,
    LargeBinary,
    Select,
    cast,
    delete,
    insert,
    literal,
    select,
    union,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.store.database import Conflict, Database
from bot.store.death_rules import DeathRuleStore
from bot.store.erasing import Eraser
from bot.store.journal import Journal
from bot.store.schema import (
    KEPT_BY_SERVER,
    bestiary,
    boards,
    drafts,
    facts,
    parts,
    players,
    portraits,
    snapshots,
    steps,
    tables,
)
from bot.store.servers import ServerStore

DRAFTS_KEPT = 20


class Place(NamedTuple):
    guild: int
    channel: int


class StepRow(NamedTuple):
    revision: int
    entries: bytes
    undoes: int | None


class StoredState(NamedTuple):
    state: bytes
    # These are by key, and include every part that the state refers to.
    parts: dict[str, bytes]


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._read = database.read
        self._write = database.execute
        self.journal = Journal(database)
        self.eraser = Eraser(database)
        self.death_rules = DeathRuleStore(database)
        self.servers = ServerStore(database)

    async def _blob(self, statement: Executable) -> bytes | None:
        rows = await self._read(statement)
        return rows[0][0] if rows else None

    # Tables

    async def state(self, channel: int) -> bytes | None:
        return await self._blob(select(tables.c.state).where(tables.c.channel == channel))

    async def state_with_parts(self, channel: int) -> StoredState | None:
        # An edit by hand may leave SQLite holding it as text.
        as_bytes = cast(tables.c.state, LargeBinary)
        state = select(literal(""), as_bytes).where(tables.c.channel == channel)
        return await self._with_parts(state, channel, parts.c.retired.is_(None))

    async def _with_parts(
        self, state: Select[str, bytes], channel: int, used: ColumnElement[bool]
    ) -> StoredState | None:
        # One statement reads both, so that no commit comes between them.
        its_parts = select(parts.c.key, parts.c.data).where(parts.c.channel == channel, used)
        found = await self._database.read_pairs(state.union_all(its_parts))
        return StoredState(found.pop(""), found) if "" in found else None

    async def has_receipt(self, receipt: int) -> bool:
        return bool(await self._read(select(steps.c.revision).where(steps.c.receipt == receipt)))

    async def history(self, channel: int, after: int = 0, holding: bytes = b"") -> list[StepRow]:
        wanted = [self._database.contains(steps.c.entries, holding)] if holding else []
        rows = await self._read(
            select(steps.c.revision, steps.c.entries, steps.c.undoes)
            .where(steps.c.channel == channel, steps.c.revision > after, *wanted)
            .order_by(steps.c.revision)
        )
        return [StepRow(*row) for row in rows]

    async def undo_step(self, channel: int, revision: int) -> tuple[bytes, StoredState] | None:
        """Return a step's records and the snapshot from before it, or None if either is gone."""
        step = (steps.c.channel == channel) & (steps.c.revision == revision)
        entries = await self._blob(select(steps.c.entries).where(step))
        snapshot = select(literal(""), snapshots.c.state).where(
            snapshots.c.channel == channel, snapshots.c.revision == revision
        )
        used = parts.c.retired.is_(None) | (parts.c.retired >= revision)
        found = await self._with_parts(snapshot, channel, used)
        if entries is None or found is None:
            return None
        return entries, found._replace(state=zlib.decompress(found.state))

    async def channels(self, guild: int, player: int | None = None) -> list[int]:
        """Return the channels of a server's tables, or of those where `player` takes part."""
        found = select(tables.c.channel).where(tables.c.guild == guild)
        if player is not None:
            theirs = (players.c.guild == guild) & (players.c.player == player)
            found = select(players.c.channel).where(theirs)
        return sorted(row.channel for row in await self._read(found))

    async def all_channels(self) -> list[int]:
        found = select(tables.c.channel).order_by(tables.c.guild, tables.c.channel)
        return [row.channel for row in await self._read(found)]

    async def threads(self, parent: int) -> list[int]:
        """Return the channels of the tables in a channel's threads, or in a forum's posts."""
        found = select(tables.c.channel).where(tables.c.parent == parent)
        return [row.channel for row in await self._read(found)]

    async def threads_with_players(self, parent: int) -> set[int]:
        found = select(tables.c.channel).join(players, players.c.channel == tables.c.channel)
        return {row.channel for row in await self._read(found.where(tables.c.parent == parent))}

    async def threads_of_server(self, guild: int) -> set[int]:
        found = select(tables.c.channel).where(
            tables.c.guild == guild, tables.c.parent.is_not(None)
        )
        return {row.channel for row in await self._read(found)}

    async def deadlines(self) -> dict[Place, float]:
        due = select(tables.c.guild, tables.c.channel, tables.c.due).where(
            tables.c.due.is_not(None)
        )
        return {Place(guild, channel): when for guild, channel, when in await self._read(due)}

    async def sealed(self) -> list[Place]:
        """Return the tables that have a die under the cup."""
        found = select(tables.c.guild, tables.c.channel).where(tables.c.sealed)
        return [Place(*row) for row in await self._read(found)]

    async def idle(self, since: float) -> dict[Place, int]:
        """Return the revision of each table that has snapshots, and no step after `since`."""
        found = select(tables.c.guild, tables.c.channel, tables.c.revision).where(
            tables.c.changed_at < since, tables.c.channel.in_(select(snapshots.c.channel))
        )
        return {Place(guild, channel): at for guild, channel, at in await self._read(found)}

    async def posted(self, channel: int) -> bytes | None:
        return await self._blob(select(boards.c.board).where(boards.c.channel == channel))

    # Upkeep

    @property
    def description(self) -> str:
        return self._database.description

    async def wipe_deleted(self) -> None:
        """Leave nothing of what was erased in the database's files."""
        await self.eraser.wipe()

    async def drop_stray_posted(self) -> None:
        """Delete the boards that erased tables leave once their channels have been told."""
        await self._write(delete(boards).where(boards.c.channel.not_in(select(tables.c.channel))))

    async def guilds(self) -> list[tuple[int, float | None]]:
        """Return each server with the time when the bot left it, or None if it has not."""
        rows = await self._read(union(*(select(t.c.guild, t.c.left_at) for t in KEPT_BY_SERVER)))
        return [(guild, left_at) for guild, left_at in rows]

    async def guilds_without_bot(self) -> set[int]:
        """Return the servers that use the commands without having added the bot user."""
        found = union(*(select(t.c.guild).where(t.c.without_bot) for t in KEPT_BY_SERVER))
        return {row.guild for row in await self._read(found)}

    async def mark_left(self, guilds: Collection[int], when: float | None) -> None:
        """Note when the bot user left these servers, or with None that it is in them."""
        marks = (update(t).where(t.c.guild == guild) for t in KEPT_BY_SERVER for guild in guilds)
        await self._write(*(mark.values(left_at=when, without_bot=False) for mark in marks))

    # Drafts

    async def save_draft(
        self, id_: int, channel: int, author: int, now: float, draft: bytes
    ) -> None:
        """Keep a draft, and only the author's latest few beside it."""
        theirs = drafts.c.author == author
        latest = select(drafts.c.id).where(theirs).order_by(drafts.c.id.desc()).limit(DRAFTS_KEPT)
        row = {"id": id_, "channel": channel, "author": author, "made_at": now, "draft": draft}
        await self._write(
            self._database.upsert(drafts).values(row),
            delete(drafts).where(theirs, drafts.c.id.not_in(latest)),
        )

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
        """Save a bestiary, or raise `Conflict` if it has changed since revision `read_at`."""
        values = {"author": author, "entries": entries, "revision": read_at + 1}
        unchanged = (bestiary.c.author == author) & (bestiary.c.revision == read_at)
        write = update(bestiary).where(unchanged) if read_at else insert(bestiary)

        async def work(connection: AsyncConnection) -> None:
            if (await connection.execute(write.values(values))).rowcount == 0:
                raise Conflict

        try:
            await self._database.write(work)
        except Conflict as conflict:
            ours = (entries, read_at + 1)
            if not (conflict.after_lost_commit and await self.bestiary(author) == ours):
                raise

    # Portraits

    async def save_portrait(self, author: int, image: bytes, now: float) -> str:
        """Keep an image and return its id. Past an author's limit, their oldest is deleted."""
        id_, theirs = hashlib.sha256(image).hexdigest(), portraits.c.author == author
        latest = select(portraits.c.id).where(theirs).order_by(portraits.c.saved_at.desc())
        kept = latest.limit(limits.PORTRAITS_A_PERSON)
        await self._write(
            self._database.upsert(portraits).values(
                id=id_, author=author, saved_at=now, image=image
            ),
            delete(portraits).where(theirs, portraits.c.id.not_in(kept)),
        )
        return id_

    async def portraits(self, ids: Collection[str]) -> dict[str, bytes]:
        """Return the images by id, leaving out any that have been erased."""
        found = select(portraits.c.id, portraits.c.image).where(portraits.c.id.in_(ids))
        return await self._database.read_pairs(found) if ids else {}

    # Facts about the installation

    async def fact(self, name: str) -> str | None:
        rows = await self._read(select(facts.c.value).where(facts.c.name == name))
        return rows[0].value if rows else None

    async def change_fact(self, name: str, old: str, new: str) -> None:
        """Change a fact, or raise `Conflict` if it is no longer `old`."""
        change = update(facts).where(facts.c.name == name, facts.c.value == old).values(value=new)

        async def work(connection: AsyncConnection) -> None:
            if (await connection.execute(change)).rowcount == 0:
                raise Conflict

        await self._database.write(work)

    async def agree_on(self, name: str, value: str, *, overrule: bool = False) -> str:
        """Record a fact unless one stands already, and return the one that stands."""
        row = {"name": name, "value": value}
        with suppress(Conflict):
            write = self._database.upsert(facts) if overrule else insert(facts)
            await self._write(write.values(row))
        return str(await self.fact(name))
