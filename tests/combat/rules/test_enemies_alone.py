"""`enemy_turn:auto`"""

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import CupLifted
from bot.combat.views.prompt_views import GmTurnView
from tests.combat.game import ANN, BOB, EVEN, GM, STRANGER, ambush


def alone(**setup):
    return ambush(enemy_turn="auto", **setup)


def test_the_enemies_attack_by_themselves_round_after_round():
    game = alone()
    assert not game.ask(GmTurnView).awaited
    game.take("Ann", EVEN).attack("Ann", EVEN).attack("Bob", EVEN)
    assert game.round == 2 and game.prompt(prompts.DodgeChoice, "Bob")


def test_after_a_round_in_which_nobody_answered_it_stops_at_the_gms_card():
    game = alone(timer="10m").wait(86_400, EVEN)
    assert game.round == 2 and not game.table.questions()
    assert game.ask(GmTurnView).deserted and game.ask(GmTurnView).awaited == (GM,)


def test_it_goes_on_once_anyone_is_back():
    game = alone(timer="10m").wait(86_400, EVEN).do(ANN, a.SetAuto(counter="always"))
    assert game.prompt(prompts.DodgeChoice, "Bob")


def test_characters_who_cannot_act_never_make_it_play_on_for_ever():
    game = alone().do(GM, a.AddCondition(target="party", name="Held", cant_act=True))
    game.do(BOB, a.SetAuto(dodge="never")).do(ANN, a.SetAuto(dodge="never"), EVEN, EVEN)
    assert game.round == 3 and game.ask(GmTurnView).deserted


def test_hidden_enemies_stay_out_of_it():
    game = alone().add("Lurker", hidden=True)
    assert game["Lurker"].hidden and len(game.prompt(prompts.DodgeChoice).attacks) == 1


def test_with_nobody_standing_a_player_lifts_their_own_cup():
    game = alone().fell("Ann", die=15)
    game.refuses(ANN, a.CheckVitals(), "is down")
    game.fell("Bob", die=3).refuses(ANN, a.CheckVitals(target="Bob"), "is down")
    assert game.do(ANN, a.CheckVitals(target="Ann")).one(CupLifted).alive


def carry_on(game, kind, user=ANN):
    return game.do(user, a.CarryOn(waiting=game.prompt(kind).id))


def test_a_player_carries_on_past_whatever_waits_for_the_gm():
    game = carry_on(alone(timer="10m").wait(86_400, EVEN), prompts.GmTurn)
    assert game.prompt(prompts.DodgeChoice)
    game.call("Ann").roll("Ann", 1)
    assert carry_on(game, prompts.BehaviorChoice, BOB)["Ann"].behavior == "freeze"
    assert carry_on(game.hp("Orc", -30), prompts.OneSideDown).table.fight is None


def test_but_no_stranger_does_nor_anyone_while_the_gm_plays_the_enemies():
    for game, user, saying in ((alone(), STRANGER, "/join"), (ambush(), ANN, "waiting for the GM")):
        waiting = game.hp("Orc", -30).prompt(prompts.OneSideDown).id
        game.refuses(user, a.CarryOn(waiting=waiting), saying)
