"""The cache loads tables as last committed, keeps the busiest in memory, and locks each one."""

import asyncio
import logging
import zlib
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec
from cachetools import LRUCache

from bot.combat.events import Record, Step
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.service import workers
from bot.service.packing import Packed
from bot.store.store import StepRow, Store, StoredState

log = logging.getLogger(__name__)

T = TypeVar("T")

# This counts JSON. Decoded sheets take a few times as much.
CACHE_BYTES = 8 << 20
_SCANS_AT_ONCE = 4
_SECONDS_TO_SCAN_A_BYTE = 1e-6
# Decoding more than this at once would keep other tables waiting.
_DECODED_IN_A_THREAD = 256 << 10

encode = msgspec.json.Encoder().encode
decode_table = msgspec.json.Decoder(Table).decode
decode_records = msgspec.json.Decoder(list[Record]).decode

BLANK = Packed(encode(Table()), {})


_SET_ASIDE = (
    "This table's saved game is damaged, so I have set it aside and am changing nothing in it. "
    "Ask whoever hosts the bot to restore it. Meanwhile you can play in another channel."
)
_STEP_DAMAGED = (
    "That step's record is damaged, so it can't be taken back. "
    "Set things right with /hp or /condition."
)


class SetAside(Refusal):
    """The stored table is damaged. It can't be loaded, so nothing writes over it."""


class TableCache:
    """A table cache holds the tables that this process has lately committed.

    One process serves each server, so the cache is current. If it is not, the next commit fails.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: LRUCache[int, Packed] = LRUCache(CACHE_BYTES, getsizeof=_weight)
        # The damaged tables that the log has named, and those whose damage loading wouldn't find.
        self._logged: set[int] = set()
        self._barred: set[int] = set()
        self._scanning = asyncio.Semaphore(_SCANS_AT_ONCE)
        self._scans: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def holding(self, *channels: int) -> AsyncIterator[None]:
        """Hold these channels' locks for the length of the block."""
        async with AsyncExitStack() as stack:
            # Always in the same order, so that two moves can't wait on each other.
            for channel in sorted(set(channels)):
                await stack.enter_async_context(self._locks.setdefault(channel, asyncio.Lock()))
            yield

    async def packed(self, channel: int) -> Packed:
        """Return the table as last committed, or raise `SetAside`.

        Only a commit fills the cache: a slow read must not put back an older state.
        """
        if cached := self._cache.get(channel):
            return cached
        if not (stored := await self._store.state_with_parts(channel)):
            self._barred.discard(channel)
            return BLANK
        if channel in self._barred:
            raise SetAside(_SET_ASIDE)
        try:
            return await checked(stored)
        except ValueError as error:
            self._log_damage(channel, str(error))
            raise SetAside(_SET_ASIDE) from None

    def set_aside(self, channel: int, cause: str) -> None:
        """Refuse a table from now on, until it is erased."""
        self._barred.add(channel)
        self._log_damage(channel, cause)

    def _log_damage(self, channel: int, cause: str) -> None:
        if channel not in self._logged:
            self._logged.add(channel)
            log.error(
                "The table in channel %s is damaged (%s), and is set aside. The others play on. "
                "To get it back, see docs/hosting.md.",
                channel,
                cause,
            )

    async def each(self, channels: Iterable[int]) -> AsyncIterator[tuple[int, Table]]:
        """Yield each channel with its table, leaving out those that are set aside."""
        for channel in channels:
            try:
                table = await self.table(channel)
            except SetAside:
                continue
            yield channel, table

    async def table(self, channel: int) -> Table:
        """Return the table as last committed, as a copy that the caller may change."""
        return (await self.packed(channel)).unpack()

    async def state(self, channel: int) -> bytes:
        """Return the table as one piece of JSON. Unlike `table`, this encodes every sheet."""
        return encode(await self.table(channel))

    async def last_step(self, channel: int, revision: int) -> tuple[Step, Table] | None:
        """Return a step and the table before it, or None if its snapshot is no longer kept."""
        try:
            if (found := await self._store.undo_step(channel, revision)) is None:
                return None
            entries, snapshot = found
            before = await checked(snapshot, self._cache.get(channel, BLANK))
            return Step(revision, decode_records(entries)), before.unpack()
        except (ValueError, msgspec.DecodeError, zlib.error):
            log.error("Reading step %s of channel %s failed: it is damaged", revision, channel)
            raise Refusal(_STEP_DAMAGED) from None

    async def history(self, channel: int, after: int = 0, holding: str = "") -> list[Step]:
        """Return the steps after a revision. With `holding`, return only those with that text."""
        return read_steps(channel, await self._store.history(channel, after, holding.encode()))

    async def scan_history(self, channel: int, after: int, work: Callable[[list[Step]], T]) -> T:
        """Return `work(steps)`, off the event loop. `work` has to pickle.

        A table has one scan at a time, and only a few histories are in memory at once.
        """
        async with self._scans.setdefault(channel, asyncio.Lock()), self._scanning:
            rows = await self._store.history(channel, after)
            cost = sum(len(row.entries) for row in rows) * _SECONDS_TO_SCAN_A_BYTE
            return await workers.run(channel, cost, partial(_scan, work, channel, rows))

    def keep(self, channel: int, packed: Packed) -> None:
        self._cache[channel] = packed

    def drop(self, channel: int) -> None:
        self._cache.pop(channel, None)


def _weight(packed: Packed) -> int:
    # `LRUCache` refuses a value that is larger than itself, so such a table fills it instead.
    return min(packed.size, CACHE_BYTES)


async def checked(stored: StoredState, known: Packed = BLANK) -> Packed:
    """Return a stored state as a `Packed`, or raise `ValueError` if it is damaged.

    The result shares the parts that `known` has decoded already.
    """
    packed = Packed.read(stored.state, stored.parts, known)
    if packed.size > _DECODED_IN_A_THREAD:
        await asyncio.to_thread(packed.check)
    else:
        packed.check()
    return packed


def _scan(work: Callable[[list[Step]], T], channel: int, rows: list[StepRow]) -> T:
    return work(read_steps(channel, rows))


def read_steps(channel: int, rows: list[StepRow]) -> list[Step]:
    """Decode a table's history. A step that is damaged is logged and left out."""
    undone, steps = {row.undoes for row in rows}, []
    for row in rows:
        try:
            steps.append(Step(row.revision, decode_records(row.entries), row.revision in undone))
        except (msgspec.DecodeError, UnicodeDecodeError):
            log.error("Reading step %s of channel %s failed: it is damaged", row.revision, channel)
    return steps
