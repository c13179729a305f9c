import pytest

from bot.combat import actions as a
from bot.combat import prompts, sheet_lookup
from bot.combat.events import Attacked, Backlash
from bot.combat.views import prompt_views
from bot.refusal import Unclear
from tests.combat.game import ANN, EVEN, GM, ZERO, ambush, fight, party

ROGUE = "Level 1; short sword; dagger; long sword; dual wield"


def weapons_used(game):
    return [attack.weapon for attack in game.told(Attacked)]


def test_the_worked_example_takes_6_hp_from_a_goblin():
    game = party(hero="Level 1; Adept Swordmaster (+1); Mundane long sword (+1)")
    game.do(GM, a.Start(first="players", enemies="goblin")).do(GM, a.Begin()).attack("Ann", 12)
    assert game["Goblin"].hp == 11 - 6


def test_dt_rolls_two_dice_and_then_strength():
    assert fight("dt").attack("Ann", 2, 3, ZERO)["Orc"].hp == 30 - 8


def test_an_action_is_one_attack_plus_dual_wielding_plus_extra_attacks():
    game = fight(hero=f"{ROGUE}; 2 attacks")
    used = []
    while game.up == ["Ann"]:
        used += weapons_used(game.attack("Ann", EVEN))
    assert used == ["short sword", "dagger", "short sword"]


def test_a_dual_wielder_may_lead_with_either_hand_and_follows_with_the_other():
    game = fight(hero=ROGUE).attack("Ann", EVEN, weapon="dagger")
    assert weapons_used(game.attack("Ann", EVEN)) == ["short sword"]


def test_a_dual_wielder_cannot_strike_twice_with_the_better_hand():
    game = fight(hero=ROGUE).attack("Ann", EVEN)
    game.refuses(ANN, a.Attack(weapon="short sword"), "dagger")
    game.refuses(ANN, a.Wield(weapon="dagger", offhand="short sword"), "begun to attack")


def test_the_gm_may_carry_one_attack_on_to_further_targets_as_extras():
    game = fight(count=3).do(GM, a.Attack(target="enemies"), EVEN, EVEN, EVEN)
    assert [attack.extra for attack in game.told(Attacked)] == [False, True, True]


def test_changing_weapons_buys_no_further_attack():
    game = fight(hero=ROGUE).attack("Ann", EVEN)
    game.refuses(ANN, a.Attack(weapon="long sword"), "used this round's action")
    game = fight(hero=ROGUE, turn_order="free").attack("Ann", EVEN, weapon="long sword")
    assert game.do(ANN, a.Wield(weapon="dagger", offhand="short sword")).up == ["Bob"]


def test_a_weapon_attacked_with_stays_in_hand_but_a_punch_drops_nothing():
    game = fight(hero="Level 1; long sword; bow; 3 attacks").attack("Ann", EVEN, weapon="bow")
    assert weapons_used(game.attack("Ann", EVEN, weapon="unarmed")) == ["unarmed"]
    assert weapons_used(game.attack("Ann", EVEN)) == ["bow"]


def test_two_hands_add_1_to_a_versatile_weapon():
    game = fight("dt", hero="MWP 6; spear").do(ANN, a.Wield(two_handed=True))
    assert game.attack("Ann", 2, 3, ZERO)["Orc"].hp == 30 - 7


def test_one_dagger_does_not_fill_both_hands():
    party(hero=ROGUE).refuses(ANN, a.Wield(weapon="dagger", offhand="dagger"), "only one")


def test_several_targets_take_an_attack_each():
    game = fight(hero=ROGUE, count=3)
    game.refuses(ANN, a.Attack(target="enemies"), "3 targets")
    game.attack("Ann", 11, 11, target="Orc 1 and Orc 3")
    assert [orc.hp for orc in game.table.enemies] == [27, 30, 28]


def test_a_picked_weapon_serves_for_every_target():
    game = fight(hero="Level 1; long sword; bow; 2 attacks", count=2)
    bow = sheet_lookup.token(game.table.party[0].sheet.weapons[1])
    game.attack("Ann", EVEN, EVEN, target="enemies", weapon=bow)
    assert weapons_used(game) == ["bow", "bow"]


def test_a_fumble_on_the_first_of_two_targets_stands_and_is_settled_first():
    game = fight(hero=ROGUE, count=2).attack("Ann", 1, target="enemies")
    game.wound("Ann", "hp").attack("Ann", EVEN, target="Orc 2")
    assert (game["Ann"].hp, game.up) == (2, ["Bob"])


