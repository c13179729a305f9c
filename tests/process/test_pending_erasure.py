"""An erasure that another shard's process took from a direct message."""

import pytest

from tests.process.forked import Forked
from tests.process.group import Group
from tests.standin import StandIn
from tests.store.databases import opened


@pytest.mark.long
async def test_the_process_with_the_server_carries_it_out():
    async with StandIn() as discord, Forked(discord, SHARD_COUNT=1, SHARD_IDS=0) as bot:
        group = await Group(discord).sit()
        assert await bot.terminate() == 0
        async with opened(bot.database) as store:
            await store.eraser.begin(group.ann.id, [group.channel.guild.id])
        await bot.start()
        await group.told("had their data erased")
        assert (await bot.table(group.channel)).characters == []
