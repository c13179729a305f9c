"""The hot path: committing steps. Those that arrive during one commit share the next."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, insert, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.store.database import Conflict, Database
from bot.store.schema import boards, players, steps, tables

# Old snapshots and steps are cleared out once in this many revisions.
TRIM_EVERY = 32

_ADD_STEP = insert(steps)


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One table moving on by one revision."""

    guild: int
    channel: int
    revision: int
    state: bytes
    entries: bytes
    receipt: int | None = None
    snapshot: bytes | None = None
    undoes: int | None = None
    due: float | None = None
    sealed: bool = False
    # The revisions whose snapshots are still needed.
    undoable: Sequence[int] = ()
    # Given only when they have changed.
    players: frozenset[int] | None = None


@dataclass(slots=True)
class _Write:
    """What has to be committed all together or not at all."""

    changes: Sequence[Change] = ()
    done: bool = False
    error: Exception | None = None


class Journal:
    """A commit costs a disk flush however little is in it, so waiting writes go in one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Write] = []
        self._posted: dict[int, tuple[bytes, int | None]] = {}
        self._turn = asyncio.Lock()

    async def commit(self, changes: Sequence[Change]) -> None:
        """Raises `Conflict` if a revision or a receipt has been written already."""
        await self._write(_Write(changes))

    def note_posted(self, channel: int, posted: bytes, shown: int | None = None) -> None:
        """Have a channel's message positions saved with the next commit, of any table."""
        self._posted[channel] = posted, shown

    async def save_posted(self) -> None:
        """Save the message positions that no commit has carried yet."""
        await self._write(_Write())

    async def _write(self, write: _Write) -> None:
        self._waiting.append(write)
        # This commit may hold others' writes too, so it goes on even if its caller is cancelled.
        await asyncio.shield(self._take_turn(write))
        if write.error:
            raise write.error

    async def _take_turn(self, write: _Write) -> None:
        async with self._turn:
            if not write.done:
                batch, self._waiting = self._waiting, []
                await self._flush(batch)

    async def _flush(self, batch: list[_Write]) -> None:
        changes = [change for write in batch for change in write.changes]
        noted, self._posted, failure = self._posted, {}, None
        try:
            if changes or noted:
                async with self._database.writing() as connection:
                    await record(self._database, connection, changes)
                    rows = [{"channel": c, "board": b, "shown": s} for c, (b, s) in noted.items()]
                    if rows:
                        await connection.execute(self._database.upsert(boards), rows)
        except Exception as error:
            self._posted, failure = noted | self._posted, error
        for write in batch:
            if isinstance(failure, Conflict) and len(batch) > 1:
                await self._flush([write])
            else:
                write.done, write.error = True, failure


async def record(
    database: Database, connection: AsyncConnection, changes: Sequence[Change]
) -> None:
    """Write steps and the states they lead to: a few statements, however many there are."""
    if not changes:
        return
    step_rows = [{c.name: getattr(change, c.name) for c in steps.columns} for change in changes]
    await connection.execute(_ADD_STEP, step_rows)
    # A table that someone plays in has not been left. A timer that runs on there proves nothing.
    if played := [_table_row(change) for change in changes if change.receipt]:
        await connection.execute(database.upsert(tables), played)
    if unasked := [_table_row(change) for change in changes if not change.receipt]:
        await connection.execute(database.upsert(tables, sparing="left_at"), unasked)
    for change in changes:
        if change.players is not None:
            await _index_players(connection, change, change.players)
        if change.revision % TRIM_EVERY == 0:
            await _trim(connection, change)


def _table_row(change: Change) -> dict[str, object]:
    return {column.name: getattr(change, column.name, None) for column in tables.columns}


async def _index_players(
    connection: AsyncConnection, change: Change, users: frozenset[int]
) -> None:
    await connection.execute(delete(players).where(players.c.channel == change.channel))
    if rows := [{"channel": change.channel, "guild": change.guild, "player": u} for u in users]:
        await connection.execute(insert(players), rows)


async def _trim(connection: AsyncConnection, change: Change) -> None:
    here = steps.c.channel == change.channel
    spent = steps.c.snapshot.is_not(None) & steps.c.revision.not_in(change.undoable)
    await connection.execute(update(steps).where(here, spent).values(snapshot=None))
    if (horizon := change.revision - limits.HISTORY_STEPS) > 0:
        await connection.execute(delete(steps).where(here, steps.c.revision <= horizon))
