"""Help that fits where the table is, and its rules one topic at a time."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources

import msgspec
from msgspec import Struct

from bot import names
from bot.combat.views.table_view import View, Viewer
from bot.queries import Help
from bot.refusal import Choice
from bot.render.card import Card, menu
from bot.render.help_pages import FIRST_FIGHT, PAGES
from bot.render.next_step import next_step
from bot.rulesets import RULESETS

_NOW = "now"


class Topic(Struct, frozen=True):
    name: str
    text: str
    # What each value of an option adds.
    when: dict[str, dict[str, str]] = {}
    # Other words that find it.
    also: tuple[str, ...] = ()


def help_(view: View, reader: Viewer, about: str = "", *, may_claim: bool = True) -> Card:
    """The page `about`, or else what to do now. `may_claim` is as for `next_step`."""
    choices = [Choice(key, page.title, page.hint) for key, page in PAGES.items()]
    if page := PAGES.get(about):
        parts = [f"📖 **{page.title}**\n{page.text}"]
        choices = [Choice(_NOW, "What to do now"), *(c for c in choices if c.value != about)]
    else:
        now = next_step(view, reader, may_claim=may_claim)
        parts = [f"👉 **Now:** {now}", FIRST_FIGHT, f"Unofficial. {RULESETS[view.ruleset].credit}"]
    return Card("\n\n".join(parts), rows=[menu("More help on…", Help(), "about", choices)])


@cache
def topics(ruleset: str) -> list[Topic]:
    files = (RULESETS[ruleset].folder, resources.files("bot.combat.rules"))
    texts = [(folder / "topics.toml").read_text(encoding="utf-8") for folder in files]
    rows = [row for text in texts for row in tomllib.loads(text)["topic"]]
    return msgspec.convert(rows, list[Topic])


def topic(text: str, among: Sequence[Topic]) -> Topic:
    """A topic by its name, or by any words of it: "cup" is enough."""
    for candidate in among:
        if names.key(text) in map(names.key, candidate.also):
            return candidate
    holding = [t for t in among if names.key(text) in names.key(t.name)]
    if not names.matches(text, among) and len(holding) == 1:
        return holding[0]
    return names.find(text, among, what="rule", field="topic")


def rule(view: View, topic: Topic) -> Card:
    lines = [f"📖 **{topic.name}** · {RULESETS[view.ruleset].title}", topic.text.strip()]
    for option, meanings in topic.when.items():
        value = view.options[option]
        lines.append(
            f"**At this table** (`{option}` {value}): {meanings.get(value) or meanings['else']}"
        )
    return Card("\n".join(lines))
