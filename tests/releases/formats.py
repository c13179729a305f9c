"""The shape of all the JSON that is stored, and the defaults that are left out of it."""

import json
from pathlib import Path

import msgspec
from alembic.script import ScriptDirectory

import migrations
from bot.combat import events, options
from bot.combat.table import Table
from bot.delivery.layout import PostedMessages
from bot.render.dialogs import Draft
from bot.rulesets import RULESETS, catalog
from bot.rulesets.dt.sheet import SKILLS
from bot.service.servers import Server

KEPT = Path(__file__).parent
# The revisions that a release has shipped. Their folders never change.
RELEASED = {"0001", "0002"}


def head():
    return ScriptDirectory(Path(migrations.__file__).parent).get_current_head()


def shape():
    stored = (Table, events.Record, PostedMessages, Draft, catalog.Entry, Server)
    _, types = msgspec.json.schema_components(stored)
    defaults = {ruleset: options.defaults(ruleset) for ruleset in RULESETS}
    described = {"types": types, "option defaults": defaults, "skills": list(SKILLS)}
    return _without_prose(msgspec.json.decode(msgspec.json.encode(described)))


def _without_prose(node):
    if isinstance(node, dict):
        return {k: _without_prose(v) for k, v in node.items() if k not in ("title", "description")}
    return [*map(_without_prose, node)] if isinstance(node, list) else node


def changes(old, new, path=()):
    """Yield a line for each type or field in which two shapes differ."""
    for key in sorted(old.keys() | new.keys()):
        here = path if key in ("types", "properties") else (*path, key)
        if key not in old:
            yield f"added {'.'.join(here)}"
        elif key not in new:
            yield f"removed {'.'.join(here)}"
        elif isinstance(old[key], dict) and isinstance(new[key], dict):
            yield from changes(old[key], new[key], here)
        elif isinstance(old[key], list) and isinstance(new[key], list):
            yield from changes(_keyed(old[key]), _keyed(new[key]), here)
        elif old[key] != new[key]:
            yield f"changed {'.'.join(here)} from {old[key]} to {new[key]}"


def _keyed(items):
    """Key a word or a reference by itself, and any other part of a shape by its place."""
    return {
        it.get("$ref", str(at)) if isinstance(it, dict) else str(it): it
        for at, it in enumerate(items)
    }


def without_names(described):
    """A shape without Python names. A tagged type goes by its tag, and any other is inlined."""
    types = described["types"]

    def inline(node):
        if isinstance(node, dict):
            return {key: inline(value) for key, value in node.items()}
        if isinstance(node, list):
            return [*map(inline, node)]
        if isinstance(node, str) and node.startswith("#/$defs/"):
            target = types[node.removeprefix("#/$defs/")]
            return target.get("properties", {}).get("type") or inline(target)
        return node

    spelt = sorted(json.dumps(inline(kind), sort_keys=True) for kind in types.values())
    return described | {"types": spelt}
