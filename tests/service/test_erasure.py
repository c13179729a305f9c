"""Forgetting a person, a server, and the servers that the bot has left."""

import hashlib
import random
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import Struct

from bot.combat import actions, events
from bot.combat.management.erasure import SOMEONE, Blanker, names_by_owner
from bot.combat.table import Table
from bot.combat.types import NOBODY, OwnWords, Who
from bot.render import story
from bot.service import erasure
from bot.service.erasure import DAY
from bot.service.tables import Origin
from bot.store.store import Place
from tests.service.playing import ABROAD, ANN, BOB, GM, GUILD, HERE, NOW, THERE, Site, call


async def told(outcomes):
    return [entry.event async for outcome in outcomes for entry in outcome.records]


async def sweep(site, days, *, member, ours=True):
    return await erasure.sweep(site.tables, NOW + days * DAY, lambda g: ours, lambda g: member)


async def test_a_person_is_erased_from_one_server_and_nobody_else_is(site):
    await site.seat()
    await site.seat(user=BOB, name="Rover")
    await site.act(GM, actions.Start(enemies="rat"))
    await site.act(GM, actions.Begin())
    await site.act(GM, actions.Attack(actor="Rat", target="party"))
    await site.hurt(name="party")
    await site.act(GM, actions.Undo(revision=(await site.table()).revision))
    await site.act(ANN, actions.RollDice(dice="d6", secret=True), THERE)
    await site.store.save_bestiary(ANN, b"[]", 0)
    await site.store.save_draft(1, HERE.channel, ANN, NOW, b"{}")

    await told(erasure.forget_user(site.tables, call(ANN)))
    dump = await site.dump()
    assert str(ANN) not in dump and "Nanoc" not in dump
    table = await site.table()
    assert ([pc.name for pc in table.characters], table.undo) == (["Rover"], [])
    await site.act(GM, actions.Next())


async def test_their_characters_in_other_servers_stay(site):
    await site.seat()
    await site.seat(ABROAD)
    await told(erasure.forget_user(site.tables, call(ANN)))
    assert [len((await site.table(place)).characters) for place in (HERE, ABROAD)] == [0, 1]


DM = Place(0, 5)


async def test_from_a_dm_every_server_is_reached_even_one_where_they_only_rolled(site):
    await site.seat()
    await site.act(ANN, actions.RollDice(dice="d6"), ABROAD)
    for onlooker in range(1, 34):
        await site.act(onlooker, actions.RollDice(dice="d6"), ABROAD)
    assert ANN not in (await site.table(ABROAD)).people
    await told(erasure.forget_user(site.tables, call(ANN, DM)))
    assert str(ANN) not in await site.dump()


async def test_another_processs_servers_are_erased_by_that_process(site):
    other = Site(site.database)
    await site.seat()
    await other.seat(ABROAD)
    await told(erasure.forget_user(site.tables, call(ANN, DM), lambda guild: guild == GUILD))
    assert await told(erasure.forget_pending(site.tables, NOW, lambda g: g == GUILD)) == []
    assert (await site.table(ABROAD)).characters
    await told(erasure.forget_pending(other.tables, NOW, lambda guild: guild != GUILD))
    assert not (await other.tables.cache.table(ABROAD.channel)).characters
    assert str(ANN) not in await site.dump()


async def test_a_death_and_its_proof_stay_when_whoever_lifted_the_cup_is_erased(site):
    await site.seat()
    await site.seat(user=BOB, name="Rover")
    await site.hurt(915, name="Rover")
    await site.act(ANN, actions.CheckVitals(target="Rover"))
    before = await site.tables.cache.history(HERE.channel)
    await told(erasure.forget_user(site.tables, call(ANN)))
    *after, _ = await site.tables.cache.history(HERE.channel)
    assert [len(step.records) for step in after] == [len(step.records) for step in before]
    (lifted,) = [r.event for r in after[-1].records if isinstance(r.event, events.CupLifted)]
    assert (lifted.who, lifted.by, lifted.alive) == (Who("Rover", BOB), SOMEONE, False)
    assert hashlib.sha256(lifted.proof.encode()).hexdigest() == lifted.fingerprint


