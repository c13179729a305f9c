"""A character makes a check, called for or not, or the GM rolls one for an enemy."""

from msgspec.structs import replace

from bot import limits
from bot.combat import acting, lookup, sheet_lookup
from bot.combat.actions import AnswerCall, Check, Overcome
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.prompts import CalledCheck
from bot.combat.rules import calls, effects, instinct, obstacles, rolling
from bot.combat.rules.rolling import Attempt
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets.protocol import Situation


def check(ctx: ActionContext, action: Check) -> None:
    """Carry out `/check` or `/instinct`. The GM's calls for a roll, and a player's makes one."""
    if action.difficulty is not None:
        limits.within("The Difficulty", action.difficulty)
    limits.within("The modifier", action.modifier)
    if action.against:
        if action.secret or action.difficulty is not None:
            raise Refusal(
                "An obstacle has a Difficulty of its own. Leave out difficulty and secret."
            )
        rolled = Overcome(against=action.against, skill=action.skill, actor=action.target)
        rolled = replace(rolled, traits=action.traits, modifier=action.modifier, edge=action.edge)
        obstacles.overcome(ctx, rolled, "target")
    elif ctx.is_gm:
        _by_the_gm(ctx, action)
    else:
        _by_a_player(ctx, action)


def _by_the_gm(ctx: ActionContext, action: Check) -> None:
    """Call on the characters that are named, and roll at once for the enemies."""
    named = lookup.several(
        ctx, action.target or "party", lambda c: c.standing and not c.sheet.obstacle
    )
    enemies = [it for it in named if it.is_npc]
    for enemy in enemies:
        _require_rolling_enemy(ctx.table, enemy)
    situations = [sheet_lookup.situation(enemy, action, None) for enemy in enemies]
    terms = calls.terms(ctx, action)
    if party := [it for it in named if not it.is_npc]:
        calls.call_for(ctx, action, party)
    for enemy, situation in zip(enemies, situations, strict=True):
        attempt = Attempt(terms.skill, situation, terms.difficulty, secret=action.secret)
        roll = rolling.for_an_enemy(ctx, enemy, attempt)
        if action.instinct and not action.secret:
            instinct.react(ctx, enemy, roll.grade, called=True)


def _require_rolling_enemy(table: Table, enemy: Combatant) -> None:
    if not table.rules.enemies_check:
        raise Refusal(
            f"{acting.what_npc(enemy)}, and in {table.rules.title} only characters roll. "
            "Call on a character to roll against them, or use /roll."
        )
    if enemy.sheet.obstacle:
        raise Refusal(f"{enemy.name} is an obstacle, and never rolls. Name it in against instead.")
    if not (enemy.standing or enemy.gave_up):
        raise Refusal(f"{enemy.name} is down, and can't roll. Name another.")


def _by_a_player(ctx: ActionContext, action: Check) -> None:
    """Answer the GM's open call if there is one, and otherwise roll on the player's own terms."""
    table = ctx.table
    skill = None if action.instinct else action.skill and calls.skill_named(table, action.skill)
    pc = acting.character(
        ctx, action.target, lambda c: bool(calls.open_call(table, c, skill)), "target"
    )
    calls.require_roller(pc)
    if call := calls.open_call(table, pc, skill):
        if action.secret and not call.secret:
            raise Refusal("That answers the GM's call, whose result is public. Leave out secret.")
        settle_call(ctx, call, calls.situation(pc, action, call))
        return
    own, situation = calls.terms(ctx, action), sheet_lookup.situation(pc, action, None)
    attempt = Attempt(own.skill, situation, own.difficulty, unasked=True, secret=own.secret)
    (roll,) = rolling.check(ctx, pc, attempt)
    if action.instinct and not own.secret:
        instinct.react(ctx, pc, roll.grade, called=False)


def answer_call(ctx: ActionContext, action: AnswerCall) -> None:
    settle_call(ctx, ctx.answering(CalledCheck))


def settle_call(ctx: ActionContext, call: CalledCheck, situation: Situation | None = None) -> None:
    """Close a call, roll it, and apply the result. The situation defaults to the call's own."""
    ctx.close(call)
    ctx, table, pc = ctx.on_card(call), ctx.table, ctx.table[call.who]
    situation = situation or Situation(call.traits, call.modifier, call.edge)
    if call.against and not call.resists:
        obstacles.wear_down(ctx, pc, call.skill or "", table[call.against], situation)
        return
    attempt = Attempt(call.skill, situation, call.difficulty, secret=call.secret)
    (roll,) = rolling.check(ctx, pc, attempt)
    if call.skill is None:
        instinct.react(ctx, pc, roll.grade, called=True)
    elif call.resists:
        effects.after_resisting(ctx, table[call.against], call.resists, pc, roll.grade)
