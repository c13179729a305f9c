"""Each line of a text file is judged to be a name, a whole entry, stats, or possibly either."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.statlines.grammar import NUMBERS
from bot.rulesets.statlines.tokenizer import BULLET, HEADING, plain
from bot.transfer import brackets

Reads = Callable[[str], bool]

MOST_LINES = 50 * limits.BESTIARY
# A sheet gives each of these once, so they tell one entry from the next. Every game's are here,
# for a file of the wrong one to be refused as that.
_LABELS = [label for rules in RULESETS.values() for label in rules.labels]
_VITALS = "|".join([NUMBERS["HP"].label, NUMBERS["Level"].label, *map(re.escape, _LABELS)])
# The HP that an item heals is not the sheet's.
_NOT_HEALED = "".join(
    f"(?<!{verb} )" for verb in ("heal", "heals", "restores", "regains", "recovers")
)
_VITAL = re.compile(
    rf"(?<![^\W_])(?:({_VITALS})[\s:=*_(–—-]{{0,6}}\d|{_NOT_HEALED}\d{{1,5}} ?(hp)\b)",
    re.IGNORECASE,
)
STAT = re.compile(
    rf"{_VITAL.pattern}|\b(?:dmg|damage|st|ac)[\s:=*_]{{0,6}}\d|\+ ?\d|[\s(][-−–]\d|\d attacks",
    re.IGNORECASE,
)
# What may end a name, surest first.
_AFTER_NAME = [re.compile(p) for p in (r":|\t", r"[|;=]| [-–] |—", r",")]
_RULE = re.compile(r"[-=_*~`|:;,#+—–\s]*|```\w+|//.*|name[\s:]+stats?", re.IGNORECASE)
_MARKED = re.compile(r"#+ .*|\*\*[^*]+\*\*:?|__[^_]+__:?|[^:]+:")
_NAME_LABEL = re.compile(r"[*_]*name[*_]*:", re.IGNORECASE)
# The colon of a time or a web address labels nothing.
_LABELLED = re.compile(r"(?:(?<!\d):|:(?!\d)|[：\t])(?!//)[\s*_]{0,80}[^\s*_]")
_ITEMS = [names.Name(name) for rules in RULESETS.values() for name in rules.gear]
_WRAPPED = re.compile(r"(\*{1,3}|_{1,2}|`|\")(.+)\1")
# Four digits may be the year of a title.
_BARE_NUMBER = re.compile(r"\"?\d{1,3}(?:[./]\d+)?\"?")
_CELL_ENDS = r"[\t;|]|,(?!\d{3}\b)|(?<!\d),"


class Reader(NamedTuple):
    """A reader asks the game what it makes of a text."""

    reads: Reads
    # Whether it reads, but only as something carried or guessed, as "Horse" and "Shield" do.
    barely_reads: Reads


@dataclass(frozen=True)
class Line:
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
    # A capitalized word that barely reads, and so is as likely to be a name.
    namelike: bool = False
    # A row of a table that has no header, so that nothing says what its numbers are.
    headless: bool = False


def lines(content: str, reader: Reader) -> Iterator[Line]:
    """Yield each line with its judgment, leaving out blank lines, rules and comments."""
    rows = [(n, row.strip()) for n, row in enumerate(content.split("\n"), 1) if row.strip()]
    if len(rows) > MOST_LINES:
        raise Refusal(f"A file can have at most {MOST_LINES:,} lines of text. Split it up.")
    underlined = {number - 1 for number, row in rows if re.fullmatch("==+|--+", row)}
    rows = [(n, row) for n, row in rows if names.one_line(row) and not _RULE.fullmatch(row)]
    for at, (number, row) in enumerate(rows):
        bullet = BULLET.match(re.sub(r"^\*\s", "- ", row.replace("\t", " ")))
        text = row[bullet.end() if bullet else 0 :].strip("| \t")
        line = _judge(f"Line {number}", text, reader)
        rank = len(row) - len(row.lstrip("#"))
        if rank and line.kind == "stats" and not reader.reads(line.text):
            line = Line(line.place, line.text, "name", _name(line.text))
        elif not rank and _is_headless(text):
            line = Line(line.place, text, "entry", text, text, headless=True)
        yield replace(
            line,
            marked=line.marked or number in underlined or bool(_MARKED.fullmatch(row)),
            labelled=line.labelled or bool(_LABELLED.search(line.text)),
            after_gap=at == 0 or rows[at - 1][0] < number - 1,
            rank=rank,
            namelike=line.namelike and text == row,
        )


def vitals(text: str) -> set[str]:
    """Return the labels that a sheet gives only once, such as HP, found outside brackets."""
    return {(label or unit).lower() for label, unit in _VITAL.findall(brackets.masked(text))}


def untabbed(stats: str) -> str:
    """Return the stats with a semicolon for each tab, except between a label and its value."""
    return re.sub(r"(?<![:\s]) *+\t\s*+(?![+-]?\d+ *(?:\t|$))", "; ", stats)


def _is_headless(text: str) -> bool:
    cells = brackets.split(text[: limits.STAT_LINE], _CELL_ENDS)
    return any(
        _BARE_NUMBER.fullmatch(cell) and not ("\t" in text and _ends_in_a_label(before))
        for before, cell in pairwise(cells)
    )


def _ends_in_a_label(text: str) -> bool:
    return any(found.end() > len(text) + 1 for found in STAT.finditer(f"{text} 1"))


def _judge(place: str, text: str, reader: Reader) -> Line:
    reads = reader.reads
    if len(text) > 2 * limits.STAT_LINE or HEADING.match(plain(text)):
        return Line(place, text, "stats", stats=text)
    if label := _NAME_LABEL.match(text):
        line = _judge(place, text[label.end() :].strip("*_ "), reader)
        return replace(line, marked=True, labelled=True)
    stat = STAT.search(text)
    name, stats, sure = _cut(text, stat.start() if stat else len(text))
    if name and _VITAL.search(stats):
        if (sure and vitals(stats)) or not reads(text):
            return Line(place, text, "entry", name, stats)
        # "Horse, Level 1" reads as stats, but a stat line seldom puts gear before the Level.
        if name[0].isupper() and vitals(text) and _VITAL.match(stats) and reads(stats):
            return Line(
                place, text, "entry" if reader.barely_reads(name) else "either", name, stats
            )
    # One known item is enough, or an entry with a misspelt one could pass for a title.
    has_stats = stat or (stats and any(map(reads, brackets.split(stats, r"[;,|\t]")[:4])))
    if name and sure and stats and has_stats:
        return Line(place, text, "either" if reads(text) else "entry", name, stats)
    if has_stats or (stats and reads(name)):
        return Line(place, text, "stats", stats=text)
    if name and misspelt(stats):
        return Line(place, text, "entry", name, stats)
    if not reads(text):
        return Line(place, text, "name", _name(text))
    namelike = text[:1].isupper() and not re.search(r"[\d(]", text) and reader.barely_reads(text)
    return Line(place, text, "either", _name(text), namelike=namelike)


def misspelt(stats: str) -> bool:
    """Return whether a text nearly names an item of any game. A short word never counts."""
    size = len(names.key(stats))
    near = names.similar(stats, _ITEMS) if size > 4 else []
    return any(abs(len(names.key(item.name)) - size) <= 1 for item in near)


def _cut(text: str, first_stat: int) -> tuple[str, str, bool]:
    """Return a line's opening name if any, the rest, and whether a colon or a tab parts them."""
    for pattern in _AFTER_NAME:
        if found := pattern.search(brackets.masked(text), 0, first_stat):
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
