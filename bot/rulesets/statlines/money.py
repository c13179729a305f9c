"""Money is known by its name in every game, and is counted whichever side its number is on."""

import re

from bot import limits
from bot.rulesets.statlines.counts import NUMBER, counted, integer

_METALS = {"gp": "gold", "sp": "silver", "cp": "copper", "pp": "platinum", "ep": "electrum"}
_NAME = re.compile(
    rf"(?P<metal>{'|'.join(_METALS.values())})(?: (?:piece|coin)s?)?|(?P<short>{'|'.join(_METALS)})"
    r"|(?:coin|credit|dollar|ducat|florin|shilling)s?|crowns|money|cash",
    re.IGNORECASE | re.ASCII,
)
_NUMBER_LAST = re.compile(rf"(?P<name>\D+?)(?: ?[:=] ?| )(?P<count>{NUMBER})")


def is_money(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def metal(name: str) -> str:
    """Return "gold" for gp, gold pieces and gold coins, and "" for what is no such coin."""
    found = _NAME.fullmatch(name)
    return (
        (found["metal"] or _METALS.get((found["short"] or "").lower(), "")).lower() if found else ""
    )


def sum_in(phrase: str) -> tuple[str, int] | None:
    """Return the name and the count in "50 gold", "gold x50" or "Gold: 50", if it is money."""
    last = _NUMBER_LAST.fullmatch(phrase)
    readings = [*counted(phrase), *([(last["name"], integer(last["count"]))] if last else [])]
    return next(
        ((name, n) for name, n in readings if is_money(name) and 0 < n <= limits.NUMBER), None
    )
