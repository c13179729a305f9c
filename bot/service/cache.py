"""Tables as last committed, with the busiest kept in memory, and a lock for each."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec

from bot.combat.events import Record, Step
from bot.combat.table import Table
from bot.store.store import StepRow, Store

T = TypeVar("T")

CACHE_BYTES = 8 << 20

encode = msgspec.json.Encoder().encode
decode_table = msgspec.json.Decoder(Table).decode
decode_records = msgspec.json.Decoder(list[Record]).decode

BLANK = encode(Table())


class TableCache:
    """One process serves each server, so the cache is current. If not, the next commit fails."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: OrderedDict[int, bytes] = OrderedDict()
        self._size = 0
        self._scanning = asyncio.Lock()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def holding(self, *channels: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            # Always in the same order, so that two moves can't wait on each other.
            for channel in sorted(set(channels)):
                await stack.enter_async_context(self._locks.setdefault(channel, asyncio.Lock()))
            yield

    async def state(self, channel: int) -> bytes:
        """Only a commit fills the cache: a slow read must not put back an older state."""
        return self._cache.get(channel) or await self._store.state(channel) or BLANK

    async def table(self, channel: int) -> Table:
        """The table as last committed, as a copy that the caller may change."""
        return decode_table(await self.state(channel))

    async def history(self, channel: int, after: int = 0) -> list[Step]:
        return _steps(await self._store.history(channel, after))

    async def scan_history(self, channel: int, after: int, work: Callable[[list[Step]], T]) -> T:
        """Return `work(steps)`, run in a thread and one at a time, so that tables play on."""
        async with self._scanning:
            rows = await self._store.history(channel, after)
            return await asyncio.to_thread(lambda: work(_steps(rows)))

    def keep(self, channel: int, state: bytes) -> None:
        self.drop(channel)
        self._cache[channel] = state
        self._size += len(state)
        while self._size > CACHE_BYTES:
            self.drop(next(iter(self._cache)))

    def drop(self, channel: int) -> None:
        self._size -= len(self._cache.pop(channel, b""))


def _steps(rows: list[StepRow]) -> list[Step]:
    undone = {row.undoes for row in rows}
    return [Step(row.revision, decode_records(row.entries), row.revision in undone) for row in rows]
