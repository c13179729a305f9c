"""A simulation's process does not outlive the bot."""

import os
import signal
from pathlib import Path

import pytest

from tests.process.group import Group
from tests.process.host import Deathcup, until
from tests.standin import StandIn


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for listed in lists for child in listed.read_text().split()]


def command_line(pid):
    """Empty once it has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
@pytest.mark.long
async def test_a_kill_leaves_no_simulation_behind():
    async with StandIn() as discord, Deathcup(discord) as bot:
        (await Group(discord).sit()).as_gm("gm simulate", enemies="rat")
        await until(lambda: any(b"worker_process" in command_line(c) for c in children(bot.pid)))
        orphans = children(bot.pid)
        await bot.kill()
        try:
            await until(lambda: not any(map(command_line, orphans)), 30)
        finally:
            for orphan in filter(command_line, orphans):
                os.kill(orphan, signal.SIGKILL)
