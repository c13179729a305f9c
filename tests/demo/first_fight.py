"""Play docs/first-fight.md in the demo, and take its pictures anew.

Run `python -m tests.demo.first_fight`. The dice are real, so each run tells another story.
If they fell someone too early, it fails: run it again.
"""

import io
import re
from pathlib import Path

from PIL import Image

from tests.demo.browser import demo, visit

PICTURES = Path(__file__).parents[2] / "docs" / "first-fight"
# The first of these that a card offers is pressed, so that nobody is likely to fall.
ANSWERS = ("Dodge", "Don't dodge", "Take Condition", "Lose HP", "Pass")


def card(page, words):
    return page.messages.filter(has_text=re.compile(words)).last


def keep(page, name, words):
    """Save a picture of the newest card that has these words."""
    page.page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(card(page, words).screenshot())).convert("RGB")
    picture.quantize(256).save(PICTURES / f"{name}.png", optimize=True)


def answer_until_a_turn(page):
    while not page.button("Attack", newest := page.messages.last).count():
        page.press(next(it for it in ANSWERS if page.button(it, newest).count()), newest)


def clear_the_table(page):
    """Take away the fight and the characters that the demo opens with."""
    page.become("GM")
    page.type("/combat end")
    page.type("/gm options", enemy_turn="gm")
    page.become("Ann")
    page.type("/forget")
    page.press("Erase")


def play(page):
    page.become("GM")
    page.type("/combat start", enemies="3 goblins")
    keep(page, "start", "A fight is brewing")

    page.become("Ann")
    page.press("Join")
    keep(page, "join", "Pick a ready-made character")
    page.pick("Pick one", "Fighter")
    page.type("/join", character="Cleric")

    page.become("GM")
    page.press("Begin")
    page.press("All attack")
    page.become("Ann")
    keep(page, "attacks", "Full Defense")
    answer_until_a_turn(page)

    keep(page, "turn", "Fighter's turn")
    page.press("Attack", page.messages.last)
    answer_until_a_turn(page)

    # The goblins might never fell anyone, so the GM does.
    hp = int(re.findall(r"Fighter (\d+)/", page.messages.last.inner_text())[-1])
    page.become("GM")
    page.type("/hp", target="Fighter", amount=str(-hp - 1))
    page.become("Ann")
    keep(page, "fall", "Fighter is down")

    page.press("Check vitals", page.messages.last)
    keep(page, "reveal", "Fighter is (alive|dead)")

    page.become("GM")
    page.press("GM")
    page.press("End fight")
    keep(page, "end", "The fight is over")


if __name__ == "__main__":
    with demo() as url, visit(url) as page:
        clear_the_table(page)
        play(page)
