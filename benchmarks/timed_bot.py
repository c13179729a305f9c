"""The real bot, logging the CPU time of each long pass of its event loop.

Unlike a latency, that doesn't grow when the machine is busy. It leaves out waits for the GIL.
"""

import os
import re
import selectors
import sys
import time

_WORTH_LOGGING = 0.005


def passes(log):
    """In seconds."""
    return [float(seconds) for seconds in re.findall(r"^PASS (\S+)$", log, re.MULTILINE)]


class _TimedSelector(selectors.DefaultSelector):
    _woke = None

    def select(self, timeout=None):
        if self._woke and (spent := time.thread_time() - self._woke) > _WORTH_LOGGING:
            print(f"PASS {spent:.4f}", flush=True)
        ready = super().select(timeout)
        self._woke = time.thread_time()
        return ready


if __name__ == "__main__":
    if not (os.environ.get("DISCORD_API_URL") and os.environ.get("DISCORD_GATEWAY_URL")):
        sys.exit("Set DISCORD_API_URL and DISCORD_GATEWAY_URL: this bot is only for the stand-in.")
    selectors.DefaultSelector = _TimedSelector

    from bot.hosting.cli import main

    main()
