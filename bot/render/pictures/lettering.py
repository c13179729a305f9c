"""Pictures have one font, and people's names are fitted to what it can write."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from PIL import ImageFont

from bot import limits

_FILE = Path(__file__).with_name("font") / "RobotoSlab-Bold.otf"
_NEVER_A_CHARACTER = "\uffff"


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FILE, size)


def _shape(char: str) -> bytes:
    return bytes(font(16).getmask(char))


@lru_cache(maxsize=2_048)
def _has(char: str) -> bool:
    """Return whether the font has a character. Pillow draws all that are missing alike."""
    if unicodedata.category(char)[0] in "MCZ":
        return char == " "
    return _shape(char) not in (_shape(_NEVER_A_CHARACTER), b"")


def writable(name: str) -> str:
    """Return a name without emoji and loose accents, or nothing if the font lacks a letter."""
    name = unicodedata.normalize("NFKC", name[: limits.NAME])
    if any(char.isalnum() and not _has(char) for char in name):
        return ""
    kept = " ".join("".join(filter(_has, name)).split())
    return kept if any(map(str.isalnum, kept)) else ""


def labels(names: Sequence[str]) -> list[str]:
    """Return a label for each name. One that is unwritable or ambiguous gets its place's number."""
    written = [*map(writable, names)]
    times = Counter(written)
    return [
        name if name and times[name] == 1 else f"No. {place} {name}".strip()
        for place, name in enumerate(written, 1)
    ]


def fit(words: str, width: float, size: int, least: int) -> tuple[str, int]:
    """Return words and a size that fit: shrunk down to `least`, then cut in the middle."""
    length = font(size).getlength(words)
    if length <= width:
        return words, size
    # In steps, so that few sizes are ever loaded.
    smaller = max(int(size * width / length) // 4 * 4, least)
    # The end is kept, since it is a number there that tells like names apart.
    tail = words[-3:] if words[-1].isdigit() else ""
    keep = min(len(words), int(len(words) * width * size / (length * smaller)) + 2)
    cut = words
    while keep > len(tail) and font(smaller).getlength(cut) > width:
        keep -= 1
        cut = words[: keep - len(tail)].rstrip() + "…" + tail
    return cut, smaller
