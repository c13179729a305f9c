"""A Double Trouble sheet, and the game's skills, weapons and armor."""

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

    @property
    def cushion(self) -> int:
        return self.armor.cushion if self.armor else 0

    @property
    def armed(self) -> bool:
        return self.weapons[0].skill != "HTH"

    def rank(self, skill: str) -> int:
        return self.ranks[list(SKILLS).index(skill)]


UNARMED = DtWeapon(name="unarmed", damage=2, skill="HTH")

WEAPONS = (
    UNARMED,
    DtWeapon(name="dagger", damage=4, weight="light"),
    DtWeapon(name="mace", damage=5, weight="light"),
    DtWeapon(name="short sword", damage=6, weight="light"),
    DtWeapon(name="rapier", damage=8, weight="light"),
    DtWeapon(name="hammer", damage=4),
    DtWeapon(name="staff", damage=6),
    DtWeapon(name="hand axe", damage=6),
    DtWeapon(name="heavy mace", damage=7),
    DtWeapon(name="long sword", damage=8),
    DtWeapon(name="bastard sword", damage=8, versatile=True),
    DtWeapon(name="club", damage=4, weight="heavy", versatile=True),
    DtWeapon(name="spear", damage=6, weight="heavy", versatile=True),
    DtWeapon(name="battle axe", damage=8, weight="heavy", versatile=True),
    DtWeapon(name="great sword", damage=10, weight="heavy"),
    DtWeapon(name="sling", damage=4, ranged=True, skill="RWP", weight="light"),
    DtWeapon(name="thrown dagger", damage=4, ranged=True, skill="RWP", weight="light"),
    DtWeapon(name="thrown spear", damage=6, ranged=True, skill="RWP", weight="light"),
    DtWeapon(name="hand crossbow", damage=6, ranged=True, skill="RWP", weight="light"),
    DtWeapon(name="short bow", damage=6, ranged=True, skill="RWP"),
    DtWeapon(name="crossbow", damage=8, ranged=True, skill="RWP"),
)

ARMORS = (
    Armor("leather", 1),
    Armor("studded leather", 2),
    Armor("padded", 1, "medium"),
    Armor("hide", 2, "medium"),
    Armor("chain shirt", 3, "medium"),
    Armor("breast plate", 4, "medium"),
    Armor("half plate", 5, "medium"),
    Armor("ring mail", 4, "heavy"),
    Armor("scale mail", 5, "heavy"),
    Armor("chain mail", 6, "heavy"),
    Armor("splint", 7, "heavy"),
    Armor("plate", 8, "heavy"),
)


def hit_points(ranks: Sequence[int]) -> int:
    return max(sum(ranks) // 2, 1)


def check_grip(weapons: Sequence[DtWeapon], grip: Grip) -> None:
    pair = [weapon for weapon in weapons[:2] if weapon.weight == "light" and not weapon.ranged]
    if grip == "dual" and len(pair) < 2:
        raise Refusal("Dual wielding takes two light melee weapons. Choose such a pair.")
