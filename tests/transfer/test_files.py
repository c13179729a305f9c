"""Importing and exporting characters and bestiaries."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import limits, names
from bot.combat.management import sheets
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry, enemies, ready_mades
from bot.transfer import export, other_formats
from tests.transfer.loading import entry, load, refusal

seeded = settings(derandomize=True, deadline=None, database=None)

GOBLIN, ORK = "Level 1; short sword +1; chainmail +1", "Level 2; HP 14; zweihänder"
CLEAN = f"Goblin: {GOBLIN}\nÉowyn’s Ork: {ORK}\n"
EXPECTED = [
    Entry(name, RULESETS["froth"].read(stats, enemy=True).sheet)
    for name, stats in [("Goblin", GOBLIN), ("Éowyn’s Ork", ORK)]
]


def archive(**changes):
    return json.dumps(json.loads(export(EXPECTED, enemy=True)) | changes)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_imports_the_same_however_it_was_saved(encoding, newline):
    for content in (CLEAN, export(EXPECTED, enemy=True).decode()):
        assert load(content.replace("\n", newline).encode(encoding)) == EXPECTED


def test_what_copying_leaves_around_a_file_is_ignored():
    assert load(f"```json\n// my monsters\n{archive()}\n```") == EXPECTED
    assert load(f"```\n\x1b[32m{CLEAN}\x1b[0m```") == EXPECTED


@pytest.mark.parametrize(
    "title",
    [
        "",
        "// Campaign: Lost Mine\nFoes\nSaved 2024-05-01 12:30\n\n",
        "# Level 1 foes\n",
        "Foes\n====\n",
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "{name}: {stats}\n",
        "\n\n  {name} : {stats}  \n",
        "- {name} – {stats}\n",
        "* **{name}:** {stats}\n",
        "1. **{name}**: {stats}\n",
        "•\t{name}\t{stats}\n",
        "| {name} | {stats} |\n|---|---|\n",
        "{name}; {stats}\n",
        "{name} ({stats})\n",
        "**{name}** {stats}\n",
        '{name},"{stats}"\n',
        "{name}\t{cells}\n",
        "{name}\n{lines}\n\n",
        "{name}\n{lines}\n",
        "{name}:\n{lines}\n",
        "{name} - {lines}\n\n",
        "## {name}\n\n{bullets}\n\n---\n",
        "**{name}**\n{shouted}\n",
        "Name: {name}\nStats: {stats}\n",
    ],
)
def test_a_file_imports_the_same_however_it_is_laid_out(layout, title):
    content = title
    for expected, stats in zip(EXPECTED, [GOBLIN, ORK], strict=True):
        lines = stats.replace("; ", "\n")
        content += layout.format(
            name=expected.name,
            stats=stats,
            cells=stats.replace("; ", "\t"),
            lines=lines,
            bullets="- " + lines.replace("\n", "\n- "),
            shouted=lines.replace("Level", "LEVEL").replace("sword", "SWORD"),
        )
    assert load(content) == EXPECTED


def test_labelled_lines_belong_to_their_block():
    (wolf,) = load("Wolf\nHP: 8\nBite: damage 3\nArmor: hide", "dt")
    assert (wolf.name, wolf.sheet.weapons[0].name, wolf.sheet.cushion) == ("Wolf", "Bite", 2)


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("Rat\nLevel 0\n\nMaster Thief\nLevel 3", ["Rat", "Master Thief"]),
        ("Dagger: Level 1\nGoblin Minion: Level 1 minion", ["Dagger", "Goblin Minion"]),
        ("Grub, the Vile: HP 3\nGuard 2\nHP 4", ["Grub, the Vile", "Guard 2"]),
        ("Foes\nRat: sap\n## Big ones\nOgre: mace", ["Rat", "Ogre"]),
        ("# Small\n## Rat\nHP 1\n# Big\n## Ogre\nHP 30", ["Rat", "Ogre"]),
        ("Horse\nHP 9\n\nShield\nLevel 2\n\nBattle\nHP 3", ["Horse", "Shield", "Battle"]),
        ("Foes\n\nHorse\nHP 9\n\nKatana\nLevel 2", ["Horse", "Katana"]),
        ("Rat\nHP 1\nHorse\nHP 9", ["Rat", "Horse"]),
        ("Horse, HP 9\nShield - Level 2\nKatana; Level 3", ["Horse", "Shield", "Katana"]),
        ("Rat\nHP 1\nHorse\nbite\nBat: HP 2", ["Rat", "Bat"]),
    ],
)
def test_names_are_told_from_stats_and_titles(content, found):
    assert [entry.name for entry in load(content)] == found


@pytest.mark.parametrize("before", ["", "Foes\n\n", "Foes\n", "Ogre: HP 9\n\n"])
@pytest.mark.parametrize("after", ["\n\nBat: HP 1", "\nBat: HP 1", "\n\n# Bat\nHP 1", ""])
@pytest.mark.parametrize(
    "line", ["Rat: falchoin", "Rat - falchoin", "Rat: zzz", "## Rat: zzz", "Rat\tzzz", "Name: zzz"]
)
def test_a_line_shaped_like_an_entry_is_never_taken_for_a_title(before, line, after):
    said = refusal(before + line + after)
    assert ("Did you mean falchion" if "falchoin" in line else "zzz”") in said


def test_a_line_of_gear_under_a_block_is_that_blocks():
    block = "Cop\nLevel 2\nCarbine: two-handed. Base DMG 3.\nRiot Vest: +2 for defensive actions."
    (cop,) = load(block)
    assert [(t.name, t.bonus, t.use) for t in cop.sheet.traits] == [("Riot Vest", 2, "defense")]
    assert (cop.sheet.weapons[0].name, cop.sheet.grip) == ("Carbine", "two-handed")


def test_an_enemys_tier_is_taken_from_its_name():
    for content in ("Bog Minion\nLevel 1 - HP 1", "Name,HP\nBog Minion,1"):
        assert load(content)[0].sheet.tier == "minion"
        assert load(content, enemy=False)[0].sheet.tier is None


def test_an_unknown_name_among_the_stats_is_asked_about():
    assert load("Ork: Level 2; urumi")[0].sheet.unsure == ("urumi",)


def test_tabs_part_stats_but_not_a_label_from_its_number():
    for content in ("Hob\tLevel 2\tHP 14", "Hob\nLevel\t2\nHP:\t14", "Hob\nLevel 2\tHP 14"):
        assert load(content) == [entry("Hob", "Level 2; HP 14")]


@pytest.mark.parametrize(
    "part",
    [
        "Healing potion (heal 5, 2 uses)",
        "spell Mending Touch (heal 1d6+1)",
        "Fangs Base DMG 1 (gives Poisoned, 2 damage a round)",
        "Troll blood (regains: 2 HP; 1, 2 uses)",
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "Imp: HP 3; {}\nBat: HP 1",
        "Imp\nHP 3\n{}\nBat: HP 1",
        "Imp\nHP 3\ndagger\n{}\n\nBat\nHP 1",
        'Name,Abilities,HP\nImp,"{}",3\nBat,,1',
        "Name,Abilities,HP\nImp,{},3\nBat,,1",
        "Name\tWeapons\tHP\nImp\t{}\t3\nBat\t\t1",
    ],
)
def test_what_is_inside_brackets_reaches_the_game_whole(monkeypatch, layout, part):
    rules, seen = RULESETS["froth"], []
    read, amend = rules.read, rules.amend

    def amending(sheet, line, enemy):
        seen.append(line)
        return amend(sheet, line.replace(part, "sap"), enemy=enemy)

    monkeypatch.setattr(rules, "read", lambda s, enemy: read(s.replace(part, "sap"), enemy=enemy))
    monkeypatch.setattr(rules, "amend", amending)
    assert [found.name for found in load(layout.format(part))] == ["Imp", "Bat"]
    assert part in seen[0]


def zipped(name, content=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        zipped("xl/workbook.xml"),
        zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        zipped("word/document.xml"),
        zipped("foes.txt"),
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
        b"%PDF-1.7",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"RIFF\0\n\0\0WEBP",
        b"GIF89a",
        rb"{\rtf1\ansi Goblin: HP 8}",
        b"\n<!DOCTYPE html>\n<p>Goblin: HP 8",
        "Goblin: HP 8".encode("utf-16")[:-1],
        "Ťork: HP 8".encode("cp1250"),
    ],
    ids=lambda data: ascii(data[:8]),
)
def test_a_file_that_is_not_text_is_refused_with_how_to_save_one(data):
    assert refusal(data) == other_formats.NOT_TEXT


def test_a_file_too_large_to_fetch_is_judged_by_its_name():
    other_formats.refuse_by_name("Foes.CSV")
    with pytest.raises(Refusal, match="not text"):
        other_formats.refuse_by_name("Foes.pdf")


def test_each_unreadable_part_of_an_entry_has_its_own_line():
    said = refusal("Ork\nLevel 2; long swrod\nHP 0")
    assert [line.split(":")[0] for line in said.splitlines()[1:]] == ["Line 2", "Line 3"]


def test_every_problem_is_listed_by_line():
    said = refusal("Rat: HP 0\nBat: HP 2\n\nOrk\nLevel 2\nlong swrod +1 +2\n\nBAT: HP 3")
    assert [line.split(":")[0] for line in said.splitlines()[1:]] == ["Line 1", "Line 6", "Line 8"]
    assert "also at line 2" in said


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "no entries"),
        ("Level 1; dagger", "has no name"),
        ("Rat: HP 1\n\nOgre\n\nBat: HP 1", "Line 3: “Ogre” has no stats"),
        ("Rat: long swrod\nBat: HP 1", "Line 1"),
        ("Rat: long swrod; dagger\n\nBat: HP 1", "Did you mean long sword"),
        ("Campaign: Lost Mine\n\nBat: HP 1", "// if it is a title"),
        ("Rat: ???\n\nBat: HP 1", "Line 1"),
        ("Rat\nfalchoin\n\nBat: HP 1", "Line 2: “falchoin”"),
        ("Rat - dagger\nBat - HP 1", "Line 1"),
        ("Ork\nLevel 2\nlong swrod\ndagger", "Line 3"),
        ("Goblin\nSmall humanoid\nHP 8", "Line 1"),
        ("Rat: HP 1\nBite: Base DMG 1", "could be a new entry"),
        ("Foes\nRat: Base DMG 1\nBat: Base DMG 1", "could be a new entry"),
        ("Foes\n\nMaster Thief\nLevel 3", "could be a new entry"),
        ("Rat\nHP 1\n\nMaster Thief\ndagger", "could be a new entry"),
        ("Rat\nHP 1\nHorse\nLevel 3", "could be a new entry"),
        ("Cop\nLevel 2\nRiot Vest: +1d4 against bullets", "could be a new entry"),
        ("Cop\nLevel 2\n\nRiot Vest: +2 for defensive actions.", "could be a new entry"),
        ("Cop: Level 2\n\nRiot Vest: +2 for defensive actions.", "could be a new entry"),
        ("Party: HP 3", "means a whole side"),
        ("Name,HP\nENEMIES,3", "means a whole side"),
        (archive(entries=[{"name": "party", "ruleset": "dt", "stats": ""}]), "a whole side"),
        ("Nanoc: MWP 6, DGE 4", "Double Trouble"),
        ("".join(f"Rat {n}: HP 0\n" for n in range(200)), "more."),
        ("".join(f"Rat {n}: HP 1\n" for n in range(501)), "more than 500"),
        (b"x" * (limits.IMPORT_BYTES + 1), "1 MiB"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)), "not text"),
        (archive(version=3), "newer version"),
        (archive(kind="characters"), "/character import"),
        (archive(entries=[{"name": "Rat"}]), "Entry 1"),
        (archive(entries=[{"name": "Rat", "ruleset": "5e", "stats": ""}]), "froth or dt"),
        (archive()[:-9], "broken at line 1"),
        ('{"version": 1, "version": 1}', "twice"),
        ('{"monsters": []}', "not a Deathcup export"),
        ("[" * 100_000, "not a Deathcup export"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_refusal_names_the_cause(content, said):
    assert said in refusal(content)


def test_the_limits_themselves_are_allowed():
    assert len(load("".join(f"Rat {n}: HP 1\n" for n in range(500)))) == 500
    party = "".join(f"Hero {n}: Level 1\n" for n in range(50))
    assert len(load(party, enemy=False)) == 50
    assert "more than 50 characters" in refusal(party + "Extra: Level 1", enemy=False)


def test_an_export_keeps_each_entrys_ruleset():
    both = [Entry(entry.name, entry.sheet) for game in RULESETS for entry in enemies(game)]
    assert load(export(both, enemy=True)) == both


@seeded
@given(
    st.lists(st.text(max_size=20), max_size=4),
    st.sampled_from([entry.sheet for game in RULESETS for entry in ready_mades(game)]),
)
def test_an_export_imports_back_equal(typed, sheet):
    party = {"hero": Entry("Hero", sheet)}
    for name in typed:
        with suppress(Refusal):
            party[names.key(name)] = Entry(sheets.name(name), sheet)
    entries = list(party.values())
    assert load(export(entries, enemy=False), enemy=False) == entries


PIECES = ["Rat", "HP 3", "dagger", "Name", "+1", ": ", "\n", "\n\n", "# ", "**", "- ", "|", "{"]
PIECES += ["Name,HP,Weapon,Damage,Armor,AC,Sheet\n", ",", ",", "\t", "3", '"', "(", ")", "Horse"]


@seeded
@given(st.binary() | st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_file_gives_entries_or_a_refusal(content):
    for ruleset in RULESETS:
        with suppress(Refusal):
            assert load(content, ruleset)
