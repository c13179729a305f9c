"""/gm checkup"""

import discord
import pytest
from simcord import ChannelHandle

from tests.cogs.club import refused


def channel_without(club, *denied):
    overwrite = discord.PermissionOverwrite(**dict.fromkeys(denied, False))
    return club.guild.create_text_channel("strict", overwrites={club.env.bot.user: overwrite})


def thread_in(club, parent, **kind):
    thread = club.env.backend.create_thread(parent.id, "thread", club.gm.id, **kind)
    return ChannelHandle(club.env, club.guild, thread)


async def report(club, channel):
    """Its text, once it is checked to have left nothing in public."""
    said = (await club.gm.at(channel).slash("gm checkup")).aside.text
    assert all(m.is_ephemeral for m in club.env.backend.messages[channel.id].values())
    return said


async def test_it_tries_each_thing_and_leaves_nothing_behind(club):
    said = await report(club, club.channel)
    assert "all is well" in said and said.count("✅") == 8


@pytest.mark.parametrize(
    ("denied", "advice"),
    [
        (["send_messages"], "**Posting:** Give me **Send Messages**"),
        (["pin_messages", "manage_messages"], "**Pinning:** Give me **Pin Messages** in this"),
    ],
)
async def test_it_names_the_permission_that_is_lacking(club, denied, advice):
    assert advice in await report(club, channel_without(club, *denied))


async def test_a_threads_permission_is_granted_above_it(club):
    thread = thread_in(club, channel_without(club, "send_messages_in_threads"))
    assert "**Send Messages in Threads** in the channel or forum above" in await report(
        club, thread
    )


async def test_a_private_thread_has_to_let_the_bot_in(club):
    thread = thread_in(club, club.channel, type=discord.ChannelType.private_thread.value)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50001)
    assert "mention me in it" in await report(club, thread)


async def test_a_voice_chat_is_not_asked_for_pins(club):
    said = await report(club, club.guild.create_voice_channel("voice"))
    assert "all is well" in said and "has no pins" in said


@pytest.mark.parametrize(
    ("method", "status", "code", "advice"),
    [
        ("PUT", 400, 30003, "pins are full"),
        ("PATCH", 403, 160005, "locked"),
        ("PATCH", 503, 0, "no permission fixes"),
    ],
)
async def test_what_no_permission_explains(club, method, status, code, advice):
    club.env.inject_error(method, "/channels/*", status=status, code=code)
    assert advice in await report(club, club.channel)


async def test_it_is_for_the_gm_or_a_manager_and_not_for_ever(club, gm, ann, monkeypatch):
    monkeypatch.setattr("bot.handlers.setup.checkup.A_MINUTE", 1)
    await gm.slash("gm claim")
    refused(await ann.slash("gm checkup"), "Manage Channels")
    host = club.person("Host", manage_channels=True)
    assert "all is well" in (await host.slash("gm checkup")).text
    refused(await gm.slash("gm checkup"), "in a minute")
