"""A spec says what a picture shows. Specs are stored, so tags and fields are a released format.

`portrait` is the id of a stored portrait, or empty. `bot.render.pictures` draws them.
"""

from msgspec import Struct

from bot.combat import events
from bot.combat.types import Status
from bot.rulesets.death import CupReading, DeathRule
from bot.rulesets.death.outcomes import ALIVE_FROM
from bot.rulesets.death.saves import Mark


class Picture(Struct, frozen=True, omit_defaults=True, tag=True):
    pass


class CupPicture(Picture, frozen=True, tag="Cup"):
    """This shows the upturned cup. It has no field for the die, so it can't give the die away."""

    name: str
    # The chance to live, in percent. At 0 there is no hope.
    chance: int
    portrait: str = ""


class RevealPicture(Picture, frozen=True, tag="Reveal"):
    """This shows the lifted cup, and the die under it."""

    name: str
    die: int
    alive: bool
    # The least face that lives. Above 20, none does.
    needed: int
    portrait: str = ""


class BareFallPicture(Picture, frozen=True, tag="BareFall"):
    """This shows a bare cup, upturned. It has no field for the dice."""

    name: str
    rule: DeathRule
    marks: tuple[Mark, ...] = ()


class BareRevealPicture(Picture, frozen=True, tag="BareReveal"):
    name: str
    reading: CupReading


class HpLine(Struct, frozen=True, omit_defaults=True):
    """A line holds one character's HP through a fight."""

    name: str
    max_hp: int
    # As each round began, then as the fight ended. A latecomer's starts later, so it is shorter.
    hp: tuple[int, ...]
    # The rounds in which they fell.
    falls: tuple[int, ...] = ()
    status: Status = "standing"


class HpChart(Picture, frozen=True, tag="HpChart"):
    """A chart shows each character's HP through a fight, in the recap's order."""

    rounds: int
    party: tuple[HpLine, ...]


AnyPicture = CupPicture | RevealPicture | BareFallPicture | BareRevealPicture | HpChart


def of(event: events.AnyEvent, portrait: str = "") -> AnyPicture | None:
    """Return the spec of an event's picture, or None if it has none."""
    match event:
        case events.Fell(who, chance=chance):
            return CupPicture(who.name, chance, portrait)
        case events.CupLifted(who, die=die, hp=hp, bonus=bonus, alive=alive):
            return RevealPicture(who.name, die, alive, ALIVE_FROM - hp - bonus, portrait)
        case events.BareCupLifted(who, reading=reading):
            return BareRevealPicture(who.name, reading)
        case events.FightEnded(rounds, party) if rounds and any(len(pc.hp) > 1 for pc in party):
            lines = (HpLine(pc.who.name, pc.max_hp, pc.hp, pc.fell_in, pc.status) for pc in party)
            return HpChart(rounds, tuple(lines))
    return None
