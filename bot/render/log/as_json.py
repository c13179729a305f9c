"""fight.json is the log as data. Its fields are a released format."""

from typing import Any

import msgspec

from bot.combat import events
from bot.render.log.contents import FightLog, LogEntry, Participant
from bot.request import tag
from bot.rulesets.sheet import Effect

VERSION = 1


def write(fight: FightLog) -> bytes:
    data = {
        "version": VERSION,
        "ruleset": fight.ruleset,
        "round": fight.round,
        "complete": fight.whole,
        "combatants": [*map(_combatant, fight.participants)],
        "events": [*map(_event, fight.entries)],
    }
    return msgspec.json.format(msgspec.json.encode(data))


def _event(entry: LogEntry) -> dict[str, Any]:
    event = entry.record.event
    data: dict[str, Any] = {
        "type": tag(type(event)),
        "text": entry.passage.text,
        "dice": [{"sides": sides, "face": face} for sides, face in entry.record.dice],
        "secret": entry.record.secret,
        "undone": entry.undone,
    }
    if isinstance(event, events.Attacked | events.Dodged | events.Contested | events.SpellCast):
        data |= {"grade": event.roll.grade, "damage": event.roll.damage}
    if isinstance(event, events.Fell | events.CupLifted | events.CupAbandoned):
        data["fingerprint"] = event.fingerprint
    if isinstance(event, events.CupLifted):
        data |= {"die": event.die, "proof": event.proof, "alive": event.alive}
    if isinstance(event, events.BareCupSealed | events.MarkAdded | events.BareCupAbandoned):
        data["fingerprints"] = event.fingerprints
    if isinstance(event, events.BareCupLifted):
        data |= {"proofs": [die.proof for die in event.dice], "alive": not event.reading.dead}
    return data


def _effect(effect: Effect) -> dict[str, Any]:
    data: dict[str, Any] = {
        name: getattr(effect, name) for name in ("name", "severity", "applies", "rounds")
    }
    modifiers = [{"bonus": m.bonus, "edge": m.edge, "applies": m.use} for m in effect.modifiers]
    more = {"modifiers": modifiers, "per_round": effect.per_round, "cant_act": effect.cant_act}
    return data | {name: value for name, value in more.items() if value}


def _combatant(participant: Participant) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": participant.name,
        "status": participant.status,
        "conditions": [*map(_effect, participant.conditions)],
        "side": "party" if participant.in_party or participant.ally else "enemies",
    }
    if participant.hp is not None:
        data |= {"hp": participant.hp, "max_hp": participant.max_hp}
    if participant.fingerprint:
        data["fingerprint"] = participant.fingerprint
    if participant.ally:
        data["ally"] = True
    if participant.hidden:
        data["hidden"] = True
    return data
