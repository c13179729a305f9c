"""XP, advancing, loot, and effects by hand."""

import pytest

from bot.combat import actions as a
from bot.combat.events import XpAwarded
from tests.combat.abilities.scenes import (
    cannot_use,
    foe_with,
    give,
    held,
    hero_with,
    labels,
    until,
    use,
)
from tests.combat.game import ANN, BOB, EVEN, GM, fight, party


def earned(xp, hero=None, ruleset="froth"):
    return party(ruleset, hero=hero).do(GM, a.Award(xp=xp))


def advance(game, choice):
    return game.do(ANN, a.Advance(choice=choice))["Ann"].sheet


def for_sale(game):
    return labels(game.refuses(ANN, a.Advance()))


def loot(game, item, target="Ann"):
    return game.do(GM, a.Give(target=target, item=item))


def test_xp_goes_to_the_party_or_to_whom_the_gm_names_and_survives_an_edit():
    game = earned(1).do(GM, a.Award(xp=2, target="Ann")).do(ANN, a.EditCharacter(stats="Level 4"))
    assert [game[name].sheet.xp for name in ("Ann", "Bob")] == [3, 1]


def test_only_those_who_can_advance_get_a_card_for_it():
    game = earned(1, "Level 2")
    assert [e.who.name for e in game.told(XpAwarded) if e.can_advance] == ["Bob"]
    game.refuses(ANN, a.Advance(), "buys nothing yet")


@pytest.mark.parametrize(
    ("user", "action", "saying"),
    [
        (ANN, a.Award(xp=1), "GM"),
        (ANN, a.Give(target="Ann", item="rope"), "GM"),
        (GM, a.Award(xp=0), "changes nothing"),
        (GM, a.Award(xp=1, target="Orc"), "is an enemy"),
        (GM, a.Give(target="Orc", item="rope"), "is an enemy"),
        (GM, a.Give(target="Ann", item="Elixir (heal 2, sparkles)"), "no clause"),
        (BOB, a.Advance(character="Ann", choice="New: Lore"), "Ann"),
    ],
)
def test_a_bad_reward_is_refused(user, action, saying):
    fight().do(GM, a.Award(xp=1)).refuses(user, action, saying)


@pytest.mark.parametrize(
    ("choice", "traits"),
    [
        ("Lore to +3", {"Lore": 3, "Riding": 3, "Craft": 5}),
        ("Riding to +5", {"Lore": 1, "Riding": 5, "Craft": 5}),
        ("New: Hiding", {"Lore": 1, "Riding": 3, "Craft": 5, "Hiding": 1}),
        ("New: Juggling", {"Lore": 1, "Riding": 3, "Craft": 5, "Juggling": 1}),
    ],
)
def test_a_froth_level_brings_one_hp_and_a_new_bonus_or_a_rank(choice, traits):
    sheet = advance(earned(3, "Level 2; Lore +1; Riding +3; Craft +5"), choice)
    assert (sheet.level, sheet.max_hp, sheet.xp) == (3, 13, 0)
    assert {trait.name: trait.bonus for trait in sheet.traits} == traits


def test_nothing_rises_past_five_and_a_level_is_bought_once():
    game = earned(1, "Level 1; Craft +5")
    assert not [label for label in for_sale(game) if "Craft" in label]
    advance(game, "New: Hiding")
    game.refuses(ANN, a.Advance(choice="New: Lore"), "buys nothing yet")


@pytest.mark.parametrize(
    ("rank", "to", "cost"),
    [(1, 2, 1), (5, 6, 1), (6, 8, 2), (8, 10, 2), (10, 12, 2), (12, 15, 3), (15, 20, 5)],
)
def test_a_double_trouble_rank_has_its_cost_and_hp_follows(rank, to, cost):
    line = f"profession Warrior; MWP {rank}, DGE 1"
    before = earned(6, line, "dt")["Ann"].sheet
    sheet = advance(earned(6, line, "dt"), f"Melee Weapons to {to}")
    assert (sheet.rank("MWP"), sheet.xp) == (to, 6 - cost)
    assert sheet.max_hp == (sum(before.ranks) + to - rank) // 2
    if cost > 1:
        assert f"Melee Weapons to {to}" in for_sale(earned(cost, line, "dt"))
        assert f"Melee Weapons to {to}" not in for_sale(earned(cost - 1, line, "dt"))


