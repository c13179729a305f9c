"""A card's Markdown becomes HTML here. Links, images and raw HTML stay plain text."""

import re
from itertools import groupby

from markdown_it import MarkdownIt
from markupsafe import Markup

from bot.render.log.contents import named_emoji

_PARSER = MarkdownIt("zero").enable(["escape", "emphasis", "backticks", "strikethrough"])
# Discord goes line by line, and has small print, so only what is inside a line is CommonMark.
_START = re.compile(r"(> ?)?(-# |#{1,3} )?")


def inline(markdown: str) -> Markup:
    return Markup(_PARSER.renderInline(named_emoji(markdown)))


def html(markdown: str) -> Markup:
    parts: list[Markup] = []
    lines = [*map(_line, filter(None, markdown.split("\n")))]
    for quoted, group in groupby(lines, key=lambda line: line[0]):
        joined = Markup().join(shown for _, shown in group)
        parts.append(Markup("<blockquote>{}</blockquote>").format(joined) if quoted else joined)
    return Markup().join(parts)


def _line(line: str) -> tuple[bool, Markup]:
    """Return whether a line is quoted, and its HTML paragraph."""
    start = _START.match(line)
    assert start
    style = "" if not start[2] else ' class="small"' if start[2] == "-# " else ' class="large"'
    return bool(start[1]), Markup(f"<p{style}>{{}}</p>").format(inline(line[start.end() :]))
