import json

import pytest

from tests.cogs.club import MISS, open_club, refused
from tests.combat.test_random_play import Swingy

HOWL = "Howl (summon 2 wolves, 1 a scene)"


async def test_a_summons_by_buttons_adds_no_message_to_its_summoners_turn(club):
    gm, ann = club.gm, club.ann
    await club.fight("dt", "ogre, goblin", first="players")
    await ann.slash("character edit", add=HOWL)
    await ann.click("Use")
    assert "Nanoc summons **Wolves 1-2**" in (await ann.pick("Howl")).public.text
    assert "**Allies:** Wolves ×2" in club.last().text
    assert "summoned by Nanoc" in club.tracker().text.partition("__Allies__")[2]
    await club.restart()
    for _ in range(2):
        await gm.slash("combat next")

    before = len(club.public())
    await ann.click("Aim a summons", await ann.more())
    await ann.pick("Wolf 2")
    assert "Wolf 2 hits Goblin for 3" in (await ann.pick("Goblin")).public.text
    told = (await ann.pick("Ogre", club.last(), rolls=MISS["dt"])).public
    assert "Nanoc misses Ogre" in told.having("Wolf 1 hits Ogre for 3").text
    assert len(club.public()) == before + 1 and "Mira's turn" in club.last().headline


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.parametrize("enemy_turn", ["gm", "auto"])
async def test_a_whole_fight_with_allies_is_played_on_the_last_message(
    tmp_path, ruleset, enemy_turn
):
    async with open_club(tmp_path, Swingy(3)) as club:
        await club.gather(ruleset, "3 goblins", first="players")
        await club.gm.slash("gm options", enemy_turn=enemy_turn)
        await club.gm.slash("combat add", name="bandit", side="party")
        await club.ann.slash("character edit", add=HOWL)
        await club.gm.click("Begin")
        await club.ann.slash("use", ability="Howl")
        table = club.env.bot.dispatcher.tables.cache.table
        for _ in range(80):
            if "End fight" in (last := club.last()).buttons:
                break
            now = await table(club.channel.id)
            awaited = {user for it in now.questions() or now.prompts for user in now.awaited(it)}
            person = next(it for it in (club.ann, club.ben, club.gm) if it.id in awaited)
            assert not (await person.click(last.buttons[0], last)).private
        assert "**Allies:** " in (await club.gm.click("End fight", club.last())).public.text


async def test_an_enemy_changes_sides_in_the_tracker_the_recap_and_the_log(club):
    gm = club.gm
    await club.fight(enemies="2 goblins")
    assert "With the party: Bear" in (await gm.slash("combat add", name="bear", side="party")).text
    offered = await gm.suggestions("combat edit", "target")
    assert offered["Bear (ally)"] == "Bear" and "allies" in offered
    assert "__Allies__" in (await gm.slash("gm screen")).text
    turned = await gm.slash("combat edit", target="goblins", side="party")
    assert "Goblins 1-2 join the party's side" in turned.public.text
    assert "No enemy is standing" in club.last().text
    recap = (await gm.click("End fight")).public.text
    assert "2 enemies changed sides" in recap and "**Allies:** Bear standing" in recap
    files = {k: v for card in await club.ann.slash("combat log") for k, v in card.files.items()}
    page = files["fight.html"].decode()
    assert "Nanoc and Mira overcome 2 Goblins" in page and "Their allies" in page
    fighters = json.loads(files["fight.json"])["combatants"]
    assert {it["side"] for it in fighters} == {"party"} and "hp" not in fighters[-1]


async def test_a_players_summons_tells_nothing_of_the_gms_bestiary(club):
    gm, ann = club.gm, club.ann
    await club.fight("dt", first="players")

    async def answers():
        tries = (f"Bell (summon 1 {name})" for name in ("Lich", "Litch", "Lich King"))
        return [(await ann.slash("character edit", add=it)).aside.text for it in tries]

    before = await answers()
    for name in ("Lich", "Wolf"):
        await gm.slash("bestiary save", name=name, stats="HP 77; Occult damage 9")
    assert await answers() == before and "can't summon" in before[0]
    await ann.slash("character edit", add=HOWL)
    await ann.slash("use", ability="Howl")
    assert "Wolf 1** · 8/8" in (await gm.slash("gm screen")).text


