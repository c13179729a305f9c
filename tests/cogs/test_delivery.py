"""What a channel is promised: nothing lost, nothing buried, no needless ping, no secret let out."""

import gc
import re
import shutil
from contextlib import asynccontextmanager

import discord
import pytest

from bot.client import create_bot
from bot.delivery.sending.access import Access
from bot.store.backup import backup
from tests.cogs.club import HIT, MISS, picture, refused


def live(club, label):
    return [card for card in club.public() if label in card.buttons]


def turns(club):
    """The live cards that offer a character their turn."""
    return [card for card in club.public() if any(it.startswith("Attack") for it in card.buttons)]


async def miss(player, card=None):
    """End a turn by its first button."""
    return await player.click("Attack", card, rolls=MISS["froth"])


def requests(club, since):
    return [f"{r.method} {r.path}" for r in club.env.http_requests[since:]]


@asynccontextmanager
async def outage(club, status=503, code=0):
    for path in ("/channels/*", "/webhooks/*", "/interactions/*"):
        club.env.inject_error("*", path, status=status, code=code, times=None)
    yield
    club.env.backend.faults.clear()


async def delete(club, card):
    await club.person("Mod", manage_messages=True).member.delete(card.handle)


@pytest.mark.parametrize(("status", "code"), [(503, 0), (403, 50013), (400, 160005)])
async def test_what_an_outage_held_up_arrives_with_nobody_typing(club, gm, ann, status, code):
    await club.fight()
    tracker = club.tracker()
    async with outage(club, status, code):
        await gm.member.slash(club.channel, "combat next")
        await club.wait(minutes=2)
        assert not turns(club)
    await club.wait(minutes=0.25)
    assert len(turns(club)) == 1 and not live(club, "All attack")
    assert club.tracker().id == tracker.id and "Nanoc's turn" in club.tracker().text


async def test_an_archived_thread_is_left_alone_until_someone_plays_there(club, gm):
    await club.fight()
    club.env.inject_error("PATCH", "/channels/*", status=400, code=50083, times=None)
    await gm.slash("hp", target="mira", amount=-1)
    since = len(club.env.http_requests)
    await club.wait(minutes=10)
    assert not requests(club, since)
    club.env.backend.faults.clear()
    await gm.slash("hp", target="mira", amount=-1)
    assert "9/11" in club.tracker().text


async def test_steps_that_were_never_laid_out_are_told_after_a_restart_but_no_secret(club, gm, ann):
    await club.fight()
    publisher = club.env.bot.dispatcher.publisher

    async def killed(outcome, reply=None):
        pass

    publisher.publish = killed
    club.dice.add(83)
    await gm.member.slash(club.channel, "roll", dice="d100", secret=True)
    await gm.member.slash(club.channel, "hp", target="mira", amount=-3)
    await gm.member.slash(club.channel, "combat next")
    await club.restart()
    assert club.public().text.count("Mira loses 3 HP") == 1 and "**83**" not in club.public().text
    assert [card.pings for card in turns(club)] == [[ann.id]]
    assert not live(club, "All attack")


async def test_a_restart_with_nothing_owed_only_reads(club):
    await club.fight()
    since = len(club.env.http_requests)
    await club.restart()
    assert [line[:3] for line in requests(club, since) if "/channels/" in line] == ["GET"] * 2


async def test_a_restore_brings_its_cards_back_and_takes_later_ones_down(club, gm, ann, tmp_path):
    await club.fight(first="players")
    then = club.tracker().text
    backup(club.settings.database, tmp_path / "copy")
    await miss(ann)
    await gm.slash("combat end")
    await gm.slash("combat start", enemies="wolf")
    await club.env.bot.close_database()
    shutil.copyfile(tmp_path / "copy", tmp_path / "deathcup.db")
    await club.env.restart_bot(create_bot(club.settings, club.dice))
    assert club.tracker().text == then and not live(club, "Begin")
    assert [card.pings for card in turns(club)] == [[ann.id]]
    assert "Nanoc misses" in (await miss(ann)).public.text


