"""A FROTH sheet adds a tier and its weapons' bonuses to what every sheet has."""

from collections.abc import Sequence
from typing import Literal

from bot.refusal import Refusal
from bot.rulesets.sheet import Grip, Sheet, Weapon


class FrothWeapon(Weapon, frozen=True, kw_only=True):
    """`damage` is the Base DMG. `bonus` is the item's, and changes the roll only."""

    bonus: int = 0


class FrothSheet(Sheet, frozen=True, kw_only=True, tag="froth"):
    weapons: tuple[FrothWeapon, ...]
    tier: Literal["minion", "nemesis"] | None = None

    @property
    def takes_conditions(self) -> bool:
        return self.tier != "minion"


UNARMED = FrothWeapon(name="unarmed", damage=0)


def hit_points(level: int, tier: str | None) -> int:
    if tier == "minion":
        return max(level, 1)
    return (10 + level) * (2 if tier == "nemesis" else 1)


def check_grip(weapons: Sequence[FrothWeapon], grip: Grip) -> None:
    pair = [weapon for weapon in weapons[:2] if 1 <= weapon.damage <= 2 and not weapon.ranged]
    if grip == "dual" and len(pair) < 2:
        raise Refusal(
            "Dual wielding takes two melee weapons of Base DMG 1 or 2. Choose such a pair."
        )
