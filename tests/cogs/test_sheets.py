"""Characters and bestiaries: making, changing, moving, importing and exporting them."""

import pytest

from tests.cogs.club import SHEETS, refused
from tests.cogs.test_delivery_faults import deny

PARTY = "Éowyn: Level 2; zweihänder\r\nK’thra: Level 1; dagger\r\n"


async def exported(person, group):
    (data,) = (await person.slash(f"{group} export")).aside.files.values()
    return data


async def test_creating_shows_how_each_part_was_read(ann):
    stats = "• `long sword`\n• Stunned (Mild, −1); Brave + 1 instinct"
    made = await ann.slash("character create", name="Nanoc", stats=stats)
    assert "→" not in made.private.text and "Stunned" in made.private.text
    read = (await ann.click("How I read it")).aside
    assert "trait Brave: +1 on Instinct Checks" in read.text and "weapon long sword" in read.text
    assert (await ann.click("Back", read)).aside.whole() == made.private[0].whole()
    assert "takes a seat" in made.public.text
    assert "In hand: long sword" in (await ann.slash("character show")).aside.text


async def test_the_edit_form_holds_the_stat_line_and_an_edit_is_announced(
    club, gm, ann, ben, ruleset
):
    await club.fight(ruleset)
    form = await ann.slash("character edit")
    assert form.form["name"] == "Nanoc" and "long sword" in form.form["stats"]
    assert not (await ann.submit(form)).public
    form = await gm.slash("character edit", character="nanoc")
    edited = await gm.submit(form, name="Conan", stats="HP 20; mace")
    assert "now called Conan" in edited.public.text and "sheet is changed" in edited.public.text
    refused(await ben.slash("character edit", character="conan"), "isn't yours")
    await gm.slash("hp", target="conan", amount=-30, rolls=[5])
    refused(await ann.slash("character edit"), "under the cup", "/checkvitals")


async def test_deleting_asks_first(ann):
    for name in ("Dan", "Daniel"):
        await ann.slash("character create", name=name)
    await ann.slash("character delete")
    await ann.pick("Dan")
    await ann.click("Cancel")
    assert "**Dan**" in (await ann.slash("character list")).aside.text
    await ann.click("Delete", (await ann.slash("character delete", character="dan")).aside)
    left = (await ann.slash("character list")).aside.text
    assert "**Daniel**" in left and "**Dan**" not in left


async def test_a_character_moves_with_their_wounds_once_the_fight_is_over(club, gm, ann):
    await club.fight()
    await gm.slash("hp", target="nanoc", amount=-4)
    await gm.slash("condition add", target="nanoc", name="Limping")
    away = ann.at(club.guild.create_text_channel("other"))
    refused(await away.slash("join"), "in a fight", "/leave")
    await gm.slash("combat end")
    assert "7/11 HP · Limping" in (await away.slash("join")).public.text
    assert "Nanoc moves to another table" in club.public().text
    assert away.channel.mention in (await ann.slash("character list")).aside.text
    edited = await ann.submit(await ann.slash("character edit"), stats="mace")
    assert not edited.public and "sheet is changed" in club.public(away.channel).text


async def test_a_rescue_from_a_channel_that_is_closed_to_the_bot_takes_manage_server(club):
    await club.fight()
    refuge = club.guild.create_text_channel("refuge")
    mod = club.person("Mod", manage_channels=True).at(refuge)
    owner = club.person("Olga", manage_channels=True, manage_guild=True).at(refuge)
    refused(await owner.slash("gm rescue"), "No deleted channel")
    await deny(club, "view_channel")
    refused(await mod.slash("gm rescue"), "No deleted channel")
    asked = (await owner.slash("gm rescue")).aside
    assert "Bring Nanoc and Mira here? Their channel still exists" in asked.text
    assert "**Mira** (Ben)" in (await owner.click("Bring them here", asked)).public.text


async def test_a_manager_rescues_the_characters_of_a_deleted_channel(club, ann):
    await club.fight()
    posted = (await club.fell(die=17)).having("is down").text.splitlines()[-1]
    refuge = club.guild.create_text_channel("refuge")
    mod = club.person("Mod", manage_channels=True).at(refuge)
    refused(await mod.slash("gm rescue"), "No deleted channel")
    club.env.backend.delete_channel(club.channel.id)
    refused(await ann.at(refuge).slash("gm rescue"), "Manage Channels")
    rescued = (await mod.slash("gm rescue")).public.text
    assert "**Mira** (Ben)" in rescued and posted in rescued
    assert "d20 (17)" in (await club.ben.at(refuge).click("Check vitals")).public.text


