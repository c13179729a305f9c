"""A refusal is private, names the cause and the next step, and changes nothing."""

import pytest

from bot.delivery import discord_format
from bot.refusal import Refusal
from tests.cogs.club import refused


async def test_slips_during_a_fight(club, gm, ann, ben):
    await club.fight(first="players")
    refused(await ann.slash("attack", target="balrog"), "balrog", "Goblin 1")
    refused(await ann.slash("attack", target="goblin 1", weapon="lute"), "lute", "long sword")
    refused(await ben.slash("attack", target="goblin 1"), "Nanoc", "turn")
    refused(await ben.click("Attack"), "isn't yours", "waiting for Nanoc to act")
    refused(await ben.pick("Goblin 1"), "isn't yours", "waiting for Nanoc to act")
    refused(await ann.slash("dodge"), "attack")
    refused(await ann.slash("checkvitals"), "Nobody is under the cup")
    refused(await ann.slash("hp", target="mira", amount=-1), "isn't yours")
    refused(await ann.slash("roll", dice="lots"), "2d6")
    refused(await gm.slash("combat start"), "already", "/combat end")
    refused(await gm.slash("gm options", timer="soon"), "soon", "10m")
    refused(await gm.slash("gm options", ruleset="dt"), "during a fight", "/combat end")
    refused(await club.person("Sam").slash("attack"), "no character", "/join")


async def test_a_misspelt_name_gets_a_picker_and_never_a_guess(club, ann):
    await club.fight(enemies="goblin, troll nemesis", first="players")
    assert (await ann.slash("attack", target="gobiln")).aside.choices == ["Goblin"]


async def test_a_spent_button_is_refused(club, gm, ann):
    await club.fight(first="players")
    spare = await ann.more()
    await ann.slash("pass")
    refused(await ann.click("Pass", spare), "already been answered", "waiting for Mira to act")


@pytest.mark.parametrize("custom_id", ["dc:Retired?", "dc:Behave?behavior=dance", "dc:"])
def test_a_button_that_means_nothing_now_is_refused(custom_id):
    with pytest.raises(Refusal, match="/combat status"):
        discord_format.request({"custom_id": custom_id})


async def test_with_no_fight_running(gm, ann):
    await gm.slash("gm claim")
    await ann.slash("join", character="fighter")
    for command in ("attack", "pass", "fulldefense", "combat log"):
        refused(await ann.slash(command), "/combat start")
    for command in ("combat begin", "combat next", "combat end", "combat edit", "gm reveal"):
        refused(await gm.slash(command), "/combat start")
    refused(await gm.slash("combat add", name="goblin"), "/combat start")


async def test_the_gms_commands_refuse_a_player(club, ann):
    await club.fight()
    await club.fell(die=7)
    for command in (
        *("undo", "combat begin", "combat next", "combat end", "combat edit", "gm claim"),
        *("gm peek", "gm screen", "gm reveal", "gm range", "gm seat", "gm rest", "gm scene"),
        *("gm revive", "gm simulate"),
    ):
        refused(await ann.slash(command), "GM")
    refused(await ann.slash("gm options", vitals="gm"), "GM")
    refused(await ann.slash("gm handover", user=ann.member), "GM")
    refused(await ann.click("All attack"), "GM")


async def test_a_manager_can_claim_a_table_and_everyone_is_told(club):
    await club.fight()
    claimed = await club.person("Mod", manage_channels=True).slash("gm claim")
    assert "Mod takes over" in claimed.public.text


async def test_an_unreadable_stat_line_is_named_and_nothing_is_saved(ann):
    refused(await ann.slash("character create", name="Nanoc", stats="dagger; ??? 7 7"), "??? 7 7")
    assert "None yet" in (await ann.slash("character list")).aside.text


async def test_a_refused_form_keeps_what_was_typed(club, ann):
    await ann.slash("join")
    typed = {"name": "Nanoc", "stats": "long sword\nHP 0"}
    refused(await ann.submit(await ann.click("Make my own"), **typed), "HP", "9,999")
    await club.restart()
    again = await ann.click("Edit and try again")
    assert again.form == typed
    assert "takes a seat" in (await ann.submit(again, stats="long sword")).public.text


async def test_numbers_past_the_limits(club, gm, ann):
    await club.gather()
    refused(await gm.slash("combat add", name="goblin", count=9999999), "60")
    refused(await gm.slash("hp", target="nanoc", amount=-10_000), "9,999")
    for stats in ("Level 99999999999999999999", "HP -3", "HP 0"):
        refused(await gm.slash("combat add", name="Blob", stats=stats), "9,999")
    refused(await ann.slash("character create", name="x" * 65), "64")
    refused(await ann.slash("character create", name="\u200b \u2800"), "visible")
    refused(await ann.slash("character create", name="Wordy", stats="@" * 6000), "4,000")


async def test_no_command_that_needs_a_server_is_offered_in_a_dm(ann):
    assert set(ann.member.user.available_commands()) <= {"forget"}
