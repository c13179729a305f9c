"""Lines that are run together, gear that is described in sentences, and corrections."""

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS, edits
from tests.rulesets.test_meaning import amend, written

MEDKIT = "medkit (ally, heal 5, or cures a wound, {} uses)"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Stun Rod: one-handed, quiet, Base DMG 1", "Stun Rod Base DMG 1"),
        ("Katana: two-handed. +1 to hit. Very sharp.", "katana (+1); two-handed"),
        ("Prod: Base DMG 3 at close range. Loud.", "Prod Base DMG 3 (unsure)"),
        ("Prod: Base DMG 1. +2 for defense.", 'Prod Base DMG 1; "Prod (defense)" (+2) defense'),
        (
            "Prod: Base DMG 1. Holds 6 charges. Pads: +2 climbing.",
            'Prod Base DMG 1; "Pads (climbing)" (+2) picked',
        ),
        (
            "Shell: gives +3 for defensive actions and -1 for running.",
            'Shell (+3) defense; "Shell (running)" (-1) picked',
        ),
        ("Visor +1 to shooting", '"Visor (shooting)" (+1) on ranged attacks (unsure)'),
        ("Vest: +2 defense. Level 2. dagger.", "Level 2; dagger; Vest (+2) defense"),
        ("Urumi: Base DMG 2, lucky coin", "Urumi Base DMG 2; item lucky coin (unsure)"),
        ("Stim: +2 for attacks. 3 rounds. 1 use.", "Stim (ally, +2 attack, 3 rounds, 1 use)"),
        ("Frag: Base DMG 4. All enemies. 1 use.", "Frag Base DMG 4 (all enemies, 1 use)"),
        ("Medkit (2 uses)", MEDKIT.format(2)),
        ("Masterwork Medkit", f"medkit (+3) picked; {MEDKIT.format(3)}"),
        ("Expert Shield Maker", "Shield Maker (+3) defense (unsure)"),
        ("sword - leather +1", "sword; leather (+1) defense"),
        ("Level 2/HP 14/sword/lucky coin", "Level 2; HP 14; sword; item lucky coin (unsure)"),
        ("sword +1 leather +1 hp 14", "HP 14; sword (+1); leather (+1) defense"),
        ("14 heart points - 2 daggers - dual wield", "HP 14; dagger; dagger; dual wield"),
    ],
)
def test_a_line_is_read_as_it_was_meant(typed, meant):
    sheet = amend("froth", typed)
    assert written(sheet) == meant
    RULESETS["froth"].validate(sheet, enemy=False)


@pytest.mark.parametrize(
    ("ruleset", "typed", "said"),
    [
        ("froth", "Horse - HP 12", "If “Horse” is the name"),
        ("froth", "Ork: Level 2. HP 12.", "If “Ork” is the name"),
        ("froth", "Claws: damage 1d6", "“damage 1d6” is unclear"),
        ("froth", "Fang Base DMG 2 poison", "“poison” is out of place"),
        ("dt", "leather +1", "“leather AC 2”"),
    ],
)
def test_what_is_unclear_is_refused(ruleset, typed, said):
    with pytest.raises(Refusal, match=said):
        amend(ruleset, typed)


@pytest.mark.parametrize(
    ("ruleset", "before", "add", "after"),
    [
        ("froth", "Quick +1 defense", "Quick instinct", "Quick (+1) instinct"),
        ("froth", "Urumi Base DMG 2 ranged", "Masterwork Urumi", "Urumi (+3) Base DMG 2 ranged"),
        (
            "froth",
            "Urumi damage 2",
            "Urumi Expert",
            "Urumi Base DMG 2; Urumi (+3) on melee attacks",
        ),
        ("froth", "Masterwork Urumi", "Urumi damage 2", "Urumi (+3) Base DMG 2"),
        ("froth", "2 daggers; dual wield", "dagger +1", "dagger (+1); dagger (+1); dual wield"),
        ("froth", "Potion (heal 5, 3 uses)", "Potion (heal 8)", "Potion (ally, heal 8, 3 uses)"),
        (
            "froth",
            "spell Ward (+1 defense, free)",
            "Ward +2",
            "spell Ward (ally, +2 defense, free)",
        ),
        ("froth", "Pads: +2 for climbing", "Pads +3", '"Pads (climbing)" (+3) picked'),
        ("froth", "shield", "shield +3", "shield (+3) defense"),
        ("froth", "sword +1", "sword", "sword"),
        ("dt", "Chakram ST 6 ranged light", "Chakram ST 7", "Chakram ST 7 ranged light"),
        ("dt", "chain mail", "AC 5", '"chain mail" AC 5 heavy'),
    ],
)
def test_a_correction_changes_only_what_it_gives(ruleset, before, add, after):
    made = edits.apply(amend(ruleset, before), edits.Edit(add=add), enemy=False)
    assert written(made.sheet) == after


def test_armors_that_were_said_to_add_up_are_not_asked_about_again():
    sheet, rules = amend("froth", "leather +1; fur +3"), RULESETS["froth"]
    (doubt,) = rules.doubts(sheet, enemy=False)
    settle = edits.Edit(settle=edits.token(doubt.choices[-1].value))
    both = edits.apply(sheet, settle, enemy=False).sheet
    assert written(both) == "leather (+1) defense; fur (+3) defense"
    assert rules.read(rules.write(both), enemy=False).sheet == both


def test_a_nameless_attack_beside_a_listed_weapon_reads_back_as_two():
    rules = RULESETS["dt"]
    sheet = rules.amend(rules.read("HP 8; damage 5", enemy=True).sheet, "dagger", enemy=True).sheet
    assert [weapon.damage for weapon in sheet.weapons] == [5, 4]
    assert rules.read(rules.write(sheet), enemy=True).sheet == sheet
