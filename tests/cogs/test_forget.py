"""/forget as people meet it, and channels that are deleted."""

import json

from simcord.builders import ChannelHandle

from tests.cogs.club import DODGE, HIT, refused


def stored(club):
    return b"".join(f.read_bytes() for f in club.settings.deathcup_data_dir.glob("deathcup.db*"))


async def test_from_a_dm_it_reaches_every_server(club, gm, ann):
    await club.fight()
    elsewhere = club.env.create_guild()
    abroad = elsewhere.add_member(ann.member.user)
    await abroad.slash(elsewhere.create_text_channel("table"), "character create", name="Kull")
    asked = (await ann.member.user.slash("forget")).response
    assert "every server" in asked.embeds[0].description
    assert b"Kull" in stored(club)
    erased = (await ann.member.user.click(asked, label="Erase")).response
    club.env.raise_errors()
    assert erased.embeds[0].description.startswith("Erased.")
    assert "Nanoc" not in club.tracker().text
    assert b"Kull" not in stored(club) and b"Nanoc" not in stored(club)


async def test_a_dm_can_erase_no_server(ann):
    answer = (await ann.member.user.slash("forget", scope="server")).response
    assert "Run that in the server" in answer.embeds[0].description


async def test_only_a_sole_gm_is_told_to_hand_over(club, gm, ann):
    await club.fight()
    assert "only GM of this table" in (await gm.slash("forget")).aside.text
    assert "handover" not in (await ann.slash("forget")).aside.text
    await gm.slash("gm handover", user=ann.member, co_gm=True)
    assert "handover" not in (await gm.slash("forget")).aside.text


async def test_the_log_keeps_the_story_and_no_card_picker_or_file_keeps_the_name(
    club, gm, ann, ben
):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Dodge", rolls=DODGE["froth"])
    await gm.slash("combat next")
    await ann.slash("attack", target="goblin 1", rolls=HIT["froth"])
    await ben.slash("pass")
    await gm.slash("attack", actor="goblin 2", target="nanoc")
    await gm.slash("attack", actor="goblin 3", target="mira")
    picker = (await gm.slash("attack", actor="goblin 3")).aside
    assert "Nanoc" in picker.choices
    await ann.click("Erase", (await ann.slash("forget")).aside)
    assert b"Nanoc" not in stored(club) and str(ann.id).encode() not in stored(club)
    refused(await gm.pick("Mira", picker), "lapsed")
    log = json.loads((await ben.slash("combat log")).aside.files["fight.json"])
    assert log["complete"] and "Someone hits Goblin 1" in str(log) and "Nanoc" not in str(log)
    assert "omeone" in (await ben.slash("dicestats")).aside.text


async def test_lines_last_words_and_graves_go_with_their_author(club, gm, ann, ben):
    await club.fight()
    await ann.slash("say", text="Crom!")
    await gm.slash("say", actor="nanoc", text="Nanoc snarls")
    await ben.slash("say", text="Run, Nanoc")
    await club.fell(die=2)
    await ann.submit(await ann.click("Last words"), words="Rosebud")
    await gm.slash("checkvitals")
    await ann.click("Erase", (await ann.slash("forget")).aside)
    assert not [word for word in (b"Nanoc", b"Crom", b"Rosebud") if word in stored(club)]
    story = (await ben.slash("combat log")).aside.files["fight.md"].decode()
    assert "Run, Someone" in story and "Someone snarls" in story
    assert "**Someone**" in (await ben.slash("graveyard")).aside.text


async def test_a_name_that_is_a_word_stays_in_other_peoples_words(club, ben):
    await club.fight()
    will = club.person("Will")
    await will.slash("roll", dice="d6 my phone number", rolls=[3])
    await ben.slash("say", text="I will hold the door. Will you run?")
    await will.click("Erase", (await will.slash("forget")).aside)
    story = (await ben.slash("combat log")).aside.files["fight.md"].decode()
    assert "I will hold the door. Will you run?" in story and b"phone" not in stored(club)


async def test_a_wounds_name_goes_with_its_player_and_their_name_from_a_label(club, gm, ann, ben):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Dodge", rolls=[8])
    await ann.submit(await ann.click("Name the wound", await ann.more()), name="Zigzag scar")
    assert b"Zigzag" in stored(club)
    await ben.slash("roll", dice="d20 to catch Nanoc", rolls=[3])
    await ann.click("Erase", (await ann.slash("forget")).aside)
    assert b"Zigzag" not in stored(club) and b"to catch Someone" in stored(club)


async def test_a_deleted_forum_takes_its_posts_tables_though_they_are_archived(club, gm, ann):
    env, forum = club.env, club.guild.create_forum_channel("games")
    await env.settle()
    posts = []
    for name in ("empty", "with a character"):
        post = await env.bot.get_channel(forum.id).create_thread(name=name, content="A fight")
        posts.append(ChannelHandle(env, club.guild, env.backend.channels[post.thread.id]))
        await gm.at(posts[-1]).slash("gm claim")
    await ann.at(posts[1]).slash("character create", name="Nanoc")
    # discord.py forgets an archived thread, and then says nothing when it goes.
    env.bot.get_guild(club.guild.id)._clear_threads()
    env.backend.delete_channel(forum.id)
    await env.settle()
    assert await env.bot.dispatcher.tables.store.channels(club.guild.id) == [posts[1].id]


async def test_a_hidden_namesake_keeps_no_name_in_the_log(club, gm, ann, ben):
    await gm.slash("combat start", enemies="goblin")
    await gm.slash("combat add", name="Lurker", stats="Level 3", hidden=True)
    await ann.slash("character create", name="Lurker", stats="dagger")
    await gm.slash("say", text="Welcome, Lurker")
    await ann.click("Erase", (await ann.slash("forget")).aside)
    log = (await ben.slash("combat log")).aside.files["fight.md"].decode()
    assert "Welcome, Someone" in log and "Lurker" not in log


async def test_a_longer_name_that_is_someone_elses_is_kept(club, gm, ann, ben):
    await ann.slash("character create", name="Red", stats="dagger")
    await ben.slash("character create", name="Red Sonja", stats="dagger")
    await gm.slash("combat start", enemies="goblin")
    await gm.slash("say", text="Red Sonja shoves Red aside")
    await ann.click("Erase", (await ann.slash("forget")).aside)
    log = (await ben.slash("combat log")).aside.files["fight.md"].decode()
    assert "Red Sonja shoves Someone aside" in log


async def test_the_only_gm_is_told_which_tables_to_hand_over(club, gm):
    other = club.guild.create_text_channel("side-quest")
    await club.env.settle()
    await gm.slash("gm claim")
    await gm.at(other).slash("gm claim")
    warning = (await gm.slash("forget")).aside.text.replace("\\", "")
    assert "#table" in warning and "#side-quest" in warning
