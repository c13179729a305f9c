"""The end of a scene, which comes with the end of a fight, with a rest, or by the GM's word."""

from bot.combat.context import ActionContext
from bot.combat.lifetimes import Lifetime, reset
from bot.combat.prompts import (
    BehaviorChoice,
    CalledCheck,
    FearRemains,
    MishapCaught,
    PowerOffer,
    SpellOutcome,
)
from bot.combat.rules import conditions


def end(ctx: ActionContext) -> None:
    """End all that lasts a scene, and offer the GM to clear any fear that is left."""
    table = ctx.table
    ctx.drop((CalledCheck, BehaviorChoice, FearRemains, MishapCaught, PowerOffer, SpellOutcome))
    for combatant in table.characters + table.enemies:
        conditions.end_scene(combatant)
    for state in (table, *table.characters, *table.enemies):
        reset(state, Lifetime.SCENE)
    if any(map(conditions.afraid, table.characters)):
        ctx.ask(FearRemains())
