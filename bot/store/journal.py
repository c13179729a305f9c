"""The journal commits steps. Those that arrive during one commit share the next."""

import asyncio
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Executable, bindparam, delete, insert, select, update

from bot import limits
from bot.store.database import Batch, Conflict, Database, InDoubt, Statement, Unavailable
from bot.store.schema import boards, parts, players, snapshots, steps, tables, visitors

# Old snapshots and steps are cleared out once in this many revisions.
TRIM_EVERY = 32

_ADD_STEP = insert(steps)
_ADD_SNAPSHOT = insert(snapshots)
_RETIRE_PART = update(parts).where(
    parts.c.channel == bindparam("here"), parts.c.key == bindparam("part")
)
# Its list is written out in the SQL, so it takes one row at a time.
_TRIM_SNAPSHOTS = delete(snapshots).where(
    snapshots.c.channel == bindparam("here"), snapshots.c.revision.not_in(bindparam("undoable"))
)
_TRIM_PARTS = delete(parts).where(
    parts.c.channel == bindparam("here"), parts.c.retired < bindparam("oldest")
)
_TRIM_STEPS = delete(steps).where(
    steps.c.channel == bindparam("here"), steps.c.revision <= bindparam("horizon")
)
_STEP_COLUMNS = steps.columns.keys()
_TABLE_COLUMNS = tables.columns.keys()
# What only a person's request in that very channel can tell. A timer that runs on proves nothing.
_WHEREABOUTS = ("left_at", "without_bot", "parent")


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A change is all that has to be written to move one table on by one revision."""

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
    changed_at: float | None = None
    # The parts that `state` uses and the last one didn't, by key, and the other way round.
    new_parts: Mapping[str, bytes] = field(default_factory=dict)
    retired_parts: Collection[str] = ()
    # The revisions whose snapshots are still needed.
    undoable: Sequence[int] = ()
    # The players are given only when they have changed.
    players: frozenset[int] | None = None
    # The people who may be at this table for the first time.
    visitors: Collection[int] = ()
    # Whether it was asked for in this channel. Only then do the next two count.
    asked_here: bool = False
    without_bot: bool = False
    parent: int | None = None


@dataclass(slots=True)
class _Write:
    """A write holds changes that are committed all together or not at all."""

    changes: Sequence[Change] = ()
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    error: Exception | None = None


class Journal:
    """A journal puts all waiting writes in one commit, since each commit costs a disk flush."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Write] = []
        self._posted: dict[int, tuple[bytes, int | None]] = {}
        self._flushing: asyncio.Task[None] | None = None

    async def commit(self, changes: Sequence[Change]) -> None:
        """Commit changes together. Raise `Conflict` if a revision or a receipt is already there."""
        await self._write(_Write(changes))

    def note_posted(self, channel: int, posted: bytes, shown: int | None = None) -> None:
        """Have a channel's message positions saved with the next commit, of any table."""
        self._posted[channel] = posted, shown

    async def save_posted(self) -> None:
        """Save the message positions that no commit has carried yet."""
        await self._write(_Write())

    async def _write(self, write: _Write) -> None:
        self._waiting.append(write)
        # A commit may hold others' writes too, so it has a task that no caller can cancel.
        self._flushing = self._flushing or asyncio.create_task(self._flush_all())
        await write.ended.wait()
        if write.error:
            raise write.error

    async def _flush_all(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._flush(batch)
        finally:
            self._flushing = None

    async def _flush(self, batch: list[_Write], *, in_doubt: bool = False) -> None:
        """Commit a batch. If `in_doubt`, an earlier try at it may have gone in."""
        changes = [change for write in batch for change in write.changes]
        noted, self._posted = self._posted, {}
        failure: Exception | None = None

        shown = [{"channel": c, "board": b, "shown": s} for c, (b, s) in noted.items()]
        try:
            if changes or noted:
                await self._database.execute(
                    *recording(self._database, changes), Batch(self._database.upsert(boards), shown)
                )
        except Exception as error:
            self._posted, failure = noted | self._posted, error
        if isinstance(failure, Conflict):
            in_doubt = in_doubt or failure.after_lost_commit
            if len(batch) > 1:
                for write in batch:
                    await self._flush([write], in_doubt=in_doubt)
                return
            if in_doubt:
                failure = await self._unless_stored(changes[0], failure)
        elif in_doubt and isinstance(failure, Unavailable):
            failure = InDoubt(str(failure))
        for write in batch:
            write.error = failure
            write.ended.set()

    async def _unless_stored(self, change: Change, conflict: Conflict) -> Exception | None:
        """Return None if the stored step is this very change, or else the error to raise."""
        stored = select(steps.c.receipt, steps.c.entries).where(
            steps.c.channel == change.channel, steps.c.revision == change.revision
        )
        try:
            rows = await self._database.read(stored)
        except Exception as error:
            return InDoubt(str(error))
        return None if [*map(tuple, rows)] == [(change.receipt, change.entries)] else conflict


def recording(database: Database, changes: Sequence[Change]) -> list[Statement]:
    """Return the few statements that write any number of steps, and the states they lead to."""
    rows: dict[Executable, list[dict[str, object]]] = {}

    def add(statement: Executable, **row: object) -> None:
        rows.setdefault(statement, []).append(row)

    for change in changes:
        channel, revision = change.channel, change.revision
        # The step goes first, since its key is the revision check.
        add(_ADD_STEP, **{name: getattr(change, name) for name in _STEP_COLUMNS})
        save_table = database.upsert(tables, sparing=() if change.asked_here else _WHEREABOUTS)
        add(save_table, **{name: getattr(change, name, None) for name in _TABLE_COLUMNS})
        if change.snapshot:
            state = _compressed(change.snapshot)
            add(_ADD_SNAPSHOT, channel=channel, revision=revision, state=state)
        for key, data in change.new_parts.items():
            add(database.upsert(parts), channel=channel, key=key, retired=None, data=data)
        for key in change.retired_parts:
            add(_RETIRE_PART, here=channel, part=key, retired=revision)
        for person in change.visitors:
            add(database.upsert(visitors), person=person, channel=channel, guild=change.guild)
    statements: list[Statement] = [Batch(*it) for it in rows.items()]
    for change in changes:
        if change.players is not None:
            statements += _indexing_players(change, change.players)
        if change.revision % TRIM_EVERY == 0:
            statements += _trimming(change)
    return statements


def _compressed(state: bytes) -> bytes:
    # A state is a few KB, and setting up zlib's usual buffers takes longer than compressing it.
    compressor = zlib.compressobj(level=1, wbits=12, memLevel=4)
    return compressor.compress(state) + compressor.flush()


def _indexing_players(change: Change, users: frozenset[int]) -> Iterator[Statement]:
    yield delete(players).where(players.c.channel == change.channel)
    rows = [{"channel": change.channel, "guild": change.guild, "player": u} for u in users]
    yield Batch(insert(players), rows)


def _trimming(change: Change) -> Iterator[Statement]:
    here, oldest = change.channel, min(change.undoable, default=change.revision + 1)
    yield Batch(_TRIM_SNAPSHOTS, [{"here": here, "undoable": list(change.undoable)}])
    yield Batch(_TRIM_PARTS, [{"here": here, "oldest": oldest}])
    if (horizon := change.revision - limits.HISTORY_STEPS) > 0:
        yield Batch(_TRIM_STEPS, [{"here": here, "horizon": horizon}])
