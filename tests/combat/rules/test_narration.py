"""The players' own words: lines, wounds' names, last words and graves."""

import msgspec
import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import CupLifted, Dodged, Said, Threatened
from bot.combat.types import Who
from tests.combat.game import ANN, BOB, EVEN, GM, STRANGER, ambush, fight


@pytest.mark.parametrize(
    ("action", "faces"),
    [
        (a.Attack(), [EVEN]),
        (a.Pass(), []),
        (a.UseAbility(ability="Assist"), []),
        (a.UseAbility(ability="Zap", spell=True, defile="no"), [5]),
    ],
)
def test_a_line_is_told_first_and_on_the_card_of_its_action(action, faces):
    game = fight(hero="long sword; spell Zap (enemy, damage 1)")
    said, result, *_ = game.do(
        ANN, msgspec.structs.replace(action, say=" Ha\n ha "), *faces
    ).last.records
    assert (said.event, said.card) == (Said(Who("Ann", ANN), "Ha ha", ANN), result.card)


def test_a_dodge_a_check_of_vitals_and_an_enemys_attack_take_a_line():
    game = ambush().threaten("Ann", say="Die!")
    assert game.one(Said) == Said(Who("Orc"), "Die!", GM)
    assert game.dodge("Ann", EVEN, say="No.").one(Said).who.name == "Ann"
    game.fell("Bob", die=5).do(ANN, a.CheckVitals(say="Bob?"))
    assert game.one(Said).text == "Bob?"


def test_a_line_on_its_own_costs_nothing_and_leaves_the_last_step_to_undo():
    game = fight().attack("Ann", 15).do(ANN, a.Say(text="Got him"))
    assert game.do(GM, a.Say(text="It howls")).one(Said).who is None
    assert game.undo()["Orc"].hp == 30
    game.refuses(STRANGER, a.Say(text="Hi"), "/join")
    game.refuses(ANN, a.Say(text=" "), "says nothing")


def test_too_long_a_line_is_refused_before_any_die():
    fight().refuses(ANN, a.Attack(say="x" * 301), "at most 300")


def test_an_enemys_attack_is_called_by_its_name_if_it_has_one():
    game = ambush(foe="Fiery breath Base DMG 2").threaten("Ann")
    assert game.one(Threatened).name == "Fiery breath"
    assert game.dodge("Ann", EVEN).one(Dodged).weapon == "Fiery breath"
    assert ambush("dt").threaten("Ann").one(Threatened).name == ""


def test_a_wound_can_be_named_but_not_after_one_that_is_held():
    game = ambush().afflict("Ann", "Limp", "severe").threaten("Ann").take("Ann", 7)
    wound = game.prompt(prompts.Wound).id
    game.refuses(ANN, a.AnswerWound(prompt=wound, take="condition", name="limp"), "already")
    game.do(ANN, a.AnswerWound(prompt=wound, take="condition", name="Cracked ribs"))
    assert game.conditions("Ann") == {"Limp": "severe", "Cracked ribs": "mild"}


def last_words(die):
    game = fight().fell("Bob", die=die)
    return game.press(prompts.UnderTheCup, "Bob", a.LeaveLastWords(words="Avenge me"))


@pytest.mark.parametrize(("die", "shown"), [(3, "Avenge me"), (15, "")])
def test_last_words_are_shown_only_if_they_die(die, shown):
    game = last_words(die)
    assert b"Avenge" not in msgspec.json.encode([game.view(GM), game.steps])
    assert game.do(ANN, a.CheckVitals()).one(CupLifted).last_words == shown
    assert (b"Avenge" in game.stored) == bool(shown)


def test_only_their_player_leaves_last_words():
    game = last_words(3)
    for user in (ANN, GM):
        leave = a.LeaveLastWords(prompt=game.prompt(prompts.UnderTheCup).id, words="Oops")
        game.refuses(user, leave, "Only Bob's player")


def test_a_grave_outlasts_its_character_but_not_an_undo_or_a_revival():
    game = last_words(3).do(GM, a.CheckVitals())
    assert not game.undo().table.graves
    assert not game.do(GM, a.CheckVitals()).do(GM, a.Revive()).table.graves
    (grave,) = game.undo().do(BOB, a.DeleteCharacter(confirmed=True)).table.graves
    assert (grave.who.name, grave.die, grave.last_words) == ("Bob", 3, "Avenge me")


def test_with_no_hope_a_check_needs_no_turn_and_costs_no_action():
    game = fight(names=("Ann", "Bob", "Cat")).fell("Cat", die=20, to=-10)
    assert game["Cat"].cup and not game.do(BOB, a.CheckVitals()).one(CupLifted).alive
    assert game.up == ["Ann"] and game["Bob"].untouched
