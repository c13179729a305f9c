"""Tables and other files, through the commands."""

from tests.cogs.club import refused


async def test_a_table_is_imported_and_exported_as_csv(ann, ben):
    table = b"Name;HP;Weapon\r\n=Hob;8;dagger\r\nRat;2;urumi\r\n"
    assert "Questions about 1" in (await ann.slash("bestiary import", file=("a.csv", table))).text
    files = (await ann.slash("bestiary export", format="csv")).aside.files
    assert b"'=Hob,froth,1,8,dagger" in files["bestiary.csv"]
    await ben.slash("bestiary import", file=("b.csv", files["bestiary.csv"]))
    mine, theirs = [(await who.slash("bestiary export")).aside.files for who in (ann, ben)]
    assert mine["bestiary.json"] == theirs["bestiary.json"]


async def test_a_picture_too_large_to_fetch_is_still_called_a_picture(ann):
    refused(await ann.slash("character import", file=("IMG_1.JPG", bytes(2**20 + 1))), "picture")


async def test_an_encounter_is_saved_exported_imported_and_fought(club, gm, ben):
    saved = await ben.slash("bestiary save", name="Bridge", enemies="2 goblins and a hidden ork")
    assert "Goblins ×2, hidden Ork" in saved.aside.text
    for format_ in ("csv", "json"):
        (file,) = (await ben.slash("bestiary export", format=format_)).aside.files.items()
        assert "hidden Ork" in (await gm.slash("bestiary import", file=file)).aside.text
        await gm.slash("combat start", enemies="bridge, rat")
        assert "Goblins ×2" in club.tracker().text and "Ork" not in club.public().text
        assert "Ork" in (await gm.slash("gm screen")).aside.text
        await gm.slash("combat end")
        await gm.click("Delete", (await gm.slash("bestiary delete", name="bridge")).aside)


async def test_an_encounter_with_an_unknown_enemy_is_not_saved(gm):
    refused(await gm.slash("bestiary save", name="Bridge", enemies="3 gobblins"), "Goblin")
    refused(await gm.slash("bestiary save", name="Goblins", enemies="4 goblins"), "another name")
    refused(await gm.slash("bestiary export"), "empty")


async def test_xp_goes_with_an_export_and_outlasts_a_stat_line(club, gm, ann):
    await club.gather("dt")
    await gm.slash("gm award", xp=7, target="nanoc")
    assert b'"xp": 7' in b"".join((await ann.slash("character export")).aside.files.values())
    await ann.slash("character import", file=("a.txt", b"Nanoc: MWP 8; dagger"))
    await ann.click("Replace")
    assert "**XP:** 7" in (await ann.slash("character show")).aside.text
