"""Undo takes a step back, by restoring the table as it was before."""

from msgspec.structs import replace

from bot.combat.actions import Undo
from bot.combat.context import ActionContext
from bot.combat.events import AnyEvent, Step, Undone
from bot.combat.table import Table
from bot.refusal import Refusal

_NOT_RESTORED = {"revision", "gms", "people", "secretive", "clocks", "undo"}
_NOT_RESTORED |= {"thread", "claimed_at"}


def last_revision(table: Table) -> int:
    if not table.undo:
        raise Refusal("There is nothing to undo here. Set things right with /hp or /condition.")
    return table.undo[-1]


def undo(ctx: ActionContext, action: Undo) -> None:
    public = restore(ctx, action)
    ctx.emit(Undone(public), secret=not public)


def undoable_step(ctx: ActionContext, action: Undo) -> tuple[Step, Table]:
    """Return the step to take back and the table before it, or refuse. This changes nothing."""
    ctx.require_gm()
    last = ctx.world.last_step
    is_last = action.revision == last_revision(ctx.table)
    if not (is_last and last and action.check in (None, last[0].checksum)):
        raise Refusal("That is no longer the last step. Run /undo again to see what is.")
    if any(ctx.world.sealer.open(die.sealed) is None for die in last[1].sealed_dice):
        raise Refusal("That step's die was sealed under a key that is gone, so it has to stand.")
    return last


def restore(ctx: ActionContext, action: Undo) -> tuple[AnyEvent, ...]:
    """Put the table back as it was before a step, and return that step's public events."""
    now, (step, before) = ctx.table, undoable_step(ctx, action)
    public = tuple(r.event for r in step.records if r.event.undoable and not r.secret)
    # Old buttons must not answer a prompt that has come back. One that never left keeps its card.
    for prompt in before.prompts:
        if prompt not in now.prompts:
            # An earlier undo may have renewed it, and a secret step changes no card.
            same = (it for it in now.prompts if not public and replace(it, id=prompt.id) == prompt)
            prompt.id = next((it.id for it in same), "") or ctx.world.new_id()
    for field in Table.__struct_fields__:
        # A secret step ended nobody's silence, so taking it back must not bring one back.
        if field not in _NOT_RESTORED and (public or field != "silent"):
            setattr(now, field, getattr(before, field))
    now.undo = now.undo[:-1]
    if public:
        now.clocks = {}
    ctx.mark_undone(step.revision)
    return public
