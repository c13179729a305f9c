"""This module rewrites the sums of money in a gift so that a stat line reads them as counts."""

import re
from decimal import Decimal

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.statlines import money
from bot.rulesets.statlines.tokenizer import plain

_LETTERS = {"g": "gp", "s": "sp", "c": "cp"}
# What is in brackets or quotes stays with its part, as does the comma in 1,000.
_PART = re.compile(
    r'(?:\([^()]*\)|"[^"]*"|(?<=\d),(?=\d{3}\b)|(?! and )[^;,\n])+| and ', re.IGNORECASE
)
_AMOUNT = (
    r"(?P<sign>[-+–—]?) ?[x×]?(?P<size>\d{1,3}(?:[, ]\d{3})+|\d+(?:\.\d+)?)(?P<thousands>k\b)?"
)
_NAME = r"(?P<name>[a-z]+(?: (?:piece|coin)s?)?)"
_SUMS = [
    re.compile(rf"{pattern}(?: |\.?\Z)", re.IGNORECASE | re.ASCII)
    for pattern in (rf"{_AMOUNT} ?{_NAME}", rf"(?=[a-z]{{2}}){_NAME}\b ?[:=]? ?{_AMOUNT}")
]


def with_plain_sums(line: str) -> str:
    """Return a line with `+5 gold`, `1k gold` or `10gp 5sp` as counts, or refuse such a sum."""
    return _PART.sub(_rewritten, line)


def _rewritten(part: re.Match[str]) -> str:
    """Return a part as counts if it is nothing but money, and otherwise as it is."""
    rest, sums = plain(part[0]) if len(part[0]) <= limits.NAME else "", []
    while rest:
        readings = (pattern.match(rest) for pattern in _SUMS)
        found = next((it for it in readings if it and money.is_money(_name(it))), None)
        if not found:
            return part[0]
        sums.append(found)
        rest = rest[found.end() :]
    return "; ".join(map(_counted, sums)) or part[0]


def _name(found: re.Match[str]) -> str:
    return _LETTERS.get(found["name"].lower(), found["name"])


def _counted(found: re.Match[str]) -> str:
    typed = names.quoted(found[0].strip())
    if found["sign"] not in ("", "+"):
        raise Refusal(
            f"{typed} has a minus, and a gift only adds. Take money away with /character item."
        )
    size = Decimal(re.sub("[, ]", "", found["size"])) * (1000 if found["thousands"] else 1)
    if not 1 <= size <= limits.NUMBER or size != int(size):
        raise Refusal(f"Can't count {typed}. Give a whole number from 1 to {limits.NUMBER:,}.")
    if re.search(r"\.\d{3}", found["size"]):
        raise Refusal(f"{typed} can be read in two ways. Type the number without a point.")
    return f"{int(size)} {_name(found)}"
