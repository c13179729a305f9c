"""What comes up in real sessions: ambushes, loopholes, double clicks and a GM who looked away."""

import pytest

from tests.cogs.club import HIT, refused


async def test_the_gm_is_pinged_when_a_side_goes_down(club, gm, ann):
    await club.fight(enemies="goblin minion", first="players")
    await club.wait(minutes=2)
    over = (await ann.slash("attack", rolls=HIT["froth"])).having("No enemy is standing")
    assert over.content == f"<@{gm.id}> 🏆 **No enemy is standing**" and over.pings == [gm.id]
    assert "Waiting for Gwen to end the fight" in club.tracker().text


async def test_the_gm_is_pinged_to_announce_vitals(club, gm, ann):
    await club.gather(first="players")
    # With a turn to follow, the GM has nothing else to be pinged for.
    await club.person("Cat").slash("join", character="fighter")
    await gm.slash("combat begin")
    await gm.slash("gm options", vitals="gm")
    await club.fell("Mira", die=15)
    await club.wait(minutes=2)
    shown = await ann.slash("checkvitals")
    (waiting,) = [card for card in shown if "Announce" in card.buttons]
    assert gm.id in waiting.pings and "GM, announce whether Mira lives" in waiting.text


async def test_a_gm_who_aims_at_a_character_is_asked_who_attacks(club, gm):
    await club.fight(enemies="goblin", first="players")
    await gm.slash("combat add", name="Ogre", hidden=True)
    picker = (await gm.slash("attack", target="mira")).aside
    assert picker.choices == ["Goblin", "Ogre", "Nanoc"]
    assert "Ogre appears" in (await gm.pick("Ogre", picker)).public.text


async def test_a_breath_on_the_party_takes_only_clicks(club, gm):
    await club.fight(enemies="goblin")
    await gm.pick("Goblin", await gm.panel())
    shown = await gm.pick("The whole party")
    assert "**Nanoc** 11/11, **Mira** 11/11 ← Goblin" in shown.public.text


async def test_an_enemys_weapon_is_not_left_behind_a_public_reply(club, gm):
    await club.fight(enemies="goblin")
    shown = await gm.slash("attack", actor="goblin", target="mira", weapon="short sword")
    assert shown.result.ephemeral and not shown.having("**Mira** 11/11 ←").answers_a_command


async def test_a_wound_shows_the_attacks_behind_it(club, gm):
    await club.fight()
    await gm.slash("hp", target="nanoc", amount=-4, blow=True)
    shown = await gm.slash("attack", actor="goblin 2", target="nanoc")
    assert "Goblin 2" in shown.having("lose 4 HP").text


async def test_skipping_a_prompt_or_shedding_a_condition_is_said_aloud(club, gm, ben):
    await club.fight()
    await gm.slash("condition add", target="mira", name="Cursed")
    assert "Mira's player removes Cursed" in (await ben.slash("condition remove")).public.text
    await gm.slash("attack", actor="goblin 1", target="mira")
    assert "leaves their seat without answering" in (await ben.slash("leave")).public.text


async def test_a_stranger_heals_nobody(club):
    await club.fight()
    refused(await club.person("Sam").slash("hp", target="mira", amount=5), "/join")


@pytest.mark.parametrize("typed", ["Stunned (Severe)", "Stunned (−5)", "Stunned (severe, - 5)"])
async def test_a_conditions_severity_is_read_from_its_brackets(club, gm, typed):
    await club.fight()
    shown = await gm.slash("condition add", target="mira", name=typed)
    assert "Mira gains Stunned (Severe, -5)" in shown.text


async def test_a_bonus_is_not_taken_for_a_penalty(club, gm):
    await club.fight()
    assert (
        "Blessed (+1)" in (await gm.slash("condition add", target="mira", name="Blessed +1")).text
    )
    assert (await gm.slash("condition add", target="nanoc", name="Blessed")).aside.choices == [
        "+1",
        "+3",
        "+5",
    ]


