"""`/roll` rolls any dice, and no rule reads the result."""

from bot.combat.actions import RollDice
from bot.combat.context import ActionContext
from bot.combat.events import Rolled
from bot.dice import roll_notation


def roll_dice(ctx: ActionContext, action: RollDice) -> None:
    total, working = roll_notation(action.dice, ctx.dice)
    # A GM's secret roll belongs to the screen: it is not theirs to keep after a handover.
    user = None if action.secret and ctx.is_gm else ctx.caller.user
    ctx.emit(Rolled(ctx.caller.user, total, working), secret=action.secret, user=user)
