"""This module reads dice notation. A modifier is read or refused, and never taken for a label."""

import re
from typing import NamedTuple

from bot import names
from bot.limits import NAME, NUMBER, STAT_LINE
from bot.refusal import Refusal

MOST_DICE = 100
_LONGEST_ROLL = 100
# Room for a roll with its modifiers spelt out, and a label.
_LONGEST_TEXT = 500
_SIGNS = str.maketrans("−–＋", "--+")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_COUNT = rf"(?:[0-9]{{1,9}}|{'|'.join(_COUNTS)})"
_KEEP = (
    rf"(?:[kd][hl](?: ?{_COUNT})?"
    # "Take the higher ground" is a label.
    r"|(?:keep|drop|take(?! (?:the )?(?:high|low)er [^\W\d]))"
    rf" (?:the )?(?:{_COUNT} )?(?:high|low)(?:est|er)(?: {_COUNT})?)(?!\w)"
)
_TERM = _pattern(
    r"(?P<signs>(?: ?[+-]){0,2}) ?(?:"
    r"(?P<count>[0-9]{0,9})d(?P<sides>[0-9]{1,9}|%)"
    rf"(?: ?(?P<keep>{_KEEP}|k[0-9]{{1,9}}(?!\w)))?"
    r"|(?P<number>[0-9]{1,9}|\([+-]?[0-9]{1,9}\)))"
)
_QUOTED = r"[\"“„][^\"“”]+[\"”“]"
# These two match quoted text first, so that nothing inside it is taken for a modifier.
_LATE_KEEP = _pattern(rf"{_QUOTED}|(?:,? |(?<=\d)(?=[(\[]))[(\[]?(?P<found>{_KEEP})[)\]]?")
_EDGE_WORD = r"(?:(?:dis)?adv(?:antaged?)?|dis)(?![\w'’]|-[a-z])"
_EDGE = _pattern(
    # "Press the advantage" is a label, and "double advantage" is left to be refused.
    rf"{_QUOTED}|\b(?:the|of|for|no|not|without|my|his|her|their|tak(?:e|es|ing)"
    rf"|(?:gain|creat)\w*|double|triple|super) (?:an? |with )?{_EDGE_WORD}"
    rf"|,? ?(?P<open>[(\[])?(?<![^\W\d])(?:(?:with|at) (?:an? )?|w/ ?)?"
    rf"(?P<found>{_EDGE_WORD})(?(open)[)\]]|[.,:]?)"
)

_HOW = (
    "I can't read those dice. Write them like d20, 2d6+1, d20+5 adv, 4d6kh3 (keep the highest 3) "
    "or 2d20kl1 (the lowest). A label goes last, as in d20+3 stealth."
)
_HOW_TO_KEEP = (
    "Say which dice count right after them: 4d6kh3 keeps the highest 3, 2d20kl1 the lowest, "
    "and 4d6dl1 drops the lowest."
)
_OR_QUOTE = 'If that was only a label, put it in quotes, as in d20 "room E6".'


class Term(NamedTuple):
    sign: str
    # A plain number is an amount with no sides.
    amount: int
    sides: int
    # "kh", "kl" or nothing, and how many of the dice count.
    keep: str
    kept: int


class _Unrolled(NamedTuple):
    """This is a kind of modifier that only other dice bots take, with advice on what to do here."""

    advice: str
    always: re.Pattern[str]
    # Words that are a modifier after a handful of dice, but an ordinary label after a d20.
    in_a_pool: re.Pattern[str] | None = None


def _code(letters: str) -> str:
    """Return a pattern for a word such as `e6`, `r<2` or `t 8`, and any codes joined on to it."""
    return rf"(?<![\w'’])(?:{letters}) ?[<>=]{{0,2}} ?\d+(?:[a-z]{{1,2}}\d+)*s?\b"


