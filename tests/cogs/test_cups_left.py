"""With several under the cup, Check vitals stays on screen and asks nothing in vain."""

import pytest

from tests.cogs.club import refused


async def end_with_two_down(club, first_die=3):
    await club.fight(first="players")
    await club.fell(die=first_die)
    await club.fell("Mira", die=15)
    await club.gm.click("End fight")


@pytest.mark.parametrize(("die", "verdict"), [(3, "Nanoc is dead"), (15, "Nanoc is alive")])
async def test_a_verdict_between_fights_leads_on_to_the_next_cup(club, gm, die, verdict):
    await end_with_two_down(club, die)
    await gm.click("Check vitals", club.last())
    await gm.pick("Nanoc")
    assert verdict in club.last().headline
    await club.restart()
    await gm.click("Check vitals", club.last())
    assert "Mira is alive" in club.last().headline
    assert "Check vitals" not in club.last().buttons


async def test_an_earlier_verdict_loses_the_button_once_no_cup_is_left(club, gm):
    await end_with_two_down(club)
    await gm.slash("checkvitals", target="Nanoc")
    await gm.click("Check vitals", club.last())
    assert not any("Check vitals" in card.buttons for card in club.public())


async def test_a_verdict_in_a_fight_gains_no_button_as_the_fight_ends(club, gm):
    await club.fight(first="players")
    await club.fell(die=3)
    await club.fell("Mira", die=15)
    await gm.slash("checkvitals", target="Nanoc")
    await gm.click("End fight")
    assert club.public().having("Nanoc is dead").buttons == ["New character", "Verify"]


async def test_a_player_who_can_check_nobody_is_not_asked_whom(club, ann):
    await end_with_two_down(club)
    shown = await ann.click("Check vitals", club.last())
    refused(shown, "Nanoc is down", "A standing ally")
    assert not shown.aside.controls


async def test_a_check_in_the_enemies_turn_says_what_it_takes_and_what_comes_first(club, gm, ben):
    await club.fight()
    await club.fell(die=3)
    await gm.slash("attack", actor="goblin 1", target="mira")
    shown = await ben.click("Check vitals", club.public().having("Nanoc is down"))
    refused(shown, "takes a turn's action", "waiting for Mira to answer attacks")
