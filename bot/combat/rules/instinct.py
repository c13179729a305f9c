"""An Instinct Check tests a character's nerve. A failure brings fear and a behavior."""

from msgspec.structs import replace

from bot.combat.actions import Behave
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import BehaviorBegan
from bot.combat.prompts import BehaviorChoice
from bot.combat.rules import conditions
from bot.combat.table import Table
from bot.combat.types import Behavior
from bot.dice import Dice
from bot.refusal import Choice
from bot.rulesets.protocol import Grade, Roll, Situation
from bot.rulesets.sheet import Effect

FEARS = {
    Grade.FAILURE: Effect("Troubled", "moderate", fear=True),
    Grade.CRITICAL_FAILURE: Effect("Stressed", "severe", fear=True),
}
DIFFICULTIES = [
    Choice("12", "Low (12)"),
    Choice("15", "Medium (15)"),
    Choice("18", "Hard (18)"),
    Choice("21", "Extreme (21)"),
]


def roll(table: Table, pc: Combatant, difficulty: int, situation: Situation, dice: Dice) -> Roll:
    """Return the game's roll for an Instinct Check, with the character's courage counted."""
    situation = replace(situation, courage=pc.courage)
    return table.rules.instinct(pc, difficulty, situation, table.settings, dice)


def react(ctx: ActionContext, pc: Combatant, grade: Grade, *, called: bool) -> None:
    """Give courage for a critical success. For a failure, give fear and ask for a behavior.

    An enemy is not asked, since the GM plays all that it does.
    """
    if grade is Grade.CRITICAL_SUCCESS:
        pc.courage += 1
    if grade not in FEARS:
        return
    if pc.sheet.takes_conditions:
        conditions.gain(ctx, pc, FEARS[grade])
    if pc.is_npc:
        return
    # Or a player could roll until they got a behavior they liked.
    if called or not (pc.behavior or ctx.table.prompt(BehaviorChoice, pc)):
        ctx.drop(BehaviorChoice, pc)
        ctx.ask(BehaviorChoice(who=pc.id, gm_picks=grade is Grade.CRITICAL_FAILURE))


def behave(ctx: ActionContext, action: Behave) -> None:
    settle_behavior(ctx, ctx.answering(BehaviorChoice), action.behavior)


def settle_behavior(
    ctx: ActionContext, prompt: BehaviorChoice, behavior: Behavior = "freeze"
) -> None:
    pc = ctx.table[prompt.who]
    pc.behavior, pc.behavior_ticking = behavior, False
    ctx.close(prompt)
    ctx.emit(BehaviorBegan(pc.who, behavior))
