"""Double Trouble's powers. A roll of doubles shows Helped, and a roll with a 0 shows Hindered."""

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.abilities import choosing
from bot.combat.events import Backlash, Checked, Dodged, PowerReady, Used
from bot.combat.views.prompt_views import TurnView
from tests.combat.abilities.scenes import (
    FAILURE,
    SUCCESS,
    TRIUMPH,
    TROUBLE,
    cannot_use,
    give,
    holders,
    hp,
    result,
    until,
    use,
)
from tests.combat.game import ANN, BOB, GM, ZERO, fight

PARTIAL = "Partial Success"


def hero(parts, **setup):
    ranks = "HP 11; ATH 6, AWR 6, DGE 6, HTH 9, KNW 6, MWP 6, RWP 6, STL 6"
    return fight("dt", hero=f"{ranks}; {parts}", **setup)


def at(game, distance):
    return game.do(GM, a.SetRange(range=distance)) if distance else game


def offered(game):
    pc = game.table[game.ask(TurnView).who]
    return [choice.label for choice in choosing.on_offer(game.table, pc)]


def is_helped(game, skill, **how):
    grade = game.do(ANN, a.Check(skill=skill, **how), *TROUBLE).one(Checked).grade
    return grade == "partial success"


@pytest.mark.parametrize(
    ("weapon", "distance", "damage"),
    [("short bow", None, 2), ("longbow", "far", 3), ("longbow", "near", 0), ("crossbow", None, 0)],
)
def test_archery_expert_helps_with_a_bow_unless_the_target_is_near(weapon, distance, damage):
    game = at(hero(f"{weapon}; Archery Expert"), distance)
    assert game.attack("Ann", *TROUBLE, *[2] * bool(damage))["Orc"].hp == 30 - damage


@pytest.mark.parametrize(("weapon", "distance"), [("longbow", "near"), ("long sword", "far")])
@pytest.mark.parametrize(("power", "label"), [("Versatile Attack", "Triumph!"), ("Sneak", PARTIAL)])
def test_versatile_attack_is_never_hindered_by_range(weapon, distance, power, label):
    assert result(at(hero(f"{weapon}; {power}"), distance).attack("Ann", *TRIUMPH, 1)) == label


def archer():
    return hero("longbow; dagger; Archery Expert; Hail of Arrows", count=2)


def test_hail_of_arrows_deals_the_bows_st_to_all_the_turn_after_a_ranged_triumph():
    game = archer().add("Spy", hidden=True).attack("Ann", *TRIUMPH, 1, target="Orc 1")
    assert (game.one(PowerReady).name, game.up) == ("Hail of Arrows", ["Bob"])
    assert offered(until(game, "Ann"))[0] == "Hail of Arrows"
    use(game, "Ann", "Hail of Arrows")
    assert (hp(game, "Orc 1", "Orc 2", "Spy"), game.up) == ([30 - 9 - 8, 22, 30], ["Bob"])
    cannot_use(until(game, "Ann"), "Ann", "Hail of Arrows", "waits for")


@pytest.mark.parametrize(("weapon", "dice"), [("longbow", SUCCESS), ("dagger", TRIUMPH)])
def test_nothing_less_than_a_ranged_triumph_readies_hail_of_arrows(weapon, dice):
    game = until(archer().attack("Ann", *dice, 1, target="Orc 1", weapon=weapon), "Ann")
    assert "Hail of Arrows" not in offered(game)
    cannot_use(game, "Ann", "Hail of Arrows", "waits for")


def test_hail_of_arrows_lapses_with_the_turn_after():
    game = until(archer().attack("Ann", *TRIUMPH, 1, target="Orc 1"), "Ann")
    cannot_use(until(game, "Ann"), "Ann", "Hail of Arrows", "waits for")


def test_hail_of_arrows_deals_the_bows_st_whatever_else_is_in_hand():
    game = hero("longbow; sling; Archery Expert; Hail of Arrows").attack("Ann", *TRIUMPH, 1)
    until(game, "Ann").do(ANN, a.Wield(weapon="sling"))
    assert use(game, "Ann", "Hail of Arrows")["Orc"].hp == 30 - 9 - 8


def inspired_bard():
    """Bob has just rolled a Triumph!, and Cat is up."""
    game = hero("long sword; Play By Play", names=("Ann", "Bob", "Cat"))
    return game.next().attack("Bob", *TRIUMPH, 1)


def test_play_by_play_is_offered_after_another_players_triumph_and_holds_nothing_up():
    game = inspired_bard()
    offer = game.prompt(prompts.PowerOffer, "Ann")
    assert (offer.power, game.table.awaited(offer), game.up) == ("Play By Play", [], ["Cat"])
    assert game.attack("Cat", *FAILURE).up == ["GM"]