async def test_a_summons_is_made_by_pickers(club):
    ann = club.ann
    await club.gather()
    await ann.slash("character ability")
    for pick in ("Summons creatures", "Wolf", "2", "Once a scene", "An action"):
        await ann.pick(pick)
    made = await ann.submit(await ann.click("Name"), name="Howl")
    assert "summon 2 Wolves, 1 a scene" in made.text


async def test_bad_input_is_refused_privately_and_loses_nothing(club):
    gm = club.gm
    await club.fight()
    refused(await gm.slash("combat edit", target="goblin 1", side="enemies"), "an enemy already")
    refused(await gm.slash("combat edit", target="Nanoc", side="party"), "no enemy")
    refused(await club.ann.slash("combat add", name="wolf", side="party"), "GM")
    refused(await club.ann.slash("character edit", add="Howl (summon 2 wolfs x)"), "can't summon")
    failed = await gm.slash("combat add", name="Guide", stats="HP 0", side="party")
    form = await gm.click(failed.aside.buttons[0], failed.aside)
    assert "With the party: Guide" in (await gm.submit(form, stats="HP 5")).text


async def test_the_gms_creature_shows_nothing_to_whoever_is_handed_it_or_stands_in(club):
    gm, ann = club.gm, club.ann
    await club.fight("dt", first="players")
    await gm.slash("bestiary save", name="Lich", stats="HP 77; Occult damage 9; Doom (heal 9)")
    await gm.slash("character create", name="Hench", stats="Scroll (summon 1 Lich, 2 uses, free)")
    handed = await gm.slash(
        "character item", character="Hench", name="Scroll", amount="1", give_to="Nanoc"
    )
    refused(handed, "can't pass")
    await gm.slash("auto", target="Hench", stand_in=ann.member)
    assert "summons **Lich**" in (await ann.slash("use", actor="Hench", ability="Scroll")).text
    assert "Doom" not in await ann.suggestions("use", "ability")
    assert not await ann.suggestions("use", "ability", actor="Lich")
    assert not await ann.suggestions("attack", "weapon", actor="Lich")
    assert "Doom" in await gm.suggestions("use", "ability", actor="Lich")


async def test_the_table_is_told_that_allies_leave_and_the_gm_of_a_hidden_one(club):
    gm = club.gm
    await club.fight(enemies="goblin, hidden ogre")
    await gm.slash("combat add", name="bear, hidden bandit", side="party")
    await gm.slash("hp", target="Goblin", amount=-99)
    ended = await gm.click("End fight")
    assert "Bear standing\nAllies leave with the scene" in ended.public.text
    assert "Fight them now" in ended.private.having("Bandit leaves with the scene").buttons
    assert not any("Bandit" in card.whole() for card in club.public())


@pytest.mark.parametrize("enemy", ["ogre", "goblin"])
@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("hp", {"amount": -12, "rolls": [10]}, "Nanoc is down"),
        ("condition add", {"name": "Stunned", "cant_act": True}, "Nanoc gains Stunned"),
    ],
)
async def test_what_ends_a_turn_is_told_before_the_summons_act(
    club, enemy, command, options, cause
):
    await club.fight("dt", enemy, first="players")
    await club.ann.slash("character edit", add=HOWL)
    await club.ann.slash("use", ability="Howl")
    for _ in range(2):
        await club.gm.slash("combat next")
    await club.gm.slash(command, target="nanoc", **options)
    above, found, below = "\n".join(card.text for card in club.public()).partition(cause)
    assert found and "Wolves 1-2 hit" in below
    assert "Wolves 1-2 hit" not in above and "Nanoc can't act" not in above
