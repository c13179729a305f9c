from itertools import product

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import Attacked, FightEnded, Threatened
from bot.combat.views import prompt_views
from tests.combat.game import ANN, BOB, EVEN, GM, PLAYERS, ambush, fight, party

TRIO = ("Ann", "Bob", "Cat")


def test_the_gm_goes_first_and_then_the_seats_in_order():
    game = ambush()
    turns = [(game.round, *game.up)] + [(game.next().round, *game.up) for _ in range(3)]
    assert turns == [(1, "GM"), (1, "Ann"), (1, "Bob"), (2, "GM")]


def test_players_opening_skips_only_the_first_gm_turn():
    game = fight()
    assert (game.round, game.up) == (1, ["Ann"])
    assert (game.next().next().round, game.up) == (2, ["GM"])


def test_the_turn_moves_by_itself_once_the_action_is_spent():
    game = fight().attack("Ann", EVEN)
    assert game.up == ["Bob"]
    game.refuses(ANN, a.Attack(), "Bob's turn, not Ann's")
    assert game.do(BOB, a.Pass()).up == ["GM"]


def test_the_turn_waits_for_its_prompts():
    game = fight().attack("Ann", 1)
    assert game.up == []
    assert game.wound("Ann", "hp").up == ["Bob"]


def test_the_gm_turn_ends_when_every_attack_is_made_and_answered():
    game = ambush(foe="Level 1; 2 attacks").threaten("Ann").take("Ann", EVEN)
    assert game.threaten("Bob").up == ["GM"]
    assert game.take("Bob", EVEN).up == ["Ann"]


def test_in_free_order_anyone_acts_once():
    game = fight(turn_order="free")
    assert game.up == ["Ann", "Bob"]
    assert game.attack("Bob", EVEN).up == ["Ann"]
    game.refuses(BOB, a.Attack(), "used this round's action")
    assert game.attack("Ann", EVEN).up == ["GM"]


def test_in_free_order_one_players_prompt_holds_up_nobody_else():
    game = fight(turn_order="free").attack("Ann", 1).attack("Bob", EVEN)
    assert game.round == 1
    assert game.wound("Ann", "hp").round == 2


def test_the_order_can_change_in_mid_round():
    game = fight(names=TRIO).next().set(turn_order="free")
    assert game.up == ["Bob", "Cat"]


def test_reseating_in_mid_round_gives_nobody_a_second_turn():
    game = fight(names=TRIO).next().do(GM, a.Seat(target="Ann", position=3))
    assert [game.up, game.next().up, game.next().up] == [["Bob"], ["Cat"], ["GM"]]
    assert game.next().up == ["Bob"]


def test_next_for_a_turn_that_has_already_moved_is_refused():
    game = fight()
    seen = game.table.fight.moment
    game.attack("Ann", EVEN).refuses(GM, a.Next(moment=seen), "moved on")


def test_the_gm_acts_for_whoever_has_the_turn():
    game = fight().do(GM, a.Attack(), EVEN)
    assert (game.one(Attacked).attacker.name, game.one(Attacked).extra) == ("Ann", False)
    assert game.up == ["Bob"]


def test_the_gms_extras_are_marked_and_leave_the_turn_alone():
    game = fight().do(GM, a.Attack(actor="Bob"), EVEN)
    assert game.one(Attacked).extra and game.up == ["Ann"]
    assert game.threaten("Bob").one(Threatened).extra
    assert game.take("Bob", EVEN).next().up == ["Bob"]


def test_with_the_enemies_down_the_turns_stop_until_more_arrive():
    game = fight(foe="Level 1; HP 1").attack("Ann", 15)
    assert game.up == [] and not game.ask(prompt_views.OneSideDownView).wipe
    game.refuses(GM, a.Next(), "One side is down")
    assert game.add("Troll").up == ["Bob"]


@pytest.mark.parametrize("order", ["seats", "free"])
def test_a_fight_with_everyone_down_does_not_loop(order):
    game = fight(turn_order=order, timer="10m").hp("party", -11, 5, 5).hp("Orc", -30)
    assert game.ask(prompt_views.OneSideDownView).wipe
    assert game.wait(10**6).round == 1


