"""Headers in other words, columns that depend on the game, and notes on encodings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.refusal import Refusal
from bot.transfer import read_with_note
from bot.transfer.decoding import text_and_note
from bot.transfer.table import is_table
from tests.transfer.loading import entry, load, refusal


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Beast,HP\nHob,8", "I see “Beast” and “HP”"),
        ("Foes\n\nNom;PV\nHob;8", "line 3 has no Name column: I see “Nom” and “PV”"),
        ("| Nom | PV |\n|--|--|\n| Hob | 8 |", "I see “Nom” and “PV”"),
        ("Beast, Weapon, Armor\nHob, mace, leather", "I see “Beast”, “Weapon” and “Armor”"),
        ("Nom,Arme\nHob,mace", "I see “Nom” and “Arme”"),
        ("Имя\tУровень\tОЗ\nОрк\t2\t", "I see “Имя”, “Уровень” and “ОЗ”"),
        ("Monster,PV\nHob,8", "don't know the column “PV”"),
        ("Name,Armor\nHob,14", "looks like an armor class"),
    ],
)
def test_a_refusal_names_the_columns(content, said):
    assert said in refusal(content)


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("Grub, the Vile\nmace, leather\nHP 3", ["Grub, the Vile"]),
        ("Rat\tdagger\nOgre\tmace", ["Rat", "Ogre"]),
        ("Foes,Dungeon\nName,HP\nRat,2", ["Rat"]),
        ("Beast,Stats\nHob,HP 8", ["Hob"]),
    ],
)
def test_a_line_with_a_separator_is_not_always_a_header(content, found):
    assert [it.name for it in load(content)] == found


@pytest.mark.parametrize(
    "stats",
    [
        "HP 8, Level 2",
        "Level, HP 3",
        "long swrod, dagger\nrope, torch",
        "Weapon\tmace\nHP\t8",
        "Urumi,Katar\nrope,torch",
    ],
)
def test_a_stat_line_is_no_table(stats):
    assert not is_table(stats, "froth", enemy=True)


@pytest.mark.parametrize(
    ("ruleset", "table", "stats"),
    [
        ("froth", "Name,Defense\nHob,2.0", "armor (+2) defense"),
        ("froth", "Name,HP,Armor\nHob,3,0", "HP 3"),
        ("dt", "Name,Armor\nHob,2", "AC 2"),
        ("froth", "Name,Spells\nHob,Hex, spell Veil", "spell Hex; spell Veil"),
        ("froth", "Name,Spell 1,Spell 2\nHob,Hex,Mend (heal 3)", "spell Hex; spell Mend (heal 3)"),
        ("froth", "Name,Spells\nHob,Zap (damage 3)", "spell Zap (enemy, damage 3)"),
        ("dt", "Name,Spells\nHob,Firebolt", "Firebolt"),
    ],
)
def test_armor_and_spells_mean_what_they_do_in_the_game(ruleset, table, stats):
    assert load(table, ruleset, enemy=False) == [entry("Hob", stats, ruleset, enemy=False)]


@pytest.mark.parametrize(
    ("encoding", "called"),
    [("utf-8", ""), ("utf-8-sig", ""), ("utf-16-be", "UTF-16"), ("cp1252", "Windows-1252")],
)
def test_only_a_file_that_is_not_utf8_has_a_note(encoding, called):
    data = "Name,HP\nÉowyn’s Ork,8\n".encode(encoding)
    entries, note = read_with_note(data, "froth", enemy=True)
    assert entries == [entry("Éowyn’s Ork", "HP 8")]
    assert f"as {called}." in note if called else not note


def test_a_refusal_says_how_the_file_was_read_too():
    assert "as Windows-1252" in refusal("Имя,ОЗ\nГоблин,8\nКрыса,2\n".encode("cp1251"))


@pytest.mark.parametrize("names", [("Гоблин", "Орк"), ("Żółć", "Крыса"), ("غول", "Κύκλωπας")])
def test_a_short_utf8_file_in_any_script_is_read_as_utf8(names):
    data = "".join(f"{name}: HP 8\n" for name in names).encode()
    assert read_with_note(data, "froth", enemy=True) == ([entry(n, "HP 8") for n in names], "")


@given(st.text(st.characters(exclude_categories=["Cc", "Cf", "Cs"])))
def test_valid_utf8_is_always_read_as_utf8(name):
    text = f"Name,HP\n{name},8"
    assert text_and_note(text.encode()) == (text, "")


def test_a_file_that_is_only_partly_utf8_is_refused():
    with pytest.raises(Refusal, match="two encodings"):
        text_and_note("Éowyn: HP 1\n".encode() + b"Zo\xeb: HP 1")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Rat", "ascii"), ("Zoë", "cp1252"), ("Крыса", "utf-16-le")]
)
def test_terminal_colors_and_ctrl_z_do_not_make_a_file_binary(name, encoding):
    assert load(f"\x1b[32m{name}: HP 8\x1b[0m\r\n\x1a".encode(encoding)) == [entry(name, "HP 8")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("control", "\x00\x01\x08\x0e\x19\x1b\x7f")
def test_one_control_character_in_a_long_file_is_refused(control, encoding):
    lines = [f"Zoë {number}: HP 2" for number in range(26)] + [f"Orc: HP 3{control}1"]
    with pytest.raises(Refusal, match="not text"):
        text_and_note("\n".join(lines).encode(encoding))


def test_the_hp_that_an_item_heals_starts_no_new_entry():
    data = b"Vex\nLevel 1 - HP 12\nMedkit: heals 5 HP. 3 uses.\n"
    ((vex,), _) = read_with_note(data, "froth", enemy=False)
    assert (vex.sheet.max_hp, [it.name for it in vex.sheet.abilities]) == (12, ["medkit"])


@pytest.mark.parametrize("empty_row", [";;", ",,"])
def test_a_spreadsheets_empty_row_does_not_make_a_title_an_enemy(empty_row):
    assert load(f"Foes{empty_row}\n{empty_row}\nRat: HP 2") == [entry("Rat", "HP 2")]
