"""The real bot, forked from a process that has imported it already, so that it starts quickly."""

import asyncio
import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from tests.process.host import Deathcup

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [__name__, "bot.hosting.cli", "bot.hosting.serving", "aiosqlite", "alembic.ddl"]
)


class Forked(Deathcup):
    """Unless `paced`, it ignores Discord's global limit, as the stand-in does by default."""

    paced = True

    async def _spawn(self, environment, folder, log):
        launch = (self.arguments, environment, folder, log, self.paced)
        process = _FORKS.Process(target=_serve, args=launch)
        await asyncio.to_thread(process.start)
        return _Child(process)


class _Child:
    """A `multiprocessing.Process` with the ways of an asyncio one."""

    def __init__(self, process):
        self._process = process
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        while self.returncode is None:
            await asyncio.sleep(0.005)
        return self.returncode


def _serve(arguments, environment, folder, log, paced):
    from bot.delivery.sending import budget
    from bot.hosting import cli

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    output = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for stream in (1, 2):
        os.dup2(output, stream)
    runpy.run_path(str(Path(__file__).with_name("fence") / "sitecustomize.py"))
    if not paced:
        budget.PER_SECOND = 1_000_000
    sys.argv = ["deathcup", *map(str, arguments)]
    cli.main()
