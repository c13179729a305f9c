"""This module keeps follow-ups, and edits and deletions by token, within the limits on webhooks.

Discord doesn't publish those limits. These are the figures that its users report. Past its
allowance, a card goes by channel, and a private reply waits in memory.
"""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter
from types import SimpleNamespace
from typing import Any

import aiohttp
import discord
from cachetools import TTLCache

from bot.delivery.sending.transport import raise_if_too_old

PER_TOKEN, TOKEN_WINDOW = 5, 2.0
PER_CHANNEL, CHANNEL_WINDOW = 30, 60.0
# This much of each limit is kept for private replies, which can't go by channel.
_KEPT_OF_TOKEN, _KEPT_OF_CHANNEL = 1, 5


class _Window:
    """A window counts each request from its start until `seconds` after its end.

    That covers whichever moment Discord counted it at.
    """

    def __init__(self, most: int, kept: int, seconds: float) -> None:
        self._most, self._kept, self._seconds = most, kept, seconds
        self._under_way = 0
        self._lapses: deque[float] = deque()
        self._held_until = 0.0

    def wait(self, private: bool) -> float:
        now, lapses = perf_counter(), self._lapses
        while lapses and lapses[0] <= now:
            lapses.popleft()
        over = self._under_way + len(lapses) - self._most + (0 if private else self._kept)
        if over >= len(lapses):
            return self._seconds
        return max(self._held_until, lapses[over] if over >= 0 else 0, now) - now

    def begin(self) -> None:
        self._under_way += 1

    def end(self, counts: bool) -> None:
        self._under_way -= 1
        if counts:
            self._lapses.append(perf_counter() + self._seconds)

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, perf_counter() + seconds)


# These are kept apart from `Channel`, since most private replies never reach one.
_channels: TTLCache[int | None, _Window] = TTLCache(100_000, ttl=2 * CHANNEL_WINDOW)


class Allowance:
    """An allowance tracks what one token may still do, by its own limit and by its channel's."""

    def __init__(self, channel: int | None) -> None:
        self._channel = channel
        self._own = _Window(PER_TOKEN, _KEPT_OF_TOKEN, TOKEN_WINDOW)

    def wait(self, *, private: bool) -> float:
        """Return the seconds until there may be room for a request, or 0 if there is now."""
        shared = _channels.get(self._channel)
        return max(self._own.wait(private), shared.wait(private) if shared else 0)

    @asynccontextmanager
    async def request(
        self, session: aiohttp.ClientSession, private: bool, *args: Any, **kwargs: Any
    ) -> AsyncIterator[Any]:
        """Make a request as `session.request` does, but raise `RateLimited` in place of a wait."""
        if wait := self.wait(private=private):
            raise discord.RateLimited(wait)
        shared = _channels[self._channel] = _channels.get(self._channel) or _Window(
            PER_CHANNEL, _KEPT_OF_CHANNEL, CHANNEL_WINDOW
        )
        self._own.begin()
        shared.begin()
        counts = True
        try:
            async with session.request(*args, **kwargs) as response:
                if response.status == 429:
                    await raise_if_too_old(response)
                    wait = await _retry_after(response)
                    # Nothing reliable says which of the two limits it was.
                    self._own.hold(wait)
                    shared.hold(wait)
                    raise discord.RateLimited(wait)
                left = response.headers.get("X-RateLimit-Remaining")
                # A route that has a limit says so in its headers.
                counts = left is not None or not response.ok
                if left != "0":
                    yield response
                    return
                self._own.hold(float(response.headers.get("X-RateLimit-Reset-After", TOKEN_WINDOW)))
                yield _without_limits(response)
        finally:
            self._own.end(counts)
            shared.end(counts)


async def _retry_after(response: aiohttp.ClientResponse) -> float:
    body = await discord.http.json_or_text(response)
    said = body.get("retry_after") if isinstance(body, dict) else None
    return float(said or response.headers.get("Retry-After", 0)) or TOKEN_WINDOW


def _without_limits(response: aiohttp.ClientResponse) -> SimpleNamespace:
    """Return a response without its limit headers, or discord.py would hold it until the reset."""
    headers = {"content-type": response.headers.get("Content-Type")}
    return SimpleNamespace(
        status=response.status, reason=response.reason, text=response.text, headers=headers
    )
