import pytest

from benchmarks.challenge import rating
from bot.rulesets import catalog


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_every_built_in_enemy_says_how_hard_it_is(ruleset):
    words = {enemy.challenge.partition(":")[0] for enemy in catalog.enemies(ruleset)}
    assert words == {"easy", "moderate", "hard", "deadly"}


def test_a_rating_is_what_the_simulator_gives():
    bear = next(enemy for enemy in catalog.enemies("dt") if enemy.name == "Bear")
    assert bear.challenge == rating("dt", bear)
