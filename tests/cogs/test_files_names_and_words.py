"""Pasted tables, files that are not UTF-8, names that differ by an accent, and help by the game."""

import re

import pytest

from bot.render import guide
from bot.rulesets import RULESETS
from tests.cogs.club import refused

TABLE = "Name\tLevel\tHP\nHob\t1\t8\nNob\t2\t13"
GROUPS = pytest.mark.parametrize("group", ["bestiary", "character"])


def upload(content, encoding="utf-8"):
    return "foes.csv", content.encode(encoding)


async def show(person, group, name):
    option = "name" if group == "bestiary" else "character"
    return (await person.slash(f"{group} show", **{option: name})).private.text


@GROUPS
async def test_an_import_with_no_file_opens_a_box_and_asks_before_it_replaces(ann, group):
    shown = await ann.submit(await ann.slash(f"{group} import"), stats=TABLE)
    assert "**Hob** · 8 HP" in shown.private.text and "**Nob** · 13 HP" in shown.private.text
    await ann.submit(await ann.slash(f"{group} import"), stats="Hob: HP 27")
    assert "27" not in await show(ann, group, "Hob")
    await ann.click("Replace")
    assert "27" in await show(ann, group, "Hob")


async def test_a_refused_paste_comes_back_in_its_box_for_its_game(ann):
    bad = "Name,AC,HP\nHob,6,lots"
    refused(await ann.submit(await ann.slash("bestiary import", ruleset="dt"), stats=bad), "lots")
    again = await ann.click("Edit and try again")
    assert again.form == {"stats": bad}
    shown = await ann.submit(again, stats=bad.replace("lots", "9"))
    assert "**Hob** · 9 HP · Double Trouble" in shown.aside.text


async def test_a_paste_that_fills_the_box_may_have_been_cut(ann):
    cut = "".join(f"Rat {n}: HP 12\n" for n in range(400))[:4000]
    refused(await ann.submit(await ann.slash("bestiary import"), stats=cut), "cut off")


@pytest.mark.parametrize(
    ("command", "said"), [("bestiary save", "2 enemies"), ("join", "2 characters")]
)
@pytest.mark.parametrize("between", ["\t", ",", " | "])
async def test_a_table_in_the_form_for_one_sheet_leads_to_the_box(ann, command, said, between):
    table = TABLE.replace("\t", between)
    form = await ann.slash(command)
    if command == "join":
        form = await ann.click("Make my own")
    refused(await ann.submit(form, name="Foes", stats=table), "a table")
    box = await ann.click("Import it as a table")
    assert box.form == {"stats": table}
    assert f"Imported {said}" in (await ann.submit(box)).private.text


async def test_a_table_run_into_one_line_is_pasted_again(ann):
    refused(await ann.slash("bestiary save", name="Foes", stats="Name,Level,HP Hob,1,8"), "a table")
    assert (await ann.click("Import it as a table")).form == {"stats": ""}


async def test_a_header_with_no_name_column_is_told_what_it_has_and_needs(ann):
    shown = await ann.slash("bestiary import", file=upload("Nom;Niveau;PV\nHob;1;8"))
    refused(shown, "“Nom”, “Niveau” and “PV”", "headed Name", "Level, HP")


@GROUPS
@pytest.mark.parametrize(
    ("rows", "encoding"), [("Гоблин,8\nКрыса,2", "cp1251"), ("Řezník,8", "cp1250")]
)
async def test_the_reply_says_how_a_file_that_is_not_utf8_was_read(ann, group, rows, encoding):
    note = r"as Windows\\?-1252.*save it as UTF\\?-8"
    file = upload(f"Name,HP\n{rows}\n", encoding)
    assert re.search(note, (await ann.slash(f"{group} import", file=file)).private.aside.text)
    await ann.slash(f"{group} import", file=file)
    assert re.search(note, (await ann.click("Replace")).private.aside.text)
    shown = (await ann.slash(f"{group} import", file=upload(f"Name,HP\n{rows}\n"))).private.text
    assert rows.partition(",")[0] in shown and "UTF" not in shown


async def test_armor_and_spells_columns_in_froth(ann):
    await ann.slash("bestiary import", file=upload('Name,Armor,Spells\nHob,2,"Moon Veil, Hex"'))
    line = (await ann.slash("bestiary save", name="Hob")).form["stats"]
    assert line == "Level 1; armor (+2) defense; spell Moon Veil; spell Hex"


