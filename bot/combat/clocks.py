"""The timer: one clock for each awaited person, however many prompts wait on them.

The GM's turn has no default answer, so a fight that everyone has left stops there.
"""

from bot.combat.actions import Tick
from bot.combat.events import Nudged, TimedOut
from bot.combat.prompts import GmTurn, Prompt, Turn
from bot.combat.scene import Scene
from bot.combat.table import Clock, Table


def wind(scene: Scene) -> None:
    """Start the clocks of those newly awaited, and stop the rest."""
    table = scene.table
    if table.timer is None:
        return
    fresh = scene.world.now + table.timer / 2
    table.clocks = {
        user: table.clocks.get(user) or Clock(fresh)
        for prompt in _open(table)
        for user in table.awaited(prompt)
        if user not in table.silent
    }


def _open(table: Table) -> list[Prompt]:
    """A turn that waits behind its character's own question is not waiting on anyone yet."""
    questions = table.questions()
    held = {question.who for question in questions}
    turns = [p for p in table.prompts if isinstance(p, Turn | GmTurn) and p.who not in held]
    return [*questions, *turns]


def heard_from(table: Table, user: int) -> None:
    if user in table.silent:
        table.silent.remove(user)


def tick(scene: Scene, action: Tick) -> None:
    table, now = scene.table, scene.world.now
    for user, clock in table.clocks.items():
        if clock.due > now or table.timer is None:
            continue
        asked = [prompt for prompt in _open(table) if user in table.awaited(prompt)]
        has_default = not all(isinstance(prompt, GmTurn) for prompt in asked)
        if not clock.nudged:
            # From now rather than from when it was due: the bot may have been down.
            clock.due, clock.nudged = now + table.timer / 2, True
            scene.emit(Nudged(user, clock.due if has_default else None))
            continue
        table.silent.append(user)
        if has_default:
            scene.emit(TimedOut(user))
