"""A Double Trouble sheet, and the game's skills."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bot.refusal import Refusal
from bot.rulesets.sheet import Grip, Sheet, Weapon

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


class DtWeapon(Weapon, frozen=True, kw_only=True):
    """`damage` is a character's ST, or an enemy's listed damage."""

    skill: str = "MWP"
    weight: Weight = "medium"
    versatile: bool = False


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
        return self.armor.cushion if self.armor else 0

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