def test_only_the_key_skill_reaches_twenty():
    offered = for_sale(earned(5, "profession Archer; MWP 15, RWP 15", "dt"))
    assert [label for label in offered if label.endswith("20")] == ["Ranged Weapons to 20"]


@pytest.mark.parametrize(
    ("power", "profession", "skill", "own", "others", "needs"),
    [
        ("Archery Expert", "Archer", "RWP", 4, 5, "dagger"),
        ("Versatile Attack", "Archer", "RWP", 8, 10, "dagger"),
        ("Hail of Arrows", "Archer", "RWP", 10, 15, "Archery Expert"),
        ("Play By Play", "Bard", "AWR", 4, 5, "dagger"),
        ("Minstrel", "Bard", "AWR", 8, 10, "dagger"),
        ("Firebolt", "Mage", "KNW", 4, 5, "dagger"),
        ("Fireball", "Mage", "KNW", 12, 15, "Firebolt"),
        ("Deadly Weapon", "Mystic", "HTH", 4, 5, "dagger"),
        ("Two-Fisted", "Mystic", "HTH", 8, 10, "dagger"),
        ("Vengeful Tornado", "Mystic", "HTH", 12, 15, "Deadly Weapon"),
        ("Born To Be Wild", "Savage", "ATH", 4, 5, "dagger"),
        ("Sneak", "Shadow", "STL", 4, 5, "dagger"),
        ("Slight of Hand", "Shadow", "STL", 8, 10, "dagger"),
        ("Improved Critical", "Warrior", "MWP", 4, 5, "dagger"),
    ],
)
def test_a_power_is_for_sale_from_its_rank(power, profession, skill, own, others, needs):
    def sold(to, rank, has=needs):
        return power in for_sale(earned(4, f"profession {to}; {skill} {rank}; {has}", "dt"))

    other = "Bard" if profession != "Bard" else "Mage"
    assert [sold(profession, own - 1), sold(profession, own)] == [False, True]
    assert [sold(other, others - 1), sold(other, others)] == [False, True]
    assert sold(profession, 15, has="dagger") == (needs == "dagger")


def test_a_power_costs_four_xp_is_bought_once_and_works():
    assert "Firebolt" not in for_sale(earned(3, "profession Mage; KNW 6", "dt"))
    game = earned(9, "profession Mage; KNW 6", "dt")
    assert (advance(game, "Firebolt").xp, "Firebolt" in for_sale(game)) == (5, False)
    game.do(GM, a.Start(first="players")).add("Orc").do(GM, a.Begin())
    assert game.attack("Ann", 1, 2, 1, weapon="Firebolt")["Orc"].hp == 30 - (6 - 1)


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_loot_can_be_used_at_once_and_more_of_it_tops_up_the_uses(ruleset):
    game = loot(party(ruleset).hp("Ann", -10), "Tonic (heal 1, 2 uses)")
    loot(use(game, "Ann", "Tonic"), "Tonic (heal 1, 2 uses)")
    for _ in range(3):
        use(game, "Ann", "Tonic")
    assert game["Ann"].hp == 5
    cannot_use(game, "Ann", "Tonic", "no uses left")


def test_loot_adds_to_a_sheet_and_brings_back_no_other_use():
    game = use(hero_with("Rage (self, +1, 1 use)", start=party), "Ann", "Rage")
    sheet = loot(loot(loot(game, "item Idol"), "item Idol"), "dagger")["Ann"].sheet
    assert [(item.name, item.count) for item in sheet.items] == [("Idol", 2)]
    assert [weapon.name for weapon in sheet.weapons] == ["long sword", "dagger"]
    cannot_use(game, "Ann", "Rage", "no uses left")


