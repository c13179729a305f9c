"""The stand-in keeps Discord's rules, as a real discord.py process meets them."""

import asyncio

import pytest
import pytest_asyncio

from tests.standin import BotProcess, NoAnswer, Permission, StandIn, User

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_BOT = "tests.standin.small_bot"
ANN, BOB = User("Ann", Permission.MEMBER | Permission.MANAGE_GUILD), User("Bob")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord():
    async with StandIn(shards=2) as discord, BotProcess(discord, SMALL_BOT):
        yield discord


@pytest_asyncio.fixture(loop_scope="module")
async def channel(discord):
    discord.faults.clear()
    discord.rejected.clear()
    return discord.add_channel()


async def first_rejection(discord):
    async with asyncio.timeout(5):
        while not discord.rejected:
            await asyncio.sleep(0.01)
    return discord.rejected[0].code


async def test_an_ephemeral_reply_is_seen_by_its_user_alone(discord, channel):
    said = discord.slash(ANN, channel, "try say", text="psst", private=True)
    reply = await said
    assert (reply.text, reply.only_for) == ("psst", ANN)
    assert channel.seen_by(ANN) == said.messages == [reply]
    assert channel.seen_by(BOB) == []
    assert 0 < said.ack_time < 3


async def test_the_first_follow_up_takes_the_placeholders_visibility(discord, channel):
    leak = discord.slash(ANN, channel, "try leak")
    assert (await leak).text == "first"
    assert leak.answer_time > leak.ack_time + 0.04
    await channel.wait_for(lambda message: message.text == "second")
    assert [(m.text, m.only_for) for m in channel.messages] == [("first", None), ("second", ANN)]


async def test_a_deleted_placeholder_takes_no_follow_up(discord, channel):
    await discord.slash(ANN, channel, "try retract")
    reply = await channel.wait_for(lambda message: message.text)
    assert channel.messages == channel.public == [reply]


async def test_a_second_acknowledgement_is_refused(discord, channel):
    await discord.deliver(discord.slash(ANN, channel, "try say", text="once"))
    assert await first_rejection(discord) == 40060
    assert len(channel.messages) == 1


async def test_an_acknowledgement_after_three_seconds_is_refused(discord, channel):
    discord.faults.add("POST", "/interactions/*", delay=3.05)
    with pytest.raises(NoAnswer):
        await discord.slash(ANN, channel, "try say", text="late")
    assert await first_rejection(discord) == 10062
    assert channel.messages == []


async def test_an_overlong_message_is_refused(discord, channel):
    discord.slash(ANN, channel, "try say", text="x" * 2001)
    assert await first_rejection(discord) == 50035


async def test_buttons_selects_and_modals(discord, channel):
    card = await discord.slash(ANN, channel, "try card")
    assert (await discord.select(BOB, card, ["Axe"])).text == "axe"
    assert (await discord.click(BOB, card, "Later")).content == "Clicked later"

    ask = discord.click(BOB, card, "Ask")
    assert (await ask)["title"] == "Name"
    await discord.submit(ask, {"Your name": "Bob"})
    assert card.text == "Hello, Bob\nA card"

    clicks = [discord.click(user, card, "Now") for user in (ANN, BOB)]
    assert await asyncio.gather(*clicks) == [card, card]
    assert card.labels == []


async def test_autocomplete(discord, channel):
    choices = await discord.autocomplete(ANN, channel, "try say", "text", text="a")
    assert choices == [{"name": "A", "value": "a"}]


async def test_files_go_both_ways(discord, channel):
    reply = await discord.slash(ANN, channel, "try echo", file=discord.upload("a.txt", b"\0abc"))
    assert [(file.filename, file.data) for file in reply.attachments] == [("copy.txt", b"\0abc")]


async def test_each_shard_hears_its_own_guilds(discord):
    channels = [discord.add_channel(), discord.add_channel()]
    replies = [await discord.slash(ANN, channel, "try whois", member=BOB) for channel in channels]
    assert {reply.text for reply in replies} == {"Bob True True 0", "Bob True True 1"}
    assert [len(channel.messages) for channel in channels] == [1, 1]


async def test_channel_messages_and_pins(discord, channel):
    assert (await discord.slash(ANN, channel, "try track")).text == "1 pinned"
    assert [(m.text, m.pinned) for m in channel.public] == [("Round 2", True), ("", False)]

    channel.bot_permissions = Permission.MEMBER
    assert (await discord.slash(ANN, channel, "try track")).text == "403 50013"


@pytest.mark.parametrize(
    ("status", "outcome"),
    [(403, "403 50013"), (404, "404 10008"), (429, "1 pinned"), (503, "503 0")],
)
async def test_injected_faults(discord, channel, status, outcome):
    fault = discord.faults.add("PATCH", "/channels/*/messages/*", status)
    assert (await discord.slash(ANN, channel, "try track")).text == outcome
    assert fault.hits == 1


async def test_a_resume_replays_what_was_missed(discord, channel):
    session = discord.gateway.sessions[channel.guild.shard(2)]
    discord.gateway.drop(session.shard)
    assert (await discord.slash(ANN, channel, "try say", text="missed")).text == "missed"
    assert session.resumes == 1


async def test_an_invalid_session_is_replaced(discord, channel):
    discord.gateway.invalidate(channel.guild.shard(2))
    await asyncio.wait_for(discord.gateway.identified(), 10)
    assert (await discord.slash(ANN, channel, "try say", text="back")).text == "back"


async def test_a_bounded_history_keeps_pins_and_still_takes_edits():
    channel = StandIn(history=3).add_channel()
    tracker, card = channel.post({"content": "tracker"}), channel.post({"content": "card"})
    channel.pin(tracker)
    for number in range(10):
        channel.post({"content": str(number)})
    assert [message.text for message in channel.messages] == ["tracker", "8", "9"]
    assert channel.edit(channel.find(card.id), {"components": []}).id == card.id


async def test_a_wrong_token_cannot_log_in(discord):
    bot = BotProcess(discord, SMALL_BOT, DISCORD_TOKEN="wrong")
    assert await bot.run() == 1
    assert "LoginFailure" in bot.log


async def test_a_bot_can_be_killed_and_started_again():
    async with StandIn() as discord, BotProcess(discord, SMALL_BOT) as bot:
        await bot.kill()
        await bot.start()
        assert await discord.slash(ANN, discord.add_channel(), "try say", text="again")
        assert await bot.terminate() == 0


async def test_shards_can_be_spread_over_processes():
    async with (
        StandIn() as discord,
        BotProcess(discord, SMALL_BOT, SHARD_COUNT=2, SHARD_IDS=0) as first,
        BotProcess(discord, SMALL_BOT, SHARD_COUNT=2, SHARD_IDS=1),
    ):
        orphaned, served = discord.add_channel(), discord.add_channel()
        await first.kill()
        lost = discord.slash(ANN, orphaned, "try say", text="anyone?")
        assert await discord.slash(ANN, served, "try say", text="still here")
        assert lost.ack_time is None
