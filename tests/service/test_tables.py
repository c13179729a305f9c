"""Actions against a real database: once each, whole, and right in a second process."""

import asyncio

import pytest
from sqlalchemy import text

from bot.combat import actions, events
from bot.combat.prompts import Lobby
from bot.combat.resolver import RULES
from bot.combat.types import NOBODY
from bot.refusal import Refusal
from bot.service.tables import Origin
from bot.store import journal
from bot.store.database import Conflict, Unavailable
from tests.service.playing import ANN, GM, GUILD, HERE, THERE, Site, call


async def test_a_receipt_holds_across_a_restart(site):
    await site.seat()
    once, blow = call(GM), actions.ChangeHp(target="Nanoc", amount=-1)
    await site.tables.act(once, blow)
    with pytest.raises(Refusal, match="done already"):
        await Site(site.database).tables.act(once, blow)
    assert (await site.table()).party[0].hp == 899


async def test_a_refusal_writes_nothing(site):
    await site.seat()
    before = await site.dump()
    with pytest.raises(Refusal):
        await site.hurt(name="Nanoc, Nobody")
    assert await site.dump() == before


async def test_a_stale_cache_loses_no_other_process_its_action(site):
    await site.seat()
    await Site(site.database).hurt(10)
    await site.hurt(1)
    assert (await site.table()).party[0].hp == 889


async def test_a_timer_fires_once_even_if_two_processes_set_it(site):
    await site.seat()
    await site.act(GM, actions.SetOptions(options={"timer": "1h"}))
    await site.act(GM, actions.Start(first="players", enemies="rat"))
    await site.act(GM, actions.Begin())
    due = Origin(HERE, NOBODY, (await site.store.deadlines())[HERE])
    ticks = [each.tables.act(due, actions.Tick()) for each in (site, Site(site.database))]
    told = [entry.event for (outcome,) in await asyncio.gather(*ticks) for entry in outcome.records]
    assert list(map(type, told)) == [events.Nudged]


async def test_a_move_takes_the_character_and_cuts_both_undo_histories(site):
    await site.seat()
    await site.hurt(5)
    await site.act(ANN, actions.Join(character="Nanoc"), THERE)
    here, there = await site.table(HERE), await site.table(THERE)
    assert (here.characters, [pc.hp for pc in there.characters]) == ([], [895])
    assert here.undo == there.undo == []
    assert await site.store.channels(GUILD, ANN) == [THERE.channel]


async def test_a_move_that_fails_halfway_leaves_both_tables_alone(site, monkeypatch):
    await site.seat()
    before, indexing_players = await site.dump(), journal._indexing_players

    def fail_at_the_second(change, users):
        yield from indexing_players(change, users)
        if change.channel == HERE.channel:
            yield text("SELECT * FROM missing")

    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="missing"):
        patch.setattr(journal, "_indexing_players", fail_at_the_second)
        await site.act(ANN, actions.Join(character="Nanoc"), THERE)
    assert await site.dump() == before
    await site.hurt()


async def test_two_moves_of_one_character_leave_one_character(site):
    await site.seat()
    places = [THERE, THERE._replace(channel=5)]
    moves = [site.act(ANN, actions.Join(character="Nanoc"), place) for place in places]
    for ending in await asyncio.gather(*moves, return_exceptions=True):
        assert isinstance(ending, list | Refusal)
    assert sum([len((await site.table(place)).characters) for place in (HERE, *places)]) == 1


async def test_undo_restores_a_stored_snapshot_and_marks_the_history(site):
    await site.seat()
    await site.hurt(5)
    revision = (await site.table()).revision
    await Site(site.database).act(GM, actions.Undo(revision=revision))
    assert (await site.table()).party[0].hp == 900
    history = await site.tables.cache.history(HERE.channel)
    assert [step.revision for step in history] == list(range(1, revision + 2))
    assert [step.revision for step in history if step.undone] == [revision]


async def test_a_bestiary_is_saved_only_over_what_was_read(store):
    await store.save_bestiary(GM, b"first", 0)
    await store.save_bestiary(GM, b"second", 1)
    for stale in (0, 1):
        with pytest.raises(Conflict):
            await store.save_bestiary(GM, b"stale", stale)
    assert await store.bestiary(GM) == (b"second", 2)


async def test_a_prompt_that_closes_with_no_event_stays_closed(site, monkeypatch):
    await site.act(GM, actions.Start())
    monkeypatch.setitem(RULES, actions.Look, lambda ctx, action: ctx.drop(Lobby))
    await site.act(GM, actions.Look())
    assert (await site.table()).prompts == []
