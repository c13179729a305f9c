"""This package holds the games. To register a new one, add it to `GAMES`."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from bot.rulesets.dt import DoubleTrouble
from bot.rulesets.froth import Froth
from bot.rulesets.protocol import Ruleset, registered
from bot.rulesets.sheet import Sheet

Rules = Ruleset[Any, Any]

GAMES: list[Rules] = [Froth(), DoubleTrouble()]
DEFAULT_RULESET = "froth"

RULESETS = {game.name: registered(game) for game in GAMES}

# msgspec needs the union to decode a sheet as its game's. No other code may tell them apart.
if TYPE_CHECKING:
    AnySheet = Sheet
else:
    AnySheet = reduce(or_, (rules.sheet_type for rules in RULESETS.values()))
