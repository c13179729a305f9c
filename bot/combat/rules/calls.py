"""The GM calls for a check. The call then waits for each character's answer, in `checks`."""

from msgspec.structs import replace

from bot import names
from bot.combat import acting, sheet_lookup
from bot.combat.actions import Check
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Called
from bot.combat.prompts import CalledCheck
from bot.combat.rules import instinct
from bot.combat.table import Table
from bot.refusal import Refusal, Unclear
from bot.rulesets.protocol import Situation


def call_for(
    ctx: ActionContext, action: Check, targets: list[Combatant], against: str = ""
) -> None:
    """Ask each target for a check. `against` is the id of an obstacle, if it is against one."""
    table = ctx.table
    call = replace(terms(ctx, action), against=against)
    if action.instinct:
        table.difficulty, table.difficulty_secret = call.difficulty, call.secret
    for pc in targets:
        require_roller(acting.taking_part(ctx, pc))
        # A new call takes the place of one for the same roll that is still unanswered.
        if (earlier := open_call(table, pc, call.skill)) and not earlier.resists:
            ctx.close(earlier)
        ctx.ask(replace(call, who=pc.id, traits=sheet_lookup.traits(pc, action.traits)))
    called = Called(tuple(pc.who for pc in targets), call.skill, call.difficulty)
    ctx.emit(replace(called, difficulty=None) if call.secret else called)
    if call.secret:
        ctx.emit(called, secret=True)


def terms(ctx: ActionContext, action: Check) -> CalledCheck:
    """Return what was typed as a call to nobody. Instinct defaults to the scene's Difficulty."""
    table, difficulty, secret = ctx.table, action.difficulty, action.secret
    if action.instinct and difficulty is None:
        if table.difficulty is None or (table.difficulty_secret and not ctx.is_gm):
            raise Unclear("How hard is this Instinct Check?", "difficulty", instinct.DIFFICULTIES)
        difficulty, secret = table.difficulty, secret or table.difficulty_secret
    return CalledCheck(
        skill=None if action.instinct else skill_named(table, action.skill),
        difficulty=difficulty,
        secret=secret,
        modifier=action.modifier,
        edge=action.edge,
    )


def skill_named(table: Table, text: str) -> str:
    """Return the game's name for a typed skill, or refuse if it has no such skill."""
    return table.rules.skill(names.clean(text, "A skill") if text else "")


def require_roller(pc: Combatant) -> None:
    if pc.is_npc:
        raise Refusal(f"{acting.what_npc(pc)}, and only characters try obstacles. Use /hp on it.")
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't roll. Heal them first.")


def open_call(table: Table, pc: Combatant, skill: str | None) -> CalledCheck | None:
    """Return a character's open call for a skill. None means Instinct, and "" any other check."""
    calls = [call for call in table.prompts if isinstance(call, CalledCheck) and call.who == pc.id]
    if skill is None:
        return next((call for call in calls if call.skill is None), None)
    checks = [(call, call.skill) for call in calls if call.skill is not None]
    return next((c for c, asked in checks if names.key(skill) in ("", names.key(asked))), None)


def public_call(table: Table, pc: Combatant, skill: str) -> CalledCheck | None:
    """Return the open call that an ability's check may answer: one whose Difficulty is known."""
    call = open_call(table, pc, skill)
    return call if call and not (call.secret or call.against) else None


def situation(
    pc: Combatant, action: sheet_lookup.RollOptions, call: CalledCheck | None
) -> Situation:
    """Return what the roller typed, on top of what the GM's call carries, if there is one."""
    typed = sheet_lookup.situation(pc, action, call)
    return with_call(typed, call) if call else typed


def with_call(typed: Situation, call: CalledCheck) -> Situation:
    """Return a situation with the call's modifier and edge added. Opposite edges cancel."""
    edges = {call.edge, typed.edge} - {None}
    edge = edges.pop() if len(edges) == 1 else None
    return Situation(typed.traits, call.modifier + typed.modifier, edge)
