"""This reads a table of outcomes as people type it, such as `2d6: 2-5 dead, 6+ winded`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.death.outcomes import NamedOutcome, OutcomeTable

EXAMPLE = "2d6: 2-5 dead; 6-8 loses a limb; 9+ just winded"

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣－", "-"))
# With a space before its minus sign, a modifier needs a colon after it: "d6 - 1 dead" has none.
_DICE = re.compile(
    r"\W*(?:roll )?(?P<count>\d{0,4}) ?d ?(?P<sides>\d{1,4}|%)"
    r"(?P<modifier>(?:-| ?\+ ?)\d{1,4}| ?- ?\d{1,4}(?= ?[:;,\n]))?(?!\w)[\s:;,.=)]*(?:- )?"
    # A table pasted from a book has a heading over its outcomes.
    r"(?:(?:result|outcome|effect)s?[\s:]+(?=\d))?",
    re.IGNORECASE,
)
_NUMBER = r"-?\d{1,4}"
_TOTALS = rf"""(?:
    (?:<=|=<|≤|up\ to|at\ most)\ ?(?P<at_most>{_NUMBER})
  | (?:>=|=>|≥|at\ least)\ ?(?P<at_least>{_NUMBER})
  | (?:<|under|below|less\ than)\ ?(?P<below>{_NUMBER})
  | (?:>|over|above|more\ than)\ ?(?P<above>{_NUMBER})
  | (?P<number>{_NUMBER})(?:
        \ ?(?:-+|~|\.\.+|…|to|through)\ ?(?P<to>{_NUMBER})(?!\w)
      | (?P<down>\ (?:or|and|&)\ (?:less|lower|fewer|below|under|worse))
      | (?P<up>\ ?\+|\ (?:or|and|&)\ (?:more|higher|greater|above|over|better|up))
    )?
)(?:(?<=\+)|(?!\w))"""
_BREAK = r"[;,|\n]|[./]\ |(?<=\d)\ (?:or|and)\ "
_FLAGS = re.IGNORECASE | re.VERBOSE
_BEFORE_A_NAME = re.compile(rf"(?:^|{_BREAK})\s*(?:[-*•]\ )?(?:on\ (?:an?\ )?)?{_TOTALS}", _FLAGS)
_AFTER_A_NAME = re.compile(rf"(?<=\W)(?:on\ (?:an?\ )?)?{_TOTALS}\)?\s*(?:{_BREAK}|\.?$)", _FLAGS)
_AFTER_A_SPACE = re.compile(rf"(?<!\S){_TOTALS}", _FLAGS)
_AROUND_A_NAME = " \n:;,.=->→•|/"
_A_PENALTY = re.compile(r"[\s:=]+-\d")
_A_PART_WITH_A_NUMBER = re.compile(r"[;|\n] ?([^;|\n]*(?<!\S)\d+\+?(?!\S)[^;|\n]*)")
_A_NAMED_MODIFIER = re.compile(r"[+-] ?([^\W\d]+) ?:")
# A die that has a 0 printed on it.
_WITH_A_ZERO = (10, 100)


def looks_like_a_table(text: str) -> bool:
    """Return whether text was meant as outcomes, and not as the name of a rule."""
    line = names.one_line(text[: limits.STAT_LINE])
    return bool(_DICE.match(line)) or len(_AFTER_A_SPACE.findall(line)) > 1


def read(text: str) -> OutcomeTable:
    """Return the table that `text` describes, or raise a refusal that names the fault."""
    if len(text) > limits.STAT_LINE:
        raise Refusal(f"A rule can have at most {limits.STAT_LINE:,} characters. Shorten it.")
    lines = map(names.one_line, text.translate(_DASHES).splitlines())
    text = "\n".join(filter(None, lines)).strip(' \n`"“”')
    dice = _DICE.match(text)
    if not dice:
        raise Refusal(f"A rule starts with its dice. Type it like this: {EXAMPLE}")
    count = limits.within("The number of dice", int(dice["count"] or 1), 1, limits.CUP_DICE)
    sides = 100 if dice["sides"] == "%" else int(dice["sides"])
    limits.within("A die's number of sides", sides, 2, limits.CUP_SIDES)
    if named := _A_NAMED_MODIFIER.match(text, dice.end()):
        raise Refusal(
            f"{names.quoted(named[1])} is not a number. Leave it out of the rule, and give it as "
            "the modifier of /cup seal."
        )
    outcomes = sorted(_outcomes(text[dice.end() :], sides), key=_low)
    if sides in _WITH_A_ZERO and (count, outcomes[0].low, outcomes[-1].high) == (1, 0, sides):
        raise Refusal(
            f"A d{sides} has no face for both 0 and {sides}. Start at 1, or end at {sides - 1}."
        )
    if len(outcomes) > limits.OUTCOMES:
        raise Refusal(f"A rule has at most {limits.OUTCOMES} outcomes. Join some of them.")
    if sum(len(it.name) for it in outcomes) > limits.ALL_OUTCOMES:
        raise Refusal(
            f"A rule's outcomes can have {limits.ALL_OUTCOMES:,} characters in all. Shorten some."
        )
    table = OutcomeTable(
        count=count,
        sides=sides,
        modifier=int((dice["modifier"] or "0").replace(" ", "")),
        from_zero=sides in _WITH_A_ZERO and outcomes[0].low == 0,
        outcomes=tuple(outcomes),
    )
    _require_one_for_each_total(table)
    return table


def _outcomes(text: str, sides: int) -> list[NamedOutcome]:
    numbers_first = bool(_BEFORE_A_NAME.match(text))
    typed = _names_after(text) if numbers_first else _names_before(text)
    if not typed:
        raise Refusal(f"After the dice come the outcomes, each with its numbers: {EXAMPLE}")
    spans = [_ends(totals, sides) for totals, _ in typed]
    if spans[0][0] == spans[0][1] and typed[0][1].startswith("- ") and "+" in text:
        # Some games write "6 or less" as 6-, beside 10+.
        spans[0] = None, spans[0][1]
    if sides in _WITH_A_ZERO and spans[-1] == (0, 0) and spans[0][0] == 1:
        # A table that starts at 1 writes its last face as 0 or 00.
        spans[-1] = sides, sides

    called = [_name(words) for _, words in typed]
    # In "1, 2 dead" the 1 takes the name after it, and in "dead 1, 2" the 2 takes the one before.
    order = range(len(typed))[:: -1 if numbers_first else 1]
    for neighbor, at in pairwise(order):
        listed = not numbers_first or text[typed[at][0].end()] in ", "
        called[at] = called[at] or (called[neighbor] if listed else "")
    return [_outcome(*span, name) for span, name in zip(spans, called, strict=True)]


def _names_after(text: str) -> list[tuple[re.Match[str], str]]:
    """Return each outcome's totals, with the words that follow them."""
    found = [it for it in _BEFORE_A_NAME.finditer(text) if not _is_in_a_name(it)]
    # Discord turns the line breaks of a pasted table into spaces.
    found = found if len(found) > 1 else list(_run_together(text))
    ends = [it.start() for it in found[1:]] + [len(text)]
    return [(it, text[it.end() : end]) for it, end in zip(found, ends, strict=False)]


