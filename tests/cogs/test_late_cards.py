"""A card that had to wait is true when it arrives: its ping, its nudge and its deadline."""

import re
from contextlib import contextmanager
from datetime import datetime

import pytest
from simcord.backend.serializers import guild_create_payload

from bot.delivery.timers import RETRY_SECONDS
from bot.store.database import Database, Unavailable
from bot.store.deliveries import Deliveries
from tests.cogs.club import refused
from tests.cogs.test_delivery import miss, outage, turns
from tests.cogs.test_delivery_faults import deny, seconds
from tests.cogs.test_forget import stored
from tests.lengths import long
from tests.store.databases import opened

NUDGE = "the table is waiting for you"


def minutes_until(club, card):
    return (
        int(re.search(r"<t:(\d+):R>", card.text)[1])
        - datetime.fromisoformat(club.env.backend.now_iso()).timestamp()
    ) / 60


async def near_half_time(club):
    await club.fight(first="players")
    await club.gm.slash("gm options", timer="1h")
    await club.wait(minutes=25)


@pytest.mark.parametrize(("minutes", "pinged"), [(0.1, False), (10, True)])
async def test_a_late_card_pings_someone_who_was_there_when_it_fell_due(
    club, gm, ann, minutes, pinged
):
    await club.fight()
    await ann.slash("roll", dice="d6", rolls=[1])
    async with outage(club):
        await gm.member.slash(club.channel, "combat next")
        await club.wait(minutes)
    await seconds(club, 18)
    (turn,) = turns(club)
    assert turn.pings == [ann.id] * pinged


@pytest.mark.parametrize("outage_minutes", [9, long(42)])
async def test_a_late_nudge_and_the_tracker_show_the_real_deadline(club, ann, outage_minutes):
    await near_half_time(club)
    async with outage(club):
        for _ in range(3):
            await club.wait(minutes=outage_minutes / 3)
    await seconds(club, 24)
    nudge = club.public().having(NUDGE)
    assert nudge.pings == [ann.id]
    for card in (nudge, club.tracker(), (await ann.slash("combat status")).private[0]):
        assert minutes_until(club, card) == pytest.approx(30, abs=0.5)
    assert not await club.wait(minutes=29)
    assert "Time is up" in (await club.wait(minutes=2)).text


async def test_the_tracker_shows_the_time_that_a_late_card_gives_back(club, gm):
    await club.fight()
    await gm.slash("gm options", timer="1h")
    async with outage(club):
        await gm.member.slash(club.channel, "combat next")
        await club.wait(minutes=10)
    await seconds(club, 24)
    assert minutes_until(club, club.tracker()) == pytest.approx(60, abs=0.5)
    async with opened(club.settings.database) as store:
        assert await Deliveries(store._database).behind() == []
    await club.restart()
    assert not await club.wait(minutes=29)
    assert NUDGE in (await club.wait(minutes=2)).text


@pytest.mark.parametrize(("who", "command"), [("ann", "pass"), ("gm", "combat end")])
async def test_a_nudge_that_is_answered_before_it_is_sent_lapses(club, who, command):
    await near_half_time(club)
    await deny(club, "send_messages")
    await club.wait(minutes=10)
    await getattr(club, who).slash(command)
    await deny(club)
    await seconds(club, 24)
    assert not [card for card in club.public() if NUDGE in card.whole()]


async def test_of_two_nudges_on_one_card_only_the_answered_one_lapses(club, gm, ann, ben):
    await club.fight()
    await gm.slash("gm options", timer="1h")
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await gm.slash("attack", actor="goblin 2", target="mira")
    await club.wait(minutes=25)
    await deny(club, "send_messages")
    await club.wait(minutes=10)
    await ann.click("Dodge", club.last("Dodge"), rolls=[15])
    nudge = club.public().having(NUDGE)
    assert "Ben," in nudge.text and "Ann," not in nudge.text
    assert ben.id in nudge.pings and ann.id not in nudge.pings


