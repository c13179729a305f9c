"""A stand-in plays an absent owner's character. `Combatant.player` is all that play asks about."""

from msgspec.structs import replace

from bot.combat import acting, lookup
from bot.combat.actions import SetAuto
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import StandInSet
from bot.refusal import Refusal, Unclear


def appoint(ctx: ActionContext, action: SetAuto) -> Combatant:
    """Give a character to a stand-in, or back to their owner, and return that character."""
    pc = lookup.named(ctx, action.target) if action.target else _obvious(ctx, action.stand_in)
    user = action.stand_in or pc.owner
    if cause := _cannot_appoint(ctx, pc, user):
        raise Refusal(cause)
    if user and user != pc.owner:
        acting.require_invitable(ctx, user)
    pc.stand_in = None if user == pc.owner else user
    if pc.stand_in:
        ctx.table.meet(pc.stand_in, action.player_name)
    if pc.stand_in or user == ctx.caller.user:
        # Someone is here to answer for them.
        pc.auto = replace(pc.auto, away=False)
    ctx.emit(StandInSet(pc.who, pc.id, pc.stand_in))
    return pc


def _cannot_appoint(ctx: ActionContext, pc: Combatant, user: int | None) -> str | None:
    """Say why the caller can't make `user` a combatant's player, if they can't."""
    decides = ctx.is_gm or ctx.caller.user == pc.owner
    if pc.owner is None:
        return f"{pc.name} is no player's character, so needs no stand-in. Name a character."
    if user == pc.player:
        if pc.stand_in:
            return f"They already stand in for {pc.name}. Name the owner to end that."
        return f"{pc.name} is played by their owner already. Name someone else to stand in."
    if not (decides or (ctx.caller.user == pc.stand_in and user == pc.owner)):
        return f"Only {pc.name}'s owner or the GM chooses who plays them. Ask one of them."
    if user != pc.owner and not ctx.table.plays(pc):
        return f"{pc.name} is on the bench. Their owner can seat them with /join."
    return None


def _obvious(ctx: ActionContext, user: int | None) -> Combatant:
    """Return the character whom `user` is meant to play, or ask which."""
    table, caller = ctx.table, ctx.caller.user
    here = [pc for pc in table.characters if table.plays(pc) or pc.stand_in]
    mine = [pc for pc in here if ctx.is_gm or caller in (pc.owner, pc.stand_in)]
    if not mine:
        raise lookup.Absent(
            "You have no character seated here. The GM can name a stand-in for anyone."
        )
    if user == caller and (own := [pc for pc in mine if pc.owner == caller and pc.stand_in]):
        return lookup.obvious(own, "Take back whom?", "target", "")
    able = [pc for pc in mine if not _cannot_appoint(ctx, pc, user)]
    if len(mine) > 1 and able:
        # Even with one choice: a stand-in may have meant the character that they can't pass on.
        raise Unclear("Whom are they to play?", "target", map(lookup.choice, able))
    return mine[0]


def follow(origin: ActionContext, destination: ActionContext, pc: Combatant) -> None:
    """Bring a moved character's stand-in along. An owner who moves them has taken them back."""
    if pc.stand_in is None:
        return
    if destination.caller.user == pc.owner:
        pc.stand_in = None
    elif pc.stand_in not in destination.table.people:
        destination.table.meet(pc.stand_in, origin.table.people.get(pc.stand_in, ""))
    destination.emit(StandInSet(pc.who, pc.id, pc.stand_in))
