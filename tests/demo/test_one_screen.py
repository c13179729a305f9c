"""The demo's page on a phone, used with no scrolling."""

import re
import sys

import pytest

from tests.demo.browser import demo, needs_chromium, visit

pytestmark = [needs_chromium, pytest.mark.long]


@pytest.fixture
def toy():
    with demo(command=(sys.executable, "-m", "tests.demo.toy_bot")) as url, visit(url) as page:
        yield page


@pytest.fixture
def page():
    with demo() as url, visit(url) as page:
        yield page


def scroll_up(page):
    page.list.hover()
    page.page.mouse.wheel(0, -100_000)
    page.page.wait_for_function("list => list.scrollTop === 0", arg=page.list.element_handle())


def test_the_page_follows_when_the_pressed_message_grows_moves_or_goes(toy):
    assert toy.list.bounding_box()["height"] >= 620
    for label in ("Move down", "Grow", "Aside", "Move down", "Grow", "Delete", "Delete"):
        toy.tap(label)
        toy.assert_at_newest()
    toy.assert_in_view("Message 79")
    assert not toy.button("Delete").count()


def test_the_page_can_be_read_back_and_follows_again_after_an_action(toy):
    scroll_up(toy)
    with pytest.raises(AssertionError, match="in view"):
        toy.tap("Grow")
    toy._act(toy.page.locator("#history-older").click)
    assert "Message 10" in toy.text and "Controls" not in toy.text
    toy.page.locator("#channel-composer-input").fill("Hello")
    toy.page.locator("#send-message").click()
    toy.messages.get_by_text("Hello").wait_for()
    toy._settle()
    toy.assert_at_newest()
    scroll_up(toy)
    toy.become("Ben")
    toy.assert_in_view("Hello")
    toy.page.reload()
    toy._settle()
    toy.assert_in_view("Hello")


def test_a_menu_on_a_card_that_is_edited_takes_the_same_pick_again(toy):
    for picks in (1, 2, 3):
        toy.choose("Pick", "Same")
        toy.assert_in_view(f"Picks: {picks}")


def test_an_embed_has_subtext(toy):
    toy.tap("Grow")
    toy.photograph("subtext")
    small = toy.messages.locator(".embed-description .markdown-subtext")
    assert small.all_inner_texts() == ["The working"]


def test_the_page_follows_commands_pictures_forms_and_viewers(page):
    page.assert_at_newest()
    page.become("GM")
    page.assert_at_newest()
    page.type("/hp", target="Cleric", amount="-12")
    assert page.messages.locator("img.embed-image").count()
    page.assert_at_newest()
    page.photograph("fallen")
    page.become("Ben")
    page.assert_at_newest()
    page.press("Join")
    page.tap("Make my own")
    page.submit(Name="Brunna")
    page.assert_at_newest()


def test_xp_is_awarded_under_the_chart(page):
    page.become("GM")
    page.type("/combat end")
    assert page.messages.last.locator("img.embed-image").count()
    page.tap("Award XP")
    page.choose("Pick one", "1 XP")
    page.photograph("awarded")
    assert "Fighter" in page.messages.last.inner_text()
    page.assert_in_view(page.messages.filter(has_text="1 XP").last)


def test_pickers_follow_one_another_and_a_spell_is_cast_by_a_button(page):
    page.become("Ben")
    page.type("/join", character="Mage")
    page.become("GM")
    page.type("/use", actor="Mage")
    page.choose("Pick one", "Binding Frost")
    page.choose("Pick one", "Skeleton 1")
    page.photograph("casting")
    page.assert_in_view(page.messages.last)
    page.tap("Safely")
    page.assert_at_newest()
    assert re.search("casts? Binding Frost on", page.text)


def test_the_panel_of_options_fits_the_screen_and_is_redrawn(page):
    page.become("GM")
    page.type("/combat end")
    page.type("/gm options")
    panel = page.messages.filter(has_text="This table plays").last
    page.assert_in_view(panel)
    page.photograph("options")
    for menu, pick in [
        ("Change a rule", "in any order"),
        ("Change a rule", "in seat order"),
        ("Change the timer", "1 day"),
        ("Change the game", "Double Trouble"),
    ]:
        page.choose(menu, pick)
        page.assert_at_newest()
        assert pick in panel.locator(".embed-description").inner_text()
    page.photograph("options changed")
