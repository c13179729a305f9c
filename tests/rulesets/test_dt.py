from collections import Counter
from itertools import product
from types import SimpleNamespace

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Effect
from tests.dice import Script

DT = RULESETS["dt"]
PLAIN, HELPED, HINDERED = Situation(), Situation(edge="helped"), Situation(edge="hindered")
LABELS = {"X": "Trouble!", "T": "Triumph!", "S": "Success", "F": "Failure", "P": "Partial Success"}
# Every roll at rank 6. The first die picks the row and the second the column, each from 0 to 5.
AT_RANK_6 = {
    PLAIN: ["XTTTTT", "TXSSSS", "TSXSFF", "TSSXFF", "TSFFXF", "TSFFFX"],
    HELPED: ["PTTTTT", "TPSSSS", "TSPSFF", "TSSPFF", "TSFFPF", "TSFFFP"],
    HINDERED: ["XPPPPP", "PXSSSS", "PSXSFF", "PSSXFF", "PSFFXF", "PSFFFX"],
}


def hero(gear="long sword", *conditions, ranks="MWP 6, RWP 6, HTH 6, DGE 6, WLP 6, STL 6"):
    sheet = DT.read(f"{ranks}; {gear}", enemy=False).sheet
    return SimpleNamespace(sheet=sheet, conditions=conditions)


def enemy(line):
    return SimpleNamespace(sheet=DT.read(line, enemy=True).sheet, conditions=())


HERO, FOE = hero(), enemy("HP 8; damage 5")


def rolled(roll, *arguments, shown):
    dice = Script(*(number or 6 for number in shown))
    result = roll(*arguments, {}, dice)
    dice.assert_spent()
    assert set(dice.rolled) <= {6}
    return result


def attack(*shown, by=HERO, on=FOE, situation=PLAIN):
    return rolled(DT.attack, by, by.sheet.weapons[0], on, situation, shown=shown)


def dodge(*shown, by=HERO, against=FOE, situation=PLAIN, attacked=PLAIN):
    threat = DT.threat(against, against.sheet.weapons[0], attacked)
    return rolled(DT.dodge, by, threat, situation, shown=shown)


def check(*shown, by=HERO, skill="DGE", situation=PLAIN):
    return rolled(DT.check, by, skill, None, situation, shown=shown)


def edge(roll, **how):
    """Whether a roll is Helped or Hindered, told by what becomes of Trouble! and Triumph!."""

    def partial(*shown):
        dice = Script(*shown, 1)
        by, situation = how.get("by", HERO), how.get("situation", PLAIN)
        arguments = {
            "attack": (DT.attack, by, by.sheet.weapons[0], how.get("on", FOE)),
            "dodge": (DT.dodge, by, DT.threat(FOE, FOE.sheet.weapons[0], PLAIN)),
            "instinct": (DT.instinct, by, how.get("difficulty", 15)),
        }.get(roll, (DT.check, by, roll, how.get("difficulty")))
        return arguments[0](*arguments[1:], situation, {}, dice).label == "Partial Success"

    return "helped" if partial(2, 2) else "hindered" if partial(6, 2) else None


@pytest.mark.parametrize("situation", AT_RANK_6, ids=["plain", "helped", "hindered"])
def test_all_36_rolls(situation):
    for first, second in product(range(6), repeat=2):
        expected = LABELS[AT_RANK_6[situation][first][second]]
        assert check(first, second, situation=situation).label == expected, (first, second)
        assert dodge(first, second, situation=situation).label == expected, (first, second)
        strength = [] if expected in ("Trouble!", "Failure") else [1]
        assert attack(first, second, *strength, situation=situation).label == expected


def test_rank_6_gives_6_troubles_and_10_each_of_the_rest():
    labels = Counter(check(*shown).label for shown in product(range(6), repeat=2))
    assert labels == {"Trouble!": 6, "Triumph!": 10, "Success": 10, "Failure": 10}


