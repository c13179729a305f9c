"""What /gm checkup says when Discord fails it, and that it leaves only its result."""

from importlib.metadata import version
from io import BytesIO

import pytest
from PIL import Image

from tests.lengths import long
from tests.process.forked import Forked
from tests.process.host import until
from tests.standin import Message, Permission, StandIn, User

pytestmark = pytest.mark.asyncio(loop_scope="module")

FOLLOW_UP = ("POST", "/webhooks/*")
EDIT = ("PATCH", "/webhooks/*")


async def checkup(discord, channel=None):
    """Return the result's text, once it is all that the checkup has left in the channel."""
    channel, user = channel or discord.add_channel(), User("Wilhelmina")
    asked = discord.slash(user, channel, "gm checkup")
    try:
        result = await channel.wait_for(lambda it: "Checkup:" in it.text, timeout=30)
        await until(lambda: channel.messages == [result], timeout=5)
    finally:
        discord.faults.clear()
    assert result.only_for is user and not result.attachments
    private = (asked.token, discord.token, discord.url, user.name, user.id, channel.id)
    assert not [it for it in (*private, channel.guild.id) if str(it) in result.text]
    return result.text


def failures(said):
    return [line for line in said.split("```")[1].splitlines() if "FAILED" in line]


async def test_the_report_has_the_versions_and_the_results(discord, bot):
    report = (await checkup(discord)).split("```")[1]
    assert f"Deathcup {version('deathcup')}, SQLite 3." in report
    assert f"discord.py {version('discord.py')}" in report and "Checks passed: 8" in report
    assert str(bot.data_dir) not in report and len(report) < 500
    picture = list(discord.attachments.values())[-1]
    Image.open(BytesIO(picture.data)).verify()


@pytest.mark.parametrize(
    ("route", "how", "failed"),
    [
        (
            FOLLOW_UP,
            {"status": 400, "code": 200000},
            ["Following up: FAILED (HTTP 400, code 200000)"],
        ),
        (EDIT, {"status": 404, "code": 10015}, ["Editing replies: FAILED (HTTP 404, code 10015)"]),
        (
            EDIT,
            {"status": 401, "code": 50027, "times": None},
            [
                "Editing replies: FAILED (HTTP 401, code 50027)",
                "Showing pictures: FAILED (HTTP 401, code 50027)",
            ],
        ),
        (FOLLOW_UP, {"status": 429, "retry_after": 0.05}, []),
        (
            FOLLOW_UP,
            {"status": 429, "retry_after": 0.05, "times": None},
            ["Following up: FAILED (rate limit)"],
        ),
        long(("POST", "/interactions/*"), {"delay": 2}, []),
    ],
)
async def test_a_refused_request_is_named(discord, bot, route, how, failed):
    fault = discord.faults.add(*route, **how)
    said = await checkup(discord)
    assert fault.hits and ("all is well" in said) == (not failed)
    assert failures(said) == failed and "Traceback" not in bot.log


async def test_a_picture_that_discord_drops_is_noticed(discord, bot, monkeypatch):
    write = Message.write
    monkeypatch.setattr(Message, "write", lambda it, body: write(it, body | {"files": []}))
    assert failures(await checkup(discord)) == ["Showing pictures: FAILED (not shown)"]


async def test_no_picture_is_tried_without_the_permission(discord, bot):
    channel = discord.add_channel()
    channel.bot_permissions &= ~Permission.ATTACH_FILES
    said = await checkup(discord, channel)
    assert "Lacks: attach_files" in said and "Not tried: Showing pictures" in said


async def test_a_reply_that_cannot_be_deleted_is_owned_up_to(discord, bot):
    discord.faults.add("DELETE", "/webhooks/*", 403)
    discord.slash(User("Gil"), channel := discord.add_channel(), "gm checkup")
    result = await channel.wait_for(lambda it: "Checkup:" in it.text)
    assert failures(result.text) == ["Deleting replies: FAILED (left behind)"]
    assert not channel.public


async def test_if_no_reply_gets_through_the_log_has_the_report(discord, bot, group):
    discord.faults.add("*", "/webhooks/*", 404, code=10015, times=None)
    shown = await discord.slash(User("Gil"), discord.add_channel(), "gm checkup")
    await bot.logged("Following up: FAILED (HTTP 404, code 10015)")
    assert "host's log" in shown.text


@pytest.mark.long
async def test_it_keeps_within_discords_limits():
    async with StandIn(limits=True) as discord, Forked(discord):
        assert "all is well" in await checkup(discord)
        assert not discord.limits.exceeded
