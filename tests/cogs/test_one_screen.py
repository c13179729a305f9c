"""A player who sees only the bot's last public message can play a whole fight from it."""

import random

import pytest

from benchmarks.presses import Seeded, first_round
from bot.rulesets import catalog
from tests.cogs.club import DODGE, HIT, MISS, open_club, refused
from tests.lengths import long

OPTIONS = [
    {},
    long({"turn_order": "free"}),
    long({"enemy_turn": "auto"}),
    long({"enemy_turn": "auto", "turn_order": "free"}),
    long({"vitals": "gm", "free_dodges": "unlimited"}),
]
# Each of these leaves the fight where it was.
IDLE = {"More", "GM", "Join", "Read", "Pick who is caught"}
THE_GMS = ("Begin", "All attack", "Next", "End fight", "Check all", "Announce", "Nobody else")
THE_GMS += ("Damage", "Heal (", "Condition", "Story")


async def seat_four(club, ruleset, enemies, **start):
    await club.gm.slash("combat start", ruleset=ruleset, enemies=enemies, **start)
    players = [club.person(f"Player {n}") for n in range(4)]
    for player, hero in zip(players, catalog.ready_mades(ruleset), strict=False):
        await player.slash("join", character=hero.name)
    return players


async def press(club, players, card, label, pick):
    """Have someone for whom it works press a button, and answer the pickers that follow."""
    people = [club.gm] if label.startswith(THE_GMS) else [*pick.sample(players, 4), club.gm]
    for person in people:
        shown = await person.click(label, card)
        while not shown.public and (asking := [it for it in shown.private if it.controls]):
            if choices := asking[0].choices:
                shown = await person.pick(pick.choice(choices), asking[0])
            else:
                shown = await person.click(pick.choice(asking[0].buttons), asking[0])
        if not shown.private:
            return
    raise AssertionError(f"{label} works for nobody on {card}: {shown}")


@pytest.mark.parametrize("options", OPTIONS, ids=lambda it: "-".join(it.values()) or "default")
async def test_a_whole_fight_is_played_from_the_last_message(tmp_path, ruleset, options):
    pick = random.Random(f"{ruleset} {options}")
    async with open_club(tmp_path, Seeded(random.Random(pick.random()))) as club:
        players = await seat_four(club, ruleset, "3 goblins, 2 wolves")
        if options:
            await club.gm.slash("gm options", **options)
        for _ in range(400):
            card = club.last()
            if "The fight is over" in card.headline:
                break
            labels = [label for label in card.buttons if label not in IDLE]
            assert labels, card
            await press(club, players, card, pick.choice(labels[:1] * 3 + labels), pick)
            if pick.random() < 0.2:
                await club.wait(minutes=2)
        assert "The fight is over" in club.last().headline
        said = club.public().text
        assert not [word for word in ("Done.", "Continued", "No longer", "pinned") if word in said]
        assert not [card for card in club.gm.screen.private if "Done." in card.text]


@pytest.mark.parametrize("minutes", [0, 2], ids=["present", "pinged"])
async def test_a_round_of_four_against_six_leaves_five_messages(tmp_path, ruleset, minutes):
    async with open_club(tmp_path, Seeded(random.Random(1))) as club:
        await club.gm.slash("combat start", ruleset=ruleset, enemies="6 goblins")
        players = [club.person(f"Player {n}") for n in range(4)]
        for player in players:
            await player.slash("character create", name=player.member.name, stats="HP 99; dagger")
        await club.gm.click("Begin")
        first, pick = club.last().id, random.Random(1)
        while "Round 2" not in (card := club.last()).headline:
            await club.wait(minutes)
            await press(club, players, card, card.buttons[0], pick)
        assert len([it for it in club.public() if first <= it.id < card.id]) == 5


