import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Soaked
from bot.combat.views import prompt_views
from tests.combat.game import ANN, BOB, GM, ZERO, ambush, fight, party


def test_a_condition_stands_in_for_all_the_hp():
    game = party().hp("Ann", -7, blow=True).wound("Ann", "condition")
    assert (game["Ann"].hp, game.conditions("Ann")) == (11, {"Moderate wound": "moderate"})


def test_severities_fill_upwards_and_then_the_hp_is_lost():
    game = party()
    for _ in range(3):
        game.hp("Ann", -2, blow=True).wound("Ann", "condition")
    assert list(game.conditions("Ann").values()) == ["mild", "moderate", "severe"]
    assert game.hp("Ann", -2, blow=True)["Ann"].hp == 9


@pytest.mark.parametrize(
    ("option", "damage", "asked"),
    [("always", 1, True), ("felling", 10, False), ("felling", 11, True), ("never", 11, False)],
)
def test_when_the_wound_choice_is_offered(option, damage, asked):
    game = party(wound_choice=option).hp("Ann", -damage, blow=True, nonlethal=True)
    assert bool(game.prompt(prompts.Wound)) == asked
    assert game["Ann"].hp == (11 if asked else 11 - damage)


@pytest.mark.parametrize(("damage", "hp", "conditions"), [(10, 1, 0), (11, 11, 1)])
def test_the_default_is_to_lose_hp_unless_that_would_fell_them(damage, hp, conditions):
    game = party().hp("Ann", -damage, blow=True).next()
    assert (game["Ann"].hp, len(game["Ann"].conditions)) == (hp, conditions)


def test_the_wound_prompt_gives_the_chance_of_surviving_the_loss():
    assert party().hp("Ann", -15, blow=True).ask(prompt_views.WoundView).survival == 30
    assert party().hp("Ann", -10, blow=True).ask(prompt_views.WoundView).survival is None


def test_enemies_always_lose_the_hp_and_take_conditions_by_hand():
    game = fight().hp("Orc", -4, blow=True).afflict("Orc", "Blind", "moderate")
    assert game.attack("Ann", 8)["Orc"].hp == 30 - 4 - 4


def test_a_minion_takes_no_conditions():
    fight(foe="Level 1 minion").refuses(GM, a.AddCondition(target="Orc", name="Blind"), "minion")


def test_dt_has_no_wound_choice():
    assert party("dt").hp("Ann", -4, blow=True)["Ann"].hp == 7


def test_armor_is_a_pool_that_soaks_blows_before_hp():
    game = ambush("dt", hero="HP 11; staff; breast plate").threaten("Ann").take("Ann")
    assert (game.one(Soaked).left, game["Ann"].hp) == (1, 11)
    assert game.hp("Ann", -3, blow=True)["Ann"].hp == 9


def test_an_exact_change_of_hp_goes_round_armor():
    game = party("dt", hero="HP 11; plate").hp("Ann", -3)
    assert (game["Ann"].hp, game["Ann"].cushion) == (8, 8)


def test_an_enemys_armor_soaks_without_showing_what_is_left():
    game = fight("dt", foe="HP 30; damage 3; hide").attack("Ann", 2, 3, ZERO)
    assert game["Orc"].hp == 24 and (game.one(Soaked).amount, game.one(Soaked).left) == (2, None)


@pytest.mark.parametrize("ending", [a.End(), a.EndScene()])
def test_armor_refills_when_the_scene_ends_and_not_when_a_fight_starts(ending):
    game = party("dt", hero="HP 11; plate").hp("Ann", -3, blow=True).do(GM, a.Start())
    assert game["Ann"].cushion == 5
    assert game.do(GM, ending)["Ann"].cushion == 8


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_rest_restores_1_hp_an_hour_or_2_when_proper_up_to_the_maximum(ruleset):
    game = party(ruleset).hp("Ann", -10)
    assert game.do(GM, a.Rest(hours=3))["Ann"].hp == 4
    assert game.do(GM, a.Rest(hours=3, properly=True))["Ann"].hp == 10
    assert game.do(GM, a.Rest(hours=3))["Ann"].hp == 11


def test_nobody_rests_in_a_fight():
    fight().refuses(GM, a.Rest(), "middle of a fight")


def test_a_player_heals_any_character_and_hurts_only_their_own():
    game = fight().do(ANN, a.ChangeHp(target="Ann", amount=-5))
    assert game.do(BOB, a.ChangeHp(target="Ann", amount=2))["Ann"].hp == 8
    game.refuses(BOB, a.ChangeHp(target="Ann", amount=-1), "isn't yours")
    game.refuses(BOB, a.ChangeHp(target="Orc", amount=1), "isn't yours")
    game.refuses(ANN, a.ChangeHp(target="party", amount=-20), "isn't yours")


def test_wounds_and_conditions_outlast_the_fight_and_a_rest():
    game = fight().hp("Ann", -5).afflict("Ann", "Lame").do(GM, a.End()).do(GM, a.Rest(hours=1))
    assert (game.do(GM, a.Start())["Ann"].hp, game.conditions("Ann")) == (7, {"Lame": "mild"})
