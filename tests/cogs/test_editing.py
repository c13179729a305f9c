"""Doubts, edits by parts, and the form that adds an enemy."""

from tests.cogs.club import refused


async def sheet(person):
    return (await person.slash("character show")).aside.text


async def test_doubts_come_first_and_a_press_settles_each(club, ann, ben):
    stats = "Masterwork Urumi (+3); lucky coin; shield"
    card = (await ann.slash("character create", name="Vel", stats=stats)).private[0]
    assert card.text.count("❓") == 3 and card.text.index("❓") < card.text.index("⚠️ Unarmed")
    assert not (await ben.slash("character show", character="vel")).aside.controls
    await club.restart()
    settled = await ann.pick("A melee weapon: Base DMG 3", card)
    assert "In hand: Urumi** · +4 to hit" in settled.private.text
    assert "Now: Urumi (+3) Base DMG 3" in settled.public.text
    await ann.slash("character show")
    await ann.pick("Masterwork (+3)")
    done = (await ann.pick("Just carried")).private[0]
    assert "+4 to dodge" in done.text and "lucky coin" in done.text and not done.choices


async def test_a_doubt_is_settled_for_all_the_enemies_added_with_it_and_in_secret(club, gm):
    await club.gather(enemies="")
    await gm.slash("combat add", name="Cultist", count=2, stats="Level 1; kris +1")
    assert not (await gm.pick("A melee weapon: Base DMG 2")).public
    assert (await gm.slash("gm screen")).aside.text.count("kris (+1) Base DMG 2") == 2


async def test_a_bestiary_entrys_doubt_waits_until_it_is_settled(gm):
    await gm.slash("bestiary save", name="Bog Minion", stats="Level 2; mud +1")
    assert "2 HP" in (await gm.slash("bestiary show", name="bog")).aside.text
    await gm.pick("A ranged weapon: Base DMG 1")
    shown = (await gm.slash("bestiary show", name="bog")).aside
    assert "mud (ranged)" in shown.text.replace("**", "") and not shown.choices


async def test_an_import_lists_its_doubts_first_and_opens_each_sheet(ann):
    file = ("a.txt", b"Abe: Level 1; mace\nBea: Level 1; Urumi (+3)")
    card = (await ann.slash("character import", file=file)).private[0]
    assert (
        card.choices == ["Bea", "Abe"] and "Unarmed" in card.text and "In hand: mace" in card.text
    )
    await ann.pick("Bea", card)
    assert "In hand: Urumi" in (await ann.pick("A melee weapon: Base DMG 1")).private.text


async def test_a_new_line_names_what_it_dropped_and_one_press_keeps_it(club, ann, ruleset):
    await club.gather(ruleset)
    await ann.slash("character edit", add="Level 2")
    whole = await sheet(ann)
    await ann.slash("character edit", add="Level 1")
    card = (await ann.slash("character edit", stats="Level 2")).private[0]
    assert "Dropped:** " in card.text and "dagger" in card.text and "Unarmed" in card.text
    await club.restart()
    assert "Keep the rest" not in (await ann.click("Keep the rest", card)).private[0].buttons
    assert await sheet(ann) == whole


async def test_an_enemy_keeps_the_rest_too_and_players_see_none_of_it(club, gm, ann):
    await club.fight(enemies="ork")
    edited = await gm.slash("combat edit", stats="HP 20")
    assert "falchion" in edited.aside.text
    kept = (await gm.click("Keep the rest")).aside.text
    assert "20 HP" in kept and "In hand: falchion" in kept and "Level:** 2" in kept
    assert "falchion" in await gm.suggestions("combat edit", "remove")
    assert await ann.suggestions("combat edit", "remove") == {}
    assert "Unarmed" in (await gm.slash("combat edit", remove="falchion")).aside.text


async def test_parts_are_added_replaced_and_removed_by_name(club, ann):
    await club.gather()
    edited = await ann.slash("character edit", add="leather +3, long sword +5", remove="dag, brave")
    assert "Before: long sword (+1); dagger; chainmail" in edited.public.text
    shown = await sheet(ann)
    assert "In hand: long sword** · +7" in shown and "+4 to dodge" in shown and "Brave" not in shown
    assert "Swordmaster" in await ann.suggestions("character edit", "remove")
    refused(await ann.slash("character edit", remove="zebra"), "no part", "Swordmaster")
    refused(await ann.slash("character edit", add="HP 3d8+9"), "HP is a number")
    assert await sheet(ann) == shown


async def test_the_form_never_lists_unarmed_for_a_sheet_with_no_weapon(ann):
    await ann.slash("character create", name="Vel", stats="Level 2")
    form = await ann.slash("character edit")
    edited = await ann.submit(form, stats=form.form["stats"] + "; long sword")
    assert "In hand: long sword" in edited.private.text


async def test_add_enemy_is_one_form(club, gm, ann):
    await club.gather(enemies="")
    refused(await ann.click("Add enemy"), "GM")
    form = await gm.click("Add enemy")
    added = await gm.submit(form, name="wolves", count=["2"], hidden=["true"], range=["far"])
    assert not added.public
    screen = (await gm.slash("gm screen")).aside.text
    assert screen.count("hidden · far") == 2
    form = await gm.click("Add enemy", await gm.panel())
    refused(await gm.submit(form, name="Imp", count=["3"], stats="HP 0"), "HP")
    again = await gm.click("Edit and try again")
    assert again.form["count"] == ["3"]
    assert "Imps ×3" in (await gm.submit(again, stats="HP 1")).public.text
    listed = await gm.submit(
        await gm.click("Add enemy", await gm.panel()), name="2 rats and an ork"
    )
    assert "Rats ×2 · Ork" in listed.public.text


async def test_a_count_in_a_new_enemys_name_is_asked_about(club, gm):
    await club.gather(enemies="")
    asked = (await gm.slash("combat add", name="3 cultists", stats="dagger")).aside
    assert asked.choices == ["3 × cultist", "1 × 3 cultists"]
    assert "cultists ×3" in (await gm.pick("3 × cultist")).public.text


async def test_a_known_enemy_with_one_stat_changed_can_keep_the_rest(club, gm):
    await club.gather(enemies="")
    await gm.slash("combat add", name="goblin", count=2, stats="HP 5")
    await gm.click("Keep the rest")
    screen = (await gm.slash("gm screen")).aside.text
    assert screen.count("5/5 HP") == screen.count("short sword") == 2


async def test_a_replaced_bestiary_entry_names_what_is_gone(gm):
    await gm.slash("bestiary save", name="Knight", stats="Level 3; sword")
    await gm.slash("bestiary save", name="Knight", stats="HP 20")
    assert "Dropped:** Level 3; sword" in (await gm.click("Replace")).private.text


async def test_one_press_says_that_all_the_odds_and_ends_are_just_carried(ann):
    await ann.slash("character create", name="Vel", stats="bow, bedroll, kazoo, 10 gold, Urumi +3")
    card = (await ann.click("All just carried")).private[0]
    assert card.text.count("❓") == 1 and "What is Urumi" in card.text


async def test_more_of_a_known_potion_needs_only_its_name(club, gm, ann):
    await ann.slash("character create", name="Vel", stats="bow; healing potion (heal 5, 3 uses)")
    await gm.slash("gm claim")
    await ann.slash("character edit", add="healing potion x2")
    assert not (await gm.slash("gm give", target="vel", item="healing potion")).private
    assert "heal 5, 3 uses" in await sheet(ann)
