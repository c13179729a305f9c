"""A `FightLog` holds what one reader may see of a fight. Every file is written from it alone."""

import re
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.combat import events as e
from bot.combat.events import Record, Step
from bot.combat.types import Status, Who
from bot.combat.views.table_view import CombatantView, View, Viewer, readable
from bot.render import combatants, story
from bot.render.text import escape, joined
from bot.rulesets.sheet import Effect

_TIMESTAMP = re.compile(r"<t:\d+:R>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_FATES = {"uncertain": "under the cup", "standing": ""}


class LogEntry(Struct, frozen=True):
    record: Record
    passage: story.Passage
    undone: bool
    # Whether it is the first that the reader sees of its step.
    first: bool


class Participant(Struct, frozen=True, kw_only=True):
    """A participant is a combatant as they are now, or as a finished fight left them."""

    name: str
    in_party: bool
    status: Status
    # None where they are secret, or were not recorded.
    hp: int | None = None
    max_hp: int | None = None
    conditions: tuple[Effect, ...] = ()
    fingerprint: str = ""
    hidden: bool = False
    ally: bool = False
    # Whether it has changed sides.
    turned: bool = False
    # All else that there is to say of them, in Markdown.
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        return joined("" if self.hp is None else f"{self.hp}/{self.max_hp} HP", *self.notes)


class FightLog(Struct, frozen=True, kw_only=True):
    ruleset: str
    round: int
    over: bool
    # Whether it starts where the fight did.
    whole: bool
    for_gm: bool
    participants: list[Participant]
    entries: list[LogEntry]

    def latest(self, number: int) -> "FightLog":
        dropped = max(len(self.entries) - number, 0)
        return replace(self, entries=self.entries[dropped:], whole=self.whole and not dropped)


def named_emoji(markdown: str) -> str:
    """Return Markdown with each server emoji as `:name:`, since only Discord can draw one."""
    return _EMOJI.sub(lambda found: found[1].replace("_", r"\_"), markdown)


def gather(view: View, audience: Viewer, since: int, steps: Sequence[Step]) -> FightLog:
    """Return a fight's log for one reader.

    A finished fight's log stops at its end, but for the opening of dice that it left sealed.
    """
    seen = [Step(0, readable(step.records, audience), step.undone) for step in steps]
    endings = [
        (at, event)
        for at, step in enumerate(seen, 1)
        for event in _events([step])
        if isinstance(event, e.FightEnded)
    ]
    if view.phase is None and endings:
        at, ended = endings[-1]
        seen, later = seen[:at] + list(_epilogue(seen[:at], seen[at:])), seen[at:]
        party = list(_who_fought(view, ended, seen, later))
    else:
        down = [pc for pc in view.bench if pc.status != "standing"]
        party = [*map(_as_now, view.party + down)]
    return FightLog(
        ruleset=view.ruleset,
        round=view.round,
        over=view.phase is None,
        whole=bool(steps) and steps[0].revision == since + 1,
        for_gm=audience.gm,
        participants=[*party, *map(_as_now, view.allies + view.enemies)],
        entries=[entry for step in seen for entry in _entries(view, step)],
    )


def _entries(view: View, step: Step) -> Iterator[LogEntry]:
    for at, record in enumerate(step.records):
        passage = story.tell(record.event, view.people)
        passage = replace(passage, text=_TIMESTAMP.sub("soon", passage.text))
        yield LogEntry(record, passage, step.undone, first=not at)


def _events(steps: Iterable[Step]) -> Iterator[e.AnyEvent]:
    """Return the events of the steps that were not undone."""
    return (record.event for step in steps if not step.undone for record in step.records)


def _sealed(steps: Iterable[Step]) -> dict[str, Who]:
    """Return the owner of each die that is still sealed, by its fingerprint."""
    sealed = {}
    for event in _events(steps):
        if isinstance(event, e.Fell):
            sealed[event.fingerprint] = event.who
        elif isinstance(event, e.CupLifted | e.CupAbandoned):
            sealed.pop(event.fingerprint, None)
    return sealed


def _epilogue(fought: Sequence[Step], later: Iterable[Step]) -> Iterator[Step]:
    """Yield what later befell the fight's cups, with all that was told on the same card."""
    cups = {event.cup for event in _events(fought) if isinstance(event, e.Sealing)}
    for step in later:
        cards = {
            record.card
            for record in step.records
            if isinstance(record.event, e.AboutACup) and record.event.cup in cups
        }
        if cards and not step.undone:
            yield Step(0, [record for record in step.records if record.card in cards])


def _who_fought(
    view: View, ended: e.FightEnded, told: Sequence[Step], later: Sequence[Step]
) -> Iterator[Participant]:
    fates, left = _fates(told)
    fingerprints = {who: fingerprint for fingerprint, who in _sealed(told).items()}
    since_then = msgspec.json.encode(
        [it for it in _events(later) if not isinstance(it, e.CupLifted)]
    )
    today = {Who(pc.name, pc.owner): pc for pc in view.party + view.bench}
    for tally in ended.party:
        who, status = tally.who, tally.status
        status = fates.get(who, status) if status == "uncertain" else status
        participant = Participant(
            name=who.name, in_party=True, status=status, fingerprint=fingerprints.get(who, "")
        )
        if tally.hp:
            hp, max_hp = tally.hp[-1], tally.max_hp
            participant = replace(participant, hp=hp, max_hp=max_hp, conditions=tally.conditions)
        elif who in today and msgspec.json.encode(who) not in since_then:
            # Nothing has happened to them since, so they are as the fight left them.
            now = _as_now(today[who])
            participant = replace(
                participant, hp=now.hp, max_hp=now.max_hp, conditions=now.conditions
            )
        notes = [_FATES.get(status, status), *map(story.condition, participant.conditions)]
        notes.append(f"dealt {tally.dealt}, took {tally.taken}")
        yield replace(participant, notes=tuple(filter(None, notes)))
    stayed = {tally.who for tally in ended.party}
    for who in left:
        if who not in stayed:
            status = fates.get(who, "standing")
            said = tuple(filter(None, [_FATES.get(status, status), "left before the end"]))
            yield Participant(name=who.name, in_party=True, status=status, notes=said)


def _fates(steps: Iterable[Step]) -> tuple[dict[Who, Status], list[Who]]:
    """Return what came of each character who fell, and who fought and then left their seat."""
    fates: dict[Who, Status] = {}
    left: dict[Who, None] = {}
    fought: set[Who] = set()
    for event in _events(steps):
        match event:
            case e.Attacked(one, other) | e.Dodged(one, other):
                fought |= {one, other}
            case e.Used(who) | e.SpellCast(who) | e.HpChanged(who):
                fought.add(who)
            case e.Fell(who):
                fates[who] = "uncertain"
            case e.CupLifted(who, alive=alive):
                fates[who] = "unconscious" if alive else "dead"
            case e.CupAbandoned(Who() as who) | e.Noted("knocked out", who):
                fates[who] = "unconscious"
            case e.Noted("wakes" | "revived", who):
                fates[who] = "standing"
            case e.Noted("benched" | "slips away" | "removed" | "departs" | "deleted", who):
                if who.user and who in fought:
                    left[who] = None
    return fates, list(left)


def _as_now(combatant: CombatantView) -> Participant:
    vitals = combatant.vitals
    return Participant(
        name=combatant.name,
        in_party=bool(combatant.owner),
        status=combatant.status,
        hp=vitals.hp if vitals else None,
        max_hp=vitals.max_hp if vitals else None,
        conditions=combatant.conditions,
        fingerprint=combatant.die.fingerprint if combatant.die else "",
        hidden=combatant.hidden,
        ally=combatant.ally,
        turned=combatant.turned,
        notes=(*([] if vitals else [escape(combatant.health)]), *combatants.state(combatant)),
    )