async def test_a_deleted_card_is_put_back_at_the_next_command_press_or_nudge(club, gm, ann, ben):
    await club.fight()
    await gm.slash("gm options", turn_order="free", timer="1h")
    await gm.slash("combat next")
    panel = await ben.more()
    for act in (
        lambda: ben.slash("roll", dice="d6", rolls=[1]),
        lambda: ben.pick("Acrobat", panel),
        lambda: club.wait(minutes=30),
    ):
        await delete(club, *turns(club))
        await act()
        await club.wait(minutes=0.2)
        assert ["the party's turn" in card.headline for card in turns(club)] == [True]


async def test_a_stale_button_repairs_the_channel(club, gm, ann):
    await club.fight(first="players")
    spare = (await ann.slash("combat status")).private[-1]
    await miss(ann, turns(club)[0])
    await delete(club, turns(club)[0])
    await delete(club, club.tracker())
    refused((await ann.click("Attack", spare)).private, "already been answered")
    assert "Mira's turn" in turns(club)[0].text and "Mira's turn" in club.tracker().text


async def test_a_secret_step_makes_no_public_request_and_spares_no_ping(club, gm, ann):
    await club.fight(enemies="goblin minion", first="players")
    await delete(club, turns(club)[0])
    await club.wait(minutes=2)
    since = len(club.env.http_requests)
    await gm.slash("roll", dice="d20", secret=True, rolls=[7])
    await club.wait(minutes=0.5)
    assert [line.rpartition("/")[2] for line in requests(club, since)] == ["callback"]
    assert (await ann.slash("attack", rolls=[12])).having("No enemy").pings == [gm.id]


