"""fight.html, as Chromium shows it."""

import hashlib
import io
import os
import re
from html import unescape
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from bot.combat import actions as a
from bot.combat import events as e
from bot.combat.types import Who
from bot.combat.views.table_view import viewer
from bot.render import pictures
from bot.render.log import as_html, log, markup
from bot.render.story import Passage
from bot.seal import Seal
from tests.combat.game import ANN, BOB, GM, Game, fight
from tests.demo.browser import _QUIET, CHROMIUM

in_chromium = pytest.mark.skipif(not CHROMIUM and not os.getenv("CI"), reason="needs Chromium")

TYPED = [
    "<script>document.title=1</script>",
    '"><img src=x onerror=document.title=1>',
    "</title></style><h1>x</h1><!--",
    "**_~~`[x](y) ![x](y) \\",
    "{{7*7}} {0} &lt; &#60; '",
    "-# > 1. :x: <t:1:R>",
    "W" * 60,
    "李 محمد 🐉",
]


def face(color):
    file = io.BytesIO()
    Image.new("RGB", (9, 9), color).save(file, "PNG")
    return pictures.portrait(file.getvalue())


def files(game, user, portraits=None):
    card = log(game.view(user), viewer(game.table, user), 0, game.steps, portraits)
    return {file.name: file.data for file in card.files}


@pytest.fixture
def shown(tmp_path):
    """Opens a page on a phone. It must ask for nothing more, and break none of its own policy."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        page = browser.new_page(viewport={"width": 330, "height": 700})
        file, asked, complaints = tmp_path / "fight.html", set(), []
        page.on("request", lambda request: asked.add(request.url))
        page.on("console", lambda message: complaints.append(message.text))

        def show(html):
            file.write_bytes(html)
            page.goto(file.as_uri())
            return page

        yield show
        browser.close()
    assert {url for url in asked if not url.startswith("data:")} == {file.as_uri()}
    assert not complaints


@in_chromium
@pytest.mark.long
def test_names_and_words_stay_text(shown):
    for typed in TYPED:
        game = Game()
        game.seat(typed, user=ANN).do(GM, a.Start()).add(typed + "2").do(GM, a.Begin())
        game.afflict("party", typed).hp("party", -11, 12).do(GM, a.CheckVitals())
        game.steps[-1].records.append(e.Record(e.Said(Who(typed, ANN), typed, ANN)))
        page = shown(files(game, ANN, {typed: face("red")})["fight.html"])

        title = f"{typed} against {typed}2"
        assert page.title() == f"{title} · Deathcup" and page.locator("h1").inner_text() == title
        assert page.locator(".fighters b").all_inner_texts() == [typed, typed + "2"]
        assert page.locator("blockquote").inner_text() == f"{typed}: {typed}"
        assert f"{typed} gains {typed}" in page.inner_text("main")
        assert f"{typed} is alive" in page.locator(".verdict p").first.inner_text()
        assert page.locator("img.face").get_attribute("alt") == f"Portrait of {typed}"
        assert page.locator("img").count() == 3
        assert not page.locator("script, a, em, s, body style, [onerror]").count()
        assert page.evaluate("document.documentElement.scrollWidth") == 330


@in_chromium
def test_the_page_has_rounds_faces_pictures_and_proofs_that_check(shown):
    game = fight()
    game.sealer = Seal("a key for this test")
    game.attack("Ann", 17).steps[-1].records.append(e.Record(e.Said(game["Ann"].who, "Ha", ANN)))
    game.fell("Ann", die=17).do(GM, a.CheckVitals(target="Ann")).fell("Bob", die=3).do(GM, a.End())
    page = shown(files(game, BOB, {"Ann": face("red"), "Orc": face("green")})["fight.html"])

    headings = ["Who fought", "Round 1", "The end"]
    assert page.locator("h2").all_inner_texts() == [*headings, "The dice under the cup"]
    assert page.evaluate("[...document.images].every(it => it.naturalWidth && it.alt)")
    assert page.locator("img.face").count() == 2 and page.locator("img.picture").count() >= 3
    speaker = page.locator(".words .face").evaluate("it => getComputedStyle(it).backgroundImage")
    assert page.locator("img.face").first.get_attribute("src") in speaker
    lifted, sealed = page.locator("#proofs article").all()
    fingerprint, proof, command = lifted.locator("code").all_inner_texts()
    assert proof.startswith("17:") and proof in command
    assert hashlib.sha256(proof.encode()).hexdigest() == fingerprint
    assert sealed.locator("code").all_inner_texts() == [game["Bob"].cup.fingerprint]

    backgrounds = []
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        page.emulate_media(media=media, color_scheme=scheme)
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        if folder := os.getenv("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"log-{media}-{scheme}.png"), full_page=True)
    assert backgrounds == ["rgb(246, 242, 234)", "rgb(24, 19, 34)", "rgb(255, 255, 255)"]


@pytest.mark.parametrize("over", [False, True])
def test_a_players_files_are_the_same_whatever_the_secrets(over):
    def play(die, hp, lurker):
        game = fight(foe=f"Level 1; HP {hp}; short sword")
        if lurker:
            game.add("Lurker", hidden=True).afflict("Lurker", "Hungry")
        game.do(GM, a.RollDice(dice="d20", secret=True), die)
        game.do(ANN, a.RollDice(dice="d20", secret=True), die)
        game.fell("Ann", die=die).do(GM, a.Peek())
        return game.do(GM, a.End()) if over else game

    one, other = play(3, 40, lurker=False), play(18, 57, lurker=True)
    portraits = {"Ann": face("red"), "Lurker": face("blue")}
    assert files(one, BOB, {"Ann": portraits["Ann"]}) == files(other, BOB, portraits)
    gms = files(other, GM, portraits)["fight.html"].decode()
    assert "Portrait of Lurker" in gms and "57/57 HP" in gms and "This is the GM's copy" in gms
    assert "secret rolls" in files(one, ANN)["fight.html"].decode()


def test_a_very_long_fight_keeps_its_end_within_the_limits(monkeypatch):
    monkeypatch.setattr(as_html, "MOST_PICTURES", 2)
    monkeypatch.setattr(as_html, "BYTES", 200_000)
    monkeypatch.setattr("bot.render.log._BYTES", 400_000)
    game = fight().fell("Ann", die=3)
    game.steps += [game.steps[-1]] * 1200
    written = files(game.do(GM, a.End()), BOB)
    page = written["fight.html"].decode()
    assert len(page) <= 200_000 and sum(map(len, written.values())) <= 400_000
    assert page.count('class="picture"') == 2
    assert "The fight is over" in page and "earliest steps" in page
    assert b'"complete": false' in written["fight.json"]


def text_of(game, user=BOB):
    """The page's title, its list of who fought, its story and its proofs, without the tags."""
    page = files(game, user)["fight.html"].decode()
    patterns = (r"<h1>(.*?)</h1>", r'id="fighters">(.*?)</section>')
    patterns += (r'class="story">(.*?)</section>', r'id="proofs">(.*?)</section>')
    found = ("\n".join(re.findall(pattern, page, re.S)) for pattern in patterns)
    return [" ".join(unescape(re.sub("<[^>]*>", "", part)).split()) for part in found]


