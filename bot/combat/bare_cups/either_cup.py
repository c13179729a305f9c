"""These actions work on any cup, so each finds out whether a character's or a bare one is meant."""

from typing import NamedTuple

from msgspec.structs import replace

from bot import names
from bot.combat import lookup
from bot.combat.actions import AbandonCups, Announce, CheckVitals, LeaveLastWords, Peek
from bot.combat.bare_cups import lifting
from bot.combat.context import ActionContext
from bot.combat.prompts import UnderBareCup, UnderTheCup
from bot.combat.rules import cup
from bot.refusal import Choice, Refusal, Unclear


class _Fallen(NamedTuple):
    id: str
    name: str
    player: int | None
    # A character has none.
    bare: UnderBareCup | None = None


def check_vitals(ctx: ActionContext, action: CheckVitals) -> None:
    if bare := _bare_cup(ctx, action.target, "Check whose vitals?"):
        return lifting.check_vitals(ctx, bare, action)
    return cup.check_vitals(ctx, action)


def peek(ctx: ActionContext, action: Peek) -> None:
    if bare := _bare_cup(ctx, action.target, "Peek under whose cup?"):
        return lifting.peek(ctx, bare)
    return cup.peek(ctx, action)


def announce(ctx: ActionContext, action: Announce) -> None:
    if isinstance(ctx.prompt, UnderBareCup):
        return lifting.announce(ctx, ctx.prompt)
    return cup.announce(ctx, action)


def abandon(ctx: ActionContext, action: AbandonCups) -> None:
    cup.abandon(ctx, action)
    lifting.abandon_lost(ctx)


def own_last_words(ctx: ActionContext) -> str:
    """Return the words under the cup whose button was pressed, or refuse all but its player."""
    if not isinstance(ctx.prompt, UnderBareCup):
        return cup.own_cup(ctx, ctx.answering(UnderTheCup))[1].last_words
    who = ctx.prompt.cup.who
    if who.user != ctx.caller.user:
        raise Refusal(f"Only {who.name}'s player leaves their last words. You can Check vitals.")
    return ctx.prompt.cup.last_words


def leave_last_words(ctx: ActionContext, action: LeaveLastWords) -> None:
    if not isinstance(bare := ctx.prompt, UnderBareCup):
        return cup.leave_last_words(ctx, action)
    words = cup.new_last_words(ctx, bare.cup.who, own_last_words(ctx), action.words)
    bare.cup = replace(bare.cup, last_words=words)
    return None


def _bare_cup(ctx: ActionContext, target: str, question: str) -> UnderBareCup | None:
    """Return the bare cup that a press or a target means, or None if it means a character's."""
    table = ctx.table
    if ctx.prompt or not table.bare_cups:
        return ctx.prompt if isinstance(ctx.prompt, UnderBareCup) else None
    fallen = [_Fallen(it.cup.id, it.cup.who.name, it.cup.who.user, it) for it in table.bare_cups]
    fallen += [_Fallen(pc.id, pc.name, pc.player) for pc in table.characters if pc.cup]
    if not target.strip():
        # A character's cup may be what a fight's button means, so it is never passed over.
        others = [it for it in fallen if not it.bare or not lifting.cannot_lift(ctx, it.bare.cup)]
        found = others if any(it.bare for it in others) else fallen
    elif mention := names.MENTION.fullmatch(target.strip()):
        found = [it for it in fallen if it.player == int(mention["id"])]
    else:
        found = [it for it in fallen if it.id == target] or names.matches(target, fallen)

    if not found and not _fits_a_combatant(ctx, target):
        question, found = f"No one under the cup is called {names.quoted(target)}. Who?", fallen
    elif len(found) < 2:
        return found[0].bare if found else None
    choices = (Choice(it.id, it.name, "From /cup seal" if it.bare else "") for it in found)
    raise Unclear(question, "target", choices)


def _fits_a_combatant(ctx: ActionContext, target: str) -> bool:
    if names.key(target) in lookup.GROUPS:
        return bool(ctx.table.cups)
    return bool(names.matches(target, lookup.visible(ctx)))
