"""A line is read as it was meant, or asked about. Nothing in it is lost in silence."""

import re
from collections import Counter

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS, edits
from bot.rulesets.statlines.tokenizer import Vocabulary, plain
from tests.lengths import long


def amend(ruleset, line, enemy=False):
    return RULESETS[ruleset].amend(None, line, enemy=enemy).sheet


def written(sheet):
    """Without the ranks that are 1."""
    parts = RULESETS[sheet.ruleset].parts(sheet)
    return "; ".join(p.text for p in parts if not re.fullmatch(r"[A-Z]{3} 1|Level 1", p.text))


@pytest.mark.parametrize(
    ("ruleset", "typed", "meant"),
    [
        (
            "froth",
            "Level 2, 14 hp, sword +1, shield +1",
            "Level 2; HP 14; sword (+1); shield (+1) defense",
        ),
        ("froth", "Masterwork Urumi (+3)", "Urumi (+3) picked (unsure)"),
        ("froth", "Flaming sword +3", "Flaming sword (+3) on melee attacks (unsure)"),
        (
            "froth",
            "Carbine: two-handed. Base DMG 3.",
            '"Carbine" Base DMG 3 ranged (unsure); two-handed',
        ),
        (
            "froth",
            "Level 2. HP 9. mace. Brave +1 instinct.",
            "Level 2; HP 9; mace; Brave (+1) instinct",
        ),
        ("froth", "St. Elmo's ward +1 defense", '"St. Elmo\'s ward" (+1) defense'),
        ("froth", "Riot Vest: +2 for defensive actions.", "Riot Vest (+2) defense"),
        ("froth", "Rope; 2 oil flasks", "rope; oil flask x2"),
        ("froth", "item Box 2", 'item "Box 2"'),
        (
            "froth",
            "20 arrows; 50 ft chain",
            'item "arrows" x20 (unsure); item "50 ft chain" (unsure)',
        ),
        (
            "froth",
            "item Lucky Coin x3; Item Lore (+1) picked",
            '"Item Lore" (+1) picked; item Lucky Coin x3',
        ),
        ("froth", "long sword (3)", "long sword"),
        ("froth", "dagger (2)", "dagger; dagger"),
        ("froth", "sword +1 and shield +1; Spells: none", "sword (+1); shield (+1) defense"),
        ("dt", "Archer, longbow & leather", "profession Archer; longbow; leather"),
        ("dt", "RWP 6; longbow", "RWP 6; longbow"),
        ("dt", "ranged 6; Composite bow ST 7", 'RWP 6; "Composite bow" ST 7 ranged (unsure)'),
        ("dt", "long sword (8)", "long sword"),
        ("dt", "bastard sword; spear two-handed", "bastard sword; spear"),
        ("dt", "Archery Expert; profession archer", "profession Archer; Archery Expert"),
        ("dt", "sleight of hand; Two-Fisted; rope", "Two-Fisted; Slight of Hand; rope"),
    ],
)
def test_a_line_is_read_as_it_was_meant(ruleset, typed, meant):
    assert written(amend(ruleset, typed)) == meant


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize(
    "typed", ["HP 3d8+9", "HP 2d8; damage 3", "HP: 22 (3d8+9)", "hp d8", "HP 2.5; damage 3", "HP"]
)
def test_hp_is_a_number(ruleset, typed):
    with pytest.raises(Refusal, match=r"(?i)hp is a number|not dice"):
        amend(ruleset, typed, enemy=True)


def test_a_potion_is_carried_and_asked_about():
    sheet = RULESETS["froth"].read("mystery potion x2", enemy=False).sheet
    (doubt,) = RULESETS["froth"].doubts(sheet, enemy=False)
    assert sheet.items[0].count == 2 and "What does mystery potion do?" in doubt.question


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize(
    "typed",
    ["urumi", "war bow", "buckler", "Bravery", "Brave 3", "Fencing", "glaive", "lucky coin (3)"],
)
def test_advice_in_a_refusal_works_when_followed_to_the_letter(ruleset, typed):
    with pytest.raises(Refusal) as caught:
        RULESETS[ruleset].read(typed, enemy=False)
    _, *examples = re.findall("“(.*?)”", str(caught.value))
    assert examples
    for example in examples:
        sheet = RULESETS[ruleset].read(example, enemy=False).sheet
        assert names.key(typed.rstrip("( 3)")) in names.key(written(sheet))
        assert sheet.weapons[0].ranged == ("bow" in typed)


