"""A Double Trouble sheet adds skill ranks, armor and powers to what every sheet has."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bot.refusal import Refusal
from bot.rulesets.sheet import Grip, Sheet, Trait, Weapon

Weight = Literal["light", "medium", "heavy"]

# Ranks are stored in this order, so a new skill goes last, with a migration.
SKILLS = {
    "ATH": "Athletics",
    "AWR": "Awareness",
    "DGE": "Dodge",
    "HTH": "Hand To Hand",
    "KNW": "Knowledge",
    "MWP": "Melee Weapons",
    "RWP": "Ranged Weapons",
    "STL": "Stealth",
    "TNK": "Tinkering",
    "WLP": "Willpower",
}
TOP_RANK = 20
# The powers that depend on the story, and the skill that each Helps.
HELP_WHEN_PICKED = {"Born To Be Wild": "ATH", "Sneak": "STL", "Slight of Hand": "STL"}


class DtWeapon(Weapon, frozen=True, kw_only=True):
    """`damage` is a character's ST, or an enemy's listed damage."""

    skill: str = "MWP"
    weight: Weight = "medium"
    versatile: bool = False
    # It comes of a power of this name, as Firebolt does.
    power: bool = False


class Armor(Struct, frozen=True):
    name: str
    cushion: int
    weight: Weight = "light"


class DtSheet(Sheet, frozen=True, kw_only=True, tag="dt"):
    weapons: tuple[DtWeapon, ...]
    # In the order of SKILLS. Enemies never roll, so they have none.
    ranks: tuple[int, ...] = ()
    armor: Armor | None = None
    profession: str = ""
    # By name, from `gear.POWERS`.
    powers: tuple[str, ...] = ()

    @property
    def cushion(self) -> int:
        light = self.armor is None or self.armor.weight == "light"
        natural = light and "Natural Armor" in self.powers
        return (self.armor.cushion if self.armor else 0) + natural

    @property
    def attacks_in_action(self) -> int:
        two_fisted = "Two-Fisted" in self.powers and self.weapons[0] == UNARMED
        return self.attacks + (self.grip == "dual" or two_fisted)

    @property
    def trained_unarmed(self) -> bool:
        return any(p in self.powers for p in ("Deadly Weapon", "Two-Fisted", "Natural Weaponry"))

    @property
    def pickable(self) -> tuple[Trait, ...]:
        powers = (Trait(name, 0) for name in self.powers if name in HELP_WHEN_PICKED)
        return (*(trait for trait in self.traits if trait.use == "picked"), *powers)

    @property
    def armed(self) -> bool:
        return self.weapons[0].skill != "HTH"

    def rank(self, skill: str) -> int:
        return self.ranks[list(SKILLS).index(skill)]


UNARMED = DtWeapon(name="unarmed", damage=2, skill="HTH")


def hit_points(ranks: Sequence[int]) -> int:
    return max(sum(ranks) // 2, 1)


def check_grip(weapons: Sequence[DtWeapon], grip: Grip) -> None:
    pair = [weapon for weapon in weapons[:2] if weapon.weight == "light" and not weapon.ranged]
    if grip == "dual" and len(pair) < 2:
        raise Refusal("Dual wielding takes two light melee weapons. Choose such a pair.")
