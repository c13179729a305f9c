"""This module finds a text file's entries: one to a line, or in blocks as rulebooks print them.

Nothing marks a line as a name, a title or stats, so each is judged by what it holds and what is
around it. Where that leaves two readings, the line is a problem and not a guess.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice, pairwise

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet
from bot.transfer import text_lines
from bot.transfer.raw_entry import RawEntry
from bot.transfer.text_lines import Line, Reader, Reads, misspelt, untabbed, vitals

__all__ = ["Reads", "raw_entries"]

_TITLE_LINES = 10
_BONUS = re.compile(r"\(?[+−–-] ?\d")


def raw_entries(content: str, ruleset: str, *, enemy: bool) -> Iterator[RawEntry]:
    judged = _with_next_vitals(text_lines.lines(content, _reader(ruleset, enemy)))
    begun, block = False, None
    for head, body, following in _blocks(_without_preamble(judged)):
        lines = {line.place: untabbed(line.text) for line in body}
        if head.stats:
            lines = {head.place: untabbed(head.stats)} | lines
        if not lines and following and _is_title(head, following, begun):
            continue
        place, problem = _problem(head, body, begun, block)
        begun, block = True, (head, body)
        yield RawEntry(place, ruleset, head.name, lines, problem)


def _reader(ruleset: str, enemy: bool) -> Reader:
    @cache
    def sheet(stats: str) -> AnySheet | None:
        try:
            read: AnySheet = RULESETS[ruleset].read(untabbed(stats), enemy=enemy).sheet
        except Refusal:
            return None
        return read

    def barely_reads(stats: str) -> bool:
        if (read := sheet(stats)) is None:
            return False
        # A grade, as in "Master Thief", is more than a name.
        guessed = [t for t in read.traits if t.name in read.unsure and t.bonus == 1]
        return bool(read.items) or any(names.key(t.name) == names.key(stats) for t in guessed)

    return Reader(lambda stats: sheet(stats) is not None, barely_reads)


def _with_next_vitals(lines: Iterator[Line]) -> Iterator[tuple[Line, set[str]]]:
    """Yield each line with the next line's vitals, or with none unless that is only stats."""
    for line, following in pairwise(chain(lines, [None])):
        assert line, "only the last is None"
        below = vitals(following.text) if following and following.kind == "stats" else set()
        opens = line.namelike and line.after_gap and following and not following.after_gap
        yield replace(line, kind="name") if opens and below else line, below


def _without_preamble(lines: Iterator[tuple[Line, set[str]]]) -> Iterator[tuple[Line, set[str]]]:
    """Drop opening paragraphs that hold no stats, such as a title and a date."""
    opening: list[tuple[Line, set[str]]] = []
    for line, below in islice(lines, _TITLE_LINES):
        if line.after_gap and line.kind in ("name", "entry"):
            opening.clear()
        opening.append((line, below))
        if line.kind != "name" or line.labelled or misspelt(line.text):
            break
    yield from opening
    yield from lines


def _blocks(
    lines: Iterator[tuple[Line, set[str]]],
) -> Iterator[tuple[Line, list[Line], Line | None]]:
    """Yield each line that opens a block, the stats under it, and the line that opens the next."""
    head: Line | None = None
    body: list[Line] = []
    given: set[str] = set()
    for line, below in lines:
        if head is None or _opens(line, head, body, given, below):
            if head:
                yield head, body, line
            head, body, given = line, [], vitals(line.stats)
        else:
            body.append(line)
            given |= vitals(line.text)
    if head:
        yield head, body, None


def _opens(line: Line, head: Line, body: list[Line], given: set[str], below: set[str]) -> bool:
    if line.kind != "either":
        return line.kind != "stats"
    if line.stats:
        return bool(head.stats and (line.after_gap or given & vitals(line.stats)))
    # A gap parts two blocks, unless this one has gaps inside it too.
    apart = line.after_gap and not (body and body[0].after_gap)
    return line.marked or bool(given & below) or bool(apart and given and below)


def _is_title(head: Line, following: Line, begun: bool) -> bool:
    """Return whether a line with no stats under it is a title, and not someone who lacks them."""
    if head.labelled:
        return False
    if begun:
        # A section's heading stands over one-line entries, or over headings of a lower rank.
        return head.marked and (following.kind == "entry" or 0 < head.rank < following.rank)
    apart = head.marked or following.after_gap or following.marked
    return apart or following.kind == "entry"


def _problem(
    head: Line, body: list[Line], begun: bool, above: tuple[Line, list[Line]] | None
) -> tuple[str, str]:
    """Return a block's place and, if the block is unclear, why. `above` is the block before it."""
    shown = names.quoted(head.text)
    anchored = any(vitals(text) for text in [head.stats, *(line.text for line in body)])
    if head.headless:
        return head.place, (
            f"{shown} has numbers with nothing to say what they are. A table needs a header row, "
            "such as “Name, Level, HP”."
        )
    if head.kind == "stats":
        return head.place, f"{shown} has no name. Put one before it, as in “Goblin: HP 8”."
    if not (head.stats or head.marked or head.after_gap or anchored):
        return head.place, f"{shown} is no known stat, nor a name with HP or a Level. Fix it."
    if not head.stats and not body:
        if head.labelled:
            advice = "Add some, or start the line with // if it is a title."
        elif begun:
            advice = "Add some, or remove it."
        else:
            advice = "Add some, or put a blank line under it if it is a title."
        return head.place, f"{shown} has no stats that can be read. {advice}"
    # "Riot Vest: +2 against bullets" has the shape of an entry, but is likelier a part of one.
    joined = above and above[1] and not head.after_gap
    if above and head.stats and not anchored and (joined or _BONUS.match(head.stats)):
        return _unclear(head, above[0])
    for line, following in pairwise([*body, None]):
        if (
            line
            and line.kind == "either"
            and _doubtful(line, following, head, body, begun, anchored)
        ):
            return _unclear(line, head)
    return head.place, ""


def _doubtful(
    line: Line, following: Line | None, head: Line, body: list[Line], begun: bool, anchored: bool
) -> bool:
    """Return whether a line that reads as a part of this block may as well open another."""
    if line.after_gap and not body[0].after_gap:
        return True
    under_a_title = not begun and line is body[0] and line.after_gap and anchored
    if line.stats:
        return not anchored or bool(head.stats) or (under_a_title and bool(vitals(line.stats)))
    return under_a_title or bool(line.namelike and following and vitals(following.text))


def _unclear(line: Line, head: Line) -> tuple[str, str]:
    return line.place, (
        f"{names.quoted(line.text)} could be a new entry or belong to "
        f"{names.quoted(head.name)}. Give each entry one line, as in “Goblin: HP 8”."
    )
