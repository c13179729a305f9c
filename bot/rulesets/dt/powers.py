"""A power that is used, and is not passive, plays as an ability."""

from functools import lru_cache

from msgspec.structs import replace

from bot.rulesets.dt import gear, rolls
from bot.rulesets.dt.sheet import UNARMED, DtSheet
from bot.rulesets.sheet import Ability
from bot.rulesets.statlines import clauses


def abilities(sheet: DtSheet) -> tuple[Ability, ...]:
    usable = (_ability(name, _strength(sheet, name)) for name in sheet.powers)
    return (*sheet.abilities, *filter(None, usable))


def _strength(sheet: DtSheet, power: str) -> int:
    if gear.POWERS[power].strength == "unarmed":
        return rolls.strength(sheet, UNARMED)
    ranged = [weapon for weapon in sheet.weapons if weapon.ranged and not weapon.power]
    return max((w.damage for w in [*filter(rolls.is_bow, ranged)] or ranged), default=0)


@lru_cache(maxsize=256)
def _ability(name: str, strength: int) -> Ability | None:
    power = gear.POWERS[name]
    if power.clauses is None or not strength:
        return None
    ability = clauses.read(name, power.clauses.format(ST=strength))
    effect = ability.effect and replace(ability.effect, next_turn=power.next_turn)
    return replace(
        ability, effect=effect, trigger=power.trigger, roll_edge=power.roll_edge, text=power.text
    )
