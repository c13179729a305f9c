import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Dodged, Threatened
from bot.combat.views import prompt_views
from tests.combat.game import ANN, BOB, EVEN, GM, ambush, fight


def beset(ruleset="froth", **setup):
    """Three attacks wait on Ann. The Ogre's, made second, is the most dangerous."""
    ogre = {"froth": "Level 3; warhammer", "dt": "damage 5"}[ruleset]
    game = ambush(ruleset, count=2, **setup).add("Ogre", ogre)
    for attacker in ("Orc 1", "Ogre", "Orc 2"):
        game.threaten("Ann", by=attacker)
    return game


def waiting(game):
    return [name for _, name, _ in game.ask(prompt_views.DodgeChoiceView).attacks]


def test_attacks_wait_on_one_card_and_roll_nothing_until_answered():
    game = beset()
    assert waiting(game) == ["Ogre", "Orc 1", "Orc 2"]
    assert game.ask(prompt_views.DodgeChoiceView).awaited == (ANN,)


def test_a_dodge_meets_the_most_dangerous_attack_unless_another_is_named():
    assert beset().do(ANN, a.Dodge(), 15).one(Dodged).attacker.name == "Ogre"
    assert waiting(beset().dodge("Ann", 15, attacker="orc 2")) == ["Ogre", "Orc 1"]


def test_there_is_one_free_dodge_renewed_when_the_gms_turn_starts():
    game = beset().dodge("Ann", 15)
    game.refuses(ANN, a.Dodge(), "free dodge")
    game.take("Ann", EVEN, EVEN).next()
    assert game.view().party[0].dodges == 0
    assert game.next().view().party[0].dodges == 1


def test_unlimited_free_dodges_cost_no_action():
    game = beset(free_dodges="unlimited").dodge("Ann", 15).dodge("Ann", 15).dodge("Ann", 15)
    assert (game["Ann"].hp, game.up) == (11, ["Ann"])


def test_the_gm_can_grant_a_second_dodge_as_an_extra():
    assert beset().dodge("Ann", 15).do(GM, a.Dodge(), 15).one(Dodged).extra


def test_an_undodged_attack_is_the_enemys_roll_and_its_miss_does_nothing():
    game = ambush(count=2, wound_choice="never", backlash="always")
    assert game.threaten("Ann", by="Orc 1").take("Ann", 13)["Ann"].hp == 11 - 5
    game.threaten("Ann", by="Orc 2").take("Ann", 1)
    assert (game["Ann"].hp, game["Orc 2"].hp) == (6, 30)


def test_with_no_dodge_and_no_action_left_an_attack_resolves_at_once():
    game = ambush("dt").threaten("Ann").dodge("Ann", 2, 3).do(ANN, a.Pass())
    assert game.threaten("Ann")["Ann"].hp == 8


def test_the_default_is_to_dodge_the_most_dangerous_and_take_the_rest():
    game = beset("dt").next(2, 3)
    assert game.one(Dodged).attacker.name == "Ogre"
    assert (game["Ann"].hp, game.up) == (5, ["Ann"])


def test_full_defense_in_answer_dodges_everything_and_costs_this_rounds_action():
    game = beset().press(prompts.DodgeChoice, "Ann", a.FullDefense(), 9, 7, 7)
    assert [dodge.roll.damage for dodge in game.told(Dodged)] == [0, 0, 0]
    assert game.up == ["Bob"] and not game["Ann"].full_defense


def test_full_defense_can_follow_the_free_dodge():
    assert len(beset().dodge("Ann", 15).do(ANN, a.FullDefense(), 7, 7).told(Dodged)) == 2


def test_full_defense_on_ones_turn_lasts_through_the_next_gm_turn_and_no_longer():
    game = fight(foe="Level 1; 2 attacks").do(ANN, a.FullDefense()).do(BOB, a.Pass())
    game.threaten("Ann").dodge("Ann", 7).threaten("Ann").dodge("Ann", 7)
    assert (game["Ann"].hp, game["Ann"].full_defense, game.up) == (11, False, ["Ann"])


