import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Dodged
from tests.combat.game import ANN, BOB, EVEN, GM, ambush, fight, party


@pytest.mark.parametrize(("habit", "event"), [("always", Dodged), ("never", Attacked)])
def test_a_standing_answer_to_attacks(habit, event):
    game = ambush().do(ANN, a.SetAuto(dodge=habit)).threaten("Ann", EVEN)
    assert game.told(event) and game.up == ["Ann"]


def test_always_dodging_never_gives_up_the_action():
    game = ambush("dt", count=2, names=("Ann",)).do(ANN, a.SetAuto(dodge="always"))
    game.press(prompts.GmTurn, None, a.AllAttack(), 2, 3)
    assert (game["Ann"].hp, game.up) == (8, ["Ann"])


@pytest.mark.parametrize(("habit", "hp"), [("hp", 8), ("condition", 11)])
def test_a_standing_answer_to_wounds(habit, hp):
    game = party().do(ANN, a.SetAuto(wound=habit)).hp("Ann", -3, blow=True)
    assert game["Ann"].hp == hp and not game.prompt(prompts.Wound)


@pytest.mark.parametrize(("habit", "faces", "hp"), [("always", [13], 24), ("never", [], 30)])
def test_a_standing_answer_to_counters(habit, faces, hp):
    game = ambush().do(ANN, a.SetAuto(counter=habit)).threaten("Ann").dodge("Ann", 20, *faces)
    assert (game["Orc"].hp, game.up) == (hp, ["Ann"])


def test_while_away_every_default_applies_at_once():
    game = ambush().do(GM, a.SetAuto(target="Ann", away=True)).threaten("Ann", 8)
    assert (game["Ann"].hp, game.up) == (7, ["Bob"])
    game.do(GM, a.Check(instinct=True, difficulty=12, target="Ann"), 5)
    assert game["Ann"].behavior == "freeze"


def test_the_gm_still_picks_for_someone_who_is_away():
    game = party().do(ANN, a.SetAuto(away=True))
    game.do(GM, a.Check(instinct=True, difficulty=12, target="Ann"), 1)
    assert game.prompt(prompts.BehaviorChoice).gm_picks


def test_all_attack_passes_the_away_by():
    game = ambush(count=2).do(ANN, a.SetAuto(away=True)).press(prompts.GmTurn, None, a.AllAttack())
    assert len(game.prompt(prompts.DodgeChoice, "Bob").attacks) == 2


def test_coming_back_restores_the_turn_from_the_next_round():
    game = fight().do(ANN, a.SetAuto(away=True)).do(ANN, a.SetAuto(away=False))
    assert [game.up, game.next().next().up] == [["Bob"], ["Ann"]]
    game.refuses(BOB, a.SetAuto(target="Ann", away=True), "isn't yours")
