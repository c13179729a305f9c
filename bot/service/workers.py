"""Costly work is kept off the event loop, so that other tables play on.

`run` chooses between a thread and a process. A thread shares the GIL with the loop, so it suits
Python that ends soon and makes no long call into C. A process takes about half a second to start.
`in_thread` is for work that can't leave this process, and skips the thread when the work is as
cheap as an ordinary press.

Each `owner`, a person or a channel, has one piece of work under way at a time, so nobody can fill
the queue.
"""

import asyncio
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.combat.table import Table
from bot.rulesets.sheet import Sheet
from bot.service import worker_process

T = TypeVar("T")

# The most that work may be expected to cost in each place, in seconds.
ON_THE_LOOP = 0.005
IN_A_THREAD = 0.4
IN_A_PROCESS = 120

# What each of these costs, in seconds.
_WRITING_A_PART = 0.000_15
_FINDING_A_NAME = 0.000_05
_AN_ATTACK = 0.000_1

_LONGEST_PAUSE = 0.05
# The loop waits this long for the GIL after each system call. Python's default is ten times it.
_SWITCH_INTERVAL = 0.000_5

_threads = ThreadPoolExecutor(2, "work", sys.setswitchinterval, (_SWITCH_INTERVAL,))
_processes = ThreadPoolExecutor(2, "process")
_queues: WeakValueDictionary[tuple[Executor, int], asyncio.Lock] = WeakValueDictionary()


async def run(owner: int, cost: float, work: Callable[[], T]) -> T:
    """Return `work()`, run in a thread or a process by `cost`, a high guess at its seconds.

    `work` and its result have to pickle, and what it changes may be only a copy.
    """
    if cost <= IN_A_THREAD:
        return await in_thread(owner, work)
    return await _queued(_processes, owner, partial(worker_process.call, work, IN_A_PROCESS))


async def in_thread(owner: int, work: Callable[[], T], cost: float = IN_A_THREAD) -> T:
    """Return `work()`, run in a thread, or at once if its `cost` in seconds is tiny."""
    if cost <= ON_THE_LOOP:
        return work()
    return await _queued(_threads, owner, partial(_then_pause, work))


def cost_of_writing(sheets: Iterable[Sheet]) -> float:
    """Estimate the seconds that it takes to write these sheets' stat lines."""
    parts = (3 + len(s.weapons) + len(s.traits) + len(s.items) + len(s.abilities) for s in sheets)
    return sum(parts) * _WRITING_A_PART


def cost_of_playing(table: Table) -> float:
    """Estimate the seconds that an action or a view takes at this table."""
    party, enemies = table.party + table.allies, table.npcs
    # Rolls go through the parts of these sheets, and a name is looked for on the bench too.
    sheets = cost_of_writing(c.sheet for c in party + enemies) / 10
    # Count the attacks that wait, and those that the enemies may be about to make.
    made = sum(it.sheet.attacks * (len(party) if it.sheet.all_abilities else 1) for it in enemies)
    attacks = (table.attacks_waiting + made) * _AN_ATTACK
    return sheets + attacks + len(table.characters) * _FINDING_A_NAME


async def _queued(executor: Executor, owner: int, work: Callable[[], T]) -> T:
    async with _queues.setdefault((executor, owner), asyncio.Lock()):
        return await asyncio.get_running_loop().run_in_executor(executor, work)


def _then_pause(work: Callable[[], T]) -> T:
    """Return `work()` after a pause, in which the loop has the GIL to itself."""
    began = time.thread_time()
    try:
        return work()
    finally:
        time.sleep(min(time.thread_time() - began, _LONGEST_PAUSE))
