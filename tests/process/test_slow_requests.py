"""Requests that are given up on. These wait in earnest, so the cases run side by side."""

import asyncio

import pytest

from tests.process.group import Group

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def fighting(discord):
    group = await Group(discord).sit()
    await group.fight()
    await group.card("All attack")
    return group


async def told_once(discord, **fault):
    group = await fighting(discord)
    await group.channel.wait_for(lambda m: m in group.channel.pins)
    hurt = group.hurt(7)
    discord.faults.add("POST", f"/interactions/{hurt.id}/*", 404, code=10062)
    discord.faults.add("POST", f"/channels/{group.channel.id}/messages", **fault)
    if fault.get("status"):
        # The channel is then the only way.
        for token in discord.interactions.values():
            if token.channel is group.channel:
                discord.faults.add("POST", f"/webhooks/*/{token.token}", 404, code=10015)
    await asyncio.sleep(12)
    assert sum("loses 7 HP" in message.text for message in group.channel.public) == 1


async def verdict_despite_a_hung_upload(discord):
    group = await fighting(discord)
    await group.fell()
    asked = group.as_gm("checkvitals", target="Nanoc")
    hung = discord.faults.add("PATCH", f"/webhooks/*/{asked.token}/*", 504, delay=13)
    await asyncio.sleep(1)
    group.as_ann("roll", dice="d6")
    await group.channel.wait_for(lambda m: "rolls" in m.text, timeout=11.5)
    verdicts = [m for m in group.channel.public if "is dead" in m.text or "is alive" in m.text]
    assert hung.hits == len(verdicts) == 1


async def test_a_slow_post_is_told_once_and_a_hung_upload_holds_nothing_up(discord, bot):
    await asyncio.gather(
        told_once(discord, delay=10.5),
        told_once(discord, status=502, times=3),
        verdict_despite_a_hung_upload(discord),
    )
    assert "Traceback" not in bot.log
