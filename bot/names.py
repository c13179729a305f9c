"""Names are cleaned and matched here, and nowhere else."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple, Protocol, TypeVar

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from bot import limits
from bot.refusal import Choice, Refusal, Unclear

# Emoji and several scripts need these; every other format character can hide or reorder text.
_JOINERS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
_COLORS = re.compile("\x1b\\[[0-9;]*m")
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
_IGNORED = re.compile("[\\s\\-_'\"`´‘’‚‛“”„ʼ′‐-―−\u200c\u200d\ufe00-\ufe0f]+")
_ACCENTS = re.compile("[\u0300-\u036f]+")
# Taken apart, the quote ´ is a space and an accent, and a Turkish İ in lower case keeps its dot.
_NO_ACCENT = re.compile("(?<= )[\u0300-\u036f]+|(?<=i)\u0307")
# Letters whose accent Unicode does not take apart.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CLOSE_ENOUGH = 70
# Normalizing takes time by the square of a run of accents, so a word too long for any name is done
# in pieces.
_PIECE = re.compile(f"[^ ]{{1,{4 * limits.NAME}}}")
_SEPARATOR = re.compile(r"[,;]|(?<![^ ,;])(?:and|&)(?= )", re.IGNORECASE)
# Enough for a full fight in which each name holds several.
_MOST_SEPARATORS = 5 * limits.COMBATANTS

# How Discord sends a mention of a person, a role or a channel, and a server's own emoji.
MENTION = re.compile(r"<(?P<sign>@[!&]?|#)(?P<id>[0-9]{1,20})>")
EMOJI = re.compile(r"<a?(:[A-Za-z0-9_]{2,32}:)[0-9]{1,20}>")


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Name(NamedTuple):
    """A `Name` lets a plain string stand where a named thing is needed."""

    name: str


N = TypeVar("N", bound=Named)


def one_line(text: str) -> str:
    """Drop terminal colors and control and invisible characters, and put the rest on one line."""
    if not text.isascii() or not text.isprintable():
        text = composed("".join(map(_printable, _COLORS.sub("", text))))
    return " ".join(text.split())


def composed(text: str) -> str:
    """Return the text with each accent joined to its letter, as names are stored."""
    return _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


def _printable(char: str) -> str:
    if char.isspace() or char in _BLANKS:
        return " "
    hidden = unicodedata.category(char) in {"Cc", "Cf", "Cs"} and not _JOINERS.match(char)
    return "" if hidden else char


def clean(text: str, what: str = "A name", most: int = limits.NAME) -> str:
    """Return a name that is fit to store, or refuse it with the reason."""
    # What is far too long is refused without being read.
    name = one_line(text) if len(text) <= limits.STAT_LINE else text
    if len(name) > most:
        raise Refusal(f"{what} can have at most {most} characters. Shorten it.")
    if not any(unicodedata.category(char)[0] in "LNSP" for char in key(name)):
        raise Refusal(f"{what} needs at least one visible letter, digit or symbol. Type one.")
    return name


def spelling(text: str) -> str:
    """Return what tells one name from another: all but its case, spacing, hyphens and quotes."""
    return _spelling(text[: 4 * limits.NAME])


@lru_cache(maxsize=4096)
def _spelling(text: str) -> str:
    # It is folded twice, because taking a character apart can yield a capital.
    apart = unicodedata.normalize("NFKD", one_line(text).casefold()).casefold()
    return unicodedata.normalize("NFC", _IGNORED.sub("", _NO_ACCENT.sub("", apart)))


def key(text: str) -> str:
    """Return what a name is looked up by: its `spelling` without the accents."""
    return _key(text[: 4 * limits.NAME])


@lru_cache(maxsize=4096)
def _key(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", _spelling(text))).translate(_PLAIN)


def unnamed(mention: re.Match[str]) -> str:
    """Return what stands for a mention whose name is not known."""
    return {"#": "#channel", "@&": "@role"}.get(mention["sign"], "@someone")


def without_emoji(text: str) -> str:
    """Return the text with each server emoji as `:name:`."""
    return EMOJI.sub(r"\1", text)


def quoted(text: str) -> str:
    """Return what someone typed, in quotes and short enough to repeat in a refusal."""
    shown = one_line(MENTION.sub(unnamed, without_emoji(text[: 4 * limits.NAME])))
    return f"“{shown[: limits.NAME]}{'…' if len(shown) > limits.NAME else ''}”"


def matches(text: str, things: Sequence[N]) -> list[N]:
    """Return the things called `text`, else those whose names start with it.

    Accents count only where they tell things apart: "Mu" fits both Mù and Mủ, and "Mù" fits one.
    """
    wanted = key(text)
    alike = [thing for thing in things if key(thing.name) == wanted]
    if exact := [thing for thing in alike if spelling(thing.name) == spelling(text)]:
        return exact
    begun = starting(text, things)
    if not alike:
        return begun
    # With its accents in doubt, it may as well mean one of a mob: "Mu" fits Mù and Mủ 1.
    others = {spelling(thing.name) for thing in alike}
    mob = [
        thing
        for thing in begun
        if key(thing.name)[len(wanted) :].isdigit()
        and spelling(thing.name).rstrip("0123456789") not in others
    ]
    return _as_accented(text, alike + mob)


def starting(text: str, things: Sequence[N]) -> list[N]:
    """Return the things whose names are `text` or start with it."""
    wanted = key(text)
    return _as_accented(text, [it for it in things if wanted and _starts(key(it.name), wanted)])


def _as_accented(text: str, found: list[N]) -> list[N]:
    """Return the things that start with the accents as typed, or all of them if none does."""
    typed = spelling(text)
    if unicodedata.normalize("NFD", typed) == key(text):
        return found
    return [thing for thing in found if spelling(thing.name).startswith(typed)] or found


def _starts(name: str, prefix: str) -> bool:
    # "Goblin 1" is no way of saying "Goblin 12".
    splits_a_number = prefix[-1].isdigit() and name[len(prefix) :][:1].isdigit()
    return name.startswith(prefix) and not splits_a_number


class _Reading(NamedTuple):
    """A reading is one way to split a list. The lesser of two is the better."""

    unknown: int = 0
    inexact: int = 0
    length: int = 0
    parts: tuple[str, ...] = ()

    def then(self, part: str, found: str | None) -> "_Reading":
        exact = found == key(part)
        # A comma is part of a shortened name only if its two sides name nothing by themselves.
        inexact = 0 if exact else 3 if "," in part or ";" in part else 1
        unknown = self.unknown + (found is None)
        return _Reading(unknown, self.inexact + inexact, self.length + 1, (*self.parts, part))


def pieces(text: str) -> list[tuple[int, int]]:
    """Return where each piece between a list's separators starts and ends."""
    gaps = list(_SEPARATOR.finditer(text))
    if len(gaps) > _MOST_SEPARATORS:
        raise Refusal(f"That list is too long. Name at most {limits.COMBATANTS}.")
    starts = [0, *(gap.end() for gap in gaps)]
    return list(zip(starts, [*(gap.start() for gap in gaps), len(text)], strict=True))


