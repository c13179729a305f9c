"""Those who fared alike share a line, and folding loses no figure and gets none wrong."""

import pytest

from tests.cogs.club import open_club
from tests.cogs.conftest import brisk_simcord, no_invalid_message, patient_bot  # noqa: F401
from tests.combat.abilities.scenes import FAILURE, SUCCESS, TRIUMPH, TROUBLE

HERO = {"dt": "HP 11; DGE 6, KNW 6, MWP 6; long sword", "froth": "Level 1; mace"}
ORC = {"dt": "HP 30; damage 3", "froth": "Level 1; HP 30; short sword"}
BALM = "Balm (all allies, heal 3)"


@pytest.fixture
async def club(tmp_path):
    async with open_club(tmp_path) as club:
        yield club


async def fight(club, ilse="", *, ruleset="dt", orcs=3, orc=None, first="players"):
    """Return the players of Ilse, Bran and Cora, who face orcs. `ilse` adds to her sheet."""
    await club.gm.slash("combat start", ruleset=ruleset, first=first)
    await club.gm.slash("combat add", name="Orc", stats=orc or ORC[ruleset], count=orcs)
    players = club.ann, club.ben, club.person("Cat")
    for player, name, more in zip(players, ("Ilse", "Bran", "Cora"), (ilse, "", ""), strict=True):
        await player.slash("character create", name=name, stats=f"{HERO[ruleset]}; {more}")
    await club.gm.slash("combat begin")
    return players


def outcomes(card):
    """Return the headline, and the lines under it that aren't small print."""
    return [line for line in card.text.splitlines() if not line.startswith("-# ")]


def small_print(card):
    return [line[3:] for line in card.text.splitlines() if line.startswith("-# ")]


def told(club, words):
    return club.public().having(words)


async def test_an_area_heal_is_a_headline_and_one_line(club):
    ann, *_ = await fight(club, BALM)
    for name, amount in (("Ilse", -5), ("Bran", -4), ("Cora", -9)):
        await club.gm.slash("hp", target=name, amount=amount)
    card = (await ann.slash("use", ability="Balm")).having("uses Balm")
    assert card.headline == "✨ **Ilse uses Balm**"
    assert card.body == "Balm heals Ilse, Bran and Cora for 3 each → 9/11, 10/11, 5/11"


async def test_those_whom_a_heal_helps_differently_have_a_line_each(club):
    ann, *_ = await fight(club, BALM)
    await club.gm.slash("hp", target="Ilse", amount=-5)
    await club.gm.slash("hp", target="Bran", amount=-1)
    assert (await ann.slash("use", ability="Balm")).having("uses Balm").body.splitlines() == [
        "Balm heals Ilse for 3 → 9/11",
        "Balm heals Bran for 1 → 11/11",
        "Cora needs no healing",
    ]


async def test_play_by_play_is_a_headline_and_one_line(club):
    ann, ben, _ = await fight(club, "Play By Play")
    await ann.slash("pass")
    await ben.slash("attack", target="orc 1", rolls=[*TRIUMPH, 1])
    assert outcomes((await ann.click("Play By Play")).having("uses Play By Play")) == [
        "✨ **Ilse uses Play By Play**",
        "Ilse, Bran and Cora each gain Play By Play (helped, next turn)",
    ]


async def test_an_inferno_is_a_headline_and_one_line_for_each_side(club):
    ann, *_ = await fight(club, "Firebolt; Fireball")
    await club.gm.slash("hp", target="Bran", amount=-2)
    card = (await ann.slash("use", ability="Fireball", rolls=TROUBLE)).having("Inferno")
    assert card.headline == "**🔥 Inferno! Ilse misses Orcs 1-3**"
    assert sorted(outcomes(card)[1:]) == [
        "**Ilse, Bran and Cora each take 4 from Inferno** → 7/11, 5/11, 7/11",
        "**Orcs 1-3 each take 4 from Inferno**",
    ]


