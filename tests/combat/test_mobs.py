"""What a mob is called."""

import pytest

from bot.combat import mobs

_PAIRS = (
    "Goblin>Goblins;Wolf>Wolves;Harpy>Harpies;Lich>Liches;Man-at-arms>Men-at-arms;"
    "Swarm of Rats>Swarms of Rats;Lizardman>Lizardmen;Skeleton Archer>Skeleton Archers;"
    "Undead>Undead;Rats>Rats;Lizardmen>Lizardmen;ゴブリン>ゴブリン;Гоблин>Гоблин;R2>R2;🐀>🐀;"
    "Troll Nemesis>Troll Nemeses;Wraith>Wraiths;Zombie>Zombies;Human>Humans;Shaman>Shamans;"
    "Dwarf>Dwarves;Thief>Thieves;Chief>Chiefs;Monkey>Monkeys;Boss>Bosses;Fox>Foxes;Ox>Oxen;"
    "Mouse>Mice;Succubus>Succubi;Octopus>Octopuses;Cyclops>Cyclopes;Merfolk>Merfolk;ORK>ORKS;"
    "Matriarch>Matriarchs;Goblin (elite)>Goblins (elite);Guard B>Guard B;Drowned>Drowned;"
    "Salt and Pepper>Salt and Peppers;Will-o'-wisp>Will-o'-wisps;Steed>Steeds;Child>Children"
)
PLURALS = dict(pair.split(">") for pair in _PAIRS.split(";"))


@pytest.mark.parametrize(("kind", "several"), PLURALS.items())
def test_plural(kind, several):
    assert mobs.plural(kind) == several


@pytest.mark.parametrize(
    ("names", "phrase"),
    [
        ("", ""),
        ("Goblin 2", "Goblin 2"),
        ("Ork,Goblin 1,Goblin 2,Goblin 3", "Ork and Goblins 1-3"),
        ("Goblin 5,Goblin 1,Goblin 3", "Goblins 1, 3 and 5"),
        ("Wolf 1,Ork,Wolf 2,Wolf 4,Rat 7", "Wolves 1-2 and 4, Ork and Rat 7"),
        ("Goblin,Goblin 2,Goblin 2", "Goblin and Goblin 2"),
    ],
)
def test_listed(names, phrase):
    assert mobs.listed(filter(None, names.split(","))) == phrase


@pytest.mark.parametrize("imported", ["3 goblins, hidden ork", "2 wolves and an ork", "rat x3"])
def test_an_encounter_in_someones_own_words_is_shown_as_it_is(imported):
    assert mobs.in_encounter(imported) == imported
