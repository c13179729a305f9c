"""The demo as a person meets it: `deathcup demo` in a process, and its page in Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def demo(*arguments, command=(sys.executable, "-m", "bot"), cwd=None):
    """Yield the address that the demo prints."""
    argv = [*command, "demo", "--no-browser", *arguments]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
    assert process.returncode == 0


@contextmanager
def visit(url, width=420, height=900):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.goto(url)
        yield Page(page)
        browser.close()


class Page:
    def __init__(self, page):
        self.page = page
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
