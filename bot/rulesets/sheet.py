"""Every game's sheets have these things in common. Each ruleset adds its own stats."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from bot.dice import Dice

Use = Literal["attack", "defense", "instinct", "all", "picked"]
Severity = Literal["mild", "moderate", "severe"]
Edge = Literal["helped", "hindered"]
Reach = Literal["melee", "ranged"]
Grip = Literal["single", "two-handed", "dual"]
# From the side of whoever uses the ability. An ally may be oneself.
Targets = Literal["self", "ally", "enemy", "all allies", "all enemies", "everyone"]
Trigger = Literal["ally's best", "own best ranged", "own worst"]

# What a weapon is called when only its damage is given.
NAMELESS = "attack"
SEVERITIES: tuple[Severity, ...] = ("mild", "moderate", "severe")


class _Untracked(Struct, frozen=True, gc=False):
    """A piece of a sheet holds only frozen values, so it can't be in a reference cycle.

    The garbage collector is told to skip it: to walk a full bestiary would stop every table.
    """


class Modifier(_Untracked, frozen=True, omit_defaults=True):
    """A modifier says what an effect does to one kind of roll."""

    bonus: int = 0
    edge: Edge | None = None
    use: Use = "all"

    @property
    def sign(self) -> int:
        """Return a number that is positive if it helps the roller, and negative if it hinders."""
        return self.bonus or {"helped": 1, "hindered": -1, None: 0}[self.edge]


class Effect(_Untracked, frozen=True, omit_defaults=True):
    """An effect stays on a combatant for a while. With a `severity` it is a Condition."""

    name: str
    severity: Severity | None = None
    # The rolls that the severity counts for.
    applies: Use = "all"
    rounds: int | None = None
    # Set once a turn of its holder's has begun under it: only such turns count.
    ticking: bool = False
    fear: bool = False
    modifiers: tuple[Modifier, ...] = ()
    # HP at the end of each of the holder's turns. Negative hurts.
    per_round: int = 0
    cant_act: bool = False
    # What ends it, besides its rounds. Rounds, and the wait for a roll, also end with the scene.
    until: Literal["removed", "scene", "rest", "roll"] = "removed"
    # An enemy gave it, or one NPC gave it to another.
    from_enemy: bool = False
    # It does nothing until its holder's next turn begins.
    next_turn: bool = False
    # An effect on defense outlasts a whole GM's turn. It is "partway" if it came during one, and
    # "overdue" if its rounds ran out first.
    gm_turn: Literal["partway", "awaited", "overdue"] | None = None

    @property
    def harmful(self) -> bool:
        hinders = any(modifier.sign < 0 for modifier in self.modifiers)
        return bool(self.severity) or self.cant_act or self.per_round < 0 or hinders

    @property
    def helpful(self) -> bool:
        return self.per_round > 0 or any(modifier.sign > 0 for modifier in self.modifiers)

    @property
    def dormant(self) -> bool:
        return self.next_turn and not self.ticking

    def counts(self, use: Use) -> bool:
        """Return whether the effect bears on a roll of this use."""
        uses = [modifier.use for modifier in self.modifiers]
        if self.severity:
            uses.append(self.applies)
        return not self.dormant and (use in uses or "all" in uses)


class Amount(_Untracked, frozen=True, omit_defaults=True):
    """An amount is a number, or dice plus a number."""

    plus: int = 0
    dice: int = 0
    sides: int = 0

    def roll(self, dice: Dice) -> int:
        return max(self.plus + sum(dice.roll(self.sides) for _ in range(self.dice)), 0)

    @property
    def mean(self) -> float:
        return self.plus + self.dice * (self.sides + 1) / 2

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")


class Summons(_Untracked, frozen=True):
    """A summons brings so many of a creature, which is named as it was typed."""

    count: int
    creature: str

    def __str__(self) -> str:
        return f"{self.count} {self.creature}"


class Ability(_Untracked, frozen=True, omit_defaults=True):
    """An ability says what using it does. It is data, which `combat/abilities/` carries out."""

    name: str
    # None if only the GM knows what it does, and so to whom.
    targets: Targets | None = None
    heal: Amount | None = None
    damage: Amount | None = None
    cures: bool = False
    # In place of its healing, it may cure a Mild or Moderate Condition.
    or_cures: bool = False
    effect: Effect | None = None
    # The effect is on its owner all the time, and there is nothing to use.
    always: bool = False
    uses: int = 0
    per_scene: int = 0
    recharge: int = 0
    free: bool = False
    # The skill of the check that comes first.
    roll: str = ""
    spell: bool = False

    # Only a game's own powers have these.
    roll_edge: Edge | None = None
    trigger: Trigger | None = None
    text: str = ""

    # An ability that summons does nothing else, and has no target.
    summons: Summons | None = None

    @property
    def is_area(self) -> bool:
        return self.targets in ("all allies", "all enemies", "everyone")

    @property
    def limited(self) -> bool:
        return bool(self.uses or self.per_scene or self.recharge)

    @property
    def harmful(self) -> bool:
        return bool(self.damage or (self.effect and self.effect.harmful))

    @property
    def helpful(self) -> bool:
        return bool(self.heal or self.cures or (self.effect and self.effect.helpful))

    @property
    def is_story(self) -> bool:
        """Return whether it has no result of its own, so that the GM says what it does."""
        return not (self.heal or self.damage or self.cures or self.effect or self.summons)


class Weapon(_Untracked, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    damage: int
    ranged: bool = False
    # Its clauses: whom an attack reaches, what it costs, and what it does to those that it hurts.
    ability: Ability | None = None

    @property
    def given_name(self) -> str:
        """Return the weapon's name, or "" if it is bare hands or only its damage was given."""
        return "" if self.name in (NAMELESS, "unarmed") else self.name

    @property
    def free(self) -> bool:
        return self.ability is not None and self.ability.free

    @property
    def special(self) -> bool:
        """Return whether attacking with it is using an ability, and not an everyday blow."""
        ability = self.ability
        return ability is not None and (ability.is_area or ability.limited or ability.free)


