"""Pictures and portraits, where people meet them."""

import io

import discord
from PIL import Image

from tests.cogs.club import picture, refused


async def test_the_fall_shows_the_cup_until_the_reveal_shows_the_die(club, gm):
    await club.fight()
    fall = (await club.fell(die=17)).having("is down")
    assert fall.image and list(fall.files) == ["cup.jpg"]
    shown = await gm.click("Check vitals")
    assert list(shown.having("is alive").files) == ["reveal.jpg"]
    assert not shown.having("is down").files
    assert not (await gm.undo()).having("~~❤️").files


async def test_the_recap_charts_hp_and_says_the_same_in_words(club, gm):
    await club.fight()
    await gm.slash("hp", target="nanoc", amount=-7)
    await gm.slash("combat next")
    recap = (await gm.slash("combat end")).having("The fight is over")
    assert recap.image and "took 7: 11 → 4 HP" in recap.text


async def test_without_attach_files_cards_go_without_pictures(club):
    denied = {club.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    channel = club.guild.create_text_channel("strict", overwrites=denied)
    gm, ann = club.gm.at(channel), club.ann.at(channel)
    await gm.slash("gm claim")
    await ann.slash("character create", name="Nanoc")
    fall = (await gm.slash("hp", target="nanoc", amount=-11, rolls=[3])).having("50%")
    verdict = (await gm.click("Check vitals")).having("Nanoc is dead")
    assert not (fall.files or fall.image or verdict.files or verdict.image)


async def test_a_portrait_is_a_small_copy_on_the_turn_the_sheet_the_cup_and_the_page(club, gm, ann):
    await club.gather(first="players")
    plain = (await club.fell(die=17)).having("is down").files
    await gm.undo()
    kept = (await ann.slash("character portrait", file=picture(size=(2000, 1500)))).having("new")
    assert max(Image.open(io.BytesIO(kept.files["portrait.webp"])).size) <= 320
    await ann.slash("character edit", stats="Level 1; dagger")
    await club.restart()
    assert (await gm.slash("combat begin")).having("Nanoc's turn").thumbnail
    assert (await ann.slash("character show")).aside.thumbnail
    assert (await club.fell(die=17)).having("is down").files != plain
    assert b"data:image/webp" in (await ann.slash("combat log")).aside.files["fight.html"]


async def test_a_portrait_is_taken_away_or_erased(club, ann):
    await club.gather()
    face = (await ann.slash("character portrait", file=picture())).having("new").files
    assert "no portrait" in (await ann.slash("character portrait")).public.text
    assert not (await ann.slash("character show")).aside.files
    await ann.click("Erase", (await ann.slash("forget")).aside)
    files = club.settings.deathcup_data_dir.glob("deathcup.db*")
    assert face["portrait.webp"] not in b"".join(file.read_bytes() for file in files)


async def test_a_broken_or_oversized_picture_is_refused(club, ann):
    await club.gather()
    refused(await ann.slash("character portrait", file=("a.png", b"not one")), "PNG")
    refused(await ann.slash("character portrait", file=("a.png", bytes(10 << 20) + b"!")), "10 MiB")


async def test_an_enemys_portrait_outlasts_new_stats_and_is_not_shown_while_it_hides(club, gm, ann):
    await gm.slash("bestiary portrait", name="ork", file=picture())
    await gm.click("Replace", (await gm.slash("bestiary save", name="Ork", stats="HP 9")).aside)
    await club.fight(enemies="goblin, hidden ork")
    assert not any(card.files for card in club.public())
    await gm.click("Ambush", await gm.panel())
    assert (await gm.pick("Nanoc")).having("← Ork").thumbnail
    refused(await ann.slash("bestiary portrait", name="wolf", file=picture()), "for the GM")