@pytest.mark.parametrize(
    ("ruleset", "before", "edit", "after"),
    [
        ("froth", "mace; dagger", {"add": "mace +3"}, "mace (+3); dagger"),
        ("froth", "Level 1", {"add": "mace"}, "mace"),
        ("froth", "mace; dagger", {"remove": "mace", "add": "whip"}, "whip; dagger"),
        ("froth", "chainmail +1", {"add": "plate +3"}, "plate (+3) defense"),
        ("dt", "bow; dagger", {"add": "short bow"}, "dagger; short bow"),
        (
            "froth",
            "Battle Expert; leather +1; shield +1",
            {"add": "Master Battle; fur +3"},
            "Battle (+5) attack; fur (+3) defense; shield (+1) defense",
        ),
        ("froth", "staff", {"add": "staff (+1) defense"}, 'staff; "staff" (+1) defense'),
        ("froth", "mace; dagger", {"add": "dual wield"}, "mace; dagger; dual wield"),
        ("froth", "2 daggers; dual wield", {"remove": "dagger"}, "dagger"),
        ("froth", "HP 30; 2 attacks; mace", {"remove": "hp, attacks"}, "mace"),
        ("froth", "2 attacks", {"add": "2 extra attacks"}, "3 attacks"),
        ("dt", "MWP 6, DGE 4; leather", {"add": "melee 8; plate"}, "DGE 4; MWP 8; plate"),
        ("dt", "Bite ST 3", {"add": "damage 5"}, "Bite ST 5"),
    ],
)
def test_an_edit_changes_only_the_parts_that_it_names(ruleset, before, edit, after):
    made = edits.apply(amend(ruleset, before), edits.Edit(**edit), enemy=False)
    assert written(made.sheet) == after


def test_writing_a_sheet_never_reads_one(monkeypatch):
    sheets = [amend(game, '"HP 3" +1; Claws damage 2; urumi; dagger') for game in RULESETS]
    monkeypatch.delattr(Vocabulary, "split")
    assert all("urumi" in RULESETS[sheet.ruleset].write(sheet) for sheet in sheets)


THINGS = (
    "long sword|Urumi|Masterwork|Expert|Battle|shield|Riot Vest|rope|healing potion|carbine|claws|"
    "leather|Archery Expert|Stunned|Swordmaster|item|unarmed|Éowyn's|Incredible|two|Sneak"
)
TERMS = (
    "+1|(+3)|-2|x2|(8)|Base DMG 2|ST 6|AC 2|HP 9|Level 2|MWP 6|ranged|melee|defense|attack|picked|"
    "two-handed|dual wield|minion|2 attacks|Mild|KNW|heavy|on ranged attacks|(unsure)|.|:"
)
part = st.tuples(
    st.lists(st.sampled_from(THINGS.split("|")), max_size=2),
    st.lists(st.sampled_from(TERMS.split("|")), max_size=2),
).map(lambda halves: " ".join(halves[0] + halves[1]))
# Words whose meaning the reading gives in other words. A number outranks a grade.
SAID_AS = {
    "masterwork": r"[+-]\d",
    "expert": r"[+-]\d",
    "incredible": r"[+-]\d",
    "mild": "all|mild|-1",
    "x2": "2",
    "handed": "hand",
    "two": "2|two",
    "item": "carried|item",
    "melee": "weapon|melee",
    "unarmed": "weapon|unarmed",
    "attack": "weapon|attack",
    "attacks": "weapon|attack",
    "on": "on|weapon",
    "st": "st|damage",
    "mwp": "mwp|weapon",
    "unsure": "",
}
READERS = [("froth", False), ("dt", False), ("dt", True)]


@pytest.mark.parametrize("lines", [150, long(1_500)])
def test_every_accepted_line_is_accounted_for_and_reads_back(lines):
    accepted = Counter()

    @seed(lines)
    @settings(deadline=None, max_examples=lines, database=None)
    @given(st.lists(part, min_size=1, max_size=3), st.sampled_from(["; ", ", ", "\n"]))
    def read(parts, separator):
        line = separator.join(parts)
        for ruleset, enemy in READERS:
            try:
                reading = RULESETS[ruleset].amend(None, line, enemy=enemy)
            except Refusal:
                continue
            accepted[ruleset, enemy] += 1
            assert_accounted_for(RULESETS[ruleset], line, reading, enemy)

    read()
    assert min(accepted[reader] for reader in READERS) > lines / 10


def assert_accounted_for(rules, line, reading, enemy):
    sheet, said = reading.sheet, " ".join(meant for _, meant in reading.parts).lower()
    # A heading with nothing under it says nothing.
    for word in re.findall(r"\w+", re.sub(r"(attack|defense|item) :", "", plain(line).lower())):
        assert word in said or re.search(SAID_AS.get(word, word), said), (word, line, said)
    warned = any("Unarmed" in label for label, _ in rules.summary(sheet, enemy=enemy))
    assert warned == (sheet.weapons[0] == rules.unarmed)
    assert rules.read(rules.write(sheet), enemy=enemy).sheet == sheet
    doubts = rules.doubts(sheet, enemy=enemy)
    assert {doubt.name for doubt in doubts} == set(sheet.unsure)
    for choice in doubts[0].choices[::5] if doubts else ():
        settled = edits.apply(sheet, edits.Edit(settle=edits.token(choice.value)), enemy=enemy)
        assert doubts[0].name not in settled.sheet.unsure
