"""Failures and delays to inject into the REST API."""

import math
import random
from dataclasses import dataclass
from fnmatch import fnmatchcase

_USUAL_CODES = {403: 50013, 404: 10008}


@dataclass(eq=False)
class Fault:
    method: str
    path: str
    status: int | None
    code: int
    delay: float
    retry_after: float
    times: float
    chance: float
    odds: random.Random
    takes_effect: bool
    hits: int = 0


class Faults:
    def __init__(self):
        self._faults = []

    def add(
        self,
        method,
        path,
        status=None,
        *,
        code=None,
        delay=0,
        retry_after=0.1,
        times=1,
        chance=1,
        odds=random,
        takes_effect=False,
    ):
        """Hold matching requests for `delay` seconds, then fail them if there is a `status`.

        `method` and `path` are globs, as in `add("PATCH", "/channels/*/messages/*", 403)`.
        With `times=None` the fault lasts until `clear`. Returns it, so that a test can read `hits`.
        It strikes with a `chance` drawn from `odds`. If it `takes_effect`, only the answer fails.
        """
        code = _USUAL_CODES.get(status, 0) if code is None else code
        times = math.inf if times is None else times
        self._faults.append(
            Fault(method, path, status, code, delay, retry_after, times, chance, odds, takes_effect)
        )
        return self._faults[-1]

    def clear(self):
        self._faults.clear()

    def strike(self, method, path):
        """The fault that this request meets, if any."""
        for fault in self._faults:
            matches = fnmatchcase(method, fault.method) and fnmatchcase(path, fault.path)
            if matches and fault.hits < fault.times and fault.odds.random() < fault.chance:
                fault.hits += 1
                return fault
        return None
