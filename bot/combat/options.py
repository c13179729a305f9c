"""A table's options are those that every game has, its own game's, and the timer."""

import re
from functools import cache

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS

# The default comes first.
SHARED: dict[str, tuple[str, ...]] = {
    "turn_order": ("seats", "free"),
    "free_dodges": ("one", "unlimited"),
    "less_deadly": ("off", "on"),
    "vitals": ("public", "gm"),
    "enemy_turn": ("gm", "auto"),
}
_SHARED_HELP = {
    "turn_order": "Whether characters act in seat order",
    "free_dodges": "Free dodges a round",
    "less_deadly": "Add Level to the roll under the cup",
    "vitals": "Whether a check of vitals is announced at once, or read by the GM first",
    "enemy_turn": "Whether the GM plays the enemies' turn, or they act by themselves",
}


@cache
def choices(ruleset: str) -> dict[str, tuple[str, ...]]:
    """Return the options at a table of this game, each with its values, the default first."""
    return {**SHARED, **RULESETS[ruleset].options}


@cache
def defaults(ruleset: str) -> dict[str, str]:
    return {name: values[0] for name, values in choices(ruleset).items()}


def describe(name: str) -> str:
    """Say what an option is for, in each game that has it."""
    games = [rules for rules in RULESETS.values() if name in rules.options]
    meanings = (f"{rules.name}: {rules.option_help.get(name, 'see /rules')}" for rules in games)
    return _SHARED_HELP.get(name) or "; ".join(meanings)


# What one command has to offer for all games: each option, with every value that any game gives it.
CHOICES = {
    name: tuple(dict.fromkeys(v for game in RULESETS for v in choices(game).get(name, ())))
    for ruleset in RULESETS
    for name in choices(ruleset)
}

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_SPAN = re.compile(
    r"(\d{1,6}(?:\.\d{1,3})?)\s*(w(?:(?:ee)?ks?)?|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|$)"
)
_LONGEST = 30 * _UNITS["day"]


def read_timer(text: str) -> int | None:
    """Return the seconds in `10m`, `2 hours` or `1d 12h`, or None for `off`.

    A bare number is minutes.
    """
    span = text.strip().lower()
    if span in ("off", "none", "0"):
        return None
    size = {unit[0]: seconds for unit, seconds in _UNITS.items()} | {"w": 7 * _UNITS["day"]}
    seconds = round(sum(float(n) * size[unit[:1] or "m"] for n, unit in _SPAN.findall(span)))
    unread = set(_SPAN.sub(" ", span).replace(", ", " ").split()) - {"and"}
    if unread or not _UNITS["minute"] <= seconds <= _LONGEST:
        raise Refusal(
            f"{names.quoted(text)} isn't a timer I can set. "
            "Give 1 minute to 30 days, like 10m, 2h, 1d or 1w, or say off."
        )
    return seconds


def write_timer(seconds: int | None) -> str:
    if seconds is None:
        return "off"
    unit = next((unit for unit, size in _UNITS.items() if seconds % size == 0), "minute")
    count = seconds / _UNITS[unit]
    return f"1 {unit}" if count == 1 else f"{count:g} {unit}s"
