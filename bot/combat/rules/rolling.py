"""Every check is rolled here, whether for a call, an ability, an obstacle or a player's own try."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Checked, Contested
from bot.combat.rules import conditions, instinct, triggers, turns
from bot.dice import SameDice
from bot.rulesets.protocol import Grade, Roll, Situation
from bot.rulesets.sheet import Use


class Attempt(NamedTuple):
    """An attempt holds the terms of one check. If `skill` is None, it is an Instinct Check."""

    skill: str | None
    situation: Situation
    difficulty: int | None = None
    # The enemies or obstacles with which the one roll is compared, in place of a Difficulty.
    against: Sequence[Combatant] = ()
    # The player chose to roll, and nothing called for it.
    unasked: bool = False
    # If unasked, the whole roll is the player's secret. Otherwise the Difficulty is the GM's.
    secret: bool = False
    # A triggered power's own roll sets off no other.
    sets_off_powers: bool = True


def check(ctx: ActionContext, pc: Combatant, attempt: Attempt) -> list[Roll]:
    """Roll a check, tell it, spend the effects that were for one roll, and set off powers.

    Return a roll for each target in `against`, or just one. What it achieves is up to the caller.
    """
    rolls = _roll(ctx, pc, attempt)
    if attempt.against:
        for target, roll in zip(attempt.against, told_once(rolls), strict=True):
            ctx.emit(Contested(pc.who, attempt.skill or "", target.who, roll), user=pc.player)
            conditions.spend_on_roll(target, "defense")
    else:
        _tell(ctx, pc, attempt, rolls[0])

    if attempt.unasked and attempt.secret:
        # Nothing that others could see may come of it.
        return rolls
    use: Use = "instinct" if attempt.skill is None else "all"
    if attempt.unasked and turns.running(ctx.table):
        # Or a player could roll for nothing until a hindrance was gone or a power was set off.
        conditions.spend_on_roll(pc, use, keep_harmful=True)
    else:
        sets_off = attempt.sets_off_powers and not attempt.secret
        triggers.after_roll(ctx, pc, use, rolls[0] if sets_off else None)
    return rolls


def for_an_enemy(ctx: ActionContext, enemy: Combatant, attempt: Attempt) -> Roll:
    """Roll an enemy's check. Players are told at most its grade, and of a `secret` one nothing."""
    (roll,) = _roll(ctx, enemy, attempt)
    # This record takes the dice too: beside the grade, they would tell of the enemy's bonuses.
    ctx.emit(Checked(enemy.who, attempt.skill, roll.grade, roll.working), secret=True)
    if not attempt.secret:
        if not enemy.hidden:
            ctx.emit(Checked(enemy.who, attempt.skill, roll.grade))
        conditions.spend_on_roll(enemy, "instinct" if attempt.skill is None else "all")
    return roll


def contest(
    ctx: ActionContext, pc: Combatant, skill: str, targets: list[Combatant], situation: Situation
) -> list[Roll]:
    """Roll one check against enemies or obstacles, and return how it fares against each."""
    return check(ctx, pc, Attempt(skill, situation, against=targets))


def _roll(ctx: ActionContext, pc: Combatant, attempt: Attempt) -> list[Roll]:
    table, skill, situation = ctx.table, attempt.skill, attempt.situation
    if skill is None:
        return [instinct.roll(table, pc, attempt.difficulty or 0, situation, ctx.dice)]
    rules, options = table.rules, table.settings
    if not attempt.against:
        return [rules.check(pc, skill, attempt.difficulty, situation, options, ctx.dice)]
    dice = SameDice(ctx.dice)
    return [
        rules.contest(pc, skill, it, situation, options, dice.again()) for it in attempt.against
    ]


def _tell(ctx: ActionContext, pc: Combatant, attempt: Attempt, roll: Roll) -> None:
    checked = Checked(pc.who, attempt.skill, roll.grade, roll.working)
    if attempt.unasked or not attempt.secret:
        ctx.emit(checked, secret=attempt.secret, user=pc.player)
        return
    # Under the GM's secret Difficulty, the working is not for the roller either.
    ctx.emit(checked, secret=True)
    # A Partial Success would tell of Helped or Hindered, and so of the Difficulty.
    grade = Grade.SUCCESS if roll.grade is Grade.PARTIAL_SUCCESS else roll.grade
    if grade is Grade.STALEMATE and attempt.skill is None:
        grade = Grade.SUCCESS
    ctx.emit(Checked(pc.who, attempt.skill, grade))


def told_once(rolls: list[Roll]) -> list[Roll]:
    """Return an area's rolls, each without its working if that only repeats the one before."""
    repeats = [a.working == b.working for a, b in pairwise(rolls)]
    return [
        replace(r, working="") if same else r
        for r, same in zip(rolls, [False, *repeats], strict=True)
    ]
