"""A thread or a forum post follows its channel, and shows nothing outside if it is private."""

from unittest.mock import patch

import discord
import pytest

from bot.combat.types import NOBODY
from bot.combat.views.table_view import view
from bot.service.tables import Origin
from bot.store.store import Place
from tests.cogs.club import SHEETS, refused
from tests.service.playing import dump

STATS = "Level 1 - HP 11; mace"


def tables(club):
    return club.env.bot.dispatcher.tables


async def options(person):
    """The options by which a person's table would play now."""
    place, parent = (
        Place(person.club.guild.id, person.channel.id),
        person.channel._channel.parent_id,
    )
    public = person.channel._channel.type == discord.ChannelType.public_thread.value
    origin = Origin(place, NOBODY, 0, parent=parent, in_public_thread=public)
    table = (await tables(person.club).look(origin)).table
    return view(table).options | {"ruleset": table.ruleset}


async def xp(club, channel):
    """The XP of each character who is at a table."""
    return {pc.name: pc.sheet.xp for pc in (await tables(club).cache.table(channel.id)).characters}


async def kill(gm, player, name):
    await player.slash("character create", name=name, stats=STATS)
    await gm.slash("hp", target=name, amount=-11, rolls=[2])
    await gm.slash("checkvitals", target=name)


async def forget(person):
    await person.click("Erase", (await person.slash("forget")).aside)


@pytest.fixture
async def thread(club, gm, ann, ben):
    """A public thread of a channel that has a GM, less_deadly, and Nanoc and Mira seated."""
    await gm.slash("gm claim")
    await gm.slash("gm options", less_deadly="on")
    for player, (name, stats) in zip((ann, ben), SHEETS["froth"].items(), strict=True):
        await player.slash("character create", name=name, stats=stats)
    return club.thread()


async def bring(gm):
    return await gm.click("Bring the party", (await gm.slash("gm options")).aside)


async def test_a_fight_in_a_thread_has_the_channels_gm_rules_and_party(club, thread, gm, ann):
    there = gm.at(thread)
    refused(await ann.at(thread).slash("combat start"), "Only this table's GM")
    refused(await ann.at(thread).slash("gm claim"), "has a GM")
    await there.slash("combat start", enemies="goblin")
    refused(await ann.at(thread).click("Bring the party"), "Only this table's GM")
    await there.click("Bring the party")
    assert "Bring the party" not in club.last("Begin", thread).buttons
    await there.click("Begin")
    await there.slash("hp", target="Nanoc", amount=-11, rolls=[10])
    assert "Nanoc is dead" not in (await there.slash("checkvitals")).public.text
    await there.slash("hp", target="Nanoc", amount=5)
    await there.slash("combat end")
    left = await there.click("Send the party back")
    assert "Nanoc and Mira move to another table" in left.public.text
    assert (await xp(club, club.channel), await xp(club, thread)) == ({"Nanoc": 0, "Mira": 0}, {})


async def test_the_channels_lobby_fetches_the_party_from_a_thread(club, thread, gm):
    await bring(gm.at(thread))
    await gm.slash("combat start", enemies="goblin")
    await gm.click("Bring the party", club.last())
    assert [*await xp(club, club.channel)] == ["Nanoc", "Mira"]


async def test_those_who_cannot_come_stay_and_the_gm_is_told(club, thread, gm):
    await club.fell(die=5)
    assert "Nanoc is down" in (await bring(gm.at(thread))).private.text
    assert ([*await xp(club, club.channel)], [*await xp(club, thread)]) == (["Nanoc"], ["Mira"])


async def test_each_setting_follows_until_the_thread_sets_its_own(club, thread, gm):
    there = gm.at(thread)
    await there.slash("gm options", less_deadly="off")
    await gm.slash("gm options", ruleset="dt", timer="1d", turn_order="free")
    await club.restart()
    wanted = {"ruleset": "dt", "timer": "1 day", "turn_order": "free", "less_deadly": "off"}
    assert wanted.items() <= (await options(there)).items()
    panel = (await there.slash("gm options")).aside
    assert "follows its channel, except in" in panel.text
    await there.click("Follow the channel again", panel)
    assert (await options(there))["less_deadly"] == "on"


async def test_a_thread_keeps_its_game_while_a_party_sits_there(thread, gm):
    await bring(gm.at(thread))
    await gm.slash("gm options", ruleset="dt")
    assert (await options(gm.at(thread)))["ruleset"] == "froth"


