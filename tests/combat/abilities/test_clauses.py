"""Each clause of an ability. In FROTH, Ann and Bob have 11 HP and roll d20 + 1 against 11."""

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Backlash, Checked, Dodged
from tests.combat.abilities.scenes import (
    FAILURE,
    SUCCESS,
    TRIUMPH,
    TROUBLE,
    cannot_use,
    give,
    held,
    hero_with,
    holders,
    hp,
    labels,
    result,
    until,
    use,
)
from tests.combat.game import ANN, BOB, EVEN, GM, ambush, fight, party

FANGS = "Fangs Base DMG 1 (gives Poisoned, 2 damage a round, 3 rounds)"


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.parametrize(
    ("who", "target", "reached"),
    [
        ("self", "", ["Ann"]),
        ("ally", "Bob", ["Bob"]),
        ("ally", "Ann", ["Ann"]),
        ("enemy", "Orc 2", ["Orc 2"]),
        ("all allies", "", ["Ann", "Bob"]),
        ("all enemies", "", ["Orc 1", "Orc 2"]),
        ("everyone", "", ["Ann", "Bob", "Orc 1", "Orc 2"]),
    ],
)
def test_an_ability_reaches_whom_it_names(ruleset, who, target, reached):
    game = hero_with(f"Hex ({who}, -1, 2 rounds)", ruleset, count=2, names=("Ann", "Bob", "Cat"))
    game.fell("Cat", die=20).add("Spy", hidden=True).add("Door", "obstacle; HP 5")
    assert holders(use(game, "Ann", "Hex", target=target), "Hex") == reached


@pytest.mark.parametrize(
    ("amount", "faces", "after"),
    [("5", (), 7), ("20", (), 11), ("1d6+1", (4,), 7), ("2d4", (1, 3), 6)],
)
def test_healing_is_a_number_or_dice_and_stops_at_the_maximum(amount, faces, after):
    game = use(hero_with(f"Mend (heal {amount})").hp("Bob", -9), "Ann", "Mend", *faces)
    assert (game["Bob"].hp, game.up) == (after, ["Bob"])


def test_damage_needs_no_attack_roll_and_an_area_rolls_its_dice_once():
    game = use(hero_with("Burst (all enemies, damage 2d6)", count=2), "Ann", "Burst", 3, 4)
    assert hp(game, "Orc 1", "Orc 2") == [23, 23]


def test_armor_and_the_wound_choice_apply_to_damage():
    game = hero_with("Zap (enemy, damage 5)", "dt", foe="HP 30; damage 3; hide")
    assert use(game, "Ann", "Zap")["Orc"].hp == 27
    game = use(hero_with("Bleed (self, damage 6)", wound_choice="always"), "Ann", "Bleed")
    assert game.wound("Ann", "condition").conditions("Ann") == {"Moderate wound": "moderate"}


def test_a_cure_takes_off_one_picked_harmful_effect_and_never_fear():
    game = hero_with("Salve (cures)").afflict("Bob", "Limp").call("Bob").roll("Bob", 2)
    give(give(game, "Bob", "Venom", per_round=-1), "Bob", "Blessed", modifier=1)
    assert labels(cannot_use(game, "Ann", "Salve", None)) == ["Cure Limp", "Cure Venom"]
    assert held(use(game, "Ann", "Salve", cure="Venom"), "Bob") == ["Limp", "Troubled", "Blessed"]


@pytest.mark.parametrize(
    ("pick", "after", "left"), [(0, 8, ["Limp", "Blind"]), (1, 3, ["Blind"])], ids=["heal", "cure"]
)
def test_a_medkit_heals_five_or_cures_a_wound_that_is_not_severe(pick, after, left):
    game = hero_with("medkit").hp("Bob", -8).afflict("Bob", "Limp", "moderate")
    choices = cannot_use(game.afflict("Bob", "Blind", "severe"), "Ann", "medkit", None).choices
    use(game, "Ann", "medkit", cure=choices[pick].value)
    assert (len(choices), game["Bob"].hp, held(game, "Bob")) == (2, after, left)


