"""The page tells a fight's title, who fought, and the story without what was undone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from bot.combat import events as e
from bot.combat import mobs
from bot.render.card import Tone
from bot.render.log.contents import FightLog, LogEntry, Participant
from bot.render.story import Passage, condense

Kind = Literal["", "words", "fall", "verdict", "end"]

# Each of these is a paragraph by itself, and has a style of its own.
_KINDS: dict[type[e.Event], Kind] = {
    e.Said: "words",
    e.Fell: "fall",
    e.CupLifted: "verdict",
    e.BareCupLifted: "verdict",
    e.FightEnded: "end",
}
# The running of the table, which is no part of the story.
_UPKEEP = (
    (e.AutoSet | e.CarriedOn | e.Forgotten | e.GmChanged | e.Nudged | e.OptionsSet)
    | (e.PortraitSet | e.Reseated | e.SceneEnded | e.TimedOut | e.TraitsKept | e.TurnMoved)
    | (e.PowerDeclined | e.StandInSet | e.StaysInThreads | e.Undone)
)
_UPKEEP_NOTES = {"counter passed", "edited", "readies", "still hidden"}
# Before the first round, these only lead up to the list of who fought.
_SET_UP = e.Arrived | e.EnemiesAdded | e.Noted
# A title names this many of a side, and counts any more.
_NAMED = 3


class _Titles(NamedTuple):
    """These are the titles for one outcome of a fight, by the party's size and who died."""

    alone: str
    alone_and_dies: str
    several: str
    one_dies: str
    some_die: str
    all_die: str


_WON = _Titles(
    "{party} overcomes {enemies}",
    "{party} overcomes {enemies}, but dies",
    "{party} overcome {enemies}",
    "{party} overcome {enemies}, but {dead} dies",
    "{party} overcome {enemies}, but {dead} die",
    "{party} overcome {enemies}, but none survives",
)
_LOST = _Titles(
    "{party} falls to {enemies}",
    "{party} falls to {enemies}, and dies",
    "{party} fall to {enemies}",
    "{party} fall to {enemies}, and {dead} dies",
    "{party} fall to {enemies}, and {dead} die",
    "{party} fall to {enemies}, and none survives",
)
_BROKEN_OFF = _Titles(
    "{party} breaks off the fight with {enemies}",
    "{party} breaks off the fight with {enemies}, and dies",
    "{party} break off the fight with {enemies}",
    "{party} break off the fight with {enemies}, and {dead} dies",
    "{party} break off the fight with {enemies}, and {dead} die",
    "{party} break off the fight with {enemies}, and none survives",
)


@dataclass
class Paragraph:
    """A paragraph holds an outcome and what followed from it, or someone's words."""

    secret: bool
    passages: list[Passage] = field(default_factory=list)
    kind: Kind = ""
    # Only a paragraph that has a kind has an entry.
    entry: LogEntry | None = None

    @property
    def tone(self) -> Tone:
        return next((it.tone for it in self.passages if it.tone is not Tone.PLAIN), Tone.PLAIN)

    @property
    def about(self) -> str:
        """Return the name of whoever speaks, falls or is under the cup."""
        return name(self.entry.record.event) if self.entry else ""

    @property
    def text(self) -> str:
        said = "\n".join(passage.text for passage in self.passages)
        # The rest of the recap is in the list of who fought.
        return said.partition("\n")[0] if self.kind == "end" else said


class Chapter(NamedTuple):
    title: str
    paragraphs: list[Paragraph]


class ParticipantLine(NamedTuple):
    """The list of who fought has one line for a combatant, or for a whole mob."""

    name: str
    summary: str
    first: Participant
    number: int = 1


def name(event: e.AnyEvent) -> str:
    """Return the name of the one combatant that an event is about, or nothing."""
    return getattr(getattr(event, "who", None), "name", "")