_UNROLLED = (
    _Unrolled(
        "I don't explode dice. Roll without that, then roll again for each die that explodes.",
        _pattern(
            _code("i?e|xo|!+p?|(?:explod(?:e|es|ing)|aces?) on|explod(?:e|es|ing)")
            + r"|^!|^ (?:!+p?$|!!|explod\w+$)|(?:^| )i?e$|^ ?i?e\b|\b\d+[ -]?again\b"
        ),
        _pattern(r"\b(?:explod(?:e|es|ing)|acing|open[ -]ended)\b| !+p?$"),
    ),
    _Unrolled(
        "I don't reroll dice. Roll without that, then roll again for each die to be replaced.",
        _pattern(
            _code("i?r|r[roa]") + r"|^ ?r[ro]?$|\bre-?roll\w* (?:on |all |any )?(?:[<>=\d]|ones)"
        ),
    ),
    _Unrolled(
        "I don't count successes or compare a roll with a target. Roll without that: "
        "every die is shown.",
        _pattern(_code("t|tn|f|c[sf]|target number") + r"|(?<!-)[<>=≤≥] ?\d|\b\d+\+(?!\S)"),
        _pattern(_code("target|diff|difficulty|hits? on|b") + r"|\bsuccesses\b"),
    ),
    _Unrolled(
        "I don't multiply, divide or repeat a roll. Add the dice instead, as in 2d6+2d6, "
        "or roll again.",
        _pattern(_code("x") + r"|(?<!\d)[*/×÷] ?\d+\b|\b\d+[x×](?!\w)|^ times |^ ?x$"),
    ),
    _Unrolled(
        "I don't set a least or a most for a die. Roll without that: every die is shown.",
        _pattern(_code("m[ia]")),
        _pattern(_code("min|max|minimum|maximum")),
    ),
    _Unrolled(
        _HOW_TO_KEEP,
        _pattern(
            _code("k|km|[kdp][hl]")
            + r"|^d\d|^ ?(?:[dk]|[dk][hl])$|^ d \d|\b(?:double|triple|super) (?:dis|adv)"
            + rf"|\b(?:keep|drop) (?:the )?(?:\d|high|low|best|worst)|^ (?:keep|drop) {_COUNT}$"
        ),
        _pattern(
            _code("[hlp]")
            + r"|^ ?[hl]$"
            + r"|^[ ,(\[]+(?:(?:keep|take|use|pick|choose|whichever is) )?(?:the )?"
            + r"(?:(?:high|low)(?:er)?|better|worse|bigger|smaller|greater|lesser|max|min)"
            + r"(?: (?:die|one|roll|only|counts|wins|of (?:the )?(?:two|both)))?[)\]]?$"
            + rf"|\b(?:highest|lowest)\b|\b(?:best|worst|top|keep|drop)(?: {_COUNT}\b|$)"
        ),
    ),
    _Unrolled(
        _HOW,
        # More of the roll, or a number with no sign. "2nd" and "10 ft" may begin a label.
        _pattern(
            r"^ [+-]|^\W+$|[+-] ?\d|(?<![^\W\d])d[\d%]|\ddf?\b|^ (?:plus|minus) "
            r"|\b(?:plus|minus|times) \d+\b"
            r"|^\W*\d+(?!\d|-?[^\W\d]| (?:ft|feet|foot|m|handed)\b)"
        ),
    ),
)


def read(notation: str) -> tuple[list[Term], str]:
    """Return the terms of a roll and its label, or refuse it and say what to type instead."""
    typed = names.one_line(notation) if len(notation) <= STAT_LINE else notation
    if len(typed) > _LONGEST_TEXT:
        raise Refusal(f"That is too long for a roll, and a label can have {NAME} characters.")
    typed, edges = _take_out(_EDGE, typed)
    terms, rest = _terms(typed.strip())
    rest, keeps = _take_out(_LATE_KEEP, rest)
    _require_label(rest, terms)
    _require_dice(terms)
    for keep in keeps:
        pools = [term for term in terms if term.sides]
        if len(pools) > 1 or pools[0].keep:
            raise Refusal(f"{_HOW_TO_KEEP} {_OR_QUOTE}")
        terms = [_keeping(term, keep) if term.sides else term for term in terms]
    _require_a_choice(terms)
    if edges:
        terms = _with_edge(terms, edges)
    if sum(term.amount for term in terms if term.sides) > MOST_DICE:
        raise Refusal(f"A roll holds at most {MOST_DICE} dice. Roll fewer.")
    return terms, rest.strip()


def _take_out(modifier: re.Pattern[str], text: str) -> tuple[str, list[str]]:
    """Return the text without a modifier, and each use of that modifier in lower case."""
    found = [match["found"].lower() for match in modifier.finditer(text) if match["found"]]
    return modifier.sub(lambda match: "" if match["found"] else match[0], text), found


