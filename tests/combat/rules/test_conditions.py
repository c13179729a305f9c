import pytest

from bot.combat import actions as a
from tests.combat.game import ANN, BOB, GM, ambush, fight, party


def lasts(game, name):
    """The turns that begin while `name` still has a Condition, counting the present one."""
    turns = []
    while game[name].conditions:
        turns.append("+".join(game.up))
        game.next()
    return turns


def test_a_one_round_condition_from_anothers_turn_lasts_through_the_victims_next():
    game = fight().next().afflict("Ann", "Dazed", rounds=1)
    assert lasts(game, "Ann") == ["Bob", "GM", "Ann"]


def test_the_turn_in_which_a_condition_is_gained_does_not_count():
    assert lasts(fight().afflict("Ann", "Dazed", rounds=1), "Ann") == ["Ann", "Bob", "GM", "Ann"]


def test_a_longer_condition_ticks_once_a_round():
    assert lasts(ambush().afflict("Ann", "Dazed", rounds=2), "Ann").count("Ann") == 2


def test_an_enemys_condition_ticks_with_the_gms_turn():
    assert lasts(ambush().afflict("Orc", "Dazed", rounds=1), "Orc") == ["GM", "Ann", "Bob", "GM"]


@pytest.mark.parametrize(
    "action", [a.FullDefense(actor="Ann"), a.ChangeHp(target="Ann", amount=-11, nonlethal=True)]
)
def test_a_turn_given_up_or_skipped_still_counts(action):
    assert lasts(ambush().afflict("Ann", "Dazed", rounds=1).do(GM, action), "Ann") == ["GM"]


def test_in_free_order_conditions_tick_at_the_rounds_end():
    game = ambush(turn_order="free").afflict("Ann", "Dazed", rounds=1).next().do(ANN, a.Pass())
    assert game.conditions("Ann")
    assert not game.do(BOB, a.Pass()).conditions("Ann")


def test_the_same_condition_is_replaced_and_not_doubled():
    game = party().afflict("Ann", "Dazed").afflict("Ann", "dazed", "severe")
    assert game.conditions("Ann") == {"dazed": "severe"}


def test_removal_defaults_to_the_only_condition_and_otherwise_asks():
    game = party().afflict("party", "Wet").afflict("Ann", "Cold")
    assert game.refuses(GM, a.RemoveCondition()).field == "target"
    assert game.refuses(ANN, a.RemoveCondition()).field == "name"
    assert not game.do(BOB, a.RemoveCondition()).conditions("Bob")


def test_a_player_changes_only_their_own_conditions():
    game = party().afflict("Ann", "Wet")
    game.refuses(BOB, a.AddCondition(target="Ann", name="Cold"), "isn't yours")
    game.refuses(BOB, a.RemoveCondition(target="Ann"), "isn't yours")


def test_a_refusal_says_what_conditions_do_in_this_game():
    odd = a.AddCondition(target="Ann", name="Wet (-2)")
    assert "Moderate (-3)" in str(party().refuses(GM, odd))
    said = str(party("dt").refuses(GM, odd))
    assert "Moderate (Hindered)" in said and "-3" not in said


@pytest.mark.parametrize(
    ("name", "severity", "spellings"),
    [
        ("Shame", "moderate", ["Moderate Shame", "moderate: Shame", "Shame moderate", "Shame -3"]),
        ("Shame", "moderate", ["Shame, Moderate", "Shame - MODERATE", "Moderate Shame (−3)"]),
        ("Hurt", "severe", ["Severely Hurt", "(Severe) Hurt", "Hurt [severe]", "-5 Hurt"]),
        ("Burn (left arm)", "severe", ["Severe Burn (left arm)", "Burn (severe, left arm)"]),
        ("Severe Weather", "mild", ["Severe Weather (Mild)"]),
        *[(name, "mild", [name]) for name in ("Severed Hand", "Mild-mannered", "Agent-5")],
    ],
)
def test_a_severity_is_read_from_before_or_after_the_name(name, severity, spellings):
    game = party()
    for typed in spellings:
        game.do(GM, a.AddCondition(target="Ann", name=typed))
        assert game.conditions("Ann") == {name: severity}
        assert not game.do(GM, a.RemoveCondition(target="Ann", name=typed)).conditions("Ann")


@pytest.mark.parametrize("typed", ["Moderate Shame", "Shame (Mild)", "Shame -3"])
def test_a_name_and_an_option_that_disagree_are_refused(typed):
    add = a.AddCondition(target="Ann", name=typed, severity="severe")
    party().refuses(GM, add, "severity says Severe.*“Shame”")


def test_a_name_and_an_option_may_agree():
    assert party().afflict("Ann", "Severe Shame", "severe").conditions("Ann") == {"Shame": "severe"}


@pytest.mark.parametrize("typed", ["Mild Shame, severe", "Mild Shame -5", "Wet -2"])
def test_a_name_with_two_severities_or_an_odd_number_is_refused(typed):
    party().refuses(GM, a.AddCondition(target="Ann", name=typed), "just one")


def test_mild_when_chosen_disagrees_like_any_other_severity():
    add = a.AddCondition(target="Ann", name="Severe Shame", severity="mild")
    party().refuses(GM, add, "severity says Mild")
