"""XP and rest that are given in a channel reach the characters who sit in its threads.

Each thread is told of its own share. The channel learns nothing of a private thread.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot import names
from bot.combat import lookup
from bot.combat.actions import Award, Rest, Undo
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import LeftOut, ReachedThreads, StaysInThreads, Undone
from bot.combat.management import undo
from bot.combat.table import Table
from bot.combat.threads import party
from bot.refusal import Refusal

Shared = Award | Rest

_NO_REST = "{who} is in a fight, and doesn't rest."
_NO_REST_IN_PRIVATE = "Those in a fight in a private thread of yours don't rest."
_NOBODY_RESTS = "Nobody can rest just now. End any fight in a thread first."


def share(
    here: ActionContext,
    threads: Sequence[ActionContext],
    action: Shared,
    apply: Callable[[ActionContext, Shared], None],
) -> None:
    """Apply an action here, and in each of the threads where the caller is a GM."""
    here.require_gm()
    threads = [it for it in threads if it.is_gm and _receivers(it.table, action)]
    if not threads or (isinstance(action, Rest) and party.is_fighting(here.table)):
        return apply(here, action)
    named = _named(here, [it.table for it in threads if it.table.is_public_thread], action)
    reached, left_out = 0, list[str]()
    for ctx in (here, *threads):
        meant = _receivers(ctx.table, action) if named is None else _among(ctx.table, named)
        if isinstance(action, Rest) and party.is_fighting(ctx.table):
            if ctx.table.is_public_thread:
                left_out += [_NO_REST.format(who=pc.name) for pc in meant]
            elif meant and _NO_REST_IN_PRIVATE not in left_out:
                left_out.append(_NO_REST_IN_PRIVATE)
        elif meant:
            ids = "" if named is None else ", ".join(c.id for c in meant)
            apply(ctx, replace(action, target=ids))
            if ctx is not here:
                _note_share(ctx.table, here.table)
                reached += len(meant) if ctx.table.is_public_thread else 0
    if not any(ctx.records for ctx in (here, *threads)):
        raise Refusal(" ".join(left_out) or _NOBODY_RESTS)
    if reached or not here.records:
        # Even if only private threads were reached, the GM needs a step here to undo.
        xp = action.xp if isinstance(action, Award) else None
        here.emit(ReachedThreads(reached, xp), secret=not reached)
    if left_out:
        here.tell_caller(LeftOut(tuple(left_out)))
    return None


def _note_share(thread: Table, lead: Table) -> None:
    """Note that the steps under way at two tables are one, for as long as it can be undone."""
    earlier = {step: here for step, here in thread.shares.items() if step in lead.undo}
    thread.shares = earlier | {lead.revision + 1: thread.revision + 1}


def keeps_share(thread: ActionContext, step: int) -> bool:
    """Return whether a thread would keep its share of its lead's step, were that undone."""
    try:
        undo.undoable_step(thread, Undo(revision=thread.table.shares[step]))
    except Refusal:
        return True
    return False


def take_back(here: ActionContext, threads: Sequence[ActionContext], action: Undo) -> None:
    """Undo a step here, and in each of the threads that can still give up its share."""
    public, step = undo.restore(here, action), action.revision
    threads = [it for it in threads if step in it.table.shares]
    keeping = [it for it in threads if keeps_share(it, step)]
    if len(keeping) > action.kept:
        raise Refusal("A thread has just played on. Run /undo again to see what would stay there.")
    for ctx in threads:
        if not keeps_share(ctx, step):
            undo.undo(ctx, Undo(revision=ctx.table.shares[step]))
    if shown := sum(it.table.is_public_thread for it in keeping):
        public = tuple(event for event in public if not isinstance(event, ReachedThreads))
    if public or not keeping:
        here.emit(Undone(public), secret=not public)
    if shown or not here.records:
        here.emit(StaysInThreads(shown), secret=not shown)


def _fits(c: Combatant, action: Shared) -> bool:
    return c.status != "dead" and not (isinstance(action, Rest) and c.cup)


def _receivers(table: Table, action: Shared) -> list[Combatant]:
    return [pc for pc in party.living(table) if _fits(pc, action)]


def _named(here: ActionContext, public: list[Table], action: Shared) -> set[str] | None:
    """Return the ids that the target means, here and in public threads, or None for the party."""
    if names.key(action.target) in ("", "party"):
        return None
    seated = [pc for table in public for pc in party.living(table)]
    together = replace(here.table, characters=[*here.table.characters, *seated])
    found = lookup.several(replace(here, table=together), action.target, lambda c: _fits(c, action))
    return {c.id for c in found}


def _among(table: Table, ids: set[str]) -> list[Combatant]:
    return [c for c in table.characters + table.npcs if c.id in ids]
