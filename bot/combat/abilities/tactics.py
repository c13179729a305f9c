"""The bot chooses what a combatant does, under All attack and in simulations."""

from typing import NamedTuple

from bot import names
from bot.combat.abilities import summoning
from bot.combat.combatant import Combatant
from bot.combat.rules import conditions, effects, uses
from bot.combat.table import Table
from bot.rulesets.sheet import Ability, Weapon

POLICY = (
    "Each heals an ally who is at half HP or less, cures what they can, and otherwise uses an "
    "ability that is ready and adds something: an effect that the target lacks, or more damage "
    "than their weapon. An area or limited weapon is used whenever it is ready. Nothing that "
    "reaches everyone is used. A summoner summons when none of their summons stands."
)


class Plan(NamedTuple):
    ability: Ability
    targets: list[Combatant]
    cure: str = ""


def plan(table: Table, user: Combatant, foe: Combatant, *, free: bool) -> Plan | None:
    """Return the ability that `POLICY` calls for, if any, with its targets.

    With `free` it is a free ability, and otherwise one to use in place of attacking `foe`.
    """
    if not (user.standing and user.composed and (free or user.untouched)):
        return None
    ready = [
        ability
        for ability in table.rules.abilities(user.sheet)
        if ability.free == free
        and (ability.summons or ability.targets not in (None, "everyone"))
        and not (uses.unavailable(user, ability) or uses.free_is_spent(user, ability))
    ]
    ready.sort(key=lambda ability: not (ability.heal or ability.cures))
    return next(filter(None, (_plan(table, user, ability, foe) for ability in ready)), None)


def _plan(table: Table, user: Combatant, ability: Ability, foe: Combatant) -> Plan | None:
    if ability.summons:
        needless = summoning.standing(table, user) or summoning.cannot_summon(table, user, ability)
        return None if needless else Plan(ability, [])
    if ability.targets in ("enemy", "all enemies"):
        targets = effects.area(table, user, ability) if ability.is_area else [foe]
        targets = [target for target in targets if not target.auto.away]
        dealt = ability.damage.mean * len(targets) if ability.damage else 0
        outdoes = dealt > user.next_weapon.damage or (dealt and (ability.limited or ability.free))
        wanted = outdoes or any(_lacks(target, ability) for target in targets)
        return Plan(ability, targets) if targets and ability.harmful and wanted else None

    allies = [user] if ability.targets == "self" else table.side_of(user)
    for ally in sorted(allies, key=lambda ally: ally.hp / ally.sheet.max_hp):
        cures = effects.curable(ally, ability) if ability.cures else []
        hurt = ability.heal and 2 * ally.hp <= ally.sheet.max_hp
        if hurt or cures or (ability.helpful and not ability.heal and _lacks(ally, ability)):
            cure = cures[0].name if cures else effects.HEAL_INSTEAD
            return Plan(ability, allies if ability.is_area else [ally], cure)
    return None


def _lacks(target: Combatant, ability: Ability) -> bool:
    effect = ability.effect
    if effect is None or conditions.no_room(target, effect):
        return False
    return all(
        names.spelling(held.name) != names.spelling(effect.name) for held in target.conditions
    )


def special_weapon(table: Table, user: Combatant, *, free: bool) -> Weapon | None:
    """Return an area, limited or free weapon that is ready, is in reach and matches `free`."""
    for weapon in user.sheet.weapons if user.standing and not user.held_by else ():
        if not (ability := weapon.ability) or not weapon.special or ability.free != free:
            continue
        in_reach = weapon.ranged or user.range != "far"
        spent = uses.unavailable(user, ability) or uses.free_is_spent(user, ability)
        if in_reach and not spent and ability.targets != "everyone" and table.side_against(user):
            return weapon
    return None