def split(text: str, things: Sequence[Named]) -> list[str]:
    """Split a list of names at commas, semicolons, "and" and "&", which a name may hold too.

    Take the reading with the fewest unknown names, then the fewest shortened ones, then the fewest
    in all. There is always at least one part.
    """
    if not _SEPARATOR.search(text) or matches(text, things):
        return [text]
    starts, ends = zip(*pieces(text), strict=True)
    keys = sorted({key(thing.name) for thing in things})
    # The best reading of all that comes before each piece.
    best = {0: _Reading()}
    for first, start in enumerate(starts):
        for last in range(first, len(ends)):
            part = text[start : ends[last]].strip()
            found = _first_match(key(part), keys)
            if found is not None or last == first:
                reading = best[first].then(part, found) if part else best[first]
                best[last + 1] = min(reading, best.get(last + 1, reading))
            if part and found is None:
                break
    return list(best[len(ends)].parts) or [text]


def _first_match(wanted: str, keys: Sequence[str]) -> str | None:
    """Return the first of the sorted keys that equals `wanted` or starts with it."""
    onward = islice(keys, bisect_left(keys, wanted), None)
    alike = takewhile(lambda name: name.startswith(wanted), onward)
    return next((n for n in alike if n == wanted or (wanted and _starts(n, wanted))), None)


def similar(text: str, things: Sequence[N]) -> list[N]:
    """Return the things that `text` may have meant, likeliest first. With no text, return all."""
    wanted = key(text)

    def likeness(thing: N) -> float:
        name = key(thing.name)
        if wanted in name:
            return 101 + name.startswith(wanted) + (name == wanted)
        if len(wanted) > 2 * len(name) + 1:
            return 0
        # One slip is a large share of a short word: "orc" for Ork, or for Ork 2.
        words = [name, *(key(word) for word in thing.name.split() if len(word) > 2)]
        slip = len(wanted) > 1 and any(OSA.distance(wanted, word) <= 1 for word in words)
        return max(fuzz.ratio(wanted, name), _CLOSE_ENOUGH if slip else 0)

    scored = [(likeness(thing), thing) for thing in things]
    return [thing for score, thing in sorted(scored, key=lambda s: -s[0]) if score >= _CLOSE_ENOUGH]


def by_name(thing: Named) -> Choice:
    return Choice(thing.name, thing.name)


def find(
    text: str,
    things: Sequence[N],
    *,
    what: str,
    field: str = "",
    choice: Callable[[N], Choice] = by_name,
) -> N:
    """Return the one thing that `text` names, and never guess.

    An ambiguous or misspelt name is `Unclear` if there is a `field` for a picker to fill, and
    otherwise a refusal that holds the suggestions.
    """
    found = matches(text, things)
    if len(found) == 1:
        return found[0]
    if found:
        raise ambiguous(text, what, field, [*map(choice, found)])
    cause = f"There is no {what} called {quoted(text)}."
    if near := similar(text, things):
        raise asking(cause, field, [*map(choice, near)])
    if things:
        raise Refusal(f"{cause} Choose from {listed(things, 'or')}.")
    raise Refusal(f"{cause} There are none to choose from.")


def ambiguous(text: str, what: str, field: str, choices: Sequence[Choice]) -> Refusal:
    """Return the refusal for a name that fits several things, as a picker if there is a `field`."""
    return asking(f"{quoted(text)} fits more than one {what}.", field, choices)


def asking(cause: str, field: str, choices: Sequence[Choice]) -> Refusal:
    """Return a picker for `field`, or with no field, a refusal that lists the choices."""
    if field:
        return Unclear(f"{cause} Which do you mean?", field, choices)
    return Refusal(f"{cause} Did you mean {listed([Name(c.label) for c in choices], 'or')}?")


def listed(things: Sequence[Named], last: str = "and", most: int = 8) -> str:
    """Return the things' names as a phrase, such as "A, B and C"."""
    words = [thing.name for thing in things[:most]]
    if len(things) > most:
        words.append(f"{len(things) - most} more")
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