async def test_a_running_fight_takes_the_channels_new_timer_and_gm(club, thread, gm, ben):
    await bring(gm.at(thread))
    await gm.at(thread).slash("combat start", enemies="goblin", first="players")
    await gm.at(thread).click("Begin")
    await gm.slash("gm options", timer="10m")
    nudged = await club.watch(club.env.advance_time(6 * 60), thread)
    assert [club.ann.id] in [card.pings for card in nudged]
    await gm.slash("gm handover", user=ben.member)
    refused(await gm.at(thread).slash("gm screen"), "Only this table's GM")
    assert "Goblin" in (await ben.at(thread).slash("gm screen")).aside.text


async def test_a_thread_with_a_gm_keeps_all_until_that_gm_is_gone(club, gm, ann, ben):
    thread = club.thread()
    await ben.at(thread).slash("gm claim")
    await kill(ben.at(thread), ann.at(thread), "Kull")
    await gm.slash("gm claim")
    await gm.slash("gm options", less_deadly="on")
    assert (await options(ben.at(thread)))["less_deadly"] == "off"
    refused(await gm.at(thread).slash("gm screen"), "Only this table's GM")
    assert "Kull" not in (await ann.slash("graveyard")).aside.text
    await forget(ben)
    refused(await ann.at(thread).slash("gm claim"), "has a GM")


async def test_claiming_a_channel_opens_no_secret_of_its_threads(club, thread, gm, ann, ben):
    await bring(gm.at(thread))
    await gm.at(thread).slash("hp", target="Nanoc", amount=-11, rolls=[17])
    await forget(gm)
    await ben.slash("gm claim")
    refused(await ben.at(thread).slash("gm peek"), "has none")
    refused(await ben.at(thread).slash("gm claim"), "Manage Channels")
    await ben.slash("gm handover", user=ann.member)
    refused(await ann.at(thread).slash("gm peek"), "has none")


async def test_xp_reaches_the_threads_and_undo_takes_it_back(club, thread, gm, ann, ben):
    private = club.thread(private=True)
    await ann.at(thread).slash("join", character="Nanoc")
    await ben.at(private).slash("character create", name="Spy", stats=STATS)

    async def everyones():
        return [await xp(club, it) for it in (club.channel, thread, private)]

    assert "1 character in threads" in (await gm.slash("gm award", xp=2)).public.text
    await gm.slash("gm award", xp=1, target="Nanoc")
    assert await everyones() == [{"Mira": 2}, {"Nanoc": 3}, {"Spy": 2}]
    await gm.undo()
    await gm.undo()
    assert await everyones() == [{"Mira": 0}, {"Nanoc": 0}, {"Spy": 0}]

    await gm.slash("gm award", xp=2)
    await gm.at(thread).slash("hp", target="Nanoc", amount=-1)
    await gm.undo()
    assert await everyones() == [{"Mira": 0}, {"Nanoc": 2}, {"Spy": 0}]


async def test_xp_for_a_party_in_a_private_thread_shows_nothing_and_can_be_undone(club, thread, gm):
    private = club.thread(private=True)
    await bring(gm.at(private))
    assert "private threads" in (await gm.slash("gm award", xp=2)).aside.text
    assert await xp(club, private) == {"Nanoc": 2, "Mira": 2}
    assert not (await gm.undo()).public
    assert await xp(club, private) == {"Nanoc": 0, "Mira": 0}


async def test_a_rest_heals_in_threads_but_not_in_their_fights(club, thread, gm, ann, ben):
    fighting = club.thread()
    for player, name, place in ((ann, "Nanoc", thread), (ben, "Mira", fighting)):
        await gm.slash("hp", target=name, amount=-5)
        await player.at(place).slash("join", character=name)
    await gm.at(fighting).slash("combat start", enemies="goblin")
    await gm.at(fighting).click("Begin")
    refused(await ann.slash("gm rest", hours=2), "Only this table's GM")
    assert "Mira is in a fight" in (await gm.slash("gm rest", hours=2)).private.text
    assert "8/11" in club.public(thread)[-1].text
    assert "6/11" in club.tracker(fighting).text


async def test_a_rest_tells_only_the_gm_of_a_fight_in_a_private_thread(club, thread, gm, ben):
    private = club.thread(private=True)
    await gm.slash("hp", target="party", amount=-5)
    await ben.at(private).slash("join", character="Mira")
    await gm.at(private).slash("combat start", enemies="goblin")
    await gm.at(private).click("Begin")
    told = (await gm.slash("gm rest", hours=2)).private.text
    assert "fight in a private thread" in told and "Mira" not in told
    assert not any("private thread" in it.text for it in club.public(club.channel))


async def test_the_party_is_brought_out_of_a_lobby(club, thread, gm, ann):
    await gm.at(thread).slash("combat start", enemies="goblin")
    await gm.slash("combat start", enemies="ork")
    refused(await ann.at(thread).slash("join", character="Nanoc"), "in a fight")
    await gm.at(thread).click("Bring the party")
    assert await xp(club, thread) == {"Nanoc": 0, "Mira": 0}
    await gm.at(thread).click("Begin")
    await gm.at(thread).slash("combat end")
    await bring(gm)
    assert "Nanoc" in club.last("Begin", club.channel).text


