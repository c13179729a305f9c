"""Rules may change a table before they refuse, so it is the service that must keep none of it."""

import random

import pytest

from bot.combat import actions, resolver
from bot.combat.types import Caller
from bot.dice import RandomDice
from bot.refusal import Refusal
from bot.seal import Seal
from bot.service.cache import encode
from bot.service.tables import Origin, Tables
from tests.combat import moves
from tests.combat.game import GM
from tests.lengths import long
from tests.service.playing import HERE, KEY, NOW


@pytest.mark.parametrize("ruleset", ["froth", long("dt")])
async def test_a_refusal_changes_nothing_in_memory_or_on_disk(store, ruleset, monkeypatch):
    pick = random.Random(ruleset)
    tables, half_done = Tables(store, RandomDice(pick), Seal(KEY)), []
    apply = resolver.apply

    def watched(ctx, action):
        before = encode(ctx.table)
        try:
            apply(ctx, action)
        except Refusal:
            half_done.append(encode(ctx.table) != before)
            raise

    async def act(user, action):
        caller = user if isinstance(user, Caller) else Caller(user)
        await tables.act(Origin(HERE, caller, NOW), action)

    async def state():
        cached = encode(await tables.cache.table(HERE.channel))
        return cached, await store.state(HERE.channel), await store.history(HERE.channel)

    monkeypatch.setattr(resolver, "apply", watched)
    await act(GM, actions.Claim())
    await act(GM, actions.SetOptions(options={"ruleset": ruleset}))
    for user, action in moves.opening(pick, await tables.cache.table(HERE.channel)):
        await act(user, action)
    # Each changes something, and is then refused.
    planted = [
        actions.SetOptions(options={"vitals": "gm", "turn_order": "free", "timer": "never"}),
        actions.EditCharacter(character="Ann", name="Anna", stats="HP 0"),
        actions.Attack(actor="Ann", weapon="dagger", target="nobody"),
    ]
    for turn in range(300):
        table, before = await tables.cache.table(HERE.channel), await state()
        move = pick.choice([moves.anything, moves.anything, moves.button, moves.stirring])
        try:
            await act(*((table.gms[0], planted[turn % 3]) if turn % 10 == 0 else move(pick, table)))
        except Refusal:
            assert await state() == before
    assert sum(half_done) >= 5, "too few refusals came after a change for this test to tell"
