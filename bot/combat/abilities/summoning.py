"""An ability summons creatures, which fight on their summoner's side until the scene ends."""

from collections.abc import Iterable

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Summoned
from bot.combat.rules import arrivals, turns
from bot.combat.table import Table
from bot.rulesets import catalog
from bot.rulesets.sheet import Ability, Summons
from bot.rulesets.statlines.counts import singulars


def named(summons: Summons, entries: Iterable[catalog.Entry]) -> catalog.Entry | None:
    """Return the first creature whose whole name a summons gives, in the singular or plural."""
    creatures = [it for it in entries if not (it.encounter or it.sheet.obstacle)]
    forms = map(names.key, [summons.creature, *singulars(summons.creature)])
    return next((it for form in forms for it in creatures if names.key(it.name) == form), None)


def copy_for(user: Combatant, ability: Ability) -> catalog.Entry | None:
    """Return the copy from a bestiary that is kept for this ability, which no other may use."""
    kept = user.creatures.get(names.key(ability.name))
    return named(ability.summons, [kept]) if kept and ability.summons else None


def creature(user: Combatant, ability: Ability) -> catalog.Entry | None:
    """Return what an ability summons. No bestiary is opened, so play can betray none."""
    if not ability.summons:
        return None
    return copy_for(user, ability) or named(ability.summons, catalog.enemies(user.sheet.ruleset))


def standing(table: Table, user: Combatant) -> int:
    """Return how many of a combatant's summons are standing in sight on their side."""
    return sum(it.summoner == user.id for it in table.side_of(user))


def cannot_summon(table: Table, user: Combatant, ability: Ability) -> str | None:
    """Say why an ability can't bring its creatures now, if it summons and can't."""
    if not (summons := ability.summons):
        return None
    if user.summoner:
        return f"{user.name} was summoned, and so can't summon. Pick something else."
    if creature(user, ability) is None:
        return (
            f"{user.name} knows no creature called {names.quoted(summons.creature)}. Save it with "
            f"/bestiary save, and then take {ability.name} off the sheet and add it again."
        )
    if not turns.running(table):
        return f"{ability.name} summons only while turns are being taken. Keep it for a fight."
    if standing(table, user) + summons.count > limits.SUMMONS:
        return f"{user.name} can have at most {limits.SUMMONS} summons standing. Wait."
    return arrivals.no_room(table, summons.count)


def summon(ctx: ActionContext, user: Combatant, ability: Ability) -> None:
    """Bring on an ability's creatures, if it has any. They first act in the next round."""
    if not (ability.summons and (entry := creature(user, ability))):
        return
    newcomers = arrivals.bring_on(ctx, entry, ability.summons.count, ally=not user.is_enemy)
    for npc in newcomers:
        npc.summoner = user.id
        npc.acted = npc.turn_done = True
        npc.from_bestiary = entry is copy_for(user, ability)
    ctx.emit(Summoned(user.who, tuple(it.who for it in newcomers)))