async def test_the_target_of_a_firebolt_shares_the_line_of_its_mob_in_the_inferno(club):
    ann, *_ = await fight(club, "Firebolt")
    shown = await ann.slash("attack", target="orc 1", weapon="Firebolt", rolls=TROUBLE)
    card = shown.having("Inferno")
    assert card.headline == "**🔥 Inferno! Ilse misses Orc 1**"
    assert sorted(outcomes(card)[1:]) == [
        "**Ilse, Bran and Cora each take 4 from Inferno** → 7/11, 7/11, 7/11",
        "**Orcs 1-3 each take 4 from Inferno**",
    ]


async def test_one_whose_armor_soaks_an_inferno_keeps_their_own_figures(club):
    ann, *_ = await fight(club, "leather; Firebolt; Fireball")
    lines = outcomes((await ann.slash("use", ability="Fireball", rolls=TROUBLE)).having("Inferno"))
    assert "**Bran and Cora each take 4 from Inferno** → 7/11, 7/11" in lines
    at = lines.index("**Ilse takes 4 from Inferno**")
    assert lines[at + 1 : at + 3] == ["Ilse's armor soaks 1 (0 AC left)", "Ilse loses 3 HP → 8/11"]


async def fireball(club):
    return (await club.ann.slash("use", ability="Fireball", rolls=[*SUCCESS, 1])).having("hits")


async def test_a_fireball_on_a_mob_is_a_headline(club):
    await fight(club, "Firebolt; Fireball", orcs=6)
    assert outcomes(await fireball(club)) == ["**Ilse hits Orcs 1-6 for 5 each**"]


async def test_a_fireballs_working_is_said_once(club):
    await fight(club, "Firebolt; Fireball", orcs=6)
    (working,) = small_print(await fireball(club))
    assert "1 × 2 = 2 vs KNW 6" in working and working.endswith("6 - damage die 1 = 5")


async def test_a_fireball_names_all_whom_it_hits_and_then_those_whom_it_defeats(club):
    await fight(club, "Firebolt; Fireball", orcs=6)
    await club.gm.slash("hp", target="orc 2, orc 5", amount=-28)
    assert outcomes(await fireball(club)) == [
        "**Ilse hits Orcs 1-6 for 5 each**",
        "☠️ **Orcs 2 and 5 are defeated**",
    ]


async def test_the_enemies_blows_add_up_with_what_armor_soaks(club):
    ann, ben, cat = await fight(club, "leather", orcs=6, first="enemies")
    await club.gm.click("All attack")
    await ann.click("Don't dodge")
    await ben.click("Dodge", rolls=SUCCESS)
    await cat.click("Dodge", rolls=FAILURE)
    card = told(club, "the enemies' turn")
    assert outcomes(card)[1:] == [
        "**Ilse takes 5** → 6/11",
        "**Bran takes 3** → 8/11",
        "**Cora takes 6** → 5/11",
    ]
    assert [line.partition(":")[0] for line in small_print(card)] == [
        "Orcs 1 and 4 hit for 3 each",
        "Armor soaks 1, and has 0 AC left",
        "Orc 2 is dodged",
        "Orc 5 hits for 3",
        "Orc 3 hits for 3",
        "Orc 6 hits for 3",
    ]
    assert "1 × 2 = 2 vs DGE 6" in card.text and "4 × 5 = 20 vs DGE 6" in card.text


async def test_armor_that_soaks_it_all_leaves_no_damage(club):
    ann, *_ = await fight(club, "chain mail", orcs=6, first="enemies")
    await club.gm.click("All attack")
    card = (await ann.click("Don't dodge")).having("**Ilse takes no damage**")
    assert "Armor soaks 6, and has 0 AC left" in small_print(card)


async def test_a_wound_taken_as_a_condition_is_not_counted_as_hp(club):
    ann, *_ = await fight(club, ruleset="froth", orcs=6, first="enemies")
    await club.gm.click("All attack")
    await ann.click("Full Defense", rolls=[5])
    await ann.click("Take Condition", rolls=[4])
    card = (await ann.click("Lose HP")).having("Ilse takes")
    assert "**Ilse takes 6 and Mild wound (-1)** → 5/11" in outcomes(card)
    assert [line.partition(":")[0] for line in small_print(card)][:3] == [
        "Orc 1 hits for 4",
        "Orc 4 hits for 6",
        "Mild wound in place of 4 HP",
    ]


