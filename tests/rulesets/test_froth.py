from types import SimpleNamespace

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS, catalog
from bot.rulesets.protocol import Grade, Situation
from bot.rulesets.sheet import Effect
from tests.dice import Script

FROTH = RULESETS["froth"]
DEFAULTS = {name: values[0] for name, values in FROTH.options.items()}
PLAIN = Situation()


def fighter(line, *conditions):
    return SimpleNamespace(sheet=FROTH.read(line, enemy=False).sheet, conditions=conditions)


HERO = fighter("Level 1; long sword")
FOE = fighter("Level 2; short sword")


def rolled(roll, *arguments, faces, **options):
    dice = Script(*faces)
    result = roll(*arguments, DEFAULTS | options, dice)
    dice.assert_spent()
    return result


def attack(*faces, by=HERO, on=FOE, weapon=0, situation=PLAIN, **options):
    arguments = by, by.sheet.weapons[weapon], on, situation
    return rolled(FROTH.attack, *arguments, faces=faces, **options)


def threat(by):
    return FROTH.threat(by, by.sheet.weapons[0], PLAIN)


def dodge(*faces, by=HERO, against=FOE, situation=PLAIN, **options):
    return rolled(FROTH.dodge, by, threat(against), situation, faces=faces, **options)


def instinct(face, by, situation=PLAIN):
    return rolled(FROTH.instinct, by, 12, situation, faces=[face])


def check(face, by, skill="", difficulty=12):
    return rolled(FROTH.check, by, skill, difficulty, PLAIN, faces=[face])


def test_15_against_12_with_a_long_sword_deals_6():
    nanoc = fighter("Level 1; Adept Swordmaster (+1); Mundane long sword (+1)")
    roll = attack(12, by=nanoc, on=fighter("Level 1; chainmail (+1) defense"))
    assert (roll.grade, roll.damage) == (Grade.SUCCESS, 6)
    assert roll.working == (
        "d20 (12) +1 Level +1 long sword +1 Swordmaster = 15 vs 12 · Effect 3 + Base DMG 3"
    )


@pytest.mark.parametrize(
    ("face", "grade", "damage"),
    [(12, Grade.SUCCESS, 4), (11, Grade.STALEMATE, 0), (10, Grade.FAILURE, 0)],
)
def test_higher_succeeds_equal_is_a_stalemate_and_lower_fails(face, grade, damage):
    roll = attack(face)
    assert (roll.grade, roll.damage, roll.backlash) == (grade, damage, 0)


@pytest.mark.parametrize(
    ("base", "names"),
    [
        (0, ["unarmed"]),
        (1, ["dagger", "sap", "staff", "short-bow"]),
        (2, ["short-sword", "mace", "short-axe", "bow"]),
        (3, ["long-sword", "warhammer", "great-axe", "long-bow"]),
        (4, ["zweihänder", "daiklaive"]),
    ],
)
def test_each_weapon_adds_its_base_damage_to_the_effect(base, names):
    for name in names:
        wielder = fighter(f"Level 1; {name}")
        assert attack(13, by=wielder).damage == base + 2
        assert wielder.sheet.weapons[0].ranged == name.endswith("bow")


def test_an_item_bonus_changes_the_roll_and_only_for_its_own_weapon():
    wielder = fighter("Level 1; Legendary long sword (+5); dagger")
    assert attack(7, by=wielder).damage == 3 + 1
    assert attack(7, by=wielder, weapon=1).grade is Grade.FAILURE


@pytest.mark.parametrize(
    ("use", "attacks", "dodges", "steadies", "checks"),
    [
        ("attack", 3, 0, 0, 0),
        ("defense", 0, 3, 0, 0),
        ("instinct", 0, 0, 3, 0),
        ("all", 3, 3, 3, 3),
        ("", 0, 0, 0, 0),
    ],
)
def test_a_trait_counts_only_where_it_applies(use, attacks, dodges, steadies, checks):
    gifted = fighter(f"Level 1; long sword; Knack (+3) {use}")
    assert f"= {11 + attacks} vs 12" in attack(10, by=gifted).working
    assert f"= {11 + dodges} vs 12" in dodge(10, by=gifted).working
    assert f"= {11 + steadies} vs 12" in instinct(10, gifted).working
    assert f"= {11 + checks} vs 12" in check(10, gifted).working
    assert threat(gifted).difficulty == 11 + attacks
    assert f"vs {11 + dodges}" in attack(10, on=gifted).working


@pytest.mark.parametrize(("severity", "penalty"), [("mild", 1), ("moderate", 3), ("severe", 5)])
def test_a_condition_lowers_every_roll_and_both_difficulties(severity, penalty):
    hurt = fighter("Level 1; long sword", Effect("Dazed", severity))
    for roll in attack(10, by=hurt), dodge(10, by=hurt), instinct(10, hurt), check(10, hurt):
        assert f"= {11 - penalty} vs" in roll.working
    assert threat(hurt).difficulty == 11 - penalty
    assert f"vs {11 - penalty}" in attack(10, on=hurt).working


def test_a_narrowed_condition_leaves_other_rolls_alone():
    lame = fighter("Level 1; long sword", Effect("Lame", "moderate", "defense"))
    assert "= 11 vs" in attack(10, by=lame).working
    assert "= 8 vs" in dodge(10, by=lame).working


@pytest.mark.parametrize(
    ("situation", "total"),
    [
        (Situation(modifier=-2), 9),
        (Situation(edge="helped"), 14),
        (Situation(edge="hindered"), 8),
        (Situation(range="far"), 11),
    ],
)
def test_a_modifier_or_an_edge_moves_the_total_and_range_does_not(situation, total):
    assert f"= {total} vs" in attack(10, situation=situation).working


