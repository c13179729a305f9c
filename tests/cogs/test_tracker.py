"""The pinned tracker, in good weather and bad."""

import re

import discord
import pytest
from simcord import ChannelHandle

from tests.cogs.club import LONGEST_NAME


def trackers(club, channel=None):
    return [card for card in club.public(channel) if card.text.startswith("📋")]


def channel_without(club, **denied):
    overwrites = {club.env.bot.user: discord.PermissionOverwrite(**denied)}
    return club.guild.create_text_channel("strict", overwrites=overwrites)


async def test_one_pinned_message_is_kept_current(club, gm, ann):
    await club.fight()
    first = club.tracker()
    assert "Round 1 · the GM's turn" in first.text
    await gm.slash("hp", target="goblin 1", amount=-1)
    await gm.slash("hp", target="goblin 2", amount=-7)
    await gm.slash("hp", target="goblin 3", amount=-11)
    await gm.slash("condition add", target="mira", name="Dazed")
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    assert "Waiting for Ann (Nanoc)" in club.tracker().text
    await ann.click("Dodge", rolls=[8])
    await ann.click("Lose HP")

    (tracker,) = trackers(club)
    assert tracker.id == first.id
    assert re.search(r"Nanoc.*█+░+` 7/11 · no dodge left", tracker.text)
    assert re.search(r"Mira.*11/11 · 1 dodge · Dazed", tracker.text)
    assert tracker.text.endswith("**Goblins ×2, one hurt, one badly hurt** · Goblin 3 defeated")


async def test_the_reply_comes_first_and_the_tracker_is_edited_once(club, gm):
    await club.fight()
    earlier = len(club.env.http_requests)
    await gm.slash("hp", target="party, enemies", amount=-1)
    paths = [request.path for request in club.env.http_requests[earlier:]]
    assert paths[0].endswith("/callback")
    assert sum(path.endswith(str(club.tracker().id)) for path in paths) == 1


async def test_an_action_whose_reply_is_lost_still_reaches_the_channel(club, gm):
    await club.fight()
    club.env.inject_error("POST", "*/callback", status=404, code=10062)
    shown = await club.watch(gm.member.slash(club.channel, "hp", target="nanoc", amount=-3))
    assert "Nanoc loses 3 HP" in shown.public.text and "8/11" in club.tracker().text


async def test_with_the_pins_full_the_tracker_stays_unpinned(club, gm):
    club.env.inject_error("PUT", "*/pins/*", status=400, code=30003, times=None)
    await club.fight()
    (tracker,) = trackers(club)
    assert "Round 1" in tracker.text and gm.screen.text.count("can't pin") == 1


async def test_a_deleted_tracker_is_posted_again(club, gm):
    await club.fight()
    mod = club.person("Mod", manage_messages=True)
    for command in ("combat next", "combat status"):
        await mod.member.delete(club.tracker().handle)
        await gm.slash(command)
        assert "Nanoc's turn" in club.tracker().text


async def test_a_tracker_too_old_to_edit_is_posted_again(club, gm):
    await club.fight()
    old = club.tracker()
    club.env.inject_error("PATCH", f"*/messages/{old.id}", status=400, code=30046, times=None)
    await gm.click("Next", await gm.panel())
    (new,) = trackers(club)
    assert new.id != old.id and new.pinned and "Nanoc's turn" in new.text


async def test_a_deleted_prompt_comes_back_with_status(club, gm, ann):
    await club.fight(first="players")
    card = club.last("More")
    await club.person("Mod", manage_messages=True).member.delete(card.handle)
    await ann.slash("combat status")
    assert "Nanoc passes" in (await ann.click("Pass", await ann.more())).public.text


