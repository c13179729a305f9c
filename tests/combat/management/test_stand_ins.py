import pytest

from bot.combat import actions as a
from bot.combat import events as e
from bot.combat import prompts
from bot.combat.acting import HasStandIn
from bot.combat.management import characters
from bot.combat.types import Caller
from bot.refusal import Unclear
from tests.combat.game import ANN, BOB, CAT, EVEN, GM, STRANGER, Game, ambush, fight, party


def lend(game, to=CAT, by=ANN, **how):
    return game.do(by, a.SetAuto(stand_in=to, player_name=f"user {to}", **how))


def test_a_stand_in_is_awaited_and_rolls_their_own_dice():
    game = lend(fight())
    assert game.table.awaited(game.prompt(prompts.Turn)) == [CAT]
    game.do(CAT, a.Attack(), EVEN)
    assert [(it.event.attacker, it.user) for it in game.last.records if it.dice] == [
        (game["Ann"].who, CAT)
    ]
    assert game["Ann"].owner == ANN


def test_the_owner_is_offered_the_character_back_and_then_plays():
    game = lend(fight())
    press = a.Attack(prompt=game.prompt(prompts.Turn).id)
    for action in (press, a.Attack(), a.Attack(actor="Ann"), a.ChangeHp(target="Ann", amount=-1)):
        assert isinstance(game.refuses(ANN, action), HasStandIn)
    game.do(ANN, a.SetAuto(stand_in=ANN)).refuses(CAT, press, "isn't yours")
    assert game.do(ANN, press, EVEN).up == ["Bob"]


@pytest.mark.parametrize(
    "action",
    [
        a.EditCharacter(character="Ann", add="HP 99"),
        a.EditCharacter(name="Mine"),
        a.DeleteCharacter(character="Ann", confirmed=True),
        a.SetPortrait(character="Ann", portrait="face"),
        a.Advance(character="Ann"),
        a.Join(character="Ann"),
        a.Leave(),
        a.Leave(character="Ann"),
    ],
)
def test_a_stand_in_does_nothing_that_is_the_owners(action):
    lend(party()).refuses(CAT, action, "You only stand in for Ann")


def test_the_owner_still_edits_and_benches_and_takes_back_from_the_bench():
    game = lend(party()).do(ANN, a.EditCharacter(add="HP 20")).do(ANN, a.Leave())
    assert (game["Ann"].hp, game["Ann"].seated, game["Ann"].player) == (20, False, CAT)
    assert game.do(ANN, a.SetAuto(stand_in=ANN))["Ann"].player == ANN
    game.refuses(ANN, a.SetAuto(stand_in=CAT, target="Ann"), "on the bench")


def test_who_may_name_whom():
    game = fight()
    game.refuses(ANN, a.SetAuto(stand_in=ANN), "played by their owner already")
    game.refuses(BOB, a.SetAuto(stand_in=BOB, target="Ann"), "Only Ann's owner or the GM")
    game.refuses(STRANGER, a.SetAuto(stand_in=STRANGER), "no character seated")
    game.refuses(GM, a.SetAuto(stand_in=CAT, target="Orc"), "no player's character")
    lend(game).refuses(ANN, a.SetAuto(stand_in=CAT), "already stand in")
    game.refuses(CAT, a.SetAuto(stand_in=STRANGER), "Only Ann's owner or the GM")
    game.refuses(BOB, a.SetAuto(take_back=True, target="Ann"), "Only Ann's owner or the GM")
    assert game.do(CAT, a.SetAuto(stand_in=ANN))["Ann"].stand_in is None


def test_the_gm_is_asked_for_whom_and_a_stand_in_ends_being_away():
    game = party().do(GM, a.SetAuto(target="Ann", away=True))
    asked = game.refuses(GM, a.SetAuto(stand_in=CAT))
    assert [choice.label for choice in asked.choices] == ["Ann", "Bob"]
    assert not lend(game, by=GM, target=f"<@{ANN}>")["Ann"].auto.away
    assert game.do(CAT, a.SetAuto(away=True))["Ann"].auto.away
    assert not game.do(ANN, a.SetAuto(take_back=True, target="Ann"))["Ann"].auto.away


def test_a_stand_in_with_a_character_plays_each_on_their_turn():
    game = lend(fight(), BOB)
    assert game.do(BOB, a.Attack(), EVEN).one(e.Attacked).attacker.name == "Ann"
    assert game.do(BOB, a.Attack(), EVEN).one(e.Attacked).attacker.name == "Bob"
    asked = game.refuses(BOB, a.SetAuto(stand_in=CAT))
    assert isinstance(asked, Unclear) and [it.label for it in asked.choices] == ["Bob"]
    assert game.do(BOB, a.Leave()).notes() == [("Bob", "benched")]


def test_the_clock_is_the_stand_ins_and_the_owners_silence_does_not_count():
    game = ambush(timer="10m", foe="Level 1; 2 attacks").threaten("Ann").wait(600, EVEN)
    assert ANN in game.table.silent
    lend(game, by=GM, target="Ann").threaten("Ann")
    assert game.prompt(prompts.DodgeChoice, "Ann") and CAT in game.table.clocks
    assert ANN not in game.table.clocks
    assert [it.user for it in game.wait(300).told(e.Nudged)] == [CAT]


def test_last_words_are_the_owners_and_the_stand_in_lifts_a_cup_that_nobody_else_can():
    game = lend(party(names=("Ann",), enemy_turn="auto")).fell("Ann", die=20)
    words = a.LeaveLastWords(prompt=game.prompt(prompts.UnderTheCup).id, words="Farewell")
    game.refuses(CAT, words, "last words")
    assert game.do(ANN, words).do(CAT, a.CheckVitals())["Ann"].status == "unconscious"


def test_undo_takes_back_the_naming_and_the_taking_back():
    game = lend(party()).do(ANN, a.SetAuto(stand_in=ANN))
    assert game.undo()["Ann"].player == CAT
    assert game.undo()["Ann"].player == ANN


@pytest.mark.parametrize(("mover", "player"), [(ANN, ANN), (GM, CAT)])
def test_a_stand_in_follows_a_move_unless_the_owner_makes_it(mover, player):
    origin, destination = lend(party()).context(mover), Game().context(mover)
    pc = origin.table.characters[0]
    characters.move(origin, destination, pc)
    assert destination.table.party[0].player == player
    assert (CAT in destination.table.people) == (player == CAT)


def test_onlookers_never_push_out_a_stand_ins_name():
    game = lend(party())
    for user in range(100, 140):
        game.do(Caller(user, name="Someone"), a.RollDice(dice="d6"), 1)
    assert game.view().party[0].stand_in == f"user {CAT}"
