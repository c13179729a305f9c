import msgspec
import pytest

from bot.combat import acting, prompts, sheet_lookup
from bot.combat import actions as a
from bot.combat.events import Attacked
from bot.refusal import Unclear
from tests.combat.game import ANN, BOB, EVEN, GM, fight, party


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


@pytest.mark.parametrize(
    ("name", "saying"),
    [
        *((blank, "one visible letter") for blank in ("   ", "\u200b\u2800", "\0")),
        ("x" * 65, "at most 64"),
        ("Party", "a whole side"),
        ("enemies", "a whole side"),
    ],
)
def test_an_unusable_name_is_refused(name, saying):
    game = fight()
    game.refuses(ANN, a.CreateCharacter(name=name), saying)
    game.refuses(GM, a.AddEnemy(name=name, stats="Level 1"), saying)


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


def with_other_game(game, name, owner=ANN, seated=False):
    """Put a Double Trouble character, with the id "other", first at a FROTH table."""
    table, other = game.table, party("dt")["Ann"]
    other.id, other.name, other.owner, other.seated = "other", name, owner, seated
    table.characters.insert(0, other)
    game.stored = msgspec.json.encode(table)
    return game


@pytest.mark.parametrize("kept_seat", [False, True])
@pytest.mark.parametrize("playing", ["Fighter", "Fighter 2"])
@pytest.mark.parametrize("typed", ["Fighter", "fig", "Bob, Fighter"])
def test_someone_seated_comes_before_a_character_of_another_game(typed, playing, kept_seat):
    game = with_other_game(party().seat(playing, user=ANN), "Fighter", seated=kept_seat)
    game.do(GM, a.ChangeHp(target=typed, amount=-1))
    assert (game.table["other"].hp, game.table.party[-1].hp) == (11, 10)
    assert acting.actor(game.context(ANN), "Fighter").id != "other"


def test_an_enemy_comes_before_a_character_of_another_game():
    game = with_other_game(fight(), "Orc").attack("Ann", 11, target="orc")
    assert game.table.enemies[0].hp == 26


@pytest.mark.parametrize(("name", "typed"), [("Zed", "zed"), ("Ann", "other")])
def test_a_character_of_another_game_can_still_be_named_or_picked(name, typed):
    game = with_other_game(party(), name).do(GM, a.ChangeHp(target=typed, amount=-1))
    assert game.table["other"].hp == 10


def test_of_namesakes_ones_own_comes_first_and_then_this_tables_game():
    game = with_other_game(party(), "Ann")
    for user in (ANN, GM):
        assert acting.own_character(game.context(user), "ann").sheet.ruleset == "froth"
    picker = game.refuses(ANN, a.DeleteCharacter())
    assert len({choice.detail for choice in picker.choices}) == 2
    assert acting.own_character(game.context(ANN), picker.choices[0].value).id == "other"
    game = with_other_game(party(), "Ann", owner=BOB)
    assert acting.own_character(game.context(BOB), "an").id == "other"


def goblins():
    return fight().add("Goblin", count=2).add("Goblin", hidden=True)


def test_the_gm_is_asked_which_goblin_and_the_hidden_one_is_marked():
    game = goblins()
    picker = game.refuses(GM, a.Attack(actor="Ann", target="goblin"))
    marked = [(choice.label, choice.detail) for choice in picker.choices]
    assert marked == [("Goblin 1", ""), ("Goblin 2", ""), ("Goblin", "hidden")]
    assert game.do(GM, a.ChangeHp(target=picker.choices[2].value, amount=-1))["Goblin"].hp == 29


def test_in_a_list_the_hidden_one_is_named_as_the_refusal_says():
    game = goblins()
    game.refuses(GM, a.ChangeHp(target="Orc, goblin", amount=-1), r"or Goblin \(hidden\)")
    assert game.do(GM, a.ChangeHp(target="Orc, Goblin (hidden)", amount=-1))["Goblin"].hp == 29


@pytest.mark.parametrize("typed", ["goblin", "Goblin (hidden)", "Orc, goblin"])
def test_a_player_hears_the_same_with_or_without_a_hidden_goblin(typed):
    games = goblins(), fight().add("Goblin", count=2)
    first, second = (game.refuses(ANN, a.Attack(target=typed)) for game in games)
    assert (str(first), vars(first)) == (str(second), vars(second))


def test_a_lone_hidden_enemy_can_be_named():
    assert fight().add("Goblin", hidden=True).hp("Goblin", -1)["Goblin"].hp == 29


def test_two_targets_whose_names_hold_a_comma_are_both_found():
    game = fight().add("Rat, Giant", count=2)
    game.do(GM, a.ChangeHp(target="Rat, Giant 1, Rat, Giant 2", amount=-1))
    assert [enemy.hp for enemy in game.table.enemies] == [30, 29, 29]


PAIR = "Level 1; short sword; dagger; dual wield"


def change_weapon(game, name):
    (weapon,) = [w for w in game["Ann"].sheet.weapons if w.name == name]
    return game.press(prompts.Turn, "Ann", a.Wield(weapon=sheet_lookup.token(weapon)))


def rest_of_turn(game):
    used = []
    while game.up == ["Ann"]:
        used.append(game.attack("Ann", EVEN).one(Attacked).weapon)
    return used


@pytest.mark.parametrize("order", [["dagger", "short sword"], ["short sword", "dagger"]])
def test_changing_weapon_within_a_pair_chooses_the_hand_that_leads(order):
    assert rest_of_turn(change_weapon(fight(hero=PAIR), order[0])) == order


def test_changing_weapon_within_a_pair_keeps_the_second_attack():
    game = change_weapon(fight(hero=PAIR).attack("Ann", EVEN), "dagger")
    game.do(ANN, a.Wield(weapon="dagger")).refuses(ANN, a.Wield(weapon="short sword"), "take turns")
    assert rest_of_turn(game) == ["dagger"]
    assert game["Ann"].sheet.grip == "dual"


def test_the_command_still_puts_one_of_a_pair_away():
    assert rest_of_turn(fight(hero=PAIR).do(ANN, a.Wield(weapon="dagger"))) == ["dagger"]
