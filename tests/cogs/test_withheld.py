"""A player can't look up the built-in enemies of their fight from another channel."""

import pytest

from tests.cogs.club import refused


@pytest.fixture
def away(club, ann):
    return ann.at(club.guild.create_text_channel("elsewhere"))


async def shows(person, name):
    return " HP" in (await person.slash("bestiary show", name=name)).aside.text


async def test_not_until_the_fight_ends_even_from_the_bench_or_as_gm(club, gm, ann, away, ruleset):
    await club.fight(ruleset)
    await away.slash("gm claim")
    await away.slash("gm options", ruleset=ruleset)
    refused(await away.slash("bestiary show", name="goblin"), "that fight's GM")
    await ann.slash("leave")
    assert not await shows(away, "goblin")
    await gm.slash("combat end")
    assert await shows(away, "goblin")


async def test_nor_simulate_them(club, away):
    await club.fight()
    await away.slash("gm claim")
    await away.slash("join", character="fighter")
    refused(await away.slash("gm simulate", enemies="rat, 2 goblins"), "Goblin", "that fight's GM")


async def test_a_refusal_tells_nothing_that_the_tracker_doesnt(club, gm, away):
    await club.fight(enemies="hidden ork, wolf")
    await gm.slash("combat edit", target="wolf", name="Fang")
    await gm.slash("combat add", name="Rat", stats="HP 90")
    assert [await shows(away, name) for name in ("ork", "wolf", "rat")] == [True, True, False]


async def test_the_gm_and_a_players_own_namesake_are_not_held_back(club, gm, away):
    await club.fight()
    await gm.slash("join", character="fighter")
    assert await shows(gm.at(away.channel), "goblin")
    await away.slash("bestiary save", name="Goblin", stats="HP 3")
    assert await shows(away, "goblin")


async def test_nor_bring_them_on_at_a_table_of_their_own(club, away):
    await club.fight()
    await away.slash("gm claim")
    refused(await away.slash("combat start", enemies="rat, goblin"), "that fight's GM")
    await away.slash("combat start", enemies="rat")
    refused(await away.slash("combat add", name="goblin"), "that fight's GM")
    assert "Dropped" not in (await away.slash("combat add", name="goblin", stats="HP 5")).text


async def test_but_a_gm_with_players_of_their_own_can(club, away):
    await club.fight()
    await away.slash("gm claim")
    await club.person("Cy").at(away.channel).slash("join", character="mage")
    assert "Goblin" in (await away.slash("combat start", enemies="goblin")).public.text


async def test_a_stand_in_is_held_back_while_they_stand_in(club, ann, away):
    sam = club.person("Sam").at(away.channel)
    await club.fight()
    await ann.slash("auto", stand_in=sam.member)
    await sam.slash("gm claim")
    refused(await sam.slash("bestiary show", name="goblin"), "that fight's GM")
    refused(await sam.slash("character show"), "no character")
    await ann.slash("auto", stand_in=ann.member)
    assert await shows(sam, "goblin")
