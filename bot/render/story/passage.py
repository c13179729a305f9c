"""A passage: one event in words. With the pieces that many passages share."""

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
from bot.rulesets.sheet import Effect
from bot.rulesets.statlines import clauses


class Offer(Struct, frozen=True, omit_defaults=True):
    """A next step that has buttons and holds nothing up, so that it needs no prompt."""

    kind: Literal["new character", "after a fight", "advance"] | None = None
    # The id and name of the character who can advance.
    character: str = ""
    name: str = ""
    # The start of the fingerprint of a die that can be verified.
    cup: str = ""


AFTER_A_FIGHT = Offer("after a fight")


class Passage(Struct, frozen=True, omit_defaults=True):
    text: str
    tone: Tone = Tone.PLAIN
    # An outcome opens a paragraph, and what follows from it joins that paragraph.
    opens: bool = False
    # Told by a prompt's card already, so told again only where there is no such card.
    minor: bool = False
    offer: Offer | None = None
    picture: AnyPicture | None = None
    portrait: str = ""
    # If it tells of one. A nudge that goes out late is told anew, or not at all.
    nudge: Nudged | None = None
    # The event that it tells, if it may be folded into a line with others.
    event: AnyEvent | None = None


def as_extra(extra: bool) -> str:
    return " (GM's extra)" if extra else ""


def working(text: str) -> str:
    """A roll's arithmetic, as small print under its outcome."""
    return f"\n{small(escape(text))}" if text else ""


def name(who: Who) -> str:
    return escape(who.name)


def names(people: Iterable[Who]) -> str:
    """Return their names as a phrase. Only enemies are run together as a mob."""
    everyone = list(people)
    if all(who.user is None for who in everyone):
        return escape(mobs.listed(who.name for who in everyone))
    return escape(phrase(everyone, most=len(everyone)))


def listed(words: Iterable[str]) -> str:
    return ", ".join(map(escape, words))


def condition(held: Effect, penalty: str = "") -> str:
    """An effect's name, what it does, and how long it lasts."""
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
