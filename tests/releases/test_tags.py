"""Renaming a Python class must change nothing that is stored or posted."""

import inspect
import json
import re
from pathlib import Path
from typing import get_args

import pytest

import bot.handlers.routes  # noqa: F401 - defines the last of the requests
from bot.combat.events import Event, Note
from bot.combat.prompts import Prompt
from bot.request import Request, tag
from bot.rulesets.sheet import Sheet


def leaves(base):
    ours = [kind for kind in base.__subclasses__() if not kind.__module__.startswith("tests")]
    return [*dict.fromkeys(leaf for kind in ours for leaf in leaves(kind))] or [base]


@pytest.mark.parametrize("base", [Event, Prompt, Request, Sheet])
def test_every_kind_spells_out_a_tag_of_its_own(base):
    kinds = leaves(base)
    assert len({tag(kind) for kind in kinds}) == len(kinds) > 1
    for kind in kinds:
        assert re.search(rf'\btag="{tag(kind)}"', inspect.getsource(kind)), kind


def test_a_new_event_is_a_type_of_its_own_and_no_note():
    released = json.loads((Path(__file__).parent / "0001/shape.json").read_text())
    assert sorted(get_args(Note)) == released["types"]["Noted"]["properties"]["note"]["enum"]
