"""A newcomer's first minutes, at a phone's width. Set SCREENSHOTS to a folder to keep pictures."""

import hashlib
import re

import pytest

from tests.demo.browser import demo, needs_chromium, visit
from tests.lengths import long

pytestmark = needs_chromium


# Recklessly, so that the Fighter falls soon and the Cleric lives to check.
PREFERRED = ("Check vitals", "Take Condition", "Lose HP", "Counter", "Don't dodge", "Attack")


@pytest.mark.parametrize("ruleset", ["froth", long("dt")])
def test_a_newcomer_comes_to_a_fall_and_a_reveal_without_scrolling(ruleset):
    """`tap` asserts that its control is on the screen."""
    with demo("--ruleset", ruleset, seed=2) as url, visit(url) as page:
        page.assert_in_view("Try this first")
        verdicts = page.messages.filter(has_text=re.compile("is (alive|dead)"))
        for step in range(60):
            page.photograph(f"{ruleset}-{step}")
            newest = page.messages.last
            # On a busy machine, the next card can come a moment after the answer.
            page.button(f"({'|'.join(PREFERRED)})", newest).wait_for()
            page.tap(next(it for it in PREFERRED if page.button(it, newest).count()), newest)
            if verdicts.count():
                break
        page.photograph(f"{ruleset}-reveal")
        verdict = verdicts.last
        page.assert_in_view(verdict.get_by_text(re.compile("is (alive|dead)")).first)
        page.assert_in_view(verdict.locator("img[src]:not(.avatar)").last)
        page.assert_in_view(page.messages.last)

        page.tap("Verify", verdict)
        page.photograph(f"{ruleset}-verify")
        page.assert_in_view("The die never changed")
        proof = re.search(r"\d+:[0-9a-f]{32}", page.text)[0]
        assert f"Fingerprint of the d20: {hashlib.sha256(proof.encode()).hexdigest()}" in page.text


@pytest.mark.long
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
        assert re.search(r"dealt 0, took 4: 2 → -2 HP · 💀 under the cup", page.text)


@pytest.mark.long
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


@pytest.mark.long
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


@pytest.mark.long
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