@pytest.mark.parametrize(
    ("clause", "attack", "defense"),
    [
        *[("+2", 2, 2), ("-2", -2, -2), ("+2 attack", 2, 0), ("+2 defense", 0, 2)],
        *[("helped", 3, 3), ("hindered attack", -3, 0), ("+1 attack, -2 defense", 1, -2)],
        *[("Mild", -1, -1), ("Moderate", -3, -3), ("Severe", -5, -5)],
    ],
)
def test_a_lasting_clause_counts_for_the_rolls_that_it_names(clause, attack, defense):
    game = use(hero_with(f"HP 21; Mood (self, {clause}, free)"), "Ann", "Mood")
    assert game.attack("Ann", 17)["Orc"].hp == 30 - (3 + 7 + attack)
    assert until(game, "GM").threaten("Ann").dodge("Ann", 6)["Ann"].hp == 21 - (2 + 4 - defense)


@pytest.mark.parametrize(("clause", "offered"), [("Mild", "Moderate wound"), ("-1", "Mild wound")])
def test_only_a_condition_fills_a_slot(clause, offered):
    game = hero_with(f"Pact (self, {clause}, gives Drained)", wound_choice="always")
    use(game, "Ann", "Pact").hp("Ann", -2, blow=True).wound("Ann", "condition")
    assert held(game, "Ann") == ["Drained", offered]


@pytest.mark.parametrize(
    ("clause", "course"), [("2 damage a round", [4, 2, 2]), ("3 healing a round", [9, 11, 11])]
)
def test_hp_by_the_round_comes_as_each_of_the_holders_turns_ends(clause, course):
    game = hero_with(f"Drip (ally, {clause}, 2 rounds)", wound_choice="always").hp("Bob", -5)
    assert use(game, "Ann", "Drip", target="Bob")["Bob"].hp == 6
    assert [until(game, "GM")["Bob"].hp for _ in course] == course


def test_damage_by_the_round_skips_armor_can_fell_and_pauses_while_down():
    game = hero_with("plate; Burn (self, 4 damage a round)", "dt").hp("Ann", -7)
    use(game, "Ann", "Burn", 15)
    assert (game["Ann"].hp, game["Ann"].status, game["Ann"].cushion) == (0, "uncertain", 8)
    assert until(game, "Bob").next()["Ann"].hp == 0


def test_cant_act_costs_one_turn_unless_it_says_more():
    game = use(hero_with("Nap (ally, can't act)"), "Ann", "Nap", target="Bob")
    assert (game.up, held(game, "Bob"), game.next().next().up) == (["GM"], [], ["Bob"])


def test_whoever_cant_act_may_dodge_but_not_counter_defend_or_use_anything():
    game = give(hero_with("Shout (self, +1, free)", start=ambush), "Ann", "Held", cant_act=True)
    cannot_use(game, "Ann", "Shout", "can't act")
    game.threaten("Ann").refuses(ANN, a.FullDefense(), "can't act")
    assert result(game.dodge("Ann", 20), Dodged) == "Critical success"
    assert (game.prompt(prompts.Counter), game.up) == (None, ["Bob"])


@pytest.mark.parametrize(
    ("length", "outlasts_the_scene"),
    [("+1 attack", False), ("9 rounds", False), ("next roll", False), ("until rest", True)],
)
@pytest.mark.parametrize("end", [a.End(), a.EndScene()], ids=["fight", "scene"])
def test_only_an_effect_until_rest_outlasts_the_scene(length, outlasts_the_scene, end):
    game = hero_with(f"Ward (self, +1, {length})", start=fight if end == a.End() else party)
    assert held(use(game, "Ann", "Ward"), "Ann") == ["Ward"]
    assert bool(held(game.do(GM, end), "Ann")) == outlasts_the_scene
    assert held(game.do(GM, a.Rest()), "Ann") == []


def test_next_roll_is_the_next_that_it_fits():
    game = use(hero_with("Aim (self, +4 attack, next roll)"), "Ann", "Aim")
    until(game, "GM").threaten("Ann").dodge("Ann", 15).do(ANN, a.Check(), 15)
    assert game.attack("Ann", EVEN)["Orc"].hp == 30 - (3 + 4)
    assert until(game, "Ann").attack("Ann", EVEN)["Orc"].hp == 23