async def test_an_old_name_a_sheet_and_a_name_inside_other_text_go_too(site):
    await site.seat()
    await site.act(ANN, actions.EditCharacter(name="Conan", add="Heirloom"))
    await site.act(GM, actions.AddCondition(target="Conan", name="NANOC's shame"))
    await told(erasure.forget_user(site.tables, call(ANN)))
    dump = (await site.dump()).lower()
    assert not [word for word in ("nanoc", "conan", "heirloom") if word in dump]
    assert "s shame" in dump


class Spoken(Struct, frozen=True):
    who: Who
    text: OwnWords
    to: tuple[Who, ...] = ()


def test_a_new_kind_of_event_is_blanked_by_its_annotations():
    nanoc, rover = Who("Nanoc", ANN), Who("Rover", BOB)
    said = [Spoken(nanoc, "By Crom", (rover,)), Spoken(rover, "Nanoc, the nanocs!", (nanoc,))]
    assert Blanker(ANN, ["Nanoc"]).blank(said) == [
        Spoken(SOMEONE, "", (rover,)),
        Spoken(rover, "Someone, the nanocs!", (SOMEONE,)),
    ]


def test_a_name_that_a_gm_only_spoke_in_is_not_theirs():
    table = Table(people={GM: "Gwen"})
    whos = (Who("Rover", GM), Who("Rover", BOB), Who("Nanoc", GM))
    records = [events.Record(events.Noted("passes", who)) for who in whos]
    assert names_by_owner(GM, table, records)[0] == {"Gwen", "Nanoc"}


@pytest.mark.parametrize("name", ["dead", "17", "froth"])
async def test_a_name_that_is_also_one_of_the_bots_words_breaks_no_record(site, name):
    await site.seat(name=name)
    (pc,) = (await site.table()).party
    await site.act(GM, actions.Start(enemies="rat"))
    await site.hurt(915, name=pc.id)
    await site.act(GM, actions.CheckVitals(target=pc.id))
    await site.act(GM, actions.End())
    await told(erasure.forget_user(site.tables, call(ANN)))
    for step in await site.tables.cache.history(HERE.channel):
        assert all(story.tell(record.event, {}).text for record in step.records)


async def test_other_peoples_pickers_lapse_only_if_they_name_them(site):
    await site.seat()
    drafts = {
        1: (HERE, b'["nanoc"]'),
        2: (HERE, b'["Rover"]'),
        3: (THERE, f'["{HERE.channel}","Nanoc"]'.encode()),
        4: (THERE, b'["Nanoc"]'),
    }
    for id_, (place, draft) in drafts.items():
        await site.store.save_draft(id_, place.channel, GM, NOW, draft)
    await told(erasure.forget_user(site.tables, call(ANN)))
    assert [id_ for id_ in drafts if await site.store.draft(id_, GM)] == [2, 4]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("large", [False, True])
async def test_no_copy_stays_between_the_rows_of_a_busy_file(site, url, large, monkeypatch):
    if large:
        monkeypatch.setattr("bot.store.erasing.REBUILT_AT_ONCE", 0)
    await site.seat()
    await site.seat(THERE, BOB, "Rover")
    pick = random.Random(0)
    for _ in range(150):
        await site.hurt(1, *pick.choice([(HERE, "Nanoc"), (THERE, "Rover")]))
    await told(erasure.forget_user(site.tables, call(ANN)))
    if large:
        await sweep(site, 0, member=True)
    assert b"Nanoc" not in files(url) and str(ANN).encode() not in files(url)


def files(url):
    file = Path(url.removeprefix("sqlite:///"))
    return b"".join(part.read_bytes() for part in file.parent.glob(f"{file.name}*"))


ERASURES = {
    "person": lambda site: erasure.forget_user(site.tables, call(ANN)),
    "server": lambda site: erasure.forget_server(site.tables, GUILD),
}


@pytest.mark.parametrize("scope", ERASURES)
async def test_a_cup_is_abandoned_unopened(site, scope):
    await site.seat()
    await site.hurt(900)
    (cup,) = (await site.table()).cups
    said = await told(ERASURES[scope](site))
    assert events.CupAbandoned(None, cup.fingerprint) in said
    assert not any(isinstance(event, events.CupLifted | events.Fell) for event in said)
    assert cup.sealed not in await site.dump()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("scope", ERASURES)
