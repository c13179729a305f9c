"""The shape of all the JSON that is stored, and the defaults that are left out of it."""

from pathlib import Path

import msgspec
from alembic.script import ScriptDirectory

import migrations
from bot.combat import events, options
from bot.combat.table import Table
from bot.delivery.layout import Board
from bot.render.dialogs import Draft
from bot.rulesets import catalog
from bot.rulesets.dt.sheet import SKILLS

KEPT = Path(__file__).parent


def head():
    return ScriptDirectory(Path(migrations.__file__).parent).get_current_head()


def shape():
    stored = (Table, events.Entry, Board, Draft, catalog.Entry)
    _, types = msgspec.json.schema_components(stored)
    described = {"types": types, "option defaults": options.DEFAULTS, "skills": list(SKILLS)}
    return _without_prose(msgspec.json.decode(msgspec.json.encode(described)))


def _without_prose(node):
    if isinstance(node, dict):
        return {k: _without_prose(v) for k, v in node.items() if k not in ("title", "description")}
    return [*map(_without_prose, node)] if isinstance(node, list) else node
