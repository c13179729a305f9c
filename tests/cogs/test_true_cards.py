"""What a card says is so, and it says what a reader would otherwise have to guess."""

import hashlib
import re

from tests.cogs.club import HIT, fingerprint, refused


async def test_an_enemys_armor_is_named_when_it_soaks(club, gm, ann):
    await club.fight("dt", "goblin", first="players")
    await gm.slash("combat edit", add="plate AC 2")
    assert "Goblin's armor soaks 2" in (await ann.slash("attack", rolls=HIT["dt"])).public.text


async def test_a_nonlethal_takedown_shows_no_skull(club, gm):
    await club.fight()
    said = (await gm.slash("hp", target="goblin 1", amount=-99, nonlethal=True)).public.text
    assert "Goblin 1 is knocked unconscious" in said and "☠️" not in said


async def test_the_falls_card_says_nothing_of_a_seal_after_the_reveal(club, gm):
    await club.fight()
    fall = (await club.fell(die=17)).having("Nanoc is down")
    posted = fingerprint(fall)
    assert "Nobody knows" in fall.text
    await gm.slash("checkvitals")
    after = club.public().having("Nanoc is down").text
    assert posted in after and not re.search("sealed|Nobody knows", after)


async def test_at_no_chance_the_card_says_that_there_is_no_hope(club):
    await club.fight()
    assert "no hope" in (await club.fell(die=20, hp=-10)).having("is down").text


async def test_verify_explains_the_seal_and_then_checks_it(club, gm, ben):
    await club.fight()
    posted = fingerprint(await club.fell(die=4))
    sealed = (await ben.click("Verify")).aside.text
    assert "has not been revealed" in sealed and "4" not in sealed
    await gm.slash("checkvitals")
    checked = (await ben.click("Verify")).aside.text
    proof = re.search(r"4:[0-9a-f]{32}", checked)[0]
    assert "never changed" in checked and hashlib.sha256(proof.encode()).hexdigest() == posted


async def test_last_words_come_with_the_verdict_and_stay_in_the_graveyard(club, gm, ann, ben):
    await club.fight()
    assert "Nobody has died" in (await ben.slash("graveyard")).aside.text
    await club.fell(die=4)
    refused(await ben.click("Last words"), "Only Nanoc's player")
    left = await ann.submit(await ann.click("Last words"), words="Tell *Mum*")
    assert "has left last words" in left.public.text and "Mum" not in ben.screen.text
    verdict = (await gm.slash("checkvitals")).having("is dead").text
    assert verdict.startswith("⚰️ **Nanoc is dead**\n> Tell \\*Mum\\*")
    assert "rolled 4 at 0 HP\n> Tell \\*Mum" in (await ben.slash("graveyard")).aside.text


async def test_a_wound_is_named_in_a_form_that_a_refusal_does_not_lose(club, gm, ann):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Dodge", rolls=[8])
    await ann.submit(await ann.click("Name the wound", await ann.more()), name="\u200b")
    named = await ann.submit(await ann.click("Edit and try again"), name="Split lip")
    assert "Split lip (Mild, -1) in place of 4 HP" in named.public.text


async def test_always_do_this_answers_and_keeps_the_answer(club, gm, ann):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    shown = await ann.pick("Dodge the worst, and take the rest", await ann.more(), rolls=[15])
    assert "Nanoc dodges" in shown.public.text and "Dodge: always" in shown.public.text


async def test_a_players_secret_instinct_check_is_private(club, ann):
    await club.fight()
    shown = await ann.slash("instinct", difficulty=15, secret=True, rolls=[2])
    assert "fails the Instinct Check" in shown.aside.text


async def test_a_public_call_is_not_answered_in_secret(club, gm, ann):
    await club.fight()
    await gm.slash("instinct", difficulty=15)
    refused(await ann.slash("instinct", secret=True), "Leave out secret")


async def test_a_rest_says_whom_it_skipped_and_what_stays(club, gm):
    await club.gather()
    await club.fell(die=9)
    await gm.slash("condition add", target="mira", name="Limp")
    said = (await gm.slash("gm rest")).public.text
    assert "Nanoc is under the cup" in said and "Still on Mira: Limp" in said


async def test_odds_heed_a_weapon_while_an_attack_waits_and_total_a_dodge(club, gm, ann):
    await club.fight(enemies="goblin")
    await gm.slash("attack", actor="goblin", target="nanoc")
    assert "attacks Goblin with dagger" in (await ann.slash("odds", weapon="dagger")).aside.text
    assert "**55%** to dodge" in (await ann.slash("odds")).aside.text


async def test_the_choice_of_a_behavior_says_how_long_it_lasts(club, gm, ann):
    await club.fight()
    await gm.slash("instinct", difficulty=18, target="nanoc")
    assert "end of their next turn" in (await ann.click("Roll", rolls=[2])).public.text
    assert "rooted to the spot (Freeze)" in (await ann.click("Freeze")).public.text


async def test_clear_fear_and_give_condition_outlast_the_next_start(club, gm, ben):
    await club.fight()
    await gm.slash("instinct", difficulty=18, target="mira")
    await ben.click("Roll", rolls=[2])
    await club.fell(die=17)
    await gm.slash("checkvitals")
    await gm.slash("combat end")
    await gm.slash("combat start")
    assert "Troubled ends for Mira" in (await gm.click("Clear fear")).public.text
    await gm.click("Give Condition")
    assert "Mild scar" in (await gm.pick("Mild")).public.text
