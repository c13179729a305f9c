"""Simulations run in a process of their own, a few at a time, so that no table waits on one."""

import asyncio
import multiprocessing
import secrets
from concurrent.futures import ProcessPoolExecutor

from bot.analysis.simulate import Report
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.service.simulation_worker import end_with_parent, run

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
        # A pool for each run: no process idles between runs, or stays broken after a crash.
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent)
        try:
            job = (staged, FIGHTS, secrets.randbits(64), SECONDS)
            return await asyncio.get_running_loop().run_in_executor(pool, run, *job)
        finally:
            pool.shutdown(wait=False)
            self._running.remove(user)