def _names_before(text: str) -> list[tuple[re.Match[str], str]]:
    """Return each outcome's totals, with the words that lead up to them."""
    found = list(_AFTER_A_NAME.finditer(text))
    starts = [0] + [it.end() for it in found]
    if found and (rest := text[starts[-1] :].strip(_AROUND_A_NAME)):
        raise Refusal(f"{names.quoted(rest)} has no numbers. Type it like this: {EXAMPLE}")
    pairs = zip(starts, found, strict=False)
    return [(it, text[start : it.start()].rstrip("( ")) for start, it in pairs]


def _name(words: str) -> str:
    name = words.lstrip(")").strip(_AROUND_A_NAME)
    if stray := _A_PART_WITH_A_NUMBER.search(name):
        raise Refusal(
            f"{names.quoted(stray[1])} may be an outcome of its own. Begin it with its numbers, or "
            "join it to the one before with a comma."
        )
    return f"-{name}" if _A_PENALTY.match(words) else name


def _outcome(low: int | None, high: int | None, name: str) -> NamedOutcome:
    what = f"Outcome {NamedOutcome(low, high, '').totals}"
    return NamedOutcome(low, high, names.clean(name, what, limits.OUTCOME))


def _is_in_a_name(totals: re.Match[str]) -> bool:
    """Return whether a lone number after a comma is part of a name, as in "out cold, 3 rounds"."""
    text, (low, high) = totals.string, _ends(totals)
    after_words = totals[0].startswith(",") and not text[totals.start() - 1].isdigit()
    return after_words and low == high and bool(re.search(r"[;|\n].*\d", text, re.DOTALL))