@pytest.mark.parametrize(
    ("denied", "warning", "posted"),
    [
        ("pin_messages", "can't pin", 1),
        ("send_messages", "can't post", 0),
        ("view_channel", "can't post", 0),
    ],
)
async def test_without_a_permission_the_fight_runs_and_the_gm_is_told_once(
    club, denied, warning, posted
):
    strict = channel_without(club, **{denied: False})
    gm, ann = club.gm.at(strict), club.ann.at(strict)
    await gm.slash("combat start", enemies="goblin")
    await ann.slash("join", character="fighter")
    await gm.slash("combat status")
    await gm.click("Begin", club.public(strict).having("brewing"))
    await club.restart()
    await gm.click("All attack")
    await ann.click("Dodge", rolls=[15])
    assert "Fighter hits Goblin" in (await ann.click("Attack Goblin", rolls=[12])).public.text
    await gm.slash("combat next")
    assert [card.private for card in gm.screen if warning in card.text] == [True]
    assert warning not in ann.screen.text
    assert len(trackers(club, strict)) == posted


async def test_a_channel_its_thread_and_a_forum_post_each_have_their_own_fight(club):
    env, forum = club.env, club.guild.create_forum_channel("forum")
    await env.settle()
    post = await env.bot.get_channel(forum.id).create_thread(name="post", content="A fight")
    thread = env.backend.create_thread(club.channel.id, "thread", club.gm.id)
    others = [
        ChannelHandle(env, club.guild, env.backend.channels[c.id]) for c in (thread, post.thread)
    ]
    casts = [("goblin", "Fighter"), ("wolf", "Mage"), ("ork", "Rogue")]
    tables = list(zip([club.channel, *others], casts, strict=True))
    for channel, (enemy, hero) in tables:
        await club.gm.at(channel).slash("combat start", enemies=enemy)
        await club.ann.at(channel).slash("join", character=hero)
    for label in ("Begin", "All attack"):
        for channel, _ in tables:
            await club.gm.at(channel).click(label)
    for channel, cast in tables:
        assert f"Waiting for Ann ({cast[1]})" in club.tracker(channel).text
        said = club.public(channel).text.lower()
        assert {n for c in casts for n in c if n.lower() in said} == set(cast)


async def test_what_the_tracker_has_no_room_for_is_a_button_away(club, gm, ann):
    names = [letter * 60 for letter in "ABCDEFGHIJKL"]
    await club.gather(enemies="")
    for name in names:
        await gm.slash("combat add", name=name, stats="Level 1")
    for n in range(5):
        await gm.slash("condition add", target="enemies", name=f"{n}" + "*" * 63)
    rest = await ann.pages((await ann.click("Show the rest")).aside)
    said = club.tracker().text + rest.text
    assert re.findall(r"[A-L]{60}", said) == names


async def test_sixty_combatants_with_the_longest_names_are_all_within_reach(club, gm, ann):
    numbers = [str(n) for n in range(1, 60)]

    def reached(texts):
        return [n for text in texts for n in re.findall(r"👹 (\d+)", text)]

    await gm.slash("combat start")
    await ann.slash("character create", name="🧝" * 64)
    await gm.slash("combat add", name=LONGEST_NAME, count=59, stats="Level 1")
    for n in range(5):
        await gm.slash("condition add", target="enemies, party", name=f"{n}" + "*" * 63)
    await gm.slash("combat begin")

    assert re.search(r"👹\S* ×59", club.tracker().text) and "👹 1-59" in club.tracker().text
    screen = await gm.pages((await gm.slash("gm screen")).aside)
    assert reached(card.text for card in screen) == numbers
    attackers = await gm.pages((await gm.click("More attackers", await gm.panel())).aside)
    assert reached(label for page in attackers for label in page.choices) == numbers

    await gm.click("All attack")
    attacks = await ann.pages((await ann.click("Dodge one", await ann.more())).aside)
    assert reached(label for page in attacks for label in page.choices) == numbers
    await gm.slash("combat next", rolls=[19] + [1] * 58)
    label, value = next(iter((await ann.suggestions("attack", "target", "59")).items()))
    assert label.endswith("👹 59")
    assert "👹 59" in (await ann.slash("attack", target=value, rolls=[19])).having("🧝 hits").text
    await gm.undo()
    await gm.slash("combat end")
    assert (await ann.slash("combat log")).aside.files
