"""Correcting a sheet loses nothing that one press can't bring back."""

import json

import pytest

from tests.cogs.club import picture, refused

BOSS = "Level 4; HP 40; Maul Base DMG 5; Scales +3 defense"


async def line(person):
    return (await person.slash("character edit")).form["stats"]


async def saved(gm, name="Boss"):
    return (await gm.slash("bestiary save", name=name)).form["stats"]


async def test_a_replaced_part_is_put_back(ann):
    await ann.slash("character create", name="Vel", stats="sword +1")
    before = await line(ann)
    await ann.slash("character edit", add="sword +3")
    assert await line(ann) == "Level 1; sword (+3)"
    await ann.click("Put back")
    assert await line(ann) == before


async def test_the_newest_card_offers_all_that_was_dropped(club, ann):
    await ann.slash("character create", name="Vel", stats="Level 3; mace; Quick +1 defense")
    await ann.slash("character edit", stats="HP 16")
    card = (await ann.slash("character edit", stats="HP 15")).private[0]
    await club.restart()
    await ann.click("Keep the rest", card)
    assert await line(ann) == "Level 3; HP 15; mace; Quick (+1) defense"


async def test_what_is_left_out_stops_being_asked_about_but_can_be_put_back(ann):
    await ann.slash("character create", name="Vel", stats="mace; rope")
    await ann.slash("character edit", stats="mace")
    assert "Dropped" not in (await ann.click("Leave them out")).private.text
    assert "Dropped" not in (await ann.slash("character show")).aside.text
    await ann.click("Put back rope")
    assert await line(ann) == "Level 1; mace; rope"


async def test_an_older_card_still_puts_back_what_its_edit_removed(ann):
    await ann.slash("character create", name="Vel", stats="HP 20; mace; rope")
    card = (await ann.slash("character edit", remove="rope")).private[0]
    await ann.slash("character edit", add="HP 21")
    await ann.click("Put back rope", card)
    assert await line(ann) == "Level 1; HP 21; mace; rope"


async def test_a_wrong_pick_is_asked_again(ann):
    await ann.slash("character create", name="Vel", stats="Urumi +3")
    await ann.pick("Just carried")
    await ann.click("Ask again")
    await ann.pick("A melee weapon: Base DMG 2")
    assert await line(ann) == "Level 1; Urumi (+3) Base DMG 2"


async def test_what_an_import_or_loot_replaced_is_one_press_away(gm, ann, ben):
    await gm.slash("gm claim")
    await ann.slash("character create", name="Vel", stats="Level 3; mace +3; rope")
    before = await line(ann)
    await ann.slash("character import", file=("a.txt", b"Vel: Level 1; mace"))
    await ann.click("Replace")
    await ann.click("Put back")
    assert await line(ann) == before
    await gm.slash("gm give", target="Vel", item="mace +1")
    await gm.click("Replace")
    assert not (await ben.slash("character show", character="Vel")).aside.buttons
    await ann.click("Put back mace (+3)", (await ann.slash("character show")).aside)
    assert await line(ann) == before


async def test_an_enemys_part_is_put_back_in_secret_and_for_it_alone(club, gm):
    await club.gather(enemies="2 orks")
    await gm.slash("combat edit", target="Ork 1", remove="falchion")
    await gm.slash("combat edit", target="Ork 2", remove="falchion")
    assert not (await gm.click("Put back falchion")).public
    assert (await gm.slash("gm screen")).aside.text.count("falchion") == 1


@pytest.mark.parametrize("presses", [["Keep the rest"], ["Replace", "Keep the rest"]])
async def test_one_stat_saved_over_a_boss_can_keep_the_rest(gm, presses):
    await gm.slash("bestiary save", name="Boss", stats=BOSS)
    before = await saved(gm)
    asked = (await gm.slash("bestiary save", name="Boss", stats="HP 50")).aside
    assert all(part in asked.text for part in ("Level 4", "HP 40", "Maul", "Scales"))
    assert asked.buttons == ["Keep the rest", "Replace", "Cancel"] and await saved(gm) == before
    for label in presses:
        await gm.click(label)
    assert await saved(gm) == before.replace("HP 40", "HP 50")
    await gm.click("Put back HP 40", (await gm.slash("bestiary show", name="Boss")).aside)
    assert await saved(gm) == before


async def test_a_boss_that_an_import_replaced_is_put_back(gm):
    await gm.slash("bestiary save", name="Boss", stats=BOSS)
    before = await saved(gm)
    await gm.slash("bestiary import", file=("a.txt", b"Boss: HP 5\nImp: HP 2"))
    await gm.click("Replace")
    await gm.pick("Boss")
    await gm.click("Put back")
    assert await saved(gm) == before


async def test_the_export_and_the_question_say_that_a_portrait_is_not_kept(ann):
    await ann.slash("character create", name="Vel")
    assert "portrait" not in (await ann.slash("character delete")).aside.text
    await ann.slash("character portrait", file=picture())
    assert "Portraits are not kept" in (await ann.slash("character export")).aside.text
    assert "but not the portrait" in (await ann.slash("character delete")).aside.text


