"""A fight that an earlier release left on the table goes on after the upgrade.

That release had a card for the GM's turn and one for the attacks on each character. Here Nanoc and
Mira are each under attack, and Kull is under the cup: see halfway/make_channel.py.
"""

import base64
import gzip
import itertools
import json
from pathlib import Path
from unittest.mock import patch

import pytest
from simcord.backend.models import Message

from bot.client import create_bot
from bot.delivery.publisher import Publisher
from tests.cogs.club import DODGE, Club, fingerprint, open_club
from tests.cogs.conftest import brisk_simcord, no_invalid_message, patient_bot  # noqa: F401

LEFT = json.loads(gzip.decompress((Path(__file__).parent / "halfway/channel.json.gz").read_bytes()))
OLD = {message["id"] for message in LEFT["messages"]}


def seat_as_before(club):
    """Return a club whose server, channel and people have the recorded ids."""
    ids = itertools.count(LEFT["guild"])
    with patch.object(club.env.backend, "snowflake", lambda: next(ids)):
        club = Club(club.env, club.settings, club.dice)
        people = [club.gm, club.ann, club.ben, club.person("Cy")]
    assert [person.id for person in people] == LEFT["people"]
    return club


async def upgrade(club):
    """Stop the bot, put the old release's files and messages in place, and start it."""
    env, folder = club.env, club.settings.deathcup_data_dir
    await env.bot.close_database()
    for file in folder.glob("deathcup.db*"):
        file.unlink()
    for name, data in LEFT["files"].items():
        (folder / name).write_bytes(base64.b64decode(data))
    held = env.backend.messages.setdefault(club.channel.id, {})
    for fields in json.loads(json.dumps(LEFT["messages"])):
        when = env.backend.now_iso()
        held[fields["id"]] = Message(
            channel_id=club.channel.id, author_id=env.bot.user.id, timestamp=when, **fields
        )
    await env.restart_bot(create_bot(club.settings, club.dice))
    env.raise_errors()


@pytest.fixture(params=["before the check", "after the check"])
async def club(request, tmp_path):
    async with open_club(tmp_path) as opened:
        await opened.wait(minutes=10)
        club = seat_as_before(opened)
        club.pinged = pings_from_now_on(club)
        if request.param == "after the check":
            await upgrade(club)
        else:
            # With many tables to check, people may press long before their own table's turn.
            with patch.object(Publisher, "_check_each", autospec=True):
                await upgrade(club)
        # The check draws the open cards anew, and an old card has no headline.
        assert bool(club.tracker().headline) == (request.param == "after the check")
        yield club


def old_card(club, words):
    """Return the message that said so before the upgrade, as it is now."""
    (id_,) = [it["id"] for it in LEFT["messages"] if words in it["embeds"][0]["description"][:40]]
    (card,) = [card for card in club.public() if card.id == id_]
    return card


def pings_from_now_on(club):
    """Return a list that gathers whom each new message mentions, though it is deleted later."""
    pinged = []

    def note(event, message):
        if event == "MESSAGE_CREATE":
            pinged.extend(int(user["id"]) for user in message["mentions"])

    club.env.backend.subscribers.append(note)
    return pinged


def the_play_card(club):
    """Return the last message, once no other but the tracker and the cup is found to ask."""
    apart = {"Join", "Verify"}
    (card,) = [it for it in club.public() if it.controls and not apart & set(it.buttons)]
    assert card.id == club.last().id and "GM" in card.buttons
    return card


async def test_the_upgrade_itself_posts_nothing_and_deletes_nothing(club):
    await club.wait(minutes=5)
    assert {card.id for card in club.public()} == OLD and not club.pinged


async def test_each_player_answers_and_the_fight_goes_on(club):
    first = await club.ann.click("Dodge", old_card(club, "Attacks on Nanoc"), rolls=DODGE["froth"])
    assert "Nanoc dodges" in first.public.text
    card = the_play_card(club)
    assert "**Mira** 11/11 ← Goblin 2" in card.text and "All attack" in card.buttons
    assert "Mira dodges" in (await club.ben.click("Dodge", card, rolls=DODGE["froth"])).text
    assert the_play_card(club).buttons == ["All attack", "GM"]
    assert not club.pinged
    await club.wait(minutes=2)
    await club.gm.slash("combat next")
    assert "Nanoc's turn" in the_play_card(club).headline and club.pinged == [club.ann.id]
    assert club.tracker().id in OLD and "Nanoc's turn" in club.tracker().headline


async def test_a_press_that_was_on_its_way_still_answers(club):
    mira = old_card(club, "Attacks on Mira")
    await club.ann.click("Dodge", old_card(club, "Attacks on Nanoc"), rolls=DODGE["froth"])
    # SimCord presses only what a message has, so the old button is put on one that is still up.
    card = the_play_card(club)
    button = club.env.backend.messages[club.channel.id][card.id].components[0]["components"][0]
    button["custom_id"] = mira.controls[0]["custom_id"]
    late = await club.ben.click(button["label"], club.last(), rolls=DODGE["froth"])
    assert "Mira dodges" in late.public.text


async def test_the_gms_old_card_sends_the_rest_to_attack(club):
    await club.gm.click("All attack", old_card(club, "👹 **Round 1"))
    card = the_play_card(club)
    assert "2 Goblins" in card.text and "**Nanoc**" in card.text and "**Mira**" in card.text
    assert card.buttons[0] == "Dodge"


async def test_a_step_that_asks_nothing_new_pings_nobody(club):
    await club.gm.slash("hp", target="goblin 3", amount=-1)
    card = the_play_card(club)
    assert "**Nanoc** 11/11 ← Goblin 1" in card.text and "**Mira** 11/11 ← Goblin 2" in card.text
    assert not club.pinged


async def test_the_old_cup_is_lifted_with_the_same_die(club):
    posted = fingerprint(old_card(club, "Kull is down"))
    shown = await club.gm.click("Check vitals", old_card(club, "Kull is down"))
    verdict = shown.having("Kull is alive")
    assert "d20 (17)" in verdict.text and verdict.id < the_play_card(club).id
    assert posted in old_card(club, "Kull is down").text
    assert "never changed" in (await club.ann.click("Verify", verdict)).aside.text
    assert not club.pinged
