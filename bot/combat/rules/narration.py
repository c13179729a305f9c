"""A player narrates a line, with an action or on its own."""

from bot import limits, names
from bot.combat import acting
from bot.combat.actions import Say
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Said
from bot.refusal import Refusal


def cleaned(text: str) -> str:
    """Return the text on one line, or refuse it if it is too long."""
    line = names.one_line(text[: 2 * limits.SAYING + 1])
    if len(line) > limits.SAYING or len(text) > 2 * limits.SAYING:
        raise Refusal(f"A line can have at most {limits.SAYING} characters. Shorten it.")
    return line


def tell(ctx: ActionContext, speaker: Combatant | None, text: str) -> None:
    """Tell a line, if there is one. With no speaker, it is the GM's. Call it before any die."""
    if line := cleaned(text):
        ctx.emit(Said(speaker.who if speaker else None, line, ctx.caller.user))


def say(ctx: ActionContext, action: Say) -> None:
    if not cleaned(action.text):
        raise Refusal("That says nothing. Type a line.")
    speaker = None if ctx.is_gm and not action.actor else acting.actor(ctx, action.actor)
    if speaker and speaker.hidden:
        raise Refusal(f"{speaker.name} is hidden, and that would name it. Leave the actor out.")
    tell(ctx, speaker, action.text)