async def test_deleting_an_enemy_names_the_encounters_that_use_it(gm):
    for name in ("Boss", "Boss Cat", "Imp"):
        await gm.slash("bestiary save", name=name, stats="HP 5")
    for name, listed in [("Lair", "imp, 2 bosses"), ("Gate", "hidden boss"), ("Den", "boss cat")]:
        await gm.slash("bestiary save", name=name, enemies=listed)
    refused(await gm.slash("bestiary delete", name="Imp"), "encounter Lair.")
    await gm.click("Delete")
    refused(await gm.slash("bestiary delete", name="Boss"), "encounters Lair and Gate.")


@pytest.mark.parametrize(
    ("command", "options", "name"),
    [
        ("character create", {"name": "Vel"}, "Vel"),
        ("character edit", {"character": "nan"}, "Nanoc"),
        ("bestiary save", {"name": "Imp"}, "Imp"),
        ("combat add", {"name": "Imp"}, "Imp"),
        ("combat edit", {}, "Ork"),
    ],
)
async def test_a_refused_stat_line_opens_in_a_form(club, gm, command, options, name):
    await club.gather(enemies="ork")
    refused(await gm.slash(command, stats="HP 3d8; mace", **options), "HP is a number")
    again = await gm.click("Edit and try again")
    assert (again.form["name"], again.form["stats"]) == (name, "HP 3d8; mace")
    assert f"**{name}** · 13 HP" in (await gm.submit(again, stats="HP 13; mace")).private.text


async def test_a_renamed_enemys_sheet_has_its_new_name(club, gm):
    await club.gather(enemies="ork")
    edited = await gm.submit(await gm.slash("combat edit"), name="Grum", stats="HP 20")
    assert edited.private[0].text.startswith("**Grum** · 20 HP")


async def test_the_cards_name_only_the_present_gm(club):
    await club.gather()
    await club.person("Mod", manage_channels=True).slash("gm claim")
    assert "Mod begins it" in club.last().text and "Gwen" not in club.public().text


@pytest.mark.parametrize(
    ("had", "item", "now"),
    [
        ("healing potion (heal 5)", "2 healing potions", "healing potion (ally, heal 5, 3 uses)"),
        ("Tonic (heal 5)", "two tonics (heal 5)", "Tonic (ally, heal 5, 3 uses)"),
        ("2 tonics (heal 5)", "a tonic", "tonics (ally, heal 5, 3 uses)"),
        ("potion of life (cures)", "potions of life x2", "potion of life (ally, cures, 3 uses)"),
        ("item ruby", "2 rubies", "item ruby x3"),
        ("dagger", "dagger", "dagger; dagger"),
    ],
)
async def test_loot_adds_to_the_stack(gm, ann, had, item, now):
    await gm.slash("gm claim")
    await ann.slash("character create", name="Vel", stats=had)
    assert not (await gm.slash("gm give", target="Vel", item=item)).private
    assert await line(ann) == f"Level 1; {now}"
    assert "Put back" not in str((await ann.slash("character show")).aside.buttons)


@pytest.mark.parametrize("had", ["Tonic (self, heal 5, 1 use)", "Tonic (self, heal 1, 1 use)"])
async def test_a_potion_made_by_pickers_is_not_spent_by_its_namesake(club, ann, had):
    await ann.slash("character create", name="Vel", stats=f"HP 30; {had}")
    await ann.slash("hp", target="Vel", amount=-20)
    await ann.slash("use", ability="Tonic")
    card = (await ann.slash("character ability")).aside
    for wanted in ("Heal", "5", "Nothing more", "Its", "1 use", "An action"):
        label = next(it for it in card.choices if wanted.lower() in it.lower())
        card = (await ann.pick(label, card)).aside
    await ann.submit(await ann.click("Name", card), name="Tonic")
    await club.restart()
    used = await ann.slash("use", ability="Tonic")
    assert ("20/30" if "heal 5" in had else "16/30") in used.public.text
    refused(await ann.slash("use", ability="Tonic"), "no uses left")


async def test_a_removed_part_stays_on_offer_through_many_changes_of_a_number(ann):
    await ann.slash("character create", name="Vel", stats="HP 12; mace; Quick +1 defense")
    await ann.slash("character edit", remove="quick")
    for hp in range(13, 26):
        await ann.slash("character edit", add=f"HP {hp}")
    await ann.slash("character show")
    await ann.click("Put back Quick")
    assert await line(ann) == "Level 1; HP 25; mace; Quick (+1) defense"


async def test_a_spell_is_corrected_under_its_marker(ann):
    await ann.slash("character create", name="Vel", stats="spell Ash Lance (enemy, damage 4)")
    await ann.slash("character edit", add="spell Ash Lance (damage 6)")
    assert await line(ann) == "Level 1; spell Ash Lance (enemy, damage 6)"


async def test_a_plural_with_no_count_is_another_thing(ann):
    await ann.slash("character create", name="Vel", stats="item glass")
    await ann.slash("character edit", add="item glasses")
    assert await line(ann) == "Level 1; item glass; item glasses"


async def test_an_imported_encounter_never_replaces_an_enemy(gm):
    await gm.slash("bestiary save", name="Boss", stats=BOSS)
    before = await saved(gm)
    await gm.slash("bestiary save", name="Raid", enemies="3 goblins")
    export = (await gm.slash("bestiary export")).private[0].files["bestiary.json"]
    export = json.loads(export)
    export["entries"] = [it | {"name": "Boss"} for it in export["entries"] if it["name"] == "Raid"]
    file = ("more.json", json.dumps(export).encode())
    refused(await gm.slash("bestiary import", file=file), "Boss is an enemy")
    assert await saved(gm) == before
