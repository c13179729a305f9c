"""Double Trouble's gear, professions and powers are loaded from the data files beside this one."""

import tomllib
from importlib import resources
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.rulesets.dt.sheet import UNARMED, Armor, DtWeapon
from bot.rulesets.sheet import Ability, Edge, Trigger


class Power(Struct, frozen=True):
    name: str
    text: str
    # An origin power has none.
    profession: str = ""
    rank: int = 0
    others: int = 0
    needs: str = ""
    clauses: str | None = None
    trigger: Trigger | None = None
    # Whose ST the `{ST}` in its clauses is.
    strength: Literal["unarmed", "bow"] = "unarmed"
    roll_edge: Edge | None = None
    # Its effect waits for each holder's next turn.
    next_turn: bool = False


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / name).read_text(encoding="utf-8"))


_GEAR, _POWERS = _load("gear.toml"), _load("powers.toml")

WEAPONS = (
    UNARMED,
    *(
        DtWeapon(
            name=name,
            damage=strength,
            ranged=reach == "ranged",
            skill=skill,
            weight=weight,
            versatile=name in _GEAR["weapons"]["versatile"],
        )
        for reach, skill in (("melee", "MWP"), ("ranged", "RWP"))
        for weight, listed in _GEAR[reach].items()
        for name, strength in listed.items()
    ),
)
ARMORS = tuple(
    Armor(name, cushion, weight)
    for weight, listed in _GEAR["armor"].items()
    for name, cushion in listed.items()
)
ITEMS: tuple[str, ...] = tuple(_GEAR["items"]["other"])

FIREBOLT = DtWeapon(name="Firebolt", damage=6, ranged=True, skill="KNW", power=True)
FIREBALL = replace(FIREBOLT, name="Fireball", ability=Ability("Fireball", "all enemies"))
POWER_WEAPONS = {weapon.name: weapon for weapon in (FIREBOLT, FIREBALL)}

# Each profession's key skill.
PROFESSIONS: dict[str, str] = _POWERS["professions"]
POWERS = {power.name: power for power in msgspec.convert(_POWERS["power"], list[Power])}
