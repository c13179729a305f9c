"""Taking a step back, by restoring the table as it was before."""

from msgspec.structs import replace

from bot.combat.actions import Undo
from bot.combat.context import ActionContext
from bot.combat.events import Undone
from bot.combat.table import Table
from bot.refusal import Refusal


def last_revision(table: Table) -> int:
    if not table.undo:
        raise Refusal("There is nothing to undo here. Set things right with /hp or /condition.")
    return table.undo[-1]


def undo(ctx: ActionContext, action: Undo) -> None:
    now = ctx.table
    if action.revision != last_revision(now) or ctx.world.last_step is None:
        raise Refusal("That is no longer the last step. Run /undo again to see what is.")
    step, before = ctx.world.last_step
    if any(ctx.world.sealer.open(cup.sealed) is None for cup in before.cups):
        raise Refusal("That step's die was sealed under a key that is gone, so it has to stand.")
    ctx.table = replace(
        before,
        revision=now.revision,
        gms=now.gms,
        people=now.people,
        secretive=now.secretive,
        clocks={},
        undo=now.undo[:-1],
    )
    # Old buttons must not answer a prompt that has come back. One that never left keeps its card.
    standing = {prompt.id: prompt for prompt in now.prompts}
    for prompt in before.prompts:
        if standing.get(prompt.id) != prompt:
            ctx.renew(prompt)
    told = [record for record in step.records if record.event.undoable]
    ctx.emit(Undone(tuple(record.event for record in told if not record.secret)))
