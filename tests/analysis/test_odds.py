"""The odds against icepool, working from the rules and sharing no code with the bot."""

from fractions import Fraction
from itertools import product

import icepool
import pytest

from bot.analysis.forecast import forecast
from bot.combat import actions as a
from bot.queries import AskOdds
from bot.refusal import Unclear
from tests.combat.game import ANN, GM, ambush, fight, party

CRIT, HIT, PARTIAL = "critical success", "success", "partial success"
TIE, MISS, FUMBLE = "stalemate", "failure", "critical failure"
D = icepool.Die(range(6))
EDGES = {None: 0, "helped": 1, "hindered": -1}


def odds(game, user=ANN, **ask):
    return forecast(game.context(user), AskOdds(**ask)).odds


def assert_equal(found, expected):
    """`expected` is a die of grades, each with its damage."""
    grades = expected.marginals[0]
    assert {outcome.grade.value: outcome.chance for outcome in found.outcomes} == {
        grade: grades.probability(grade) for grade in grades.outcomes()
    }
    assert found.mean_damage == expected.marginals[1].mean()


def froth(bonus, difficulty, base, hurts, dice, doubled):
    die, low, high = (icepool.d20, 1, 20) if dice == "d20" else (3 @ icepool.d6, 5, 16)

    def result(natural):
        over = natural + bonus - difficulty
        grade, effect = HIT if over > 0 else MISS if over < 0 else TIE, abs(over)
        if natural >= high or natural <= low:
            grade, effect = (CRIT, over) if natural >= high else (FUMBLE, -over)
            effect = max(effect, 1) * (2 if doubled == "on" else 1)
        return grade, base + effect if grade in hurts else 0

    return die.map(result)


def dt(rank, edge, damage):
    edge += rank == 20

    def result(first, second, strength):
        if first == second:
            grade = PARTIAL if edge > 0 else FUMBLE
        elif first * second == 0:
            grade = PARTIAL if edge < 0 else CRIT
        else:
            grade = HIT if first * second <= rank else MISS
        return grade, damage(first, strength).get(grade, 0)

    return icepool.map(result, D, D, D)


def test_the_froth_reference_value():
    found = odds(fight(hero="Level 2; long sword", foe="Level 2"))
    assert (found.success, found.mean_damage) == (0.5, Fraction(17, 4))


@pytest.mark.parametrize(
    ("edge", "mean"), [(None, "40/9"), ("helped", "175/36"), ("hindered", "20/9")]
)
def test_the_dt_reference_values(edge, mean):
    assert odds(fight("dt"), edge=edge).mean_damage == Fraction(mean)


@pytest.mark.parametrize("doubled", ["off", "on"])
@pytest.mark.parametrize("dice", ["d20", "3d6"])
def test_froth_odds(dice, doubled):
    game = ambush(
        hero="Level 2; long sword (+1); shield (+3) defense; Brave (+5) instinct",
        foe="Level 3; mace (+1); Tough (+3) defense",
        dice=dice,
        double_criticals=doubled,
    ).afflict("Ann", "Sore")
    for modifier, edge in product([-20, 0, 2, 20], EDGES):
        ask, bonus = {"modifier": modifier, "edge": edge}, 2 - 1 + modifier + 3 * EDGES[edge]
        assert_equal(odds(game, **ask), froth(bonus + 1, 16, 3, (CRIT, HIT), dice, doubled))
        expected = froth(bonus + 3, 14, 2, (MISS, FUMBLE), dice, doubled)
        assert_equal(odds(game, roll="dodge", **ask), expected)
        assert_equal(odds(game, difficulty=17, **ask), froth(bonus + 5, 17, 0, (), dice, doubled))


@pytest.mark.parametrize("rank", [0, 3, 6, 12, 19, 20])
@pytest.mark.parametrize(
    ("weapon", "st", "attacking", "dodging"),
    [("dagger", 4, 1, 0), ("heavy mace", 7, 0, 0), ("great sword", 10, 0, -1)],
)
def test_dt_odds(rank, weapon, st, attacking, dodging):
    game = ambush("dt", hero=f"MWP {rank}, DGE {rank}, WLP {rank}; {weapon}", foe="damage 5")

    def dealt(_, die):
        return {CRIT: st + die, HIT: max(st - die, 1), PARTIAL: max((st - die) // 2, 1)}

    def suffered(face, _):
        return {MISS: 5, FUMBLE: 5 + face, PARTIAL: 2}

    for edge, sign in EDGES.items():
        assert_equal(odds(game, edge=edge), dt(rank, sign + attacking, dealt))
        assert_equal(odds(game, roll="dodge", edge=edge), dt(rank, sign + dodging, suffered))
        for difficulty, ease in ((13, 1), (15, 0), (17, -1)):
            expected = dt(rank, sign + ease, lambda *_: {})
            assert_equal(odds(game, difficulty=difficulty, edge=edge), expected)


def test_the_odds_are_of_the_roll_that_waits_with_full_defense_counted():
    game = fight().do(ANN, a.FullDefense()).next().threaten("Ann", modifier=2)
    assert_equal(odds(game), froth(1 + 3, 13, 2, (MISS, FUMBLE), "d20", "off"))
    assert_equal(odds(party().call("Ann", 15, modifier=2)), froth(3, 15, 0, (), "d20", "off"))


def test_the_odds_follow_a_change_of_conditions_or_range():
    game = fight()
    assert [odds(game).success, odds(game.afflict("Orc", "Blind", "severe")).success] == [0.5, 0.75]
    game = fight("dt").do(GM, a.SetRange(range="far"))
    assert odds(game).mean_damage == Fraction(20, 9)


def test_a_player_learns_nothing_of_a_secret_difficulty():
    game = party().call("Ann", 17, secret=True)
    with pytest.raises(Unclear):
        odds(game)
    assert odds(game, GM, actor="Ann").success == 0.2


def test_the_odds_do_not_give_away_an_enemys_hp_or_armor():
    assert odds(fight("dt", foe="HP 1; damage 3; plate")) == odds(fight("dt"))


def test_asking_about_another_weapon_does_not_draw_it():
    ctx = fight(hero="Level 1; long sword; bow").context(ANN)
    assert "bow" in forecast(ctx, AskOdds(weapon="bow")).against
    assert ctx.table.party[0].next_weapon.name == "long sword"
