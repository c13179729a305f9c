"""Forgetting a person, a server, and the servers that the bot has left."""

from pathlib import Path

import pytest

from bot.combat import actions, events
from bot.combat.types import NOBODY
from bot.service import erasure
from bot.service.erasure import DAY
from bot.service.tables import Origin
from tests.service.playing import ABROAD, ANN, BOB, GM, GUILD, HERE, NOW, THERE, call


async def told(outcomes):
    return [entry.event async for outcome in outcomes for entry in outcome.records]


async def sweep(site, days, *, member, ours=True):
    return await erasure.sweep(site.tables, NOW + days * DAY, lambda g: ours, lambda g: member)


async def test_a_person_is_erased_from_one_server_and_nobody_else_is(site):
    await site.seat()
    await site.seat(user=BOB, name="Rover")
    await site.act(GM, actions.Start(enemies="rat"))
    await site.act(GM, actions.Begin())
    await site.act(GM, actions.Attack(actor="Rat", target="party"))
    await site.hurt(name="party")
    await site.act(GM, actions.Undo(revision=(await site.table()).revision))
    await site.act(ANN, actions.RollDice(dice="d6", secret=True), THERE)
    await site.store.save_bestiary(ANN, b"[]", 0)
    await site.store.save_draft(1, HERE.channel, ANN, NOW, b"{}")

    await told(erasure.forget_user(site.tables, call(ANN)))
    dump = await site.dump()
    assert str(ANN) not in dump and "Nanoc" not in dump
    table = await site.table()
    assert ([pc.name for pc in table.characters], table.undo) == (["Rover"], [])
    await site.act(GM, actions.Next())


async def test_their_characters_in_other_servers_stay(site):
    await site.seat()
    await site.seat(ABROAD)
    await told(erasure.forget_user(site.tables, call(ANN)))
    assert [len((await site.table(place)).characters) for place in (HERE, ABROAD)] == [0, 1]


ERASURES = {
    "person": lambda site: erasure.forget_user(site.tables, call(ANN)),
    "server": lambda site: erasure.forget_server(site.tables, GUILD),
}


@pytest.mark.parametrize("scope", ERASURES)
async def test_a_cup_is_abandoned_unopened(site, scope):
    await site.seat()
    await site.hurt(900)
    (cup,) = (await site.table()).cups
    said = await told(ERASURES[scope](site))
    assert events.CupAbandoned(None, cup.fingerprint) in said
    assert not any(isinstance(event, events.CupLifted | events.Fell) for event in said)
    assert cup.sealed not in await site.dump()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("scope", ERASURES)
async def test_nothing_erased_stays_in_sqlites_files(site, url, scope):
    def files():
        file = Path(url.removeprefix("sqlite:///"))
        return b"".join(part.read_bytes() for part in file.parent.glob(f"{file.name}*"))

    await site.seat()
    await site.hurt()
    assert b"Nanoc" in files()
    await told(ERASURES[scope](site))
    assert b"Nanoc" not in files()


async def test_a_server_is_erased_and_no_other(site):
    await site.seat(ABROAD)
    before = await site.dump()
    await site.seat()
    await site.seat(THERE, BOB)
    site.store.journal.note_posted(HERE.channel, b"{}")
    await site.store.journal.save_posted()
    await site.store.save_draft(1, HERE.channel, ANN, NOW, b"{}")
    await told(erasure.forget_server(site.tables, GUILD))
    assert await site.dump() == before
    assert not (await site.tables.cache.table(HERE.channel)).characters

    # As happens when the channel is told.
    site.store.journal.note_posted(HERE.channel, b"{}")
    await site.store.journal.save_posted()
    await sweep(site, 0, member=True)
    assert await site.dump() == before


async def test_a_server_is_erased_30_days_after_removal(site):
    empty = await site.dump()
    await site.seat()
    await site.store.mark_left([GUILD], NOW)
    assert await sweep(site, 29.9, member=False) == []
    assert await sweep(site, 30, member=False) == [HERE.channel]
    assert await site.dump() == empty


async def test_a_removal_while_the_bot_was_down_counts_from_when_it_is_noticed(site):
    await site.seat()
    assert await sweep(site, 100, member=False) == []
    assert await sweep(site, 129, member=False) == []
    assert await sweep(site, 130, member=False) == [HERE.channel]


async def test_a_return_starts_the_count_again(site):
    await site.seat()
    await site.store.mark_left([GUILD], NOW)
    assert await sweep(site, 40, member=True) == []
    assert await sweep(site, 41, member=False) == []
    assert await sweep(site, 70, member=False) == []


async def test_a_server_that_is_still_played_in_is_kept(site):
    await site.seat()
    await site.seat(THERE, BOB)
    await site.store.mark_left([GUILD], NOW)
    await site.hurt()
    assert await sweep(site, 30, member=False) == []


async def test_a_timer_that_runs_on_does_not_put_the_erasure_off(site):
    await site.seat()
    await site.act(GM, actions.SetOptions(options={"timer": "30d"}))
    await site.act(GM, actions.Start(first="players", enemies="rat"))
    await site.act(GM, actions.Begin())
    await site.store.mark_left([GUILD], NOW)
    (nudge,) = await site.tables.act(Origin(HERE, NOBODY, NOW + 15 * DAY), actions.Tick())
    assert nudge.records
    assert await sweep(site, 30, member=False) == [HERE.channel]


async def test_another_processs_servers_are_left_alone(site):
    await site.seat()
    for days in (0, 31):
        assert await sweep(site, days, member=False, ours=False) == []
    assert await site.store.guilds() == [(GUILD, None)]
