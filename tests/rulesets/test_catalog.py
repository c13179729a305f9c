"""The built-in enemies and ready-made characters."""

import pytest

from bot import names
from bot.rulesets import RULESETS
from bot.rulesets.catalog import enemies, ready_mades


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_each_game_has_enemies_from_a_rat_to_a_dragon(ruleset):
    assert len(enemies(ruleset)) >= 12
    words = {word for entry in enemies(ruleset) for word in entry.name.split()}
    assert {"Rat", "Goblin", "Wolf", "Ork", "Troll", "Dragon"} <= words


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_ready_mades_are_new_characters(ruleset):
    assert len(ready_mades(ruleset)) >= 4
    assert {entry.sheet.max_hp for entry in ready_mades(ruleset)} == {11}


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("entries_of", [enemies, ready_mades])
def test_entries_have_distinct_names_and_short_notes(entries_of, ruleset):
    entries = entries_of(ruleset)
    assert len({names.key(entry.name) for entry in entries}) == len(entries)
    assert all(0 < len(entry.note) <= 50 for entry in entries)


@pytest.mark.parametrize(
    ("name", "level", "hp", "weapon", "traits"),
    [
        ("Goblin", 1, 11, ("short sword", 2), [("chainmail", 1, "defense")]),
        ("Goblin Minion", 1, 1, ("short sword", 2), []),
        ("Ork", 2, 12, ("falchion", 3), [("melee expert", 3, "attack"), ("leather", 1, "defense")]),
        ("Troll Nemesis", 1, 22, ("big club", 3), [("thick skin", 1, "defense")]),
    ],
)
def test_froths_samples_are_as_the_game_prints_them(name, level, hp, weapon, traits):
    sheet = names.find(name, enemies("froth"), what="enemy").sheet
    assert (sheet.level, sheet.max_hp) == (level, hp)
    assert [(w.name, w.damage, w.bonus) for w in sheet.weapons] == [(*weapon, 1)]
    assert [(t.name, t.bonus, t.use) for t in sheet.traits] == traits