async def test_enemies_whose_names_differ_by_an_accent_are_two(club, gm):
    await gm.slash("bestiary import", file=upload("Mù: HP 31\nMủ: HP 47\nBò: HP 5"))
    await club.fight(enemies="Mù, Mủ, bo")
    assert list(await gm.suggestions("combat edit", "target")) == ["Mù", "Mủ", "Bò"]
    assert (await gm.slash("hp", target="mu", amount=-1)).aside.choices == ["Mù", "Mủ"]
    await gm.slash("hp", target="mủ", amount=-7)
    await gm.slash("hp", target="bo", amount=-2)
    screen = (await gm.slash("gm screen")).aside.text
    assert all(hp in screen for hp in ("31/31", "40/47", "3/5"))


async def test_mobs_whose_names_differ_by_an_accent_are_two(club, gm):
    await gm.slash("bestiary import", file=upload("Mù: HP 31\nMủ: HP 47"))
    await club.fight(enemies="2 Mù, 2 Mủ")
    await gm.slash("hp", target="Mủ 1-2", amount=-7)
    screen = (await gm.slash("gm screen")).aside.text
    assert "31/31" in screen and "40/47" in screen
    assert "24/31" not in screen and "47/47" not in screen


async def test_characters_whose_names_differ_by_an_accent_are_two(ann):
    await ann.slash("character create", name="Mù", stats="HP 31")
    await ann.slash("character create", name="Mủ", stats="HP 47")
    await ann.slash("character import", file=upload("Mú: HP 53"))
    for name, hp in [("mù", "31"), ("mủ", "47"), ("mú", "53")]:
        assert hp in await show(ann, "character", name)
    refused(await ann.slash("character create", name="MÙ", stats="HP 3"), "already a Mù")


@GROUPS
async def test_an_import_with_no_accents_replaces_only_where_that_is_clear(ann, group):
    await ann.slash(f"{group} import", file=upload("Má: HP 31"))
    refused(await ann.slash(f"{group} import", file=upload("Ma: HP 47")), "replaces", "Má")
    await ann.slash(f"{group} import", file=upload("Ma: HP 47\nMá: HP 53"))
    await ann.click("Replace")
    assert "47" in await show(ann, group, "Ma") and "53" in await show(ann, group, "Má")


@pytest.mark.parametrize(
    "dice",
    [
        *["d8+d6 kh", "d8+d6kl1", "2d8+d6 keep highest", "d8+2d6 kh2", "d20+5 kh"],
        *["d8+d6 higher", "d20+d20 (lower)", "2d20 take the better", "d8+d6 max"],
    ],
)
async def test_a_choice_among_dice_is_never_rolled_as_their_sum(ann, dice):
    refused(await ann.slash("roll", dice=dice), "kh")


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
async def test_rules_gives_the_rule_or_a_picker_of_them_all(gm, ruleset):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    titles = {"characters": "Making a", "level up": "XP", "Dual-wield": "Weapons", "dodge": "Dodg"}
    for word, title in (titles | ({"MWP": "Skills"} if ruleset == "dt" else {})).items():
        assert f"📖 **{title}" in (await gm.slash("rules", topic=word)).aside.text
    every = sorted(topic.name for topic in guide.topics(ruleset))
    for word, first in [("grappling", ""), ("(", ""), ("standing ally", "Uncertain"), ("armr", "")]:
        picker = (await gm.slash("rules", topic=word)).aside
        assert sorted(picker.choices) == every and picker.choices[0].startswith(first)
    assert "📖 **Obstacles" in (await gm.pick("Obstacles", picker)).aside.text


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_each_word_of_a_topic_finds_that_topic(ruleset):
    topics = guide.topics(ruleset)
    for topic in topics:
        assert all(guide.topic(word, topics) is topic for word in (topic.name, *topic.also))


def test_each_double_trouble_skill_finds_a_topic_that_names_it():
    skills, topics = RULESETS["dt"].labels[:10], guide.topics("dt")
    assert len(skills) == 10 and all(it in guide.topic(it, topics).text for it in skills)


@pytest.mark.parametrize(("ruleset", "part"), [("froth", "Level 1"), ("dt", "MWP 6")])
async def test_helps_example_is_the_games_own_and_makes_a_character(gm, ruleset, part):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    page = await gm.pick("Characters and sheets", (await gm.slash("help")).aside)
    (example,) = re.findall(r"`([^`]*;[^`]*)`", page.aside.text)
    made = (await gm.slash("character create", name="Hob", stats=example)).private.text
    assert part in example and "11 HP" in made and "❓" not in made
