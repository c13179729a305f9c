"""These functions find a text's separators without looking inside its brackets or quotes."""

import re

_ENCLOSED = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')


def masked(text: str) -> str:
    """Return the text at the same length, with filler inside each pair of brackets."""
    return _ENCLOSED.sub(_filler, text)


def split(text: str, separator: str) -> list[str]:
    """Return the trimmed pieces between matches of `separator`, leaving out the empty ones."""
    cuts = [found.span() for found in re.finditer(separator, masked(_QUOTED.sub(_filler, text)))]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [piece for piece in pieces if piece]


def _filler(found: re.Match[str]) -> str:
    return found[0][0] + "~" * (len(found[0]) - 2) + found[0][-1]