async def test_one_card_asks_the_whole_party_and_a_button_acts_for_its_presser(club, gm, ann, ben):
    await club.fight(enemies="3 goblins, ork")
    await club.wait(minutes=2)
    await gm.click("All attack")
    card = club.last()
    assert card.content == f"<@{ann.id}> <@{ben.id}> 👹 **Round 1 · the enemies attack**"
    assert sorted(card.pings) == [ann.id, ben.id]
    assert "**Nanoc** 11/11 ← 2 Goblins (Difficulty 12, DMG 2)" in card.text
    assert card.buttons == ["Dodge", "Full Defense", "Don't dodge", "More", "GM"]

    await ben.click("Dodge", card, rolls=[19, 2])
    assert (
        "**Mira takes no damage**" in club.last().text and "Mira** 11/11 ←" not in club.last().text
    )
    await ann.click("Dodge", rolls=[19, 2])
    (answered,) = [it for it in club.public() if "the enemies" in it.headline]
    assert answered.id == card.id and "**Nanoc takes no damage**" in answered.text
    assert not answered.controls and "Nanoc's turn" in club.last().headline


async def test_someone_with_two_characters_is_told_which_is_up(club, gm, ann):
    await club.gather(enemies="3 goblins")
    await ann.slash("character create", name="Kull", stats="Level 1; mace")
    await gm.click("Begin")
    await gm.click("All attack")
    card = club.last()
    assert "Ann answers for **Nanoc** first" in card.text
    assert "Nanoc dodges" in (await ann.click("Dodge", card, rolls=DODGE["froth"])).text
    assert "Kull dodges" in (await ann.click("Dodge", rolls=DODGE["froth"])).text


async def test_the_gm_is_asked_whom_a_shared_button_answers_for(club, gm):
    await club.fight(enemies="2 goblins")
    await gm.click("All attack")
    picker = (await gm.click("Dodge")).aside
    assert picker.choices == ["Nanoc", "Mira"]
    assert "Mira dodges" in (await gm.pick("Mira", picker, rolls=DODGE["froth"])).public.text


async def test_the_likely_attack_is_on_the_last_target_or_else_the_most_hurt(club, gm, ann, ben):
    await club.fight(enemies="3 goblins", first="players")
    await gm.slash("hp", target="goblin 3", amount=-6)
    assert club.last("GM").buttons[0] == "Attack Goblin 3 · 55%"
    assert "Goblins ×3, one badly hurt" in club.last("GM").text
    await ann.pick("Goblin 2", rolls=MISS["froth"])
    assert "Mira hits Goblin 3" in (await ben.click("Attack", rolls=[12])).text
    await gm.click("Next", await gm.panel())
    assert club.last().buttons[0] == "Attack Goblin 2 · 55%"


async def test_a_verdict_comes_before_the_turn_that_follows(club, gm, ann, ben, ruleset):
    await club.fight(ruleset, first="players")
    await club.fell(die=3)
    await ben.click("Check vitals", club.last())
    *_, kneeling, verdict, turn = club.public()
    assert "kneels" in kneeling.headline and verdict.headline == "⚰️ **Nanoc is dead**"
    assert verdict.buttons == ["New character", "Verify"] and "All attack" in turn.buttons


async def test_a_fall_in_the_enemies_turn_leaves_the_waiting_dodge_last(club, gm, ann, ben):
    await club.gather("dt", "2 goblins")
    await gm.slash("hp", target="nanoc", amount=-10)
    await gm.click("Begin")
    await gm.click("All attack")
    await ann.click("Don't dodge", rolls=[12])
    *_, cause, cup, waiting = club.public()
    assert "Nanoc takes" in cause.text and "Nanoc is down" in cup.headline
    assert "**Mira** 11/11 ←" in waiting.text and waiting.buttons[0] == "Dodge"
    refused(await ben.click("Check vitals", cup), "waiting for Mira to answer attacks")


async def test_talk_sits_below_the_card_until_it_would_leave_the_screen(club, gm, ann, ben):
    await club.fight(first="players")
    turn = club.last()
    await ben.slash("say", text="Go on!")
    assert [card.id for card in club.public()][-2] == turn.id
    await ben.slash("say", text="Hit it! " * 37)
    await ben.slash("say", text="Harder! " * 37)
    moved = club.last("GM")
    assert moved.id != turn.id and moved.text == turn.text and not moved.pings
    assert turn.id not in [card.id for card in club.public()]
    assert "Nanoc hits" in (await ann.click("Attack", moved, rolls=HIT["froth"])).text


