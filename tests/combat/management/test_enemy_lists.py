"""The `enemies:` option."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import limits
from bot.combat.management.enemy_lists import find_enemy, read_list
from bot.refusal import Refusal, Unclear
from bot.rulesets.catalog import Entry, enemies

OWN = ["Salt and Pepper", "Grub, the Vile", "3 Headed Dog", "Unit x2", "Guard 2", "Xorn"]
OWN += ["Man-at-arms", "Harpy", "Dire Mouse", "Succubus", "Lich", "Cyclops"]
ENTRIES = [*enemies("froth"), *(Entry(name, enemies("froth")[0].sheet) for name in OWN)]


@pytest.mark.parametrize(
    ("text", "band"),
    [
        ("3 goblins", {"Goblin": 3}),
        ("goblin x3", {"Goblin": 3}),
        ("3x Goblin", {"Goblin": 3}),
        ("Goblins (×3)", {"Goblin": 3}),
        ("goblin (3)", {"Goblin": 3}),
        ("Three GOBLINS.", {"Goblin": 3}),
        ("2 wolves and an ork", {"Wolf": 2, "Ork": 1}),
        ("rat, wolf, and a dozen rats", {"Rat": 13, "Wolf": 1}),
        ("2 goblin minions + 2 trolls\nogre", {"Goblin Minion": 2, "Troll Nemesis": 2, "Ogre": 1}),
        ("2 troll nemeses", {"Troll Nemesis": 2}),
        ("2 skel", {"Skeleton": 2}),
        ("2 men at arms & 2 harpies", {"Man-at-arms": 2, "Harpy": 2}),
        ("2 dire mice; 2 succubi; 2 liches", {"Dire Mouse": 2, "Succubus": 2, "Lich": 2}),
        ("2 cyclopes, 2 xorns, 2 zombies", {"Cyclops": 2, "Xorn": 2, "Zombie": 2}),
        ("2 salt and pepper and a rat", {"Salt and Pepper": 2, "Rat": 1}),
        ("ork, Grub, the Vile x2", {"Ork": 1, "Grub, the Vile": 2}),
        ("3 headed dog, unit x2, 4 guard 2", {"3 Headed Dog": 1, "Unit x2": 1, "Guard 2": 4}),
        ("2 3 headed dogs", {"3 Headed Dog": 2}),
        ("60 rats", {"Rat": 60}),
        (" , ", {}),
    ],
)
def test_a_list_is_read_as_meant(text, band):
    assert [(entry.name, count) for entry, count in read_list(text, ENTRIES)] == list(band.items())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3 gobblins", "Did you mean Goblin"),
        ("orc", "Did you mean Ork"),
        ("3 orcs", "Did you mean Ork"),
        ("2 wulves", "Did you mean Wolf"),
        ("2 dragons", "Young Dragon or Ancient Dragon"),
        ("giant", "more than one"),
        ("2 gobs", "no enemy called “gobs”. Did you mean Goblin"),
        ("2 skels", "Did you mean Skeleton"),
        ("2 bees", "no enemy called “bees”"),
        ("2 xenos", "no enemy called “xenos”"),
        ("9999999 rats", "from 1 to 60"),
        ("0 rats", "from 1 to 60"),
        ("-2 rats", "from 1 to 60"),
        ("40 rats, 40 wolves", "at most 60"),
    ],
)
def test_it_never_guesses_and_keeps_to_the_limit(text, said):
    with pytest.raises(Refusal, match=said) as caught:
        read_list(text, ENTRIES)
    assert not isinstance(caught.value, Unclear)


def test_one_name_is_found_in_the_plural_or_offered_in_a_picker():
    assert find_enemy("Wolves ", ENTRIES).name == "Wolf"
    with pytest.raises(Unclear) as caught:
        find_enemy("giants", ENTRIES, field="name")
    assert [choice.value for choice in caught.value.choices] == ["Giant Rat", "Giant Spider"]


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.text() | st.lists(st.sampled_from([*"3x-(), ", "rat", "s", " and ", "ſix "])).map("".join)
)
def test_any_text_gives_a_band_or_a_refusal(text):
    with suppress(Refusal):
        assert sum(count for _, count in read_list(text, ENTRIES)) <= limits.COMBATANTS