def test_always_is_at_work_unasked_and_holds_through_a_rest():
    game = hero_with("Fury (always, +2 attack)", start=party).do(GM, a.Rest())
    game.do(GM, a.Start(first="players")).add("Orc").do(GM, a.Begin())
    assert game.attack("Ann", EVEN)["Orc"].hp == 30 - (3 + 2)


def test_an_effect_on_defense_lasts_through_a_gms_turn():
    game = use(hero_with("Aura (all allies, +3 defense, 1 round)"), "Ann", "Aura")
    assert until(game, "GM").threaten("Bob").dodge("Bob", 7)["Bob"].hp == 11
    assert holders(until(game, "GM"), "Aura") == []


def test_a_second_effect_of_the_same_name_replaces_the_first():
    game = hero_with("Big (self, +5, gives Lucky, free); Small (self, +1, gives Lucky, free)")
    use(use(game, "Ann", "Big"), "Ann", "Small")
    assert (held(game, "Ann"), game.attack("Ann", EVEN)["Orc"].hp) == (["Lucky"], 30 - (3 + 1))


@pytest.mark.parametrize(
    ("part", "uses"),
    [("Tonic (heal 1, 2 uses)", 2), ("Healing potion (heal 1)", 1), ("medkit", 3)],
)
def test_uses_run_out_and_no_scene_or_rest_brings_them_back(part, uses):
    game, name = hero_with(part, start=party).hp("Bob", -10), part.split(" (")[0]
    for _ in range(uses):
        use(game.hp("Bob", 1 - game["Bob"].hp or 1), "Ann", name, target="Bob")
    game.do(GM, a.EndScene()).do(GM, a.Rest(hours=1))
    cannot_use(game, "Ann", name, "no uses left", target="Bob")


@pytest.mark.parametrize(
    "between",
    [
        [a.Leave(), a.Join(character="Ann")],
        [a.EditCharacter(name="Anna"), a.EditCharacter(name="Ann")],
        [a.EditCharacter(stats="Level 2; dagger; Bomb (enemy, damage 4, 1 use)")],
        [a.EditCharacter(remove="Bomb"), a.EditCharacter(add="bomb (enemy, damage 9, 1 use)")],
    ],
    ids=["leaving", "renaming", "a new line", "removing and adding"],
)
def test_uses_stay_spent_through_fights_and_edits(between):
    game = use(hero_with("Bomb (enemy, damage 4, 1 use)"), "Ann", "Bomb").do(GM, a.End())
    for action in between:
        game.do(ANN, action)
    game.do(GM, a.Start(first="players")).add("Orc").do(GM, a.Begin())
    cannot_use(game, "Ann", "Bomb", "no uses left")


def test_uses_a_scene_come_back_with_the_next_scene():
    game = use(hero_with("Rally (self, +1, 2 a scene)"), "Ann", "Rally")
    use(until(game, "Ann"), "Ann", "Rally")
    cannot_use(until(game, "Ann"), "Ann", "Rally", "spent for this scene")
    assert held(use(game.do(GM, a.End()), "Ann", "Rally"), "Ann") == ["Rally"]


@pytest.mark.parametrize("turns", [1, 2])
def test_recharge_sits_out_that_many_turns(turns):
    game = use(hero_with(f"Zap (enemy, damage 4, recharge {turns})"), "Ann", "Zap")
    for _ in range(turns):
        cannot_use(until(game, "Ann"), "Ann", "Zap", "recharging")
    assert use(until(game, "Ann"), "Ann", "Zap")["Orc"].hp == 22


def test_using_an_ability_is_the_rounds_action():
    game = use(hero_with("Zap (enemy, damage 4)", turn_order="free"), "Ann", "Zap")
    game.refuses(ANN, a.Attack(), "used this round's action")
    cannot_use(game, "Ann", "Zap", "used this round's action")
    cannot_use(hero_with("Zap (enemy, damage 4)", start=ambush), "Ann", "Zap", "the GM's turn")


