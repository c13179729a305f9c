"""/cup seal and /cup rule, by the buttons that a group with another game presses."""

import hashlib
import json
import re

import pytest

from bot import limits
from bot.combat.types import Caller
from bot.request import RawRequest
from bot.service.tables import Origin
from bot.store.store import Place
from tests.cogs.club import refused

WOUNDS = "2d6: 2-5 dead, 6-8 loses a limb, 9-12 just winded"
FINGERPRINT = re.compile(r"\b[0-9a-f]{64}\b")


async def saves(player, *faces):
    for face in faces:
        shown = await player.click("Next save", rolls=[face])
    return shown


@pytest.fixture
async def ilse(club, gm, ann):
    """Ann's Ilse is under a cup of the fifth edition, at a table with a GM."""
    await gm.slash("gm claim")
    return await ann.slash("cup seal", name="Ilse", rule="5e")


async def test_one_command_seals_a_die_and_one_press_shows_it(club, ann, ben):
    (card,) = await ann.slash("cup seal", name="Ilse", rolls=[10])
    assert card.headline == "💀 **Ilse is down** · 50% to live" and card.image
    assert "`10 or less` ⚰️ dead · 50%" in card.text and "Anyone but Ann" in card.text
    assert card.buttons == ["Check vitals", "Last words", "Verify"]
    refused(await ann.click("Check vitals"), "Ilse is yours", "someone else")
    refused(await ben.click("Last words"), "Only Ilse's player")
    await ann.submit(await ann.click("Last words"), words="Tell the ferryman.")
    assert "has left last words" in club.last().text and "ferryman" not in club.public().text

    await ben.click("Check vitals")
    verdict = club.last()
    assert verdict.headline == "⚰️ **Ilse is dead**" and verdict.image
    assert "> Tell the ferryman." in verdict.text and "Ben lifts the cup: d20 (10)" in verdict.text
    assert [card.buttons for card in club.public()] == [[], ["Verify"]]
    grave = (await ben.slash("graveyard")).aside.text
    assert all(it in grave for it in ("Ilse", "played by Ann", "d20 = 10: dead", "ferryman"))


async def test_the_living_keep_their_last_words_and_get_no_grave(club, ann, ben):
    await ann.slash("cup seal", name="Ilse", rule=WOUNDS, modifier=2, rolls=[1, 3])
    assert "The roll is **2d6+2**" in club.last().text and "91.7% to live" in club.last().text
    await ann.submit(await ann.click("Last words"), words="Tell the ferryman.")
    shown = await ben.slash("checkvitals", say="Stay with me")
    assert "**Ben:** Stay with me" in shown.text
    assert club.last().headline == "🎲 **Ilse: loses a limb**"
    assert "2d6 (1, 3) +2 = 6" in club.last().text and "ferryman" not in club.public().text
    assert "Nobody has died" in (await ben.slash("graveyard")).aside.text


async def test_the_channel_remembers_its_rule_but_not_the_modifier(club, ann):
    await ann.slash("cup seal", name="Ilse", rule=WOUNDS, modifier=2, rolls=[1, 3])
    await club.restart()
    assert "**2d6**" in (await ann.slash("cup seal", name="Bo", rolls=[1, 1])).text
    elsewhere = ann.at(club.guild.create_text_channel("other"))
    assert "**d20**" in (await elsewhere.slash("cup seal", name="Bo", rolls=[1])).text


async def test_a_name_belongs_to_whoever_typed_it_unless_that_is_the_gm(club, gm, ann, ben):
    await gm.slash("gm claim")
    assert "Last words" not in (await gm.slash("cup seal", name="Guard", rolls=[5]))[0].buttons
    await gm.slash("cup seal", name="Ilse", player=ann.member, rolls=[5])
    await gm.slash("cup seal", name=f"<@{ann.id}>", rolls=[15])
    assert "**Ann is down**" in club.last().headline
    refused(await ann.slash("checkvitals", target="ilse"), "Ilse is yours")
    refused(await ann.slash("checkvitals", target="ann"), "Ann is yours")
    assert "Guard is dead" in (await ann.slash("checkvitals")).text
    assert [*await ben.suggestions("checkvitals", "target")] == ["Ilse", "Ann"]
    assert (await ben.slash("checkvitals")).aside.choices == ["Ilse", "Ann"]
    assert (await ben.slash("checkvitals", target="Isle")).aside.choices == ["Ilse", "Ann"]
    assert "Ilse is dead" in (await ben.pick("Ilse")).text


