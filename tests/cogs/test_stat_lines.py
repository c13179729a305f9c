"""Awkward stat lines, typed into the commands that take them."""

import re

import pytest

from tests.cogs.club import refused

MEDKIT = "medkit (ally, heal 5, or cures a wound, 3 uses)"


async def line(person):
    """The sheet as its edit form holds it, less what every sheet here has."""
    stats = (await person.slash("character edit")).form["stats"]
    parts = re.split(r"; |\n|, (?=[A-Z]{3} )", stats)
    return "; ".join(part for part in parts if not re.fullmatch(r"Level 1|[A-Z]{3} 1", part))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "Flechette Pistol: one-handed. quiet. Base DMG 1. Jams in the rain.",
            '"Flechette Pistol" Base DMG 1 ranged (unsure)',
        ),
        ("Gecko Pads: +2 for climbing", '"Gecko Pads (climbing)" (+2) picked'),
        (
            "Riot Shell: +3 for defensive actions. -1 for running.",
            'Riot Shell (+3) defense; "Riot Shell (running)" (-1) picked',
        ),
        ("Mundane Medkit (+1)", MEDKIT),
        ("Medkit: heals 5 HP. 3 uses.", MEDKIT),
        ("Level 2 - HP 14 - sword +1", "Level 2; HP 14; sword (+1)"),
        ("lvl 2 hp 14 sword +1", "Level 2; HP 14; sword (+1)"),
        ("sword - leather - rope", "sword; leather (+1) defense (unsure); rope"),
        ("sword+1/leather+1", "sword (+1); leather (+1) defense"),
        ("Heart Points 14", "HP 14"),
        ("Stim: heals 3 HP. Can be used twice.", "Stim (ally, heal 3, 2 uses)"),
        ("Shock Rod: Base DMG 2. Needs 2 hands.", "Shock Rod Base DMG 2; two-handed"),
        ("Shock Rod: Base DMG 2. Reach 2 m. HP 14", "HP 14; Shock Rod Base DMG 2"),
        ("Shock Rod: Base DMG 2. Reach 6 ft. hp 14", "HP 14; Shock Rod Base DMG 2"),
        ("Shock Rod: Base DMG 2, silver key.", "Shock Rod Base DMG 2; item silver key (unsure)"),
        ("HP 9. Sword: +1. Silver key.", "HP 9; sword (+1); item Silver key (unsure)"),
        ("3x rope", "rope x3"),
    ],
)
async def test_a_line_is_read_as_it_was_meant(ann, typed, meant):
    await ann.slash("character create", name="Nanoc", stats=typed)
    assert await line(ann) == meant


async def test_a_word_inside_a_name_is_asked_about(ann):
    await ann.slash("character create", name="Nanoc", stats="Mundane Water Skin (+1)")
    await ann.pick("Just carried")
    assert await line(ann) == "item Water Skin"


async def test_two_armors_and_one_skill_twice_are_asked_about(ann):
    stats = "leather +1, full plate +3, battle +3, Battle Expert"
    await ann.slash("character create", name="Nanoc", stats=stats)
    await ann.pick("Only full plate +3")
    await ann.pick("Only Battle +3")
    assert await line(ann) == "full plate (+3) defense; Battle (+3) attack; item leather"


async def test_a_sword_with_a_bonus_in_double_trouble(gm, ann):
    await gm.slash("combat start", ruleset="dt", enemies="goblin")
    shown = await ann.slash("character create", name="Nanoc", stats="longsword +1")
    refused(shown, "takes no +1", "longsword ST 9")
    await ann.slash("character create", name="Nanoc", stats="Sword +1")
    await ann.pick("The game's long sword: ST 8")
    assert await line(ann) == "long sword"


async def test_an_unknown_clause_is_named_and_the_form_has_an_example_that_works(club, gm, ruleset):
    await club.gather(ruleset)
    await gm.click("GM")
    form = await gm.click("Add enemy")
    hint = form.result.modal["components"][-1]["description"]
    shown = await gm.submit(form, name="Adder", stats="Fang damage 2 (poison)")
    refused(shown, "“poison” is no clause", "(gives Poisoned, 1 damage a round, 3 rounds)")
    await gm.click("GM")
    form = await gm.click("Add enemy")
    added = await gm.submit(form, name="Adder", stats=hint.partition("as in ")[2])
    assert len(hint) <= 100 and "Adder" in added.public.text


@pytest.mark.parametrize(
    ("before", "add", "after"),
    [
        ("sword +1", "sword damage 4", '"sword" (+1) Base DMG 4'),
        ("Quick +1 defense", "Quick +3", "Quick (+3) defense"),
        ("Urumi Base DMG 2", "Urumi +2", "Urumi (+2) Base DMG 2"),
    ],
)
async def test_a_correction_changes_only_the_number_given(ann, before, add, after):
    await ann.slash("character create", name="Nanoc", stats=before)
    await ann.slash("character edit", add=add)
    assert await line(ann) == after


async def test_an_enemys_armor_is_no_part_of_its_described_weapon(gm):
    await gm.slash("bestiary save", name="Boar", ruleset="dt", stats="HP 9; Bite: damage 3, AC 2")
    assert (await gm.slash("bestiary save", name="Boar", ruleset="dt")).form["stats"] == (
        "HP 9; Bite damage 3; AC 2"
    )