class Trait(_Untracked, frozen=True, omit_defaults=True):
    """A trait is a named bonus. One whose use is "picked" counts only when the roller picks it."""

    name: str
    bonus: int
    use: Use = "picked"
    # Set if it counts for only one kind of attack.
    reach: Reach | None = None

    def counts(self, use: Use, weapon: Weapon | None = None) -> bool:
        """Return whether it applies unpicked to a roll of this use, made with this weapon."""
        if self.reach and weapon and weapon.ranged != (self.reach == "ranged"):
            return False
        return self.use in (use, "all")


class Item(_Untracked, frozen=True, omit_defaults=True):
    """An item is only carried, and does nothing."""

    name: str
    count: int = 1


class Sheet(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    cache_hash=True,
    dict=True,
    tag_field="ruleset",
):
    """A sheet holds what a combatant is and has, as opposed to how the fight has left them.

    The first weapon is in hand; with a dual grip, so is the second. There is always one.
    """

    max_hp: int
    weapons: tuple[Weapon, ...]
    level: int = 1
    attacks: int = 1
    grip: Grip = "single"
    traits: tuple[Trait, ...] = ()
    items: tuple[Item, ...] = ()
    abilities: tuple[Ability, ...] = ()
    # An adversary that never acts, such as a lock.
    obstacle: bool = False
    # It is no part of the stat line, so no edit changes it.
    xp: int = 0
    # The names of the parts whose reading was a guess, until their owner settles them.
    unsure: tuple[str, ...] = ()

    @cached_property
    def ruleset(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def in_hand(self) -> tuple[Weapon, ...]:
        return self.weapons[: 2 if self.grip == "dual" else 1]

    @cached_property
    def all_abilities(self) -> Sequence[Ability]:
        """Return the sheet's abilities, and those on its weapons."""
        on_weapons = {weapon: weapon.ability for weapon in self.weapons if weapon.ability}
        return [*self.abilities, *on_weapons.values()]

    @property
    def everyday_weapons(self) -> list[Weapon]:
        """Return the weapons that are no ability, and so are neither limited nor secret."""
        return [weapon for weapon in self.weapons if not weapon.special]

    @property
    def trained_unarmed(self) -> bool:
        """Return whether bare hands are worth offering beside the weapons."""
        return False

    @property
    def attacks_in_action(self) -> int:
        return self.attacks + (self.grip == "dual")

    @property
    def pickable(self) -> tuple[Trait, ...]:
        """Return the traits that count only when the roller picks them."""
        return tuple(trait for trait in self.traits if trait.use == "picked")

    @property
    def cushion(self) -> int:
        """Return how much damage armor soaks in a scene."""
        return 0

    @property
    def takes_conditions(self) -> bool:
        return True


def in_force(sheet: Sheet, held: Sequence[Effect]) -> Sequence[Effect]:
    """Return the effects that a combatant holds, and those of their passive abilities."""
    if not sheet.abilities:
        return held
    return [*held, *(a.effect for a in sheet.abilities if a.always and a.effect)]


def modifiers(sheet: Sheet, held: Sequence[Effect], use: Use) -> Iterator[tuple[Effect, Modifier]]:
    """Yield each modifier that bears on a roll of this use, with its effect."""
    for effect in in_force(sheet, held):
        for modifier in () if effect.dormant else effect.modifiers:
            if modifier.use in (use, "all"):
                yield effect, modifier
