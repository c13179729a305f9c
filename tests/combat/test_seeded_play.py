"""These are the first few games of `make long-play`, which checks every rule after every move."""

import pytest

from tests.combat.long_play import play


@pytest.mark.parametrize("number", range(4))
def test_a_seeded_game_keeps_every_promise(number):
    assert play(number)["accepted"] >= 30
