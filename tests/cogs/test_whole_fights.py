"""Whole fights, typed and clicked, with restarts in the middle."""

import hashlib
import re

from tests.cogs.club import DODGE, HIT, MISS, fingerprint, refused


async def assert_proves(person, verdict, posted, die):
    shown = (await person.click("Verify", verdict)).aside
    proof = re.search(r"\b(\d+):[0-9a-f]{32}\b", shown.text)
    assert int(proof[1]) == die
    assert hashlib.sha256(proof[0].encode()).hexdigest() == posted


async def test_a_fight_by_slash_commands_outlives_two_restarts(club, gm, ann, ben, ruleset):
    await club.fight(ruleset, "2 goblins")
    await gm.slash("gm options", wound_choice="never")
    await gm.slash("hp", target="nanoc", amount=-9)
    await club.wait(minutes=2)
    attacked = await gm.slash("attack", actor="goblin 1", target="nanoc")
    assert attacked.having("**Nanoc** 2/11 ← Goblin 1").pings == [ann.id]

    await club.restart()
    failure, hp, chance = {"froth": ([8], -2, 40), "dt": ([4, 5], 0, 50)}[ruleset]
    fall = await ann.slash("dodge", rolls=[*failure, 17])
    under_cup = fall.having("Nanoc is down")
    assert f"{chance}%" in under_cup.text and under_cup.buttons[0] == "Check vitals"
    await gm.slash("combat next")

    await club.restart()
    assert "d20 (17)" in (await gm.slash("gm peek")).aside.text
    reveal = await ben.slash("checkvitals")
    assert f"= {17 + hp}" in reveal.having("Nanoc is alive").text
    await assert_proves(ann, reveal.having("Nanoc is alive"), fingerprint(under_cup), 17)

    await gm.slash("combat next")
    assert (
        "Mira hits Goblin 2"
        in (await ben.slash("attack", target="goblin 2", rolls=HIT[ruleset])).text
    )
    assert "back on their feet" in (await ben.slash("hp", target="nanoc", amount=5)).public.text
    assert "The fight is over" in (await gm.slash("combat end")).public.text


async def test_one_round_against_three_goblins_takes_one_typed_command(club, gm, ann, ben, ruleset):
    await gm.slash("combat start", ruleset=ruleset, enemies="3 goblins")
    for player, hero in ((ann, "Fighter"), (ben, "Ranger")):
        await player.pick(hero, (await player.click("Join")).aside)
    await gm.click("Begin")
    await gm.click("All attack")
    # An enemy rolls only under FROTH.
    the_rest = [2] if ruleset == "froth" else []
    await ann.click("Dodge", club.last(), rolls=[*DODGE[ruleset], *the_rest])
    await ben.click("Dodge", club.last(), rolls=DODGE[ruleset])
    assert "Fighter hits Goblin 1" in (await ann.pick("Goblin 1", rolls=HIT[ruleset])).public.text
    assert "Round 2" in (await ben.pick("Goblin 2", rolls=MISS[ruleset])).public.text
    assert "The fight is over" in (await gm.click("End fight", await gm.panel())).public.text
    assert not any(card.pinned for card in club.public())
    assert [card.buttons for card in club.public() if card.controls] == [
        {"froth": ["Award XP", "New fight"], "dt": ["Award XP", "Use", "New fight"]}[ruleset]
    ]


async def test_a_fall_and_its_reveal_need_no_second_command(club, gm, ann, ben, ruleset):
    await gm.slash("combat start", ruleset=ruleset)
    await ann.click("Join")
    await ann.submit(await ann.click("Make my own"), name="Nanoc", stats="HP 2; dagger")
    await ben.click("Join")
    await ben.pick("Fighter")
    await gm.submit(await gm.click("Add enemy"))
    await gm.pick("Goblin")
    await gm.click("Begin")
    await gm.pick("Goblin", await gm.panel())
    await gm.pick("Nanoc")
    if ruleset == "froth":
        await ann.click("Don't dodge", rolls=[10])
        fall = await ann.click("Lose HP", rolls=[15])
    else:
        fall = await ann.click("Don't dodge", rolls=[15])
    reveal = await ben.click("Check vitals")
    assert "Nanoc is alive" in reveal.public.text
    await assert_proves(ben, reveal.having("Nanoc is alive"), fingerprint(fall), 15)
    severities = (await gm.click("Give Condition")).aside
    assert severities.choices == ["Mild", "Moderate", "Severe", "None"]
    assert "Moderate" in (await gm.pick("Moderate", severities)).public.text
    recap = (await gm.click("End fight", await gm.panel())).having("The fight is over")
    assert re.search(r"Nanoc.*: 2 → (0|-\d+) HP · Moderate scar · 💤 unconscious", recap.text)


async def test_old_buttons_pickers_and_forms_work_after_a_restart(club, gm, ann, ben):
    await gm.slash("combat start", enemies="goblin")
    picker = (await ann.click("Join")).aside
    await ben.click("Join")
    form = await ben.click("Make my own")
    await club.restart()
    assert "Fighter" in (await ann.pick("Fighter", picker)).public.text
    assert "Mira" in (await ben.submit(form, name="Mira")).public.text
    await gm.click("Begin")
    choice = (await gm.click("All attack")).having("← Goblin")
    await club.restart()
    answered = await gm.click("Dodge", choice, rolls=[15])
    assert answered.having("dodges Goblin").id == choice.id
    assert "Fighter's turn" in club.tracker().text


async def test_an_attack_card_has_the_outcome_first_and_the_working_under_it(club, ann):
    await club.fight(first="players")
    card = (await ann.slash("attack", target="goblin 2", rolls=[12])).having("hits")
    outcome, working = card.headline, card.body.splitlines()[0]
    assert outcome.startswith("**Nanoc hits Goblin 2 for 6**")
    assert working == (
        "-# d20 (12) +1 Level +1 long sword +1 Swordmaster = 15 vs 12 · Effect 3 + Base DMG 3"
    )


async def test_victory_offers_the_end_and_the_recap_tallies_the_fight(club, gm, ann):
    await club.fight(enemies="goblin", first="players")
    await club.fell("Mira", die=3, hp=-2)
    won = await ann.slash("attack", rolls=[19])
    assert "End fight" in won.having("No enemy is standing").buttons
    recap = (await gm.click("End fight")).having("The fight is over").text
    assert "**Nanoc** dealt 13, took 0" in recap
    assert "**Mira** dealt 0, took 13: 11 → -2 HP · 💀 under the cup" in recap
    assert "Mira is dead" in (await ann.click("Check vitals")).public.text
    assert "revives Mira" in (await gm.slash("gm revive")).public.text


async def test_a_wipe_offers_to_check_everyone(club, gm, ann):
    await club.fight()
    wipe = await gm.slash("hp", target="party", amount=-11, rolls=[10, 11])
    assert wipe.having("No character is standing").buttons == ["End fight", "Check all", "GM"]
    refused(await ann.click("Check all"), "GM")
    checked = (await gm.click("Check all")).public.text
    assert "Nanoc is dead" in checked and "Mira is alive" in checked
