"""Three fights in each game. One command opens the first, and all the rest is buttons."""

from tests.cogs.test_builder import first_choices


async def seat(club, ruleset):
    await club.gm.slash("combat start", ruleset=ruleset)
    for player, hero in ((club.ann, "Mage"), (club.ben, "Cleric")):
        await player.pick(hero, (await player.click("Join")).aside)


async def begin(gm, enemy):
    await gm.submit(await gm.click("Add enemy"), name=enemy)
    await gm.click("Begin")
    return await gm.click("All attack")


async def give_up(gm, how):
    await gm.click("Surrender or flee", await gm.panel())
    assert "No enemy is standing" in (await gm.pick(how)).public.text
    await gm.click("End fight")


async def use(player, ability, **how):
    return await player.pick(ability, (await player.click("Use")).aside, **how)


async def build(player, name):
    await player.click("New character")
    await first_choices(player, (await player.click("Build one")).aside)
    return await player.submit(await player.click("Name and play"), name=name)


async def test_a_froth_campaign(club, gm, ann, ben):
    await seat(club, "froth")
    await begin(gm, "goblin")
    await ann.click("Dodge", rolls=[9])
    await ann.click("Lose HP (4)")
    assert "Safely: 60% success · 5% Mishap" in (await use(ann, "Binding Frost")).aside.buttons
    assert "Goblin gains Binding Frost" in (await ann.click("Safely", rolls=[15])).public.text
    await use(ben, "Mending Touch")
    mended = await ben.click("Defile", rolls=[12, 3])
    assert "heals Mage for 4" in mended.public.text and "Goblin can't act" in mended.public.text
    await ann.click("Attack Goblin", rolls=[12])
    await use(ben, "Blessing")
    await give_up(gm, "Surrender")
    await gm.click("Award XP")
    await gm.pick("1 XP")
    await ben.click("Advance Cleric")
    assert "Level 2, 12 HP" in (await ben.pick("Sorcery to +3")).public.text

    await club.restart()
    await gm.click("New fight")
    breath = await begin(gm, "young dragon")
    assert "Fiery breath" in breath.public.text
    await ben.click("Full Defense", rolls=[19, 19])
    await ann.click("Dodge", rolls=[2])
    await ann.click("Lose HP", rolls=[3])
    assert "Mage is dead" in (await gm.click("Check vitals")).public.text
    assert "takes a seat" in (await build(ann, "Brand")).public.text
    await give_up(gm, "Flee")

    await gm.click("New fight")
    await begin(gm, "rat")
    await gm.click("Next", await gm.panel(), rolls=[15])
    await ben.click("Pass", await ben.more())
    assert "Brand hits Rat" in (await ann.click("Attack Rat", rolls=[15])).public.text
    assert "1 enemy defeated" in (await gm.click("End fight")).public.text


async def test_a_dt_campaign(club, gm, ann, ben):
    await seat(club, "dt")
    await begin(gm, "ork")
    await ann.click("Dodge", rolls=[4, 5])
    assert "Ork for 7**\n-# Firebolt" in (await ann.click("Attack", rolls=[6, 2, 1])).public.text
    assert "Mage and Cleric each gain Play By Play" in (await ben.click("Play By Play")).public.text
    assert "heals Mage for 2" in (await use(ben, "Prayer", rolls=[2])).public.text
    await give_up(gm, "Surrender")
    await gm.click("Award XP")
    await gm.pick("2 XP")
    await ben.click("Advance Cleric")
    assert "Dodge to 4" in (await ben.pick("Dodge to 4")).public.text

    await club.restart()
    await gm.click("New fight")
    breath = await begin(gm, "ancient dragon")
    assert "Fiery breath" in breath.public.text
    await ben.click("Full Defense", rolls=[1, 2, 1, 2])
    await ann.click("Dodge", rolls=[4, 5, 3])
    assert "Mage is dead" in (await gm.click("Check vitals")).public.text
    assert "takes a seat" in (await build(ann, "Brand")).public.text
    await give_up(gm, "Flee")

    await gm.click("New fight")
    await begin(gm, "rat")
    await gm.click("Next", await gm.panel(), rolls=[1, 2])
    await ben.click("Pass", await ben.more())
    assert "Brand hits Rat" in (await ann.click("Attack Rat", rolls=[1, 2, 3])).public.text
    assert "1 enemy defeated" in (await gm.click("End fight")).public.text
