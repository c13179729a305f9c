"""A bot in a process of its own, pointed at the stand-in."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

# A developer's own token or database must never reach a bot under test.
_NOT_INHERITED = ("DISCORD_", "DEATHCUP_", "DATABASE_URL", "SHARD_")


class BotExited(Exception):
    pass


class BotProcess:
    """Runs `python -m <module>` in a temporary folder, which lasts across restarts.

    Keywords are settings for its environment, such as `SHARD_COUNT=2`; None unsets one.
    `async with` starts it and waits until it is ready. For a start that should fail, use
    `await BotProcess(...).run()`, which gives the exit code.
    """

    def __init__(self, discord, module="bot", *arguments, **settings):
        self._discord = discord
        self._command = (sys.executable, "-m", module, *arguments)
        self._folder = tempfile.TemporaryDirectory(prefix="bot-")
        self._log = Path(self._folder.name, "bot.log")
        self._process = None
        self._earlier_sessions = ()
        self.settings = {
            "DISCORD_TOKEN": discord.token,
            "DEATHCUP_DATA_DIR": Path(self._folder.name, "data"),
        } | settings

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *exception):
        await self.kill()
        # pytest shows this when a test fails.
        if "PYTEST_CURRENT_TEST" in os.environ:
            print(self.log, file=sys.stderr)
        self._folder.cleanup()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.returncode is None

    @property
    def data_dir(self):
        return Path(self.settings["DEATHCUP_DATA_DIR"])

    @property
    def log(self):
        """All that it has printed, over every start."""
        return self._log.read_text(errors="replace")

    @property
    def resident_mib(self):
        """Its resident memory. Linux only."""
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    @property
    def cpu_seconds(self):
        """The CPU time that it has used. Linux only."""
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    async def start(self, timeout=60):
        """Launch it, and wait until each of its shards has identified."""
        await self.launch()
        shards = [int(n) for n in re.findall(r"\d+", str(self.settings.get("SHARD_IDS")))]
        ready = self._discord.gateway.identified(shards, self._earlier_sessions)
        await self._while_running(ready, timeout)

    async def run(self, timeout=60):
        """Launch it, wait for it to end by itself, and return its exit code."""
        await self.launch()
        return await self.wait(timeout)

    async def logged(self, text, timeout=10):
        """Wait until `text` is in the log."""

        async def watch():
            while text not in self.log:
                await asyncio.sleep(0.02)

        await self._while_running(watch(), timeout)

    async def terminate(self, timeout=20):
        """Send SIGTERM, and return the exit code."""
        self._process.terminate()
        return await self.wait(timeout)

    async def kill(self):
        """Send SIGKILL, if it still runs."""
        if self.running:
            self._process.kill()
            await self._process.wait()

    async def wait(self, timeout=20):
        """Its exit code. If it overstays it is killed, and TimeoutError is raised."""
        try:
            return await asyncio.wait_for(self._process.wait(), timeout)
        finally:
            await self.kill()

    async def launch(self):
        """Start it, and wait for nothing."""
        if self.running:
            raise RuntimeError("The bot is already running.")
        self._earlier_sessions = list(self._discord.gateway.sessions.values())
        # A file, because a full pipe would stall the bot.
        self._log.touch()
        self._process = await self._spawn(self._environment(), self._folder.name, self._log)

    async def _spawn(self, environment, folder, log):
        with log.open("ab") as output:
            return await asyncio.create_subprocess_exec(
                *self._command,
                cwd=folder,
                env=environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def _environment(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
        settings = {k: str(v) for k, v in self.settings.items() if v is not None}
        # The URLs come last, so that no setting can send the bot to the real Discord.
        return {
            **inherited,
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            **settings,
            "DISCORD_API_URL": self._discord.api_url,
            "DISCORD_GATEWAY_URL": self._discord.gateway.url,
        }

    async def _while_running(self, coroutine, timeout):
        wanted, ended = asyncio.create_task(coroutine), asyncio.create_task(self._process.wait())
        try:
            done, _ = await asyncio.wait(
                [wanted, ended], timeout=timeout, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            wanted.cancel()
            ended.cancel()
        if wanted in done:
            return wanted.result()
        if ended in done:
            raise BotExited(f"The bot exited with {ended.result()}:\n{self.log}")
        raise TimeoutError(f"Gave up on the bot after {timeout} seconds:\n{self.log}")