def test_a_natural_20_succeeds_whatever_the_total_with_an_effect_of_at_least_1():
    roll = attack(20, on=fighter("Level 30"))
    assert (roll.grade, roll.damage) == (Grade.CRITICAL_SUCCESS, 3 + 1)


def test_a_natural_1_fails_whatever_the_total_with_an_effect_of_at_least_1():
    roll = attack(1, by=fighter("Level 30; long sword"))
    assert (roll.grade, roll.damage, roll.backlash) == (Grade.CRITICAL_FAILURE, 0, 1)


def test_double_criticals_doubles_the_effect_but_not_the_base_damage():
    assert attack(20).damage == 9 + 3
    assert attack(20, double_criticals="on").damage == 18 + 3
    assert attack(19, double_criticals="on").damage == 8 + 3
    assert attack(1, double_criticals="on").backlash == 20
    assert dodge(1, double_criticals="on").damage == 20 + 2


@pytest.mark.parametrize(
    ("faces", "grade"),
    [
        ((1, 2, 2), Grade.CRITICAL_FAILURE),
        ((2, 2, 2), Grade.FAILURE),
        ((5, 5, 1), Grade.STALEMATE),
        ((5, 5, 5), Grade.SUCCESS),
        ((5, 5, 6), Grade.CRITICAL_SUCCESS),
    ],
)
def test_on_3d6_the_criticals_are_5_or_less_and_16_or_more(faces, grade):
    assert attack(*faces, dice="3d6").grade is grade


@pytest.mark.parametrize(
    ("face", "grade", "damage"),
    [
        (20, Grade.CRITICAL_SUCCESS, 0),
        (12, Grade.SUCCESS, 0),
        (11, Grade.STALEMATE, 0),
        (7, Grade.FAILURE, 2 + 4),
        (1, Grade.CRITICAL_FAILURE, 2 + 10),
    ],
)
def test_a_failed_dodge_costs_base_damage_plus_the_effect(face, grade, damage):
    roll = dodge(face)
    assert (roll.grade, roll.damage) == (grade, damage)


def test_full_defense_adds_3_to_the_dodge():
    assert dodge(8, situation=Situation(full_defense=True)).grade is Grade.STALEMATE


def test_an_enemy_rolls_against_the_characters_difficulty_as_one_total():
    ork = fighter("Level 2; falchion +1 Base DMG 3; melee expert +3")
    roll = rolled(FROTH.strike, ork, ork.sheet.weapons[0], HERO, PLAIN, faces=[9])
    assert roll.damage == 3 + 4
    assert roll.working.startswith("d20 (9) +6 = 15 vs 11")


@pytest.mark.parametrize(
    ("backlash", "face", "damage"),
    [("critical", 1, 10), ("critical", 2, 0), ("always", 2, 9), ("always", 11, 0)],
)
def test_a_failed_attack_draws_a_counter_for_the_effect_alone(backlash, face, damage):
    assert attack(face, backlash=backlash).backlash == damage


@pytest.mark.parametrize(
    ("damage", "held", "offered"),
    [
        (1, [], "mild"),
        (5, [], "mild"),
        (6, [], "moderate"),
        (10, [], "moderate"),
        (11, [], "severe"),
        (5, ["mild"], "moderate"),
        (5, ["mild", "moderate"], "severe"),
        (6, ["severe"], "moderate"),
        (6, ["moderate", "severe"], None),
        (11, ["severe"], None),
    ],
)
def test_a_wound_offers_the_least_free_severity_that_covers_it(damage, held, offered):
    victim = fighter("Level 1", *(Effect(severity, severity) for severity in held))
    assert FROTH.wound(victim, damage, False, DEFAULTS) == offered


@pytest.mark.parametrize(
    ("line", "hp"), [("Level 3", 13), ("Level 3 minion", 3), ("Level 3 nemesis", 26)]
)
def test_hp_follows_level_and_tier(line, hp):
    assert FROTH.read(line, enemy=True).sheet.max_hp == hp


@pytest.mark.parametrize(
    ("name", "hp", "to_dodge", "base", "to_hit"),
    [
        ("Goblin", 11, 12, 2, 12),
        ("Goblin Minion", 1, 12, 2, 11),
        ("Ork", 12, 16, 3, 13),
        ("Troll Nemesis", 22, 12, 3, 12),
    ],
)
def test_the_sample_enemies_play_as_printed(name, hp, to_dodge, base, to_hit):
    (sheet,) = [entry.sheet for entry in catalog.enemies("froth") if entry.name == name]
    enemy = SimpleNamespace(sheet=sheet, conditions=())
    assert (sheet.max_hp, *threat(enemy)[:2]) == (hp, to_dodge, base)
    assert f"vs {to_hit}" in attack(5, on=enemy).working


def test_a_check_adds_the_trait_it_names_once():
    scout = fighter("Level 1; Tracker (+3); Lucky (+1) all")
    assert "= 15 vs 12" in check(10, scout, "tracker").working
    assert "= 12 vs 12" in check(10, scout, "lucky").working
    assert "= 12 vs 10" in check(10, scout, "juggling", None).working


@pytest.mark.parametrize("pair", ["long sword; dagger", "short bow; dagger", "dagger"])
def test_dual_wielding_takes_two_small_melee_weapons(pair):
    assert fighter("short sword; dagger; dual wield").sheet.grip == "dual"
    with pytest.raises(Refusal, match="two melee weapons"):
        fighter(f"{pair}; dual wield")
