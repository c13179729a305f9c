"""Finds the entries in a text file: one to a line, or in blocks as rulebooks print them.

Nothing marks a line as a name, a title or stats, so each is judged by what it holds and what is
around it. Where that leaves two readings, the line is a problem and not a guess.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Literal

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.statlines.grammar import NUMBERS
from bot.rulesets.statlines.tokenizer import BULLET, HEADING, plain
from bot.transfer.raw_entry import RawEntry

Reads = Callable[[str], bool]

_MOST_LINES = 50 * limits.BESTIARY
_TITLE_LINES = 10
# A sheet gives each of these once, so they tell one entry from the next. Every game's are here,
# for a file of the wrong one to be refused as that.
_LABELS = [label for rules in RULESETS.values() for label in rules.labels]
_VITALS = "|".join([NUMBERS["HP"].label, NUMBERS["Level"].label, *map(re.escape, _LABELS)])
_VITAL = re.compile(
    rf"(?<![^\W_])(?:({_VITALS})[\s:=*_(–—-]{{0,6}}\d|\d{{1,5}} ?(hp)\b)", re.IGNORECASE
)
_STAT = re.compile(
    rf"{_VITAL.pattern}|\b(?:dmg|damage|st|ac)[\s:=*_]{{0,6}}\d|\+ ?\d|[\s(][-−–]\d|\d attacks",
    re.IGNORECASE,
)
# What may end a name, surest first.
_AFTER_NAME = [re.compile(p) for p in (r":|\t", r"[|;=]| [-–] |—", r",")]
_RULE = re.compile(r"[-=_*~`|:#+—–\s]*|```\w+|//.*|[|\s]*name[\s|,;:]+stats?[|\s]*", re.IGNORECASE)
_MARKED = re.compile(r"#+ .*|\*\*[^*]+\*\*:?|__[^_]+__:?|[^:]+:")
_NAME_LABEL = re.compile(r"[*_]*name[*_]*:", re.IGNORECASE)
# The colon of a time or a web address labels nothing.
_LABELLED = re.compile(r"(?:(?<!\d):|:(?!\d)|[：\t])(?!//)[\s*_]{0,80}[^\s*_]")
_ITEMS = [names.Name(name) for rules in RULESETS.values() for name in rules.gear]
_WRAPPED = re.compile(r"(\*{1,3}|_{1,2}|`|\")(.+)\1")


@dataclass(frozen=True)
class _Line:
    place: str
    text: str
    # "either" reads as stats, but could be a name ("Master Thief") or an entry ("Bite: damage 3").
    kind: Literal["name", "entry", "stats", "either"]
    name: str = ""
    stats: str = ""
    after_gap: bool = False
    # Set off as a heading, in bold, or with a colon.
    marked: bool = False
    # Shaped like "Name: something", so never dropped as a title.
    labelled: bool = False
    # How many # it starts with.
    rank: int = 0


def raw_entries(content: str, ruleset: str, *, enemy: bool) -> Iterator[RawEntry]:
    @cache
    def reads(stats: str) -> bool:
        try:
            RULESETS[ruleset].read(stats, enemy=enemy)
        except Refusal:
            return False
        return True

    begun = False
    for head, body, following in _blocks(_without_preamble(_lines(content, reads))):
        lines = {line.place: line.text for line in body}
        if head.stats:
            lines = {head.place: head.stats} | lines
        if not lines and following and _is_title(head, following, begun):
            continue
        place, problem = _problem(head, body, begun)
        begun = True
        yield RawEntry(place, ruleset, head.name, lines, problem)


def _lines(content: str, reads: Reads) -> Iterator[tuple[_Line, str]]:
    """Each line that says something, and the text of the next."""
    rows = [(n, row.strip()) for n, row in enumerate(content.split("\n"), 1) if row.strip()]
    if len(rows) > _MOST_LINES:
        raise Refusal(f"A file can have at most {_MOST_LINES:,} lines of text. Split it up.")
    underlined = {number - 1 for number, row in rows if re.fullmatch("==+|--+", row)}
    rows = [(n, row) for n, row in rows if names.one_line(row) and not _RULE.fullmatch(row)]
    for at, (number, row) in enumerate(rows):
        bullet = BULLET.match(re.sub(r"^\*\s", "- ", row.replace("\t", " ")))
        line = _judge(f"Line {number}", row[bullet.end() if bullet else 0 :].strip("| \t"), reads)
        marked = line.marked or number in underlined or bool(_MARKED.fullmatch(row))
        after_gap = at == 0 or rows[at - 1][0] < number - 1
        following = rows[at + 1][1] if at + 1 < len(rows) else ""
        rank = len(row) - len(row.lstrip("#"))
        if rank and line.kind == "stats" and not reads(line.text):
            line = _Line(line.place, line.text, "name", _name(line.text))
        labelled = line.labelled or bool(_LABELLED.search(line.text))
        line = replace(line, marked=marked, labelled=labelled, after_gap=after_gap, rank=rank)
        yield line, following


def _without_preamble(lines: Iterator[tuple[_Line, str]]) -> Iterator[tuple[_Line, str]]:
    """Drop opening paragraphs that hold no stats, such as a title and a date."""
    opening: list[tuple[_Line, str]] = []
    for line, following in islice(lines, _TITLE_LINES):
        if line.after_gap and line.kind in ("name", "entry"):
            opening.clear()
        opening.append((line, following))
        if line.kind != "name" or line.labelled or _misspelt(line.text):
            break
    yield from opening
    yield from lines


def _judge(place: str, text: str, reads: Reads) -> _Line:
    if len(text) > 2 * limits.STAT_LINE or HEADING.match(plain(text)):
        return _Line(place, text, "stats", stats=text)
    if label := _NAME_LABEL.match(text):
        line = _judge(place, text[label.end() :].strip("*_ "), reads)
        return replace(line, marked=True, labelled=True)
    stat = _STAT.search(text)
    name, stats, sure = _cut(text, stat.start() if stat else len(text))
    if name and _VITAL.search(stats) and (sure or not reads(text)):
        return _Line(place, text, "entry", name, stats)
    # One known item is enough, or an entry with a misspelt one could pass for a title.
    has_stats = stat or (stats and any(map(reads, filter(None, re.split("[;,|]", stats)[:4]))))
    if name and sure and stats and has_stats:
        return _Line(place, text, "either" if reads(text) else "entry", name, stats)
    if has_stats or (stats and reads(name)):
        return _Line(place, text, "stats", stats=text)
    if name and _misspelt(stats):
        return _Line(place, text, "entry", name, stats)
    return _Line(place, text, "either" if reads(text) else "name", _name(text))


def _misspelt(stats: str) -> bool:
    """Whether it is nearly an item of any game. A short word is near too many to tell."""
    size = len(names.key(stats))
    near = names.similar(stats, _ITEMS) if size > 4 else []
    return any(abs(len(names.key(item.name)) - size) <= 1 for item in near)


def _cut(text: str, first_stat: int) -> tuple[str, str, bool]:
    """The name that a line may open with, the rest, and whether a colon or tab parts them."""
    for pattern in _AFTER_NAME:
        if found := pattern.search(text, 0, first_stat):
            name, rest = text[: found.start()], text[found.end() :]
            # The colon of "**Goblin:** HP 8" is inside the bold.
            closing = rest[: len(rest) - len(rest.lstrip("*_"))]
            if name.startswith(closing):
                name, rest = name + closing, rest[len(closing) :]
            return _name(name), rest.strip(), pattern is _AFTER_NAME[0]
    return _name(text[:first_stat].rstrip("([*_` ")), text[first_stat:], False


def _name(text: str) -> str:
    name = names.one_line(text).rstrip(":# ")
    if wrapped := _WRAPPED.fullmatch(name):
        return wrapped[2].rstrip(":. ")
    return name.removeprefix("**") if name.count("**") == 1 else name


def _blocks(
    lines: Iterator[tuple[_Line, str]],
) -> Iterator[tuple[_Line, list[_Line], _Line | None]]:
    """Each line that opens a block, the stats under it, and the line that opens the next."""
    head: _Line | None = None
    body: list[_Line] = []
    given: set[str] = set()
    for line, following in lines:
        if head is None or _opens(line, head, bool(given & _vitals(following))):
            if head:
                yield head, body, line
            head, body, given = line, [], _vitals(line.stats)
        else:
            body.append(line)
            given |= _vitals(line.text)
    if head:
        yield head, body, None


def _opens(line: _Line, head: _Line, next_repeats: bool) -> bool:
    if line.kind != "either":
        return line.kind != "stats"
    if line.stats:
        return bool(head.stats) and line.after_gap
    return line.marked or next_repeats


def _vitals(text: str) -> set[str]:
    return {(label or unit).lower() for label, unit in _VITAL.findall(text)}


def _is_title(head: _Line, following: _Line, begun: bool) -> bool:
    """Whether a line with no stats under it is a title, and not someone who lacks them."""
    if head.labelled:
        return False
    if begun:
        # A section's heading stands over one-line entries, or over headings of a lower rank.
        return head.marked and (following.kind == "entry" or 0 < head.rank < following.rank)
    apart = head.marked or following.after_gap or following.marked
    return apart or following.kind == "entry"


def _problem(head: _Line, body: list[_Line], begun: bool) -> tuple[str, str]:
    """Where a block is and, if it is unclear, why."""
    shown = names.quoted(head.text)
    anchored = any(_VITAL.search(text) for text in [head.stats, *(line.text for line in body)])
    if head.kind == "stats":
        return head.place, f"{shown} has no name. Put one before it, as in “Goblin: HP 8”."
    if not (head.stats or head.marked or head.after_gap or anchored):
        return head.place, f"{shown} is no known stat, nor a name with HP or a Level. Fix it."
    if not head.stats and not body:
        fix = "remove it" if begun else "put a blank line under it if it is a title"
        fix = "start the line with // if it is a title" if head.labelled else fix
        return head.place, f"{shown} has no stats that can be read. Add some, or {fix}."
    for line in body:
        if line.kind != "either":
            continue
        spaced = line.after_gap and not body[0].after_gap
        if line.stats:
            doubtful = spaced or not anchored or bool(head.stats)
        else:
            doubtful = spaced or (not begun and line is body[0] and line.after_gap and anchored)
        if doubtful:
            return line.place, (
                f"{names.quoted(line.text)} could be a new entry or belong to "
                f"{names.quoted(head.name)}. Give each entry one line, as in “Goblin: HP 8”."
            )
    return head.place, ""
