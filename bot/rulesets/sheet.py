"""What every game's sheets have in common. Each ruleset adds its own stats."""

from typing import Literal

from msgspec import Struct

Use = Literal["attack", "defense", "instinct", "all", "picked"]
Severity = Literal["mild", "moderate", "severe"]
Reach = Literal["melee", "ranged"]
Grip = Literal["single", "two-handed", "dual"]

SEVERITIES: tuple[Severity, ...] = ("mild", "moderate", "severe")


class Weapon(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    damage: int
    ranged: bool = False


class Trait(Struct, frozen=True, omit_defaults=True):
    """A named modifier. One whose use is "picked" counts only when the roller picks it."""

    name: str
    bonus: int
    use: Use = "picked"
    # Set if it counts for only one kind of attack.
    reach: Reach | None = None

    def counts(self, use: Use, weapon: Weapon | None = None) -> bool:
        """Whether it applies unpicked to a roll of this use, made with this weapon."""
        if self.reach and weapon and weapon.ranged != (self.reach == "ranged"):
            return False
        return self.use in (use, "all")


class Item(Struct, frozen=True, omit_defaults=True):
    """Something that is only carried."""

    name: str
    count: int = 1


class Condition(Struct, frozen=True, omit_defaults=True):
    name: str
    severity: Severity
    applies: Use = "all"
    rounds: int | None = None
    # Set once a turn of its owner's has begun under it: only such turns count.
    ticking: bool = False
    fear: bool = False


class Sheet(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="ruleset"):
    """The stats that never change in play.

    The first weapon is in hand; with a dual grip, so is the second. There is always one.
    """

    max_hp: int
    weapons: tuple[Weapon, ...]
    level: int = 1
    attacks: int = 1
    grip: Grip = "single"
    traits: tuple[Trait, ...] = ()
    items: tuple[Item, ...] = ()
    # The names of the parts whose reading was a guess, until their owner settles them.
    unsure: tuple[str, ...] = ()

    @property
    def ruleset(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def in_hand(self) -> tuple[Weapon, ...]:
        return self.weapons[: 2 if self.grip == "dual" else 1]

    @property
    def cushion(self) -> int:
        """How much damage armor soaks in a scene."""
        return 0

    @property
    def takes_conditions(self) -> bool:
        return True
