"""A newcomer's first minutes, at a phone's width. Set SCREENSHOTS to a folder to keep pictures."""

import hashlib
import re

import pytest
from playwright.sync_api import expect

from tests.demo.browser import demo, needs_chromium, visit

pytestmark = needs_chromium


def answer_the_newest_card(page):
    """Recklessly, so that somebody falls soon. Return False if no card asks anything."""
    asking = page.messages.filter(has=page.page.locator(".component-button")).filter(
        has_text=re.compile("Attacks on|wounded|opening|(Fighter|Cleric)'s turn"), has_not_text="📋"
    )
    if not asking.count():
        return False
    for label in ("Lose HP", "Counter", "Don't dodge", "Pass"):
        if page.button(label, asking.last).count():
            page.photograph(label)
            page.press(label, asking.last)
            break
    return True


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_a_newcomer_comes_to_a_fall_and_a_reveal_without_changing_viewer(ruleset):
    with demo("--ruleset", ruleset) as url, visit(url) as page:
        expect(page.messages.get_by_text("Try this first")).to_be_in_viewport()
        expect(page.menu("Attack with")).to_be_in_viewport()
        page.photograph("welcome")
        page.pick("Attack with", "Skeleton")
        while not page.button("Last words").count():
            assert answer_the_newest_card(page)
        page.photograph("fall")
        under_cup = page.messages.filter(has_text="Fingerprint of the d20").first
        fingerprint = re.search(r"\b[0-9a-f]{64}\b", under_cup.inner_text())[0]
        assert under_cup.locator("img[src]:not(.avatar)").count()

        while f"of fingerprint {fingerprint}" not in page.text:
            page.press("Check vitals", under_cup)
            if f"of fingerprint {fingerprint}" not in page.text:
                answer_the_newest_card(page)
        page.photograph("reveal")
        proof = re.search(r"\d+:[0-9a-f]{32}", page.text)[0]
        assert hashlib.sha256(proof.encode()).hexdigest() == fingerprint
        page.press("Verify")
        assert "The die never changed" in page.text


def test_the_gms_seat_is_there_to_try_and_keeps_its_secrets():
    with demo() as url, visit(url) as page:
        page.become("GM")
        page.type("/hp", target="Fighter", amount="-4")
        page.type("/gm peek")
        assert "Under the cup, Fighter is" in page.text
        page.become("Ben")
        assert "Nobody knows" in page.text and "Under the cup, Fighter is" not in page.text
        page.become("GM")
        page.type("/combat end")
        assert re.search(r"dealt \d+, took \d+ · fell", page.text)


def test_names_and_narration_stay_text():
    name, line = "**<b>x</b>** # @everyone", "# [click](https://example.com) ||hush|| <@1> `a`"
    with demo() as url, visit(url) as page:
        page.become("Ben")
        page.press("Join")
        page.press("Make my own")
        page.submit(Name=name)
        page.type("/say", text=line)
        said = page.messages.filter(has_text="hush").last
        assert f"{name}: {line}".replace("<@1>", "@someone") in said.inner_text()
        assert not said.locator(".embed-description").locator("a, h1, code, b").count()


def test_a_character_is_built_by_pickers():
    with demo() as url, visit(url) as page:
        page.become("Ben")
        page.press("Join")
        page.photograph("join")
        page.press("Build one")
        page.pick("Pick one", "Warrior")
        page.pick_several("Pick 2", "shield", "helmet")
        page.pick("Pick one", "Tracking")
        page.photograph("building")
        page.pick_several("Pick 2", "Athletics", "Craft")
        page.pick("Pick one", "claymore")
        page.press("Roll the rest")
        page.photograph("built")
        page.press("Name and play")
        page.submit(Name="Brunna")
        assert "In hand: claymore" in page.text and "Brunna (Ben) takes a seat" in page.text


def test_a_careless_stat_line_is_corrected_by_presses():
    with demo() as url, visit(url) as page:
        page.become("Ben")
        page.press("Join")
        page.press("Make my own")
        page.submit(Name="vel", Stats="lvl 2, 14hp, masterwork urumi +3, sheild, lucky coin")
        assert "Did you mean shield" in page.text
        page.press("Edit and try again")
        page.submit(Stats="lvl 2, 14hp, masterwork urumi +3, shield, lucky coin")
        assert "Unarmed" in page.text
        page.photograph("doubts")
        page.pick("urumi is", "A melee weapon: Base DMG 3")
        page.pick("shield is", "Mundane")
        page.pick("lucky coin is", "Just carried")
        page.photograph("corrected")
        assert "In hand: urumi · +5 to hit" in page.text and "❓" not in page.text