async def test_the_gms_panel_has_surrender_while_the_enemies_act_by_themselves(club, gm, ann):
    await club.gather()
    await gm.slash("gm options", enemy_turn="auto")
    await gm.slash("combat add", name="ork", hidden=True)
    await gm.click("Begin")
    refused(await ann.click("GM"), "Only this table's GM")
    panel = await gm.panel()
    assert "**Hidden:** Ork" in panel.text and "Ambush" in panel.buttons
    await gm.click("Surrender or flee", panel)
    await gm.pick("Goblin 1")
    assert "Goblin 1 surrenders" in (await gm.pick("Surrender")).public.text
    assert "Dodge" in club.last().buttons and "Ork" not in club.public().text


async def test_a_lone_boss_uses_an_ability_from_the_gms_panel(club, gm):
    await club.gather(enemies="")
    await gm.slash("combat add", name="Lich", stats="Level 3; Wail (all enemies, damage 2)")
    await gm.click("Begin")
    await gm.click("Use an ability", await gm.panel())
    await gm.pick("Wail")
    assert "**Nanoc** 11/11, **Mira** 11/11 ← Lich with Wail" in club.last().text


async def test_an_obstacle_has_its_own_words_and_buttons(club, gm, ann):
    await club.gather(enemies="")
    await gm.slash("combat add", name="Locked gate", stats="HP 1; obstacle")
    await gm.click("Begin")
    card = club.last()
    assert "**In the way:** Locked gate" in card.text and "Enemies" not in card.text
    assert card.buttons[0] == "Overcome" and "Full Defense" not in (await ann.more()).buttons
    await ann.click("Overcome", card, rolls=[19])
    assert "The way is clear" in club.last().headline
    assert "1 obstacle overcome" in (await gm.click("End fight")).text


async def test_the_recap_adds_up_and_its_buttons_go_with_the_next_fight(club, gm, ann):
    await club.gather()
    await gm.slash("hp", target="nanoc", amount=-2)
    await gm.click("Begin")
    for amount in (-6, 4):
        await gm.slash("hp", target="nanoc", amount=amount)
    await gm.slash("hp", target="mira", amount=-3, blow=True)
    await gm.click("Take Condition")
    await gm.click("End fight", await gm.panel())
    recap = club.last()
    assert "**Nanoc** dealt 0, took 6, healed 4: 9 → 7 HP" in recap.text
    assert "**Mira** dealt 0, took 0: 11 HP · Mild wound" in recap.text
    await gm.click("New fight", recap)
    assert not club.public().having("The fight is over").controls


async def test_those_still_awaited_stay_mentioned_and_are_not_pinged_again(club, gm, ann, ben):
    await club.fight(enemies="2 goblins")
    await club.wait(minutes=2)
    await gm.click("All attack")
    await ann.slash("dodge", rolls=DODGE["froth"])
    assert club.last().content.startswith(f"<@{ben.id}> 👹") and not club.last().pings


async def test_shared_buttons_keep_their_places_while_others_answer(club, gm, ann):
    await club.fight(enemies="3 goblins")
    await gm.click("All attack")
    await ann.pick("Goblin 1", await ann.more(), rolls=DODGE["froth"])
    assert club.last().buttons[:3] == ["Dodge", "Full Defense", "Don't dodge"]


async def test_three_falls_in_one_enemies_turn_leave_its_story_in_one_piece(club, gm):
    await gm.slash("combat start", ruleset="dt", enemies="4 goblins")
    players = [club.person(f"Player {n}") for n in range(4)]
    for player, hp in zip(players, (1, 1, 1, 99), strict=True):
        await player.slash("character create", name=player.member.name, stats=f"HP {hp}")
    await gm.click("Begin")
    first = club.last().id
    await gm.click("All attack")
    for player in players[:3]:
        await player.click("Don't dodge", rolls=[9])
    story, *cups, waiting = [card for card in club.public() if card.id >= first]
    assert all(
        f"Player {n}" in story.text and f"Player {n} is down" in cups[n].text for n in range(3)
    )
    assert len(cups) == 3 and "**Player 3** 99/99 ←" in waiting.text


