import pytest

from bot.combat import actions as a
from bot.combat.events import Attacked
from bot.refusal import Unclear
from tests.combat.game import ANN, EVEN, GM, fight, party


@pytest.mark.parametrize(
    ("present", "typed"),
    [
        (["Daniel", "Dan"], "dan"),
        (["Young Black Dragon"], "young black dragon "),
        (["Young Black Dragon"], "you"),
        (["Éowyn"], "eowyn"),
        (["Éowyn"], "ÉOWYN"),
        (["Éowyn"], "E\u0301owyn"),
        (["K'thra"], "K’thra"),
        (["Salt", "Salt and Pepper"], "salt and pepper"),
        (["Bob, Son of Bob"], "bob, son of bob"),
    ],
)
def test_a_target_is_found_as_people_type_it(present, typed):
    game = fight()
    for name in present:
        game.add(name)
    assert game.attack("Ann", EVEN, target=typed).one(Attacked).target.name == present[-1]


@pytest.mark.parametrize("typed", ["orc", "Orcc 1"])
def test_an_ambiguous_or_misspelt_name_gets_a_picker_and_never_a_guess(typed):
    game = fight(count=2)
    picker = game.refuses(ANN, a.Attack(target=typed))
    assert isinstance(picker, Unclear)
    assert game.attack("Ann", 11, target=picker.choices[0].value)["Orc 1"].hp == 26


@pytest.mark.parametrize("typed", ["Longsword", "long-sword", "zweihander"])
def test_a_weapon_is_found_however_it_is_spelt(typed):
    game = fight(hero="dagger; long sword; zweihänder").attack("Ann", EVEN, weapon=typed)
    assert game.one(Attacked).weapon[0] == typed[0].lower()


def test_the_longest_emoji_names_are_numbered_and_told_apart():
    name = ("👩\u200d👩\u200d👧\u200d👦" * 10)[:63] + "👦"
    game = fight().add(name, count=3).attack("Ann", 11, target=f"{name} 2")
    assert [enemy.hp for enemy in game.table.enemies[1:]] == [30, 26, 30]


@pytest.mark.parametrize("name", ["   ", "\u200b\u2800", "\0", "x" * 65, "Party", "enemies"])
def test_an_unusable_name_is_refused(name):
    game = fight()
    game.refuses(ANN, a.CreateCharacter(name=name))
    game.refuses(GM, a.AddEnemy(name=name, stats="Level 1"))


def test_a_name_is_put_on_one_line():
    assert party().seat("Sir\0\nKay", user=ANN)["Sir Kay"].standing


@pytest.mark.parametrize(
    "action",
    [
        a.AddEnemy(name="goblin", count=9999999),
        a.AddEnemy(name="goblin", count=0),
        a.AddEnemy(name="Imp", stats="Level 99999999999999999999"),
        a.AddEnemy(name="Imp", stats="HP -3"),
        a.AddEnemy(name="Imp", stats="HP 0"),
        a.ChangeHp(target="Ann", amount=-10_000),
        a.Attack(modifier=10_000),
        a.Check(instinct=True, difficulty=10_000),
        a.AddCondition(target="Ann", name="Wet", rounds=0),
        a.Seat(target="Ann", position=3),
    ],
)
def test_a_number_out_of_range_is_refused_with_the_limit(action):
    fight().refuses(GM, action, r"\d")


def test_a_fight_holds_60_combatants():
    game = fight(count=58)
    game.refuses(GM, a.AddEnemy(name="rat"), "60")
    game.refuses(ANN, a.CreateCharacter(name="Dan"), "60")
    assert game.attack("Ann", 11, target="Orc 58")["Orc 58"].hp == 26


def test_a_combatant_holds_12_conditions_and_then_loses_hp():
    game = party()
    for number in range(12):
        game.afflict("Ann", f"Curse {number}")
    game.refuses(GM, a.AddCondition(target="Ann", name="Wet"), "12")
    assert game.hp("Ann", -7, blow=True)["Ann"].hp == 4


def test_a_player_has_50_characters_across_the_server():
    game = party()
    game.elsewhere = [game["Ann"]] * 48
    game.seat("Dan", user=ANN).refuses(ANN, a.CreateCharacter(name="Eve"), "50")


def test_hp_never_leaves_the_limits():
    assert party().hp("Ann", -9999, 5).hp("Ann", -9999)["Ann"].hp == -9999
