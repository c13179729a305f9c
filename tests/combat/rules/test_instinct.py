import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, Called, Checked, Rolled
from bot.combat.views import prompt_views
from bot.combat.views.table_view import Viewer, readable
from bot.rulesets.protocol import Grade
from tests.combat.game import ANN, BOB, EVEN, GM, ZERO, ambush, fight, party

STRESSED, TROUBLED = {"Stressed": "severe"}, {"Troubled": "moderate"}


@pytest.mark.parametrize(
    ("ruleset", "difficulty", "faces", "conditions", "picker", "courage"),
    [
        ("froth", 12, [1], STRESSED, GM, 0),
        ("froth", 12, [10], TROUBLED, ANN, 0),
        ("froth", 12, [11], {}, None, 0),
        ("froth", 12, [12], {}, None, 0),
        ("froth", 30, [20], {}, None, 1),
        ("dt", 15, [2, 2], STRESSED, GM, 0),
        ("dt", 15, [2, 4], TROUBLED, ANN, 0),
        ("dt", 15, [2, 3], {}, None, 0),
        ("dt", 15, [ZERO, 3], {}, None, 1),
        ("dt", 13, [2, 2], {}, None, 0),
        ("dt", 17, [ZERO, 3], {}, None, 0),
    ],
)
def test_what_each_result_brings(ruleset, difficulty, faces, conditions, picker, courage):
    game = party(ruleset).call("Ann", difficulty).roll("Ann", *faces)
    assert (game.conditions("Ann"), game["Ann"].courage) == (conditions, courage)
    assert [ask.awaited for ask in game.view().prompts] == ([(picker,)] if picker else [])


def test_the_gm_calls_on_everyone_standing_at_the_scenes_last_difficulty():
    game = party(names=("Ann", "Bob", "Cat")).fell("Cat", die=5)
    assert game.refuses(GM, a.Check(instinct=True)).field == "difficulty"
    called = game.call("Ann", 15).do(GM, a.Check(instinct=True)).one(Called)
    assert ([who.name for who in called.targets], called.difficulty) == (["Ann", "Bob"], 15)
    assert game.do(GM, a.EndScene()).refuses(GM, a.Check(instinct=True)).field == "difficulty"


def test_a_player_rolls_at_the_open_call_whatever_they_type():
    game = party().call("Ann", 18).do(ANN, a.Check(instinct=True, difficulty=2), 12)
    assert game.one(Checked).grade is Grade.FAILURE and not game.prompt(prompts.CalledCheck)


def test_a_check_costs_no_action():
    assert fight().call("Ann").roll("Ann", 15).attack("Ann", EVEN).up == ["Bob"]


def test_critical_successes_add_up_until_the_scene_ends():
    game = party().call("Ann").roll("Ann", 20).call("Ann").roll("Ann", 20)
    assert game.call("Ann").roll("Ann", 10).one(Checked).grade is Grade.SUCCESS
    assert game.do(GM, a.Start())["Ann"].courage == 2
    assert game.do(GM, a.End())["Ann"].courage == 0


def test_under_dt_courage_raises_willpower():
    game = party("dt", hero="WLP 7").call("Ann", 15).roll("Ann", ZERO, 1)
    assert game.call("Ann", 15).roll("Ann", 2, 4).one(Checked).grade is Grade.SUCCESS


def test_fear_comes_even_if_its_severity_is_taken_and_never_counts_twice():
    game = party().afflict("Ann", "Lame", "moderate")
    for _ in range(2):
        game.call("Ann").next(5)
    assert game.conditions("Ann") == {"Lame": "moderate"} | TROUBLED


def test_fear_takes_up_its_severity():
    game = party().call("Ann").next(5).hp("Ann", -6, blow=True)
    assert game.ask(prompt_views.WoundView).severity == "severe"


@pytest.mark.parametrize("ending", [a.End(), a.EndScene()])
def test_fear_stays_until_the_gm_clears_it(ending):
    game = fight().afflict("Ann", "Lame").call("party").next(5, 1).do(GM, ending)
    game.refuses(ANN, a.RemoveCondition(name="Troubled"), "GM")
    game.refuses(ANN, a.AddCondition(target="Ann", name="Troubled"), "GM")
    assert game["Ann"].behavior is None and game.conditions("Bob") == STRESSED
    game.press(prompts.FearRemains, None, a.ClearFear())
    assert (game.conditions("Ann"), game.conditions("Bob")) == ({"Lame": "mild"}, {})
    assert not game.prompt(prompts.FearRemains)


def test_after_a_critical_failure_the_player_may_not_pick():
    game = party().call("Ann").roll("Ann", 1)
    choice = a.Behave(prompt=game.prompt(prompts.BehaviorChoice).id, behavior="fight")
    game.refuses(ANN, choice, "GM")
    assert game.do(GM, choice)["Ann"].behavior == "fight"


def test_the_default_behavior_is_freeze():
    assert party().call("Ann").next(5)["Ann"].behavior == "freeze"


