from bot import limits
from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import CupLifted, Fell, Undone
from tests.combat.game import ANN, BOB, EVEN, GM, Game, ambush, essence, fight, party


def test_a_step_is_taken_back_with_all_that_followed_from_it():
    game = fight(foe="Level 1; HP 3", count=2).next().afflict("Bob", "Wet", rounds=1)
    before, revision = essence(game.table), game.table.revision
    game.attack("Bob", 15, target="Orc 1").undo()
    assert essence(game.table) == before and game.table.revision > revision


def test_dice_after_an_undo_are_fresh():
    assert fight().attack("Ann", 19).undo().attack("Ann", 11)["Orc"].hp == 26


def test_undoing_a_fall_discards_the_die_unseen():
    game = party().fell("Ann", die=1).undo()
    assert (game["Ann"].hp, game["Ann"].cup, game.view().prompts) == (11, None, [])
    assert any(isinstance(event, Fell) for event in game.one(Undone).events)
    assert game.fell("Ann", die=20).do(GM, a.CheckVitals()).one(CupLifted).die == 20


def test_undoing_a_check_puts_the_same_die_back():
    game = fight().fell("Bob", die=7)
    first = game.do(ANN, a.CheckVitals()).one(CupLifted)
    assert (game.undo()["Bob"].status, game.up) == ("uncertain", ["Ann"])
    assert game.do(ANN, a.CheckVitals()).one(CupLifted) == first


def test_undo_goes_back_more_than_20_steps_and_then_says_so():
    game, states = fight(), []
    for _ in range(limits.UNDO_STEPS):
        states.append(essence(game.table))
        game.next()
    assert len(states) > 20
    for state in reversed(states):
        assert essence(game.undo().table) == state
    game.refuses(GM, a.Undo(revision=0), "nothing to undo")


def test_the_end_of_a_fight_can_be_undone():
    game = ambush().threaten("Ann").do(GM, a.End()).undo()
    assert game.dodge("Ann", EVEN).up == ["Ann"]


def test_undo_never_changes_who_is_gm():
    game = fight().attack("Ann", 15).do(GM, a.Handover(user=BOB))
    game.do(BOB, a.Undo(revision=game.table.undo[-1]))
    assert (game.table.gms, game["Orc"].hp) == ([BOB], 30)
    game = Game(gm=None).do(GM, a.Start()).undo()
    assert (game.table.gms, game.table.fight) == ([GM], None)


def test_plain_dice_are_not_a_step():
    assert fight().attack("Ann", 15).do(BOB, a.RollDice(dice="d6"), 3).undo()["Orc"].hp == 30


def test_an_undo_button_takes_back_only_the_step_it_showed():
    game = fight().attack("Ann", 15)
    click = a.Undo(revision=game.table.undo[-1])
    game.attack("Bob", 15).refuses(GM, click, "no longer the last")
    game.undo().do(GM, click).refuses(GM, click, "no longer the last")


def test_a_restored_prompt_has_new_buttons_and_a_new_deadline():
    game = ambush(timer="10m").threaten("Ann")
    old = a.Dodge(prompt=game.prompt(prompts.DodgeChoice).id)
    game.wait(600, EVEN).undo().refuses(ANN, old, "already been answered")
    assert game.view().deadlines == {ANN: 1200}


def test_the_buttons_of_an_undone_prompt_are_spent():
    game = ambush().threaten("Ann")
    old = a.Dodge(prompt=game.prompt(prompts.DodgeChoice).id)
    game.undo().threaten("Ann").refuses(ANN, old, "already been answered")


def test_undo_tells_no_secret_and_the_table_stays_guarded():
    game = party().call("Ann", 17, secret=True).undo()
    assert [called.difficulty for called in game.one(Undone).events] == [None]
    assert game.table.secretive
