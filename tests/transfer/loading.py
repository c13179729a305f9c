"""Imports files for the tests."""

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry
from bot.transfer import read_file


def load(content, ruleset="froth", enemy=True):
    data = content if isinstance(content, bytes) else content.encode()
    return read_file(data, ruleset, enemy=enemy)


def refusal(content, ruleset="froth", enemy=True):
    with pytest.raises(Refusal) as caught:
        load(content, ruleset, enemy)
    assert len(str(caught.value)) < 1500
    return str(caught.value)


def entry(name, stats, ruleset="froth", enemy=True):
    return Entry(name, RULESETS[ruleset].amend(None, stats, enemy=enemy).sheet)