def test_play_by_play_helps_every_player_on_their_next_turn_alone():
    game = inspired_bard().attack("Cat", *FAILURE)
    game.press(prompts.PowerOffer, "Ann", a.UseAbility(ability="Play By Play"))
    assert not game.prompt(prompts.PowerOffer)
    assert result(game.threaten("Bob").dodge("Bob", *TROUBLE), Dodged) == "Trouble!"
    for name in ("Ann", "Bob", "Cat"):
        assert result(game.attack(name, *TROUBLE, 1)) == PARTIAL
    assert result(until(game, "Ann").attack("Ann", *TROUBLE)) == "Trouble!"


@pytest.mark.parametrize("how", ["declined", "ignored", "down", "fight over"])
def test_the_offer_of_play_by_play_lapses(how):
    game = inspired_bard()
    {
        "declined": lambda: game.press(prompts.PowerOffer, "Ann", a.DeclinePower()),
        "ignored": lambda: until(game, "Bob"),
        "down": lambda: game.fell("Ann", die=20),
        "fight over": lambda: game.do(GM, a.End()),
    }[how]()
    assert not game.prompt(prompts.PowerOffer)
    cannot_use(game, "Ann", "Play By Play", "waits for|is down")


def test_the_bards_own_triumph_or_one_outside_a_fight_offers_nothing():
    game = hero("long sword; Play By Play").attack("Ann", *TRIUMPH, 1)
    assert not game.prompt(prompts.PowerOffer)
    game.do(GM, a.End()).do(BOB, a.Check(skill="WLP"), *TRIUMPH)
    assert not game.prompt(prompts.PowerOffer)


@pytest.mark.parametrize(("dice", "healed"), [(SUCCESS, 1), (TRIUMPH, 1), (FAILURE, 0)])
def test_minstrel_heals_every_standing_ally_one_on_a_success(dice, healed):
    game = hero("Minstrel", names=("Ann", "Bob", "Cat")).hp("Ann", -5).hp("Bob", -5)
    use(game.hp("Cat", -11, nonlethal=True), "Ann", "Minstrel", *dice)
    assert (hp(game, "Ann", "Bob", "Cat"), game.up) == ([6 + healed, 6 + healed, 0], ["Bob"])


@pytest.mark.parametrize(
    ("dice", "damage"), [((*TRIUMPH, 2), 8), ((3, 4, 2), 4), ((3, 5), 0)], ids=str
)
def test_firebolt_is_a_ranged_knowledge_attack_of_st_six(dice, damage):
    game = at(fight("dt", hero="HP 11; KNW 12; Firebolt"), "far")
    assert game.attack("Ann", *dice, weapon="Firebolt")["Orc"].hp == 30 - damage


@pytest.mark.parametrize("power", ["Firebolt", "Fireball"])
def test_fire_is_never_helped_and_trouble_starts_one_inferno_in_place_of_the_counter(power):
    game = hero("leather; Firebolt; Fireball", count=2, names=("Ann", "Bob", "Cat"))
    give(game, "Ann", "Lucky", edge="helped").fell("Cat", die=20).add("Spy", hidden=True)
    game.attack("Ann", *TROUBLE, weapon=power, target="Orc 1", edge="helped")
    assert hp(game, "Ann", "Bob", "Cat", "Orc 1", "Orc 2", "Spy") == [8, 7, 0, 26, 26, 30]
    assert game.told(Backlash) == []


def test_fireball_is_one_roll_and_one_strength_die_at_all_enemies():
    game = hero("Firebolt; Fireball", count=2).add("Spy", hidden=True)
    use(game, "Ann", "Fireball", *SUCCESS, 1)
    assert (hp(game, "Orc 1", "Orc 2", "Spy", "Bob"), game.up) == ([25, 25, 30, 11], ["Bob"])