def test_a_free_ability_costs_no_action_needs_no_turn_and_works_once_a_round():
    game = use(hero_with("Zap (enemy, damage 4, free)"), "Ann", "Zap")
    assert game.up == ["Ann"]
    cannot_use(game, "Ann", "Zap", "once a round")
    assert use(until(game, "GM"), "Ann", "Zap")["Orc"].hp == 22


@pytest.mark.parametrize(("face", "webbed"), [(10, ["Orc"]), (9, []), (8, [])])
def test_a_test_is_against_the_enemys_difficulty_and_a_failure_spends_the_use(face, webbed):
    game = hero_with("Lore +3; Web (enemy, can't act, roll Lore, 1 use)", foe="Level 3")
    assert holders(use(game, "Ann", "Web", face), "Web") == webbed
    cannot_use(game, "Ann", "Web", "no uses left")


def test_an_areas_test_is_one_roll_compared_with_each_enemy():
    game = hero_with("Glare (all enemies, -1, roll Lore)").add("Ogre", "Level 5")
    assert holders(use(game, "Ann", "Glare", 13), "Glare") == ["Orc"]


@pytest.mark.parametrize(
    ("called", "typed", "face", "after"),
    [
        *[(None, None, 10, 8), (None, None, 9, 6)],
        *[(15, None, 15, 8), (15, None, 14, 6)],
    ],
)
def test_with_no_enemy_a_test_is_against_the_gms_difficulty_or_else_ten(called, typed, face, after):
    game = hero_with("Stitch (heal 2, roll Healing)", start=party).hp("Bob", -5)
    if called:
        game.do(GM, a.Check(skill="Healing", difficulty=called, target="Ann"))
    assert use(game, "Ann", "Stitch", face, difficulty=typed)["Bob"].hp == after


@pytest.mark.parametrize(("dice", "after"), [(SUCCESS, 26), (FAILURE, 30)])
def test_in_double_trouble_a_test_is_a_skill_roll(dice, after):
    game = hero_with("Taunt (enemy, damage 4, roll WLP)", "dt")
    assert use(game, "Ann", "Taunt", *dice)["Orc"].hp == after


@pytest.mark.parametrize(("face", "after"), [(12, 30 - 3 - 2), (EVEN, 30), (5, 30)])
def test_a_weapons_clauses_apply_to_whom_it_hurts(face, after):
    game = hero_with(FANGS).attack("Ann", face, weapon="Fangs")
    assert until(game, "Ann")["Orc"].hp == after


@pytest.mark.parametrize(("die", "poisoned"), [(4, []), (5, ["Orc"])])
def test_a_weapons_clauses_do_nothing_when_armor_soaks_it_all(die, poisoned):
    game = hero_with("Sting ST 4 (gives Poisoned, Mild)", "dt", foe="HP 30; damage 3; plate")
    assert holders(game.attack("Ann", *TRIUMPH, die, weapon="Sting"), "Poisoned") == poisoned


def test_a_weapons_clauses_do_nothing_on_a_counter():
    game = ambush(hero=f"Level 1; {FANGS}").threaten("Ann").dodge("Ann", 20)
    game.press(prompts.Counter, "Ann", a.CounterAttack(), 15)
    assert (game["Orc"].hp, held(game, "Orc")) == (30 - (1 + 5), [])


@pytest.mark.parametrize(("check", "tripped"), [(11, ["Orc"]), (EVEN, [])])
def test_a_weapons_test_is_its_wielders_check_for_the_rider(check, tripped):
    game = hero_with("Hook Base DMG 1 (gives Tripped, -1, roll Athletics)")
    game.attack("Ann", 12, check, weapon="Hook")
    assert (game["Orc"].hp, holders(game, "Tripped")) == (27, tripped)


def test_a_weapons_self_clause_falls_on_its_wielder():
    game = hero_with("Leech Base DMG 1 (self, heal 2)").hp("Ann", -5)
    assert hp(game.attack("Ann", 12, weapon="Leech"), "Ann", "Orc") == [8, 27]


