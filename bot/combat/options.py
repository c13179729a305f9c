"""A table's options: the scene's own, each ruleset's, and the timer."""

import re

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS

# The default comes first.
SCENE_OPTIONS: dict[str, tuple[str, ...]] = {
    "turn_order": ("seats", "free"),
    "free_dodges": ("one", "unlimited"),
    "less_deadly": ("off", "on"),
    "vitals": ("public", "gm"),
}
CHOICES = SCENE_OPTIONS | {
    name: values for rules in RULESETS.values() for name, values in rules.options.items()
}
DEFAULTS = {name: values[0] for name, values in CHOICES.items()}

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_SPAN = re.compile(r"(\d{1,6}(?:\.\d{1,3})?)\s*(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|$)")
_LONGEST = 30 * _UNITS["day"]


def read_timer(text: str) -> int | None:
    """Seconds, from `10m`, `2 hours` or `1d 12h`. A bare number is minutes; `off` is None."""
    span = text.strip().lower()
    if span in ("off", "none", "0"):
        return None
    size = {unit[0]: seconds for unit, seconds in _UNITS.items()}
    seconds = round(sum(float(n) * size[unit[:1] or "m"] for n, unit in _SPAN.findall(span)))
    if _SPAN.sub("", span).strip() or not _UNITS["minute"] <= seconds <= _LONGEST:
        raise Refusal(
            f"{names.quoted(text)} isn't a timer I can set. "
            "Give 1 minute to 30 days, like 10m, 2h or 1d, or say off."
        )
    return seconds


def write_timer(seconds: int | None) -> str:
    if seconds is None:
        return "off"
    unit = next((unit for unit, size in _UNITS.items() if seconds % size == 0), "minute")
    count = seconds / _UNITS[unit]
    return f"{count:g} {unit}{'s' if count != 1 else ''}"