async def fall_with_mira_still_to_answer(club):
    """Have Nanoc fall in the enemies' turn, and return the id of that turn's first message."""
    await club.gather("dt", "2 goblins")
    await club.gm.slash("hp", target="nanoc", amount=-10)
    await club.gm.click("Begin")
    await club.gm.click("All attack")
    first = club.last().id
    await club.ann.click("Don't dodge", rolls=[12])
    return first


@pytest.mark.parametrize("minutes", [0, 2], ids=["present", "pinged"])
async def test_what_follows_a_fall_joins_the_first_part_when_the_turn_ends(club, ben, minutes):
    first = await fall_with_mira_still_to_answer(club)
    await club.wait(minutes)
    await ben.click("Dodge", rolls=DODGE["dt"])
    story, cup, turn = [card for card in club.public() if card.id >= first]
    assert story.text.index("Nanoc takes") < story.text.index("Mira dodges")
    assert "Nanoc is down" in cup.headline and "Mira's turn" in turn.headline


async def test_a_story_stays_in_two_parts_once_something_else_has_been_told(club, gm, ben):
    first = await fall_with_mira_still_to_answer(club)
    await gm.slash("hp", target="mira", amount=-1)
    await ben.click("Dodge", rolls=DODGE["dt"])
    story, _, rest, loss, _ = [card for card in club.public() if card.id >= first]
    assert "Mira" not in story.text and "10/11" in loss.text and "Mira dodges" in rest.text


@pytest.mark.parametrize("seed", [15, 45, long(59)])
async def test_a_round_with_two_falls_leaves_at_most_six_messages(seed):
    *_, messages = await first_round(seed, kept=False, seconds=5)
    assert messages in (5, 6)


async def test_a_fall_on_ones_own_turn_is_told_with_its_cause_on_the_cups_card(club, gm, ann):
    await club.gather(first="players")
    await gm.slash("hp", target="nanoc", amount=-10)
    await gm.click("Begin")
    first = club.last().id
    await ann.click("Attack", rolls=[1])
    await ann.click("Lose HP", rolls=[12])
    cup, turn = [card for card in club.public() if card.id >= first]
    assert "Nanoc is down" in cup.headline and "counters Nanoc" in cup.body and cup.image
    assert "dealt" not in cup.body and "Mira's turn" in turn.headline
    await gm.undo()
    assert "Lose HP (8)" in club.last().buttons and "counters Nanoc" in club.public().text


async def test_a_fall_in_the_enemies_turn_names_its_blow_on_the_cups_card(club, gm, ann):
    await club.fight(enemies="2 goblins")
    await gm.slash("hp", target="nanoc", amount=-10)
    await gm.click("All attack")
    await ann.click("Don't dodge", rolls=[19])
    lose = next(it for it in club.last().buttons if it.startswith("Lose HP"))
    await club.restart()
    await ann.click(lose, rolls=[12])
    assert f"**Goblin 1 dealt {lose[9:-1]}.** At " in club.public().having("Nanoc is down").body


async def test_an_undone_fall_is_struck_through(club, gm):
    await club.fight()
    await club.fell(die=3)
    await gm.undo()
    assert club.public().having("Fingerprint").headline.startswith("~~💀 **Nanoc is down**")


async def test_more_lets_the_gm_announce_either_of_two_fates(club, gm):
    await club.fight()
    await gm.slash("gm options", vitals="gm")
    await gm.slash("hp", target="party", amount=-11, rolls=[3, 15])
    await gm.click("Check all")
    assert "waiting for the GM to announce vitals" in club.last().headline
    panel = (await gm.pick("Mira", await gm.more())).aside
    assert "Mira is alive" in (await gm.click("Announce", panel)).public.text


