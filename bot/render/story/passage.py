"""A passage is one event in words. The helpers here write what many passages share."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.combat import mobs
from bot.combat.events import AnyEvent, Nudged
from bot.combat.types import Who
from bot.names import listed as phrase
from bot.render.card import Tone, small
from bot.render.picture_specs import AnyPicture
from bot.render.text import count, escape
from bot.rulesets.protocol import Roll
from bot.rulesets.sheet import Effect
from bot.rulesets.statlines import clauses


class Offer(Struct, frozen=True, omit_defaults=True):
    """An offer is a next step that has buttons and holds nothing up, so it needs no prompt."""

    kind: Literal["new character", "after a fight", "advance", "take back"] | None = None
    # The id and name of the character who can advance, or be taken back.
    character: str = ""
    name: str = ""
    # The start of the fingerprint of a die that can be verified.
    cup: str = ""

    @classmethod
    def to_advance(cls, who: Who, character: str) -> "Offer | None":
        """Return the offer to advance the character with this id, or None if the id is empty."""
        return cls("advance", character, who.name) if character else None


AFTER_A_FIGHT = Offer("after a fight")


class Passage(Struct, frozen=True, omit_defaults=True):
    text: str
    tone: Tone = Tone.PLAIN
    # An outcome opens a paragraph, and what follows from it joins that paragraph.
    opens: bool = False
    # A prompt's card says the same, so this is told only where there is no such card.
    minor: bool = False
    offer: Offer | None = None
    picture: AnyPicture | None = None
    portrait: str = ""
    # The nudge that it tells, if any. One that goes out late is told anew, or not at all.
    nudge: Nudged | None = None
    # The event that it tells, if it may be folded into a line with others.
    event: AnyEvent | None = None


def as_extra(said: str, extra: bool) -> str:
    """Return a whole sentence, marked if it tells of an extra."""
    return f"{said} (GM's extra)" if extra else said


def working(text: str) -> str:
    """Return a roll's arithmetic as a line of small print, to follow its outcome."""
    return f"\n{small(escape(text))}" if text else ""


def with_figure(said: str, figure: str) -> str:
    """Return a sentence followed by the HP or XP that it leaves, if that is known."""
    return f"{said} → {figure}" if figure else said


def tone_of(roll: Roll) -> Tone:
    return Tone.GOOD if roll.grade.succeeded else Tone.HARM if roll.grade.failed else Tone.PLAIN


def roll_name(skill: str | None) -> str:
    """Return what a called roll is known as. A skill of None means an Instinct Check."""
    if skill is None:
        return "an Instinct Check"
    return escape(f"a check of {skill}") if skill else "a check"


def name(who: Who) -> str:
    return escape(who.name)


def names(people: Iterable[Who]) -> str:
    """Return the combatants' names as a phrase. Only enemies are run together as a mob."""
    everyone = list(people)
    if all(who.user is None for who in everyone):
        return escape(mobs.listed(who.name for who in everyone))
    return escape(phrase(everyone, most=len(everyone)))


def listed(words: Iterable[str]) -> str:
    return ", ".join(map(escape, words))


def condition(held: Effect, penalty: str = "") -> str:
    """Return an effect's name, with what it does and how long it lasts."""
    notes = []
    if held.severity:
        severity = held.severity.capitalize()
        notes += ["" if held.name.startswith(severity) else severity, penalty]
        notes.append(held.applies if held.applies != "all" else "")
    notes += clauses.effect_clauses(replace(held, severity=None, rounds=None))
    notes.append(
        "next turn" if held.next_turn else count(held.rounds, "round") if held.rounds else ""
    )
    noted = ", ".join(filter(None, notes))
    return escape(held.name) + (f" ({noted})" if noted else "")
