"""The first release kept no graves, and those who died then have them all the same."""

from msgspec import json
from sqlalchemy import delete, select, update

from bot.store.database import Database
from bot.store.schema import snapshots, steps, tables


async def as_first_released(club, *, history=True):
    """Take the graves out of the stored table."""
    database = Database(club.settings.database)
    ((state,),) = await database.read(select(tables.c.state))
    without = json.encode({k: v for k, v in json.decode(state).items() if k != "graves"})
    await database.execute(update(tables).values(state=without))
    if not history:
        await database.execute(delete(steps), delete(snapshots))
    await database.close()
    await club.restart()


async def die(club, name="Nanoc", roll=4):
    await club.fell(name, die=roll)
    await club.gm.slash("checkvitals", target=name)


async def graves(club):
    """The graveyard's lines, without its heading."""
    text = (await club.ben.slash("graveyard")).aside.text
    return [line for line in text.splitlines()[1:] if line]


NANOC = ["**Nanoc**", "played by Ann · rolled 4 at 0 HP"]


async def test_an_old_death_has_its_die_and_no_date(club, gm, ann):
    await club.gather()
    await die(club)
    await as_first_released(club)
    assert await graves(club) == NANOC

    await die(club, "Mira", 2)
    await ann.slash("character delete", character="Nanoc")
    await ann.click("Delete")
    mira, when, *older = await graves(club)
    assert (mira, older) == ("**Mira**", NANOC) and "<t:" in when

    await ann.slash("forget")
    await ann.click("Erase")
    assert (await graves(club))[2:] == ["**Someone**", "rolled 4 at 0 HP"]


async def test_a_death_older_than_the_history_has_neither(club, gm):
    await club.gather()
    await die(club)
    await as_first_released(club, history=False)
    assert await graves(club) == ["**Nanoc**", "played by Ann"]
    await gm.slash("gm revive")
    assert await graves(club) == ["Nobody has died at this table."]


async def test_an_undo_or_a_revival_takes_an_old_grave_away(club, gm):
    await club.gather()
    await die(club, "Mira")
    await gm.undo()
    await die(club)
    await as_first_released(club)
    await gm.slash("character edit", character="Nanoc", name="Conan")
    assert await graves(club) == NANOC
    await gm.slash("gm revive", target="Conan")
    assert await graves(club) == ["Nobody has died at this table."]
    await gm.undo()
    assert await graves(club) == NANOC
