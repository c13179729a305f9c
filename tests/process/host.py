"""What a host does: runs the real bot, runs its other commands, and looks into its database."""

import asyncio
import os
import socket
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path
from urllib.parse import urlsplit

from bot.service.cache import TableCache
from tests.process import promises
from tests.standin import BotProcess
from tests.standin.process import ROOT
from tests.store.databases import SERVER, opened

FENCED_OFF = "FENCED OFF"


class Deathcup(BotProcess):
    """`deathcup ARGUMENTS`, able to reach the stand-in and the tests' PostgreSQL and no more."""

    def __init__(self, discord, *arguments, **settings):
        fence = {
            "PYTHONPATH": os.pathsep.join(map(str, [Path(__file__).with_name("fence"), ROOT])),
            "FENCE_ALLOWS": " ".join([urlsplit(discord.url).netloc, *_postgres_addresses()]),
        }
        super().__init__(discord, "bot", *arguments, **fence | settings)
        self.arguments = arguments

    @classmethod
    async def once(cls, discord, *arguments, **settings):
        """Run `deathcup ARGUMENTS` to its end, and return its exit code and output."""
        process = cls(discord, *arguments, **settings)
        try:
            return await process.run(), process.log
        finally:
            await process.__aexit__()

    @property
    def file(self):
        return self.data_dir / "deathcup.db"

    @property
    def database(self):
        return self.settings.get("DATABASE_URL") or f"sqlite:///{self.file}"

    async def command(self, *arguments, **settings):
        """Run `deathcup ARGUMENTS` to its end on the same data, for its exit code and output."""
        return await self.once(self._discord, *arguments, **self.settings | settings)

    async def table(self, channel):
        async with opened(self.database) as store:
            return await TableCache(store).table(channel.id)

    async def shows_table(self, channel, timeout=10):
        """Wait until the channel is as it was promised."""
        async with opened(self.database) as store:
            await promises.kept(TableCache(store), channel, timeout=timeout)

    async def events(self, channel, kind):
        async with opened(self.database) as store:
            steps = await TableCache(store).history(channel.id)
        return [e.event for step in steps for e in step.records if isinstance(e.event, kind)]

    @asynccontextmanager
    async def stalled(self):
        """Hold SQLite's write lock, as another program might. The bot waits 5 seconds for it."""
        with closing(sqlite3.connect(self.file, timeout=20, check_same_thread=False)) as other:
            await asyncio.to_thread(other.execute, "BEGIN IMMEDIATE")
            yield


def assert_one_line(ending, *words):
    code, output = ending
    assert code > 0
    assert len(output.splitlines()) == 1, output
    for word in words:
        assert word in output


async def until(condition, timeout=20):
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(0.02)


def _postgres_addresses():
    server = urlsplit(SERVER or "")
    if not server.hostname:
        return []
    port = server.port or 5432
    found = socket.getaddrinfo(server.hostname, port)
    return [f"{host}:{port}" for host in {server.hostname, *(entry[4][0] for entry in found)}]
