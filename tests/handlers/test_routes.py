from bot.combat.resolver import RULES
from bot.handlers.routes import HANDLERS
from bot.request import Request
from tests.releases.test_tags import leaves


def test_every_request_has_one_rule_or_one_handler():
    assert sorted([*RULES, *HANDLERS], key=str) == sorted(leaves(Request), key=str)
