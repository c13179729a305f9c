"""The creatures that a sheet summons are looked up when it is written, and kept with it.

Only the writer's own bestiary is opened, and for a character only if the writer owns them. So no
player can summon from the GM's, or learn what it holds.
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
from bot.rulesets.sheet import Sheet, Summons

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
        own = [
            catalog.Entry(it.name, it.sheet, portrait=it.portrait)
            for it in (ctx.world.bestiary if may_read and _summonses(summoner.sheet) else ())
            if it.sheet.ruleset == summoner.sheet.ruleset and not it.encounter
        ]
        found = (
            summoning.named(it, [*own, *summoner.creatures]) for it in _summonses(summoner.sheet)
        )
        summoner.creatures = tuple(dict.fromkeys(filter(None, found)))
        for summons in _summonses(summoner.sheet):
            if old and summons in _summonses(old):
                continue
            if entry := summoning.creature(summoner, summons):
                if ctx.is_gm:
                    spoilers.refuse_to_add(ctx, entry)
            elif strictly:
                raise _unknown(summoner, summons, own, may_read=may_read)


def _summonses(sheet: Sheet) -> list[Summons]:
    return [ability.summons for ability in sheet.abilities if ability.summons]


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
