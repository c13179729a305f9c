"""A sheet's card says each fact once, and a gain is told without it."""

from tests.cogs.club import refused
from tests.cogs.test_builder import first_choices


async def test_a_sheet_made_by_pickers_has_no_reading_to_show(ann, gm, ruleset):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    await first_choices(ann, (await ann.slash("character build")).aside)
    made = await ann.submit(await ann.click("Name and play"), name="Vel")
    assert made.private[0].buttons == ["Add ability"]
    await first_choices(ann, (await ann.click("Add ability")).aside)
    added = (await ann.submit(await ann.click("Name and add"), name="Zap")).private[0]
    assert "Zap" in added.text and added.buttons == ["Add ability"]


async def test_a_guess_is_named_once(ann):
    stats = "mace; lucky coin; odd key; Quirky (+1); red hat"
    card = (await ann.slash("character create", name="Vel", stats=stats)).private[0]
    shown = (await ann.slash("character show")).aside
    for name in ("lucky coin", "odd key", "Quirky", "red hat"):
        assert card.text.count(name) == shown.text.count(name) == 1


async def test_the_reading_outlasts_a_restart_and_keeps_the_offer_of_what_was_dropped(club, ann):
    await club.gather()
    await ann.slash("character edit", stats="shortsword, dagger, dual wield")
    await club.restart()
    read = (await ann.click("How I read it")).aside.text
    assert "weapon short sword: Base DMG 2" in read and "dual wield" in read
    assert "Keep the rest" in (await ann.click("Back")).aside.buttons


async def test_an_enemys_reading_is_for_a_gm(club, gm, ann):
    await club.gather(enemies="")
    await gm.slash("bestiary save", name="Imp", stats="lvl 2; dagger")
    assert "weapon dagger" in (await gm.click("How I read it")).aside.text
    await gm.slash("combat add", name="Cultist", stats="lvl 2; mace")
    assert "weapon mace" in (await gm.click("How I read it")).aside.text
    await club.person("Mod", manage_channels=True).slash("gm claim")
    refused(await gm.click("Back"), "GM")


async def test_loot_and_advances_tell_the_gain_and_show_no_sheet(club, gm, ann):
    await club.gather()
    given = await gm.slash("gm give", target="nanoc", item="Healing potion (heal 5)")
    assert "Healing potion" in given.public.text and not given.private
    await gm.slash("gm award", xp=1)
    await ann.click("Advance Nanoc")
    advanced = await ann.pick("Swordmaster to +3")
    assert "Swordmaster to +3" in advanced.public.text and "In hand" not in advanced.text


async def test_a_guess_in_loot_is_asked_about_for_each_who_receives_it(club, gm, ann):
    await club.gather()
    await ann.slash("character edit", add="odd key")
    nanoc, mira = (await gm.slash("gm give", target="party", item="Urumi +3")).private
    for card in (nanoc, mira):
        assert card.text.count("❓") == 1 and "Urumi" in card.text and "In hand" not in card.text
    await gm.pick("A melee weapon: Base DMG 3", nanoc)
    shown = (await ann.slash("character show")).aside.text
    assert "Stowed: Urumi" in shown and "What is odd key" in shown