@pytest.mark.parametrize(
    ("fallen", "orcs_hp", "title"),
    [
        ({}, -30, "Ann and Bob overcome 3 Orcs"),
        ({"Ann": 2}, -30, "Ann and Bob overcome 3 Orcs, but Ann dies"),
        ({"Ann": 2, "Bob": 19}, -1, "Ann and Bob fall to 3 Orcs, and Ann dies"),
        ({"Ann": 2, "Bob": 2}, -1, "Ann and Bob fall to 3 Orcs, and none survives"),
        ({}, -1, "Ann and Bob break off the fight with 3 Orcs"),
    ],
)
def test_the_title_has_the_outcome(fallen, orcs_hp, title):
    game = fight(count=3)
    for name, die in fallen.items():
        game.fell(name, die=die).do(GM, a.CheckVitals(target=name))
    game.hp("enemies", orcs_hp).add("Lurker", hidden=True).do(GM, a.End())
    assert text_of(game)[0] == text_of(game, GM)[0] == title


def test_the_page_comes_first_and_a_mob_is_one_line():
    game = fight(count=12).hp("Orc 2, Orc 5", -30)
    assert [*files(game, BOB)] == ["fight.html", "fight.md", "fight.json"]
    assert text_of(game)[1].endswith("Orcs ×12 10 unhurt, 2 defeated")
    assert "10 at 30/30 HP" in text_of(game, GM)[1]


def undo(game):
    """Take a step back, and mark it as the store does."""
    game.steps[-1].undone = True
    return game.undo()


def test_the_story_is_what_stands_and_a_die_taken_back_is_among_the_proofs():
    game = fight().set(timer="5m").fell("Ann", die=3)
    discarded = game["Ann"].cup.fingerprint
    _, _, story, proofs = text_of(undo(game))
    assert not story and f"Ann: taken back Fingerprint{discarded}" in proofs
    story = text_of(undo(game.attack("Ann", 17)).attack("Ann", 12))[2]
    assert story.count("Ann hits Orc") == 1 and "(12)" in story and "(17)" not in story


def test_every_file_has_the_proof_and_names_an_emoji_whatever_a_card_says(monkeypatch):
    game = fight().fell("Ann", die=3).do(GM, a.CheckVitals(target="Ann"))
    lifted = game.one(e.CupLifted)
    game.steps = game.steps[-1:]
    said = Passage("<:_orc_:123> and <a:wave:45>")
    monkeypatch.setattr("bot.render.story.tell", lambda event, people: said)
    written = {name: data.decode() for name, data in files(game, BOB).items()}
    assert all(lifted.proof in it and lifted.fingerprint in it for it in written.values())
    assert ":_orc_: and :wave:" in written["fight.html"]
    assert r":\_orc\_: and :wave:" in written["fight.md"]


@in_chromium
def test_the_verdict_and_last_words_are_large_and_the_working_small(shown, monkeypatch):
    game = fight().fell("Ann", die=3).do(GM, a.CheckVitals(target="Ann"))
    said = Passage("**Outcome**\n> Words\n-# Working")
    monkeypatch.setattr("bot.render.story.tell", lambda event, people: said)
    verdict = shown(files(game, BOB)["fight.html"]).locator(".verdict")
    size = "it => parseFloat(getComputedStyle(it).fontSize)"
    outcome, words, working = (
        verdict.get_by_text(it).evaluate(size) for it in ("Outcome", "Words", "Working")
    )
    assert outcome > words > 20 and working < 14


def test_discords_markup_becomes_html():
    assert markup.html("## **a**\n\n> *b*\n> -# `<c>`\n~~d~~ \\*") == (
        '<p class="large"><strong>a</strong></p><blockquote><p><em>b</em></p>'
        '<p class="small"><code>&lt;c&gt;</code></p></blockquote><p><s>d</s> *</p>'
    )
