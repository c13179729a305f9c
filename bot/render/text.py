"""People's text is escaped here and nowhere else, and any text is kept within Discord's limits."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from bot.names import EMOJI

People = Mapping[int, str]

# Markup, mentions, links, emoji codes, and the entities that a log's reader would decode.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#@]|:(?=\S)|(?i:(?<=\.gg)|(?<=\.com)|(?<=\.gift))/|&(?=\w+;)")
# What would start a list at the head of a line, also once the bot's own words follow it.
_LIST = re.compile(r"^(?:(?=[-+](?: |$))|\d+(?=[.)](?: |$)))", re.M)
# Longer text is seldom escaped twice, and would fill the cache's memory.
_SHORT = 100


def escape(text: str) -> str:
    """Return the text so that Discord shows it exactly as it was typed."""
    return _escaped(text) if len(text) > _SHORT else _escaped_again(text)


def _escaped(text: str) -> str:
    return _LIST.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", text))


# A press escapes dozens of names and workings, and most are those of the press before.
_escaped_again = lru_cache(maxsize=4096)(_escaped)


def spoken(text: str) -> str:
    """Return a person's own words, escaped but for their server emoji."""
    parts, at = [], 0
    for emoji in EMOJI.finditer(text):
        parts += [escape(text[at : emoji.start()]), emoji[0]]
        at = emoji.end()
    return "".join([*parts, escape(text[at:])])


def person(user: int | None, people: People) -> str:
    """Return a person's name, since a mention in an embed may show as a bare number."""
    return escape(people.get(user or 0, "someone"))


def moment(timestamp: float) -> str:
    """Return a timestamp that each reader sees as a span, such as "in 5 minutes"."""
    return f"<t:{int(timestamp)}:R>"


def day(timestamp: float) -> str:
    """Return a timestamp that each reader sees as a date in their own language."""
    return f"<t:{int(timestamp)}:D>"


def length(text: str) -> int:
    """Return the length in UTF-16 units, the strictest way in which Discord may count."""
    # Python has a fast path for "utf-16" alone, which begins with a byte order mark.
    return len(text) if text.isascii() else len(text.encode("utf-16", "replace")) // 2 - 1


def clip(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return _head(text, most - 1) + "…"


def label(text: str, most: int) -> str:
    """Shorten text in the middle, since it is the number at the end that tells enemies apart."""
    if length(text) <= most:
        return text
    tail = text[-(most // 6) :]
    return clip(text, most - length(tail)) + tail


def _head(text: str, most: int) -> str:
    """Return the start of the text, never ending in half a character or in a backslash."""
    return (
        text.encode("utf-16-le", "replace")[: 2 * most].decode("utf-16-le", "ignore").rstrip("\\")
    )


def fit(lines: Sequence[str], most: int, separator: str = "\n") -> str:
    """Join as many of the lines as there is room for, and count the rest."""
    if length(whole := separator.join(lines)) <= most:
        return whole
    if len(lines) == 1:
        return clip(whole, most)
    room = most - length(f"{separator}…and {len(lines)} more")
    ends = accumulate(length(line) + len(separator) for line in lines)
    kept = lines[: sum(end <= room for end in ends)] or [clip(lines[0], room)]
    return separator.join([*kept, f"…and {len(lines) - len(kept)} more"])


def pages(lines: Iterable[str], most: int) -> list[list[str]]:
    """Split the lines into pages that each fit. There is always at least one page."""
    result: list[list[str]] = [[]]
    used = 0
    for line in lines:
        whole = length(line)
        for piece, size in [(line, whole)] if whole <= most - 2 else _pieces(line, most - 2):
            used += size + 2
            if used > most:
                result.append([])
                used = size + 2
            result[-1].append(piece)
    return result


def _pieces(line: str, most: int) -> Iterator[tuple[str, int]]:
    """Yield a long line in pieces that fit, each with its length."""
    while length(line) > most:
        head = _head(line, most)
        head = head.rpartition(" ")[0] or head or line[: most // 2]
        yield head, length(head)
        line = line[len(head) :].lstrip(" ")
    yield line, length(line)


def bar(share: float, width: int = 10) -> str:
    """Return a bar that is empty only at a share of 0, and full only at 1."""
    filled = min(max(round(share * width), int(share > 0)), width - (share < 1))
    return "█" * filled + "░" * (width - filled)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: Fraction) -> str:
    """Return a chance to a tenth of a percent. Only a certainty shows as 0% or 100%."""
    tenths = round(1_000 * chance)
    if 0 < chance < 1 and tenths in (0, 1_000):
        return "over 99.9%" if tenths else "under 0.1%"
    return f"{tenths / 10:g}%"


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