async def test_no_deadline_passes_where_the_bot_cannot_post(club):
    denied = {club.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    strict = club.guild.create_text_channel("strict", overwrites=denied)
    gm, ann = club.gm.at(strict), club.ann.at(strict)
    await gm.slash("combat start", enemies="goblin", first="players")
    await ann.slash("join", character="fighter")
    assert "the timer stops" in (await gm.slash("gm options", timer="1h")).private.text
    await gm.slash("combat begin")
    await club.wait(minutes=600)
    assert "Time is up" not in club.public(strict).text

    shown = await gm.slash("combat status")
    assert shown.public.having("waiting for you").pings == [ann.id]
    await club.wait(minutes=29)
    assert "Time is up" not in club.public(strict).text
    await club.wait(minutes=2)
    await gm.slash("combat status")
    assert "Fighter passes" in club.public(strict).text


async def test_a_ping_says_why_and_spares_who_has_just_acted_but_a_nudge_does_not(
    club, gm, ann, monkeypatch
):
    await club.fight()
    await ann.slash("roll", dice="d6", rolls=[1])
    spared = (await gm.slash("attack", actor="goblin 1", target="nanoc")).having("←")
    assert (spared.content, spared.pings) == (spared.headline, [])
    await gm.slash("gm options", timer="10m")
    with monkeypatch.context() as patch:
        # SimCord would wait in earnest for a timer as short as a minute.
        patch.setattr("bot.delivery.channel.PRESENT_SECONDS", 3600)
        nudge = (await club.wait(minutes=6)).having("waiting for you")
    assert ann.id in nudge.pings and "the table is waiting for you" in nudge.headline
    await gm.slash("gm options", timer="off")
    pinged = (await gm.slash("attack", actor="goblin 2", target="mira")).having("←")
    assert pinged.content == f"<@{club.ben.id}> 👹 **Round 1 · the enemies attack**"


async def test_a_buried_card_moves_to_the_bottom_without_a_second_ping(club, gm, ann, ben):
    await club.fight()
    await club.wait(minutes=2)
    (first,) = [card for card in await gm.slash("combat next") if card.pings]
    await ben.slash("roll", dice="d6", rolls=[1])
    assert [card.id for card in turns(club)] == [first.id]
    while turns(club)[0].id == first.id:
        assert len([card for card in club.public() if card.id > first.id]) < 10
        await ben.slash("roll", dice="d6", rolls=[1])
    (moved,) = turns(club)
    assert moved.id == club.last().id
    assert (moved.text, moved.pings) == (first.text, [])


async def test_an_undone_result_is_struck_through_where_it_stands(club, gm, ann):
    await club.fight(first="players")
    await ann.pick("dagger", await ann.more())
    hit = (await ann.pick("Goblin 1", club.last(), rolls=HIT["froth"])).having("Nanoc hits")
    hurt = (await gm.slash("hp", target="mira", amount=-2)).having("Mira loses")
    for card, struck in ((hurt, "~~Mira loses 2 HP"), (hit, "~~**Nanoc hits Goblin 1")):
        (changed,) = [it for it in await gm.undo() if it.id == card.id]
        assert struck in changed.text
    assert "Nanoc wields dagger" in changed.text.splitlines()


@pytest.mark.parametrize(("die", "verdict"), [(17, "Nanoc is alive"), (3, "Nanoc is dead")])
async def test_a_verdict_is_a_message_of_its_own_just_above_the_play_card(club, ben, die, verdict):
    await club.fight(first="players")
    await club.fell(die=die)
    await ben.click("Check vitals")
    *_, told, last = club.public()
    assert "All attack" in last.buttons
    assert verdict in told.headline and "kneels" not in told.text


async def test_a_private_reply_with_files_is_deferred_privately(club, ann):
    await club.fight()
    since = len(club.env.http_requests)
    assert (await ann.slash("character export")).aside.files
    assert [line.rpartition("/")[2] for line in requests(club, since)] == ["callback", "@original"]


async def ork_with_a_face(club):
    await club.gm.slash("bestiary portrait", name="ork", file=picture())
    await club.fight(enemies="ork")


async def test_a_card_with_a_portrait_and_a_ping_is_one_new_message(club, gm, ann):
    await ork_with_a_face(club)
    await club.wait(minutes=2)
    before = set(club.env.backend.messages[club.channel.id])
    (card,) = (await gm.slash("attack", actor="ork", target="nanoc")).public[-1:]
    assert card.files and card.pings == [ann.id] and not card.answers_a_command
    assert set(club.env.backend.messages[club.channel.id]) - before == {card.id}


async def test_no_secret_fills_a_public_placeholder(club, gm):
    await ork_with_a_face(club)
    # She is looking, so her card has no ping and may fill a placeholder.
    await club.ann.slash("roll", dice="d6", rolls=[1])
    club.env.inject_error("PATCH", "/webhooks/*", status=400, code=200000, times=None)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await gm.slash("attack", actor="ork", target="nanoc")
    assert "done and saved" not in club.public().text


async def test_an_optional_select_says_so(club, ann, ben):
    await club.fight(first="players")
    await miss(ann)
    selects = [c for c in (await ben.more()).controls if "options" in c]
    assert {(c["min_values"], c["required"]) for c in selects} == {(0, False), (1, True)}


async def test_a_form_has_a_new_id_each_time_and_each_works(club, gm):
    await gm.slash("combat start")
    one, other = await gm.click("Add enemy"), await gm.click("Add enemy")
    assert one.result.modal["custom_id"] != other.result.modal["custom_id"]
    assert "Wolf" in (await gm.submit(one, name="wolf")).public.text


def test_advice_fits_private_threads_and_voice_chats():
    nothing, kind = discord.Permissions.none(), discord.ChannelType
    thread, voice = Access.of(nothing, kind.private_thread), Access.of(nothing, kind.voice)
    assert re.search("mention me.*Send Messages in Threads", thread.no_tracker)
    assert "above this thread" in thread.no_tracker
    assert "unlock this thread" in Access.of(nothing, kind.public_thread, locked=True).no_timer
    assert "Pin" not in voice.no_tracker + voice.no_pin + voice.no_timer
    assert not Access.of(discord.Permissions.all(), kind.voice).pin


async def test_a_press_leaves_no_interaction_to_the_collector(club, ann):
    def interactions():
        return sum(type(it) is discord.Interaction for it in gc.get_objects())

    await club.fight(first="players")
    gc.collect()
    gc.disable()
    try:
        before = interactions()
        await miss(ann)
        assert interactions() <= before
    finally:
        gc.enable()
