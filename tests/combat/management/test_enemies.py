import msgspec
import pytest

from bot.analysis.forecast import forecast
from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Threatened
from bot.combat.views import prompt_views
from bot.combat.views.table_view import readable
from bot.queries import AskOdds
from bot.refusal import Refusal, Unclear
from bot.rulesets.catalog import Entry
from tests.combat.game import ANN, EVEN, GM, ambush, fight, party


def names(game, user=None):
    return [enemy.name for enemy in game.view(user).enemies]


def public(game):
    return msgspec.json.encode([game.view(), [readable(s.records) for s in game.steps]]).decode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 goblins", ["Goblin 1", "Goblin 2", "Goblin 3"]),
        ("goblin x3", ["Goblin 1", "Goblin 2", "Goblin 3"]),
        ("3x Goblin", ["Goblin 1", "Goblin 2", "Goblin 3"]),
        ("2 wolves and an ork", ["Wolf 1", "Wolf 2", "Ork"]),
    ],
)
def test_a_fight_opens_with_the_enemies_listed(text, expected):
    assert names(party().do(GM, a.Start(enemies=text))) == expected


def test_a_lone_enemy_is_numbered_when_company_comes():
    assert names(fight().add("Orc", count=2)) == ["Orc 1", "Orc 2", "Orc 3"]


def test_the_gms_own_entry_comes_before_a_built_in_one():
    game = fight()
    game.bestiary = [Entry("Goblin", game["Orc"].sheet)]
    assert game.do(GM, a.AddEnemy(name="goblin"))["Goblin"].hp == 30
    assert game.refuses(GM, a.AddEnemy()).choices[0].label == "Goblin"


@pytest.mark.parametrize(
    ("lost", "health"), [(1, "hurt"), (14, "hurt"), (15, "badly hurt"), (30, "defeated")]
)
def test_players_see_an_enemys_health_only_in_words(lost, health):
    game = fight().hp("Orc", -lost)
    assert (game.view(ANN).enemies[0].health, game.view(ANN).enemies[0].vitals) == (health, None)
    assert game.view(GM).enemies[0].vitals.hp == 30 - lost


def test_editing_an_enemy_keeps_its_wounds_and_its_new_numbers_secret():
    game = fight().hp("Orc", -5).do(GM, a.EditEnemy(stats="Level 1; HP 777"))
    assert game["Orc"].hp == 772 and "777" not in public(game)


@pytest.mark.parametrize("text", ["Lurker", "lurk", "Lurkr", "Orc, Lurker"])
@pytest.mark.parametrize(
    "request_for",
    [
        lambda text: a.Attack(target=text),
        lambda text: a.Attack(actor=text),
        lambda text: a.ChangeHp(target=text, amount=1),
        lambda text: a.AddCondition(target=text, name="Wet"),
        lambda text: a.RemoveCondition(target=text),
        lambda text: a.CheckVitals(target=text),
        lambda text: a.Check(target=text),
        lambda text: a.SetAuto(target=text),
        lambda text: a.EditCharacter(character=text),
    ],
)
def test_a_hidden_name_gets_a_player_the_same_answer_as_an_unknown_one(request_for, text):
    def answer(game):
        refusal = game.refuses(ANN, request_for(text))
        return type(refusal), str(refusal), getattr(refusal, "choices", None)

    assert answer(fight().add("Lurker", hidden=True)) == answer(fight())


def test_a_player_cannot_reach_a_hidden_enemy_by_id_or_by_asking_the_odds():
    game = fight().add("Lurker", hidden=True)
    game.refuses(ANN, a.Attack(target=game["Lurker"].id), "There is no")
    with pytest.raises(Refusal, match="There is no"):
        forecast(game.context(ANN), AskOdds(target="Lurker"))


def test_nothing_done_to_a_hidden_enemy_is_public():
    game = ambush().add("Lurker", hidden=True).hp("Lurker", -3).afflict("Lurker", "Wet", rounds=1)
    game.do(GM, a.SetRange(target="Lurker", range="far")).next().next().next().next()
    game.hp("Lurker", -99, blow=True).undo().do(GM, a.End())
    assert "Lurker" not in public(game) and "Wet" not in public(game)


def test_a_name_given_while_hiding_an_enemy_is_secret():
    game = fight().do(GM, a.EditEnemy(name="Lurker", hidden=True))
    assert game.notes() == [("Orc", "hides")] and "Lurker" not in public(game)


def test_hidden_enemies_take_their_numbers_when_revealed():
    game = fight(count=2).add("Orc", count=2, hidden=True).add("Orc")
    assert names(game) == ["Orc 1", "Orc 2", "Orc 3"]
    assert isinstance(game.refuses(GM, a.Reveal()), Unclear)
    assert names(game.do(GM, a.Reveal(target="Orc (hidden 2)"))) == [
        *("Orc 1", "Orc 2", "Orc 4", "Orc 3")
    ]


def test_a_hidden_namesake_leaves_the_one_in_sight_unnumbered():
    game = fight().add("Orc", hidden=True)
    assert names(game) == ["Orc"]
    assert names(game.do(GM, a.Reveal())) == ["Orc 1", "Orc 2"]


def test_the_gm_can_still_name_an_enemy_that_arrives_after_its_hidden_namesake():
    game = fight().add("Troll", hidden=True).add("Troll").hp("Troll", -1)
    assert game.view().enemies[-1].health == "hurt"


@pytest.mark.parametrize("seen_before", [False, True])
def test_a_character_may_take_a_hidden_name_and_the_enemy_gives_way(seen_before):
    game = fight().add("Cat", hidden=not seen_before)
    if seen_before:
        game.do(GM, a.EditEnemy(target="Cat", hidden=True))
    assert names(game.seat("Cat").do(GM, a.Reveal())) == ["Orc", "Cat 2"]


def test_an_enemy_that_hides_again_comes_back_under_its_own_number():
    game = fight(count=2).do(GM, a.EditEnemy(target="Orc 1", hidden=True))
    assert names(game.do(GM, a.Reveal())) == ["Orc 1", "Orc 2"]


def test_hidden_enemies_stay_out_of_defaults_groups_and_all_attack():
    game = ambush().add("Lurker", hidden=True).hp("enemies", -1)
    assert [choice.label for choice in game.ask(prompt_views.GmTurnView).attackers] == ["Orc"]
    assert game.press(prompts.GmTurn, None, a.AllAttack()).one(Threatened).attacker.name == "Orc"
    game.take("Ann", EVEN).attack("Ann", 11)
    assert (game["Orc"].hp, game["Lurker"].hp) == (25, 30)