async def test_the_graveyard_is_one_and_a_private_thread_shows_nothing(club, thread, gm, ann, ben):
    private = club.thread(private=True)
    for place, name in ((club.channel, "Alda"), (thread, "Bors"), (private, "Ghost")):
        await kill(gm.at(place), ann.at(place), name)
    await ann.at(private).slash("character create", name="Spy", stats=STATS)
    for place in (club.channel, thread, private):
        graves = (await ben.at(place).slash("graveyard")).aside.text
        assert "Alda" in graves and "Bors" in graves and ("Ghost" in graves) == (place is private)

    await gm.slash("gm award", xp=1)
    await gm.slash("gm rest", hours=1)
    refused(await gm.slash("gm award", xp=1, target="Spy"))
    await bring(gm.at(thread))
    await gm.slash("combat start", enemies="goblin")
    await gm.slash("combat log")
    outside = [card.whole() for place in (club.channel, thread) for card in ben.at(place).screen]
    outside += [
        (await gm.slash("combat log")).aside.whole(),
        *await gm.suggestions("gm award", "target"),
    ]
    assert not [it for it in outside if "Spy" in it or "Ghost" in it]


async def test_a_rescue_names_nobody_in_a_private_thread(club, thread, ann):
    private = club.thread(private=True)
    await ann.at(private).slash("character create", name="Spy", stats=STATS)
    await club.env.bot.get_channel(private.id).edit(locked=True)
    owner = club.person("Olga", manage_channels=True, manage_guild=True)
    assert "Bring 1 character of a private thread" in (await owner.slash("gm rescue")).aside.text


async def test_a_gm_who_has_not_been_in_a_private_thread_is_not_pinged_in(club, thread, gm, ben):
    private, outsider = club.thread(private=True), club.person("Olga")
    await gm.slash("gm handover", user=outsider.member, co_gm=True)
    await bring(gm.at(private))
    await gm.at(private).slash("combat start", enemies="goblin", first="players")
    await gm.at(private).click("Begin")
    await outsider.slash("gm award", xp=1)
    await club.wait(minutes=30)
    await club.ann.at(private).slash("pass")
    await ben.at(private).slash("pass")
    pinged = {user for card in club.public(private) for user in card.pings}
    assert gm.id in pinged and outsider.id not in pinged


async def test_a_forums_posts_follow_the_post_that_a_gm_chooses(club, ann):
    gm, ben = (club.person(name, manage_channels=True) for name in ("Gia", "Bo"))
    forum = club.guild.create_forum_channel("games")
    bens, lead, post = (club.thread(forum) for _ in range(3))
    await ben.at(bens).slash("gm claim")
    await gm.at(lead).slash("gm claim")
    await gm.at(lead).slash("gm options", less_deadly="on")
    await ann.at(lead).slash("character create", name="Nanoc", stats=STATS)
    await gm.at(lead).click("Make new posts follow", (await gm.at(lead).slash("gm options")).aside)
    await club.restart()

    refused(await ann.at(post).slash("gm claim"), "has a GM")
    assert [(await options(gm.at(it)))["less_deadly"] for it in (post, bens)] == ["on", "off"]
    await bring(gm.at(post))
    await gm.at(lead).slash("gm award", xp=1)
    assert await xp(club, post) == {"Nanoc": 1}

    await club.watch(club.env.bot.get_channel(lead.id).delete(), post)
    await club.env.settle()
    assert str(lead.id).encode() not in await tables(club).store.servers.settings(club.guild.id)
    assert (await options(gm.at(post)))["less_deadly"] == "on"
    refused(await ann.at(post).slash("gm claim"), "has a GM")


async def test_forget_finds_a_gm_in_a_thread_where_they_never_acted(club, thread, gm, ann):
    await ann.at(thread).slash("join", character="Nanoc")
    await forget(gm)
    await tables(club).store.journal.save_posted()
    stored = await dump(tables(club).store._database)
    assert "Gwen" not in stored and str(gm.id) not in stored


async def test_presses_in_a_channel_read_nothing_about_its_threads(club, thread, gm, ann):
    await ann.at(thread).slash("roll", dice="d6", rolls=[1])
    await gm.slash("combat start", enemies="goblin")
    await gm.click("Begin")
    database = tables(club).store._database
    with (
        patch.object(database, "read_pairs") as pairs,
        patch.object(tables(club).loader, "_in") as listed,
    ):
        await gm.panel()
        await gm.click("All attack")
    assert not (pairs.called or listed.called)