@pytest.mark.parametrize("group", ["character", "bestiary"])
async def test_files_as_windows_saves_them_import_alike(club, group):
    exports = set()
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        person = club.person(encoding).at(club.guild.create_text_channel(encoding))
        imported = await person.slash(f"{group} import", file=("a.txt", PARTY.encode(encoding)))
        assert "Éowyn" in imported.text
        exports.add(await exported(person, group))
    assert len(exports) == 1


@pytest.mark.parametrize("group", ["character", "bestiary"])
async def test_an_import_is_all_or_nothing_and_asks_before_it_replaces(club, ann, group):
    async def load(text):
        return await ann.slash(f"{group} import", file=("a.txt", text.encode()))

    refused(await load(PARTY + "Bob: HP 0\r\n"), "ine 3", "HP")
    refused(await load("x" * (2**20 + 1)), "1 MiB")
    assert "None yet" in (await ann.slash(f"{group} list")).aside.text
    await load(PARTY)
    before = await exported(ann, group)
    question = (await load("eowyn: Level 5\nNew: Level 1")).aside
    assert question.buttons == ["Replace", "Cancel"] and await exported(ann, group) == before
    await club.restart()
    await ann.click("Replace", question)
    listed = (await ann.slash(f"{group} list")).aside.text
    assert "15" in listed and "**New**" in listed


async def test_exports_import_back_equal(club, ann, ben, ruleset):
    ben = ben.at(club.guild.create_text_channel("other"))
    for name, stats in SHEETS[ruleset].items():
        await ann.slash("character create", name=name, stats=stats, ruleset=ruleset)
    for name, stats in (("Ooze", "HP 8; 2 attacks"), ("Imp", "HP 3")):
        await ann.slash("bestiary save", name=name, stats=stats, ruleset=ruleset)
    for group in ("character", "bestiary"):
        data = await exported(ann, group)
        await ben.slash(f"{group} import", file=("export.json", data))
        await ben.click("Replace", (await ben.slash(f"{group} import", file=("a", data))).aside)
        assert await exported(ben, group) == data


async def test_a_bestiary_is_its_authors_alone_and_comes_first(club, gm, ann):
    await gm.submit(await gm.slash("bestiary save", name="Goblin"), stats="HP 77")
    await gm.click("Replace", (await gm.slash("bestiary save", name="Goblin", stats="HP 78")).aside)
    await gm.slash("bestiary save", name="Zorn", stats="Level 2")
    assert list(await gm.suggestions("combat add", "name"))[:2] == ["Goblin", "Zorn"]
    assert "78 HP" in (await gm.slash("bestiary show", name="goblin")).aside.text
    await gm.slash("combat start", enemies="2 goblins")
    assert "78/78" in (await gm.slash("gm screen")).aside.text

    assert "Zorn" not in (await ann.slash("bestiary list")).aside.text
    assert "Zorn" not in await ann.suggestions("bestiary show", "name")
    refused(await ann.slash("bestiary show", name="zorn"), "no enemy")
    await gm.click("Delete", (await gm.slash("bestiary delete", name="zorn")).aside)
    assert "Zorn" not in (await gm.slash("bestiary list")).aside.text


async def test_a_full_bestiary_is_listed_offered_and_refuses_one_more(gm):
    lines = "\n".join(f"Beast number {n:03}: Level 1" for n in range(500))
    await gm.slash("bestiary import", file=("beasts.txt", lines.encode()))
    pages = await gm.pages((await gm.slash("bestiary list")).aside)
    assert pages.text.count("Beast number") == 500 and "Ancient Dragon" in pages.text
    assert "Beast number 499" in await gm.suggestions("combat add", "name", "499")
    refused(await gm.slash("bestiary save", name="One more", stats="HP 1"), "500")


async def test_the_enemy_form_holds_its_stat_line(club, gm):
    await club.fight(enemies="goblin")
    form = await gm.slash("combat edit")
    assert "chainmail" in form.form["stats"]
    assert not (await gm.submit(form, stats="HP 77")).public
    assert "77 HP" in (await gm.slash("gm screen")).aside.text


async def test_lists_of_enemies_are_read_as_meant(club, gm):
    for typed, last in [
        ("goblin x3", "Goblins ×3"),
        ("3x Goblin", "Goblins ×3"),
        ("2 wolves and an ork", "Wolves ×2 · Ork"),
    ]:
        assert last in (await gm.slash("combat start", enemies=typed)).having("brewing").text
        await gm.slash("combat end")
