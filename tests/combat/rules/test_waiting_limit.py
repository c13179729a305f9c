"""The limit on attacks that wait at once."""

import pytest

from bot.combat import actions as a
from bot.combat.abilities import enemy_turn
from bot.combat.prompts import GmTurn
from tests.combat.abilities.scenes import foe_with
from tests.combat.game import GM


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr("bot.limits.ATTACKS_WAITING", 6)


def test_all_attack_is_refused_past_it_and_not_at_it():
    assert foe_with("6 attacks").all_attack().table.attacks_waiting == 6
    game = foe_with("7 attacks")
    game.refuses(GM, a.AllAttack(prompt=game.prompt(GmTurn).id), "At most 6 attacks")


def test_single_attacks_and_rolls_to_resist_count_toward_it():
    game = foe_with("Wail (all enemies, damage 1d4, roll Lore)")
    game.do(GM, a.UseAbility(actor="Orc", ability="Wail"), 1)
    game.threaten("party").threaten("party")
    game.refuses(GM, a.Attack(actor="Orc", target="Ann"), "At most 6 attacks")
    game.refuses(GM, a.UseAbility(actor="Orc", ability="Wail"), "At most 6 attacks")


@pytest.mark.parametrize(
    "parts",
    [
        "Breath Base DMG 1 (all enemies); 3 attacks",
        "Breath Base DMG 1 (all enemies, recharge 2); 5 attacks",
        "Breath Base DMG 1 (all enemies, 1 use); 5 attacks",
        "Doom (all enemies, damage 1, free); 4 attacks",
    ],
)
def test_what_is_counted_beforehand_is_what_is_made(parts, monkeypatch):
    game = foe_with(parts)
    monkeypatch.setattr("bot.limits.ATTACKS_WAITING", 5)
    assert enemy_turn.too_many_attacks(game.table)
    monkeypatch.setattr("bot.limits.ATTACKS_WAITING", 6)
    assert game.all_attack().table.attacks_waiting == 6
