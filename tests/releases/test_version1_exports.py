"""A version 1 export imports as the sheet that wrote it, whatever the grammar has learnt since."""

import gzip
import json
from pathlib import Path

import msgspec
import pytest

from bot.rulesets import RULESETS, AnySheet
from bot.transfer import read_file

# Written by the release itself: see make_version1.py.
KEPT = json.loads(
    gzip.decompress((Path(__file__).parent / "exports/version1.json.gz").read_bytes())
)


def imported(ruleset, line, enemy=True):
    row = {"name": "Bog Minion", "ruleset": ruleset, "stats": line}
    file = {"version": 1, "kind": "bestiary" if enemy else "characters", "entries": [row]}
    (entry,) = read_file(json.dumps(file).encode(), "froth", enemy=enemy)
    return entry.sheet


def test_each_kept_line_gives_the_sheet_that_wrote_it():
    assert len(KEPT) > 300
    for enemy, line, sheet in KEPT:
        assert imported(sheet["ruleset"], line, enemy) == msgspec.convert(sheet, AnySheet), line


def test_names_that_the_games_have_since_listed_stay_as_they_were():
    sheet = imported("froth", "Level 1; Katana Base DMG 2; Carbine Base DMG 3; sword (+1) attack")
    assert [(w.name, w.ranged) for w in sheet.weapons] == [("Katana", False), ("Carbine", False)]
    assert [(t.name, t.use, t.reach) for t in sheet.traits] == [("sword", "attack", None)]
    assert (sheet.tier, sheet.unsure) == (None, ())


@pytest.mark.parametrize(
    ("ruleset", "line"),
    [
        ("froth", "lvl 2, 14 hp, long sword +1"),
        ("froth", "bow Base DMG 4"),
        ("froth", "two daggers Base DMG 2"),
        ("froth", "long sword (+1) attack"),
        ("froth", "Masterwork Urumi Base DMG 3"),
        ("froth", "Level 2; urumi"),
        ("dt", "HP 8 damage 3"),
        ("dt", "ranged damage 3; heavy AC 3"),
        ("dt", "dagger damage 5; plate AC 9"),
        ("dt", "Firebolt KNW damage 6"),
    ],
)
def test_a_hand_edited_line_is_read_as_if_typed(ruleset, line):
    assert imported(ruleset, line) == RULESETS[ruleset].amend(None, line, enemy=True).sheet
