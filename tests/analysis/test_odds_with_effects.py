"""The odds under effects, powers and magic against icepool, sharing no code with the bot."""

import re

import icepool
import pytest

from tests.analysis.test_odds import CRIT, FUMBLE, HIT, MISS, PARTIAL, assert_equal, dt, froth, odds
from tests.combat.abilities.scenes import cannot_use, foe_with, give, hero_with, use
from tests.combat.game import fight

D = icepool.Die(range(6))
# Clauses, and what they add in FROTH to attack, defense and instinct.
FROTH_EFFECTS = [
    ("+2", 2, 2, 2),
    ("-4 attack", -4, 0, 0),
    ("+3 defense, +1 instinct", 0, 3, 1),
    ("helped", 3, 3, 3),
    ("hindered defense, +1", 1, -2, 1),
    ("Moderate", -3, -3, -3),
    ("Severe, helped attack", -2, -5, -5),
]
# Clauses, and their change of rank and their edge in Double Trouble, on attack and on defense.
DT_EFFECTS = [
    ("+2", (2, 0), (2, 0)),
    ("-3 attack", (-3, 0), (0, 0)),
    ("+4 defense, hindered attack", (0, -1), (4, 0)),
    ("helped", (0, 1), (0, 1)),
    ("helped, hindered defense", (0, 1), (0, 0)),
]
DT_CONDITIONS = [
    ("Mild", (0, 0), (0, 0)),
    ("Moderate, helped attack", (0, 0), (0, -1)),
    ("Severe, helped", (0, -1), (0, -1)),
]


def under(clauses, holder, source, ruleset="froth", **setup):
    """Ann's turn, with an effect on her or on the Orc: a passive one, or one that she gave."""
    if source == "passive":
        build = hero_with if holder == "Ann" else foe_with
        return build(f"Omen (always, {clauses})", ruleset, fight, **setup)
    who = "self" if holder == "Ann" else "enemy"
    return use(hero_with(f"Omen ({who}, {clauses}, free)", ruleset, **setup), "Ann", "Omen")