async def test_a_series_leaves_one_card_with_buttons_and_each_fingerprint(club, ilse, gm, ann):
    assert ilse[0].headline == "💀 **Ilse is down** · 59.5% to live unaided"
    assert ilse[0].buttons == [
        *("Next save", "Hit", "Critical hit"),
        *("Heal", "Stabilize", "Check vitals", "Last words"),
    ]
    await saves(ann, 12, 3)
    assert "**4.7%** dead · **95.3%** dying" in club.last().text
    await gm.click("Hit")
    await saves(gm, 15)
    *_, first, second, last = club.public()
    assert [it.headline for it in (first, second)] == [
        "🎲 **Ilse's save 1 is sealed**",
        "🎲 **Ilse's save 2 is sealed**",
    ]
    assert "So far: save, save, hit, save" in last.text
    assert [card.id for card in club.public() if card.buttons] == [last.id]
    assert len(set(FINGERPRINT.findall(club.public().text))) == 3


@pytest.mark.parametrize(
    ("faces", "button", "verdict", "buttons"),
    [
        ((1, 9), "Check vitals", "⚰️ **Ilse is dead**", ["Verify"]),
        ((1, 9, 20), "Heal", "⚰️ **Ilse was already dead**", ["Verify"]),
        ((1, 9), "Stabilize", "⚰️ **Ilse was already dead**", ["Verify"]),
        ((1,), "Heal", "❤️ **Ilse is healed in time**", ["Verify"]),
        ((1,), "Stabilize", "❤️ **Ilse is stable**", ["New cup", "Verify"]),
        ((10, 10, 10, 1, 1), "Check vitals", "❤️ **Ilse is stable**", ["New cup", "Verify"]),
        (
            (10, 1),
            "Check vitals",
            "🩸 **Ilse is still dying**, with 1 success and 2 failures",
            ["New cup", "Verify"],
        ),
    ],
)
async def test_how_a_series_ends(club, ilse, ann, ben, faces, button, verdict, buttons):
    await saves(ann, *faces)
    await ben.click(button)
    assert (club.last().headline, club.last().buttons) == (verdict, buttons)
    assert club.last().image
    assert ("Ilse" in (await ben.slash("graveyard")).aside.text) == ("dead" in verdict)


async def test_only_a_20_that_counts_lifts_the_cup_by_itself(club, ilse, ann):
    await saves(ann, 5, 20)
    assert club.last().headline == "❤️ **Ilse is back, with 1 HP**"
    assert "5 fails · 20 wakes them" in club.last().text
    await ann.slash("cup seal", name="Ilse", modifier=10)
    await saves(ann, 10, 10, 10, 20)
    assert club.last().headline.startswith("🎲 **Ilse's save 4 is sealed**")


async def test_play_goes_on_under_a_new_cup_from_the_counts_that_were_shown(club, ilse, ann, ben):
    await ann.submit(await ann.click("Last words"), words="Tell the ferryman.")
    await saves(ann, 10, 1)
    await ben.click("Check vitals")
    await ann.click("New cup")
    assert "They begin with 1 success and 2 failures" in club.last().text
    assert club.last().headline == "💀 **Ilse is down** · 32.5% to live unaided"
    await saves(ann, 9)
    await ben.click("Heal")
    assert "already dead" in club.last().text and "ferryman" in club.last().text


@pytest.mark.parametrize(("answer", "odds"), [("Keep the counts", 32.5), ("Start afresh", 59.5)])
async def test_sealing_a_name_that_is_still_dying_asks_about_its_counts(
    club, ilse, ann, ben, answer, odds
):
    await saves(ann, 10, 1)
    await ben.click("Check vitals")
    asked = await ann.slash("cup seal", name="ilse")
    await ann.click(answer, asked.aside)
    assert f"{odds}% to live" in club.last().headline