@pytest.mark.parametrize(
    ("powers", "foe", "damage"),
    [
        ("Deadly Weapon", "damage 3", 4 + 1),
        ("Natural Weaponry", "damage 3; unarmed", 3 + 1),
        ("Natural Weaponry", "damage 3", (3 - 1) // 2),
        ("Deadly Weapon; Natural Weaponry", "damage 3", 4 + 1),
    ],
)
def test_deadly_weapon_and_natural_weaponry_set_unarmed_st(powers, foe, damage):
    assert hero(powers, foe=f"HP 30; {foe}").attack("Ann", *TRIUMPH, 1)["Orc"].hp == 30 - damage


@pytest.mark.parametrize(
    ("parts", "attacks"), [("Two-Fisted", 2), ("Sneak", 1), ("long sword; Two-Fisted", 1)]
)
def test_two_fisted_gives_a_second_unarmed_attack(parts, attacks):
    game = hero(parts)
    for _ in range(attacks):
        assert game.up == ["Ann"]
        game.attack("Ann", *FAILURE)
    assert game.up == ["Bob"]


def test_two_fisted_gives_no_second_blow_with_a_weapon_drawn_after_a_punch():
    game = hero("Two-Fisted").do(ANN, a.EditCharacter(add="great sword"))
    game.do(ANN, a.Wield(weapon="great sword")).attack("Ann", *FAILURE)
    assert game.up == ["Bob"]


def troubled_mystic():
    game = hero("Deadly Weapon; Vengeful Tornado", count=2)
    return until(game.attack("Ann", *TROUBLE, target="Orc 1"), "Ann")


@pytest.mark.parametrize(("dice", "left"), [(SUCCESS, 26), (TROUBLE, 26), (FAILURE, 30)])
def test_vengeful_tornado_is_a_helped_roll_for_unarmed_st_the_turn_after_trouble(dice, left):
    game = use(troubled_mystic(), "Ann", "Vengeful Tornado", *dice)
    assert (hp(game, "Orc 1", "Orc 2"), game.up) == ([left, left], ["Bob"])


def test_vengeful_tornado_never_triggers_itself():
    game = use(troubled_mystic(), "Ann", "Vengeful Tornado", *TROUBLE, edge="hindered")
    cannot_use(until(game, "Ann"), "Ann", "Vengeful Tornado", "waits for")


def test_vengeful_tornado_lapses_and_is_not_for_the_turn_of_the_trouble():
    game = until(troubled_mystic(), "Ann")
    cannot_use(game, "Ann", "Vengeful Tornado", "waits for")
    cannot_use(game.do(ANN, a.Check(skill="ATH"), *TROUBLE), "Ann", "Vengeful Tornado", "waits")


def test_trouble_on_a_dodge_readies_vengeful_tornado_for_the_coming_turn():
    game = hero("Deadly Weapon; Vengeful Tornado", first="enemies")
    game.threaten("Ann").dodge("Ann", *TROUBLE)
    assert use(game, "Ann", "Vengeful Tornado", *SUCCESS)["Orc"].hp == 26


@pytest.mark.parametrize(
    ("typed", "power", "skill"),
    [
        ("Born To Be Wild", "Born To Be Wild", "ATH"),
        ("Sneak", "Sneak", "STL"),
        ("Slight of Hand", "Slight of Hand", "STL"),
        ("Sleight of Hand", "Slight of Hand", "STL"),
    ],
)
def test_a_power_that_depends_on_the_story_helps_its_skill_when_picked(typed, power, skill):
    game = hero(f"leather; {typed}")
    assert is_helped(game, skill, traits=power)
    assert not is_helped(game, skill)
    assert not is_helped(game, "KNW", traits=power)


@pytest.mark.parametrize(
    ("parts", "helped"), [("dagger", True), ("Natural Armor", True), ("leather", False)]
)
def test_wearing_no_armor_helps_stealth(parts, helped):
    assert is_helped(hero(parts), "STL") == helped


@pytest.mark.parametrize(
    ("dice", "damage"),
    [
        ((*TRIUMPH, ZERO, 4), 8 + 4),
        ((*TRIUMPH, ZERO, ZERO), 8),
        ((*TRIUMPH, 1), 8 + 1),
        ((*SUCCESS, ZERO), 8),
    ],
    ids=str,
)
def test_improved_critical_rolls_a_triumphs_zero_again_once(dice, damage):
    assert hero("long sword; Improved Critical").attack("Ann", *dice)["Orc"].hp == 30 - damage


@pytest.mark.parametrize(
    ("armor", "cushion"), [("dagger", 1), ("studded leather", 3), ("hide", 2), ("plate", 8)]
)
def test_natural_armor_adds_one_in_light_armor_or_none(armor, cushion):
    assert hero(f"{armor}; Natural Armor").hp("Ann", -10, blow=True)["Ann"].hp == 1 + cushion


@pytest.mark.parametrize(
    "power",
    [
        *["Devastating Boast", "Spellcaster", "Unbreakable", "Beast Master", "Shadow Walk"],
        *["Deadly Momentum", "Exploding Critical", "Press The Advantage", "Animal Friend"],
    ],
)
def test_a_power_that_is_a_name_alone_is_announced_for_the_gm_to_rule_on(power):
    game = use(hero(power), "Ann", power)
    assert (game.one(Used).name, hp(game, "Ann", "Orc")) == (power, [11, 30])
    assert holders(game, power) == []