def test_only_a_roll_that_the_gm_called_replaces_a_behavior():
    game = party().scare("Ann", "freeze").do(ANN, a.Check(instinct=True), 2)
    assert game.conditions("Ann") == TROUBLED and not game.prompt(prompts.BehaviorChoice)
    assert game.scare("Ann", "fawn")["Ann"].behavior == "fawn"


def test_a_behavior_lasts_through_the_next_turn():
    game = fight().scare("Ann", "fawn").do(ANN, a.Pass()).next().next()
    assert (game.up, game["Ann"].behavior) == (["Ann"], "fawn")
    assert game.do(ANN, a.Pass())["Ann"].behavior is None


def test_only_the_gm_lifts_a_behavior():
    game = ambush().scare("Ann", "freeze")
    game.refuses(ANN, a.RemoveCondition(), "GM")
    assert game.do(GM, a.RemoveCondition(target="Ann", name="freeze")).next().up == ["Ann"]


def test_fight_must_attack_and_by_default_at_random_friend_or_foe():
    game = ambush().scare("Ann", "fight").next()
    assert [target.label for target in game.ask(prompt_views.TurnView).targets] == ["Orc", "Bob"]
    game.refuses(ANN, a.Pass(), "has to attack")
    assert game.attack("Ann", 2, EVEN).one(Attacked).target.name == "Bob"


def test_the_default_turn_under_fight_is_an_attack():
    game = ambush().scare("Ann", "fight").next().next(1, 13)
    assert (game["Orc"].hp, game.up) == (24, ["Bob"])


def test_flight_dodges_without_a_counter_and_spends_the_turn_by_itself():
    game = ambush().scare("Ann", "flight").threaten("Ann").dodge("Ann", 20)
    assert ("Ann", "flees") in game.notes() and game.up == ["Bob"]


def test_freeze_neither_dodges_nor_acts():
    game = ambush(wound_choice="never").scare("Ann", "freeze").threaten("Ann", 13)
    assert (game["Ann"].hp, game.up) == (6, ["Bob"])


def test_fawn_neither_attacks_nor_counters_an_enemy_but_may_turn_on_an_ally():
    game = ambush().scare("Ann", "fawn").threaten("Ann").dodge("Ann", 20)
    game.refuses(ANN, a.Attack(target="Orc"), "Fawning")
    assert [choice.label for choice in game.refuses(ANN, a.Attack()).choices] == ["Bob"]
    assert game.attack("Ann", EVEN, target="Bob").up == ["Bob"]


@pytest.mark.parametrize("action", [a.FullDefense(), a.CheckVitals()])
def test_only_fawn_allows_full_defense_or_checking_vitals(action):
    def shaken(behavior):
        return fight(names=("Ann", "Bob", "Cat")).fell("Cat", die=5).scare("Ann", behavior)

    for behavior in ("fight", "flight", "freeze"):
        shaken(behavior).refuses(ANN, action, "too shaken")
    assert shaken("fawn").do(ANN, action).up == ["Bob"]


@pytest.mark.parametrize(("ruleset", "faces"), [("froth", [16]), ("dt", [ZERO, 1])])
def test_a_secret_difficulty_hides_whatever_would_give_it_away(ruleset, faces):
    game = party(ruleset).call("Ann", 17, secret=True)
    assert game.one(Called).difficulty is game.ask(prompt_views.CalledCheckView).difficulty is None
    assert (game.view(ANN).difficulty, game.view(GM).difficulty) == (None, 17)
    (entry,) = readable(game.roll("Ann", *faces).last.records, Viewer(ANN))
    assert (entry.event.grade, entry.event.working, entry.dice) == (Grade.SUCCESS, "", ())
    assert game.refuses(BOB, a.Check(instinct=True)).field == "difficulty"
    assert game.do(GM, a.Check(instinct=True)).one(Called).difficulty is None


@pytest.mark.parametrize("action", [a.Check(secret=True), a.RollDice(dice="d20", secret=True)])
def test_a_players_secret_roll_is_theirs_and_the_gms(action):
    entries = party().do(ANN, action, 7).last.records
    assert readable(entries, Viewer(ANN)) == readable(entries, Viewer(GM, gm=True)) == entries
    assert not readable(entries, Viewer(BOB))


def test_a_former_gm_no_longer_reads_their_secret_rolls():
    (entry,) = party().do(GM, a.RollDice(dice="d20", secret=True), 7).last.records
    assert isinstance(entry.event, Rolled) and not readable([entry], Viewer(GM, gm=False))


def test_an_ordinary_check_can_be_called_and_brings_no_fear():
    game = party("dt").do(GM, a.Check(skill="stealth", target="Ann"))
    assert game.do(ANN, a.Check(), 2, 2).one(Checked).skill == "Stealth"
    assert not game.conditions("Ann") and not game.view().prompts
    assert game.refuses(ANN, a.Check()).field == "skill"
