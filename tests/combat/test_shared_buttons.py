"""One button for several people's prompts, pressed as it was when the card was drawn."""

import pytest

from bot.combat import actions as a
from bot.combat import shared_buttons
from bot.combat.events import Dodged
from bot.combat.prompts import DodgeChoice
from bot.request import RawRequest
from tests.combat.game import ANN, BOB, EVEN, GM, STRANGER, Game


@pytest.fixture
def game():
    """Attacks wait on Ann, Bob, and Ann's second character, Dan."""
    game = Game().seat("Ann").seat("Bob").seat("Dan", user=ANN)
    return game.do(GM, a.Start()).add("Orc", count=3).do(GM, a.Begin()).all_attack()


def dodge(game):
    ids = [game.prompt(DodgeChoice, name).id for name in ("Ann", "Bob")]
    return a.Dodge(prompt=shared_buttons.field(ids), rest=True)


def test_one_persons_press_leaves_it_working_for_the_next(game):
    button = dodge(game)
    assert game.do(BOB, button, EVEN).one(Dodged).who.name == "Bob"
    assert game.do(ANN, button, EVEN).one(Dodged).who.name == "Ann"


def test_a_second_click_answers_neither_for_a_friend_nor_for_a_second_character(game):
    button = dodge(game)
    game.do(ANN, button, EVEN).refuses(ANN, button, "waiting for Dan to answer attacks")


def test_it_answers_no_attack_that_the_card_did_not_show(game):
    button = dodge(game)
    game.do(GM, a.Attack(actor="Orc 1", target="Bob"))
    game.refuses(BOB, button, "waiting for Bob to answer attacks")


def test_an_onlooker_is_told_whom_the_table_waits_for(game):
    game.refuses(STRANGER, dodge(game), "waiting for Ann, Bob and Dan to answer attacks")


def test_the_gm_is_asked_even_when_one_is_left(game):
    button = dodge(game)
    asked = game.do(BOB, button, EVEN).refuses(GM, button, "For whom")
    assert [choice.label for choice in asked.choices] == ["Ann"]


def test_the_fullest_button_fits_an_id():
    field = shared_buttons.field([f"{n:010x}" for n in range(60)])
    assert len(RawRequest.of(a.AnswerWound(prompt=field, take="condition")).to_id()) <= 100
