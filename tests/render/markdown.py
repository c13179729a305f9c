"""Markdown as a reader sees it, by SimCord's parser rather than by our own rules."""

from simcord.preview._markdown import markdown_tokens


def read(markdown):
    """The text that is shown, and the kinds of markup in it."""
    tokens = list(_flat(markdown_tokens(markdown)))
    shown = "".join(t.get("content", "") if t["type"] != "break" else "\n" for t in tokens)
    return shown, {token["type"] for token in tokens}


def _flat(tokens):
    for token in tokens:
        yield token
        yield from _flat(token.get("children", ()))
