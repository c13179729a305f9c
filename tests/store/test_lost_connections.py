"""PostgreSQL behind a connection that is cut, or falls silent, at the worst moments."""

import asyncio

import pytest
from sqlalchemy import make_url

from bot.combat import actions, events
from bot.combat.types import NOBODY
from bot.refusal import Refusal
from bot.service.tables import Origin
from bot.store.database import Database, Unavailable
from tests.service.playing import ABROAD, BOB, GM, HERE, THERE, Site
from tests.store.databases import fresh, needs_postgres, on_server
from tests.store.proxy import Link, proxied

pytestmark = needs_postgres


@pytest.fixture
async def site(monkeypatch):
    monkeypatch.setattr("bot.store.database.FIRST_TRY", 0.3)
    monkeypatch.setattr("bot.store.database.RECONNECT_FOR", 1)
    async with fresh("postgresql") as url, proxied(url) as (proxy, through):
        site = Site(Database(through))
        site.proxy, site.name = proxy, make_url(url).database
        await site.database.migrate()
        await site.seat()
        yield site
        await site.database.close()


async def hp(site, place=HERE):
    return (await site.table(place)).party[0].hp


@pytest.mark.parametrize("fault", [Link.cut, Link.silence])
@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("statement", [b"BEGIN", b"COMMIT"])
async def test_an_action_is_answered_and_counts_once(site, statement, moment, fault):
    getattr(site.proxy, moment)(statement, fault)
    await site.hurt(7)
    assert site.proxy.struck
    await site.hurt()
    assert await hp(site) == 892


async def test_all_who_shared_a_lost_commit_are_answered(site):
    places = (HERE, THERE, ABROAD)
    for place in places[1:]:
        await site.seat(place, BOB)
    site.proxy.after(b"COMMIT", Link.cut)
    await asyncio.gather(*(site.hurt(7, place) for place in places))
    assert [await hp(site, place) for place in places] == [893] * 3


async def test_a_timer_which_has_no_receipt_is_still_told_once(site):
    await site.act(GM, actions.SetOptions(options={"timer": "1h"}))
    await site.act(GM, actions.Start(first="players", enemies="rat"))
    await site.act(GM, actions.Begin())
    due = Origin(HERE, NOBODY, (await site.store.deadlines())[HERE])
    site.proxy.after(b"COMMIT", Link.cut)
    (outcome,) = await site.tables.act(due, actions.Tick())
    assert [type(record.event) for record in outcome.records] == [events.Nudged]


async def test_a_bestiary_whose_commit_was_lost_is_saved(site):
    site.proxy.after(b"COMMIT", Link.cut)
    await site.store.save_bestiary(GM, b"first", 0)
    assert await site.store.bestiary(GM) == (b"first", 1)


@pytest.mark.parametrize("back_in_time", [True, False])
async def test_a_database_that_goes_down_at_the_commit_is_never_said_not_to_have_saved(
    site, monkeypatch, back_in_time
):
    def go_down(link):
        site.proxy.refusing = True
        for each in site.proxy.links:
            each.cut()
        if back_in_time:
            asyncio.get_running_loop().call_later(0.3, setattr, site.proxy, "refusing", False)

    site.proxy.after(b"COMMIT", go_down)
    if back_in_time:
        await site.hurt(7)
    else:
        monkeypatch.setattr("bot.store.database.IN_DOUBT_FOR", 0.3)
        with pytest.raises(Refusal, match="can't tell whether it was kept"):
            await site.hurt(7)
        with pytest.raises(Unavailable):
            await site.hurt(100)
        site.proxy.refusing = False
    await site.hurt()
    assert await hp(site) == 892


@pytest.mark.parametrize("fault", [Link.cut, Link.silence])
async def test_a_pool_full_of_dead_connections_costs_one_try(site, caplog, fault):
    await asyncio.gather(*(site.store.deadlines() for _ in range(5)))
    for link in site.proxy.links:
        fault(link)
    for _ in range(3):
        assert await site.store.deadlines() == {}
        await site.hurt()
    assert await hp(site) == 897
    assert [record.name for record in caplog.records] == ["bot.store.postgres"] * (
        fault is Link.silence
    )


async def test_a_quick_restart_only_delays_an_action(site):
    site.proxy.refusing = True
    for link in site.proxy.links:
        link.cut()
    asyncio.get_running_loop().call_later(0.4, setattr, site.proxy, "refusing", False)
    await site.hurt(7)
    assert await hp(site) == 893


async def test_no_connection_stays_read_only_when_the_database_is_not(site):
    await on_server(f"ALTER DATABASE {site.name} SET default_transaction_read_only = on")
    for link in site.proxy.links:
        link.cut()
    with pytest.raises(Unavailable, match="read-only"):
        await site.hurt(100)
    await asyncio.gather(*(site.store.deadlines() for _ in range(5)))
    await on_server(f"ALTER DATABASE {site.name} RESET default_transaction_read_only")
    for _ in range(6):
        await site.hurt()
    assert await hp(site) == 894
