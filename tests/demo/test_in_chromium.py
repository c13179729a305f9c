"""A newcomer's first minutes, at a phone's width. Set SCREENSHOTS to a folder to keep pictures."""

import hashlib
import os
import re
from pathlib import Path

import pytest

from tests.demo.browser import CHROMIUM, demo, visit

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.getenv("CI"), reason="needs Chromium")

PLAYERS = {"Fighter": "Ann", "Ranger": "Ben"}


def photograph(page, name):
    if folder := os.getenv("SCREENSHOTS"):
        page.messages.last.scroll_into_view_if_needed()
        page.page.screenshot(path=Path(folder, f"{name}.png"))


def answer_the_newest_card(page):
    """As its owner, and recklessly, so that somebody falls soon."""
    asking = page.messages.filter(has=page.page.locator(".component-button")).filter(
        has_text=re.compile("Attacks on|wounded|opening|'s turn"), has_not_text="📋"
    )
    card = asking.last.inner_text()
    if "the GM's turn" in card:
        page.become("GM")
        return page.press("All attack")
    whose = re.search(r"Attacks on (\w+)|(\w+) is wounded|(\w+) may counter|(\w+)'s turn", card)
    page.become(PLAYERS[whose[whose.lastindex]])
    for label in ("Lose HP", "Counter", "Don't dodge"):
        if page.button(label, asking.last).count():
            photograph(page, label)
            return page.press(label, asking.last)
    photograph(page, "turn")
    return page.pick("Attack with", "Goblin") if "Round 1" in card else page.press("Pass")


def test_the_page_says_what_to_try_and_it_works():
    with demo() as url, visit(url) as page:
        assert "Try this first" in page.text
        photograph(page, "welcome")
        page.press("All attack")
        page.become("Ben")
        page.press("Dodge")
        assert re.search(r"d20 \(\d+\).* vs \d+", page.text)

        page.become("GM")
        page.type("/hp", target="Fighter", amount="-14")
        assert "Nobody knows" in page.text
        page.type("/gm peek")
        assert "Under the cup, Fighter is" in page.text
        page.become("Ben")
        assert "Under the cup, Fighter is" not in page.text


def test_one_typed_command_runs_a_fight_to_a_fall_and_a_reveal():
    with demo() as url, visit(url) as page:
        page.press("End fight")
        page.type("/combat start", enemies="3 goblins")
        photograph(page, "lobby")
        page.press("Begin")
        for _ in range(300):
            if page.button("Check vitals").count():
                break
            answer_the_newest_card(page)
        photograph(page, "fall")
        fingerprint = re.findall(r"\b[0-9a-f]{64}\b", page.text)[-1]

        page.become("GM")
        under_cup = page.messages.filter(has_text=fingerprint)
        page.press("Check vitals", under_cup)
        photograph(page, "reveal")
        proof = re.search(r"\d+:[0-9a-f]{32}", page.text)[0]
        assert hashlib.sha256(proof.encode()).hexdigest() == fingerprint

        while not page.button("End fight").count():
            answer_the_newest_card(page)
            page.become("GM")
        page.press("End fight")
        assert re.search(r"dealt \d+, took \d+ · fell", page.text)
        photograph(page, "recap")


def test_a_character_is_built_by_pickers():
    with demo() as url, visit(url) as page:
        page.press("Join")
        photograph(page, "join")
        page.press("Build one")
        page.pick("Pick one", "Warrior")
        page.pick_several("Pick 2", "shield", "helmet")
        page.pick("Pick one", "Tracking")
        photograph(page, "building")
        page.pick_several("Pick 2", "Athletics", "Craft")
        page.pick("Pick one", "claymore")
        page.press("Roll the rest")
        photograph(page, "built")
        page.press("Name and play")
        page.submit(Name="Brunna")
        assert "In hand: claymore" in page.text and "Brunna (GM) takes a seat" in page.text


def test_a_careless_stat_line_is_corrected_by_presses():
    with demo() as url, visit(url) as page:
        page.press("Join")
        page.press("Make my own")
        page.submit(Name="vel", Stats="lvl 2, 14hp, masterwork urumi +3, sheild, lucky coin")
        assert "Did you mean shield" in page.text
        page.press("Edit and try again")
        page.submit(Stats="lvl 2, 14hp, masterwork urumi +3, shield, lucky coin")
        assert "Unarmed" in page.text
        photograph(page, "doubts")
        page.pick("urumi is", "A melee weapon: Base DMG 3")
        page.pick("shield is", "Mundane")
        page.pick("lucky coin is", "Just carried")
        photograph(page, "corrected")
        assert "In hand: urumi · +5 to hit" in page.text and "❓" not in page.text