async def test_a_poisoned_bite_tells_the_blow_and_the_poison(club):
    fangs = "HP 30; Fangs ST 3 (gives Poisoned, 2 damage a round, 3 rounds)"
    ann, *_ = await fight(club, "leather", orc=fangs, first="enemies")
    await club.gm.click("All attack")
    assert outcomes((await ann.click("Don't dodge")).having("Ilse takes"))[1:3] == [
        "**Ilse takes 2** → 9/11",
        "Ilse gains Poisoned (2 damage a round, 3 rounds)",
    ]


async def test_poison_and_a_blow_in_one_step_are_told_apart(club):
    ann, ben, cat = await fight(club, "leather")
    await club.gm.slash("gm options", enemy_turn="auto", turn_order="free")
    await club.gm.slash("condition add", target="Ilse", name="Poisoned", per_round=-2)
    for player in (ann, ben, cat):
        await player.slash("auto", dodge="never")
    await ben.slash("pass")
    await cat.slash("pass")
    said = (await ann.slash("pass")).public.text
    poison, blow = "**Ilse takes 2 from Poisoned** → 9/11", "**Ilse takes 2** → 7/11"
    assert said.index(poison) < said.index(blow) < said.index("Armor soaks 1, and has 0 AC left")


async def test_a_heal_between_two_blows_is_told_between_them(club):
    ann, *_ = await fight(club, orcs=6, first="enemies")
    await club.gm.click("All attack")
    await ann.pick("Orc 1", await ann.more(), rolls=FAILURE)
    await club.gm.slash("hp", target="Ilse", amount=2)
    await ann.click("Don't dodge")
    assert [line for card in club.public()[-3:] for line in outcomes(card) if "→" in line] == [
        "**Ilse takes 3** → 8/11",
        "Ilse regains 2 HP → 10/11 (by Gwen)",
        "**Ilse takes 3** → 7/11",
    ]


async def test_an_enemys_counter_keeps_its_figure_and_the_hp_that_it_leaves(club):
    ann, *_ = await fight(club, ruleset="froth")
    await ann.slash("attack", target="orc 1", rolls=[1])
    assert outcomes((await ann.click("Lose HP")).having("counters"))[-2:] == [
        "**Ilse misses Orc 1**",
        "↩️ **Orc 1 counters Ilse for 9** → 2/11",
    ]


async def test_a_characters_counter_is_not_counted_among_the_blows_on_them(club):
    ann, *_ = await fight(club, ruleset="froth", orcs=6, first="enemies")
    await club.gm.click("All attack")
    await ann.click("Full Defense", rolls=[20])
    await ann.click("Counter", rolls=[15, 5])
    card = (await ann.click("Lose HP")).having("Ilse takes")
    assert outcomes(card)[2:4] == ["**Ilse takes 4** → 7/11", "**Ilse hits Orc 1 for 7**"]


async def test_fears_rule_is_said_once_for_several_characters(club):
    players = await fight(club, ruleset="froth")
    await club.gm.slash("instinct", difficulty=12, target="party")
    for player, face in zip(players, (5, 6, 15), strict=True):
        await player.click("Roll", rolls=[face])
    card = club.last()
    assert "😱 **Ilse** 11/11, **Bran** 11/11: how do you react?" in outcomes(card)
    assert "**Cora keeps their composure**" in outcomes(card)
    assert "= 6 vs 12" in card.text and "= 7 vs 12" in card.text
    for rule in ("must attack, friend or foe", "no action and no dodge", "It lasts to the end"):
        assert club.public().text.count(rule) == 1


async def test_a_mob_is_one_line_in_the_tracker_with_its_members_effects(club):
    await fight(club, orcs=12)
    await club.gm.slash("condition add", target="orc 1-2", name="Webbed", cant_act=True)
    await club.gm.slash("condition add", target="orc 2", name="Burning", per_round=-1)
    await club.gm.slash("hp", target="orc 3-5", amount=-1)
    await club.gm.slash("hp", target="orc 12", amount=-30)
    assert club.tracker().text.partition("__Enemies__\n")[2].splitlines() == [
        "**Orcs ×11, three hurt** · Orcs 1-2 Webbed (can't act)"
        " · Orc 2 Burning (1 damage a round) · Orc 12 defeated"
    ]