def _run_together(text: str) -> Iterator[re.Match[str]]:
    """Yield the totals in a line with no separators. A lone number must follow on from the last."""
    follows: tuple[float, ...] = ()
    last = None
    for totals in _AFTER_A_SPACE.finditer(text):
        low, high = _ends(totals)
        if (low, high) == last:
            raise Refusal(f"{totals[0]} is there twice. Put a semicolon between the outcomes.")
        if not follows or low != high or low in follows:
            follows = (-inf if low is None else low - 1, inf if high is None else high + 1)
            last = low, high
            yield totals


def _ends(totals: re.Match[str], sides: int = 0) -> tuple[int | None, int | None]:
    """Return the lowest and highest total that a match of `_TOTALS` means."""
    if totals["at_most"] or totals["below"]:
        return None, int(totals["at_most"] or int(totals["below"]) - 1)
    if totals["at_least"] or totals["above"]:
        return int(totals["at_least"] or int(totals["above"]) + 1), None
    first = int(totals["number"])
    if totals["down"]:
        return None, first
    if totals["up"]:
        return first, None
    last = int(totals["to"] or first)
    if sides in _WITH_A_ZERO and last == 0 < first:
        # Books write the end of a d100 table as 96-00.
        last = sides
    return min(first, last), max(first, last)


def _low(outcome: NamedOutcome) -> float:
    return -inf if outcome.low is None else outcome.low


def _high(outcome: NamedOutcome) -> float:
    return inf if outcome.high is None else outcome.high


def _require_one_for_each_total(table: OutcomeTable) -> None:
    # An end may be written for the bare dice, or for the dice with their modifier.
    least = table.count * table.faces[0] + max(table.modifier, 0)
    most = table.count * table.faces[-1] + min(table.modifier, 0)
    if _low(table.outcomes[0]) > least:
        raise _gap(least)
    for lower, upper in pairwise(table.outcomes):
        if _low(upper) <= _high(lower):
            shared = min(_high(lower), _high(upper)) if upper.low is None else upper.low
            raise Refusal(
                f"{shared} has two outcomes: {names.quoted(lower.name)} and "
                f"{names.quoted(upper.name)}. Give each number one."
            )
        if _low(upper) > _high(lower) + 1:
            raise _gap(_high(lower) + 1)
    if _high(table.outcomes[-1]) < most:
        raise _gap(_high(table.outcomes[-1]) + 1)
    if len(table.outcomes) < 2:
        raise Refusal(f"With one outcome there is nothing to hide. Give two or more: {EXAMPLE}")
    certain = [it for it, chance in table.chances().items() if chance == 1]
    if certain and not table.modifier:
        raise Refusal(
            f"Every roll of {table.dice} gives {names.quoted(certain[0].name)}. Check the dice."
        )


def _gap(total: float) -> Refusal:
    return Refusal(f"{total} has no outcome. Give each number one, like this: {EXAMPLE}")