async def test_nothing_erased_stays_in_sqlites_files(site, url, scope):
    await site.seat()
    await site.hurt()
    assert b"Nanoc" in files(url)
    await told(ERASURES[scope](site))
    assert b"Nanoc" not in files(url)


async def test_a_server_is_erased_and_no_other(site):
    await site.seat(ABROAD)
    before = await site.dump()
    await site.seat()
    await site.seat(THERE, BOB)
    site.store.journal.note_posted(HERE.channel, b"{}")
    await site.store.journal.save_posted()
    await site.store.save_draft(1, HERE.channel, ANN, NOW, b"{}")
    await told(erasure.forget_server(site.tables, GUILD))
    assert await site.dump() == before
    assert not (await site.tables.cache.table(HERE.channel)).characters

    # As happens when the channel is told.
    site.store.journal.note_posted(HERE.channel, b"{}")
    await site.store.journal.save_posted()
    await sweep(site, 0, member=True)
    assert await site.dump() == before


async def test_a_server_is_erased_30_days_after_removal(site):
    empty = await site.dump()
    await site.seat()
    await site.store.mark_left([GUILD], NOW)
    assert await sweep(site, 29.9, member=False) == []
    assert await sweep(site, 30, member=False) == [HERE.channel]
    assert await site.dump() == empty


async def test_a_removal_while_the_bot_was_down_counts_from_when_it_is_noticed(site):
    await site.seat()
    assert await sweep(site, 100, member=False) == []
    assert await sweep(site, 129, member=False) == []
    assert await sweep(site, 130, member=False) == [HERE.channel]


async def test_a_return_starts_the_count_again(site):
    await site.seat()
    await site.store.mark_left([GUILD], NOW)
    assert await sweep(site, 40, member=True) == []
    assert await sweep(site, 41, member=False) == []
    assert await sweep(site, 70, member=False) == []


async def test_a_server_that_is_still_played_in_is_kept(site):
    await site.seat()
    await site.seat(THERE, BOB)
    await site.store.mark_left([GUILD], NOW)
    await site.hurt()
    assert await sweep(site, 30, member=False) == []


async def test_a_timer_that_runs_on_does_not_put_the_erasure_off(site):
    await site.seat()
    await site.act(GM, actions.SetOptions(options={"timer": "30d"}))
    await site.act(GM, actions.Start(first="players", enemies="rat"))
    await site.act(GM, actions.Begin())
    await site.store.mark_left([GUILD], NOW)
    (nudge,) = await site.tables.act(Origin(HERE, NOBODY, NOW + 15 * DAY), actions.Tick())
    assert nudge.records
    assert await sweep(site, 30, member=False) == [HERE.channel]


async def test_another_processs_servers_are_left_alone(site):
    await site.seat()
    for days in (0, 31):
        assert await sweep(site, days, member=False, ours=False) == []
    assert await site.store.guilds() == [(GUILD, None)]


async def test_a_server_that_never_had_the_bot_user_is_kept_until_one_comes_and_goes(site):
    await site.tables.act(replace(call(GM), without_bot=True), actions.Claim())
    for days in (0, 400):
        assert await sweep(site, days, member=False) == []
    await sweep(site, 401, member=True)
    await sweep(site, 402, member=False)
    assert await sweep(site, 432, member=False) == [HERE.channel]


@pytest.mark.parametrize("kept", ["settings", "rule"])
async def test_a_server_with_no_table_is_kept_as_long_as_one_with(site, kept):
    empty = await site.dump()
    if kept == "settings":
        await site.tables.servers.change(GUILD, lambda server: None, without_bot=True)
    else:
        await site.store.death_rules.save(GUILD, "a", "A", b"{}", ANN, without_bot=True)
    for days, member in ((0, False), (400, False), (401, True), (402, False), (431, False)):
        await sweep(site, days, member=member)
        assert await site.dump() != empty
    await sweep(site, 432, member=False)
    assert await site.dump() == empty


async def test_a_thread_keeps_its_parent_when_it_is_reached_from_elsewhere(site):
    await site.tables.act(replace(call(ANN), parent=7), actions.CreateCharacter(name="Nanoc"))
    await site.tables.act(replace(call(ANN, THERE), parent=8), actions.Join(character="Nanoc"))
    assert [await site.store.threads(p) for p in (7, 8)] == [[HERE.channel], [THERE.channel]]
