"""Abilities where they meet other rules: counters, edits, loot, secrets and All attack."""

import pytest

from bot.analysis import simulate
from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Backlash, Checked, Threatened, Unaffected, Used
from bot.combat.views.prompt_views import DodgeChoiceView, TurnView
from bot.refusal import Refusal, Unconfirmed
from bot.rulesets import RULESETS, edits
from tests.combat.abilities.scenes import (
    TRIUMPH,
    TROUBLE,
    cannot_use,
    foe_with,
    give,
    held,
    hero_with,
    until,
    use,
)
from tests.combat.game import ANN, EVEN, GM, ambush, fight, party


def test_all_attack_ends_when_an_enemy_fells_itself():
    game = ambush(count=2, foe="HP 2; Burst (self, +1, damage 5, free)").all_attack()
    assert [enemy.status for enemy in game.table.enemies] == ["defeated"] * 2


def test_a_free_weapon_listed_first_leaves_the_everyday_attack():
    game = ambush(foe="Tail Base DMG 1 (free); short sword").all_attack()
    assert [event.name for event in game.told(Threatened)] == ["Tail", "short sword"]


def test_all_attack_wastes_no_area_on_those_who_are_away():
    game = foe_with("Gas (all enemies, -1)").do(GM, a.SetAuto(target="Bob", away=True))
    assert not give(game, "Ann", "Gas", modifier=-1).all_attack().told(Used)


def test_an_edit_never_puts_a_secret_weapon_into_a_waiting_attack():
    game = foe_with("Breath Base DMG 9 (all enemies, 1 use)").threaten("Ann", weapon="short sword")
    game.do(GM, a.EditEnemy(target="Orc", remove="short sword"))
    asked = game.ask(DodgeChoiceView)
    assert not asked.abilities and asked.attacks[0][2].damage != 9


def test_an_enemy_counters_with_an_everyday_weapon():
    game = fight("dt", foe="HP 30; Breath damage 9 (recharge 2); Claw damage 2")
    assert game.attack("Ann", *TROUBLE).one(Backlash).damage == 2


def test_a_character_counters_with_an_everyday_weapon():
    game = ambush(hero="Bomb Base DMG 9 (1 use); dagger").threaten("Ann").dodge("Ann", 20)
    assert (
        game.press(prompts.Counter, "Ann", a.CounterAttack(), 15).one(Attacked).weapon == "dagger"
    )


def test_a_penalty_to_defense_from_the_gms_turn_lasts_through_the_next():
    game = use(foe_with("Sunder (-3 defense, 1 round)"), "Orc", "Sunder", target="Ann")
    assert held(until(game.take("Ann", 20), "GM"), "Ann") == ["Sunder"]
    assert held(game.next(), "Ann") == []


def test_only_trying_shows_that_an_enemy_takes_no_condition():
    game = hero_with("Hex (enemy, Moderate)", foe="Level 1 minion")
    assert use(game, "Ann", "Hex").one(Unaffected).effect == "Hex"


def test_an_abilitys_roll_keeps_the_modifier_of_the_call_that_it_answers():
    game = hero_with("Pray (self, +1, roll Lore, free)")
    game.do(GM, a.Check(skill="Lore", target="Ann", modifier=-4))
    assert "-4 modifier" in use(game, "Ann", "Pray", EVEN).one(Checked).working


def test_an_ability_that_is_resisted_takes_the_enemys_modifier_and_its_next_roll():
    game = foe_with("Gaze (can't act, roll Lore); Focus (self, +2 attack, next roll, free)")
    use(use(game, "Orc", "Focus"), "Orc", "Gaze", target="Ann", modifier=3)
    assert (game.prompt(prompts.CalledCheck).difficulty, held(game, "Orc")) == (16, [])


def test_a_check_that_nobody_called_for_sheds_no_hindrance_and_sets_off_no_power():
    game = foe_with("Slow (hindered, next roll)")
    use(game, "Orc", "Slow", target="Ann").take("Ann", 20)
    assert held(game.do(ANN, a.Check(skill="Lore"), EVEN), "Ann") == ["Slow"]
    game = hero_with("HTH 12; Vengeful Tornado", "dt").do(ANN, a.Check(skill="ATH"), *TROUBLE)
    assert not game.view().party[0].ready


def test_a_second_trigger_leaves_a_ready_power_usable_in_this_turn():
    game = fight("dt", hero="RWP 6; longbow; Hail of Arrows; 2 attacks")
    until(game.attack("Ann", *TRIUMPH, 1), "Ann")
    game.attack("Ann", *TRIUMPH, 1)
    assert game["Ann"].ready_now == game["Ann"].ready_next == ("Hail of Arrows",)


