"""A fight as two files: a story to read, and the same as data."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from bot.combat import events
from bot.combat.events import Record, Step
from bot.combat.views.table_view import CombatantView, View, Viewer, readable
from bot.render import combatants, story
from bot.render.card import Card, File
from bot.render.text import count
from bot.request import tag
from bot.rulesets import RULESETS
from bot.rulesets.sheet import Effect

VERSION = 1
# Of Discord's 10 MiB for a message's files.
_BYTES = 8 << 20
_TIMESTAMP = re.compile(r"<t:\d+:R>")


def log(view: View, audience: Viewer, since: int, steps: Sequence[Step]) -> Card:
    """`since` is the table's revision when the fight opened."""
    whole = bool(steps) and steps[0].revision == since + 1
    seen = [Step(0, readable(step.records, audience), step.undone) for step in steps]
    seen = [step for step in seen if step.records]
    while True:
        files = [
            File("fight.md", "\n".join(_markdown(view, seen, whole)).encode()),
            File("fight.json", msgspec.json.format(msgspec.json.encode(_data(view, seen, whole)))),
        ]
        if sum(len(file.data) for file in files) <= _BYTES or not seen:
            break
        seen, whole = seen[len(seen) // 4 + 1 :], False
    warning = " **This copy holds the GM's secrets.**" if audience.gm else ""
    return Card(f"📜 The story so far: {count(view.round, 'round')}.{warning}", files=files)


def _markdown(view: View, steps: Sequence[Step], whole: bool) -> Iterator[str]:
    yield f"# A fight by the rules of {RULESETS[view.ruleset].title}\n"
    if not whole:
        yield "*The earliest steps are no longer kept.*\n"
    for step in steps:
        for record in step.records:
            if isinstance(record.event, events.RoundBegan) and not step.undone:
                yield f"\n## Round {record.event.round}\n"
                continue
            marks = "*(taken back)* " if step.undone else ""
            marks += "*(secret)* " if record.secret else ""
            lines = _words(view, record).splitlines()
            if isinstance(record.event, events.Fell):
                lines.append(f"The sealed die's fingerprint: `{record.event.fingerprint}`")
            yield f"- {marks}" + "  \n  ".join(filter(None, lines))
    yield "\n## Where things stand\n"
    for pc in _characters(view):
        yield f"- {combatants.character(pc, fighting=False)}"
        if pc.die:
            yield f"  - under the cup: `{pc.die.fingerprint}`"
    yield from (f"- {combatants.enemy(enemy)}" for enemy in view.enemies)


def _words(view: View, record: Record) -> str:
    return _TIMESTAMP.sub("soon", story.tell(record.event, view.people).text)


def _characters(view: View) -> list[CombatantView]:
    return view.party + [pc for pc in view.bench if pc.status != "standing"]


def _data(view: View, steps: Sequence[Step], whole: bool) -> dict[str, Any]:
    return {
        "version": VERSION,
        "ruleset": view.ruleset,
        "round": view.round,
        "complete": whole,
        "combatants": [_combatant(combatant) for combatant in _characters(view) + view.enemies],
        "events": [_event(view, record, step.undone) for step in steps for record in step.records],
    }


def _event(view: View, record: Record, undone: bool) -> dict[str, Any]:
    event = record.event
    data: dict[str, Any] = {
        "type": tag(type(event)),
        "text": _words(view, record),
        "dice": [{"sides": sides, "face": face} for sides, face in record.dice],
        "secret": record.secret,
        "undone": undone,
    }
    if isinstance(event, events.Attacked | events.Dodged | events.Contested | events.SpellCast):
        data |= {"grade": event.roll.grade, "damage": event.roll.damage}
    if isinstance(event, events.Fell | events.CupLifted | events.CupAbandoned):
        data["fingerprint"] = event.fingerprint
    if isinstance(event, events.CupLifted):
        data |= {"die": event.die, "proof": event.proof, "alive": event.alive}
    return data


def _effect(effect: Effect) -> dict[str, Any]:
    data: dict[str, Any] = {
        name: getattr(effect, name) for name in ("name", "severity", "applies", "rounds")
    }
    modifiers = [{"bonus": m.bonus, "edge": m.edge, "applies": m.use} for m in effect.modifiers]
    more = {"modifiers": modifiers, "per_round": effect.per_round, "cant_act": effect.cant_act}
    return data | {name: value for name, value in more.items() if value}


def _combatant(combatant: CombatantView) -> dict[str, Any]:
    conditions = [*map(_effect, combatant.conditions)]
    data: dict[str, Any] = {
        "name": combatant.name,
        "status": combatant.status,
        "conditions": conditions,
    }
    data["side"] = "party" if combatant.owner else "enemies"
    if combatant.vitals:
        data |= {"hp": combatant.vitals.hp, "max_hp": combatant.vitals.max_hp}
    if combatant.die:
        data["fingerprint"] = combatant.die.fingerprint
    if combatant.hidden:
        data["hidden"] = True
    return data
