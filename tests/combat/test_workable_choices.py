"""A name that fits several is narrowed to those for whom the act would not be refused."""

import pytest

from bot.combat import actions as a
from bot.combat import events as e
from bot.refusal import Unclear
from tests.combat.game import ANN, GM, fight

HERO = "HP 11; MWP 6; dagger; Hex (-1, free)"


def orcs(count, *down, **setup):
    game = fight("dt", hero=HERO, count=count, **setup).add("Rat")
    for number in down:
        game.hp(f"Orc {number}", -30)
    return game


@pytest.mark.parametrize("user", [ANN, GM])
@pytest.mark.parametrize("name", ["or", "orc", "orx"])
def test_only_those_still_fighting_are_offered(user, name):
    asked = orcs(3, 1).refuses(user, a.Attack(target=name))
    assert "Orc 1" not in str(asked)
    assert name == "orx" or [it.label for it in asked.choices] == ["Orc 2", "Orc 3"]


def test_a_sole_match_is_taken():
    game = orcs(2, 1).do(ANN, a.UseAbility(ability="Hex", target="or"))
    assert [who.name for who in game.one(e.Used).targets] == ["Orc 2"]
    assert game.attack("Ann", 4, 5, target="or").one(e.Attacked).target.name == "Orc 2"
    assert game.threaten("Bob", by="or").table.attacks_waiting


@pytest.mark.parametrize(
    ("action", "saying"),
    [(a.Attack(target="or"), "already defeated"), (a.Attack(actor="orc"), "isn't yours to play")],
)
def test_no_match_is_refused_outright(action, saying):
    assert not isinstance(orcs(2, 1, 2).refuses(ANN, action, saying), Unclear)


def test_a_friend_or_a_hidden_enemy_is_never_the_sole_match():
    game = orcs(2, 1, 2).do(GM, a.EditCharacter(character="Bob", name="Orla"))
    game.refuses(ANN, a.Attack(target="or"), "already defeated")
    asked = game.add("Orc chief", hidden=True).refuses(GM, a.Attack(actor="Ann", target="orc"))
    assert [it.detail for it in asked.choices] == ["hidden"]
