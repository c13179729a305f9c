import pytest

from bot.analysis import simulate
from bot.combat import actions as a
from bot.combat import events as e
from bot.combat import prompts
from bot.combat.views import prompt_views as v
from tests.combat.game import ANN, EVEN, GM, ambush, fight, party

GUIDE = {"froth": "Level 1; HP 6; short sword", "dt": "HP 6; damage 4"}


def with_a_guide(ruleset="froth", stats=None, *, foe=None, first="enemies", **setup):
    """Ann and the Guide against an Orc, in the lobby."""
    game = party(ruleset, names=("Ann",), **setup).do(GM, a.Start(first=first))
    return game.add("Orc", foe).add("Guide", stats or GUIDE[ruleset], side="party")


def blows(game):
    return [(it.attacker.name, it.target.name, it.roll.damage) for it in game.told(e.Attacked)]


def test_all_attack_plays_allies_first_and_enemies_then_attack_them_in_turn():
    game = with_a_guide().do(GM, a.Begin()).all_attack(15)
    assert blows(game) == [("Guide", "Orc", 7)] and game["Orc"].hp == 23
    game.take("Ann", EVEN).next().all_attack(EVEN, 20)
    assert blows(game) == [("Guide", "Orc", 0), ("Orc", "Guide", 12)]
    assert game["Guide"].status == "defeated" and not game.table.cups and game.up == ["Ann"]


def test_in_double_trouble_neither_rolls_and_armor_counts():
    game = with_a_guide("dt", foe="HP 30; damage 3; leather").do(GM, a.Begin())
    game.do(GM, a.Attack(target="Orc"))
    assert game["Orc"].hp == 27 and game.up == ["GM"]
    game.threaten("Guide")
    assert game["Guide"].hp == 3 and game.up == ["Ann"]


def test_under_auto_an_ally_acts_by_itself_and_can_win_the_fight():
    game = with_a_guide("dt", foe="HP 4; damage 3", enemy_turn="auto").do(GM, a.Begin())
    assert blows(game) == [("Guide", "Orc", 4)] and not game.ask(v.OneSideDownView).wipe
    assert game.do(GM, a.End()).one(e.FightEnded).allies[0][0].name == "Guide"


def test_a_roll_between_npcs_names_nothing_of_either_sheet():
    foe = "Level 1; HP 30; short sword; Occult (always, +2 defense)"
    game = with_a_guide(stats="Level 1; short sword; Secret (+3) attack", foe=foe)
    game.do(GM, a.Begin()).threaten("Orc", 2, by="Guide")
    assert game.one(e.Attacked).roll.working == "d20 (2) +4 = 6 vs 13"
    assert game.view().allies[0].vitals is None and game.view(GM).allies[0].vitals


def test_an_enemys_area_is_one_roll_for_allies_and_for_those_who_dont_dodge():
    game = with_a_guide(foe="Level 1; Breath Base DMG 1 (all enemies)").do(GM, a.Begin())
    game.do(GM, a.Attack(actor="Orc"), 12)
    assert blows(game) == [("Orc", "Guide", 3)]
    assert game.take("Ann").prompt(prompts.Wound).damage == 3


def test_a_characters_areas_go_by_side():
    hero = "HP 11; Bomb (all enemies, damage 2, free); Hymn (all allies, heal 2)"
    game = with_a_guide("dt", hero=hero, first="players").do(GM, a.Begin()).hp("Guide", -3)
    game.do(ANN, a.UseAbility(ability="Bomb")).do(ANN, a.UseAbility(ability="Hymn"))
    assert (game["Orc"].hp, game["Guide"].hp) == (28, 5)


def test_an_ally_heals_a_character_and_nobody_rolls_to_resist_it():
    stats = "HP 6; damage 1; Mend (heal 4, free); Hex (can't act, roll WLP)"
    game = with_a_guide("dt", stats).hp("Ann", -6).do(GM, a.Begin()).all_attack()
    assert game["Ann"].hp == 9 and game["Orc"].held_by and not game.table.attacks_waiting