async def test_the_gm_checks_the_whole_party_after_the_fight(club, gm):
    await club.fight()
    await club.fell("Nanoc", die=20)
    await club.fell("Mira", die=1)
    await gm.slash("combat end")
    refused(await gm.slash("gm rest"), "/checkvitals")
    shown = await gm.slash("checkvitals", target="party")
    assert "Nanoc is alive" in shown.text and "Mira is dead" in shown.text


async def test_a_confirmation_deletes_only_what_it_named(club, gm, ann):
    for name in ("Gob", "Gob King"):
        await gm.slash("bestiary save", name=name, stats="Level 1")
    first, second = [(await gm.slash("bestiary delete", name="gob")).aside for _ in range(2)]
    await gm.click("Delete", first)
    refused(await gm.click("Delete", second), "already gone")

    await ann.slash("character create", name="Old")
    first, second = [(await ann.slash("character delete")).aside for _ in range(2)]
    await ann.click("Delete", first)
    await ann.slash("character create", name="Beloved")
    refused(await ann.click("Delete", second), "no longer here")


async def test_a_weapon_picked_from_an_older_list_is_the_one_named(club, ann):
    await club.fight(first="players")
    await ann.slash("character edit", add="mace")
    older = await ann.more()
    await ann.slash("character wield", weapon="mace")
    assert "wields dagger" in (await ann.pick("dagger", older)).public.text


async def test_every_one_of_thirty_traits_can_be_picked(club, gm, ann):
    await club.fight(first="players")
    traits = "; ".join(f"Knack {chr(97 + n // 6)}{chr(97 + n % 6)} (+1)" for n in range(30))
    await ann.slash("character edit", stats=traits)
    picker = (await ann.click("More traits", await ann.more())).aside
    last = (await ann.pages(picker))[-1]
    assert "will roll with Knack ef" in (await ann.pick("Knack ef", last)).public.text


async def test_a_tracker_too_old_to_edit_does_not_stay_pinned(club, gm):
    await club.fight()
    club.env.inject_error(
        "PATCH", f"/channels/*/messages/{club.tracker().id}", status=400, code=30046
    )
    await gm.slash("combat end")
    assert not [card for card in club.public() if card.pinned]


async def test_a_card_that_cannot_be_edited_is_posted_anew(club, gm, ben):
    await club.fight()
    old = (await gm.slash("attack", actor="goblin 1", target="mira")).having("← Goblin 1")
    await club.wait(minutes=61)
    club.env.inject_error("PATCH", f"/channels/*/messages/{old.id}", status=400, code=30046)
    new = (await gm.slash("hp", target="mira", amount=-1)).having("← Goblin 1")
    assert new.id != old.id and "10/11" in new.text
    assert (await ben.click("Dodge", new, rolls=[15])).having("Mira dodges").id == new.id


async def test_erasing_a_server_takes_its_pins_and_buttons_down(club):
    await club.fight()
    await club.restart()
    admin = club.person("Admin", manage_guild=True)
    await admin.click("Erase", (await admin.slash("forget", scope="server")).aside)
    assert not [card for card in club.public() if card.pinned or card.controls]


async def test_a_deleted_channel_with_no_characters_leaves_nothing(club, gm):
    await gm.slash("combat start")
    club.env.backend.delete_channel(club.channel.id)
    await club.env.settle()
    assert await club.env.bot.dispatcher.tables.store.channels(club.guild.id) == []


async def test_an_unreadable_board_costs_only_a_repost(club, gm):
    await club.fight()
    journal = club.env.bot.dispatcher.tables.store.journal
    journal.note_posted(club.channel.id, b'{"posts": 7}')
    await journal.save_posted()
    await club.restart()
    assert len([card for card in club.public() if "All attack" in card.buttons]) == 1
    assert "Round 1" in club.tracker().text
