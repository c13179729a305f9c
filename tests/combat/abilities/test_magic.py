"""FROTH's spells and Mishaps. Ann casts with d20 + 4: Level 1, and Sorcery +3."""

import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import LeftToTheGm, MishapStruck
from tests.combat.abilities.scenes import cannot_use, held, hero_with, holders, hp, use
from tests.combat.game import ANN, GM, party

SPELLS = "Sorcery +3; spell Bolt (enemy, damage 5); spell Mend (heal 1d6+1); spell Weird Cloud"


def caster(**setup):
    return hero_with(SPELLS, **setup)


def cast(game, spell, *faces, defile="no", **how):
    return use(game, "Ann", spell, *faces, spell=True, defile=defile, **how)


def mishap(total, game=None):
    """A natural 1 totals 5, so its Effect is 1 against 6, and 7 against 12."""
    difficulty, effect = (6, 1) if total < 10 else (12, 7)
    faces = 1, total - effect
    game = cast(game or caster(), "Bolt", *faces, difficulty=difficulty, target="Orc", by=GM)
    assert game.one(MishapStruck).total == total
    return game


def rule(game, **ruling):
    return game.press(prompts.SpellOutcome, None, a.RuleSpell(**ruling))


def catch(game, target, question=0):
    return game.press(prompts.MishapCaught, None, a.CatchInMishap(target=target, question=question))


@pytest.mark.parametrize(
    ("way", "face", "works", "effect_of_mishap"),
    [
        *[("no", 1, False, 7), ("no", 2, False, None), ("no", 8, False, None)],
        *[("no", 9, True, None), ("no", 19, True, None), ("no", 20, True, None)],
        *[("near", 1, False, 7), ("near", 7, False, 1), ("near", 8, False, None)],
        *[("near", 9, True, None), ("near", 12, True, None), ("near", 13, True, 5)],
        *[("wide", 5, False, 1), ("wide", 6, False, None), ("wide", 7, True, None)],
        *[("wide", 10, True, None), ("wide", 11, True, 5), ("wide", 20, True, 14)],
    ],
)
def test_each_way_has_its_bonus_its_difficulty_and_its_mishaps(way, face, works, effect_of_mishap):
    mishap_die = [1] if effect_of_mishap else []
    game = cast(caster(), "Bolt", face, *mishap_die, defile=way)
    assert game["Orc"].hp == (25 if works else 30)
    assert [m.total for m in game.told(MishapStruck)] == [d + effect_of_mishap for d in mishap_die]
    assert game.up == ["Bob"]


@pytest.mark.parametrize(("face", "after"), [(14, 30), (15, 25)])
def test_a_spell_is_against_the_difficulty_given_whatever_its_target(face, after):
    assert cast(caster(foe="Level 9; HP 30"), "Bolt", face, difficulty=18)["Orc"].hp == after


def test_a_spell_is_cast_outside_a_fight_and_rolls_its_dice_only_if_it_works():
    game = caster(start=party).hp("Bob", -9)
    assert cast(game, "Mend", 5)["Bob"].hp == 2
    assert cast(game, "Mend", 15, 4)["Bob"].hp == 7


def test_a_failed_spell_spends_its_use():
    game = cast(hero_with("spell Ward (self, +1, 1 use)", start=party), "Ward", 5)
    cannot_use(game, "Ann", "Ward", "no uses left", defile="no")


def test_the_question_gives_each_ways_chances_before_anything_is_rolled():
    asked = cannot_use(caster(), "Ann", "Bolt", "How does Ann cast Bolt")
    # Success on 9+, 9+ and 7+. A Mishap on 1; on 1-7 and 13+; on 1-5 and 11+.
    assert [(choice.value, choice.detail) for choice in asked.choices] == [
        ("no", "60% success · 5% Mishap"),
        ("near", "60% success · 75% Mishap"),
        ("wide", "70% success · 75% Mishap"),
    ]


def test_only_a_spell_can_be_cast_and_double_trouble_has_none():
    cannot_use(hero_with("Zap (enemy, damage 4)"), "Ann", "Zap", "no spell", spell=True)
    party("dt").refuses(ANN, a.EditCharacter(add="spell Bolt (enemy, damage 5)"), "spell")


@pytest.mark.parametrize(
    ("ruling", "after"),
    [
        ({"outcome": "damage", "target": "Orc"}, [30 - 6, 2]),
        ({"outcome": "damage", "target": "Orc", "amount": 9}, [30 - 9, 2]),
        ({"outcome": "heal", "target": "Bob"}, [30, 2 + 6]),
        ({"outcome": "story"}, [30, 2]),
    ],
)
def test_the_gm_says_what_a_spell_with_no_clauses_did_starting_at_its_effect(ruling, after):
    game = cast(caster().hp("Bob", -9), "Weird Cloud", 14)
    assert (hp(rule(game, **ruling), "Orc", "Bob"), game.up) == (after, ["Bob"])
    assert bool(game.told(LeftToTheGm)) == (ruling["outcome"] == "story")


