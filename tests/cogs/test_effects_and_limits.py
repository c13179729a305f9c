"""How long effects last and what they come to, and the limit on waiting attacks, as people play."""

import random

import pytest

from benchmarks.presses import Seeded
from tests.cogs.club import open_club, refused

BREATH = "HP 999; Breath Base DMG 1 ranged (all enemies); {} attacks"


async def with_ability(club, ability, ruleset="froth", **start):
    await club.gather(ruleset, first="players", **start)
    await club.ann.slash("character edit", add=ability)
    await club.gm.slash("combat begin")


async def next_rounds(club, rounds):
    for _ in range(3 * rounds):
        await club.gm.slash("combat next")


@pytest.mark.parametrize("target", ["Nanoc", "Mira"], ids=["on their own turn", "before it"])
async def test_healing_for_three_rounds_comes_three_times(club, gm, ann, target):
    await with_ability(club, "Mend (ally, 2 healing a round, 3 rounds)")
    await gm.slash("hp", target=target, amount=-10)
    await ann.click("Use")
    await ann.pick("Mend")
    await ann.pick(target)
    await next_rounds(club, 5)
    assert f"**{target}** `█████░░░` 7/11" in club.tracker().text


async def test_a_milder_poison_neither_eases_nor_ends_a_worse_one(club, gm, ann):
    await with_ability(club, "Toad (self, gives Poisoned, Severe, until rest)")
    await ann.slash("use", ability="Toad")
    await gm.slash("condition add", target="nanoc", name="Poisoned", severity="mild", rounds=1)
    await next_rounds(club, 2)
    assert "Poisoned (Severe, until rest)" in club.tracker().text


async def test_a_worse_poison_for_a_round_leaves_it_worse_for_the_longer_time(club, gm):
    await club.fight()
    await gm.slash("condition add", target="nanoc", name="Poisoned", per_round=-1, rounds=4)
    await gm.slash("condition add", target="nanoc", name="poisoned", per_round=-2, rounds=1)
    assert "poisoned (2 damage a round, 4 rounds)" in club.tracker().text


@pytest.mark.parametrize("harm", [{"cant_act": True}, {"per_round": -2}], ids=str)
async def test_another_kind_of_harm_under_one_name_keeps_its_own_time(club, gm, harm):
    await club.fight(first="players")
    await gm.slash("condition add", target="nanoc", name="Limp", severity="mild")
    await gm.slash("condition add", target="nanoc", name="Limp", rounds=1, **harm)
    assert club.tracker().text.count("Limp") == 2
    await next_rounds(club, 2)
    assert club.tracker().text.count("Limp") == 1 and "Limp (Mild)" in club.tracker().text


async def test_both_harms_of_one_name_are_removed_together(club, gm):
    await club.fight(first="players")
    await gm.slash("condition add", target="nanoc", name="Limp", severity="mild")
    await gm.slash("condition add", target="nanoc", name="Limp", rounds=1, cant_act=True)
    await gm.slash("condition remove", target="nanoc")
    assert "Limp" not in club.tracker().text


async def test_a_second_play_by_play_leaves_the_turn_under_way_its_help(club, gm, ann, ben):
    await club.gather("dt", "troll", first="players")
    await ben.slash("character edit", add="Play By Play")
    await ann.slash("character edit", add="2 attacks")
    await gm.slash("combat begin")
    await ann.click("Attack", rolls=[6, 3, 1])
    await ben.click("Play By Play")
    await next_rounds(club, 1)
    await ann.click("Attack", rolls=[6, 3, 1])
    await ben.click("Play By Play")
    assert (
        "Helped by Play By Play, so a Partial" in (await ann.click("Attack", rolls=[2, 2, 1])).text
    )
    await gm.slash("combat next")
    await gm.slash("combat next")
    assert "Helped by Play By Play" in (await ann.click("Attack", rolls=[4, 5])).text


async def test_a_rest_ends_the_scene(club, gm, ann):
    await gm.slash("gm claim")
    await ann.slash("character create", name="Kull", stats="Rage (self, +1, 3 rounds, 1 a scene)")
    await ann.slash("use", ability="Rage")
    refused(await ann.slash("use", ability="Rage"), "spent for this scene")
    assert "Still on" not in (await gm.slash("gm rest", hours=8)).text
    assert "Kull uses Rage" in (await ann.slash("use", ability="Rage")).text


async def test_one_characters_rest_leaves_the_scene_to_the_others(gm, ann, ben):
    await gm.slash("gm claim")
    for player, name in ((ann, "Kull"), (ben, "Vel")):
        await player.slash("character create", name=name, stats="Rage (self, +1, 1 a scene)")
        await player.slash("use", ability="Rage")
    await gm.slash("gm rest", hours=1, target="kull")
    assert "Kull uses Rage" in (await ann.slash("use", ability="Rage")).text
    refused(await ben.slash("use", ability="Rage"), "spent for this scene")


@pytest.mark.parametrize("clauses", ["self, heal 3", "all allies, heal 3", "all allies, cures"])
async def test_a_heal_that_nobody_needs_is_neither_offered_nor_spent(club, gm, ann, clauses):
    await with_ability(club, f"Balm ({clauses}, 1 use)")
    assert "Balm" not in (await ann.click("Use")).aside.choices
    refused(await ann.slash("use", ability="Balm"), "Nobody needs Balm")
    await gm.slash("hp", target="nanoc", amount=-1)
    await gm.slash("condition add", target="nanoc", name="Limp")
    assert "Nanoc uses Balm" in (await ann.slash("use", ability="Balm")).text