def dealt(st):
    return lambda _, die: {CRIT: st + die, HIT: max(st - die, 1), PARTIAL: max((st - die) // 2, 1)}


def suffered(face, _):
    return {MISS: 3, FUMBLE: 3 + face, PARTIAL: 1}


@pytest.mark.parametrize(("source", "dice"), [("passive", "d20"), ("used", "d20"), ("used", "3d6")])
@pytest.mark.parametrize(("clauses", "attack", "defense", "instinct"), FROTH_EFFECTS)
def test_froth_odds_count_the_rollers_effects(source, dice, clauses, attack, defense, instinct):
    game = under(clauses, "Ann", source, dice=dice)
    assert_equal(odds(game), froth(1 + attack, 11, 3, (CRIT, HIT), dice, "off"))
    assert_equal(odds(game, roll="dodge"), froth(1 + defense, 11, 2, (MISS, FUMBLE), dice, "off"))
    assert_equal(odds(game, difficulty=15), froth(1 + instinct, 15, 0, (), dice, "off"))


@pytest.mark.parametrize("source", ["passive", "used"])
@pytest.mark.parametrize(("clauses", "attack", "defense"), [row[:3] for row in FROTH_EFFECTS])
def test_froth_odds_count_the_opponents_effects(source, clauses, attack, defense):
    game = under(clauses, "Orc", source)
    assert_equal(odds(game), froth(1, 11 + defense, 3, (CRIT, HIT), "d20", "off"))
    assert_equal(odds(game, roll="dodge"), froth(1, 11 + attack, 2, (MISS, FUMBLE), "d20", "off"))


@pytest.mark.parametrize("source", ["passive", "used"])
@pytest.mark.parametrize(("clauses", "attack", "defense"), DT_EFFECTS + DT_CONDITIONS)
def test_dt_odds_count_the_rollers_effects(source, clauses, attack, defense):
    game = under(clauses, "Ann", source, "dt")
    assert_equal(odds(game), dt(6 + attack[0], attack[1], dealt(8)))
    assert_equal(odds(game, roll="dodge"), dt(6 + defense[0], defense[1], suffered))


@pytest.mark.parametrize("source", ["passive", "used"])
@pytest.mark.parametrize(
    ("clauses", "attack", "defense"), [*DT_EFFECTS, ("Severe", (0, 0), (0, 0))]
)
def test_dt_odds_count_the_opponents_effects_reversed(source, clauses, attack, defense):
    game = under(clauses, "Orc", source, "dt")
    assert_equal(odds(game), dt(6 - defense[0], -defense[1], dealt(8)))
    assert_equal(odds(game, roll="dodge"), dt(6 - attack[0], -attack[1], suffered))


def test_effects_on_both_sides_add_up_and_asking_spends_none():
    game = give(give(fight(), "Bob", "Blessed", modifier=2), "Orc", "Slow", modifier=-1)
    ctx = use(game.afflict("Bob", "Sore"), "Ann", "Assist")
    for _ in range(2):
        found = odds(ctx, game["Bob"].owner)
        assert_equal(found, froth(1 + 2 - 1 + 3, 11 - 1, 3, (CRIT, HIT), "d20", "off"))


def test_the_odds_of_dodging_an_ability_use_its_fixed_damage():
    spit = "Spit (enemy, damage 5)"
    found = odds(use(foe_with(spit), "Orc", "Spit", target="Ann"))
    grades = froth(1, 11, 0, (), "d20", "off").marginals[0]
    assert_equal(found, grades.map(lambda grade: (grade, 5 * (grade in (MISS, FUMBLE)))))
    found = odds(use(foe_with(spit, "dt"), "Orc", "Spit", target="Ann"), edge="hindered")
    assert_equal(found, dt(6, -1, lambda *_: {MISS: 5, FUMBLE: 5, PARTIAL: 2}))


@pytest.mark.parametrize(("edge", "sign"), [(None, 0), ("helped", 1), ("hindered", -1)])
def test_the_odds_count_improved_critical(edge, sign):
    def with_damage(grade, die):
        strength = D if grade == CRIT and die == 0 else icepool.Die([die])
        return strength.map(lambda face: (grade, dealt(8)(None, face).get(grade, 0)))

    expected = icepool.map(with_damage, dt(6, sign, lambda *_: {}).marginals[0], D)
    assert_equal(odds(hero_with("Improved Critical", "dt"), edge=edge), expected)


@pytest.mark.parametrize(("edge", "sign"), [(None, 0), ("helped", 0), ("hindered", -1)])
@pytest.mark.parametrize("power", ["Firebolt", "Fireball"])
def test_the_odds_of_fire_are_never_helped(power, edge, sign):
    game = hero_with("KNW 10; Firebolt; Fireball; Omen (always, +2 attack)", "dt")
    assert_equal(odds(game, weapon=power, edge=edge), dt(10 + 2, sign, dealt(6)))


@pytest.mark.parametrize("dice", ["d20", "3d6"])
@pytest.mark.parametrize("difficulty", [None, 8, 21])
@pytest.mark.parametrize(
    ("clauses", "bonus"), [("+5 attack", 0), ("helped, +1", 4), ("Severe", -5)]
)
def test_the_chances_of_casting_are_icepools(dice, difficulty, clauses, bonus):
    game = hero_with(f"Sorcery +3; spell Cloud; Omen (always, {clauses})", dice=dice)
    asked = cannot_use(game, "Ann", "Cloud", "How does", difficulty=difficulty)
    die, low, high = (icepool.d20, 1, 20) if dice == "d20" else (3 @ icepool.d6, 5, 16)

    def percentages(defiling, usual):
        def cast(natural):
            total, against = natural + 1 + 3 + bonus + defiling, difficulty or usual
            works = natural >= high or (natural > low and total > against)
            fails = natural <= low or (natural < high and total < against)
            return works, (fails or total >= 20) if defiling else natural <= low

        outcomes = die.map(cast).marginals
        return [float(100 * outcomes[n].probability(True)) for n in (0, 1)]

    for choice, way in zip(asked.choices, [(0, 12), (3, 15), (5, 15)], strict=True):
        shown = [int(number) for number in re.findall(r"(\d+)%", choice.detail)]
        assert shown == pytest.approx(percentages(*way), abs=0.5)
