"""Nothing stays in the channel that has nothing to say."""

import pytest

from bot.combat.actions import RollDice
from bot.combat.resolver import RULES
from bot.delivery.layout import Layout
from tests.cogs.test_delivery import live, ork_with_a_face, requests
from tests.cogs.test_delivery_faults import deny, seconds


def held(club):
    """Every message, with a card or without."""
    return dict(club.env.backend.messages[club.channel.id])


@pytest.fixture
def deleting(monkeypatch):
    """A layout that deletes the card that was clicked, once it is closed."""
    plan = Layout.plan

    def plan_and_delete(layout):
        plan(layout)
        board = layout.board
        if layout.clicked and (post := board.find(layout.clicked)) and not post.prompt:
            board.drop(post)
            board.to_delete.add(post.message)

    monkeypatch.setattr(Layout, "plan", plan_and_delete)


async def test_a_command_with_nothing_private_to_say_leaves_only_its_card(club, gm):
    await club.fight()
    before = held(club)
    shown = await gm.slash("combat add", name="wolf")
    assert "Wolf" in shown.public.text
    assert not [m for id_, m in held(club).items() if id_ not in before and m.is_ephemeral]


async def test_a_dialog_that_has_been_acted_on_is_deleted(club, gm):
    await club.fight()
    await gm.slash("hp", target="mira", amount=-1)
    asked = (await gm.slash("undo")).aside
    assert not (await gm.click("Undo", asked)).private
    assert asked.id not in held(club)


async def test_a_pin_leaves_no_notice(club):
    await club.fight()
    assert club.tracker() and not [m for m in held(club).values() if m.type == 6]


async def test_a_notice_that_cannot_be_deleted_is_left(club, gm):
    club.env.inject_error("DELETE", "/channels/*", status=403, code=50013, times=None)
    await gm.slash("combat start", enemies="rat")
    await seconds(club, 30)
    assert club.tracker()
    assert len([line for line in requests(club, 0) if line.startswith("DELETE /channels")]) == 1


async def test_an_old_tracker_is_replaced_and_never_edited(club, gm):
    await club.fight()
    old = club.tracker()
    await club.wait(minutes=61)
    since = len(club.env.http_requests)
    await gm.slash("hp", target="mira", amount=-1)
    assert "10/11" in club.tracker().text and old.id not in held(club)
    assert [line[:6] for line in requests(club, since) if line.endswith(str(old.id))] == ["DELETE"]


async def test_a_clicked_card_is_deleted_by_token_after_its_successor_is_up(club, ann, deleting):
    await club.fight(first="players")
    (old,) = live(club, "Pass")
    since = len(club.env.http_requests)
    await ann.click("Pass", old)
    made = [line for line in requests(club, since) if not line.startswith("PATCH /channels")]
    assert [(line.split()[0], line.rpartition("/")[2]) for line in made] == [
        ("POST", "callback"),
        ("POST", "messages"),
        ("DELETE", "@original"),
    ]
    (new,) = live(club, "Pass")
    assert old.id not in held(club) and not new.answers_a_command


async def test_a_card_stays_until_its_successor_is_up_even_over_a_restart(club, ann, deleting):
    await club.fight(first="players")
    (old,) = live(club, "Pass")
    for path in ("/channels/*", "/webhooks/*"):
        club.env.inject_error("POST", path, status=503, times=None)
    await ann.click("Pass", old)
    await club.restart()
    assert old.id in held(club)
    club.env.backend.faults.clear()
    await seconds(club, 24)
    assert old.id not in held(club) and len(live(club, "Pass")) == 1


async def test_the_token_carries_the_successor_where_the_bot_may_not_post(club, ann, deleting):
    await club.fight(first="players")
    (old,) = live(club, "Pass")
    await deny(club, "view_channel")
    await ann.click("Pass", old)
    assert old.id not in held(club) and len(live(club, "Pass")) == 1


@pytest.mark.parametrize("status", [400, 403])
async def test_a_card_that_cannot_be_deleted_keeps_all_but_its_buttons(club, gm, deleting, status):
    await club.fight()
    await club.wait(minutes=2)
    await gm.slash("combat next")
    (old,) = live(club, "Pass")
    club.env.inject_error("DELETE", "/*", status=status, code=50013, times=None)
    await club.ann.click("Pass", old)
    left = held(club)[old.id]
    assert old.content and (left.content, left.components) == (old.content, [])


async def test_a_ping_stays_on_its_card_where_the_bot_may_not_post(club, gm, ann):
    await ork_with_a_face(club)
    await club.wait(minutes=2)
    await deny(club, "send_messages")
    await gm.slash("attack", actor="ork", target="nanoc")
    assert [card.pings for card in live(club, "Dodge")] == [[ann.id]]
    assert max(held(club)) == live(club, "Dodge")[0].id


async def test_an_action_that_shows_nothing_says_so_in_private(club, gm, monkeypatch):
    await club.fight()
    # Today's rules refuse an action that would change nothing.
    monkeypatch.setitem(RULES, RollDice, lambda ctx, action: None)
    assert "nothing new" in (await gm.slash("roll", dice="d6")).aside.text
