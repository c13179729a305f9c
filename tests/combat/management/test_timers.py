import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Nudged, TimedOut
from bot.combat.types import NOBODY
from tests.combat.game import ANN, BOB, EVEN, GM, ambush, fight, party


def test_there_is_no_timer_unless_one_is_set():
    assert fight().table.due is None
    assert fight(timer="10m").set(timer="off").table.due is None


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[("10", 600), ("2 hours", 7200), ("1d 12h", 129_600), ("1.5h", 5400)],
        *[("1 week", 604_800), ("1 day, 1 hour", 90_000), ("1 week and 1 day", 691_200)],
    ],
)
def test_a_timer_is_read_as_people_write_it(text, seconds):
    assert fight(timer=text).view().deadlines == {ANN: seconds}


@pytest.mark.parametrize("text", ["soon", "30s", "31d", "-5m", ""])
def test_an_unusable_timer_is_refused_with_the_range(text):
    party().refuses(GM, a.SetOptions(options={"timer": text}), "1 minute to 30 days")


def test_the_awaited_player_is_nudged_at_half_time_and_then_answered_for():
    game = fight(timer="10m")
    assert not game.wait(299).do(NOBODY, a.Tick()).last.records
    assert game.wait(1).one(Nudged) == Nudged(ANN, deadline=600)
    assert game.wait(299).up == ["Ann"]
    assert (game.wait(1).one(TimedOut).user, game.up) == (ANN, ["Bob"])
    assert game.view().deadlines == {BOB: 1200}


def test_a_late_card_puts_the_clocks_back():
    game = fight(timer="10m").wait(299)
    assert not game.do(NOBODY, a.Tick(not_before=500)).last.records
    assert game.view().deadlines == {ANN: 800}
    assert game.wait(201).one(Nudged) == Nudged(ANN, deadline=800)


def test_a_silent_player_costs_one_deadline_a_round():
    game = ambush(timer="10m", foe="Level 1; short sword; 2 attacks").threaten("Ann").wait(600, 8)
    assert game["Ann"].hp == 7
    assert game.threaten("Ann", EVEN).up == ["Bob"]
    assert game.do(BOB, a.Pass()).next().up == ["Ann"]


def test_a_player_who_speaks_up_is_waited_for_again():
    game = ambush(timer="10m", count=2).threaten("Ann", by="Orc 1").wait(600, EVEN)
    assert game.do(ANN, a.RollDice(dice="d6"), 1).next().up == ["Ann"]


def test_other_peoples_actions_do_not_move_a_deadline():
    game = fight(timer="10m", turn_order="free").wait(100).attack("Bob", EVEN)
    assert game.view().deadlines == {ANN: 600}


def test_an_answer_gives_the_next_prompt_its_full_time():
    game = ambush(timer="10m").threaten("Ann").wait(500).dodge("Ann", 5)
    assert game.view().deadlines == {ANN: 1100}


@pytest.mark.parametrize("order", ["seats", "free"])
def test_a_fight_that_everyone_has_left_stops_at_the_gms_turn(order):
    game = fight(timer="10m", turn_order=order).wait(10**7)
    assert (game.round, game.up, game.table.due) == (2, ["GM"], None)
    assert game["Ann"].hp == 11


def test_a_slow_gm_is_nudged_once_has_no_deadline_and_loses_nothing():
    game = ambush(timer="10m")
    assert game.view().deadlines == {}
    assert (game.wait(10**6).one(Nudged), game.table.due) == (Nudged(GM, deadline=None), None)
    game.do(ANN, a.Check(instinct=True, difficulty=12), 1)
    assert game.view().deadlines == {GM: game.now + 600}


def test_a_missed_deadline_is_not_carried_into_the_next_round():
    game = fight(timer="10m", names=("Ann",)).seat("Squire", user=GM).do(ANN, a.Pass()).wait(600)
    assert (game.one(TimedOut).user, game.up, game.table.due) == (GM, ["GM"], 900)


def test_after_an_outage_the_nudge_still_comes_with_time_to_answer():
    game = fight(timer="10m")
    game.now = 10_000
    assert game.do(NOBODY, a.Tick()).one(Nudged).deadline == 10_300


def test_prompts_time_out_outside_a_fight_too():
    game = party(timer="10m").call("Ann").wait(600, 1)
    assert game.prompt(prompts.BehaviorChoice)
    assert game.wait(600)["Ann"].behavior == "freeze"
    assert game.call("Ann").prompt(prompts.CalledCheck)
