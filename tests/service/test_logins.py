"""Processes that share a database log in to Discord one at a time."""

import asyncio
from itertools import pairwise

import pytest

from bot.client import create_bot
from bot.settings import Settings
from bot.store.store import Store


class Clock:
    """Stands in for `time` and `asyncio`. Time passes only when somebody sleeps."""

    def __init__(self):
        self.now = 1_800_000_000.0

    def time(self):
        return self.now

    async def sleep(self, seconds):
        self.now += max(seconds, 0)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in ("time", "asyncio"):
        monkeypatch.setattr(f"bot.service.logins.{module}", clock)
    return clock


async def log_in(url, shard):
    bot = create_bot(
        Settings.model_validate({"database_url": url, "shard_count": 3, "shard_ids": [shard]})
    )
    await bot.before_identify_hook(shard, initial=True)
    await bot.close_database()


async def test_shards_that_start_together_log_in_five_seconds_apart(
    database, url, clock, monkeypatch
):
    turns, change_fact = [], Store.change_fact

    async def noting(store, name, old, new):
        await change_fact(store, name, old, new)
        turns.append(float(new))

    monkeypatch.setattr(Store, "change_fact", noting)
    began = clock.now
    await asyncio.gather(*(log_in(url, shard) for shard in range(3)))
    assert len(turns) == 3 and min(turns) == began
    assert all(later - earlier >= 5 for earlier, later in pairwise(sorted(turns)))


async def test_a_clock_that_was_ahead_costs_one_turn_at_most(database, url, clock):
    await log_in(url, 0)
    clock.now = began = clock.now - 3600
    await log_in(url, 1)
    assert 5 <= clock.now - began <= 6
