"""With both URLs set, the bot tries no other address. Every bot in this folder runs fenced in."""

import asyncio

import pytest

from tests.process.group import Group, done
from tests.process.host import FENCED_OFF, Deathcup, until
from tests.standin import StandIn


async def test_the_fence_stops_and_reports_a_connection():
    async with StandIn() as discord:
        code, output = await Deathcup.once(discord, FENCE_ALLOWS="")
        assert code and FENCED_OFF in output
        assert not discord.requests


@pytest.mark.long
async def test_it_comes_back_to_the_same_gateway_after_a_drop_and_a_lost_session():
    # With a shard count, discord.py doesn't ask where the gateway is.
    async with StandIn() as discord, Deathcup(discord, SHARD_COUNT=1) as bot:
        group, session = await Group(discord).sit(), discord.gateway.sessions[0]
        discord.gateway.drop()
        await until(lambda: session.resumes)
        await done(group.hurt())
        discord.gateway.invalidate()
        await asyncio.wait_for(discord.gateway.identified(), 30)
        await done(group.hurt())
        assert FENCED_OFF not in bot.log