def title(fight: FightLog) -> str:
    """Return who fought whom and, once it is over, how it came out."""
    party = [it for it in fight.participants if it.in_party]
    seen = [it for it in fight.participants if not it.in_party and not it.hidden]
    foes = [it for it in seen if it.turned or not it.ally]
    if not (party and foes):
        return "A fight"
    kinds = [
        f"{len(mob)} {mobs.plural(kind)}" if len(mob) > 1 else mob[0].name
        for kind, mob in mobs.by_kind(foes).items()
    ]
    we = _side([it.name for it in party], f"{len(party)} adventurers")
    they = _side(kinds, f"{len(foes)} enemies")
    if not (fight.over and fight.round):
        return f"{we} against {they}"
    if all(it.status != "standing" or it.ally for it in foes):
        titles = _WON
    elif all(it.status != "standing" for it in party):
        titles = _LOST
    else:
        titles = _BROKEN_OFF
    dead = [it.name for it in party if it.status == "dead"]
    if len(party) == 1:
        said = titles.alone_and_dies if dead else titles.alone
    elif len(dead) == len(party):
        said = titles.all_die
    elif dead:
        said = titles.one_dies if len(dead) == 1 else titles.some_die
    else:
        said = titles.several
    return said.format(party=we, enemies=they, dead=_side(dead, f"{len(dead)} of them"))


def _side(names: Sequence[str], counted: str) -> str:
    return mobs.listed(names) if len(names) <= _NAMED else counted


def party(fight: FightLog) -> list[ParticipantLine]:
    return [ParticipantLine(it.name, it.summary, it) for it in fight.participants if it.in_party]


def npcs(fight: FightLog, *, allied: bool) -> Iterator[ParticipantLine]:
    side = (it for it in fight.participants if not it.in_party and it.ally == allied)
    for kind, mob in mobs.by_kind(side).items():
        if len(mob) == 1:
            yield ParticipantLine(mob[0].name, mob[0].summary, mob[0])
            continue
        states = Counter(it.summary if it.hp is None else f"at {it.summary}" for it in mob)
        summary = ", ".join(
            f"{'all' if number == len(mob) else number} {state}" for state, number in states.items()
        )
        yield ParticipantLine(f"{mobs.plural(kind)} ×{len(mob)}", summary, mob[0], len(mob))


def chapters(fight: FightLog) -> list[Chapter]:
    """Return the story round by round, without what was taken back or only ran the table."""
    found = [Chapter("Before the first round" if fight.whole else "Earlier", [])]
    begun = not fight.whole
    for step in _steps(fight.entries):
        told: list[LogEntry] = []
        for entry in step:
            event = entry.record.event
            if isinstance(event, e.RoundBegan | e.FightEnded):
                found[-1].paragraphs.extend(_paragraphs(told))
                heading = f"Round {event.round}" if isinstance(event, e.RoundBegan) else "The end"
                found.append(Chapter(heading, []))
                told, begun = [], True
            if _is_story(entry, begun):
                told.append(entry)
        found[-1].paragraphs.extend(_paragraphs(told))
    return [chapter for chapter in found if chapter.paragraphs]


def _steps(entries: Sequence[LogEntry]) -> list[list[LogEntry]]:
    """Return the entries that were not undone, step by step."""
    steps: list[list[LogEntry]] = [[]]
    for entry in entries:
        if entry.first:
            steps.append([])
        if not entry.undone:
            steps[-1].append(entry)
    return steps


def _is_story(entry: LogEntry, begun: bool) -> bool:
    event = entry.record.event
    if type(event) in _KINDS:
        return True
    if entry.passage.minor or isinstance(event, _UPKEEP | e.RoundBegan):
        return False
    if isinstance(event, e.Noted) and event.note in _UPKEEP_NOTES:
        return False
    return begun or not isinstance(event, _SET_UP)


def _paragraphs(step: Sequence[LogEntry]) -> Iterator[Paragraph]:
    def sort(entry: LogEntry) -> tuple[bool, Kind]:
        return entry.record.secret, _KINDS.get(type(entry.record.event), "")

    for (secret, kind), run in groupby(step, sort):
        if kind:
            yield from (Paragraph(secret, [entry.passage], kind, entry) for entry in run)
        else:
            yield from _outcomes([entry.passage for entry in run], secret)


def _outcomes(passages: Sequence[Passage], secret: bool) -> list[Paragraph]:
    """Return a run of one step's passages as paragraphs, each opened by an outcome."""
    found: list[Paragraph] = []
    for passage in condense(passages):
        if passage.opens or not found:
            found.append(Paragraph(secret))
        found[-1].passages.append(passage)
    return found
