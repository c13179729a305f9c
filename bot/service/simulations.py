"""Simulations run in a process of their own, a few at a time, so that no table waits on one."""

import asyncio
import secrets
from functools import partial

from bot.analysis.simulate import Report
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.service import simulation_worker, worker_process, workers

FIGHTS = 1_000
SECONDS = 15
AT_ONCE = 2


class Simulations:
    def __init__(self) -> None:
        self._running: set[int] = set()

    async def run(self, user: int, staged: Table) -> Report:
        if user in self._running or len(self._running) >= AT_ONCE:
            raise Refusal(f"The simulator is busy. Try again in {SECONDS} seconds.")
        self._running.add(user)
        try:
            work = partial(simulation_worker.run, staged, FIGHTS, secrets.randbits(64), SECONDS)
            # It stays out of the workers' queue, where an import would wait for it.
            return await asyncio.to_thread(worker_process.call, work, workers.IN_A_PROCESS)
        finally:
            self._running.remove(user)
