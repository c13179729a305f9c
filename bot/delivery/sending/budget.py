"""The budget paces the requests that count toward Discord's global limit.

Requests by token don't count. So replies, next prompts and edits to recent cards go by token.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from time import perf_counter

# Discord allows 50. The rest is for the few requests outside delivery, such as a command sync.
PER_SECOND = 48
# Discord bans an address at 10,000 refusals in 10 minutes. Retries stop well short of that.
REFUSALS = 2_000
REFUSAL_WINDOW = 600
_AT_START = 6


class Lane(IntEnum):
    """A lane is a kind of request. When there is no room, the lowest number goes first."""

    NEW_CARDS = 0
    EDITS = 1
    TRACKERS = 2
    CHECKS = 3


class Budget:
    """A budget hands out slots for requests. `share` is this process's part of the bot's limits.

    A slot rests for a second after its request has ended. So however long requests take, and
    however discord.py delays or repeats them, no second holds more of them than there are slots.
    """

    def __init__(self, share: float = 1) -> None:
        self._slots = max(1, int(PER_SECOND * share))
        self._rest = max(1.0, self._slots / (PER_SECOND * share))
        # A few slots are kept for new cards, so that a prompt needn't wait for one to come free.
        self._reserve = self._slots // 12
        self._in_use = 0
        # Logging in and syncing the commands have just used a few requests.
        self._resting = deque([perf_counter() + self._rest] * min(_AT_START, self._slots // 2))
        self._waiting: dict[Lane, deque[asyncio.Future[None]]] = {lane: deque() for lane in Lane}
        self._timer: asyncio.TimerHandle | None = None
        self._refusals: deque[float] = deque(maxlen=max(1, int(REFUSALS * share)))

    def has_room(self, lane: Lane) -> bool:
        return self._fits(lane) and not any(self._waiting[it] for it in Lane if it <= lane)

    @asynccontextmanager
    async def slot(self, lane: Lane) -> AsyncIterator[None]:
        """Hold a slot for one request. If none is free, wait by lane and then by arrival."""
        if self.has_room(lane):
            self._in_use += 1
        else:
            await self._wait(lane)
        try:
            yield
        finally:
            self._release()

    def note_refusal(self) -> None:
        self._refusals.append(perf_counter())

    @property
    def near_ban(self) -> bool:
        """Return whether Discord has refused so much lately that no refusal may be retried."""
        full = len(self._refusals) == self._refusals.maxlen
        return full and perf_counter() - self._refusals[0] < REFUSAL_WINDOW

    def _fits(self, lane: Lane) -> bool:
        now = perf_counter()
        while self._resting and self._resting[0] <= now:
            self._resting.popleft()
        free = self._slots - self._in_use - len(self._resting)
        return free > (0 if lane is Lane.NEW_CARDS else self._reserve)

    async def _wait(self, lane: Lane) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting[lane].append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release()
            raise

    def _release(self) -> None:
        self._in_use -= 1
        self._resting.append(perf_counter() + self._rest)
        self._admit()

    def _admit(self) -> None:
        for lane, waiting in self._waiting.items():
            while waiting and self._fits(lane):
                if not (turn := waiting.popleft()).cancelled():
                    self._in_use += 1
                    turn.set_result(None)
        if self._resting and not self._timer and any(self._waiting.values()):
            wait = self._resting[0] - perf_counter()
            self._timer = asyncio.get_running_loop().call_later(wait, self._rested)

    def _rested(self) -> None:
        self._timer = None
        self._admit()