async def test_kept_counts_take_the_modifier_and_the_player_that_were_typed(
    club, ilse, gm, ann, ben
):
    await ann.submit(await ann.click("Last words"), words="Tell the ferryman.")
    await saves(ann, 10, 1)
    await ben.click("Check vitals")
    asked = await gm.slash("cup seal", name="Ilse", modifier=2, player=ben.member)
    await gm.click("Keep the counts", asked.aside)
    card = club.last()
    assert "1 success and 2 failures" in card.text and "Ben presses" in card.text
    # A 20 now, or else 8 to 19 and then 8 or more: 5% + 60% of 65%.
    assert "44% to live" in card.headline and "last words" not in card.text


@pytest.mark.parametrize("checked_before", [False, True])
@pytest.mark.parametrize("bare", [False, True])
async def test_with_no_gm_left_a_check_is_told_to_everyone(
    club, gm, ann, ben, bare, checked_before
):
    await gm.slash("gm claim")
    await gm.slash("gm options", vitals="gm")
    if bare:
        await ann.slash("cup seal", name="Ilse", rolls=[1])
    else:
        for player, name in ((ann, "Ilse"), (ben, "Bo")):
            await player.slash("character create", name=name, stats="Level 1; HP 5; dagger")
        await gm.slash("hp", target="Ilse", amount=-5, rolls=[1])
    if checked_before:
        await ben.slash("checkvitals")
    await gm.click("Erase", (await gm.slash("forget")).aside)
    assert "Ilse is dead" not in club.public().text
    await ben.slash("checkvitals")
    assert "Ilse is dead" in club.last().headline


async def test_a_table_from_a_book_keeps_its_sentences_and_says_if_none_kills(club, ann, ben):
    dying = "You are unconscious and dying. You have 1d5 rounds, unless a friend steps in."
    book = f"D10 RESULT 0-4 {dying} 5-9 You have died. Roll up a new character."
    await ann.slash("cup seal", name="Ripley", rule=book, rolls=[5])
    assert "50% to live" in club.last().headline and dying[:-1] in club.last().text
    assert "FROTH" not in (await ben.slash("combat status")).text
    await ben.click("Check vitals")
    assert "Ripley" in (await ben.slash("graveyard")).aside.text
    await ann.slash("cup seal", name="Bo", rule="d6: 1 eaten; 2+ spared", rolls=[1])
    assert "No outcome digs a grave" in club.last().text


@pytest.mark.parametrize("ending", [(), (20,)], ids=["checked", "by a 20"])
async def test_every_die_verifies_against_a_fingerprint_that_was_public(
    club, ilse, ann, ben, ending
):
    posted = []
    for face in (12, 3, 14, *ending):
        shown = await saves(ann, face)
        (new,) = set(FINGERPRINT.findall(shown.public.text)) - set(posted)
        posted.append(new)
    if not ending:
        assert "has not been revealed" in (await ben.click("Verify")).aside.text
        await club.restart()
        await ben.click("Check vitals")
    said = (await ben.click("Verify")).aside.text
    proofs = re.findall(r"'(\d+:[0-9a-f]{32})'", said)
    assert said.startswith("✅") and [int(it.split(":")[0]) for it in proofs] == [
        12,
        3,
        14,
        *ending,
    ]
    assert [hashlib.sha256(it.encode()).hexdigest() for it in proofs] == posted
    assert FINGERPRINT.findall(club.public().text) == posted


async def test_saves_are_for_the_player_and_the_gm_and_aid_for_the_rest(club, ilse, gm, ann, ben):
    for label in ("Next save", "Hit", "Critical hit"):
        refused(await ben.click(label), "Only Ilse's player or the GM")
    for label in ("Heal", "Stabilize", "Check vitals"):
        refused(await ann.click(label), "Ilse is yours")
    await gm.slash("cup seal", name="Guard")
    refused(await ben.click("Next save"), "Only Guard's player or the GM")
    await gm.click("Erase", (await gm.slash("forget")).aside)
    assert "save 1 is sealed" in (await saves(ben, 5)).text


async def test_a_second_click_seals_no_second_die(club, ilse, gm, ann):
    await saves(ann, 5)
    copy = (await ann.slash("combat status")).having("save 1 is sealed")
    await saves(gm, 15)
    refused(await ann.click("Next save", copy), "out of date")


