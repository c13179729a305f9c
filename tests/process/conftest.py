"""One stand-in and one bot serve a whole module. Each test has its own table.

A module that uses these runs on one loop: `pytestmark = pytest.mark.asyncio(loop_scope="module")`.
"""

import pytest_asyncio

from tests.process.forked import Forked
from tests.process.group import Group
from tests.process.host import FENCED_OFF
from tests.standin import StandIn


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord():
    async with StandIn() as discord:
        yield discord


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(discord):
    async with Forked(discord) as bot:
        yield bot


@pytest_asyncio.fixture(loop_scope="module")
async def group(discord, bot):
    earlier = len(bot.log)
    yield await Group(discord).sit()
    discord.faults.clear()
    log = bot.log[earlier:]
    assert "Traceback" not in log
    assert FENCED_OFF not in log