def test_a_modifier_moves_the_rank():
    assert check(2, 4, situation=Situation(modifier=2)).label == "Success"
    assert check(2, 3, situation=Situation(modifier=-1)).label == "Failure"


def test_rank_0_can_still_triumph():
    assert check(0, 3, situation=Situation(modifier=-50)).label == "Triumph!"
    assert check(1, 2, situation=Situation(modifier=-50)).label == "Failure"


def test_rank_20_is_helped():
    assert edge("WLP", by=hero(ranks="WLP 20")) == "helped"
    assert edge("WLP", by=hero(ranks="WLP 19")) is None


def test_sources_cancel_one_for_one():
    moderate, severe = Effect("Dazed", "moderate"), Effect("Maimed", "severe")
    assert edge("attack", by=hero("dagger"), situation=HINDERED) is None
    assert edge("attack", by=hero("dagger", moderate), situation=HELPED) == "helped"
    assert edge("attack", by=hero("dagger", severe)) == "hindered"
    assert edge("attack", by=hero("dagger", severe), situation=HELPED) is None


def test_a_mild_or_narrowed_condition_hinders_nothing_else():
    assert edge("attack", by=hero("staff", Effect("Sore", "mild"))) is None
    lame = hero("staff", Effect("Lame", "moderate", "defense"))
    assert (edge("attack", by=lame), edge("dodge", by=lame)) == (None, "hindered")


def test_hp_is_half_the_ranks_rounded_down():
    assert hero(ranks="MWP 6, DGE 4, WLP 3, ATH 3, AWR 2").sheet.max_hp == 11
    assert DT.read("", enemy=False).sheet.max_hp == 11


@pytest.mark.parametrize(
    ("weapon", "shown", "situation", "damage"),
    [
        ("long sword", (2, 3, 3), PLAIN, 5),
        ("long sword", (2, 3, 0), PLAIN, 8),
        ("hammer", (2, 3, 5), PLAIN, 1),
        ("long sword", (0, 3, 5), PLAIN, 13),
        ("long sword", (2, 2, 1), HELPED, 3),
        ("long sword", (0, 2, 2), HINDERED, 3),
        ("hammer", (2, 2, 3), HELPED, 1),
        ("long sword", (2, 4), PLAIN, 0),
    ],
)
def test_damage_takes_a_strength_roll(weapon, shown, situation, damage):
    roll = attack(*shown, by=hero(weapon), situation=situation)
    assert (roll.damage, roll.backlash) == (damage, 0)


def test_trouble_misses_and_draws_the_enemys_listed_damage():
    assert (attack(3, 3).damage, attack(3, 3).backlash) == (0, 5)


def test_a_far_enemy_counters_with_its_ranged_attack():
    bandit = enemy("Cudgel damage 3; Arrow damage 2 ranged")
    assert attack(3, 3, on=bandit, situation=Situation(range="far")).backlash == 2


@pytest.mark.parametrize(
    ("shown", "situation", "damage"),
    [
        ((2, 3), PLAIN, 0),
        ((0, 3), PLAIN, 0),
        ((2, 4), PLAIN, 5),
        ((4, 4), PLAIN, 9),
        ((0, 0), PLAIN, 5),
        ((4, 4), HELPED, 2),
        ((0, 4), HINDERED, 2),
    ],
)
def test_what_a_dodge_costs(shown, situation, damage):
    assert dodge(*shown, situation=situation).damage == damage


def test_half_of_1_damage_is_still_1():
    assert dodge(4, 4, against=enemy("damage 1"), situation=HELPED).damage == 1


def test_an_enemy_never_rolls():
    assert rolled(DT.strike, FOE, FOE.sheet.weapons[0], HERO, PLAIN, shown=()).damage == 5


