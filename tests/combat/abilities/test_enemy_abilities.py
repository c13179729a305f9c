"""What enemies do besides attack. In FROTH, the Orc rolls d20 + 1 against 11, as heroes do."""

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Backlash, Dodged, FightEnded, ObstacleOvercome, Threatened, Used
from tests.combat.abilities.scenes import (
    FAILURE,
    SUCCESS,
    TRIUMPH,
    TROUBLE,
    cannot_use,
    foe_with,
    give,
    held,
    holders,
    hp,
    result,
    until,
    use,
)
from tests.combat.game import ANN, BOB, EVEN, GM, ambush, fight

SPIT = "Spit (enemy, damage 4, -1, 2 rounds)"
BREATH = "Fiery breath (+3) Base DMG 4 ranged (all enemies, recharge 2)"
DOOR = {"froth": "Level 2; HP 9; obstacle", "dt": "HP 3; obstacle"}


def state(game, name="Ann"):
    return game[name].hp, held(game, name)


def attacked(game):
    return [name for name in ("Ann", "Bob") if game.prompt(prompts.DodgeChoice, name)]


def test_the_gms_card_uses_an_ability_as_the_enemys_action():
    game = foe_with("Mend (self, heal 4)").hp("Orc", -10)
    game.press(prompts.GmTurn, None, a.UseAbility(ability="Mend"))
    assert (game["Orc"].hp, game.up) == (24, ["Ann"])


def test_a_player_cannot_use_an_enemys_ability():
    spit = a.UseAbility(actor="Orc", ability="Spit", target="Bob")
    foe_with(SPIT).refuses(ANN, spit, "isn't yours")


@pytest.mark.parametrize(
    ("answer", "face", "hit"),
    [
        *[("dodge", 11, False), ("dodge", EVEN, False), ("dodge", 9, True), ("dodge", 1, True)],
        *[("take", 9, False), ("take", EVEN, False), ("take", 11, True), ("take", 20, True)],
    ],
)
def test_a_harmful_ability_is_an_attack_whose_damage_is_fixed(answer, face, hit):
    game = use(foe_with(SPIT), "Orc", "Spit", target="Ann")
    assert state(game) == (11, [])
    assert state(getattr(game, answer)("Ann", face)) == ((7, ["Spit"]) if hit else (11, []))


@pytest.mark.parametrize(
    ("dice", "edge", "after"),
    [
        (SUCCESS, None, (11, [])),
        (FAILURE, None, (7, ["Spit"])),
        (TROUBLE, None, (7, ["Spit"])),
        (TROUBLE, "helped", (9, [])),
    ],
)
def test_in_double_trouble_a_partial_dodge_halves_the_damage_and_spares_the_rest(dice, edge, after):
    game = use(foe_with(SPIT, "dt"), "Orc", "Spit", target="Ann")
    assert state(game.dodge("Ann", *dice, edge=edge)) == after


def test_in_double_trouble_an_ability_that_is_not_dodged_lands_with_no_roll():
    game = use(foe_with("Web (enemy, can't act)", "dt"), "Orc", "Web", target="Ann").take("Ann")
    assert (game["Ann"].hp, game.up) == (11, ["Bob"])


def test_an_area_is_one_roll_for_all_who_dont_dodge_and_each_dodger_rolls_alone():
    game = foe_with(BREATH, names=("Ann", "Bob", "Cat")).do(
        BOB, a.EditCharacter(add="Shield (+3 defense)")
    )
    use(game, "Orc", "Fiery breath").take("Ann", 11).dodge("Cat", 12).take("Bob")
    # The breath totals 15, against 11 and 14. Cat's dodge totals 13, against 14.
    assert hp(game, "Ann", "Bob", "Cat") == [11 - (4 + 4), 11 - (4 + 1), 11 - (4 + 1)]


def test_an_area_abilitys_damage_dice_are_rolled_once_too():
    game = use(foe_with("Quake (all enemies, damage 1d6)"), "Orc", "Quake", 5)
    assert hp(game.take("Ann", 15).take("Bob"), "Ann", "Bob") == [6, 6]


@pytest.mark.parametrize(("face", "after"), [(8, (11, [])), (7, (11, [])), (6, (7, ["Gaze"]))])
def test_with_a_test_the_target_rolls_that_skill_in_place_of_a_dodge(face, after):
    game = foe_with("Gaze (enemy, damage 4, -1, roll Lore)", hero="Level 1; Lore +3")
    use(game, "Orc", "Gaze", target="Ann")
    assert attacked(game) == []
    assert state(game.roll("Ann", face)) == after