async def test_status_finds_the_buttons_of_any_cup(club, ilse, gm, ann, ben):
    await ben.click("Stabilize")
    for name in "ABCDE":
        await gm.slash("cup seal", name=name)
    assert (await ann.slash("combat status")).aside.choices == ["Ilse", *"ABCDE"]
    await ann.click("New cup", (await ann.pick("Ilse")).aside)
    assert "no saves until they take damage" in club.last().text
    await gm.slash("combat status")
    await gm.click("Next save", (await gm.pick("A")).aside, rolls=[5])
    assert "A's save 1 is sealed" in club.last().headline


async def test_every_fingerprint_is_posted_after_a_kill(club, ilse, ann):
    card = club.last()
    origin = Origin(Place(club.guild.id, club.channel.id), Caller(ann.id), 0)
    # Each is committed and never shown, as if the bot had been killed at that moment.
    for after, face in enumerate((5, 15, 5)):
        club.dice.add(face)
        save = RawRequest.from_id(card.controls[0]["custom_id"]).request(after=after)
        await club.env.bot.dispatcher.tables.act(origin, save)
    await club.restart()
    await club.wait(1)
    assert len(set(FINGERPRINT.findall(club.public().text))) == 3
    assert "save 3 is sealed" in club.last().headline and "Next save" in club.last().buttons


async def test_a_fights_button_never_lifts_a_bare_cup_unasked(club, gm, ann, ben):
    await club.fight()
    await club.fell(die=11)
    await gm.click("End fight", await gm.panel())
    await gm.slash("cup seal", name="Guard", rolls=[1])
    asked = await ann.click("Check vitals", club.last("Award XP"))
    assert asked.aside.choices == ["Guard", "Nanoc"]


async def test_a_fights_log_tells_of_its_cups_once_they_are_lifted(club, gm, ann, ben):
    await club.fight()
    await ann.slash("cup seal", name="Mule", rule="5e", modifier=2)
    await gm.slash("combat end")
    await saves(ann, 7)
    await ben.click("Heal")
    log = (await ben.slash("combat log")).aside.files["fight.md"].decode()
    assert all(it in log for it in ("d20+2", "save 1 is sealed", "healed in time", "printf %s '7:"))


async def test_last_words_are_kept_though_a_save_comes_while_they_are_typed(club, ilse, gm, ann):
    await saves(gm, 15)
    form = await ann.click("Last words")
    await saves(gm, 5)
    await ann.submit(form, words="Wait for me.")
    assert "has left last words" in club.last().text


async def test_under_vitals_gm_the_gm_is_called_and_announces(club, ilse, gm, ann, ben):
    await gm.slash("gm options", vitals="gm")
    await saves(ann, 1, 1)
    await club.wait(10)
    await ben.click("Heal")
    assert club.last().pings == [gm.id] and "Ben tries to heal Ilse" in club.last().text
    assert club.last().buttons == ["Announce (GM)", "Read (GM)", "Last words", "Verify"]
    for label in ("Announce", "Read"):
        refused(await ben.click(label), "Only this table's GM")
    refused(await ben.slash("checkvitals"), "Wait for the GM")
    assert "already dead" in (await gm.click("Read")).aside.text
    assert "already dead" not in ben.screen.text
    await gm.click("Announce")
    assert club.last().headline == "⚰️ **Ilse was already dead**"


async def test_the_gm_peeks_in_private_and_undoes_a_save_or_a_reveal(club, ilse, gm, ann, ben):
    await saves(ann, 1, 2)
    assert "Ilse is dead" in (await gm.slash("gm peek")).aside.text
    await ben.click("Check vitals")
    await gm.undo()
    assert "Nobody has died" in (await ben.slash("graveyard")).aside.text
    assert "Ilse is dead" in (await gm.slash("gm peek")).aside.text
    await gm.undo()
    assert "~~" in club.public().having("save 2 is sealed**~~").headline
    assert "save 1 is sealed" in club.last().headline and "Next save" in club.last().buttons
    await saves(ann, 15)
    await ben.click("Check vitals")
    assert "1 success and 2 failures" in club.last().headline
    assert (await ben.click("Verify")).aside.text.startswith("✅")


