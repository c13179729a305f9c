"""Names show as typed, and ping, link and format nothing. SimCord's parser is the judge."""

import json

import pytest

from tests.render.markdown import read


@pytest.mark.parametrize(
    ("name", "condition"),
    [("` @everyone", "<@&123>"), ("**_~~||x", "[x](http://a.example)"), ("# > <t:1:R> \\", "1.")],
)
async def test_a_name_stays_text_on_every_card_and_in_the_log(club, gm, name, condition):
    player = club.person("__@here__")
    await gm.slash("combat start", enemies="goblin", first="players")
    await player.slash("character create", name=name)
    await gm.slash("combat add", name=name + "2", stats="Level 1")
    await gm.slash("condition add", target="party", name=condition)
    await gm.click("Begin")
    await player.pick(name + "2", rolls=[15])
    await gm.click("All attack")
    await gm.slash("combat next", rolls=[19, 1])
    await player.slash("attack", target=condition)
    await gm.slash("hp", target="party", amount=-11, rolls=[15])
    await gm.slash("checkvitals")
    await gm.undo()
    for command in ("character show", "character list", "odds", "dicestats", "combat status"):
        await player.slash(command)
    await gm.slash("gm screen")
    await gm.slash("combat end")
    files = (await player.slash("combat log")).aside.files

    for card in gm.screen + player.screen:
        mentions = card.content.removesuffix(card.headline).split()
        assert {*mentions} <= {f"<@{gm.id}>", f"<@{player.id}>"}
        assert {*card.pings} <= {gm.id, player.id}
        assert not card.allowed_mentions.everyone and not card.allowed_mentions.roles
        shown, kinds = read(card.text.replace(club.channel.mention, ""))
        assert not kinds & {"link", "mention", "timestamp", "spoiler_open", "heading"}, card
        assert shown.count(name) == card.text.replace("\\", "").count(name.replace("\\", "")), card
    story, kinds = read(files["fight.md"].decode())
    condition = condition.replace("<@&123>", "@role")
    assert f"{name} gains {condition} (Mild" in story and "__@here__" in story
    assert not kinds & {"link", "mention", "timestamp"}
    assert json.loads(files["fight.json"])["combatants"][0]["name"] == name


async def test_autocomplete_tells_a_comma_in_a_name_from_one_in_a_list(club, gm):
    await club.fight(enemies="ork")
    await gm.slash("combat add", name="Bob, the Great", stats="Level 1")
    assert list(await gm.suggestions("hp", "target", "bob, t")) == ["Bob, the Great"]
    assert "Ork, Mira" in await gm.suggestions("hp", "target", "Ork, mi")


async def test_a_name_cannot_fake_a_line(ann):
    made = await ann.slash("character create", name="Bob\n⚰️ Mira is dead\0")
    assert made.public.text.startswith("**Bob ⚰️ Mira is dead**")
