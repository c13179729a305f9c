"""What a picture shows, as data. Specs are stored, so their tags and fields are a released format.

`portrait` is the id of a stored portrait, or empty. `bot.render.pictures` draws them.
"""

from msgspec import Struct

from bot.combat import events
from bot.combat.rules.cup import ALIVE_FROM
from bot.combat.types import Status


class Picture(Struct, frozen=True, omit_defaults=True, tag=True):
    pass


class Cup(Picture, frozen=True, tag="Cup"):
    """The upturned cup. It has no field for the die, so its picture can't depend on one."""

    name: str
    # Of living, in percent. At 0 there is no hope.
    chance: int
    portrait: str = ""


class Reveal(Picture, frozen=True, tag="Reveal"):
    """The lifted cup, and the die under it."""

    name: str
    die: int
    alive: bool
    # The least face that lives. Above 20, none does.
    needed: int
    portrait: str = ""


class HpLine(Struct, frozen=True, omit_defaults=True):
    """One character's fight."""

    name: str
    max_hp: int
    # As each round began, then as the fight ended. A latecomer's starts later, so it is shorter.
    hp: tuple[int, ...]
    # The rounds in which they fell.
    falls: tuple[int, ...] = ()
    status: Status = "standing"


class HpChart(Picture, frozen=True, tag="HpChart"):
    """Each character's HP through a fight, in the order in which the recap names them."""

    rounds: int
    party: tuple[HpLine, ...]


AnyPicture = Cup | Reveal | HpChart


def of(event: events.AnyEvent, portrait: str = "") -> AnyPicture | None:
    """The picture of an event, if it has one."""
    match event:
        case events.Fell(who, chance=chance):
            return Cup(who.name, chance, portrait)
        case events.CupLifted(who, die=die, hp=hp, bonus=bonus, alive=alive):
            return Reveal(who.name, die, alive, ALIVE_FROM - hp - bonus, portrait)
        case events.FightEnded(rounds, party) if rounds and any(len(pc.hp) > 1 for pc in party):
            lines = (HpLine(pc.who.name, pc.max_hp, pc.hp, pc.fell_in, pc.status) for pc in party)
            return HpChart(rounds, tuple(lines))
    return None
