"""What passes between a channel and its threads stops at those that are someone else's game."""

from unittest.mock import patch

import pytest

from bot.store.database import Unavailable
from tests.cogs.club import refused
from tests.cogs.test_threads import STATS, bring, forget, options, tables, thread, xp  # noqa: F401

# ruff: noqa: F811


async def panel(gm):
    return (await gm.slash("gm options")).aside


async def test_leading_a_forum_takes_manage_channels(club, ben):
    forum = club.guild.create_forum_channel("games")
    post, mod = club.thread(forum), club.person("Mod", manage_channels=True)
    await ben.at(post).slash("gm claim")
    assert "Make new posts follow this one" not in (await panel(ben.at(post))).buttons
    await ben.at(post).slash("gm handover", user=mod.member, co_gm=True)
    offered = await panel(mod.at(post))
    (role,) = [it for it in club.env.bot.get_guild(club.guild.id).roles if it.name == "Mod"]
    club.env.backend.delete_role(club.guild.id, role.id)
    await club.env.settle()
    refused(await mod.at(post).click("Make new posts", offered), "Manage Channels")
    assert (await club.ann.at(club.thread(forum)).slash("gm claim")).public


async def test_a_post_that_has_a_table_follows_a_new_lead_only_if_asked(club, ann):
    forum, mod = club.guild.create_forum_channel("games"), club.person("Mod", manage_channels=True)
    lead, anns, asked = (club.thread(forum) for _ in range(3))
    for post, name in ((anns, "Kull"), (asked, "Bors")):
        await ann.at(post).slash("character create", name=name, stats=STATS)
    await mod.at(lead).slash("gm claim")
    await mod.at(lead).slash("gm options", less_deadly="on")
    await mod.at(lead).click("Make new posts", await panel(mod.at(lead)))
    refused(await mod.at(anns).slash("gm screen"), "has none")
    assert (await options(ann.at(anns)))["less_deadly"] == "off"
    assert (await ann.at(anns).slash("gm claim")).public

    await mod.at(asked).slash("gm claim")
    await mod.at(asked).click("Follow the channel again", await panel(mod.at(asked)))
    await mod.at(lead).slash("gm award", xp=1)
    assert (await xp(club, anns), await xp(club, asked)) == ({"Kull": 0}, {"Bors": 1})


@pytest.mark.parametrize("had_a_gm", [False, True])
async def test_claiming_a_channel_gets_no_private_thread_that_is_in_play(club, gm, ann, had_a_gm):
    private, public, eve = club.thread(private=True), club.thread(), club.person("Eve")
    if had_a_gm:
        await gm.slash("gm claim")
    for place, name in ((private, "Spy"), (public, "Kull")):
        await ann.at(place).slash("character create", name=name, stats=STATS)
    await forget(gm)
    await eve.slash("gm claim")
    await eve.slash("gm options", less_deadly="on")
    assert "private" not in (await eve.slash("gm award", xp=5)).text
    assert (await xp(club, private), await xp(club, public)) == ({"Spy": 0}, {"Kull": 5})
    assert (await options(ann.at(private)))["less_deadly"] == "off"
    assert (await ann.at(private).slash("gm claim")).public
    refused(await ann.at(club.thread(private=True)).slash("gm claim"), "has a GM")


async def test_only_the_gm_names_an_outsider_in_a_private_thread(club, thread, gm, ann, ben):
    private, eve = club.thread(private=True), club.person("Eve")
    await bring(gm.at(private))
    there = ann.at(private)
    refused(await there.slash("auto", stand_in=eve.member), "private thread")
    refused(await there.slash("cup seal", name="Ilse", rule="5e", player=eve.member), "private")
    assert eve.id not in {user for card in club.public(private) for user in card.pings}
    assert (await there.slash("auto", stand_in=ben.member)).public
    assert (await gm.at(private).slash("auto", stand_in=eve.member, target="Mira")).public


async def test_an_independent_thread_shares_nothing_until_it_follows(club, gm, ann, ben):
    apart = club.thread()
    there = gm.at(apart)
    await there.slash("gm claim")
    await ben.at(apart).slash("character create", name="Bors", stats=STATS)
    await there.slash("hp", target="Bors", amount=-6)
    await gm.slash("gm claim")
    await ann.slash("character create", name="Kull", stats=STATS)
    await gm.slash("gm award", xp=3)
    await gm.slash("gm rest")
    (bors,) = (await tables(club).cache.table(apart.id)).characters
    assert (bors.hp, bors.sheet.xp) == (5, 0)
    for person in (gm, there):
        assert not [it for it in (await panel(person)).buttons if "the party" in it]

    await there.click("Follow the channel again", await panel(there))
    await gm.slash("gm award", xp=1)
    assert await xp(club, apart) == {"Bors": 1}
    assert {"Bring the party", "Send the party back"} <= {*(await panel(there)).buttons}


