"""Abilities through the commands and the pickers."""

import json

from tests.cogs.club import refused


async def choose(person, *labels):
    for label in labels:
        card = (await person.pick(label)).aside
    return card


async def test_an_ability_is_made_by_pickers_and_used(club, gm, ann, ruleset):
    await club.gather(ruleset, first="players")
    await ann.slash("character ability")
    await choose(ann, "Heals", "5", "Gives a bonus", "+3", "Defense")
    await club.restart()
    await choose(ann, "Nothing more", "2 rounds", "One ally", "2 uses", "An action")
    made = await ann.submit(await ann.click("Name"), name="Salve; HP 99")
    assert "ally, heal 5, +3 defense, 2 rounds, 2 uses" in made.private.text

    await gm.slash("combat begin")
    await gm.slash("hp", target="mira", amount=-6)
    await ann.click("Use")
    await ann.pick("Salve; HP 99")
    assert "Salve; HP 99 heals Mira for 5 → 10/11" in (await ann.pick("Mira")).public.text
    assert "×1" in club.tracker().text and "2 rounds" in club.tracker().text
    log = json.loads((await ann.slash("combat log")).aside.files["fight.json"])
    assert "Salve" in str(log["combatants"][1]["conditions"])

    await gm.undo()
    assert "×2" in club.tracker().text and "2 rounds" not in club.tracker().text


async def test_an_enemys_ability_is_made_by_pickers_in_secret(club, gm):
    await club.fight(enemies="")
    await gm.slash("combat add", name="Hag", stats="Level 2; claws")
    await gm.click("Add ability")
    await choose(gm, "Heals each round", "2", "Nothing more", "Always")
    assert not (await gm.submit(await gm.click("Name"), name="Regrowth")).public
    assert "Regrowth" in (await gm.slash("gm screen")).aside.text


async def test_autocomplete_lists_abilities_and_for_cast_only_spells(club, gm, ann):
    await club.gather()
    await gm.slash("gm give", target="nanoc", item="Potion (heal 5, 2 uses)")
    await ann.slash("character edit", add="spell Moon Veil")
    assert await ann.suggestions("use", "ability", "pot") == {"Potion": "Potion"}
    assert [label[:9] for label in await ann.suggestions("cast", "spell")] == ["Moon Veil"]


async def test_a_potion_is_used_outside_a_fight_until_it_is_gone(club, gm, ann):
    await ann.slash("character create", name="Nanoc", stats="dagger; Potion (heal 3, 1 use)")
    refused(await ann.slash("use", ability="potion"), "wasted")
    await ann.slash("hp", target="nanoc", amount=-6)
    assert "8/11" in (await ann.slash("use", ability="potion")).public.text
    refused(await ann.slash("use", ability="potion"), "no uses left", "/gm give")


async def test_the_timer_leaves_an_unruled_spell_to_the_story(club, gm, ann):
    await club.gather(first="players")
    await gm.slash("gm options", timer="10m")
    await ann.slash("character edit", add="spell Moon Veil")
    await gm.slash("combat begin")
    await club.wait(minutes=2)
    cast = await ann.slash("cast", defile="no", rolls=[15])
    assert cast.having("what does Nanoc's Moon Veil do").pings == [gm.id]
    refused(await ann.click("Damage"), "GM")
    await club.wait(11)
    assert not any("Story" in card.buttons for card in club.public())
