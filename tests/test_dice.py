import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dice import RandomDice, roll_notation
from bot.refusal import Refusal
from tests.dice import Script


@pytest.mark.parametrize(
    ("notation", "faces", "sizes", "total"),
    [
        ("d20", [17], [20], 17),
        ("2d6+1", [3, 4], [6, 6], 8),
        (" 2D6 + 1 ", [3, 4], [6, 6], 8),
        ("1d8+1d4−2", [8, 1], [8, 4], 7),
        ("-d4+10", [3], [4], 7),
        ("d%", [100], [100], 100),
        ("100d6", [1] * 100, [6] * 100, 100),
    ],
)
def test_notation_rolls_each_die_singly_and_in_order(notation, faces, sizes, total):
    dice = Script(*faces)
    assert roll_notation(notation, dice)[0] == total
    assert dice.rolled == sizes


def test_the_working_shows_every_face():
    assert roll_notation("2d6-1", Script(3, 4)) == (6, "2d6 (3, 4) -1")


@pytest.mark.parametrize(
    "notation", ["", "d", "2d", "d0", "0d6", "2d6+", "2d6*3", "1 2d6", "101d6", "d10000", "d٦"]
)
def test_bad_notation_is_refused_before_any_die_is_rolled(notation):
    with pytest.raises(Refusal):
        roll_notation(notation, Script())


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789d+-% x", max_size=20))
def test_any_text_gives_a_total_or_a_refusal(text):
    try:
        total, working = roll_notation(text, RandomDice(random.Random(0)))
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert isinstance(total, int) and working


@pytest.mark.parametrize("source", [None, random.Random(0)])
def test_random_dice_show_every_face_and_no_other(source):
    dice = RandomDice(source)
    assert {dice.roll(6) for _ in range(1000)} == {1, 2, 3, 4, 5, 6}


def test_a_script_fails_on_an_unexpected_roll_a_wrong_die_or_a_face_left_over():
    with pytest.raises(AssertionError, match="doesn't expect"):
        Script().roll(6)
    with pytest.raises(AssertionError, match="not on a d6"):
        Script(7).roll(6)
    with pytest.raises(AssertionError, match="never rolled"):
        Script(1).assert_spent()
