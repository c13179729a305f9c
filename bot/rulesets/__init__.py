"""The games. A new one is a folder beside these, registered below."""

from typing import Any

from bot.rulesets.dt import DoubleTrouble
from bot.rulesets.dt.sheet import DtSheet
from bot.rulesets.froth import Froth
from bot.rulesets.froth.sheet import FrothSheet
from bot.rulesets.protocol import Ruleset

Rules = Ruleset[Any, Any]

RULESETS: dict[str, Rules] = {"froth": Froth(), "dt": DoubleTrouble()}
AnySheet = FrothSheet | DtSheet

DEFAULT_RULESET = "froth"
