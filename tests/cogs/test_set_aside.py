"""A damaged table, as its players and their neighbors find it."""

import pytest

from tests.cogs.club import refused
from tests.store.damage import replace_in_state
from tests.store.databases import opened

DAMAGE = {
    "the state": (b"{", b"["),
    "the die": (b'"sealed":"', b'"sealed":"!A'),
    "the fingerprint": (b'"fingerprint":"', b'"fingerprint":"0'),
}


@pytest.fixture(params=DAMAGE.values(), ids=DAMAGE)
async def damaged(request, club, gm):
    """A fight under a timer, with a die sealed. Returns a channel next door."""
    await club.fight()
    await gm.slash("gm options", timer="1h")
    await club.fell(die=4)
    await replace_in_state(club.settings.database, club.channel.id, *request.param)
    await club.restart()
    return club.guild.create_text_channel("next-door")


async def stored(club):
    async with opened(club.settings.database) as store:
        return await store.state_with_parts(club.channel.id)


async def test_its_players_are_told_and_play_elsewhere(damaged, club, gm, ann, ben, caplog):
    before = await stored(club)
    refused(await gm.slash("combat start"), "damaged", "hosts the bot")
    refused(await ben.click("Check vitals"), "set it aside")
    assert await ben.suggestions("hp", "target") == {}
    assert not await club.wait(180)

    await gm.at(damaged).slash("combat start", enemies="1 goblin")
    seated = await ann.at(damaged).slash("character create", name="Ilse", stats="Level 1")
    assert "Ilse" in seated.public.text
    assert await stored(club) == before
    (logged,) = [*caplog.get_records("setup"), *caplog.get_records("call")]
    assert f"channel {club.channel.id} is damaged" in logged.getMessage()


async def test_erasure_can_be_asked_for_there(damaged, club, ann):
    before = await stored(club)
    await ann.slash("forget")
    assert "except at a table whose saved game is damaged" in (await ann.click("Erase")).aside.text
    assert await stored(club) == before

    owner = club.person("Olga", manage_guild=True)
    await owner.slash("forget", scope="server")
    await owner.click("Erase")
    assert await stored(club) is None
    assert (await owner.slash("combat start")).public
