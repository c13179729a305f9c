"""The private answers: /help, /rules, /odds, /gm simulate, /dicestats and /combat log."""

import json

from bot.combat.options import CHOICES
from tests.cogs.club import fingerprint, refused


async def test_help_says_what_to_do_now(club, gm, ann, ben):
    async def now(person):
        return (await person.slash("help")).aside.text.splitlines()[0]

    assert "/combat start" in await now(ann)
    await club.gather(first="players")
    assert "/join" in await now(club.person("Sam"))
    assert "**Begin**" in await now(gm)
    await gm.click("Begin")
    assert "waiting for you" in await now(ann)
    assert "waiting for Ann" in await now(ben)
    assert "/combat next" in await now(gm)
    await club.fell(die=5)
    await gm.slash("combat end")
    assert "/checkvitals" in await now(ben)


async def test_every_rule_can_be_picked_and_follows_the_tables_options(gm, ruleset):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    topics = (await gm.slash("rules")).aside.choices
    assert topics == list(await gm.suggestions("rules", "topic"))
    rules = {topic: (await gm.slash("rules", topic=topic)).aside.text for topic in topics}
    offered = {it["value"].split("=")[0] for it in (await gm.slash("gm options")).aside.options}
    for option, values in (CHOICES | {"timer": ("off", "1 hour")}).items():
        about = [topic for topic, text in rules.items() if f"`{option}`" in text]
        assert bool(about) == (option in offered), option
        for value in values[1:]:
            await gm.slash("gm options", **{option: value})
            for topic in about:
                text = (await gm.slash("rules", topic=topic)).aside.text
                assert f"`{option}` {value}" in text and text != rules[topic]


async def test_odds_are_private_and_match_the_reference_values(club, ann):
    await club.fight(enemies="goblin")
    odds = (await ann.slash("odds", modifier=-1)).aside.text
    assert "**50%** to hit · mean damage **4.25**" in odds and "█" in odds
    assert "dodges Goblin" in (await ann.slash("odds", roll="dodge")).aside.text
    await ann.slash("odds", roll="instinct")
    assert "Difficulty 15" in (await ann.pick("Medium (15)")).aside.text


async def test_double_trouble_odds_match_the_reference_values(club, ann):
    await club.fight("dt", "ogre")
    for edge, mean in (
        ({}, 40 / 9),
        ({"edge": "helped"}, 175 / 36),
        ({"edge": "hindered"}, 20 / 9),
    ):
        assert f"{mean:.2f}" in (await ann.slash("odds", **edge)).aside.text


async def test_the_target_picker_shows_the_chance_to_hit(club):
    turn = (await club.fight(enemies="goblin, ork", first="players")).having("Enemies:")
    goblin, ork = (option["description"] for option in turn.options[:2])
    assert goblin.startswith("55% to hit") and ork.startswith("50% to hit")


async def test_the_wound_prompt_shows_the_chance_of_surviving(club, gm):
    await club.fight()
    wound = (await gm.slash("hp", target="nanoc", amount=-15, blow=True)).having("🩸")
    assert "lose 15 HP and **fall, with 30% to live**" in wound.text


async def test_a_simulation_is_private_and_changes_nothing(club, gm):
    await club.fight(enemies="rat")
    refused(await gm.slash("gm simulate", enemies="balrog"), "balrog")
    before = (await gm.slash("combat log")).aside.files
    report = (await gm.slash("gm simulate")).aside.text
    for words in ("the party wins", "at least one death", "a wipe", "Usually", "±", "█", "Mira"):
        assert words in report
    assert (await gm.slash("combat log")).aside.files == before
    assert club.dice.rolled == []


async def test_dicestats_count_public_dice_alone_and_wait_for_a_sample(club, ann, ben):
    await club.fight()
    await club.fell(die=20)
    await ben.slash("roll", dice="d20", secret=True, rolls=[20])
    assert "No public die" in (await ben.slash("dicestats")).aside.text
    await ann.slash("roll", dice="3d20", rolls=[1] * 3)
    await ben.slash("roll", dice="40d20", rolls=[20] * 40)
    stats = (await ann.slash("dicestats")).aside.text
    assert "Ann · 3 d20s · **too few to judge**" in stats
    assert "Ben · 40 d20s · **unusually high**" in stats


async def test_the_log_tells_the_whole_story_and_outlasts_the_fight(club, gm, ann):
    await club.fight(first="players")
    await ann.slash("attack", target="goblin 1", rolls=[12])
    await gm.slash("condition add", target="mira", name="Dazed")
    await gm.slash("hp", target="goblin 2", amount=-11)
    await gm.slash("hp", target="mira", amount=-2)
    await gm.undo()
    posted = fingerprint(await club.fell(die=17))
    sealed = (await ann.slash("combat log")).aside.files["fight.md"].decode()
    assert posted in sealed and "'17:" not in sealed
    await gm.slash("checkvitals")
    await gm.slash("combat end")

    files = (await ann.slash("combat log")).aside.files
    story = files["fight.md"].decode()
    for words in ("## Round 1", "d20 (12)", "(by Gwen)", "(taken back)", posted, "'17:", "is over"):
        assert words in story
    data = json.loads(files["fight.json"])
    assert (data["version"], data["ruleset"], data["round"]) == (1, "froth", 1) and data["events"]
    nanoc, mira, _, goblin, _ = data["combatants"]
    assert (nanoc["status"], nanoc["hp"], nanoc["max_hp"]) == ("unconscious", 0, 11)
    assert [condition["name"] for condition in mira["conditions"]] == ["Dazed"]
    assert goblin["status"] == "defeated" and not {"hp", "max_hp"} & set(goblin)
    gms = json.loads((await gm.slash("combat log")).aside.files["fight.json"])
    assert gms["combatants"][2]["hp"] == 5


async def test_the_log_names_the_ruleset_that_the_fight_was_fought_by(club, gm):
    await club.fight("froth")
    await gm.slash("combat end")
    await gm.slash("gm options", ruleset="dt")
    files = (await gm.slash("combat log")).aside.files
    assert json.loads(files["fight.json"])["ruleset"] == "froth"
    assert files["fight.md"].startswith(b"# A fight by the rules of FROTH")


async def test_another_games_option_is_not_set_and_only_the_gm_hears_of_it(gm):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset="dt")
    refused(await gm.slash("gm options", dice="3d6"), "Not set: dice", "Double Trouble")
    mixed = await gm.slash("gm options", dice="3d6", vitals="gm")
    assert "dice" in mixed.private.text and "3d6" not in mixed.public.text
    await gm.slash("gm options", ruleset="froth")
    shown = (await gm.slash("gm options")).aside.text
    assert "What is rolled: **d20**" in shown and "to the GM first" in shown


async def test_a_games_options_are_set_with_it_and_wait_for_its_return(gm):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset="dt")
    await gm.slash("gm options", dice="3d6", ruleset="froth")
    for ruleset in ("dt", "froth"):
        await gm.slash("gm options", ruleset=ruleset)
    assert "What is rolled: **3d6**" in (await gm.slash("gm options")).aside.text