def test_allies_keep_no_fight_going_and_begin_none():
    game = with_a_guide().do(GM, a.Begin()).fell("Ann", die=12)
    assert game.ask(v.OneSideDownView).wipe
    alone = party().do(GM, a.Start()).add("Guide", side="party")
    alone.refuses(GM, a.Begin(), "nothing to fight")


def test_with_only_obstacles_left_an_ally_holds_nothing_up():
    game = with_a_guide(foe="HP 3; obstacle").do(GM, a.Begin())
    assert game.up == ["Ann"]
    game.refuses(GM, a.Attack(actor="Guide", target="Orc"), "only enemies")


def test_the_last_enemy_changes_sides_and_back():
    game = ambush().threaten("Ann").do(GM, a.EditEnemy(target="Orc", side="party"))
    assert not game.table.attacks_waiting and not game.ask(v.OneSideDownView).wipe
    ended = game.do(GM, a.End()).one(e.FightEnded)
    assert (ended.turned, ended.standing, ended.allies) == (1, 0, ())
    game.undo().do(GM, a.EditEnemy(target="Orc", side="enemies"))
    assert game.up == ["Ann"], "it has had its attack this round"
    assert game.do(GM, a.End()).one(e.FightEnded).turned == 0


def test_one_that_gave_up_fights_again_on_its_new_side():
    game = fight(count=3).do(GM, a.Yield(target="Orc 1", state="surrendered"))
    game.do(GM, a.EditEnemy(target="Orc 1", side="party"))
    assert [it.name for it in game.table.allies] == ["Orc 1"]
    game.hp("orcs", -1)
    assert [game[f"Orc {n}"].hp for n in (1, 2, 3)] == [30, 29, 29]
    assert not game.do(GM, a.EditEnemy(target="orcs", side="enemies")).table.allies


def test_a_hidden_ally_is_never_told_of_or_attacked():
    game = ambush("dt", names=("Ann",)).add("Spy", hidden=True)
    seen = game.view()
    for action in (a.EditEnemy(target="Spy", side="party"), a.EndScene()):
        assert "Spy" not in repr(game.do(GM, action).told(e.Event)) and game.view() == seen
    game.undo().do(GM, a.Ambush())
    assert blows(game) == [("Spy", "Orc", 3)]


def test_the_gm_rolls_a_check_for_an_ally():
    game = with_a_guide().do(GM, a.Check(target="Guide", difficulty=12), 15)
    assert game.one(e.Checked).working == "" and not game.table.questions()


def test_allies_leave_with_the_scene():
    game = with_a_guide().do(GM, a.Begin()).do(GM, a.EndScene())
    assert game.one(e.LeftWithTheScene).who.name == "Guide"
    assert [it.name for it in game.table.npcs] == ["Orc"]


@pytest.mark.parametrize(
    ("user", "action", "saying"),
    [
        (GM, a.AddEnemy(name="Door", stats="obstacle", side="party"), "obstacle never acts"),
        (GM, a.EditEnemy(target="Guide", add="obstacle"), "obstacle never acts"),
        (GM, a.EditEnemy(target="Guide", side="party"), "an ally already"),
        (GM, a.Attack(actor="Guide", target="Ann"), "only enemies"),
        (GM, a.Award(xp=1, target="Guide"), "is an ally"),
        (ANN, a.Attack(actor="Guide", target="Orc"), "isn't yours"),
        (ANN, a.EditEnemy(target="Orc", side="party"), "Only this table's GM"),
    ],
)
def test_what_is_refused(user, action, saying):
    with_a_guide().do(GM, a.Begin()).refuses(user, action, saying)


def test_the_simulator_counts_allies_and_summons():
    def wins(game, listed=""):
        return simulate.simulate(simulate.encounter(game.context(GM), listed), 10, 1).wins

    alone = fight("dt", names=("Ann",), foe="HP 60; damage 6")
    assert wins(alone) == wins(alone, "troll") == 0
    alone.add("Giant", "HP 99; damage 60", side="party")
    assert wins(alone) == wins(alone, "troll") == 10
    caller = "HP 30; Horn (summon 8 ogres)"
    assert wins(fight("dt", names=("Ann",), hero=caller, foe="HP 99; damage 6")) == 10
    assert wins(fight("dt", foe="HP 99; damage 1; Horn (summon 8 ogres)")) == 0


