"""A worker does background work while there is any, and tries again after a failure.

The wait doubles from `FIRST_WAIT` to `LONGEST_WAIT`, and is never less than Discord asks for.
"""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from typing import Any

from discord.ext import tasks

from bot.delivery.sending.budget import Budget
from bot.delivery.sending.transport import Failed, Fault
from bot.store.database import Unavailable

log = logging.getLogger(__name__)

FIRST_WAIT = 1.0
LONGEST_WAIT = 12.0
# After this many 403s in a row, which take about 10 minutes, a worker waits `RARE_WAIT`.
QUICK_TRIES = 60
RARE_WAIT = 900.0

Timer = tasks.Loop[Any]


def later(seconds: float, callback: Callable[[], None]) -> Timer:
    """Call back after `seconds`. Unlike `call_later`, this wait follows SimCord's test clock."""

    async def tick() -> None:
        if timer.current_loop:
            callback()

    timer = tasks.loop(seconds=seconds, count=2)(tick)
    timer.start()
    return timer


class Worker:
    """A worker runs `step` while `pending()` is true, in a task that ends when it is false.

    `changed` is called between steps, and when the task ends.
    """

    def __init__(
        self,
        pending: Callable[[], bool],
        step: Callable[[], Awaitable[None]],
        changed: Callable[[], None],
        budget: Budget,
    ) -> None:
        self._pending, self._step, self._changed, self._budget = pending, step, changed, budget
        self._retry: Timer | None = None
        self._stopped = False
        self._failed: Failed | None = None
        self.task: asyncio.Task[None] | None = None
        self.failures = 0
        self.forbidden = False

    @property
    def busy(self) -> bool:
        """Return whether the worker is running, or is waiting to retry a fault that will pass."""
        return self.task is not None or (self._retry is not None and not self.forbidden)

    @property
    def held_up(self) -> bool:
        """Return whether the worker is not running, and `start` would not make it run."""
        return not self.task and (self._retry is not None or not self._pending())

    def start(self) -> None:
        """Begin the pending work, unless the worker is waiting after a failure."""
        if self.task or self._stopped:
            return
        if self._pending():
            if not self._retry:
                self.task = asyncio.create_task(self._run())
        elif self._retry:
            self.hurry(even_if_forbidden=True)

    def hurry(self, *, even_if_forbidden: bool = False) -> None:
        """End the wait after a failure, so that the next `start` tries again."""
        failed = self._failed
        if not self._retry or (failed and failed.wait):
            return
        # Whatever is said in an archived thread opens it again.
        hopeful = not self.forbidden or (failed and failed.archived)
        if hopeful or (even_if_forbidden and self._may_risk()):
            self._retry.cancel()
            self._retry = None

    def stop(self) -> None:
        self._stopped = True
        if self._retry:
            self._retry.cancel()
        if self.task:
            self.task.cancel()

    def _may_risk(self) -> bool:
        return not (self.forbidden and self._budget.near_ban)

    async def _run(self) -> None:
        self._failed = None
        try:
            while self._pending():
                await self._step()
                self.failures, self.forbidden = 0, False
                if self._pending():
                    self._changed()
        except Failed as failed:
            self._failed = failed.with_traceback(None)
            wait = RARE_WAIT if failed.archived else failed.wait
            self._back_off(wait, forbidden=failed.fault is not Fault.PASSING)
        except Unavailable as error:
            log.warning("Delivery has to wait for the database: %s", error)
            self._back_off()
        except Exception:
            log.exception("Delivery failed")
            self._back_off(RARE_WAIT)
        finally:
            self.task = None
        self._changed()

    def _back_off(self, at_least: float = 0, *, forbidden: bool = False) -> None:
        wait = min(FIRST_WAIT * 2 ** min(self.failures, 10), LONGEST_WAIT)
        self.failures, self.forbidden = self.failures + 1, forbidden
        if forbidden and self.failures > QUICK_TRIES:
            wait = RARE_WAIT
        # The waits vary, so that the channels that failed together don't come back together.
        self._retry = later(max(at_least, wait * random.uniform(0.7, 1)), self._waited)

    def _waited(self) -> None:
        self._retry = None
        if self._may_risk():
            self.start()
        else:
            self._back_off(forbidden=True)
