"""Run by test_third_game.py, in a copy of the source in which Pips is registered."""

import asyncio
import sys
from pathlib import Path

from tests.cogs.club import open_club, refused


async def play(club):
    gm, ann, ben = club.gm, club.ann, club.ben
    await gm.slash("gm claim")
    assert "What is rolled: **d20**" in (await gm.slash("gm options")).aside.text
    refused(await gm.slash("gm options", dice="d8"), "can't be d8")
    await gm.slash("gm options", dice="3d6")
    await gm.slash("gm options", ruleset="pips", mercy="on")
    assert "Dice: d8" in (await gm.slash("gm options")).aside.choices
    assert "takes 1" in (await ann.slash("rules", topic="grit")).aside.text

    await gm.slash("combat start", enemies="2 imps")
    await ann.click("Join")
    await ann.pick("Pip")
    await ben.slash("character import", file=("a.txt", b"Bo\nHP 9\nGrit 5\n"))
    assert "the party wins" in (await gm.slash("gm simulate")).aside.text
    await gm.click("Begin")
    attacks = await gm.click("All attack")
    assert "hits for 1" in (await ann.click("Dodge", attacks.having("← Imp 1"), rolls=[6])).text
    await ben.click("Don't dodge")
    await club.restart()
    assert "66.7%" in (await ann.slash("odds", target="imp 1")).aside.text
    assert "Imp 1 is defeated" in (await ann.pick("Imp 1", rolls=[4])).text
    await ben.click("Pass", await ben.more())
    await gm.slash("attack", target="pip")
    assert "Pip is down" in (await ann.click("Don't dodge", rolls=[15])).text
    await ben.click("Attack Imp 2", rolls=[1])
    assert "Pip is alive" in (await ben.click("Check vitals")).text
    assert "2 enemies defeated" in (await gm.click("End fight")).text

    (exported,) = (await ben.slash("character export")).aside.files.values()
    assert b'"grit": 5' in exported
    assert "Replace" in (await ben.slash("character import", file=("a", exported))).aside.buttons
    await gm.slash("gm options", ruleset="froth")
    assert "What is rolled: **3d6**" in (await gm.slash("gm options")).aside.text


async def main():
    async with open_club(Path(sys.argv[1])) as club:
        await play(club)


if __name__ == "__main__":
    asyncio.run(main())
    print("played")
