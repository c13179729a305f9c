from fractions import Fraction as F

import pytest

from bot.analysis.simulate import MOST_ROUNDS, encounter, margin, simulate
from bot.combat import actions as a
from bot.refusal import Refusal
from tests.combat.game import GM, fight, party
from tests.lengths import long

# Duels in which any damage ends it. One exchange is won, lost or neither.
# FROTH, d20 + 1 against 11: an attack wins on 11 to 20 and loses on 1. A dodge loses on 1 to 9.
# Double Trouble at rank 6: an attack wins on 20 of 36 and loses on 6. A dodge loses on 16.
DUELS = {
    "froth": ("Level 1; HP 1; dagger", "Level 1; HP 1; dagger"),
    "dt": ("HP 1; MWP 6, DGE 6; staff", "HP 1; damage 1"),
}
CHANCES = {
    "froth": (F(10, 20), F(1, 20), F(9, 20), F(1, 20)),
    "dt": (F(20, 36), F(6, 36), F(16, 36), F(10, 36)),
}


def chance_to_win(ruleset, first):
    hit, fumble, struck, counter = CHANCES[ruleset]
    miss = 1 - hit - fumble
    gm_turn_goes_by = 1 - struck - counter + counter * miss
    from_gm_turn = (counter * hit + gm_turn_goes_by * hit) / (1 - gm_turn_goes_by * miss)
    return from_gm_turn if first == "enemies" else hit + miss * from_gm_turn


def staged(game, warband=""):
    return encounter(game.context(GM), warband)


@pytest.mark.parametrize("first", ["enemies", long("players")])
@pytest.mark.parametrize("ruleset", DUELS)
def test_a_small_duel_comes_out_within_the_stated_margin(ruleset, first):
    hero, foe = DUELS[ruleset]
    game = fight(ruleset, names=("Ann",), hero=hero, foe=foe, first=first, wound_choice="never")
    report = simulate(staged(game), 2000, seed=1)
    assert abs(report.wins / 2000 - chance_to_win(ruleset, first)) <= margin(report.wins, 2000)
    assert report.wins + report.wipes == report.fights == 2000
    assert report.risks == [("Ann", report.wipes, report.with_a_death)]


def test_the_fallen_die_as_often_as_their_hp_says():
    game = fight("dt", names=("Ann",), hero="HP 1; DGE 0", foe="HP 9999; damage 1", first="enemies")
    report = simulate(staged(game), 2000, seed=1)
    # Per 36 dodges: 20 Failures and 6 Troubles!; 10 Triumphs! that lead to a counter and an attack,
    # either of which backfires one time in 6. All but the Troubles! leave the hero at 0 HP.
    at_zero = 20 + 10 * (1 - F(5, 6) ** 2)
    dead = (at_zero * F(1, 2) + sum(F(10 + face, 20) for face in range(6))) / (at_zero + 6)
    assert abs(report.with_a_death / 2000 - dead) <= margin(report.with_a_death, 2000)


def test_a_simulation_changes_nothing_and_takes_no_sealed_die_along():
    ctx = (game := fight().fell("Bob", die=5).add("Lurker", hidden=True)).context(GM)
    table = encounter(ctx)
    assert simulate(table, 20, seed=7) == simulate(table, 20, seed=7)
    assert ctx.table == game.table and not ctx.records
    assert ([pc.name for pc in table.characters], len(table.foes)) == (["Ann"], 2)


def test_a_list_of_enemies_takes_the_place_of_the_present_ones():
    assert [e.name for e in staged(fight(), "2 wolves").enemies] == ["Wolf 1", "Wolf 2"]


def test_a_simulation_needs_both_sides():
    with pytest.raises(Refusal, match="no enemy"):
        staged(party())
    with pytest.raises(Refusal, match="No character"):
        staged(party(names=()), "goblin")


def test_a_fight_that_nobody_can_win_is_cut_short():
    report = simulate(staged(fight(hero="HP 9999", foe="HP 9999")), 2, seed=1)
    assert (report.wins, report.wipes, report.rounds[1]) == (0, 0, MOST_ROUNDS)


def test_a_simulation_stops_when_its_time_is_up():
    assert simulate(staged(fight()), 1000, seed=1, in_time=lambda: False).fights == 1


def test_a_long_fight_is_given_up_when_time_runs_out_inside_it():
    endless = staged(fight(hero="HP 9999", foe="HP 9999", count=30))
    assert simulate(endless, 1000, seed=1, in_time=lambda: False).fights == 0


def test_the_party_heals_and_the_enemies_use_their_abilities():
    def wins(hero="", foe=""):
        game = fight(hero=f"Level 1; long sword; {hero}", foe=f"Level 1; HP 20; mace; {foe}")
        return simulate(staged(game), 60, seed=1).wins

    web = "Quake (all enemies, damage 5, free)"
    assert wins(foe=web) < wins() and wins(foe=web) < wins("Mend (all allies, heal 9, free)", web)


def test_the_state_of_the_present_round_does_not_come_along():
    fresh, begun = (
        fight(),
        fight().do(GM, a.FullDefense()).do(GM, a.SetAuto(target="Bob", away=True)),
    )
    assert simulate(staged(begun), 20, seed=1) == simulate(staged(fresh), 20, seed=1)


def test_the_margin_is_about_3_points_at_its_widest_and_never_0():
    assert margin(500, 1000) == pytest.approx(0.031, abs=0.001)
    assert margin(0, 1000) == pytest.approx(margin(1000, 1000)) == pytest.approx(0.0038, abs=1e-4)
