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