def test_an_area_weapon_is_one_attack_and_one_roll_compared_with_each_target():
    game = hero_with("Sweep Base DMG 2 (all enemies, -1, 1 use)")
    game.add("Ogre", "Level 3; HP 30").add("Giant", "Level 9; HP 30").add("Spy", hidden=True)
    game.attack("Ann", 14, weapon="Sweep")
    assert hp(game, "Orc", "Ogre", "Giant", "Spy") == [24, 26, 30, 30]
    assert (holders(game, "Sweep"), game.up) == (["Orc", "Ogre"], ["Bob"])
    until(game, "Ann").refuses(ANN, a.Attack(weapon="Sweep"), "no uses left")


def test_a_free_weapon_leaves_the_action_whole_and_works_once_a_round():
    game = use(hero_with("Tail Base DMG 1 (enemy, free)"), "Ann", "Tail", 12)
    cannot_use(game, "Ann", "Tail", "once a round")
    assert game.attack("Ann", 12)["Orc"].hp == 30 - 3 - 5


def test_a_free_weapon_needs_no_turn_of_ones_own():
    game = hero_with("Tail Base DMG 1 (enemy, free)").attack("Ann", EVEN)
    assert (use(game, "Ann", "Tail", 12)["Orc"].hp, game.up) == (27, ["Bob"])


def test_assist_helps_someone_elses_next_roll_and_no_more():
    game = use(fight(), "Ann", "Assist").attack("Bob", EVEN)
    assert game["Orc"].hp == 30 - (3 + 3)
    assert game.do(BOB, a.Check(), 9).one(Checked).grade == "stalemate"
    game = use(fight("dt"), "Ann", "Assist").attack("Bob", *TROUBLE, 2)
    assert (result(game, Attacked), game.told(Backlash)) == ("Partial Success", [])


@pytest.mark.parametrize(
    ("part", "saying"),
    [
        ("Zap (damage 3, explodes, 2 uses)", "(?s)explodes.*no clause.*heal N.*recharge N"),
        ("Fangs Base DMG 1 (2 rounds, sticky)", "sticky.*no clause"),
        ("Loop (always, heal 2)", "never used"),
        ("Thorns Base DMG 1 (always, +1)", "never used"),
        ("Ward (+1, 2 rounds, until rest)", "Keep one"),
        ("Zap (ally, enemy, heal 2)", "Keep one"),
        ("Zap (heal 2, 0 uses)", "count"),
        ("; ".join(f"Zap{'s' * n} (heal 1)" for n in range(21)), "20"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_ability_is_refused_with_its_cause(part, saying):
    party().refuses(ANN, a.EditCharacter(add=part), saying)


@pytest.mark.parametrize(
    ("ability", "target", "saying"),
    [
        ("Mend", "Orc", "for an ally"),
        ("Mend", "Ann", "unhurt"),
        ("Mend", "Cat", "under the cup"),
        ("Zap", "Bob", "for an enemy"),
        ("Zap", "Spy", "Spy"),
        ("Rage", "Bob", "for self"),
        ("Assist", "Ann", "someone else"),
        ("Fury", "", "always at work"),
        ("Teleport", "", "Teleport"),
    ],
)
def test_a_bad_use_is_refused_and_spends_nothing(ability, target, saying):
    parts = "Mend (heal 1d6, 1 use); Zap (damage 1d6, 1 use); Rage (self, +1); Fury (always, +1)"
    game = hero_with(parts, names=("Ann", "Bob", "Cat")).fell("Cat", die=20).hp("Bob", -9)
    cannot_use(game.add("Spy", hidden=True), "Ann", ability, saying, target=target)
    assert use(game, "Ann", "Mend", 4, target="Bob")["Bob"].hp == 6
    assert use(until(game, "Ann"), "Ann", "Zap", 4)["Orc"].hp == 26


def test_nobody_uses_another_players_ability():
    game = hero_with("Zap (enemy, damage 4, free)")
    game.refuses(BOB, a.UseAbility(actor="Ann", ability="Zap"), "Ann")
