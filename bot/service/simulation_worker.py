"""What a simulation's process runs. It imports little, so that it starts quickly."""

import os
import time

from bot.combat.simulate import Report, simulate
from bot.combat.table import Table


def run(staged: Table, fights: int, seed: int, seconds: float) -> Report:
    if hasattr(os, "nice"):
        os.nice(19)
    deadline = time.monotonic() + seconds
    return simulate(staged, fights, seed, lambda: time.monotonic() < deadline)
