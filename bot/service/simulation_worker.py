"""A simulation's process runs this module, which imports little so that it starts quickly."""

import time

from bot.analysis.simulate import Report, simulate
from bot.combat.table import Table


def run(staged: Table, fights: int, seed: int, seconds: float) -> Report:
    deadline = time.monotonic() + seconds
    return simulate(staged, fights, seed, lambda: time.monotonic() < deadline)
