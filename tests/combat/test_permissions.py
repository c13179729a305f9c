import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import GmChanged
from bot.combat.resolver import RULES
from tests.combat.game import ANN, BOB, EVEN, GM, MANAGER, STRANGER, Game, ambush, fight, party

GM_ONLY = [
    *(a.AllAttack(), a.ClearFear(), a.CheckAll(), a.Announce(), a.Peek(), a.MarkSurvivor()),
    *(a.Revive(), a.Rest(), a.Begin(), a.Next(), a.GiveDefaults(), a.End(), a.EndScene()),
    *(a.AddEnemy(), a.EditEnemy(), a.Remove(target="Ann"), a.Reveal(), a.SetRange(), a.Seat()),
    *(a.Handover(user=ANN), a.SetOptions(options={}), a.Undo(revision=1)),
    *(a.Ambush(), a.FollowAgain()),
    *(a.RuleSpell(), a.CatchInMishap(), a.Yield(), a.Award(), a.Give(target="Ann", item="rope")),
]


def test_players_and_strangers_are_refused_all_that_is_the_gms():
    assert {type(action) for action in GM_ONLY} == {kind for kind in RULES if kind.gm_only}
    game = fight()
    for action in GM_ONLY:
        for user in (ANN, STRANGER, MANAGER):
            game.refuses(user, action, "Only this table's GM")


def test_a_player_acts_only_for_their_own():
    game = fight()
    game.refuses(BOB, a.Attack(actor="Ann"), "isn't yours")
    game.refuses(ANN, a.Attack(actor="Orc", target="Bob"), "isn't yours")
    game.refuses(BOB, a.Pass(prompt=game.prompt(prompts.Turn).id), "isn't yours")
    game.refuses(STRANGER, a.Attack(), "/join")


def test_a_prompt_is_answered_by_its_player_or_the_gm_and_only_once():
    game = ambush(foe="Level 1; 2 attacks").threaten("Ann").threaten("Ann")
    click = a.Dodge(prompt=game.prompt(prompts.DodgeChoice).id)
    game.refuses(BOB, click, "isn't yours")
    game.do(GM, click, EVEN).refuses(GM, click, "already been answered")


def test_a_second_click_does_not_spend_a_second_attack():
    game = fight(hero="Level 1; 2 attacks")
    click = a.Attack(prompt=game.prompt(prompts.Turn).id)
    game.do(ANN, click, EVEN).refuses(ANN, click, "already been answered")


def test_a_gms_character_is_an_ally_who_follows_the_rules_for_characters():
    game = fight(names=("Ann",)).seat("Squire", user=GM).next()
    assert game.up == ["Squire"]
    assert game.fell("Squire", die=5)["Squire"].status == "uncertain"


@pytest.mark.parametrize("action", [a.Start(), a.Claim()])
def test_the_first_to_start_or_claim_is_announced_as_gm(action):
    game = Game(gm=None).do(ANN, action)
    assert (game.table.gms, game.one(GmChanged).user) == ([ANN], ANN)


def test_the_gm_stays_between_fights():
    game = fight().do(GM, a.End())
    game.refuses(ANN, a.Start(), "Only this table's GM")
    game.refuses(ANN, a.Claim(), "has a GM")


def test_manage_channels_takes_a_table_over():
    game = fight().do(MANAGER, a.Claim())
    assert (game.table.gms, game.one(GmChanged).how) == ([MANAGER.user], "takes over")


def test_a_secret_roll_with_no_gm_is_not_kept_and_locks_nothing():
    game = Game(gm=None).do(ANN, a.RollDice(dice="d20", secret=True), 5)
    assert game.do(BOB, a.Claim()).table.gms == [BOB]


def test_a_table_with_secrets_and_no_gm_takes_manage_channels():
    game = Game(gm=None).seat("Ann").do(ANN, a.ChangeHp(target="Ann", amount=-11), 5)
    for action in (a.Claim(), a.Start()):
        game.refuses(BOB, action, "Manage Channels")
    assert game.do(MANAGER, a.Claim()).table.gms == [MANAGER.user]


def test_a_co_gm_shares_the_screen_and_a_former_gm_loses_it():
    game = fight().fell("Bob", die=5).do(GM, a.Handover(user=STRANGER, co_gm=True))
    assert game.view(GM).enemies[0].vitals and game.view(STRANGER).enemies[0].vitals
    assert game.do(GM, a.Handover(user=STRANGER)).table.gms == [STRANGER]
    assert game.view(GM).enemies[0].vitals is None
    game.refuses(GM, a.Peek(), "Only this table's GM")


def test_changing_the_ruleset_benches_the_other_games_characters():
    fight().refuses(GM, a.SetOptions(options={"ruleset": "dt"}), "during a fight")
    game = party().set(ruleset="dt")
    assert (game.view().party, len(game.view().bench)) == ([], 2)
    game.refuses(ANN, a.Join(character="Ann"), "FROTH character")


@pytest.mark.parametrize(
    "action",
    [
        a.SetOptions(options={"dice": "d12"}),
        a.SetOptions(options={"colour": "red"}),
        a.SetOptions(options={"ruleset": "chess"}),
        a.Start(ruleset="chess"),
        a.CreateCharacter(name="Cat", ruleset="chess"),
    ],
)
def test_an_unknown_option_or_ruleset_is_refused(action):
    party().refuses(GM, action, "can't be (d12|red) here|don't know that ruleset")
