"""What must not cost a channel its cards: an erasure, a picture, an outage or a restore."""

import shutil
from types import SimpleNamespace

import discord
import pytest
from discord.webhook.async_ import async_context
from simcord import ChannelHandle
from simcord.backend.models import Overwrite
from simcord.backend.serializers import guild_create_payload
from simcord.enums import OverwriteType

from bot.client import create_bot
from bot.service.tables import Tables
from bot.store.backup import backup
from bot.store.database import Unavailable
from bot.store.deliveries import Deliveries
from tests.cogs.club import picture, refused
from tests.cogs.test_delivery import live, miss, ork_with_a_face, outage, requests, turns
from tests.cogs.test_forget import stored


async def seconds(club, how_many, step=6):
    for _ in range(how_many // step):
        await club.env.advance_time(step)


async def deny(club, *names):
    """The bot loses these in the club's channel, and has all the others back."""
    denied = discord.Permissions(**dict.fromkeys(names, True)).value
    overwrite = Overwrite(club.env.bot.user.id, OverwriteType.MEMBER, allow=0, deny=denied)
    club.env.backend.set_overwrite(club.channel.id, overwrite)
    await club.env.settle()


def back_up(club):
    backup(club.settings.database, club.settings.deathcup_data_dir / "copy")


async def restore(club):
    folder = club.settings.deathcup_data_dir
    await club.env.bot.close_database()
    shutil.copyfile(folder / "copy", folder / "deathcup.db")
    await club.env.restart_bot(create_bot(club.settings, club.dice))
    await seconds(club, 12)


def refuse_files(club, monkeypatch, status=400):
    for sender in (club.env.bot.http, async_context.get()):

        async def request(route, *args, real=sender.request, **kwargs):
            if kwargs.get("files"):
                response = SimpleNamespace(status=status, reason="")
                raise discord.HTTPException(response, {"code": 20009, "message": "No files"})
            return await real(route, *args, **kwargs)

        monkeypatch.setattr(sender, "request", request)


async def test_forget_leaves_another_players_open_verdict_whole(club, gm, ben):
    await club.fight()
    await club.fell(die=19)
    before = (await gm.slash("checkvitals")).having("is alive")
    await ben.click("Erase", (await ben.slash("forget")).aside)
    (after,) = [card for card in club.public() if card.id == before.id]
    assert (after.text, after.buttons, after.files) == (before.text, before.buttons, before.files)
    assert after.files and "Verify" in after.buttons


async def test_forget_in_an_outage_keeps_what_is_owed_and_blanks_the_name(club, gm, ann, ben):
    await ben.slash("roll", dice="d6", rolls=[1])
    await club.fight()
    await club.fell(die=3)
    await club.wait(minutes=20)
    asked = (await ben.member.user.slash("forget")).response
    async with outage(club):
        await ben.member.slash(club.channel, "say", text="Rosebud")
        await gm.member.slash(club.channel, "hp", target="mira", amount=-3)
        await gm.member.slash(club.channel, "checkvitals")
        await gm.member.slash(club.channel, "attack", actor="goblin 1", target="mira")
        await ben.member.user.click(asked, label="Erase")
        traces = (b"Mira", b"Rosebud", str(ben.id).encode())
        assert not [trace for trace in traces if trace in stored(club)]
    await seconds(club, 24)
    assert "Verify" in club.public().having("Nanoc is dead").buttons
    assert "Someone loses 3 HP" in club.public().text and "Rosebud" not in club.public().text


@pytest.mark.parametrize("status", [400, 413])
async def test_a_card_goes_without_a_refused_picture(club, gm, ann, ben, monkeypatch, status):
    await club.gather(first="players")
    await ben.slash("character portrait", file=picture())
    await gm.slash("combat begin")
    refuse_files(club, monkeypatch, status)
    await miss(ann)
    assert ["Mira's turn" in card.text for card in turns(club)] == [True]
    assert "Mira" in (await ben.slash("combat status")).private.text
    assert "wouldn't take the file" in (await ben.slash("character export")).aside.text

    await club.fell(die=3)
    await club.wait(minutes=20)
    await gm.slash("hp", target="mira", amount=-1)
    async with outage(club):
        await gm.member.slash(club.channel, "checkvitals")
    await seconds(club, 12)
    assert club.public().text.count("Nanoc is dead") == len(turns(club)) == 1


async def test_a_card_goes_without_a_picture_that_cannot_be_drawn(club, monkeypatch, caplog):
    await club.fight()
    monkeypatch.setattr("bot.render.pictures.draw", lambda *_: 1 / 0)
    await club.fell(die=3)
    assert not (await club.gm.slash("checkvitals")).having("Nanoc is dead").files
    assert "ZeroDivisionError" in caplog.text


async def test_a_permission_granted_back_is_used_with_nobody_typing(club, gm, ann):
    await deny(club, "pin_messages", "manage_messages")
    await club.fight(first="players")
    await gm.slash("gm options", timer="1h")
    await deny(club, "pin_messages", "manage_messages", "send_messages")
    await miss(ann)
    await seconds(club, 12)
    await deny(club)
    assert "Mira's turn" in club.tracker().text
    assert "waiting for you" in (await club.wait(minutes=31)).text


async def test_a_checkup_repairs_and_needs_embed_links(club, gm):
    await club.fight(first="players")
    club.env.backend.delete_message(club.channel.id, turns(club)[0].id)
    assert "all is well" in (await gm.slash("gm checkup")).private.text
    assert len(turns(club)) == 1
    await deny(club, "embed_links")
    said = (await gm.slash("gm checkup")).private.text
    assert "needs fixing" in said and "Give me **Embed Links**" in said


async def test_a_ping_stays_owed_with_its_card(club, gm, ann):
    await ork_with_a_face(club)
    await club.wait(minutes=2)
    for path in ("/webhooks/*", "/channels/*"):
        club.env.inject_error("POST", path, status=503, times=None)
    await gm.slash("attack", actor="ork", target="nanoc")
    await club.restart()
    club.env.backend.faults.clear()
    await seconds(club, 24)
    messages = club.env.backend.messages[club.channel.id].values()
    assert [list(m.ping_user_ids) for m in messages if "enemies attack" in m.content] == [[ann.id]]


async def test_a_placeholder_that_cannot_be_filled_is_deleted(club, gm):
    await ork_with_a_face(club)
    await club.ann.slash("roll", dice="d6", rolls=[1])
    before = set(club.env.backend.messages[club.channel.id])
    club.env.inject_error("PATCH", "/webhooks/*", status=503, times=None)
    await gm.slash("attack", actor="ork", target="nanoc")
    new = [m for id_, m in club.env.backend.messages[club.channel.id].items() if id_ not in before]
    assert [bool(message.embeds) for message in new] == [True] and live(club, "Dodge")


async def test_a_forbidden_check_is_given_up(club, ann):
    thread = club.env.backend.create_thread(club.channel.id, "thread", ann.id)
    await club.env.settle()
    await ann.at(ChannelHandle(club.env, club.guild, thread)).slash("character create", name="Al")
    club.env.inject_error("GET", "/channels/*", status=403, code=50001, times=None)
    since = len(club.env.http_requests)
    await club.restart()
    await seconds(club, 60)
    await seconds(club, 3600, step=900)
    assert len([line for line in requests(club, since) if "/channels/" in line]) == 3


@pytest.mark.parametrize("restart", [False, True])
async def test_a_server_is_left_alone_until_the_bot_is_back(club, gm, monkeypatch, restart):
    await club.fight(first="players")
    await gm.slash("gm options", timer="10m")
    backend = club.env.backend
    with monkeypatch.context() as patch:
        if restart:
            # Removed while it was offline.
            patch.setattr(type(club.env.bot), "get_guild", lambda *_: None)
            await club.restart()
        else:
            backend.emit("GUILD_DELETE", {"id": str(club.guild.id)})
            await club.env.settle()
        since = len(club.env.http_requests)
        await club.wait(minutes=6)
        assert not requests(club, since)
    joined = guild_create_payload(backend, backend.guilds[club.guild.id])
    # With this field, it would be a server that is back from an outage.
    joined.pop("unavailable", None)
    backend.emit("GUILD_CREATE", joined)
    await club.env.settle()
    await seconds(club, 12)
    assert "waiting for you" in club.public().text


async def test_a_restored_timer_waits_for_the_card(club, gm, ann):
    await club.fight(first="players")
    await gm.slash("gm options", timer="1h")
    await club.wait(minutes=31)
    back_up(club)
    await miss(ann)
    await gm.slash("gm options", timer="off")
    await club.wait(minutes=600)
    await restore(club)
    assert [card.pings for card in turns(club)] == [[ann.id]]
    await club.wait(minutes=29)
    assert "Time is up" not in club.public().text
    assert "Time is up" in (await club.wait(minutes=2)).text


async def test_an_overdue_timer_whose_card_is_up_runs_at_start_up(club, gm):
    await club.fight(first="players")
    await gm.slash("gm options", timer="1h")
    await club.wait(minutes=31)
    club.env.bot.dispatcher.publisher.leave(club.guild.id)
    await club.wait(minutes=600)
    await club.restart()
    await seconds(club, 6)
    assert "Time is up" in club.public().text


@pytest.mark.parametrize("length", [5, 900])
async def test_a_long_outage_keeps_the_verdict_and_owns_up(club, gm, ben, monkeypatch, length):
    monkeypatch.setattr("bot.delivery.board.MOST_OWED", 6)
    monkeypatch.setattr("bot.render.prompts.STORY_ROOM", 2000 if length < 100 else 300)
    await club.fight()
    await club.fell(die=3)
    async with outage(club):
        await gm.member.slash(club.channel, "checkvitals")
        for line in range(10):
            await ben.member.slash(club.channel, "say", text=f"Line {line} {'x' * (length // 5)}")
    await seconds(club, 24)
    said, joined = club.public().text, length < 100
    assert "Nanoc is dead" in said and "Line 9" in said
    assert ("Line 0" in said, said.count("earlier results")) == (joined, not joined)


async def test_an_erased_servers_cards_come_down_after_an_outage_and_a_restart(club):
    boss = club.person("Boss", manage_guild=True)
    await club.fight(first="players")
    asked = (await boss.slash("forget", scope="server")).aside
    for path in ("/channels/*", "/webhooks/*"):
        club.env.inject_error("*", path, status=503, times=None)
    await boss.click("Erase", asked)
    await club.restart()
    club.env.backend.faults.clear()
    await seconds(club, 24)
    assert not turns(club) and not [card for card in club.public() if card.pinned]


async def test_a_finished_fights_tracker_may_be_kept_pinned(club, gm):
    await club.fight()
    keepsake = club.tracker()
    await gm.slash("combat end")
    await club.person("Mod", manage_messages=True).member.set_pinned(keepsake.handle, True)
    await club.restart()
    assert club.tracker().id == keepsake.id


async def test_a_restore_finds_a_later_card_that_chat_has_buried(club, ann, ben):
    await club.fight(first="players")
    back_up(club)
    await miss(ann)
    for line in range(55):
        await ben.member.send(club.channel, f"Chat {line}")
    await restore(club)
    assert ["Nanoc's turn" in card.text for card in turns(club)] == [True]


async def test_a_restored_tracker_is_pinned_without_read_message_history(club, gm):
    await deny(club, "read_message_history")
    await club.fight(first="players")
    then = club.tracker()
    back_up(club)
    await gm.slash("combat end")
    await restore(club)
    assert (club.tracker().id, club.tracker().text) == (then.id, then.text)


async def test_after_a_restore_an_old_undo_button_takes_back_no_other_step(club, gm):
    await club.fight()
    back_up(club)
    await gm.slash("hp", target="mira", amount=-1)
    asked = (await gm.slash("undo")).aside
    await restore(club)
    await gm.slash("hp", target="nanoc", amount=-5)
    refused(await gm.click("Undo", asked), "no longer the last step")
    assert "6/11" in club.tracker().text


async def test_naming_a_hidden_enemy_is_private_even_where_the_bot_cannot_post(club, gm):
    await club.fight(enemies="2 goblins, hidden ork")
    await gm.slash("condition add", target="goblin 1", name="Hungry")
    await deny(club, "send_messages")
    shown = await gm.slash("condition remove", target="goblin 1, ork", name="Hungry")
    assert shown.result.ephemeral


async def test_a_tracker_whose_unpinning_seemed_to_fail_is_pinned_for_the_next_fight(club, gm):
    await club.fight()
    tracker = club.tracker()
    club.env.inject_error("DELETE", "/channels/*/pins/*", status=502, code=0, times=None)
    await gm.slash("combat end")
    club.env.backend.messages[club.channel.id][tracker.id].pinned = False
    await gm.slash("combat start", enemies="ork")
    club.env.backend.faults.clear()
    await seconds(club, 18)
    assert "brewing" in club.tracker().text


@pytest.mark.parametrize(("owner", "name"), [(Tables, "act"), (Deliveries, "shown")])
async def test_a_start_up_check_outlasts_a_failed_read(club, ann, monkeypatch, owner, name):
    await club.fight(first="players")
    back_up(club)
    await miss(ann)
    real, faults = getattr(owner, name), [Unavailable("not now")]

    async def fail_once(*args, **kwargs):
        if faults:
            raise faults.pop()
        return await real(*args, **kwargs)

    monkeypatch.setattr(owner, name, fail_once)
    await restore(club)
    await seconds(club, 18)
    assert not faults
    assert ["Nanoc's turn" in card.text for card in turns(club)] == [True]


async def test_a_check_that_waits_for_a_permission_outlasts_the_cache(club, gm, ann, monkeypatch):
    other = club.guild.create_text_channel("other")
    await club.fight(first="players")
    back_up(club)
    await miss(ann)
    await deny(club, "view_channel")
    await restore(club)
    with monkeypatch.context() as patch:
        patch.setattr("bot.delivery.publisher.CHANNELS_KEPT", 1)
        await gm.at(other).slash("roll", dice="d6", rolls=[3])
    await deny(club)
    await seconds(club, 30)
    assert ["Nanoc's turn" in card.text for card in turns(club)] == [True]