def test_what_helps_an_enemys_attack_works_against_the_dodge():
    assert dodge(0, 3, attacked=HELPED).label == "Partial Success"
    assert dodge(2, 3, attacked=Situation(modifier=1)).label == "Failure"


@pytest.mark.parametrize(
    ("weapons", "skill", "attacking", "dodging"),
    [
        ({"unarmed": 2}, "HTH", "hindered", None),
        ({"dagger": 4, "mace": 5, "short sword": 6, "rapier": 8}, "MWP", "helped", None),
        ({"hammer": 4, "staff": 6, "hand axe": 6, "heavy mace": 7}, "MWP", None, None),
        ({"long sword": 8, "bastard sword": 8}, "MWP", None, None),
        ({"club": 4, "spear": 6, "battle axe": 8, "great sword": 10}, "MWP", None, "hindered"),
        ({"sling": 4, "thrown dagger": 4}, "RWP", "helped", None),
        ({"thrown spear": 6, "hand crossbow": 6}, "RWP", "helped", None),
        ({"short bow": 6, "crossbow": 8}, "RWP", None, None),
    ],
)
def test_each_weapon_has_its_strength_skill_and_effect(weapons, skill, attacking, dodging):
    for name, strength in weapons.items():
        roll = attack(2, 3, 0, by=hero(name))
        assert roll.damage == strength and f"vs {skill} 6" in roll.working
        assert edge("attack", by=hero(name)) == attacking
        assert edge("dodge", by=hero(name)) == dodging
        versatile = name in ("bastard sword", "club", "spear", "battle axe")
        assert attack(2, 3, 0, by=hero(f"{name}; two-handed")).damage == strength + versatile


def test_fists_are_not_hindered_against_a_foe_with_no_weapon():
    assert edge("attack", by=hero("unarmed"), on=enemy("Bite damage 2; no weapon")) is None


def test_a_light_weapon_in_each_hand_is_not_helped():
    assert edge("attack", by=hero("rapier; dagger; dual wield")) is None
    with pytest.raises(Refusal, match="two light melee"):
        hero("long sword; dagger; dual wield")


def test_a_custom_attack_may_use_any_skill():
    mage = hero("Firebolt ST 6 KNW ranged", ranks="KNW 12")
    assert attack(3, 4, 1, by=mage).damage == 5


@pytest.mark.parametrize(
    ("weapon", "at", "expected"),
    [
        ("staff", "far", "hindered"),
        ("staff", "near", None),
        ("crossbow", "near", "hindered"),
        ("crossbow", "far", None),
    ],
)
def test_the_wrong_range_hinders(weapon, at, expected):
    assert edge("attack", by=hero(weapon), situation=Situation(range=at)) == expected


@pytest.mark.parametrize(
    ("armors", "sneaking", "dodging"),
    [
        ({"leather": 1, "studded leather": 2}, None, None),
        ({"padded": 1, "hide": 2, "chain shirt": 3}, "hindered", None),
        ({"breast plate": 4, "half plate": 5}, "hindered", None),
        ({"ring mail": 4, "scale mail": 5, "chain mail": 6}, "hindered", "hindered"),
        ({"splint": 7, "plate": 8}, "hindered", "hindered"),
    ],
)
def test_each_armor_has_its_cushion_and_hindrances(armors, sneaking, dodging):
    for name, cushion in armors.items():
        wearer = hero(f"staff; {name}")
        assert wearer.sheet.cushion == cushion
        assert (edge("STL", by=wearer), edge("dodge", by=wearer)) == (sneaking, dodging)
        assert edge("attack", by=wearer) is None


@pytest.mark.parametrize("roll", ["instinct", "Athletics"])
@pytest.mark.parametrize(
    ("difficulty", "expected"), [(13, "helped"), (14, None), (16, None), (17, "hindered")]
)
def test_a_low_difficulty_helps_and_a_hard_one_hinders(roll, difficulty, expected):
    assert edge(roll, difficulty=difficulty) == expected
