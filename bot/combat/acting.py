"""This module finds who acts, and refuses a caller who doesn't play or own them."""

from collections.abc import Callable, Iterable

from bot import names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.lookup import Absent, Requirement, mentioned, named, obvious, one
from bot.combat.prompts import Question
from bot.refusal import Refusal

_YOUR_OWN = "Use your own character's card, or /combat status to see what waits on you."


class Elsewhere(Exception):
    """The character meant is at another table, where the action has to go."""

    def __init__(self, character: Combatant) -> None:
        self.character = character


class HasStandIn(Refusal):
    """An owner can't play this character until they take them back, which a button offers."""

    def __init__(self, character: Combatant) -> None:
        super().__init__(f"A stand-in is playing {character.name}. Take them back, and try again.")
        self.character = character


def require_control(
    ctx: ActionContext, combatant: Combatant, instead: str = _YOUR_OWN
) -> Combatant:
    """Return the combatant if the caller plays it or is GM, and refuse otherwise."""
    if not ctx.is_gm and ctx.table.player_of(combatant) != ctx.caller.user:
        offer_back(ctx, [ctx.table.leader(combatant) or combatant])
        if (pc := ctx.table.leader(combatant)) and pc.player == ctx.caller.user:
            instead = f"It is from the bestiary of {pc.name}'s owner, so it acts by itself."
        raise Refusal(f"{combatant.name} isn't yours to play. {instead}")
    return combatant


def require_ownership(ctx: ActionContext, pc: Combatant) -> Combatant:
    """Return the character if the caller owns it or is GM, and refuse otherwise."""
    if ctx.is_gm or pc.owner == ctx.caller.user:
        return pc
    require_control(ctx, pc)
    raise Refusal(f"You only stand in for {pc.name}. That is for their owner to do.")


def require_invitable(ctx: ActionContext, user: int) -> None:
    """Refuse a player who names an outsider in a private thread, as a ping would add them to it."""
    private = ctx.table.thread and not ctx.table.is_public_thread
    if private and not ctx.is_gm and user not in (ctx.caller.user, *ctx.table.people):
        raise Refusal(
            "Naming them would add them to this private thread, which is for the GM to do. "
            "If they are in it already, have them /roll here, and try again."
        )


def offer_back(ctx: ActionContext, among: Iterable[Combatant]) -> None:
    """Raise `HasStandIn` if one of these is the caller's own, and someone else plays them."""
    for combatant in among:
        if combatant.stand_in and combatant.owner == ctx.caller.user:
            raise HasStandIn(combatant)


def owned_or_played(ctx: ActionContext) -> list[Combatant]:
    """Return the caller's characters at this table, and those for whom they stand in."""
    return [pc for pc in ctx.table.characters if ctx.caller.user in (pc.owner, pc.player)]


def taking_part(ctx: ActionContext, combatant: Combatant) -> Combatant:
    """Return the combatant, or refuse one who is on the bench."""
    if not combatant.is_npc and not ctx.table.plays(combatant):
        raise Refusal(f"{combatant.name} is on the bench. Their player can seat them with /join.")
    return combatant


def actor(
    ctx: ActionContext,
    text: str,
    likely: Callable[[Combatant], bool] | None = None,
    field: str = "actor",
    require: Requirement = lambda c: None,
) -> Combatant:
    """Return who acts: the one whose card it is, the one named, or the caller's likeliest."""

    def playable(combatant: Combatant) -> Combatant:
        require(taking_part(ctx, require_control(ctx, combatant)))
        return combatant

    if isinstance(ctx.prompt, Question):
        text = ctx.prompt.who
    if text:
        return playable(named(ctx, text, field, require=playable))
    turn = ctx.table.fight.turn if ctx.table.fight else []
    mine = [pc for pc in ctx.table.party if ctx.is_gm or pc.player == ctx.caller.user]
    if not mine:
        offer_back(ctx, ctx.table.party)
        nobody = "Nobody is seated here." if ctx.is_gm else "You have no character seated here."
        raise Absent(f"{nobody} /join takes a seat.")
    likeliest = [pc for pc in mine if (likely(pc) if likely else pc.id in turn and pc.can_act)]
    return obvious(likeliest or mine, "For whom?", field, "")


def character(
    ctx: ActionContext,
    text: str,
    likely: Callable[[Combatant], bool] | None = None,
    field: str = "actor",
) -> Combatant:
    """Return who acts, as `actor` does, but refuse an NPC."""
    found = actor(ctx, text, likely, field)
    if found.is_npc:
        raise Refusal(f"{what_npc(found)}, and only characters do that. Name a character.")
    return found


def what_npc(npc: Combatant) -> str:
    """Say what an NPC is, for a refusal that needs a character."""
    return f"{npc.name} is an ally" if npc.ally else f"{npc.name} is an enemy"


def own_character(ctx: ActionContext, text: str) -> Combatant:
    """Return a character of the caller's, or for the GM, any at this table.

    Raise `Elsewhere` if it is at another of the server's tables.
    """
    mine = [c for c in ctx.table.characters if c.owner == ctx.caller.user]
    if text:
        found = character_named(ctx, text)
    else:
        among = mine or list(ctx.world.elsewhere) or owned_or_played(ctx)
        among = ctx.table.characters if ctx.is_gm and not (mine or ctx.world.elsewhere) else among
        if not among:
            raise Absent("You have no character in this server. Make one with /character create.")
        found = obvious(among, "Which character?", "character", "")
    if ctx.table.get(found.id) is None:
        raise Elsewhere(found)
    return require_ownership(ctx, found)


def character_named(ctx: ActionContext, text: str) -> Combatant:
    """Return the character named. Of namesakes, prefer the caller's own, then this game's."""
    among = [*ctx.table.characters, *ctx.world.elsewhere]
    if theirs := mentioned(text, among, "character at this table"):
        among = [pc for pc in theirs if ctx.table.get(pc.id)] or theirs
    found = names.matches(text, among)
    if len({names.spelling(c.name) for c in found}) == 1 and all(c.id != text for c in among):
        found = [c for c in found if c.owner == ctx.caller.user] or found
        among = [c for c in found if c.sheet.ruleset == ctx.table.ruleset] or found
    return one(text, among, "character", "character")