@pytest.mark.parametrize(
    ("dice", "helped", "after"),
    [(SUCCESS, False, (11, [])), (FAILURE, False, (7, ["Gaze"])), (TROUBLE, True, (9, []))],
    ids=["success", "failure", "partial success"],
)
def test_in_double_trouble_a_test_resists_as_a_dodge_does(dice, helped, after):
    game = foe_with("Gaze (enemy, damage 4, -1, roll WLP)", "dt")
    if helped:
        give(game, "Ann", "Steady", edge="helped")
    use(game, "Orc", "Gaze", target="Ann").roll("Ann", *dice)
    assert (game["Ann"].hp, [name for name in held(game, "Ann") if name != "Steady"]) == after


@pytest.mark.parametrize(("save", "poisoned"), [(11, []), (9, ["Ann"])])
def test_a_weapons_test_is_the_save_of_whom_it_hurts(save, poisoned):
    game = foe_with("Fangs Base DMG 1 (gives Poisoned, Mild, roll Athletics)")
    game.threaten("Ann", weapon="Fangs").take("Ann", 12).roll("Ann", save)
    assert (game["Ann"].hp, holders(game, "Poisoned")) == (8, poisoned)


def test_venom_hurts_for_its_rounds_and_then_ends():
    game = foe_with("Fangs Base DMG 1 (gives Poisoned, 2 damage a round, 3 rounds)")
    game.threaten("Ann", weapon="Fangs").take("Ann", 11)
    assert [until(game, "GM")["Ann"].hp for _ in range(4)] == [7, 5, 3, 3]


@pytest.mark.parametrize(
    ("clause", "dice", "label"),
    [
        ("+1 attack", (2, 3), "Failure"),
        ("-2 attack", (2, 4), "Success"),
        ("+1 defense", (2, 3), "Success"),
        ("helped attack", TRIUMPH, "Partial Success"),
        ("hindered", TROUBLE, "Partial Success"),
    ],
)
def test_in_double_trouble_an_enemys_attack_modifiers_bear_on_dodges_reversed(clause, dice, label):
    game = foe_with(f"Knack (always, {clause})", "dt").threaten("Ann").dodge("Ann", *dice)
    assert result(game, Dodged) == label


@pytest.mark.parametrize(
    ("clause", "dice", "label"),
    [
        ("+1 defense", (2, 3), "Failure"),
        ("-2 defense", (2, 4, 1), "Success"),
        ("+1 attack", (2, 3, 1), "Success"),
        ("helped defense", (*TRIUMPH, 1), "Partial Success"),
        ("hindered", (*TROUBLE, 1), "Partial Success"),
    ],
)
def test_in_double_trouble_an_enemys_defense_bears_on_attacks_reversed(clause, dice, label):
    assert result(foe_with(f"Knack (always, {clause})", "dt", fight).attack("Ann", *dice)) == label


def test_in_double_trouble_a_condition_on_an_enemy_is_only_a_reminder():
    game = fight("dt").afflict("Orc", "Blind", "severe")
    assert result(game.attack("Ann", *TROUBLE)) == "Trouble!"


def test_all_attack_uses_an_area_weapon_whenever_it_has_recharged():
    game, reached = foe_with(BREATH), []
    for _ in range(4):
        reached.append(attacked(game.all_attack()))
        for name in reached[-1]:
            game.dodge(name, 19)
        until(game, "GM")
    assert [len(names) for names in reached] == [2, 1, 1, 2]


def test_all_attack_uses_an_ability_until_it_is_spent_and_then_the_weapon():
    game = foe_with("Bolt (enemy, damage 6, 1 use)").all_attack()
    assert (game.one(Used).name, game.take("Ann", 11)["Ann"].hp) == ("Bolt", 5)
    until(game, "GM").all_attack()
    assert (game.told(Used), game.take("Bob", 11)["Bob"].hp) == ([], 11 - (2 + 1))


def test_all_attack_uses_a_free_ability_and_attacks_as_well():
    game = foe_with("Roar (self, +3 attack, free)").all_attack()
    assert game.take("Ann", EVEN)["Ann"].hp == 11 - (2 + 3)


@pytest.mark.parametrize(("lost", "after", "attacks"), [(15, 20, 0), (14, 16, 1)])
def test_all_attack_heals_an_enemy_who_is_at_half_hp_or_less(lost, after, attacks):
    game = foe_with("Mend (heal 5)").hp("Orc", -lost).all_attack()
    assert (game["Orc"].hp, len(attacked(game))) == (after, attacks)


def test_each_of_several_enemies_has_its_own_uses():
    game = foe_with("Mend (self, heal 2, 1 use)", count=2).hp("Orc 1", -9).hp("Orc 2", -9)
    cannot_use(use(game, "Orc 1", "Mend"), "Orc 1", "Mend", "no uses left")
    assert hp(use(game, "Orc 2", "Mend"), "Orc 1", "Orc 2") == [23, 23]


def test_all_attack_skips_an_enemy_that_cant_act():
    game = give(ambush(count=2), "Orc 1", "Held", cant_act=True).all_attack()
    assert game.one(Threatened).attacker.name == "Orc 2"


