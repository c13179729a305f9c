"""Sheets and the bench are stored apart, and a table still comes back exactly as it was."""

import random
from contextlib import suppress

import pytest

from benchmarks import storage
from bot.combat import actions
from bot.combat.types import Caller
from bot.dice import RandomDice
from bot.refusal import Refusal
from bot.seal import Seal
from bot.service import erasure, packing
from bot.service.cache import decode_table, encode
from bot.service.tables import Origin, Tables
from bot.store import schema
from tests.combat import game, moves
from tests.service.playing import ANN, BOB, GM, HERE, KEY, NOW, THERE, Site
from tests.service.test_bounds import roll_until_a_trim


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
async def test_every_table_of_random_play_is_read_back_whole(site, ruleset, monkeypatch):
    pick, committed = random.Random(ruleset), {}
    site.tables = Tables(site.store, RandomDice(pick), Seal(KEY))
    repack = packing.Packed.repack

    def watched(packed, table):
        committed[table.revision] = decode_table(encode(table))
        return repack(packed, table)

    async def act(user, action):
        caller = user if isinstance(user, Caller) else Caller(user, name=f"Person {user}")
        await site.tables.act(Origin(HERE, caller, NOW), action)

    monkeypatch.setattr(packing.Packed, "repack", watched)
    await act(game.GM, actions.Claim())
    await act(game.GM, actions.SetOptions(options={"ruleset": ruleset}))
    for move in moves.opening(pick, await site.table()):
        await act(*move)
    for _ in range(1_000):
        table = await site.tables.cache.table(HERE.channel)
        if len(committed) > 40 and table.undo:
            break
        assert table == committed[table.revision] == await site.table()
        with suppress(Refusal):
            await act(*pick.choice([moves.anything, moves.button, moves.stirring])(pick, table))
    assert len(committed) > 32 and table.undo
    for revision in (await site.table()).undo:
        _, before = await Site(site.database).tables.last_step(HERE.channel, revision)
        assert before == committed[revision - 1]


async def test_a_press_writes_the_same_with_a_full_bench_and_reads_no_sheet(monkeypatch):
    written = []
    for benched in (0, 100):
        async with storage.new_site() as site:
            fight = await storage.Fight(site).begin()
            await fight.crowd(benched)
            await fight.play(1)
            site.written = 0
            with monkeypatch.context() as patch:
                patch.setattr(packing, "_decode_sheet", None)
                await fight.play(10)
            written.append(site.written)
    assert written[1] < 1.05 * written[0]


async def test_a_change_to_a_copys_bench_reaches_no_other_copy(site):
    await site.seat()
    await site.act(ANN, actions.Leave())
    (pc,) = (await site.tables.cache.table(HERE.channel)).characters
    pc.hp, pc.spent["elixir"] = 1, 1
    assert await site.tables.cache.table(HERE.channel) == await site.table()


async def test_a_sheet_goes_once_no_snapshot_needs_it_and_one_that_came_back_stays(site):
    await site.seat()
    for item in ("Lantern", "Rope"):
        await site.act(ANN, actions.EditCharacter(stats=f"Level 1; HP 900; {item}"))
    await site.act(GM, actions.Undo(revision=(await site.table()).revision))
    for _ in range(31):
        await site.hurt()
    await roll_until_a_trim(site)
    kept = str(await site.database.read(schema.parts.select()))
    assert "lantern" in kept and "rope" not in kept


async def test_an_idle_table_drops_its_snapshots_unless_it_is_in_a_fight(site):
    await site.seat()
    await site.act(ANN, actions.EditCharacter(add="Lantern"))
    await site.seat(THERE, BOB)
    await site.act(GM, actions.Start(), THERE)

    async def can_undo(days):
        await erasure.sweep(site.tables, NOW + days * erasure.DAY, bool, bool)
        last = {place: (await site.table(place)).undo[-1] for place in (HERE, THERE)}
        return [bool(await site.tables.last_step(p.channel, last[p])) for p in last]

    assert await can_undo(59) == [True, True]
    assert await can_undo(61) == [False, True]
    await site.hurt()
    await site.act(GM, actions.Undo(revision=(await site.table()).revision))
    assert (await site.table()).party[0].hp == 900