async def test_blows_around_a_counter_are_told_in_order_with_the_last_hp(club, gm, ann):
    await club.fight(enemies="2 goblins")
    await gm.slash("gm options", wound_choice="never")
    for goblin in ("goblin 1", "goblin 2"):
        await gm.slash("attack", actor=goblin, target="nanoc")
    await ann.click("Dodge", rolls=[20])
    told = (await ann.click("Counter", rolls=[1, 12, 9])).having("counters").body.splitlines()
    assert [line for line in told if not line.startswith("-#")] == [
        "**Nanoc dodges Goblin 1**",
        "**Nanoc misses Goblin 1**",
        "↩️ **Goblin 1 counters Nanoc for 8** → 3/11",
        "**Nanoc takes 4** → -1/11",
    ]


async def test_the_fullest_play_card_fits_a_message(tmp_path):
    async with open_club(tmp_path, Seeded(random.Random(1))) as club:
        await club.gm.slash("combat start", first="players")
        await club.gm.slash("gm options", turn_order="free")
        players = [club.person(f"{n} {'_' * 28}") for n in range(20)]
        for n in range(40):
            await players[n // 2].slash("character create", name=f"{n} {'*' * 60}", stats="dagger")
        for n in range(20):
            stats = "HP 99; obstacle" if n % 2 else "HP 99"
            await club.gm.slash("combat add", name=f"{'_' * 60} x{n}", stats=stats)
        await club.gm.click("Begin")
        for player in players[:8]:
            assert not (await player.click("Attack", club.last())).private
        assert "Attack" in club.last().buttons


async def test_each_of_a_players_characters_has_the_buttons_for_its_own_question(club, gm, ann):
    await club.gather(enemies="3 goblins")
    await ann.slash("character create", name="Kull", stats="Level 1; mace")
    await gm.click("Begin")
    await gm.click("All attack")
    await ann.click("Dodge", rolls=[8])
    assert "Kull dodges" in (await ann.click("Dodge", rolls=DODGE["froth"])).text
    assert "Nanoc takes 4" in (await ann.click("Lose HP")).text


async def test_an_old_recap_stays_without_buttons_and_a_new_one_has_its_headline(club, gm):
    await club.fight()
    first = (await gm.slash("combat end")).having("The fight is over")
    await gm.slash("combat start", enemies="goblin")
    await gm.click("Begin")
    await gm.slash("hp", target="nanoc", amount=-3, blow=True)
    await gm.slash("combat end")
    assert "The fight is over" in club.last().headline and "New fight" in club.last().buttons
    assert not next(card for card in club.public() if card.id == first.id).controls


async def test_a_fight_that_opens_behind_a_check_is_on_the_play_card(club, gm, ann):
    await ann.slash("character create", name="Nanoc")
    await gm.slash("gm claim")
    await gm.slash("check", skill="Athletics", difficulty=14, target="Nanoc")
    await gm.slash("combat start", enemies="1 ork, hidden wolf")
    card = club.last()
    assert "calls for a roll" in card.content and "a fight is brewing" in card.content
    assert "**Enemies:** Ork" in card.text and "Wolf" not in card.text
    assert card.buttons[:2] == ["Roll", "Join"]
    await ann.click("Roll", card, rolls=[15])
    assert club.last().text.count("**Enemies:** Ork") == 1


async def test_a_won_fight_behind_a_check_is_in_the_headline(club, gm):
    await club.fight(enemies="goblin")
    await gm.slash("hp", target="goblin", amount=-99)
    await gm.slash("check", skill="Athletics", difficulty=14, target="Nanoc")
    assert "no enemy is standing" in club.last("End fight").content


async def test_a_count_on_a_shared_line_says_that_it_is_for_each(club, gm, ben):
    await club.fight(enemies="4 skeletons")
    await gm.click("All attack")
    assert "**Mira** 11/11 ← 2 Skeletons each (" in club.last().text
    await ben.click("Dodge", rolls=[19, 2])
    assert "**Nanoc** 11/11 ← 2 Skeletons (" in club.last().text


async def test_healing_the_unhurt_says_that_they_need_none(club, gm):
    await club.gather()
    assert "Nanoc needs no healing" in (await gm.slash("hp", target="Nanoc", amount=3)).text
    rested = (await gm.slash("gm rest")).public.text
    assert "Nanoc and Mira need no healing" in rested and "11/11" not in rested.split("healing")[0]