@pytest.mark.parametrize(("ruleset", "worst"), [("froth", (1,)), ("dt", TROUBLE)])
def test_an_enemy_that_cant_act_loses_its_counter_and_its_turn(ruleset, worst):
    game = give(fight(ruleset), "Orc", "Held", cant_act=True, rounds=1).attack("Ann", *worst)
    assert (game.told(Backlash), game["Ann"].hp) == ([], 11)
    assert (game.next().up, game.round, held(game, "Orc")) == (["Ann"], 2, [])
    assert game.next().next().up == ["GM"]


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_regeneration_heals_as_each_gms_turn_ends_but_never_raises_the_defeated(ruleset):
    game = foe_with("Regeneration (always, 2 healing a round)", ruleset, count=2)
    game.hp("Orc 1", -3).hp("Orc 2", -30)
    assert [hp(until(game, "Ann"), "Orc 1", "Orc 2") for _ in range(2)] == [[29, 0], [30, 0]]


@pytest.mark.parametrize("stance", ["surrendered", "fled"])
def test_an_enemy_that_gives_up_neither_attacks_nor_keeps_the_fight_going(stance):
    game = ambush(count=2).do(GM, a.EditEnemy(target="Orc 1", state=stance))
    assert game.all_attack().one(Threatened).attacker.name == "Orc 2"
    game.do(GM, a.Yield(target="Orc 2", state=stance))
    assert (attacked(game), game.up) == ([], [])
    assert game.prompt(prompts.OneSideDown)
    ended = game.do(GM, a.End()).one(FightEnded)
    assert (getattr(ended, stance), ended.defeated, ended.standing) == (2, 0, 0)


@pytest.mark.parametrize("stance", ["surrendered", "fled"])
def test_an_enemy_can_be_put_back_to_fighting(stance):
    game = ambush().do(GM, a.EditEnemy(target="Orc", state=stance))
    game.do(GM, a.EditEnemy(target="Orc", state="fighting"))
    assert attacked(game.all_attack()) == ["Ann"]


def test_the_fled_are_out_of_reach_and_only_the_gm_says_who_gives_up():
    game = fight(count=2).do(GM, a.Yield(target="Orc 1", state="fled"))
    game.refuses(ANN, a.Attack(target="Orc 1"), "has fled")
    game.refuses(ANN, a.Yield(target="Orc 2", state="surrendered"), "GM")


@pytest.mark.parametrize(
    ("ruleset", "skill", "dice", "left"),
    [
        ("froth", "Lockpicking", (12,), 9 - 4),
        ("froth", "Riding", (12,), 9 - 1),
        ("froth", "Lockpicking", (8,), 9),
        ("froth", "Lockpicking", (1,), 9),
        ("dt", "TNK", SUCCESS, 3 - 1),
        ("dt", "TNK", TRIUMPH, 3 - 2),
        ("dt", "TNK", FAILURE, 3),
        ("dt", "TNK", TROUBLE, 3),
    ],
)
def test_a_successful_check_wears_an_obstacle_down(ruleset, skill, dice, left):
    hero = {"froth": "Level 1; Lockpicking +3", "dt": "HP 11; TNK 6"}[ruleset]
    game = fight(ruleset, hero=hero, foe=DOOR[ruleset])
    game.do(ANN, a.Check(against="Orc", skill=skill), *dice)
    assert (hp(game, "Orc", "Ann"), game.up) == ([left, 11], ["Bob"])


@pytest.mark.parametrize(
    ("ruleset", "dice", "left"),
    [("froth", (15,), 9 - 4), ("froth", (1,), 9), ("dt", SUCCESS, 2), ("dt", TROUBLE, 3)],
)
def test_a_blow_counts_as_any_roll_against_an_obstacle_and_draws_no_counter(ruleset, dice, left):
    assert hp(fight(ruleset, foe=DOOR[ruleset]).attack("Ann", *dice), "Orc", "Ann") == [left, 11]


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_with_only_obstacles_there_is_no_gms_turn_and_no_order(ruleset):
    game = ambush(ruleset, foe=DOOR[ruleset])
    assert game.up == ["Ann", "Bob"]
    game.refuses(GM, a.Attack(actor="Orc", target="Ann"), "never attacks")
    game.do(BOB, a.Pass()).do(ANN, a.Pass())
    assert (game.up, game.round) == (["Ann", "Bob"], 2)


def test_an_obstacle_is_overcome_at_no_hp_and_sits_out_all_attack():
    game = ambush().add("Door", DOOR["froth"]).all_attack()
    assert game.one(Threatened).attacker.name == "Orc"
    game.dodge("Ann", 15).do(ANN, a.Check(against="Door"), 20)
    assert game.one(ObstacleOvercome).who.name == "Door"
    game.refuses(BOB, a.Check(against="Orc"), "no standing obstacle")
