import pytest

from benchmarks.challenge import is_fair, rating
from bot.rulesets import catalog


def bear():
    return next(enemy for enemy in catalog.enemies("dt") if enemy.name == "Bear")


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_every_built_in_enemy_says_how_hard_it_is(ruleset):
    words = {enemy.challenge.partition(":")[0] for enemy in catalog.enemies(ruleset)}
    assert words == {"easy", "moderate", "hard", "deadly"}


def test_the_fight_that_a_rating_calls_fair_is_fair():
    assert bear().challenge == "hard: a fair fight is one"
    assert is_fair("dt", bear(), 1)


@pytest.mark.long
def test_a_rating_is_what_the_simulator_gives():
    assert bear().challenge == rating("dt", bear())
