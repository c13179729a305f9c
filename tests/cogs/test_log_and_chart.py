"""What /combat log and /gm simulate attach, and what they do where they may attach nothing."""

import json
import threading

import discord
import pytest

from bot.render import pictures


@pytest.fixture(autouse=True)
def few_fights(monkeypatch):
    monkeypatch.setattr("bot.service.simulations.FIGHTS", 20)


async def log(person):
    return (await person.slash("combat log")).aside.files


def party(files):
    combatants = json.loads(files["fight.json"])["combatants"]
    return {it["name"]: it["status"] for it in combatants if it["side"] == "party"}


async def test_a_finished_fights_log_is_closed_and_lists_who_fought(club, gm, ann, ben):
    await club.fight()
    await gm.slash("hp", target="mira", amount=-2)
    await gm.slash("combat end")
    closed = await log(ann)
    await ann.slash("roll", dice="d20", rolls=[7])
    await ann.slash("character create", name="Newcomer")
    assert await log(ann) == closed

    await gm.slash("hp", target="nanoc", amount=-11, rolls=[2])
    await gm.slash("checkvitals")
    await ben.slash("leave")
    later = await log(ann)
    assert party(later) == {"Nanoc": "standing", "Mira": "standing"}
    assert later == closed
    assert b"Who fought" in later["fight.html"] and b"Newcomer" not in b"".join(later.values())


async def test_a_die_that_the_fight_left_sealed_is_still_opened_in_its_log(club, gm, ann):
    await club.fight()
    await club.fell(die=4)
    await gm.slash("combat end")
    sealed = await log(ann)
    assert party(sealed)["Nanoc"] == "uncertain" and b"still sealed" in sealed["fight.html"]
    assert "fingerprint" in json.loads(sealed["fight.json"])["combatants"][0]
    await ann.slash("roll", dice="d20", rolls=[7])
    await gm.slash("checkvitals")
    opened = await log(ann)
    assert party(opened)["Nanoc"] == "dead" and b"rolled 4, and died" in opened["fight.html"]
    kinds = [event["type"] for event in json.loads(opened["fight.json"])["events"]]
    assert kinds[kinds.index("FightEnded") :] == ["FightEnded", "CupLifted"]


async def test_one_who_died_and_was_deleted_still_fought(club, gm, ann):
    await club.fight()
    await club.fell(die=4)
    await gm.slash("checkvitals")
    await ann.click("Delete", (await ann.slash("character delete", character="Nanoc")).aside)
    await gm.slash("combat end")
    assert party(await log(ann)) == {"Mira": "standing", "Nanoc": "dead"}


async def test_an_ending_that_is_taken_back_opens_the_log_again(club, gm, ann):
    await club.fight()
    await gm.slash("combat end")
    await gm.undo()
    await ann.slash("roll", dice="d100", rolls=[83])
    page = (await log(ann))["fight.html"].decode()
    assert "Still going" in page and "The end" not in page and "<strong>83</strong>" in page


async def test_a_simulation_has_a_chart_and_says_what_it_tested(club, gm, monkeypatch):
    threads, draw = [], pictures.simulation
    monkeypatch.setattr(
        pictures, "simulation", lambda it: threads.append(threading.current_thread()) or draw(it)
    )
    await club.fight(enemies="3 goblins")
    await gm.slash("hp", target="goblin 2", amount=-4)
    await gm.slash("hp", target="mira", amount=-2)
    card = (await gm.slash("gm simulate")).aside
    assert "against 2 × Goblin (11 HP), Goblin 2 (7/11 HP)" in card.text
    assert "Mira** from 9/11 HP" in card.text and "Nanoc** from 11/11 HP" in card.text
    assert card.files["simulation.png"].startswith(b"\x89PNG")
    assert threads and threading.main_thread() not in threads


async def test_without_attach_files_the_chart_is_skipped_but_a_private_log_still_comes(club):
    denied = {club.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    channel = club.guild.create_text_channel("strict", overwrites=denied)
    gm = club.gm.at(channel)
    await gm.slash("combat start", enemies="rat")
    await club.ann.at(channel).slash("character create", name="Nanoc")
    card = (await gm.slash("gm simulate")).aside
    assert "1 character, at full HP, against Rat" in card.text and "the party wins" in card.text
    assert not card.files
    assert len((await gm.slash("combat log")).aside.files) == 3