def test_a_bad_second_target_is_refused_before_any_die_is_rolled():
    game = fight(hero=ROGUE, count=2).hp("Orc 2", -30)
    game.refuses(ANN, a.Attack(target="Orc 1, Orc 2"), "already defeated")
    game.refuses(ANN, a.Attack(target="Orc 1, Ann"), "themselves")


def test_with_several_enemies_the_reply_is_a_picker_with_the_chance_to_hit():
    picker = fight(count=2).refuses(ANN, a.Attack())
    assert isinstance(picker, Unclear) and picker.field == "target"
    assert [(c.label, c.detail) for c in picker.choices] == [
        ("Orc 1", "50% to hit · unhurt"),
        ("Orc 2", "50% to hit · unhurt"),
    ]


def test_the_only_enemy_standing_is_the_default_target():
    assert fight(count=2).hp("Orc 1", -30).attack("Ann", 11)["Orc 2"].hp == 26


def test_situational_traits_count_when_typed_or_picked_on_the_card():
    game = fight(hero="Level 1; long sword; Flanker (+3); 3 attacks")
    assert game.attack("Ann", EVEN)["Orc"].hp == 30
    assert game.attack("Ann", EVEN, traits="flanker")["Orc"].hp == 24
    (trait,) = game.ask(prompt_views.TurnView).traits
    game.press(prompts.Turn, "Ann", a.PickTraits(traits=trait.value))
    assert game.attack("Ann", EVEN, traits="flanker")["Orc"].hp == 18


@pytest.mark.parametrize(("ruleset", "worst", "damage"), [("froth", [1], 9), ("dt", [3, 3], 3)])
def test_the_worst_roll_draws_a_counter_that_cannot_be_dodged(ruleset, worst, damage):
    game = fight(ruleset, wound_choice="never").attack("Ann", *worst)
    assert game.one(Backlash).damage == damage
    assert (game["Ann"].hp, game.view().party[0].dodges) == (11 - damage, 1)


def test_backlash_always_punishes_any_failure():
    assert fight(backlash="always").attack("Ann", 8).one(Backlash).damage == 2
    assert not fight().attack("Ann", 8).told(Backlash)


@pytest.mark.parametrize(
    ("weapon", "at", "counters"),
    [("mace", "far", False), ("bow", "far", True), ("bow", "near", True), ("mace", "near", True)],
)
def test_only_a_ranged_attack_counters_across_far(weapon, at, counters):
    game = fight(foe=f"Level 1; {weapon}").do(GM, a.SetRange(range=at))
    assert bool(game.attack("Ann", 1).told(Backlash)) == counters
    game = ambush(hero=f"Level 1; {weapon}").do(GM, a.SetRange(range=at))
    assert bool(game.threaten("Ann").dodge("Ann", 20).prompt(prompts.Counter)) == counters


@pytest.mark.parametrize(
    ("ruleset", "best", "hit"), [("froth", [20], [13]), ("dt", [ZERO, 3], [2, 3, 2])]
)
def test_the_best_dodge_offers_a_free_attack(ruleset, best, hit):
    game = ambush(ruleset).threaten("Ann").dodge("Ann", *best)
    game.press(prompts.Counter, "Ann", a.CounterAttack(), *hit)
    assert game.one(Attacked).counter
    assert (game["Orc"].hp, game.up) == (24, ["Ann"])


def test_a_counter_can_backfire():
    game = ambush().threaten("Ann").dodge("Ann", 20)
    assert game.press(prompts.Counter, "Ann", a.CounterAttack(), 1).one(Backlash).damage == 9


def test_passing_on_a_counter_keeps_the_turn():
    game = ambush().threaten("Ann").dodge("Ann", 20).do(ANN, a.Pass())
    assert game.up == ["Ann"]


def test_an_attack_on_an_ally_has_no_dodge_and_no_counter():
    game = fight(wound_choice="never").attack("Ann", 13, target="Bob")
    assert game["Bob"].hp == 5
    assert not game.attack("Bob", 1, target="Ann").told(Backlash)


def test_an_enemy_at_0_hp_is_defeated_with_no_die_and_no_choice():
    game = fight(foe="Level 1; HP 6").attack("Ann", 13)
    assert game["Orc"].status == "defeated" and ("Orc", "defeated") in game.notes()


def test_an_attack_with_no_fight_says_how_to_open_one():
    party().refuses(ANN, a.Attack(), "/combat start")
