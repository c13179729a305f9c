"""The real bot, logging the CPU time of each long pass of its event loop.

Unlike a latency, that grows little when the machine is busy. A garbage collection counts as a pass,
as it stops the loop from any thread. Other waits for the GIL are left out.
"""

import gc
import os
import re
import selectors
import sys
import time

_WORTH_LOGGING = 0.005


def passes(log):
    """In seconds."""
    return [float(seconds) for seconds in re.findall(r"^PASS (\S+)$", log, re.MULTILINE)]


def _log_since(began):
    if (spent := time.thread_time() - began) > _WORTH_LOGGING:
        # Unbuffered, since a collection may begin in the middle of a print.
        os.write(sys.stdout.fileno(), f"PASS {spent:.4f}\n".encode())


class _CollectionTimer:
    def __call__(self, phase, _):
        if phase == "start":
            self._began = time.thread_time()
        else:
            _log_since(self._began)


class _TimedSelector(selectors.DefaultSelector):
    _woke = None

    def select(self, timeout=None):
        if self._woke:
            _log_since(self._woke)
        ready = super().select(timeout)
        self._woke = time.thread_time()
        return ready


if __name__ == "__main__":
    if not (os.environ.get("DISCORD_API_URL") and os.environ.get("DISCORD_GATEWAY_URL")):
        sys.exit("Set DISCORD_API_URL and DISCORD_GATEWAY_URL: this bot is only for the stand-in.")
    selectors.DefaultSelector = _TimedSelector
    gc.callbacks.append(_CollectionTimer())

    from bot.hosting.cli import main

    main()
