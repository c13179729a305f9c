"""One press for a round's dodges, answers and traits that are kept, and the clock for a turn."""

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Dodged, TimedOut
from tests.combat.game import ANN, EVEN, ambush


def twice_on_ann(**setup):
    return ambush(foe="Level 1; HP 30; 2 attacks", **setup).threaten("Ann").threaten("Ann")


def test_one_press_dodges_and_takes_the_rest():
    game = twice_on_ann().dodge("Ann", EVEN, EVEN, rest=True)
    assert (len(game.told(Dodged)), len(game.told(Attacked)), game.up) == (1, 1, ["Ann"])


def test_with_free_dodges_that_press_dodges_them_all():
    game = twice_on_ann(free_dodges="unlimited").dodge("Ann", EVEN, EVEN, rest=True)
    assert len(game.told(Dodged)) == 2


def test_an_attack_that_joins_a_card_voids_its_buttons():
    game = ambush(foe="Level 1; 2 attacks").threaten("Ann")
    stale = a.DontDodge(prompt=game.prompt(prompts.DodgeChoice).id)
    game.threaten("Ann").refuses(ANN, stale, "moved on")


def test_a_standing_answer_from_a_card_answers_it_too():
    game = twice_on_ann().press(prompts.DodgeChoice, "Ann", a.SetAuto(dodge="always"), EVEN, EVEN)
    assert (game["Ann"].auto.dodge, game.up) == ("always", ["Ann"])


def test_kept_traits_are_picked_on_later_cards_of_that_kind_until_others_are():
    game = ambush(hero="long sword; Sly (+3) picked").next()
    game.press(prompts.Turn, "Ann", a.PickTraits(traits="Sly"))
    game.press(prompts.Turn, "Ann", a.KeepTraits()).next().next().threaten("Ann")
    assert not game.prompt(prompts.DodgeChoice).traits
    assert "+3 Sly" in game.take("Ann", EVEN).attack("Ann", 7).one(Attacked).roll.working
    game.next().next().press(prompts.Turn, "Ann", a.PickTraits())
    assert not game.next().next().next().prompt(prompts.Turn).traits


def test_a_player_who_answered_anything_gets_a_fresh_clock_for_their_turn():
    game = twice_on_ann(timer="10m").dodge("Ann", EVEN).wait(600, EVEN)
    assert game.one(TimedOut).spares_turn
    assert (game.up, game.view().deadlines) == (["Ann"], {ANN: 1200})
    assert game.wait(600).up == ["Bob"]


def test_a_player_who_answered_nothing_loses_their_turn_with_the_rest():
    assert twice_on_ann(timer="10m").wait(600, EVEN, EVEN).up == ["Bob"]