def test_the_gm_can_rule_a_condition_which_is_named_after_the_spell():
    game = cast(caster(), "Weird Cloud", 14, target="Orc")
    rule(game, outcome="condition", effect="Moderate")
    assert game.conditions("Orc") == {"Weird Cloud": "moderate"}


def test_only_the_gm_rules_and_only_on_a_success():
    assert not cast(caster(), "Weird Cloud", 8).prompt(prompts.SpellOutcome)
    game = cast(caster(), "Weird Cloud", 9)
    asked = game.prompt(prompts.SpellOutcome).id
    game.refuses(ANN, a.RuleSpell(prompt=asked, outcome="damage", target="Orc"), "GM")


@pytest.mark.parametrize(
    ("total", "word", "severity", "until_rest"),
    [
        *[(2, "speech", None, True), (3, "speech", None, True)],
        *[(4, "glow", None, False), (5, "glow", None, False)],
        *[(6, "weather", None, True), (7, "weather", None, True)],
        *[(10, "magic", "mild", False), (12, "animal", None, True), (15, "mind", None, True)],
        *[(16, "grasp", None, True), (17, "stone", "moderate", True)],
        *[(19, "blind", "severe", True)],
        *[(22, "quake", "moderate", False), (23, "quake", "moderate", False)],
    ],
)
def test_what_a_mishap_leaves_on_the_caster_is_applied_at_once(total, word, severity, until_rest):
    game = mishap(total)
    ((name, found),) = game.conditions("Ann").items()
    assert (word in name.lower(), found, holders(game, name)) == (True, severity, ["Ann"])
    assert bool(held(game.do(GM, a.End()), "Ann")) == until_rest
    assert held(game.do(GM, a.Rest()), "Ann") == []


@pytest.mark.parametrize(
    ("total", "word"),
    [
        *[(8, "fire"), (9, "fire"), (11, "beacon"), (13, "wrong target"), (14, "too weak")],
        *[(20, "reversed"), (21, "breaks"), (24, "a year"), (25, "horror")],
        *[(26, "Reality"), (27, "Reality")],
    ],
)
def test_the_other_mishaps_of_a_failed_spell_are_only_told(total, word):
    game = mishap(total)
    assert word in game.one(MishapStruck).text
    assert (hp(game, "Ann", "Orc"), held(game, "Ann")) == ([11, 30], [])
    assert [type(prompt) for prompt in game.table.prompts] == [prompts.Turn]


@pytest.mark.parametrize(("total", "severity"), [(10, "mild"), (15, None), (22, "moderate")])
def test_the_gm_says_who_else_a_mishap_catches(total, severity):
    game = catch(mishap(total), "Bob")
    assert list(game.conditions("Bob").values()) == [severity]
    assert (held(game, "Orc"), game.prompt(prompts.MishapCaught)) == ([], None)


def test_a_blast_deals_eight_to_the_caster_and_the_close_and_four_to_the_near():
    game = mishap(18)
    assert hp(game, "Ann", "Bob", "Orc") == [3, 11, 30]
    assert hp(catch(catch(game, "Bob", question=1), "Orc"), "Ann", "Bob", "Orc") == [3, 7, 22]


def test_a_blast_that_fells_the_caster_still_catches_others():
    game = cast(caster().hp("Ann", -3), "Bolt", 1, 11, 20)
    assert (game["Ann"].status, catch(game, "Orc")["Orc"].hp) == ("uncertain", 22)


def test_a_mishap_skips_hidden_enemies_and_may_catch_nobody():
    game = mishap(18, caster().add("Spy", hidden=True))
    asked = game.prompt(prompts.MishapCaught).id
    game.refuses(GM, a.CatchInMishap(prompt=asked, target="Spy"), "Choose from Bob or Orc")
    game.refuses(ANN, a.CatchInMishap(prompt=asked, target="Orc"), "GM")
    assert hp(catch(game, ""), "Bob", "Orc", "Spy") == [11, 30, 30]
    assert not game.prompt(prompts.MishapCaught)


@pytest.mark.parametrize("total", range(6, 26))
def test_a_spell_that_succeeds_works_despite_any_mishap_but_13_14_and_20(total):
    game = cast(caster(), "Bolt", 13, total - 5, defile="near")
    left_to_the_gm = total in (13, 14, 20)
    assert game["Orc"].hp == (30 if left_to_the_gm else 25)
    assert bool(game.prompt(prompts.SpellOutcome)) == left_to_the_gm


def test_the_gm_can_turn_a_garbled_spell_on_an_ally():
    game = cast(caster(), "Bolt", 13, 13 - 5, defile="near")
    assert hp(rule(game, outcome="damage", target="Bob", amount=4), "Bob", "Orc") == [7, 30]
