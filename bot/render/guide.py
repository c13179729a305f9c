"""The guide gives help that fits where the table is, and its rules one topic at a time."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources

import msgspec
from msgspec import Struct

from bot import names
from bot.combat.views.table_view import View, Viewer
from bot.queries import Help
from bot.refusal import Choice, Unclear
from bot.render.card import Card, menu
from bot.render.help_pages import ANY_GAME, FIRST_FIGHT, PAGES
from bot.render.next_step import next_step
from bot.rulesets import RULESETS
from bot.rulesets.statlines.counts import singulars

_NOW = "now"


class Topic(Struct, frozen=True):
    name: str
    text: str
    # What each value of an option adds.
    when: dict[str, dict[str, str]] = {}
    # Other words that find it.
    also: tuple[str, ...] = ()
    # A stat line, which /help shows too.
    example: str = ""


def help_(view: View, reader: Viewer, about: str = "", *, no_claim: str | None = None) -> Card:
    """Return the help page `about`, or else what to do now. See `next_step` for `no_claim`."""
    choices = [Choice(key, page.title, page.hint) for key, page in PAGES.items()]
    if page := PAGES.get(about):
        parts = [f"📖 **{page.title}**\n{page.text}"]
        if page.shows_a_stat_line:
            parts += [_example(view, it) for it in topics(view.ruleset) if it.example]
        choices = [Choice(_NOW, "What to do now"), *(c for c in choices if c.value != about)]
    else:
        now = next_step(view, reader, no_claim=no_claim)
        parts = [
            f"👉 **Now:** {now}",
            ANY_GAME,
            FIRST_FIGHT,
            f"Unofficial. {RULESETS[view.ruleset].credit}",
        ]
    return Card("\n\n".join(parts), rows=[menu("More help on…", Help(), "about", choices)])


@cache
def topics(ruleset: str) -> list[Topic]:
    files = (RULESETS[ruleset].folder, resources.files("bot.combat.rules"))
    texts = [(folder / "topics.toml").read_text(encoding="utf-8") for folder in files]
    rows = [row for text in texts for row in tomllib.loads(text)["topic"]]
    return msgspec.convert(rows, list[Topic])


def _example(view: View, topic: Topic) -> str:
    return f"**A stat line for {RULESETS[view.ruleset].title}:** `{topic.example}`"


def topic(text: str, among: Sequence[Topic]) -> Topic:
    """Return the topic that has these words in its name or its `also`: "cup" is enough.

    For any other words, raise `Unclear` with every topic on offer and the likeliest first.
    """
    forms = {names.key(form) for form in (text, *singulars(text))}
    called = [t for t in among if any(names.key(word) in forms for word in (t.name, *t.also))]
    holding = [t for t in among if any(form in names.key(t.name) for form in forms)]
    found = called or names.matches(text, among) or holding
    if len(found) == 1:
        return found[0]
    word = re.compile(rf"\b{re.escape(text.strip())}", re.IGNORECASE)
    telling = [t for t in among if word.search(t.text)]
    offered = dict.fromkeys(t.name for t in (*found, *names.similar(text, among), *telling, *among))
    question = f"No one rule is called {names.quoted(text)}. Which do you mean?"
    raise Unclear(question, "topic", (Choice(name, name) for name in offered))


def rule(view: View, topic: Topic) -> Card:
    lines = [f"📖 **{topic.name}** · {RULESETS[view.ruleset].title}", topic.text.strip()]
    lines += [_example(view, topic)] if topic.example else []
    for option, meanings in topic.when.items():
        value = view.options[option]
        lines.append(
            f"**At this table** (`{option}` {value}): {meanings.get(value) or meanings['else']}"
        )
    return Card("\n".join(lines))
