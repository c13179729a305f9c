from unittest.mock import patch

import discord

from tests.cogs.club import DODGE, HIT, refused


async def test_a_stand_in_gets_the_pings_and_buttons_until_the_owner_takes_back(club):
    gm, ann, cat = club.gm, club.ann, club.person("Cat")
    await club.fight(enemies="2 goblins")
    named = (await ann.slash("auto", stand_in=cat.member)).having("Cat plays **Nanoc** until Ann")
    assert named.pings == [cat.id] and named.buttons == ["Take back Nanoc"]
    assert "played by Cat" in club.tracker().text
    assert list(await cat.suggestions("attack", "actor")) == ["Nanoc"]
    assert not await cat.suggestions("character edit", "character")
    assert "Cat is playing Nanoc for you" in (await ann.slash("help")).text
    assert (await cat.slash("character show")).aside.text.startswith("**Nanoc**")

    await club.wait(30)
    await gm.click("All attack")
    assert set(club.last().pings) == {cat.id, club.ben.id}
    assert "Nanoc" in (await cat.more()).text
    await club.restart()
    for label in ("Dodge", "More"):
        assert (await ann.click(label, club.last())).aside.buttons == ["Take back Nanoc"]
    await cat.click("Dodge", club.last(), rolls=DODGE["froth"])
    await club.ben.click("Dodge", club.last(), rolls=DODGE["froth"])

    offer = (await ann.click("Attack", club.last())).aside
    assert "Ann plays **Nanoc** again" in (await ann.click("Take back", offer)).public.text
    refused(await cat.click("Attack", club.last()), "isn't yours")
    assert "Nanoc hits" in (await ann.click("Attack", club.last(), rolls=HIT["froth"])).text


async def test_the_public_button_is_the_owners_and_goes_once_it_is_used(club):
    await club.gather()
    await club.gm.slash("auto", stand_in=club.person("Cat").member)
    await club.gm.pick("Nanoc")
    refused(await club.ben.click("Take back"), "Only Nanoc's owner or the GM")
    await club.ann.click("Take back")
    assert not any("Take back Nanoc" in card.buttons for card in club.public())


async def test_a_bot_cannot_stand_in(club):
    await club.gather()
    bot = club.guild.add_member(club.env.create_user("Beep", bot=True))
    refused(await club.ann.slash("auto", stand_in=bot), "A bot can't stand in")


async def stored(club):
    tables = club.env.bot.dispatcher.tables
    history = await tables.store.history(club.channel.id)
    return repr([await tables.cache.table(club.channel.id), [row.entries for row in history]])


async def test_forgetting_a_stand_in_gives_the_character_back(club):
    cat = club.person("Catriona")
    await club.fight(first="players")
    await club.ann.slash("auto", stand_in=cat.member)
    await cat.slash("attack", target="goblin 1", say="For the absent!", rolls=HIT["froth"])
    await cat.click("Erase", (await cat.slash("forget")).aside)
    kept = await stored(club)
    assert not any(it in kept for it in (str(cat.id), "Catriona", "For the absent"))
    assert "Nanoc" in club.tracker().text and "played by" not in club.tracker().text


async def test_forgetting_the_owner_takes_the_character_from_the_stand_in(club):
    cat = club.person("Cat")
    await club.fight(first="players")
    await club.ann.slash("auto", stand_in=cat.member)
    await cat.click("Attack", club.last(), rolls=HIT["froth"])
    await club.ann.click("Erase", (await club.ann.slash("forget")).aside)
    kept = await stored(club)
    assert str(club.ann.id) not in kept and "Nanoc" not in kept
    refused(await cat.slash("pass"), "no character seated")


async def test_a_stand_in_exports_and_moves_only_their_own(club):
    cat, cellar = club.person("Cat"), club.guild.create_text_channel("cellar")
    await club.ann.slash("character create", name="Nanoc")
    await club.ann.slash("auto", stand_in=cat.member)
    refused(await cat.slash("character export"), "no character in this server")
    refused(await cat.at(cellar).slash("join", character="Nanoc"), "no character called")
    assert str(cat.id) not in (await club.ann.slash("character export")).aside.whole()
    assert "Ann plays **Nanoc** again" in (await club.ann.at(cellar).slash("join")).text


async def test_someone_who_could_not_play_here_cannot_stand_in(club):
    await club.gather()
    outsider = club.env.create_user("Far")
    refused(await club.ann.slash("auto", stand_in=outsider), "Far is not in this server")
    # SimCord sends no permissions for a member in an option, as Discord does.
    with patch.object(discord.Member, "resolved_permissions", discord.Permissions.none()):
        refused(await club.ann.slash("auto", stand_in=club.ben.member), "can't see this channel")


async def test_no_form_builder_or_import_lets_a_stand_in_change_the_sheet(club):
    cat = club.person("Cat")
    await club.gather()
    await club.ann.slash("auto", stand_in=cat.member)
    for command in ("edit", "ability", "portrait", "advance", "delete"):
        refused(await cat.slash(f"character {command}", character="Nanoc"), "only stand in")
    upload = "sheets.txt", b"Nanoc: Level 9"
    refused(await cat.slash("character import", file=upload), "already a Nanoc")


async def test_a_stand_in_who_never_acted_is_forgotten_after_their_time(club):
    cat = club.person("Catriona")
    await club.gather()
    await club.ann.slash("auto", stand_in=cat.member)
    await club.ann.click("Take back")
    await cat.click("Erase", (await cat.slash("forget")).aside)
    kept = await stored(club)
    assert str(cat.id) not in kept and "Catriona" not in kept


async def test_a_stand_in_is_pinged_for_a_called_check_and_the_owner_is_not(club):
    cat = club.person("Cat")
    await club.ann.slash("character create", name="Nanoc")
    await club.gm.slash("gm claim")
    await club.ann.slash("auto", stand_in=cat.member)
    await club.wait(30)
    await club.gm.slash("instinct", difficulty=12)
    assert club.last().pings == [cat.id]