@pytest.mark.parametrize(
    ("how", "bonus"),
    [
        ({"modifier": 2}, 2),
        ({"modifier": -2}, -2),
        ({"edge": "helped"}, 3),
        ({"modifier": 2, "applies": "defense"}, 0),
        ({"per_round": -1}, 0),
    ],
    ids=str,
)
def test_an_effect_by_hand_fills_no_slot_and_has_no_penalty_of_its_own(how, bonus):
    game = give(fight(), "Ann", "Omen", **how)
    assert game.attack("Ann", 15)["Orc"].hp == 30 - (3 + 5 + bonus)
    assert held(game.hp("Ann", -2, blow=True).wound("Ann", "condition"), "Ann")[1] == "Mild wound"


@pytest.mark.parametrize(("per_round", "course"), [(-2, [4, 2, 2]), (2, [8, 10, 10])])
def test_hp_a_round_by_hand_hurts_when_negative(per_round, course):
    game = give(fight().hp("Bob", -5), "Bob", "Omen", per_round=per_round, rounds=2)
    assert [until(game, "GM")["Bob"].hp for _ in course] == course


def test_an_effect_by_hand_lasts_until_removed_unless_it_counts_rounds():
    game = give(give(fight(), "Ann", "Omen", modifier=1), "Ann", "Haste", modifier=1, rounds=9)
    assert held(game.do(GM, a.End()).do(GM, a.Rest()), "Ann") == ["Omen"]
    assert held(game.do(ANN, a.RemoveCondition(name="Omen")), "Ann") == []


def test_a_blessing_never_becomes_a_penalty():
    game = fight()
    asked = game.refuses(GM, a.AddCondition(target="Ann", name="Blessed"))
    assert labels(asked) == ["+1", "+3", "+5"]
    assert give(game, "Ann", "Blessed +3").attack("Ann", EVEN)["Orc"].hp == 30 - (3 + 3)


@pytest.mark.parametrize(
    "how", [{"modifier": 1}, {"edge": "helped"}, {"per_round": 1}, {"name": "Omen +1"}], ids=str
)
def test_only_the_gm_gives_a_helpful_effect_by_hand(how):
    fight().refuses(ANN, a.AddCondition(**{"target": "Ann", "name": "Omen"} | how), "Only the GM")


@pytest.mark.parametrize(
    "how", [{"modifier": -1}, {"edge": "hindered"}, {"per_round": -1}, {"cant_act": True}], ids=str
)
def test_a_player_gives_and_removes_a_harmful_effect_on_their_own_character_alone(how):
    game = fight().do(BOB, a.AddCondition(target="Bob", name="Omen", **how))
    game.refuses(BOB, a.AddCondition(target="Ann", name="Omen", **how), "GM")
    game.refuses(BOB, a.AddCondition(target="Orc", name="Omen", **how), "GM")
    game.refuses(ANN, a.RemoveCondition(target="Bob", name="Omen"), "GM")
    assert held(game.do(BOB, a.RemoveCondition(name="Omen")), "Bob") == []


def test_only_the_gm_removes_or_replaces_what_an_enemy_gave():
    game = use(foe_with("Curse (enemy, -5)"), "Orc", "Curse", target="Ann").take("Ann", 15)
    game.refuses(ANN, a.RemoveCondition(name="Curse"), "GM")
    game.refuses(ANN, a.AddCondition(target="Ann", name="curse", modifier=-1, rounds=1), "GM")
    assert held(game.do(GM, a.RemoveCondition(target="Ann", name="Curse")), "Ann") == []


def test_a_combatant_holds_twenty_effects_at_most():
    game = party()
    for n in range(20):
        give(game, "Ann", f"Omen {n}", modifier=1)
    game.refuses(GM, a.AddCondition(target="Ann", name="One more", modifier=1), "limit of 20")
    assert len(held(give(game, "Ann", "Omen 3", modifier=2), "Ann")) == 20