@pytest.mark.parametrize("rolls", [[], [7]], ids=["5e", "uncertain"])
async def test_no_player_makes_themselves_gm_over_a_cup(club, ann, ben, rolls):
    await ann.slash("cup seal", name="Ilse", rule="uncertain" if rolls else "5e", rolls=rolls)
    for player in (ann, ben):
        refused(await player.slash("gm claim"), "holds secrets")
        refused(await player.slash("combat start"), "holds secrets")
        refused(await player.slash("gm peek"), "Only the GM")
        refused(await player.slash("undo"), "Only the GM")
    host = club.person("Host", manage_channels=True)
    await host.slash("gm claim")
    assert "Only you see this" in (await host.slash("gm peek")).aside.text


async def test_beside_a_fight_each_cup_is_lifted_by_its_own_rule(club, gm, ann, ben):
    await club.fight()
    await club.fell(die=11)
    await ben.slash("cup seal", name="Mule", rule=WOUNDS, rolls=[1, 2])
    assert "All attack" in club.last().buttons and "Mule" in club.tracker().text
    assert (await gm.slash("gm peek")).aside.choices == ["Mule", "Nanoc"]
    assert "Nanoc is alive" in (await gm.pick("Nanoc")).aside.text
    refused(await ben.slash("cup seal", name="nanoc"), "under the cup already")
    assert "Mule is dead" in (await ann.slash("checkvitals", target="mule")).text
    assert "Nanoc is alive" in (await gm.slash("checkvitals")).text

    files = (await ann.slash("combat log")).aside.files
    (lifted,) = [it for it in json.loads(files["fight.json"])["events"] if "proofs" in it]
    for proof in lifted["proofs"]:
        posted = hashlib.sha256(proof.encode()).hexdigest()
        for name in ("fight.md", "fight.html"):
            assert proof in files[name].decode() and posted in files[name].decode()
    assert [it[0] for it in lifted["proofs"]] == ["1", "2"]


async def test_forgetting_a_player_abandons_their_cup_and_blanks_their_grave(club, ilse, ann, ben):
    await ann.slash("cup seal", name="Bo", rule="d6: 1 dead, as Bo drowns; 2+ ok", rolls=[1])
    await ann.submit(await ann.click("Last words"), words="Tell the ferryman.")
    await ben.click("Check vitals")
    await saves(ann, 5)
    shown = await ann.click("Erase", (await ann.slash("forget")).aside)
    assert "A cup is abandoned" in shown.public.text
    assert not any("Next save" in card.buttons for card in club.public())
    refused(await ben.slash("checkvitals"), "Nobody is under the cup")
    assert "**Someone**" in (await ben.slash("graveyard")).aside.text
    stored = b"".join(it.read_bytes() for it in club.settings.deathcup_data_dir.glob("*.db*"))
    assert not re.search(rb"Ilse|ferryman|\bBo\b", stored) and b"Someone" in stored


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"name": " "}, "A name needs"),
        ({"name": "x" * 65}, "at most 64"),
        ({"name": "ILSE"}, "under the cup already"),
        ({"name": "Bo", "modifier": 10_000}, "The modifier must be"),
        ({"name": "Bo", "rule": "d20: 1-9 dead; 11+ alive"}, "10 has no outcome"),
        ({"name": "Bo", "rule": "1-10 dead, 11-20 alive"}, "starts with its dice"),
    ],
)
async def test_bad_input_gets_a_private_cause_and_seals_nothing(ilse, ben, options, said):
    refused(await ben.slash("cup seal", **options), said)


async def test_an_unknown_rule_is_a_question(ann):
    assert (await ann.slash("cup seal", name="Bo", rule="dnd")).aside.choices == ["uncertain", "5e"]
    assert "59.5%" in (await ann.pick("5e")).public.text


