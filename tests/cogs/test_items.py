import json

import pytest

from tests.cogs.club import refused


async def sheet(person, **which):
    return (await person.slash("character show", **which)).aside


async def by_form(person, way=None, character="", **typed):
    opened = await person.click("Items", await sheet(person, character=character))
    return await person.submit(opened, **typed, **({"way": [way]} if way else {}))


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
async def test_gaining_spending_and_handing_over_from_the_sheet(club, ruleset):
    ann = club.ann
    await club.gather(ruleset)
    assert "gains gold ×1,000" in (await by_form(ann, name="gold", amount="1,000")).public.text
    assert "has 990 left" in (await by_form(ann, "spend", name="Gold", amount="10")).public.text
    await club.person("Cat").slash("character create", name="Zed")
    asked = await by_form(ann, "give", name="gold", amount="90")
    await club.restart()
    handed = await ann.pick("Mira", asked.aside)
    assert "Nanoc has 900 left, and Mira has 90" in handed.public.text
    assert "gold x90" in (await sheet(club.ben)).text
    await club.gm.undo()
    assert "gold" not in (await sheet(club.ben)).text and "gold x990" in (await sheet(ann)).text


async def test_a_refused_form_opens_again_as_it_was_filled_in(club):
    ann = club.ann
    await club.gather()
    await ann.slash("character item", name="gold", amount="3")
    shown = await by_form(ann, "spend", name="gold", amount="4")
    refused(shown, "only gold ×3")
    again = await ann.click("Edit and try again", shown.aside)
    assert again.form == {"name": "gold", "amount": "4", "way": ["spend"]}
    assert "has 0 left" in (await ann.submit(again, amount="3")).public.text


async def test_a_potion_is_bought_handed_over_and_drunk(club):
    ann, ben = club.ann, club.ben
    await club.gather()
    asked = (await ann.slash("character item", name="Healing potion", amount="2")).private[0]
    await ann.pick(asked.choices[0], asked)
    assert list(await ann.suggestions("character item", "name")) == ["Healing potion"]
    await ann.slash("character item", name="healing potions", amount="1", give_to=f"<@{ben.id}>")
    await club.gm.slash("hp", target="Mira", amount=-6)
    assert "uses Healing potion" in (await ben.slash("use", ability="heal", target="Mira")).text
    refused(await ben.slash("character item", name="Healing potion", amount="-1"), "has no")


async def test_the_button_is_for_those_who_may_use_it_and_the_dead_are_looted(club):
    ann, ben, cat = club.ann, club.ben, club.person("Cat")
    await club.gather()
    await ann.slash("character item", name="gold", amount="30")
    await ann.slash("auto", stand_in=cat.member)
    assert (await sheet(cat)).buttons == ["Items"]
    assert "(by Cat)" in (await by_form(cat, name="gold", amount="-5")).public.text
    await club.fell(die=1)
    assert not (await sheet(ben, character="Nanoc")).buttons
    await club.gm.slash("checkvitals")
    taken = await by_form(ben, character="Nanoc", name="gold", amount="all")
    assert "**Mira** gets gold ×25 from **Nanoc** (by Ben)" in taken.public.text

    for person in (cat, ann):
        await person.click("Erase", (await person.slash("forget")).aside)
    log = (await ben.slash("combat log")).aside.whole()
    assert "Nanoc" not in log and str(cat.id) not in log and "gold x25" in (await sheet(ben)).text


async def test_counts_follow_a_move_an_export_and_an_import(club):
    ann, cellar = club.ann, club.guild.create_text_channel("cellar")
    await ann.slash("character create", name="Nanoc", stats="Tonic (self, +1, 3 uses)")
    await ann.slash("use", ability="Tonic")
    await ann.at(cellar).slash("character item", name="gold", amount="7")
    await ann.at(cellar).slash("join")
    (file,) = (await ann.slash("character export")).aside.files.items()
    await club.ben.slash("character import", file=file)
    for person in (ann, club.ben):
        shown = (await sheet(person)).text
        assert "Tonic ×2" in shown and "gold x7" in shown

    for spent in ({"Tonic": 4}, {"Tonic": -1}, {"Elixir": 1}, [1], {"Tonic": "some"}):
        broken = json.loads(file[1])
        broken["entries"][0]["spent"] = spent
        upload = file[0], json.dumps(broken).encode()
        refused(await club.gm.slash("character import", file=upload), "spent")


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
async def test_gold_given_as_loot_is_spent_as_gold(club, ruleset):
    await club.gather(ruleset)
    for loot in ("50 gold", "10 gp", "1,000 gold pieces"):
        assert not (await club.gm.slash("gm give", target="party", item=loot)).private
    spent = await club.ann.slash("character item", name="gold", amount="-5")
    assert "has 1,055 left" in spent.public.text


async def test_first_arrows_for_a_plain_bow_come_with_word_that_shooting_spends_none(club):
    ann, gm, note = club.ann, club.gm, "Shooting won't spend"
    await club.gather()
    await ann.slash("character edit", add="short bow")
    await club.ben.slash("character edit", add="short bow (5 uses)")
    given = await gm.slash("gm give", target="party", item="20 arrows")
    assert f"{note} arrows for Nanoc." in given.public.text
    assert note not in (await ann.slash("character item", name="arrows", amount="5")).public.text
    handed = await ann.slash("character item", name="arrows", amount="all", give_to="Mira")
    assert note not in handed.public.text
    handed = await club.ben.slash("character item", name="arrows", amount="3", give_to="Nanoc")
    assert note in handed.public.text
    await ann.slash("character item", name="arrows", amount="-all")
    assert note in (await ann.slash("character item", name="9 arrows")).public.text
