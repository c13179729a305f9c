"""A scene ends with the end of a fight, with a rest, or by the GM's word."""

from collections.abc import Sequence

from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import LeftWithTheScene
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


def end(ctx: ActionContext, only: Sequence[Combatant] | None = None) -> None:
    """End all that lasts a scene, and offer the GM to clear any fear that is left.

    With `only`, the scene goes on for everyone else.
    """
    table = ctx.table
    asked = (CalledCheck, BehaviorChoice, MishapCaught, PowerOffer, SpellOutcome)
    if only is None:
        ctx.drop(asked)
        reset(table, Lifetime.SCENE)
        _dismiss(ctx)
    ctx.drop(FearRemains)
    for combatant in table.characters + table.npcs if only is None else only:
        ctx.drop(asked, combatant)
        conditions.end_scene(combatant)
        reset(combatant, Lifetime.SCENE)
    if any(map(conditions.afraid, table.characters)):
        ctx.ask(FearRemains())


def _dismiss(ctx: ActionContext) -> None:
    """Take allies and all summons out of a fight that goes on. A lobby's are for the next scene."""
    fight = ctx.table.fight
    if fight is None or fight.phase == "lobby":
        return
    for npc in [it for it in fight.npcs if it.ally or it.summoner]:
        fight.npcs.remove(npc)
        if npc.status not in ("defeated", "fled") or npc.hidden:
            ctx.emit(LeftWithTheScene(npc.who), secret=npc.hidden)