def test_a_party_that_is_all_away_stops_at_the_gms_turn():
    game = ambush().do(ANN, a.SetAuto(away=True)).do(BOB, a.SetAuto(away=True))
    assert (game.next().round, game.up) == (2, ["GM"])


def test_a_fight_needs_both_sides_to_begin():
    game = party(names=()).do(GM, a.Start())
    game.refuses(GM, a.Begin(), "No character")
    game.seat("Ann").refuses(GM, a.Begin(), "nothing to fight")
    game.add("Orc").refuses(ANN, a.Attack(), "hasn't begun")
    game.do(GM, a.Begin()).refuses(GM, a.Begin(), "already begun")
    game.refuses(GM, a.Start(), "already open")


def test_the_recap_counts_damage_and_falls():
    game = fight().attack("Ann", 13).fell("Bob", die=5, to=-1).do(GM, a.End())
    ann, bob = game.one(FightEnded).party
    assert (ann.dealt, ann.taken, ann.fell) == (6, 0, False)
    assert (bob.taken, bob.fell, bob.status) == (12, True, "uncertain")


def test_leaving_and_rejoining_gives_back_neither_action_nor_dodge():
    game = ambush(turn_order="free").threaten("Ann").dodge("Ann", EVEN).attack("Ann", EVEN)
    game.do(ANN, a.Leave()).do(ANN, a.Join())
    assert game.up == ["Bob"]
    assert game.view().party[0].dodges == 0


def test_leaving_and_rejoining_does_not_wear_a_behavior_off():
    game = fight(turn_order="free").scare("Ann", "freeze").do(ANN, a.Leave()).do(ANN, a.Join())
    assert game.next().next().up == ["Bob"]


def upset(game, how, who):
    """Do something disruptive, and return whether it leaves `who` out of the round."""
    leave, join = a.Remove(target=who), a.Join(character=who)
    match how:
        case "bench":
            game.do(GM, leave)
        case "bench and return":
            game.do(GM, leave).do(PLAYERS[who], join)
        case "delete":
            game.do(PLAYERS[who], a.DeleteCharacter(confirmed=True))
        case "fell":
            game.fell(who, die=5)
        case "reseat":
            game.do(GM, a.Seat(target=who))
        case "arrive":
            game.seat("Dan", user=5)
        case "add enemy":
            game.add("Troll")
        case "remove enemy":
            game.do(GM, a.Remove(target="Orc 1"))
        case "defeat enemy":
            game.hp("Orc 1", -30)
        case "hide enemy":
            game.do(GM, a.EditEnemy(target="Orc 1", hidden=True))
        case "replace enemies":
            game.do(GM, a.Remove(target="enemies")).add("Troll")
    return how in ("bench", "delete", "fell")


@pytest.mark.parametrize("order", ["seats", "free"])
@pytest.mark.parametrize(
    "how",
    [
        *("bench", "bench and return", "delete", "fell", "reseat", "arrive"),
        *("add enemy", "remove enemy", "defeat enemy", "hide enemy", "replace enemies"),
    ],
)
def test_no_coming_or_going_skips_or_repeats_a_turn(order, how):
    for when, who in product(range(4), TRIO):
        game, taken = ambush(names=TRIO, count=2, turn_order=order), []

        def play(game=game, taken=taken):
            name = game.up[0]
            taken.append(name)
            game.next() if name == "GM" else game.press(prompts.Turn, name, a.Pass())

        for _ in range(when):
            play()
        had_a_turn, gone = who in taken, upset(game, how, who)
        # Benching the last to act ends the round, before they can come back.
        missed = not had_a_turn and (gone or game.round == 2)
        while game.round == 1:
            play()
        everyone = {"GM", *TRIO, *["Dan"] * (how == "arrive")}
        assert sorted(taken) == sorted(everyone - {who} if missed else everyone)
        taken.clear()
        while game.round == 2:
            play()
        assert sorted(taken) == sorted(everyone - {who} if gone else everyone)