@pytest.mark.parametrize(
    "how",
    [
        {"modifier": 0},
        {"per_round": 0},
        {"severity": "none"},
        {"name": "Hidden +0"},
        {"name": "Hidden (0)"},
    ],
    ids=str,
)
async def test_an_effect_can_be_only_a_name(club, gm, ann, how):
    await club.fight(first="players")
    added = await gm.slash("condition add", target="nanoc", **{"name": "Hidden"} | how)
    assert added.having("gains").headline == "Nanoc gains Hidden"
    assert "= 15 vs 12" in (await ann.click("Attack", rolls=[12])).text


async def cast(club, *rolls, way="Defile"):
    await club.ann.slash("cast", spell="Zap", target="goblin 1")
    return await club.ann.click(way, rolls=rolls)


async def test_a_second_mishap_waits_behind_the_first(club, gm):
    await with_ability(club, "spell Zap (enemy, damage 1)")
    await cast(club, 10, 17)
    await next_rounds(club, 1)
    await cast(club, 10, 9)
    for asked in ("Who is close?", "Who else uses magic?"):
        panel = (await gm.click("Pick who is caught")).aside
        assert panel.controls[0]["placeholder"].startswith(asked)
        await gm.click("Nobody else", panel)
    assert "Nobody else" not in club.last().buttons


async def test_a_tied_casting_is_a_stalemate(club):
    await with_ability(club, "spell Zap (enemy, damage 1)")
    told = (await cast(club, 11, way="Safely")).public.text
    assert "Nanoc reaches a stalemate casting Zap" in told and "fails" not in told


async def test_minds_are_swapped_with_one_ally(club, gm):
    await with_ability(club, "spell Zap (enemy, damage 1)")
    await club.person("Cat").slash("join", character="Ranger")
    await cast(club, 10, 14)
    panel = (await gm.click("Pick who is caught")).aside
    assert panel.choices == ["Mira", "Ranger"] and panel.controls[0]["max_values"] == 1
    assert "Mira gains Swapped mind" in (await gm.pick("Mira", panel)).public.text


@pytest.mark.parametrize(("answer", "comes"), [("Fight them now", True), ("Leave them", False)])
async def test_the_gm_is_offered_an_enemy_that_players_never_saw(club, gm, ann, answer, comes):
    await club.fight(enemies="goblin", first="players")
    await gm.slash("gm options", enemy_turn="auto")
    await gm.slash("combat add", name="ork", hidden=True)
    await ann.click("Attack", rolls=[19])
    assert not (await ann.click("End it without the GM")).private
    assert "never saw Ork" in (await gm.slash("gm screen")).aside.text
    asked = (await gm.click("New fight")).aside
    assert "never saw Ork" in asked.text and "Ork" not in ann.screen.text
    await gm.click(answer, asked)
    assert "brewing" in club.last().headline and ("Ork" in club.last().text) == comes


async def test_undoing_a_secret_step_after_a_public_one_changes_nothing_public(club, gm, ann):
    await club.fight(first="players")
    await gm.slash("combat add", name="ork", hidden=True)
    await ann.click("Attack", rolls=[5])
    await gm.undo()
    before = [card.whole() for card in club.public()]
    assert "A secret step is taken back" in (await gm.undo()).aside.text
    assert [card.whole() for card in club.public()] == before


async def test_a_finished_fights_tracker_says_that_it_is_its_last_state(club, gm):
    await club.fight()
    tracker = club.tracker()
    await gm.slash("combat end")
    (kept,) = [card for card in club.public() if card.id == tracker.id]
    assert kept.headline == "📋 **How things stood as the fight ended**"
    assert "No fight is running" in (await gm.slash("combat status")).aside.text


async def melee(club, party, enemies, attacks):
    await club.gm.slash("combat start")
    for n in range(party):
        await club.person(f"P{n}").slash("character create", name=f"Hero {n}", stats="HP 9999")
    await club.gm.slash("combat add", name="Rat", count=enemies, stats=BREATH.format(attacks))
    await club.gm.slash("combat begin")


async def test_a_great_many_attacks_leave_buttons_on_one_card_alone(tmp_path):
    async with open_club(tmp_path, Seeded(random.Random(1))) as club:
        await melee(club, 12, 30, 2)
        await club.gm.click("All attack")
        await club.gm.slash("combat next")
        (asking,) = [card for card in club.public() if card.controls and not card.pinned]
        assert "Hero 0's turn" in asking.headline and asking.id == club.last().id


async def test_attacks_past_the_limit_are_refused_before_any_is_made(club, gm):
    await melee(club, 6, 8, 20)
    card = club.last()
    await gm.slash("combat edit", target="Rat 1", add="Blast (all enemies, damage 1, free)")
    assert "All attack" in club.last().buttons
    await gm.slash("combat add", name="Bat", count=46, stats=BREATH.format(20))
    assert club.last().buttons == ["Next", "GM"]
    assert "At most 1,000 attacks can wait" in (await gm.panel()).text
    refused(await gm.slash("gm simulate"), "At most 1,000 attacks")
    await gm.slash("gm options", enemy_turn="auto")
    assert club.last().headline == card.headline and "←" not in club.last().text


async def test_effects_whose_names_differ_by_an_accent_are_two(club, gm):
    await club.fight()
    for name in ("Mù", "Mủ"):
        await gm.slash("condition add", target="nanoc", name=name)
    assert "Mù (Mild) · Mủ (Mild)" in club.tracker().text
    await gm.slash("condition remove", target="nanoc", name="mủ")
    assert "Mù" in club.tracker().text and "Mủ" not in club.tracker().text


async def test_loot_for_the_party_passes_over_someone_under_the_cup(club, gm):
    await club.fight()
    await club.fell(die=3)
    given = (await gm.slash("gm give", target="party", item="rope")).public
    assert "Mira** receives rope" in given.text and "Nanoc** receives" not in given.text
