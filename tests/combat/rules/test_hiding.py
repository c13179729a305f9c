"""A hidden enemy changes nothing that players can see."""

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import StillHidden, Threatened, Undone
from bot.combat.views.table_view import readable
from bot.refusal import Unconfirmed
from tests.combat.game import ANN, EVEN, GM, ambush, fight, party


def lurking(game):
    return game.add("Lurker", hidden=True)


def test_a_hidden_enemy_does_not_keep_the_fight_going():
    assert lurking(fight()).hp("Orc", -30).prompt(prompts.OneSideDown)


def test_an_ambush_takes_the_fight_up_again():
    game = lurking(fight()).hp("Orc", -30).do(GM, a.Ambush(target="Ann"))
    assert ("Lurker", "appears") in game.notes() and game.last.private_reply
    assert game.take("Ann", EVEN).up == ["Ann"]


def test_an_ambush_in_the_gms_turn_is_that_enemys_attack():
    game = lurking(ambush()).do(GM, a.Ambush(target="Bob"))
    assert not game.one(Threatened).extra and not game["Lurker"].attacks_left
    game.refuses(GM, a.Ambush(), "No enemy is hidden")


def test_ending_the_fight_privately_offers_those_still_hidden():
    game = lurking(fight()).hp("Lurker", -4).do(GM, a.End())
    assert game.last.private_events == [StillHidden(("Lurker",))]
    lurker = game.do(GM, a.Start(leftovers=True))["Lurker"]
    assert (lurker.hidden, lurker.hp, len(game.table.enemies)) == (False, 26, 1)
    game.do(GM, a.End()).refuses(GM, a.Start(leftovers=True), "gone")


def test_a_fight_of_hidden_enemies_alone_asks_to_reveal_them():
    game = lurking(party().do(GM, a.Start()))
    assert isinstance(game.refuses(GM, a.Begin(), "hidden"), Unconfirmed)
    assert game.do(GM, a.Begin(confirmed=True)).up == ["GM"]


def test_undoing_a_hidden_step_is_secret_and_leaves_the_clocks():
    game = fight(timer="10m").wait(60)
    before = game.view()
    assert not lurking(game).undo().told(Undone)
    assert game.view() == before


@pytest.mark.parametrize("hidden", [False, True])
def test_what_befalls_a_hidden_enemy_never_makes_a_players_reply_private(hidden):
    game = ambush()
    if hidden:
        lurking(game).do(GM, a.AddCondition(target="Lurker", name="Bleeding", per_round=-1))
    game.threaten("Ann").take("Ann", EVEN)
    assert len(readable(game.last.records)) == 1 and not game.last.private_reply
    assert len(game.last.records) == 1 + hidden


def test_undoing_a_hidden_step_leaves_a_player_who_is_back_heard():
    game = ambush(count=2, timer="10m").threaten("Ann", by="Orc 1").wait(600, EVEN)
    assert not lurking(game).do(ANN, a.Say(text="Back")).undo().table.silent


def test_hidden_enemies_take_no_room_from_a_player():
    assert fight().add("Lurker", hidden=True, count=57).seat("Cat")["Cat"].seated


def test_a_hidden_enemy_cannot_be_given_a_line():
    game = lurking(fight())
    game.refuses(GM, a.Say(text="Boo", actor="Lurker"), "hidden")
    game.refuses(ANN, a.Say(text="Boo", actor="Lurker"), "There is no")
