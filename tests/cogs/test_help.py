"""/help is true in every state, and leads on to its pages. /rules finds the words people try."""

import re

import pytest

from bot.render.help_pages import PAGES


async def now(person):
    return (await person.slash("help")).aside.text.splitlines()[0].replace("\\", "")


async def test_the_fallen_hear_how_they_are_and_who_can_help(club, gm, ann, ben):
    await club.fight(first="players")
    await club.fell(die=15)
    assert re.search("Nanoc is under the cup.*A standing ally or a GM can lift", await now(ann))
    await gm.slash("checkvitals")
    assert "Nanoc is unconscious" in await now(ann)
    await gm.slash("hp", target="nanoc", amount=11)
    await club.fell(die=2)
    await gm.slash("checkvitals")
    assert re.search("Nanoc is dead.*/join.*waiting for Ben", await now(ann))
    await ann.slash("join", character="fighter")
    assert "dead" not in await now(ann)


async def test_with_nobody_standing_no_player_is_told_to_check_vitals(club, gm, ann):
    await club.fight(first="players")
    await club.fell(die=5)
    await club.fell("Mira", die=5)
    assert re.search("Only a GM.*Nobody in the party is standing. Gwen can", await now(ann))
    assert re.search(r"/checkvitals` lifts it.*You can press \*\*End fight", await now(gm))
    await gm.slash("combat end")
    assert re.search("Only a GM.*Gwen opens the next", await now(ann))
    assert re.search("You have no seat.*Only a GM", await now(club.person("Sam")))


async def test_with_no_enemy_standing(club, gm, ann):
    await club.fight(enemies="rat")
    await gm.slash("hp", target="rat", amount=-50)
    assert "No enemy is standing. Gwen can press **End fight**" in await now(ann)


async def test_someone_away_held_or_benched_hears_why_they_have_no_card(club, gm, ann):
    await club.fight()
    await ann.slash("auto", away=True)
    assert "Nanoc is marked away" in await now(ann)
    await ann.slash("auto", away=False)
    await gm.slash("condition add", target="nanoc", name="Webbed", cant_act=True)
    assert "Nanoc can't act until Webbed ends" in await now(ann)
    await ann.slash("leave")
    assert "Nanoc is on the bench, and `/join` seats them" in await now(ann)


async def test_the_lobby_says_what_it_lacks_and_betrays_no_hidden_enemy(gm, ann):
    await gm.slash("combat start")
    assert "Players press **Join**" in await now(gm)
    await ann.slash("join", character="fighter")
    assert "**Add enemy**" in await now(gm)
    before = await now(ann)
    assert "Gwen begins the fight" in before
    await gm.slash("combat add", name="ork", hidden=True)
    assert await now(ann) == before


async def test_with_no_gm_only_someone_who_can_claim_is_told_to(club, gm, ann):
    await club.fight()
    await gm.click("Erase", (await gm.slash("forget")).aside)
    assert "no GM, and holds secrets" in await now(ann)
    assert "Manage Channels" in (await ann.slash("gm claim")).aside.text
    host = club.person("Host", manage_channels=True)
    assert "`/gm claim` makes it yours" in await now(host)
    assert (await host.slash("gm claim")).public


async def test_a_call_between_fights_is_waited_for(club, gm, ann, ben):
    await club.fight()
    await gm.slash("combat end")
    await gm.slash("instinct", difficulty=15, target="nanoc")
    assert "waiting for you to roll" in await now(ann)
    assert "The table is waiting for Ann" in await now(ben)


async def test_the_picker_leads_to_every_page_and_back(ann):
    card = (await ann.slash("help")).aside
    for page in PAGES.values():
        card = (await ann.pick(page.title, card)).aside
        assert page.text in card.text
    assert "**Now:**" in (await ann.pick("What to do now", card)).aside.text


async def test_every_command_and_option_that_a_page_names_exists(club):
    commands = club.commands()
    text = "\n".join(page.text for page in PAGES.values())
    named = re.findall(r"`/([a-z ]+?)(?: (\w+):\w+)?`", text)
    assert {command for command, _ in named} <= set(commands)
    options = {(command, option) for command, option in named if option}
    declared = {(name, it["name"]) for name in commands for it in commands[name]["options"]}
    assert options and options <= declared


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
async def test_rules_finds_the_words_that_people_try(gm, ruleset):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    for word in ("hp", "level", "armor", "skills", "initiative"):
        title = (await gm.slash("rules", topic=word)).aside.text.split("**")[1]
        assert word in title.lower()
        assert next(iter(await gm.suggestions("rules", "topic", word))) == title
    assert "HP" in (await gm.slash("rules", topic="Hit points")).aside.text.split("**")[1]
