"""The timer keeps one clock for each awaited person, however many prompts wait on them.

The GM's turn has no default answer, so a fight that everyone has left stops there.
"""

from bot.combat.actions import Tick
from bot.combat.context import ActionContext
from bot.combat.events import Nudged, TimedOut
from bot.combat.prompts import AnyPrompt, GmTurn, Turn
from bot.combat.table import Clock, Table


def update_clocks(ctx: ActionContext) -> None:
    """Start the clocks of those newly awaited, and stop the rest."""
    table = ctx.table
    if table.timer is None:
        return
    fresh = ctx.world.now + table.timer / 2
    kept = {
        user: clock
        for user, clock in table.clocks.items()
        if not (clock.stopped and _has_default(table, user))
    }
    table.clocks = {
        user: kept.get(user) or Clock(fresh)
        for prompt in _open(table)
        for user in table.awaited(prompt)
        if user not in table.silent
    }


def _open(table: Table) -> list[AnyPrompt]:
    """Return the prompts that are timed. A turn behind its character's own question is not."""
    questions = table.questions()
    held = {question.who for question in questions}
    turns = [p for p in table.prompts if isinstance(p, Turn | GmTurn) and p.who not in held]
    return [*questions, *turns]


def _has_default(table: Table, user: int) -> bool:
    return any(user in table.awaited(p) for p in _open(table) if not isinstance(p, GmTurn))


def deadlines(table: Table) -> dict[int, float]:
    """Return the time at which each awaited person will be answered for."""
    half = (table.timer or 0) / 2
    return {
        user: clock.due if clock.nudged else clock.due + half
        for user, clock in table.clocks.items()
        if _has_default(table, user)
    }


def nudged(table: Table) -> set[int]:
    """Return the users who have been nudged, and are still awaited."""
    return {user for user, clock in table.clocks.items() if clock.nudged or clock.stopped}


def heard_from(table: Table, user: int) -> None:
    if user in table.silent:
        table.silent.remove(user)


def note_answer(table: Table, user: int) -> None:
    table.attended = True
    if table.timer and user not in table.answered and _has_turn_to_come(table, user):
        table.answered.append(user)


def _has_turn_to_come(table: Table, user: int) -> bool:
    now = table.fight.turn if table.fight else []
    return any(pc.player == user and not (pc.turn_done or pc.id in now) for pc in table.party)


def tick(ctx: ActionContext, action: Tick) -> None:
    table, now = ctx.table, ctx.world.now
    for user, clock in list(table.clocks.items()):
        if not clock.stopped:
            # This needs no event: a table is stored whenever its `due` changes.
            clock.due = max(clock.due, action.not_before)
        if clock.stopped or clock.due > now or table.timer is None:
            continue
        if not _has_default(table, user):
            clock.stopped = True
            ctx.emit(Nudged(user, None))
        elif not clock.nudged:
            # From now rather than from when it was due: the bot may have been down.
            clock.due, clock.nudged = now + table.timer / 2, True
            ctx.emit(Nudged(user, clock.due, user in table.answered))
        else:
            # Spent: a new round may await them again before this step is over.
            del table.clocks[user]
            table.silent.append(user)
            ctx.emit(TimedOut(user, user in table.answered))
