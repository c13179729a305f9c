"""Making a character with no typing but a name."""

from tests.cogs.club import refused


async def first_choices(person, card):
    """Pick the first that will do, at every step."""
    while card.options:
        select = card.controls[0]
        labels = card.choices[: select["min_values"]]
        assert select["max_values"] == len(labels)
        card = (await person.pick(*labels, on=card)).aside
    return card


async def test_a_character_is_rolled_rerolled_and_named(club, gm, ann, ruleset):
    await gm.slash("combat start", ruleset=ruleset)
    offer = (await ann.click("Join")).aside
    assert offer.buttons == ["Roll one", "Build one", "Make my own"] and "Fighter" in offer.choices
    cards = [(await ann.click("Roll one")).aside]
    cards += [(await ann.click("Reroll")).aside for _ in range(2)]
    form = await ann.click("Name and play")
    assert list(form.form) == ["name"]
    made = await ann.submit(form, name="Rolf")
    assert "**Party:** Rolf 11/11" in made.public.having("brewing").text
    assert cards[-1].text.partition("\n\n")[2] in made.private.text


async def test_building_goes_back_and_goes_on_after_a_restart(club, ann):
    first = (await ann.slash("character build")).aside
    await ann.pick("Spellcaster")
    assert (await ann.click("Back")).aside.text == first.text
    await ann.pick("Warrior")
    second = (await ann.pick("shield", "helmet")).aside
    await club.restart()
    done = await first_choices(ann, second)
    assert "In hand: battle axe** · +7 to hit" in done.text and "+4 to dodge" in done.text
    await club.restart()
    assert "takes a seat" in (await ann.submit(await ann.click("Name and"), name="Bo")).public.text


async def test_a_name_that_is_taken_loses_nothing(club, ann):
    await club.gather("dt")
    await first_choices(ann, (await ann.slash("character build")).aside)
    refused(await ann.submit(await ann.click("Name and play"), name="mira"), "already a Mira")
    made = await ann.submit(await ann.click("Edit and try again"), name="Robin")
    assert "Archery Expert" in made.private.text


async def test_a_dead_characters_player_is_offered_a_new_one_at_once(club, gm, ann, ruleset):
    await club.fight(ruleset)
    await club.fell(die=1)
    death = (await gm.slash("checkvitals")).having("is dead")
    assert death.buttons == ["New character", "Verify"]
    offer = (await ann.click("New character", death)).aside
    assert offer.buttons == ["Roll one", "Build one", "Make my own"] and "Fighter" in offer.choices
    assert not (await ann.click("Roll one", offer)).public
    await ann.submit(await ann.click("Name and play"), name="Nanoc II")
    assert "Nanoc II" in club.tracker().text
