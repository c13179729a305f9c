import random

import pytest

from bot.analysis.dicestats import tally
from bot.combat import actions as a
from bot.combat.events import Record, Rolled, Step
from tests.combat.game import ANN, BOB, GM, ambush, fight


def rolls(user, faces):
    return Step(1, [Record(Rolled(user, 0, ""), user=user, dice=tuple((20, f) for f in faces))])


def counted(game):
    return {(t.user, t.sides): sorted(t.faces.elements()) for t in tally(game.steps)}


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ([1] * 29, "too few"),
        ([*range(1, 21)] * 2, "ordinary"),
        ([8] * 30, "ordinary"),
        ([8] * 300, "low"),
        ([17] * 30, "high"),
    ],
)
def test_the_verdict_weighs_the_size_of_the_sample(faces, verdict):
    assert tally([rolls(ANN, faces)])[0].verdict == verdict


def test_a_table_of_fair_dice_is_seldom_called_unusual():
    fair = random.Random(1)
    tables = (
        [rolls(user, fair.choices(range(1, 21), k=40)) for user in range(6)] for _ in range(1000)
    )
    assert sum(any(t.verdict != "ordinary" for t in tally(steps)) for steps in tables) <= 20


def test_dice_count_for_the_characters_player_and_the_enemies_for_nobody():
    game = ambush().threaten("Ann").take("Ann", 3).do(GM, a.Attack(), 7).attack("Bob", 9)
    assert counted(game) == {(None, 20): [3], (ANN, 20): [7], (BOB, 20): [9]}


def test_sealed_and_secret_dice_are_left_out_and_undone_ones_are_not():
    game = fight().attack("Ann", 4).undo().fell("Bob", die=5).do(GM, a.CheckVitals())
    game.call("Ann", secret=True).roll("Ann", 15).do(ANN, a.RollDice(dice="d8", secret=True), 2)
    assert counted(game) == {(ANN, 20): [4]}