def _terms(typed: str) -> tuple[list[Term], str]:
    """Return the terms that the text begins with, and all that follows them."""
    text = typed.translate(_SIGNS)
    terms: list[Term] = []
    end = 0
    while (match := _TERM.match(text, end)) and (match["signs"] or not terms):
        terms.append(_term(match))
        end = match.end()
    if not terms or len(text[:end].replace(" ", "")) > _LONGEST_ROLL:
        raise Refusal(_HOW)
    return terms, typed[end:]


def _term(match: re.Match[str]) -> Term:
    sides, number = match["sides"], match["number"] or ""
    size = 100 if sides == "%" else int(sides or 0)
    amount = int(number.strip("()+-") or match["count"] or 1)
    if max(size, amount) > NUMBER or (sides and not (size and amount)):
        raise Refusal(f"Numbers in a roll go from 1 to {NUMBER:,}. Try again within that.")
    signs = match["signs"] + number
    sign = "-" if signs.count("-") % 2 else "+" if match["signs"] else ""
    term = Term(sign, amount, size, "", amount)
    return _keeping(term, match["keep"].lower()) if match["keep"] else term


def _keeping(term: Term, words: str) -> Term:
    """Return the term with a keep or a drop. Dropping the lowest keeps the highest of the rest."""
    counts = re.findall(_COUNT, words) or ["1"]
    count = _COUNTS.index(counts[0]) + 1 if counts[0] in _COUNTS else int(counts[0])
    drops, low = words[0] == "d", words[1] == "l" or "low" in words
    kept = term.amount - count if drops else count
    if len(counts) > 1:
        raise Refusal(_HOW_TO_KEEP)
    if not 1 <= kept <= term.amount:
        raise Refusal(
            f"Keep at least one die, and no more than the {term.amount:,} that you roll. "
            f"{_OR_QUOTE}"
        )
    return term._replace(keep="kh" if drops == low else "kl", kept=kept)


def _require_a_choice(terms: list[Term]) -> None:
    """Refuse a keep that drops nothing, where it must have been meant for more dice than it has."""
    pools = [term for term in terms if term.sides]
    if any(t.keep and t.kept == t.amount and (t.amount == 1 or len(pools) > 1) for t in pools):
        raise Refusal(
            "I keep the highest or lowest only among several dice of one size, as in 2d8kh1. "
            "For mixed dice, roll without that: every die is shown."
        )


def _with_edge(terms: list[Term], edges: list[str]) -> list[Term]:
    """Return the terms with the d20 rolled twice. Refuse other dice, on which games differ."""
    keeps = {"kl" if edge.startswith("dis") else "kh" for edge in edges}
    if len(keeps) > 1:
        raise Refusal("That has both advantage and disadvantage. Give one, or neither.")
    d20s = [term for term in terms if term.sides == 20]
    if len(d20s) != 1 or d20s[0].amount != 1 or d20s[0].keep:
        raise Refusal(
            "Advantage and disadvantage take a single d20, as in d20+5 adv. For other dice, leave "
            f"the word out and say which count, as in 3d6kh2 or 2d8kl1. {_OR_QUOTE}"
        )
    twice = d20s[0]._replace(amount=2, keep=keeps.pop(), kept=1)
    return [twice if term.sides == 20 else term for term in terms]


def _require_dice(terms: list[Term]) -> None:
    if any(term.sides for term in terms):
        return
    sums = "".join(f"{term.sign}{term.amount}" for term in terms)
    meant = f"d{sums}" if terms[0].amount and not terms[0].sign else f"d20+{sums.lstrip('+')}"
    raise Refusal(f"That has no dice in it. Put a d before a die's sides, as in {meant}.")


def _require_label(rest: str, terms: list[Term]) -> None:
    """Refuse what follows the terms, unless it is only a label."""
    # What is in quotes is always a label, so any word may stand in for it.
    unquoted = re.sub(_QUOTED, "label", rest).translate(_SIGNS)
    dice = [term for term in terms if term.sides]
    pool = len(dice) > 1 or any(term.amount > 1 or term.sides < 20 for term in dice)
    for advice, always, in_a_pool in _UNROLLED:
        if always.search(unquoted) or (pool and in_a_pool and in_a_pool.search(unquoted)):
            raise Refusal(f"{advice} {_OR_QUOTE}" if rest[0] == " " else advice)
    if rest[:1].strip():
        raise Refusal(_HOW)
    if len(rest.strip()) > NAME:
        raise Refusal(f"A roll's label can have at most {NAME} characters. Shorten it.")
