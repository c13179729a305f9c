"""The powers that are used, as abilities."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from bot.rulesets.dt import gear, rolls
from bot.rulesets.dt.sheet import UNARMED, DtSheet
from bot.rulesets.sheet import Ability
from bot.rulesets.statlines import clauses


def abilities(sheet: DtSheet) -> tuple[Ability, ...]:
    usable = (_ability(name, _strength(sheet, name)) for name in sheet.powers)
    return (*sheet.abilities, *filter(None, usable))


def _strength(sheet: DtSheet, power: str) -> int:
    if power != "Hail of Arrows":
        return rolls.strength(sheet, UNARMED)
    return next((w.damage for w in sheet.weapons if w.ranged and not w.power), 0)


@lru_cache(maxsize=256)
def _ability(name: str, strength: int) -> Ability | None:
    power = gear.POWERS[name]
    if power.clauses is None or not strength:
        return None
    ability = clauses.read(name, power.clauses.format(ST=strength))
    own: dict[str, Any] = {"trigger": power.trigger or None, "text": power.text}
    if name == "Vengeful Tornado":
        own["roll_edge"] = "helped"
    if name == "Play By Play" and ability.effect:
        own["effect"] = replace(ability.effect, next_turn=True)
    return replace(ability, **own)