def test_a_player_may_raise_a_spells_difficulty_but_not_lower_it():
    game = hero_with("spell Zap (enemy, damage 2)")
    cannot_use(game, "Ann", "Zap", "Only the GM", defile="no", difficulty=2)
    assert use(game, "Ann", "Zap", 15, defile="no", difficulty=18)["Orc"].hp == 30


@pytest.mark.parametrize("spell", [False, True])
def test_using_or_casting_firebolt_attacks_with_it(spell):
    game = use(hero_with("KNW 6; Firebolt", "dt"), "Ann", "firebolt", 4, 5, spell=spell)
    assert game.one(Attacked).weapon == "Firebolt"


def test_an_armed_mystic_is_offered_bare_hands():
    offered = hero_with("Deadly Weapon", "dt").ask(TurnView).weapons
    assert [choice.label for choice in offered] == ["unarmed"]


def test_an_obstacle_takes_no_effect_and_never_gives_up():
    game = hero_with("Web (can't act); Blast (all enemies, damage 2)", foe="HP 5; obstacle")
    cannot_use(game, "Ann", "Web", "Overcome", target="Orc")
    cannot_use(game, "Ann", "Blast", "Overcome")
    game.refuses(GM, a.EditEnemy(target="Orc", state="surrendered"), "obstacle")


def test_bleeding_that_would_heal_is_asked_about():
    fight().refuses(GM, a.AddCondition(target="Ann", name="Bleeding", per_round=2), "Give -2")


def test_a_simulation_fights_the_hidden_enemies_of_its_list():
    staged = simulate.encounter(party().context(GM), "hidden goblin")
    assert simulate.simulate(staged, 3, seed=1).fights == 3


@pytest.mark.parametrize(
    ("had", "given"),
    [("long sword +3", "long sword"), ("Potion (heal 10)", "Potion (heal 2)")],
)
def test_loot_asks_before_it_replaces_anything(had, given):
    game = party(hero=had)
    assert isinstance(game.refuses(GM, a.Give(target="Ann", item=given), "replaces"), Unconfirmed)
    sheet = game.do(GM, a.Give(target="Ann", item=given, confirmed=True))["Ann"].sheet
    assert sheet == party(hero=given)["Ann"].sheet


def test_loot_refills_a_limited_weapon():
    bomb = "Bomb Base DMG 3 (2 uses)"
    game = (
        hero_with(bomb).attack("Ann", EVEN, weapon="Bomb").do(GM, a.Give(target="Ann", item=bomb))
    )
    assert game.view().party[0].vitals.uses == (("Bomb", "×3"),)


def test_keep_the_rest_leaves_what_the_same_edit_added():
    old = RULESETS["froth"].read("Level 3; long sword; Sly (+3)", enemy=False).sheet
    made = edits.apply(old, edits.Edit(stats="dagger", add="Sly (+1)"), enemy=False)
    assert made.dropped == ("Level 3", "long sword")


@pytest.mark.parametrize(
    ("game", "line", "written"),
    [
        ("froth", "Torch (1 use) +1", '"Torch (1 use)" (+1) picked'),
        ("froth", "Club (1d6) Base DMG 2", '"Club (1d6)" Base DMG 2'),
        ("froth", "spells: Glow, Sleep", "spell Glow; spell Sleep"),
        ("dt", "longbow; versatile attack", "longbow; Versatile Attack"),
    ],
)
def test_a_line_means_what_it_looks_like(game, line, written):
    rules = RULESETS[game]
    assert written in rules.write(rules.read(line, enemy=False).sheet)


@pytest.mark.parametrize(
    ("game", "line", "advice"),
    [
        ("froth", "Web (can't act, roll Sorcry)", "Did you mean Sorcery"),
        ("froth", "spell Fireball 3d6", r"spell Fireball \(enemy, damage 3d6\)"),
        ("froth", "Flame sword +3 (gives Burning, 1 damage a round)", "its damage"),
        ("froth", "Tonic (hael 5, 2 uses)", "Did you mean “heal 5”"),
        ("froth", "Tonic (ally, heal 5 2 uses, free)", "Did you mean “heal 5, 2 uses”"),
        ("froth", "dagger (heal 2)", "Add “self”"),
        ("dt", "Minstrel (2 uses)", "name alone"),
    ],
)
def test_a_slip_gets_advice_that_fits(game, line, advice):
    with pytest.raises(Refusal, match=advice):
        RULESETS[game].read(line, enemy=False)
