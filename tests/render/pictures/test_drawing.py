"""The cup, the reveal and the charts."""

import io
import subprocess
import sys

import msgspec
import pytest
from PIL import Image, ImageChops

from bot import limits
from bot.analysis.simulate import Entrant, Report
from bot.combat import actions as a
from bot.combat import events
from bot.render import chances, picture_specs, pictures, text
from bot.render.picture_specs import AnyPicture, CupPicture, HpChart, HpLine, RevealPicture
from bot.render.pictures import lettering
from bot.render.pictures.canvas import GOLD, GREEN, RED
from tests.combat.game import GM, fight


def opened(file):
    assert file.shown and 0 < text.length(file.alt) <= 1_024 and len(file.data) < 100_000
    return Image.open(io.BytesIO(file.data)).convert("RGB")


def holds(image, color):
    """Whether a good patch of it has that color."""
    off = ImageChops.difference(image, Image.new("RGB", image.size, color)).convert("L")
    return sum(off.histogram()[:8]) > 600


@pytest.fixture(scope="module")
def face():
    file = io.BytesIO()
    Image.new("RGB", (64, 64), (0, 90, 255)).save(file, "PNG")
    return pictures.portrait(file.getvalue())


def test_the_falls_picture_and_name_are_the_same_for_any_die(face):
    falls = [fight().fell("Ann", die=die, to=-3).one(events.Fell) for die in (1, 13, 14, 20)]
    (file,) = {pictures.draw(picture_specs.of(fell, "id"), face) for fell in falls}
    assert "35% to live" in file.alt and holds(opened(file), (0, 90, 255))


@pytest.mark.parametrize(
    ("die", "hp", "verdict", "margin"),
    [
        (17, -3, "alive", "3 to spare"),
        (9, -3, "dead", "5 short"),
        (14, -3, "alive", "Just enough"),
        (13, -3, "dead", "One short"),
        (20, -9, "alive", "A natural 20"),
        (20, -10, "dead", "Not even a 20"),
        (19, -10, "dead", "There was no hope"),
    ],
)
def test_the_reveal_agrees_with_the_rules(die, hp, verdict, margin):
    game = fight().fell("Ann", die=die, to=hp).do(GM, a.CheckVitals(target="Ann"))
    file = pictures.draw(picture_specs.of(game.one(events.CupLifted)))
    assert file.alt == f"Ann is {verdict}. The cup is lifted, and the d20 shows {die}. {margin}."
    heading = opened(file).crop((0, 0, 420, 160))
    assert (holds(heading, GREEN), holds(heading, RED)) == (verdict == "alive", verdict == "dead")
    assert holds(opened(file).crop((440, 150, 720, 380)), GOLD) == (die == 20)


def test_each_face_of_the_die_looks_different():
    dice = [opened(pictures.draw(RevealPicture("Ann", die, False, 30))) for die in range(1, 21)]
    assert len({die.crop((496, 208, 608, 288)).tobytes() for die in dice}) == 20


def test_at_no_chance_the_cup_says_so():
    file = pictures.draw(CupPicture("Ann", 0))
    assert "no hope" in file.alt and holds(opened(file).crop((0, 0, 420, 160)), RED)


def test_a_portrait_that_cannot_be_read_is_left_out(face):
    for broken in (b"junk", face[:30]):
        assert pictures.draw(CupPicture("Ann", 50), broken) == pictures.draw(CupPicture("Ann", 50))


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *[(name, name) for name in ("Zoë O'Hara", "Мирослава", "Αθηνά", "Đặng", "Goblin #2")],
        ("🔥 Ann 👨‍👩‍👧‍👦 Lee ❤️", "Ann Lee"),
        ("𝓐𝓷𝓷", "Ann"),
        ("Bx" + "\u0301\u0489" * 30, "Bx"),
        *[(name, "") for name in ("李小龍", "Ann 李", "محمد", "שרה", "अर्जुन", "🐉", "(🐉)")],
    ],
)
def test_a_name_is_written_whole_or_left_to_the_card(name, written):
    assert lettering.writable(name) == written
    assert pictures.draw(CupPicture(name, 50)).data == pictures.draw(CupPicture(written, 50)).data


def test_in_a_chart_such_a_name_goes_by_its_place():
    labels = lettering.labels(["Bo", "李", "Ann 🔥", "Ann 🧊"])
    assert labels == ["Bo", "No. 2", "No. 3 Ann", "No. 4 Ann"]


@pytest.mark.parametrize("name", ["W" * 64, "W " * 32, "i" * 61 + " 12", "W" * 30 + " W"])
def test_a_long_name_stays_clear_of_the_cup(name, face):
    long, short = (opened(pictures.draw(CupPicture(it, 50), face)) for it in (name, "A"))
    assert ImageChops.difference(long, short).getbbox()[2] <= 416


def test_specs_can_be_stored():
    chart = HpChart(2, (HpLine("Ann", 11, (11, 0, 0), (1,), "dead"),))
    specs = [CupPicture("Ann", 0, "id"), RevealPicture("Ann", 20, True, 11), chart]
    assert msgspec.json.decode(msgspec.json.encode(specs), type=list[AnyPicture]) == specs


def test_the_recap_has_each_characters_hp_from_when_they_joined():
    game = fight().hp("Ann", -3).seat("Cat").next().next().next().fell("Bob", die=2)
    assert game.round == 2
    assert picture_specs.of(game.do(GM, a.End()).one(events.FightEnded)).party == (
        HpLine("Ann", 11, (11, 8, 8)),
        HpLine("Bob", 11, (11, 11, 0), (2,), "uncertain"),
        HpLine("Cat", 11, (11, 11)),
    )


def test_the_hp_chart_follows_the_numbers():
    file = pictures.draw(HpChart(2, (HpLine("Ann", 10, (10, -2, 5), (1,)),)))
    assert "Ann: from 10 to 5 of 10, lowest -2, fell." in file.alt
    image = opened(file)

    def height(x):
        green = [y for y in range(112, 235) if image.getpixel((x, y))[1] > 190]
        return 230 - green[0]

    assert height(36) > 100 and height(360) < 10 and 45 < height(670) < 65


@pytest.mark.parametrize(
    ("size", "rounds"), [(0, 0), (1, 0), (4, 5_000), (9, 13), (limits.COMBATANTS - 1, 40)]
)
def test_the_hp_chart_takes_any_party_and_any_length(size, rounds):
    hp = tuple(9_999 - n * 4_001 % 19_000 for n in range(rounds + 1))
    party = [HpLine(f"{'W' * 60} {n}", 9_999, hp[n:], (0, 1, rounds), "dead") for n in range(size)]
    image = opened(pictures.draw(HpChart(rounds, tuple(party))))
    assert image.height <= 2 * image.width


def test_the_largest_simulation_fits_its_card_and_chart():
    names = [f"{'👹*' * 30} {n}" for n in range(30)]
    side = tuple(Entrant(name, 9_998, 9_999) for name in names)
    report = Report(1_000, 998, 1, 1, (1, 2, 3), [(name, 5, 1) for name in names], side, side)
    assert text.length(chances.simulation(report, 1_000).text) <= 4_000
    chart = pictures.simulation(report)
    assert "wins >99%" in chart.alt and "dies in <1%" in chart.alt
    assert holds(opened(chart), GREEN)


def test_a_bot_that_draws_nothing_holds_no_drawing_library():
    code = "import sys, bot.client, bot.render.picture_specs, bot.render.pictures.upload_limits\n"
    code += "assert not {'PIL', 'jinja2', 'markdown_it'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
