"""A character overcomes an obstacle by checks, each of which may take HP off it."""

from msgspec.structs import replace

from bot import limits
from bot.combat import acting, lookup, sheet_lookup
from bot.combat.actions import Check, Overcome
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Damaged
from bot.combat.prompts import Turn
from bot.combat.rules import calls, harm, hiding, rolling, turns
from bot.combat.table import Table
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Situation

_NO_SKILL = "No skill"


def overcome(ctx: ActionContext, action: Overcome, field: str = "actor") -> None:
    """Spend a character's action on an obstacle. The GM's command calls for a free check."""
    table, obstacle = ctx.table, _obstacle(ctx, action.against)
    if ctx.is_gm and not ctx.prompt:
        if obstacle.hidden:
            hiding.reveal(ctx, [obstacle])
        called = Check(skill=action.skill, traits=action.traits)
        modifier = limits.within("The modifier", action.modifier)
        called = replace(called, modifier=modifier, edge=action.edge)
        return calls.call_for(
            ctx, called, lookup.several(ctx, action.actor or "party"), obstacle.id
        )

    pc = acting.character(ctx, action.actor, field=field)
    calls.require_roller(pc)
    turn = table.prompt(Turn, pc)
    if (objection := cannot_overcome(table, pc)) or turn is None:
        raise Refusal(objection or f"It is not {pc.name}'s turn.")
    skill = calls.skill_named(table, action.skill)
    if not skill and (known := [trait.name for trait in pc.sheet.pickable]):
        choices = [Choice(name, name) for name in (*dict.fromkeys(known), _NO_SKILL)]
        raise Unclear(f"With which skill does {pc.name} try?", "skill", choices)
    situation = sheet_lookup.situation(pc, action, turn)
    pc.acted = True
    return wear_down(
        ctx.on_card(turn), pc, "" if skill == _NO_SKILL else skill, obstacle, situation
    )


def _obstacle(ctx: ActionContext, text: str) -> Combatant:
    ctx.begun_fight()
    obstacles = [e for e in lookup.visible(ctx) if e.sheet.obstacle and e.standing]
    if not text:
        return lookup.obvious(obstacles, "Against what?", "against", "No obstacle is left.")
    obstacle = lookup.named(ctx, text, "against")
    if obstacle not in obstacles:
        raise Refusal(f"{obstacle.name} is no standing obstacle. Leave it out, or use /attack.")
    return obstacle


def cannot_overcome(table: Table, pc: Combatant) -> str | None:
    """Say why a character can't spend their action on an obstacle now, if they can't."""
    shaken = None if pc.composed else f"{pc.name} is too shaken for that. Use their turn's card."
    return turns.whole_action_objection(table, pc) or shaken


def wear_down(
    ctx: ActionContext, pc: Combatant, skill: str, obstacle: Combatant, situation: Situation
) -> None:
    """Roll against an obstacle, and take off its HP what a success achieves."""
    (roll,) = rolling.contest(ctx, pc, skill, [obstacle], situation)
    if roll.grade.succeeded:
        amount = max(roll.margin, 1)
        ctx.emit(Damaged(obstacle.who, pc.name, amount))
        pc.dealt += amount
        harm.lose_hp(ctx, obstacle, amount, nonlethal=False)
