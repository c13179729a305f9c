"""The creatures that a sheet summons are looked up when it is written, and kept with it.

Only the writer's own bestiary is opened, and for a character only if the writer owns them. A copy
serves the one ability that it was made for, and never passes to another person's character. So
nobody can summon from another's bestiary, or learn what it holds.
"""

from collections.abc import Mapping

from bot import names
from bot.combat import actions
from bot.combat.abilities import summoning
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.management import spoilers
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets import catalog
from bot.rulesets.sheet import Ability, Sheet, Summons

# These can write a sheet, and so need the caller's bestiary.
WRITING = (
    actions.Start,
    actions.AddEnemy,
    actions.SheetEdit,
    actions.CreateCharacter,
    actions.ImportCharacters,
    actions.Give,
)


def sheets(table: Table) -> dict[str, Sheet]:
    return {it.id: it.sheet for it in table.characters + table.npcs}


def look_up(ctx: ActionContext, before: Mapping[str, Sheet], *, strictly: bool = True) -> None:
    """Find the creatures of each sheet written since `before`, or refuse a new unknown one."""
    for summoner in ctx.table.characters + ctx.table.npcs:
        old = before.get(summoner.id)
        if summoner.sheet is old:
            continue
        may_read = summoner.owner in (None, ctx.caller.user)
        abilities = [it for it in summoner.sheet.abilities if it.summons]
        own = [
            catalog.Entry(it.name, it.sheet, portrait=it.portrait)
            for it in (ctx.world.bestiary if may_read and abilities else ())
            if it.sheet.ruleset == summoner.sheet.ruleset and not it.encounter
        ]
        summoner.creatures = {
            names.key(it.name): entry
            for it in abilities
            if it.summons
            and (entry := summoning.named(it.summons, own) or summoning.copy_for(summoner, it))
        }
        had = [(it.name, it.summons) for it in (old.abilities if old else ())]
        for ability in abilities:
            if not ability.summons or (ability.name, ability.summons) in had:
                continue
            if entry := summoning.creature(summoner, ability):
                if ctx.is_gm:
                    spoilers.refuse_to_add(ctx, entry)
            elif strictly:
                raise _unknown(summoner, ability.summons, own, may_read=may_read)


def hand_over(giver: Combatant, receiver: Combatant, ability: Ability) -> None:
    """Send an ability's creature along with it, or refuse if that would open a bestiary."""
    if not (entry := summoning.copy_for(giver, ability)):
        return
    if giver.owner != receiver.owner:
        raise Refusal(
            f"{ability.name} summons from the bestiary of {giver.name}'s owner, so it can't pass "
            f"to anyone else's character. {receiver.name}'s owner can write one of their own."
        )
    receiver.creatures = {names.key(ability.name): entry} | receiver.creatures


def _unknown(
    summoner: Combatant, summons: Summons, own: list[catalog.Entry], *, may_read: bool
) -> Refusal:
    cause = f"{summoner.name} can't summon {names.quoted(summons.creature)}."
    known = [it for it in (*own, *catalog.enemies(summoner.sheet.ruleset)) if not it.sheet.obstacle]
    if near := names.similar(summons.creature, known):
        cause += f" Did you mean {near[0].name}?"
    if may_read:
        return Refusal(f"{cause} Name a creature from /bestiary list, or /bestiary save it first.")
    return Refusal(f"{cause} Name a built-in enemy. Only their owner can name one of their own.")
