"""The play card is the bot's last message again after a fault, and its story is not lost."""

from unittest.mock import patch

import pytest

from bot.delivery.sending.budget import Budget
from tests.cogs.club import DODGE, fingerprint
from tests.cogs.test_delivery import delete, live, outage, turns
from tests.cogs.test_delivery_faults import back_up, deny, restore, seconds
from tests.cogs.test_late_cards import NUDGE, block_the_nudge


async def bury(club):
    for _ in range(2):
        await club.ben.member.slash(club.channel, "say", text="Harder! " * 37)


async def half_answered(club):
    """Return the enemies' card, which tells Mira's dodge and waits for Nanoc's."""
    await club.fight(enemies="2 goblins")
    await club.gm.click("All attack")
    await club.ben.click("Dodge", rolls=DODGE["froth"])
    return club.last()


def assert_moved_whole(club, old):
    (card,) = live(club, "Dodge")
    assert card.id == club.last().id != old.id
    assert club.public().text.count("Mira dodges") == 1


@pytest.mark.parametrize("refusals", [0, 1])
async def test_a_cup_that_is_put_back_goes_above_the_play_card(club, ann, refusals):
    await club.fight(first="players")
    await club.fell(die=3)
    await delete(club, club.last("Last words"))
    if refusals:
        # By then a token has room to carry what the channel refuses.
        await seconds(club, 6)
        club.env.inject_error("POST", "/channels/*", status=403, code=50013, times=refusals)
    await ann.slash("combat status")
    *_, cup, turn = club.public()
    assert "Last words" in cup.buttons and [turn.id] == [card.id for card in turns(club)]


async def test_a_result_that_is_posted_anew_goes_above_the_play_card_and_its_ping(club, gm, ben):
    await club.fight(first="players")
    await club.wait(minutes=2)
    await delete(club, club.last())
    await gm.slash("attack", actor="nanoc", target="goblin 1", rolls=[5])
    await club.ann.slash("combat status")
    assert "Nanoc misses" in club.public().text
    assert [(card.id, card.pings) for card in turns(club)] == [(club.last().id, [ben.id])]


async def test_a_card_that_moves_below_a_late_tracker_keeps_its_ping(club, gm, ann):
    await club.fight()
    await club.wait(minutes=2)
    await delete(club, club.tracker())
    await gm.slash("combat next")
    await seconds(club, 12)
    (turn,) = turns(club)
    assert turn.id > club.tracker().id and turn.pings == [ann.id]


async def test_a_restored_card_goes_below_a_later_one_that_is_taken_down(club):
    await club.fight(first="players")
    back_up(club)
    old = club.last()
    club.env.inject_error("DELETE", "/*", status=503, times=None)
    await bury(club)
    assert len(turns(club)) == 2
    await club.env.bot.close_database()
    club.env.backend.faults.clear()
    await restore(club)
    assert [card.id for card in turns(club)] == [club.last().id] != [old.id]


async def test_a_restore_to_before_a_move_brings_the_card_back_with_a_ping(club, ann):
    old = await half_answered(club)
    back_up(club)
    await bury(club)
    await restore(club)
    (card,) = live(club, "Dodge")
    assert (card.id, card.text, card.pings) == (club.last().id, old.text, [ann.id])


@pytest.mark.parametrize("restart", [False, True])
async def test_a_card_that_moves_twice_in_an_outage_tells_its_story_once(club, restart):
    old = await half_answered(club)
    async with outage(club):
        await bury(club)
        await bury(club)
        if restart:
            await club.restart()
    await seconds(club, 24)
    assert_moved_whole(club, old)


async def test_a_deletion_that_fails_is_tried_again_after_a_restart(club):
    old = await half_answered(club)
    club.env.inject_error("DELETE", "/*", status=503, times=None)
    await club.gm.slash("combat add", name="wolf")
    await club.restart()
    club.env.backend.faults.clear()
    await seconds(club, 24)
    assert_moved_whole(club, old)


@pytest.mark.parametrize("lacking", ["send_messages", "view_channel"])
async def test_a_card_moves_by_token_where_the_bot_lacks_a_permission(club, lacking):
    old = await half_answered(club)
    await deny(club, lacking)
    await bury(club)
    assert_moved_whole(club, old)


async def test_a_blocked_nudge_does_not_keep_a_replaced_card_up(club):
    await block_the_nudge(club)
    old = club.last()
    await bury(club)
    assert NUDGE not in club.public().text
    assert [card.id for card in turns(club)] == [club.last().id] != [old.id]


async def test_a_fall_that_is_revealed_in_the_same_outage_still_shows_its_fingerprint(club, gm):
    await club.fight()
    club.dice.add(3)
    async with outage(club):
        await gm.member.slash(club.channel, "hp", target="nanoc", amount=-11)
        await gm.member.slash(club.channel, "checkvitals")
        await bury(club)
    await seconds(club, 24)
    cup, verdict = (club.public().having(words) for words in ("Nanoc is down", "Nanoc is dead"))
    assert fingerprint(cup) and cup.id < verdict.id


async def test_a_deleted_cup_is_put_back_even_if_the_next_action_lifts_it(club, gm):
    await club.fight()
    sealed = fingerprint(await club.fell(die=3))
    await delete(club, club.last("Last words"))
    await gm.slash("checkvitals")
    assert sealed in club.public().text and "All attack" in club.last().buttons


async def test_a_moved_card_does_not_wait_for_a_budget_that_is_used_up(club, gm, ann, ben):
    await club.fight()
    await club.wait(minutes=2)
    with patch.object(Budget, "has_room", return_value=False):
        before = len(club.env.http_requests)
        await gm.click("All attack")
    posts = [it for it in club.env.http_requests[before:] if it.method == "POST"]
    assert posts and not [it for it in posts if it.path.startswith("/channels")]
    assert "Dodge" in club.last().buttons and club.last().pings == [ann.id, ben.id]
