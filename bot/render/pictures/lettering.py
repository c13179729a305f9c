"""The one font, and what it can make of people's names."""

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
    """Pillow can't list a font's characters, but all that are missing come out alike."""
    if unicodedata.category(char)[0] in "MCZ":
        return char == " "
    return _shape(char) not in (_shape(_NEVER_A_CHARACTER), b"")


def writable(name: str) -> str:
    """The name less its emoji and loose accents. Empty if the font lacks one of its letters."""
    name = unicodedata.normalize("NFKC", name[: limits.NAME])
    if any(char.isalnum() and not _has(char) for char in name):
        return ""
    kept = " ".join("".join(filter(_has, name)).split())
    return kept if any(map(str.isalnum, kept)) else ""


def labels(names: Sequence[str]) -> list[str]:
    """One that can't be written, or told from another, goes by its place in the card's list."""
    written = [*map(writable, names)]
    times = Counter(written)
    return [
        name if name and times[name] == 1 else f"No. {place} {name}".strip()
        for place, name in enumerate(written, 1)
    ]


def fit(words: str, width: float, size: int, least: int) -> tuple[str, int]:
    """The words and a size at which they fit: smaller down to `least`, then cut in the middle."""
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
