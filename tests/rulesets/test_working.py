"""A roll's working says why, and each of its figures can be traced."""

import pytest

from bot.rulesets import RULESETS
from bot.rulesets.protocol import Situation, Threat, Unhurt
from bot.rulesets.sheet import Effect
from tests.dice import Script

DT, FROTH = RULESETS["dt"], RULESETS["froth"]
OPTIONS = {name: values[0] for name, values in FROTH.options.items()}


def fighter(rules, line, *conditions, enemy=False):
    return Unhurt(rules.read(line, enemy=enemy).sheet, conditions)


@pytest.mark.parametrize(
    ("faces", "edge", "why"),
    [
        ((6, 2), None, "a 0 is a Triumph!"),
        ((1, 1), None, "a double is Trouble!"),
        ((6, 6), None, "a double is Trouble!"),
        ((1, 4), None, "low enough to succeed"),
        ((1, 5), None, "too high to succeed"),
        ((3, 3), "helped", "a double is Trouble! · Helped by the situation, so a Partial Success"),
        ((6, 2), "hindered", "a 0 is a Triumph! · Hindered by the situation, so a Partial Success"),
        ((1, 5), "helped", "too high to succeed · Helped by the situation (no change)"),
    ],
)
def test_double_trouble_says_why(faces, edge, why):
    roll = DT.check(fighter(DT, "MWP 4"), "MWP", None, Situation(edge=edge), {}, Script(*faces))
    assert roll.working.partition(" vs MWP 4 · ")[2] == why


@pytest.mark.parametrize(
    ("faces", "edge", "damage", "sum_"),
    [
        ((1, 2, 3), None, 2, "- damage die 3 = 2"),
        ((6, 2, 3), None, 8, "+ damage die 3 = 8"),
        ((2, 2, 6), "helped", 2, "- damage die 0 = 5, halved to 2"),
        ((1, 2, 5), None, 1, "- damage die 5 = 0, but a hit deals at least 1"),
    ],
)
def test_double_troubles_damage_adds_up(faces, edge, damage, sum_):
    hero, foe = fighter(DT, "MWP 4; Stick ST 5"), fighter(DT, "HP 9", enemy=True)
    roll = DT.attack(hero, hero.sheet.weapons[0], foe, Situation(edge=edge), {}, Script(*faces))
    assert roll.damage == damage and roll.working.endswith(f"weapon strength 5 {sum_}")


def test_a_characters_difficulty_is_traced_and_an_enemys_is_not():
    hero = fighter(FROTH, "Level 1; mace; leather +1", Effect("Lame", severity="severe"))
    foe = fighter(FROTH, "Level 2; Fang (+1) Base DMG 3; Scales (+3) defense", enemy=True)
    blow = FROTH.strike(foe, foe.sheet.weapons[0], hero, Situation(), OPTIONS, Script(9))
    assert blow.working == ("d20 (9) +3 = 12 vs 7 (12 -5 Lame) · Effect 5 + Base DMG 3")
    miss = FROTH.attack(hero, hero.sheet.weapons[0], foe, Situation(), OPTIONS, Script(9))
    assert miss.working == "d20 (9) +1 Level -5 Lame = 5 vs 15"


@pytest.mark.parametrize(
    ("level", "doubled", "effect"),
    [
        (1, "off", "Effect 10 + Base DMG 3"),
        (1, "on", "Effect 20 (doubled) + Base DMG 3"),
        (15, "off", "Effect 1 (at least 1) + Base DMG 3"),
    ],
)
def test_a_criticals_effect_is_traced(level, doubled, effect):
    hero, options = fighter(FROTH, f"Level {level}"), OPTIONS | {"double_criticals": doubled}
    roll = FROTH.dodge(hero, Threat(12, 3), Situation(), options, Script(1))
    assert roll.working.endswith(f"vs 12 · a natural 1 is a critical failure · {effect}")
