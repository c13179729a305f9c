"""What is exported, as JSON or CSV, imports back equal."""

import csv
import io
import json
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry, enemies
from bot.rulesets.statlines.tokenizer import Vocabulary
from bot.transfer import export, export_files
from tests.transfer.loading import entry, load, refusal

FORMS = ["json", "csv"]
WOLF = entry("Wolf", "HP 8; Bite damage 3; hide", "dt")


def fullest(ruleset):
    rules, long = RULESETS[ruleset], "x" * (limits.NAME - 3)
    sheet = None
    for count, part in [
        (limits.WEAPONS, '"{}" damage 3 ranged'),
        (limits.TRAITS, '"{}" (+1) instinct'),
        (limits.ITEMS, 'item "{}" x2'),
    ]:
        line = "; ".join(part.format(f"{long}{count + n * 31:03}") for n in range(count))
        sheet = rules.amend(sheet, line, enemy=True).sheet
    assert len(rules.write(sheet)) > limits.STAT_LINE
    return sheet


def again(entries, form):
    return [found for file in export_files(entries, form, enemy=True) for found in load(file)]


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_sheet_imports_back_equal(form):
    entries = [Entry(e.name, e.sheet) for game in RULESETS for e in enemies(game)]
    entries += [Entry("Fullest", fullest(game)) for game in RULESETS]
    entries += [entry("No Minion", "Level 2"), entry("Doubter", "urumi; Brave +1")]
    assert again(entries, form) == entries


@pytest.mark.parametrize("form", FORMS)
def test_a_full_bestiary_is_cut_into_files_that_import_and_nothing_is_parsed(form, monkeypatch):
    sheet = fullest("dt")
    monkeypatch.delattr(Vocabulary, "split")
    files = export_files([Entry(f"Rat {n}", sheet) for n in range(500)], form, enemy=True)
    assert 1 < len(files) <= 10 and max(map(len, files)) <= limits.IMPORT_BYTES
    assert sum(file.count(b"Rat ") for file in files) == 500


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("=+-@';,\"\t /#*|(x1", max_size=8) | st.text(max_size=12))
@example("Name")
@example("Total")
@example("// x")
def test_no_csv_cell_is_a_formula_whatever_the_separator(text):
    with suppress(Refusal):
        text = names.clean(text)
    try:
        entries = [entry(names.clean(text), f'"{text}" (+1) all')]
    except Refusal:
        reject()
    (file,) = export_files(entries, "csv", enemy=True)
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(file.decode("utf-8-sig")), delimiter=delimiter):
            assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row)
    assert load(file) == entries


def changed(change):
    file = json.loads(export([WOLF], enemy=True))
    change(file, file["entries"][0], file["entries"][0]["sheet"])
    return json.dumps(file)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda file, row, sheet: file.update(extra=1), "no field “extra”"),
        (lambda file, row, sheet: row.update(hp=1), "no field “hp”"),
        (lambda file, row, sheet: sheet.update(hp=1), "no field “sheet.hp”"),
        (lambda file, row, sheet: sheet["armor"].update(ac=1), "sheet.armor.ac"),
        (lambda file, row, sheet: sheet["weapons"][0].update(st=1), "sheet.weapons[0].st"),
        (lambda file, row, sheet: sheet.update(max_hp="lots"), "sheet.max_hp"),
        (lambda file, row, sheet: sheet.update(ruleset="froth"), "sheet.ruleset"),
        (lambda file, row, sheet: sheet.update(max_hp=0), "HP must be"),
        (lambda file, row, sheet: sheet.update(weapons=[]), "Entry 1, “Wolf”"),
        (lambda file, row, sheet: sheet.update(ranks=[1]), "Entry 1, “Wolf”"),
        (lambda file, row, sheet: sheet.update(powers=["?"]), "Entry 1, “Wolf”"),
        (lambda file, row, sheet: sheet.update(unsure=["x"] * 20_000), "larger"),
        (lambda file, row, sheet: sheet["weapons"][0].update(name="\ud800"), "Entry 1"),
        (lambda file, row, sheet: sheet["armor"].update(name="*a*"), "“*a*” is empty, or holds"),
        (lambda file, row, sheet: row.update(stats="HP 3"), "both"),
    ],
)
def test_a_sheet_that_comes_as_data_is_checked(change, said):
    assert said in refusal(changed(change))


def test_a_number_may_come_as_other_programs_write_it():
    assert load(changed(lambda file, row, sheet: sheet.update(max_hp=8.0, level="1"))) == [WOLF]


def test_an_entry_may_have_stats_in_place_of_a_sheet():
    row = {"name": "Bog Minion", "ruleset": "froth", "stats": "HP 2"}
    found = load(changed(lambda file, *_: file["entries"].append(row)))
    assert found == [WOLF, entry("Bog Minion", "HP 2; minion")]


@pytest.mark.parametrize("form", FORMS)
def test_accents_that_a_program_wrote_apart_import_as_they_were(form):
    saved = entry("Fée", 'Épée damage 2; Bénédiction (gives Béni, +1, 2 uses); item "Clé"')
    (file,) = export_files([saved], form, enemy=True)
    apart = unicodedata.normalize("NFD", file.decode())
    assert "e\u0301" in apart and load(apart) == [saved]


@pytest.mark.parametrize("form", FORMS)
def test_money_is_counted_on_import_and_an_older_sheets_keeps_its_name(form):
    (typed,) = load("Vel: dagger; 1,000 gold", enemy=False)
    older = entry("Old", 'dagger; item "50 gold" (unsure)', enemy=False)
    assert [(it.name, it.count) for it in typed.sheet.items] == [("gold", 1000)]
    (file,) = export_files([typed, older], form, enemy=False)
    assert load(file, enemy=False) == [typed, older]
