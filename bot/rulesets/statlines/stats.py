"""A stat line is checked against a sheet's limits here, before a game builds its sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.sheet import Ability, Grip, Item, Trait, Weapon
from bot.rulesets.statlines.tokenizer import Part

Thing = TypeVar("Thing", bound=names.Named)
W = TypeVar("W", bound=Weapon)


class ReadAs(NamedTuple):
    """This says what one thing was read as. As text, it is like "trait Brave: +1 when picked"."""

    kind: Literal[
        "weapon", "ranged weapon", "armor", "trait", "ability", "spell", "power", "carried"
    ]
    name: str = ""
    detail: str = ""

    def __str__(self) -> str:
        label = f"{self.kind} {self.name}" if self.name else self.kind
        return f"{label}: {self.detail}" if self.detail else label


@dataclass
class Stats(Generic[Thing]):
    """Stats hold what a stat line says of the whole sheet, and the things that it lists."""

    numbers: dict[str, int] = field(default_factory=dict)
    keywords: dict[str, str] = field(default_factory=dict)
    items: list[Thing] = field(default_factory=list)
    # The part that each of the items was read from.
    sources: list[Part] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)
    # The names of the items whose reading is a guess.
    unsure: set[str] = field(default_factory=set)

    @property
    def level(self) -> int:
        return self.numbers.get("Level", 1)

    @property
    def attacks(self) -> int:
        attacks = self.numbers.get("attacks", 1) + self.numbers.get("extra attacks", 0)
        return limits.within("Attacks", attacks, 1, limits.ATTACKS)

    @property
    def grip(self) -> Grip:
        return cast(Grip, self.keywords.get("grip", "single"))

    @property
    def traits(self) -> tuple[Trait, ...]:
        found = tuple(item for item in self.items if isinstance(item, Trait))
        _at_most(limits.TRAITS, "traits", found)
        return found

    @property
    def carried(self) -> tuple[Item, ...]:
        carried = tuple(item for item in self.items if isinstance(item, Item))
        _at_most(limits.ITEMS, "items", carried)
        return carried

    @property
    def abilities(self) -> tuple[Ability, ...]:
        found = tuple(item for item in self.items if isinstance(item, Ability))
        _at_most(limits.ABILITIES, "abilities", found)
        # Uses are counted by name.
        armed = dict.fromkeys(w.ability for w in self.items if isinstance(w, Weapon))
        every: list[Ability] = [*found, *(ability for ability in armed if ability)]
        keys = [names.key(ability.name) for ability in every]
        if twice := next((a for a in every if keys.count(names.key(a.name)) > 1), None):
            raise Refusal(f"Two abilities are called {names.quoted(twice.name)}. Rename one.")
        return found

    def is_obstacle(self, enemy: bool) -> bool:
        if "obstacle" in self.keywords and not enemy:
            raise Refusal("Only an enemy can be an obstacle. Leave that word out.")
        return "obstacle" in self.keywords


def weapon_list(weapons: Iterable[W], unarmed: W) -> tuple[W, ...]:
    """Return the weapons for a sheet: at least one, and bare hands no more than once."""
    kept: list[W] = []
    for weapon in weapons:
        if weapon != unarmed or unarmed not in kept:
            kept.append(weapon)
    _at_most(limits.WEAPONS, "weapons", [weapon for weapon in kept if weapon != unarmed])
    return tuple(kept) or (unarmed,)


def _at_most(limit: int, what: str, things: Sequence[names.Named]) -> None:
    if len(things) > limit:
        raise Refusal(
            f"A sheet can have at most {limit} {what}, and {names.quoted(things[limit].name)} "
            "is one too many. Remove some."
        )