async def test_the_undo_of_a_share_is_one_commit(club, thread, gm, ann):
    await ann.at(thread).slash("join", character="Nanoc")
    await gm.slash("gm award", xp=3)
    journal, asked = tables(club).store.journal, (await gm.slash("undo")).aside
    with patch.object(journal, "commit", side_effect=Unavailable("lost")):
        refused(await gm.click("Undo", asked), "not saved")
    assert (await xp(club, club.channel), await xp(club, thread)) == ({"Mira": 3}, {"Nanoc": 3})
    with patch.object(journal, "commit", wraps=journal.commit) as commit:
        undone = await gm.undo()
    assert [{it.channel for it in call.args[0]} for call in commit.call_args_list] == [
        {club.channel.id, thread.id}
    ]
    assert (await xp(club, club.channel), await xp(club, thread)) == ({"Mira": 0}, {"Nanoc": 0})
    assert "~~🧵" in undone.text and "~~" in club.public(thread).text


async def test_undo_warns_of_each_share_that_stays_and_does_not_take_it_back(club, thread, gm, ann):
    private = club.thread(private=True)
    await ann.at(thread).slash("join", character="Nanoc")
    await ann.at(private).slash("character create", name="Spy", stats=STATS)
    for amount in (1, 2):
        await gm.slash("gm award", xp=amount)
    unwarned = (await gm.slash("undo")).aside
    assert "will stay" not in unwarned.text
    for place, name in ((thread, "Nanoc"), (private, "Spy")):
        await gm.at(place).slash("hp", target=name, amount=-1)
    refused(await gm.click("Undo", unwarned), "has just played on")
    for left in (1, 0):
        asked = (await gm.slash("undo")).aside
        assert f"will stay in 1 private thread, <#{thread.id}>" in asked.text
        assert "Spy" not in asked.whole() and str(private.id) not in asked.whole()
        undone = await gm.click("Undo", asked)
        told = undone.public.having("takes back").text
        assert "not taken back in 1 thread" in told and "in threads" not in told
        assert "~~" in undone.text and "~~🧵" not in undone.text
        assert await xp(club, club.channel) == {"Mira": left}
    assert (await xp(club, thread), await xp(club, private)) == ({"Nanoc": 3}, {"Spy": 3})


@pytest.mark.parametrize("private", [False, True])
async def test_a_share_that_stays_whole_is_not_said_to_be_taken_back(club, thread, gm, private):
    place = club.thread(private=private)
    await bring(gm.at(place))
    await gm.slash("gm award", xp=2)
    await gm.at(place).slash("hp", target="Nanoc", amount=-1)
    undone = await gm.undo()
    assert ("keeps its share" if private else "not taken back") in undone.text
    assert not [it for it in ("takes back", "is taken back", "~~") if it in undone.text]
    assert bool(undone.public) != private
    refused(await gm.slash("undo"), "nothing to undo")


async def test_from_the_channel_a_party_in_a_thread_is_found_or_pointed_to(club, thread, gm, ann):
    await ann.slash("character edit", add="Mend (heal 2, 2 uses)")
    await ann.slash("character item", name="gold", amount="9")
    old = (await ann.slash("character show")).aside
    await bring(gm.at(thread))
    where = f"<#{thread.id}>"
    sheet = (await ann.slash("character show")).aside
    assert "Use" not in sheet.buttons and where in sheet.text
    paid = (await ann.slash("character item", name="gold", amount="5", give_to="mira")).aside
    assert "Done" in paid.text and where in paid.text
    assert club.last(channel=thread).text.splitlines()[0] in paid.text

    refused(await ann.click("Use", old), "Nanoc", where)
    refused(await ann.slash("auto", stand_in=club.ben.member), "Nanoc", where)
    refused(await ann.slash("auto", dodge="always"), "Nanoc", where)
    refused(await gm.slash("character item", character="nanoc", name="gold"), "Nanoc", where)
    refused(await gm.slash("hp", target=f"<@{ann.id}>", amount=-1), "Nanoc", where)
    assert where not in (await gm.slash("hp", target="zork", amount=-1)).aside.text


async def test_no_refusal_points_to_a_private_thread(club, thread, gm, ben):
    private = club.thread(private=True)
    await bring(gm.at(private))
    for shown in (
        await gm.slash("hp", target="nanoc", amount=-1),
        await ben.slash("auto", away=True),
    ):
        assert "go to" not in shown.aside.text and "Nanoc" not in shown.aside.text


@pytest.mark.parametrize("in_the_channel", [False, True])
async def test_a_lobby_offers_the_party_while_any_can_come(club, thread, gm, ann, in_the_channel):
    await bring(gm.at(thread))
    place = club.channel if in_the_channel else club.thread()
    await gm.at(place).slash("combat start", enemies="goblin")
    await ann.at(place).slash("join", character="Nanoc")
    await club.restart()
    await gm.at(place).click("Bring the party", club.last("Begin", place))
    await gm.at(place).pick("Mira")
    assert [*await xp(club, place)] == ["Nanoc", "Mira"]
    assert "Bring the party" not in club.last("Begin", place).buttons


async def test_a_lobby_reads_no_thread_that_has_no_characters(club, thread, gm):
    await gm.at(thread).slash("gm options", timer="1d")
    cache = tables(club).cache
    with patch.object(cache, "packed", wraps=cache.packed) as read:
        await gm.slash("combat start", enemies="goblin")
    assert {call.args[0] for call in read.call_args_list} == {club.channel.id}
