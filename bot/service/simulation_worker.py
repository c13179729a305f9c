"""What a simulation's process runs. It imports little, so that it starts quickly."""

import multiprocessing
import os
import threading
import time

from bot.analysis.simulate import Report, simulate
from bot.combat.table import Table


def end_with_parent() -> None:
    """If the bot is killed, this process would otherwise wait for its next job forever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run(staged: Table, fights: int, seed: int, seconds: float) -> Report:
    if hasattr(os, "nice"):
        os.nice(10)
    deadline = time.monotonic() + seconds
    return simulate(staged, fights, seed, lambda: time.monotonic() < deadline)
