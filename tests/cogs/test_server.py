"""/gm server asks a role of GMs, and sets the defaults for new tables."""

import pytest

from tests.cogs.club import Person, refused
from tests.cogs.test_threads import options, tables


@pytest.fixture
def owner(club):
    return club.person("Olga", manage_guild=True, manage_channels=True)


@pytest.fixture
def role(club):
    return club.guild.create_role("Referee")


@pytest.fixture
def referee(club, role):
    member = club.guild.add_member(club.env.create_user("Rae"), roles=[role])
    return Person(club, member, club.channel)


async def test_it_takes_manage_server(club, role):
    mod = club.person("Mod", manage_channels=True)
    refused(await mod.slash("gm server", role=role), "Manage Server")
    assert "GM" in (await mod.slash("gm claim")).public.text


async def test_nobody_becomes_a_gm_without_the_role(club, owner, role, referee, ann):
    assert f"<@&{role.id}>" in (await owner.slash("gm server", role=role)).aside.text
    await club.restart()
    for person in (ann, owner, ann.at(club.thread())):
        for command in ("gm claim", "combat start"):
            refused(await person.slash(command), "needs the role", "Referee")
    assert "needs the role" in (await ann.slash("help")).aside.text
    await referee.slash("combat start")
    for co_gm in (True, False):
        refused(await referee.slash("gm handover", user=ann.member, co_gm=co_gm), "Referee")
    refused(await owner.slash("gm claim"), "Referee")

    await owner.click("Let anyone be a GM", (await owner.slash("gm server")).aside)
    assert "Ann" in (await referee.slash("gm handover", user=ann.member)).public.text


async def test_a_gm_from_before_plays_on_and_hands_over(owner, role, referee, gm):
    await gm.slash("gm claim")
    await owner.slash("gm server", role=role)
    assert (await gm.slash("combat start", enemies="goblin")).public
    assert "Rae" in (await gm.slash("gm handover", user=referee.member)).public.text


async def test_a_deleted_role_lets_nobody_in_until_it_is_replaced(club, owner, role, ann):
    await owner.slash("gm server", role=role)
    club.env.backend.delete_role(club.guild.id, role.id)
    await club.env.settle()
    refused(await ann.slash("gm claim"), "has been deleted", "/gm server")
    assert "Anyone" in (await owner.slash("gm server", role=club.guild.default_role)).aside.text
    assert (await ann.slash("gm claim")).public


async def test_defaults_reach_only_new_tables(club, owner, gm):
    await gm.slash("gm claim")
    await owner.slash("gm server")
    await owner.pick("Double Trouble")
    panel = (await owner.pick("Timer: 1 day")).aside
    assert "New tables in this server play Double Trouble" in panel.text
    await club.restart()
    new = gm.at(club.guild.create_text_channel("new"))
    await new.slash("gm claim")
    await owner.pick("FROTH")
    for person, wanted in ((gm, ("froth", "off")), (new, ("dt", "1 day"))):
        shown = await options(person)
        assert (shown["ruleset"], shown["timer"]) == wanted


async def test_a_pick_from_an_old_panel_is_refused_and_changes_nothing(club, owner):
    old = (await owner.slash("gm server")).aside
    await owner.pick("Double Trouble", (await owner.slash("gm server")).aside)
    now = (await owner.slash("gm server")).aside
    offered = {it["value"].partition("=")[0] for it in now.options}
    gone = next(it for it in old.options if it["value"].partition("=")[0] not in offered)
    refused(await owner.pick(gone["label"], old), "Double Trouble has no")
    assert (await owner.slash("gm server")).aside.text == now.text


async def test_erasing_the_server_erases_its_settings(club, owner, role, ann):
    await owner.slash("gm server", role=role)
    await owner.click("Erase", (await owner.slash("forget", scope="server")).aside)
    assert await tables(club).store.servers.settings(club.guild.id) is None
    assert (await ann.slash("gm claim")).public


@pytest.mark.parametrize("stored", [b"", b"{", b'{"gm_rolf":1}', b'{"new_table":{"ruleset":"x"}}'])
async def test_damaged_settings_admit_no_gm_until_the_role_is_set(
    club, owner, role, referee, gm, stored
):
    await gm.slash("gm claim")
    old = (await owner.slash("gm server", role=role)).aside
    await tables(club).store.servers.save(club.guild.id, stored)
    await club.restart()
    new = referee.at(club.guild.create_text_channel("new"))
    refused(await new.slash("gm claim"), "damaged", "/gm server")
    refused(await gm.slash("gm handover", user=referee.member), "damaged")
    assert (await gm.slash("combat start", enemies="goblin")).public
    refused(await owner.pick("Double Trouble", old), "damaged")
    assert await tables(club).store.servers.settings(club.guild.id) == stored
    assert "damaged" in (await owner.slash("gm server")).aside.text
    await owner.slash("gm server", role=role)
    assert (await new.slash("gm claim")).public