def test_dodging_everything_waits_behind_a_more_urgent_prompt():
    game = fight().do(ANN, a.FullDefense()).next().threaten("Ann").call("Ann")
    game.refuses(ANN, a.FullDefense(), "another prompt")


def test_full_defense_can_be_declared_out_of_turn():
    assert fight().do(BOB, a.FullDefense()).do(ANN, a.Pass()).up == ["GM"]


def test_full_defense_needs_an_untouched_action():
    game = fight(hero="Level 1; 2 attacks").attack("Ann", EVEN)
    game.refuses(ANN, a.FullDefense(), "whole action")


def test_one_blow_is_settled_with_its_wound_before_the_next_is_rolled():
    game = beset().take("Ann", 13)
    assert game.ask(prompt_views.WoundView).damage == 5
    game.refuses(ANN, a.Dodge(), "another prompt")
    game.wound("Ann", "condition", EVEN - 3, EVEN - 1)
    assert all("vs 10" in blow.roll.working for blow in game.told(Attacked))


def test_when_a_character_falls_all_else_that_waits_on_them_lapses():
    game = beset("dt").hp("Ann", -9).take("Ann", 12)
    assert (game["Ann"].hp, game["Ann"].status, game.up) == (-1, "uncertain", ["Bob"])


def test_only_a_deliberate_attack_hits_the_fallen_and_it_lands_at_once():
    game = ambush("dt", count=3).fell("Ann", die=12).threaten("Ann", by="Orc 1")
    assert game["Ann"].hp == -3
    game.press(prompts.GmTurn, None, a.AllAttack())
    assert {t.name for threat in game.told(Threatened) for t in threat.targets} == {"Bob"}


@pytest.mark.parametrize(
    "action",
    [
        a.ChangeHp(target="Ogre", amount=-99),
        a.Remove(target="Ogre"),
        a.EditEnemy(target="Ogre", hidden=True),
    ],
)
def test_the_attacks_of_an_enemy_that_is_out_of_the_fight_lapse(action):
    assert waiting(beset().do(GM, action)) == ["Orc 1", "Orc 2"]


def test_a_counter_that_kills_cancels_the_enemys_other_attacks():
    game = ambush(foe="Level 1; HP 1; 2 attacks").threaten("Ann").threaten("Bob").dodge("Ann", 20)
    assert not game.press(prompts.Counter, "Ann", a.CounterAttack(), 15).prompt(prompts.DodgeChoice)


@pytest.mark.parametrize("action", [a.End(), a.Remove(target="Ann")])
def test_ending_or_removing_settles_a_rolled_wound_and_drops_the_rest(action):
    game = beset().take("Ann", 13).do(GM, action)
    assert game["Ann"].hp == 6 and not game.table.questions()


def test_all_attack_spreads_every_attack_over_the_party():
    game = ambush(foe="Level 1; 2 attacks", count=2).press(prompts.GmTurn, None, a.AllAttack())
    assert [len(game.prompt(prompts.DodgeChoice, name).attacks) for name in ("Ann", "Bob")] == [
        2,
        2,
    ]


def test_a_breath_on_the_whole_party_is_one_attack():
    game = ambush(foe="Level 1; 2 attacks").threaten("party")
    assert len(game.table.questions()) == 2 and game["Orc"].attacks_left == 1


def test_a_far_enemy_attacks_with_its_ranged_weapon():
    game = ambush("dt", foe="Cudgel damage 3; Arrow damage 2 ranged")
    assert game.do(GM, a.SetRange(range="far")).threaten("Ann").take("Ann")["Ann"].hp == 9


def test_the_gm_is_asked_who_attacks_whom_and_with_what():
    game = ambush(foe="Level 1; mace; bow", count=2)
    assert game.refuses(GM, a.Attack()).field == "actor"
    assert game.refuses(GM, a.Attack(actor="Orc 1", choose=True)).field == "weapon"
    assert game.refuses(GM, a.Attack(actor="Orc 1")).field == "target"
