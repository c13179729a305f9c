"""The cup for any game, at a phone's size. Set SCREENSHOTS to a folder to keep pictures."""

import hashlib
import re

import pytest

from tests.demo.browser import demo, needs_chromium, visit

pytestmark = [needs_chromium, pytest.mark.long]


def verify_the_reveal(page, name):
    page.photograph(f"{name}-reveal")
    page.assert_in_view(page.messages.last)
    page.tap("Verify")
    page.photograph(f"{name}-verify")
    page.assert_in_view("never changed")
    proofs = set(re.findall(r"\d+:[0-9a-f]{32}", page.text))
    assert proofs and all(hashlib.sha256(it.encode()).hexdigest() in page.text for it in proofs)


def test_from_cup_seal_to_the_reveal_without_scrolling():
    with demo("--cup") as url, visit(url) as page:
        page.photograph("5e-0")
        page.assert_in_view("Try this first")
        for save in (1, 2, 3):
            page.tap("Next save")
            page.photograph(f"5e-{save}")
            page.assert_in_view(page.messages.last)
            if "is back, with 1 HP" in page.text:
                break
        else:
            page.become("Ben")
            page.tap("Check vitals")
        verify_the_reveal(page, "5e")

        page.become("Ann")
        page.type("/cup seal", name="Bo", rule="2d6: 2-5 dead, 6-8 loses a limb, 9-12 just winded")
        page.photograph("2d6-sealed")
        page.assert_in_view(page.messages.last)
        page.become("Ben")
        page.tap("Check vitals")
        assert re.search("Bo( is dead|: loses a limb|: just winded)", page.text)
        verify_the_reveal(page, "2d6")
