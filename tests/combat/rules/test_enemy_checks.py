import pytest

from bot.combat import actions as a
from bot.combat import events as e
from bot.combat import prompts
from bot.combat.views.table_view import readable
from bot.rulesets.protocol import Grade
from tests.combat.game import ANN, GM, fight

SNEAK = "Level 2; Hiding (+3); Grim (+1) instinct; Sly (+5) picked"


def nerve(target="Orc", **how):
    return a.Check(instinct=True, target=target, difficulty=15, **how)


def test_the_gm_gets_the_working_and_players_only_the_grade():
    check = a.Check(skill="Hiding", target="Orc", difficulty=20, traits="sly", modifier=1)
    game = fight(foe=SNEAK).do(GM, check, 10)
    secret, public = game.last.records
    assert secret.secret and "= 21 vs 20" in secret.event.working
    assert public == e.Record(e.Checked(game["Orc"].who, "Hiding", Grade.SUCCESS))
    assert game.last.private_reply and game.up == ["Ann"]


@pytest.mark.parametrize(
    ("die", "fear", "courage"),
    [(1, {"Stressed": "severe"}, 0), (11, {"Troubled": "moderate"}, 0), (13, {}, 0), (20, {}, 1)],
)
def test_an_instinct_check_gives_fear_or_courage_and_asks_nobody(die, fear, courage):
    game = fight(foe=SNEAK).do(GM, nerve(), die)
    assert (game.conditions("Orc"), game["Orc"].courage) == (fear, courage)
    assert not game.prompt(prompts.BehaviorChoice) and game.table.difficulty is None
    assert not game.undo().conditions("Orc")


@pytest.mark.parametrize("check", [nerve("Lurker"), nerve(secret=True)])
@pytest.mark.parametrize("die", [1, 20])
def test_a_hidden_enemys_roll_or_a_secret_one_changes_nothing_that_players_see(check, die):
    game = fight().add("Lurker", hidden=True)
    before = game.view()
    game.do(GM, check, die)
    assert game.last.records and not readable(game.last.records) and game.view() == before


def test_a_list_calls_on_characters_and_rolls_for_each_enemy_in_sight():
    game = fight(count=2).add("Door", "HP 3; obstacle").add("Lurker", hidden=True)
    game.do(GM, nerve("Ann, enemies"), 19, 2)
    assert [it.who.name for it in game.told(e.Checked)] == ["Orc 1", "Orc 2"]
    assert [who.name for who in game.one(e.Called).targets] == ["Ann"]


def test_an_effect_for_the_next_roll_is_spent():
    game = fight(hero="Level 1; Jinx (enemy, -3, next roll)")
    game.do(ANN, a.UseAbility(ability="Jinx", target="Orc"))
    game.do(GM, a.Check(target="Orc"), 11)
    assert game.one(e.Checked).grade is Grade.FAILURE and not game.conditions("Orc")


def test_who_cannot_roll_is_refused_before_any_die():
    fight("dt").refuses(GM, nerve(), "in Double Trouble only characters roll")
    game = fight(count=2).add("Door", "HP 3; obstacle").hp("Orc 2", -30)
    game.refuses(ANN, nerve("Orc 1"), "isn't yours")
    game.refuses(GM, nerve("Door"), "obstacle, and never rolls")
    game.refuses(GM, nerve("Orc 1, Orc 2"), "Orc 2 is down")
    game.refuses(GM, nerve("Orc 1", traits="Sly"), "no trait")
    game.refuses(GM, a.Check(target="Orc 1", against="Door"), "only characters try obstacles")