async def block_the_nudge(club):
    await near_half_time(club)
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=200000, times=1)
    assert not await club.wait(minutes=6)


async def test_a_nudge_that_automod_blocks_holds_the_timer_until_it_is_shown(club, gm, ann):
    await block_the_nudge(club)
    assert not await club.wait(minutes=120)
    await gm.slash("combat status")
    nudge = club.public().having(NUDGE)
    assert nudge.pings == [ann.id] and minutes_until(club, nudge) == pytest.approx(30, abs=0.5)
    assert not await club.wait(minutes=29)
    assert "Time is up" in (await club.wait(minutes=2)).text


async def test_a_blocked_nudge_that_is_answered_holds_nothing_up(club, ann, ben):
    await block_the_nudge(club)
    assert not (await miss(ann)).private
    assert (await club.wait(minutes=31)).having(NUDGE).pings == [ben.id]
    assert "Ann, the table" not in club.public().text


async def test_a_blocked_nudge_is_not_reported_to_someone_whose_own_card_arrives(club, ben):
    await block_the_nudge(club)
    rolled = await ben.slash("roll", dice="d6", rolls=[3])
    assert "Ben rolls" in rolled.text and not rolled.private


@pytest.mark.parametrize("held_by", ["automod", "permissions"])
async def test_the_status_that_brings_a_late_nudge_shows_no_outdated_deadline(club, ann, held_by):
    if held_by == "automod":
        await block_the_nudge(club)
    else:
        await near_half_time(club)
        await deny(club, "send_messages")
    await club.wait(minutes=100)
    status = (await ann.slash("combat status")).private[0]
    # The timer is put back only once the nudge is in, so this status has no deadline to show.
    assert "Waiting for Ann" in status.text and NUDGE in status.text and "<t:" not in status.text
    again = (await ann.slash("combat status")).private[0]
    assert minutes_until(club, again) == pytest.approx(30, abs=0.5)
    assert NUDGE in again.text and len(set(re.findall(r"<t:\d+", again.text))) == 1


async def test_an_unsent_nudge_keeps_nothing_of_someone_who_is_erased(club, ann):
    await block_the_nudge(club)
    await ann.click("Erase", (await ann.slash("forget")).aside)
    assert str(ann.id).encode() not in stored(club)


@contextmanager
def database_down(monkeypatch):
    async def fail(*_):
        raise Unavailable("it is down")

    with monkeypatch.context() as patch:
        for method in ("read", "execute"):
            patch.setattr(Database, method, fail)
        yield


@pytest.mark.parametrize("outage_minutes", [4, 12])
async def test_a_database_outage_costs_nobody_their_turn(club, ann, monkeypatch, outage_minutes):
    await near_half_time(club)
    assert NUDGE in (await club.wait(minutes=6)).text
    await club.wait(minutes=24)
    # SimCord sits through any sleep that is shorter than this, in real time.
    monkeypatch.setattr(club.env, "settle_timeout", RETRY_SECONDS - 5)
    with database_down(monkeypatch):
        refused(await ann.slash("pass"), "database")
        await seconds(club, outage_minutes * 60, step=RETRY_SECONDS)
    await seconds(club, 60, step=RETRY_SECONDS)
    assert minutes_until(club, club.tracker()) == pytest.approx(29, abs=1)
    assert not await club.wait(minutes=27)
    assert "Time is up" in (await club.wait(minutes=4)).text


async def test_a_server_that_is_rejoined_in_a_database_outage_gets_its_timers(club, monkeypatch):
    await near_half_time(club)
    backend = club.env.backend
    backend.emit("GUILD_DELETE", {"id": str(club.guild.id)})
    await club.env.settle()
    joined = guild_create_payload(backend, backend.guilds[club.guild.id])
    joined.pop("unavailable", None)
    with database_down(monkeypatch):
        backend.emit("GUILD_CREATE", joined)
        await seconds(club, 30)
    await seconds(club, 30)
    assert NUDGE in (await club.wait(minutes=6)).text
