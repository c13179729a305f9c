"""The demo as a person meets it: `deathcup demo` in a process, and its page in Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.getenv("CI"), reason="needs Chromium")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def demo(*arguments, command=None, cwd=None, seed=1):
    """Yield the address that the demo prints. Its dice are seeded, unless `command` starts it."""
    command = command or (sys.executable, "-m", "tests.demo.seeded", str(seed))
    argv = [*command, "demo", "--no-browser", *arguments]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
    assert process.returncode == 0


@contextmanager
def visit(url, width=390, height=720):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.goto(url)
        yield Page(page)
        browser.close()


def _span(element):
    box = element.bounding_box()
    return box["y"], box["y"] + box["height"]


class Page:
    """`press` and `pick` scroll to a control if they must. `tap` and `choose` never scroll."""

    def __init__(self, page):
        self.page = page
        self.list = page.locator("#channel-timeline")
        self.messages = page.locator("article.channel-message")
        self._settle()

    def _settle(self):
        self.page.wait_for_function("() => window.simcordPreview?.ready")

    def _act(self, gesture):
        """Do something that reaches the bot, and wait until the page shows the result."""
        revision = "window.simcordPreview.publishedRevision"
        before = self.page.evaluate(revision)
        gesture()
        self.page.wait_for_function(f"before => {revision} !== before", arg=before)
        self._settle()

    @property
    def text(self):
        return "\n".join(self.messages.all_inner_texts())

    def become(self, name):
        picker = self.page.locator("#viewer-picker")
        if picker.locator("option:checked").inner_text() != name:
            self._act(lambda: picker.select_option(label=name))

    def button(self, label, on=None):
        """The newest whose label starts like this."""
        starting = re.compile(f"^{label}")
        return (on or self.messages).locator(".component-button", has_text=starting).last

    def menu(self, placeholder):
        return self.messages.locator(f'.select-trigger[aria-label^="{placeholder}"]').last

    def press(self, label, on=None):
        self._act(self.button(label, on).click)

    def pick(self, placeholder, option=""):
        self.menu(placeholder).click()
        self._act(self.page.locator(".select-option:visible", has_text=option).first.click)

    def tap(self, label, on=None):
        self._act(lambda: self._touch(self.button(label, on)))

    def choose(self, placeholder, option=""):
        """The menu must be in view, and stay so. Only its own list of options may scroll."""
        self._touch(self.menu(placeholder))
        self._settle()
        self.assert_in_view(self.menu(placeholder))
        wanted = self.page.locator(".select-option:visible", has_text=option).first
        wanted.evaluate("it => { it.closest('.select-list').scrollTop = it.offsetTop }")
        self._act(lambda: self._click_at(wanted))

    def _touch(self, control):
        self.assert_in_view(control)
        self._click_at(control)

    def _click_at(self, control):
        box = control.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def assert_in_view(self, what):
        """All of a message, a control, or the last paragraph with this text, is on the screen."""
        if isinstance(what, str):
            what = self.messages.get_by_text(what).last
        (top, bottom), (first, last) = _span(what), _span(self.list)
        said = f"{what.inner_text()!r} is at {top} to {bottom}, and {first} to {last} is in view"
        assert first - 1 <= top < bottom <= last + 1, said

    def assert_at_newest(self):
        """The bottom of the newest message is in view, however tall that is."""
        (_, bottom), (first, last) = _span(self.messages.last), _span(self.list)
        assert first < bottom <= last + 1, f"it ends at {bottom}, and {first} to {last} is in view"
        assert self.page.locator("#history-newer").is_hidden()

    def photograph(self, name):
        """Keep the screen as it is, if SCREENSHOTS names a folder."""
        if folder := os.getenv("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"))

    def type(self, command, **options):
        self.page.locator("#channel-composer-input").fill(command)
        self.page.get_by_role("option").filter(has_text=command).first.click()
        for name, value in options.items():
            box = self.page.locator(f'input[data-option="{name}"]')
            if not box.count():
                self.page.locator(".command-ghost").click()
                self.page.get_by_role("option").filter(has_text=re.compile(f"^{name}")).click()
            box.fill(value)
        self._act(self.page.locator("#send-message").click)

    def pick_several(self, placeholder, *options):
        self.menu(placeholder).click()
        for option in options:
            self.page.locator(".select-option:visible", has_text=option).first.click()
        self._act(self.page.get_by_role("button", name="Apply").click)

    def submit(self, **typed):
        for label, value in typed.items():
            self.page.get_by_role("dialog").get_by_label(label).fill(value)
        self._act(self.page.get_by_role("button", name="Submit").click)
