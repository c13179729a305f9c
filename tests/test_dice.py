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
    ("notation", "faces", "total", "working"),
    [
        ("4d6kh3", [3, 1, 6, 1], 10, "4d6kh3 (3, 6, 1; dropped 1)"),
        ("2D20KL1 + 2", [17, 4], 6, "2d20kl1 (4; dropped 17) +2"),
        ("9-2d4kh", [1, 3], 6, "9 -2d4kh1 (3; dropped 1)"),
        ("2d6kh2", [1, 3], 4, "2d6kh2 (1, 3)"),
        ("d20+3 stealth", [9], 12, "1d20 (9) +3 · stealth"),
        ("d20 Dodge\n*Goblin 2*\u202e", [9], 9, "1d20 (9) · Dodge *Goblin 2*"),
        ("d20 keep watch – north", [9], 9, "1d20 (9) · keep watch – north"),
        ("d20 " + "é" * 64, [9], 9, "1d20 (9) · " + "é" * 64),
    ],
)
def test_dice_can_be_kept_and_a_roll_labelled(notation, faces, total, working):
    assert roll_notation(notation, Script(*faces)) == (total, working)


@pytest.mark.parametrize(
    "notation",
    [
        *["", "d", "2d", "d0", "0d6", "2d6+", "2d6*3", "1 2d6", "101d6", "d10000", "d٦"],
        *["d6+4d6kh5", "4d6kh0", "4kh3", "101d6kh1", "4d6 kh3", "4d6 drop lowest", "d20 adv"],
        *["2d6 3", "d20 + x", "d20 d6", "2d6 x 2", "2d6 * 2", "d20 plus 3", "d20 stealth +3"],
        *["d20 – x", "d20stealth", "stealth", "d20 and 2d6", "d20 " + "a" * 65],
    ],
)
def test_bad_notation_is_refused_before_any_die_is_rolled(notation):
    with pytest.raises(Refusal):
        roll_notation(notation, Script())


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789dkhl+-% x", max_size=20))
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