@pytest.mark.parametrize("action", [a.Rest(hours=1), a.EndScene()])
def test_allies_in_a_lobby_stay(action):
    game = with_a_guide().add("Spy", hidden=True, side="party").do(GM, action)
    assert [it.name for it in game.table.npcs if it.ally] == ["Guide", "Spy"]


def test_a_hidden_ally_leaves_in_secret_when_the_players_end_the_fight():
    game = fight("dt", enemy_turn="auto").add("Spy", hidden=True, side="party").hp("Orc", -30)
    game.do(ANN, a.CarryOn(waiting=game.prompt(prompts.OneSideDown).id))
    assert [it.event.who.name for it in game.last.records if it.secret] == ["Spy"]
    assert not game.told(e.LeftWithTheScene) and not game.last.private_events


def orcs_on_both_sides(**setup):
    """Orc 1 is an enemy, and Orc 2 an ally."""
    return fight("dt", **setup).add("Orc", side="party")


@pytest.mark.parametrize("name", ["orc", "orcs", "or"])
def test_a_name_on_both_sides_means_the_side_that_the_act_is_for(name):
    game = orcs_on_both_sides(hero="HP 11; MWP 6; dagger; Hex (-1, free); Balm (heal 1, free)")
    game.hp("Orc 2", -5).hp(name, -1).afflict(name, "Sore")
    assert (game["Orc 1"].hp, game["Orc 2"].hp) == (29, 25) and not game["Orc 2"].conditions
    for ability, meant in (("Hex", "Orc 1"), ("Balm", "Orc 2")):
        used = game.do(ANN, a.UseAbility(ability=ability, target=name)).one(e.Used)
        assert [who.name for who in used.targets] == [meant]
    assert blows(game.attack("Ann", 4, 5, target=name))[0][:2] == ("Ann", "Orc 1")
    assert blows(game.threaten(name, by="Orc 1"))[0][:2] == ("Orc 1", "Orc 2")


def test_an_attack_does_not_fall_on_an_ally_because_its_namesakes_are_down():
    game = orcs_on_both_sides().add("Rat").hp("Orc 1", -30)
    for name in ("orc", "orcs"):
        game.refuses(ANN, a.Attack(target=name))
    assert blows(game.attack("Ann", 4, 5, target="orc 2"))[0][:2] == ("Ann", "Orc 2")


def test_an_act_for_neither_side_asks_and_marks_the_ally():
    game = orcs_on_both_sides().do(GM, a.EditEnemy(target="Orc 2", state="surrendered"))
    asked = game.add("Orc", side="party").refuses(GM, a.Remove(target="orc"))
    assert [it.detail for it in asked.choices] == ["", "ally · surrendered", "ally"]


def test_a_mob_on_both_sides_is_the_enemies_and_a_range_is_all_that_it_counts():
    game = orcs_on_both_sides().add("Rat").do(GM, a.EditEnemy(target="orcs", state="fled"))
    assert game["Orc 2"].standing and not game["Orc 1"].standing
    assert len(game.undo().hp("orcs 1-2", -1).told(e.HpChanged)) == 2


def test_allies_is_a_target_unless_someone_is_called_so():
    game = orcs_on_both_sides().add("Bear", side="party").add("Spy", hidden=True, side="party")
    hurt = game.hp("the allies, Bob", -1).told(e.HpChanged)
    assert [it.who.name for it in hurt] == ["Orc 2", "Bear", "Bob"] and game["Spy"].hp == 30
    assert len(game.do(GM, a.EditEnemy(target="Allies", state="fled")).told(e.Yielded)) == 2
    assert game.add("Allies").hp("allies", -1).one(e.HpChanged).who.name == "Allies"


@pytest.mark.parametrize(
    "action",
    [
        a.EditEnemy(target="orcs", state="fled"),
        a.Yield(target="orcs", state="fled"),
        a.SetRange(target="orcs", range="far"),
    ],
)
def test_a_mob_is_not_its_allies_because_its_enemies_are_down(action):
    orcs_on_both_sides().add("Rat").hp("Orc 1", -30).refuses(GM, action, "for that")
