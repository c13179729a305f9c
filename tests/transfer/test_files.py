"""Importing and exporting characters and bestiaries."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry, enemies, ready_mades
from bot.transfer import export, read_file

seeded = settings(derandomize=True, deadline=None, database=None)

GOBLIN, ORK = "Level 1; short sword +1; chainmail +1", "Level 2; HP 14; zweihänder"
CLEAN = f"Goblin: {GOBLIN}\nÉowyn’s Ork: {ORK}\n"
EXPECTED = [
    Entry(name, RULESETS["froth"].read(stats, enemy=True).sheet)
    for name, stats in [("Goblin", GOBLIN), ("Éowyn’s Ork", ORK)]
]


def load(content, ruleset="froth", enemy=True):
    data = content if isinstance(content, bytes) else content.encode()
    return read_file(data, ruleset, enemy=enemy)


def refusal(content, ruleset="froth", enemy=True):
    with pytest.raises(Refusal) as caught:
        load(content, ruleset, enemy)
    assert len(str(caught.value)) < 1500
    return str(caught.value)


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
    for entry, stats in zip(EXPECTED, [GOBLIN, ORK], strict=True):
        lines = stats.replace("; ", "\n")
        content += layout.format(
            name=entry.name,
            stats=stats,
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
    assert "Did you mean falchion" in said or "zzz”" in said


def test_each_unreadable_part_of_an_entry_has_its_own_line():
    said = refusal("Ork\nLevel 2; buckler\nHP 0")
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
        ("Nanoc: MWP 6, DGE 4", "Double Trouble"),
        ("".join(f"Rat {n}: HP 0\n" for n in range(200)), "more."),
        ("".join(f"Rat {n}: HP 1\n" for n in range(501)), "more than 500"),
        (b"x" * (limits.IMPORT_BYTES + 1), "1 MiB"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)), "not text"),
        ("Éowyn’s: HP 1\n".encode() + b"\xe9: HP 1", "encoding"),
        (archive(version=2), "newer version"),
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
            party[names.key(name)] = Entry(names.clean(name), sheet)
    entries = list(party.values())
    assert load(export(entries, enemy=False), enemy=False) == entries


PIECES = ["Rat", "HP 3", "dagger", "Name", "+1", ": ", "\n", "\n\n", "# ", "**", "- ", "|", "{"]


@seeded
@given(st.binary() | st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_file_gives_entries_or_a_refusal(content):
    for ruleset in RULESETS:
        with suppress(Refusal):
            assert load(content, ruleset)
