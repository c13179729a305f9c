import pytest

from bot.delivery.board import PostedCard
from bot.delivery.late import is_late
from tests.combat.game import fight


@pytest.mark.parametrize(("timer", "allowed"), [("off", 30), ("1h", 30), ("2m", 15), ("1m", 7.5)])
def test_a_card_is_late_sooner_under_a_short_timer(timer, allowed):
    post, view = PostedCard(since=1000), fight(timer=timer).view()
    assert not is_late(post, view, 1000 + allowed)
    assert is_late(post, view, 1000 + allowed + 0.1)
