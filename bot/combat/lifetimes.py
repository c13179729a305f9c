"""Some fields go back to their defaults when a round, a fight or a scene ends.

A field says so in its annotation, as in `dodged: PerRound[bool] = False`, for `reset` to find.
"""

from enum import Enum, auto
from functools import cache
from typing import Annotated, TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import FieldInfo, fields

T = TypeVar("T")


class Lifetime(Enum):
    ROUND = auto()
    # Until a GM's turn next ends, which may be in the next round.
    GM_TURN = auto()
    FIGHT = auto()
    SCENE = auto()


PerRound = Annotated[T, Lifetime.ROUND]
PerGmTurn = Annotated[T, Lifetime.GM_TURN]
PerFight = Annotated[T, Lifetime.FIGHT]
PerScene = Annotated[T, Lifetime.SCENE]


def reset(state: Struct, *lifetimes: Lifetime) -> None:
    """Set every field with one of these lifetimes to its default."""
    for field in _fields(type(state), lifetimes):
        make = field.default_factory
        setattr(state, field.name, make() if callable(make) else field.default)


@cache
def _fields(kind: type[Struct], lifetimes: tuple[Lifetime, ...]) -> list[FieldInfo]:
    hints = get_type_hints(kind, include_extras=True)
    marks = {name: getattr(hint, "__metadata__", ()) for name, hint in hints.items()}
    return [field for field in fields(kind) if set(marks[field.name]) & set(lifetimes)]