async def test_the_limits_on_cups_and_marks_and_the_largest_cards(club, ann, ben):
    longest = "; ".join(f"{n * 25 + 6}-{n * 25 + 30} {'*👹' * 31}x" for n in range(19))
    rule = f"6d100: {longest}; 481+ dead"
    await ann.slash("cup seal", name="_" * 63 + "👹", rule=rule, rolls=[100] * 6)
    await ben.click("Check vitals")
    assert (await ben.click("Verify")).aside.text.count("sha256sum") == limits.CUP_DICE

    await ann.slash("cup seal", name="Ilse", rule="5e")
    await saves(ann, *[10] * limits.MARKS)
    assert club.last().buttons[0] == "Heal"
    for number in range(limits.BARE_CUPS - 1):
        await ann.slash("cup seal", name=f"Guard {number}")
    refused(await ann.slash("cup seal", name="Bo"), "10 names")
    await ben.slash("checkvitals", target="Ilse")
    assert (await ben.click("Verify")).aside.text.count("sha256sum") == limits.MARKS


async def test_a_saved_rule_serves_the_whole_server_until_it_is_deleted(club, gm, ann):
    await gm.slash("gm claim")
    refused(await ann.slash("cup rule", name="Wounds", outcomes=WOUNDS), "Only this table's GM")
    saved = (await gm.slash("cup rule", name="Wounds", outcomes=WOUNDS)).aside.text
    assert "`2-5` ⚰️ dead · 27.8%" in saved and "digs a grave" in saved
    await club.restart()
    there = ann.at(club.guild.create_text_channel("other"))
    assert [*await there.suggestions("cup seal", "rule")] == ["uncertain", "5e", "Wounds"]
    assert (
        "loses a limb" in (await there.slash("cup seal", name="Bo", rule="wou", rolls=[3, 3])).text
    )

    assert (await ann.slash("cup rule", name="wounds")).aside.buttons == []
    gone = await gm.click("Delete", (await gm.slash("cup rule", name="wounds")).aside)
    assert "2d6: 2-5: dead" in gone.aside.text
    assert "no longer saved" in (await there.slash("cup seal", name="Cy")).aside.text
    assert "loses a limb" in (await club.ben.at(there.channel).click("Check vitals")).text


async def test_a_rule_is_replaced_only_by_its_author_or_a_manager_who_confirms(club, gm, ben):
    await gm.slash("gm claim")
    await gm.slash("cup rule", name="Wounds", outcomes=WOUNDS)
    refused(await gm.slash("cup rule", name="5E", outcomes=WOUNDS), "built in")
    old = (await gm.slash("cup rule", name="Wounds")).aside
    other = ben.at(club.guild.create_text_channel("other"))
    await other.slash("gm claim")
    refused(await other.slash("cup rule", name="wounds", outcomes=WOUNDS), "Another GM saved")
    asked = (await gm.slash("cup rule", name="wounds", outcomes="d6: 1-3 sore; 4+ fine")).aside
    assert "loses a limb" in asked.text
    assert "No outcome digs a grave" in (await gm.click("Replace", asked)).aside.text
    refused(await gm.click("Delete", old), "changed or deleted")


async def test_saved_rules_have_a_limit_and_go_with_their_author_or_server(club, gm):
    await gm.slash("gm claim")
    for number in range(limits.SAVED_RULES):
        await gm.slash("cup rule", name=f"Rule {number}", outcomes=WOUNDS)
    refused(await gm.slash("cup rule", name="More", outcomes=WOUNDS), "25 rules")
    await gm.click("Erase", (await gm.slash("forget")).aside)
    assert len(await gm.suggestions("cup rule", "name")) == 2

    host = club.person("Host", manage_guild=True)
    await gm.slash("gm claim")
    await gm.slash("cup rule", name="Wounds", outcomes=WOUNDS)
    await gm.slash("cup seal", name="Bo", rolls=[3])
    shown = await host.click("Erase", (await host.slash("forget", scope="server")).aside)
    assert "A cup is abandoned" in shown.public.text
    assert len(await gm.suggestions("cup rule", "name")) == 2


async def test_help_and_rules_tell_of_the_cup_for_any_game(club, ann):
    assert "`/cup seal`" in (await ann.slash("help")).aside.text
    assert "rule:5e" in (await ann.pick("The cup for any game")).aside.text
    assert "System Reference Document" in (await ann.slash("rules", topic="5e")).aside.text
    assert "digs a grave" in (await ann.slash("rules", topic="any game")).aside.text
    await ann.slash("cup seal", name="Ilse", rule="5e")
    assert "Under the cup: Ilse" in (await ann.slash("help")).aside.text
