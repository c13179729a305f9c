import random
import re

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
        *["d6+4d6kh5", "4d6kh0", "4kh3", "101d6kh1", "d20 dl1", "4d6kh3 kl1", "d20+1st"],
        *["2d6 3", "d20 + x", "d20 d6", "2d6 x 2", "2d6 * 2", "d20 plus 3", "d20 stealth +3"],
        *["d20 – x", "d20stealth", "stealth", "d20 and 2d6", "d20 " + "a" * 65],
    ],
)
def test_bad_notation_is_refused_before_any_die_is_rolled(notation):
    with pytest.raises(Refusal):
        roll_notation(notation, Script())


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        ("2d20kh1+5", ["d20+5 adv", "d20 adv + 5", "d20adv+5", "adv d20+5", "1d20+5 (Advantage)"]),
        ("2d20kh1+5 stealth", ["1d20+5 stealth adv", "d20+5 adv stealth", "d20+5 stealth, adv"]),
        (
            "2d20kh1 stealth",
            ["d20 stealth with advantage", "d20 stealth w/ adv", "d20 adv: stealth"],
        ),
        ("2d20kh1 (in the dark)", ["d20 adv (in the dark)", "d20 (in the dark) [adv]"]),
        ('2d20kh1 "adv"', ['d20 "adv" adv']),
        ("2d20kl1", ["2d20 kl1", "2d20 KL", "2d20 kl 1", "2d20dh1", "d20 dis", "d20 disadv"]),
        ("2d20kl1 2nd attack", ["2d20 kl 2nd attack", "d20 2nd attack at a disadvantage"]),
        ("d4+2d20kl1", ["d4+d20 dis", "d4+2d20 take the lower"]),
        ("4d6kh3", ["4d6 kh3", "4d6k3", "4d6dl", "4d6 dl 1", "4d6 drop lowest"]),
        ("4d6kh3", ["4d6 keep the highest three", "4d6 keep 3 highest", "4d6 (drop lowest)"]),
        ("4d6kh3+2 strength", ["4d6 kh3 + 2 strength", "4d6+2 kh3 strength", "4d6+2 strength dl1"]),
        ("d6-1", ["1d6 + -1", "d6+-1", "d6 + (−1)", "d6 - +1"]),
        ("d6+1", ["d6 - -1", "d6 + +1", "d6-(-1)"]),
    ],
)
def test_common_modifiers_are_rolled_as_other_dice_bots_mean_them(plain, spellings):
    def rolled(notation):
        return roll_notation(notation, RandomDice(random.Random(1)))

    assert {text: rolled(text) for text in spellings} == dict.fromkeys(spellings, rolled(plain))


def refusal(notation):
    with pytest.raises(Refusal) as caught:
        roll_notation(notation, Script())
    return str(caught.value)


@pytest.mark.parametrize("form", ["5d10{}", "5d10 {}", "5d10 {} fire", "5d10+1 fire {}"])
@pytest.mark.parametrize(
    ("said", "modifiers"),
    [
        ("explode", ["e6", "E 6", "ie6", "e", "!!", "!>9", "exploding", "e10t8"]),
        ("reroll", ["r1", "ro<2", "rr 1", "ir1", "reroll 1s", "re-roll ones"]),
        ("successes", ["t8", "t 8", "tn8", "f1", ">=8", "> 7", "cs>7", "target 8", "hits on 4+"]),
        ("multiply", ["x2", "x 2", "*2", "/ 2"]),
        ("a least", ["mi2", "min 2", "ma5"]),
        ("4d6kh3", ["keep 3", "drop 1", "best 3", "pl1", "d1", "double advantage"]),
        ("d20", ["adv"]),
    ],
)
def test_any_other_modifier_is_refused_wherever_it_stands(form, said, modifiers):
    for modifier in modifiers:
        assert said in refusal(form.format(modifier)), modifier


@pytest.mark.parametrize(
    "notation", ["3d6!", "3d6 !", "d20 adv dis", "2d20 adv", "2d6+2d8 fire kh1", "d20+99d6 adv"]
)
def test_a_doubtful_or_oversized_modifier_is_refused(notation):
    assert refusal(notation)


@pytest.mark.parametrize(
    "label",
    [
        *["2nd attack", "(3rd try)", "10 ft jump", "2-handed axe", "vs AC 15", "DC 15", "attack!"],
        *["press the advantage", "take advantage of him", "no adv", "disarm", "advance", "reroll"],
        *["dodge exploding barrel", "attack target 2", "Goblin 2", "drop the rope", "it's 5"],
        *["take the higher ground", "look for advantage", '"room E6"', "“+1 sword”", '"kh3"'],
    ],
)
def test_an_honest_label_is_only_a_label(label):
    assert roll_notation(f"1d20 {label}", Script(9)) == (9, f"1d20 (9) · {label}")


@pytest.mark.parametrize(
    ("notation", "advised"),
    [("100", "d100"), ("20+5", "d20+5"), ("+5", "d20+5"), ("6 luck", "d6"), ("0", "d20+0")],
)
def test_a_roll_without_dice_is_refused_with_one_that_works(notation, advised):
    assert refusal(notation).endswith(f" {advised}.")
    roll_notation(advised, Script(1))


@pytest.mark.parametrize("notation", ["lots", "3d6 adv", "4d6 keep 3", "d6 x2", "d20 room E6"])
def test_every_example_in_a_refusal_can_be_rolled(notation):
    examples = re.findall(r'\b\d*d\d[\w+]*(?: adv| stealth| ".+")?', refusal(notation))
    assert examples
    for example in examples:
        roll_notation(example, RandomDice())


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
