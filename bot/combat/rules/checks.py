"""Rolls that are no attack: Instinct Checks and their behaviors, other checks, and plain dice."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat import lookup
from bot.combat.actions import AnswerCall, Behave, Check, Overcome, RollDice
from bot.combat.context import ActionContext
from bot.combat.events import BehaviorBegan, Called, Checked, Rolled
from bot.combat.prompts import BehaviorChoice, CalledCheck, Turn
from bot.combat.rules import conditions, effects, hiding, triggers, turns
from bot.combat.table import Combatant, Table
from bot.combat.types import Behavior
from bot.dice import Dice, roll_notation
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Grade, Roll, Situation
from bot.rulesets.sheet import Ability, Amount, Effect, Use

FEARS = {
    Grade.FAILURE: Effect("Troubled", "moderate", fear=True),
    Grade.CRITICAL_FAILURE: Effect("Stressed", "severe", fear=True),
}
_NO_SKILL = "No skill"
DIFFICULTIES = [
    Choice("12", "Low (12)"),
    Choice("15", "Medium (15)"),
    Choice("18", "Hard (18)"),
    Choice("21", "Extreme (21)"),
]


def check(ctx: ActionContext, action: Check) -> None:
    if action.difficulty is not None:
        limits.within("The Difficulty", action.difficulty)
    limits.within("The modifier", action.modifier)
    if action.against:
        if action.secret or action.difficulty is not None:
            raise Refusal(
                "An obstacle has a Difficulty of its own. Leave out difficulty and secret."
            )
        rolled = Overcome(against=action.against, skill=action.skill, actor=action.target)
        overcome(
            ctx,
            replace(rolled, traits=action.traits, modifier=action.modifier, edge=action.edge),
            "target",
        )
    elif ctx.is_gm:
        _call(ctx, action)
    else:
        _roll_own(ctx, action)


def overcome(ctx: ActionContext, action: Overcome, field: str = "actor") -> None:
    """On their turn, it is a character's action. The GM's call for one costs nobody anything."""
    table = ctx.table
    ctx.begun_fight()
    obstacles = [e for e in lookup.visible(ctx) if e.sheet.obstacle and e.standing]
    if action.against:
        obstacle = lookup.named(ctx, action.against, "against")
    else:
        obstacle = lookup.obvious(obstacles, "Against what?", "against", "No obstacle is left.")
    if obstacle not in obstacles:
        raise Refusal(f"{obstacle.name} is no standing obstacle. Leave it out, or use /attack.")
    if ctx.is_gm and not ctx.prompt:
        if obstacle.hidden:
            hiding.reveal(ctx, [obstacle])
        called = Check(skill=action.skill, target=action.actor, traits=action.traits)
        modifier = limits.within("The modifier", action.modifier)
        return _call(ctx, replace(called, modifier=modifier, edge=action.edge), obstacle.id)

    pc = lookup.character(ctx, action.actor, field=field)
    _require_roller(pc)
    turn = table.prompt(Turn, pc)
    if (objection := cannot_overcome(table, pc)) or turn is None:
        raise Refusal(objection or f"It is not {pc.name}'s turn.")
    skill = _skill(ctx, action.skill)
    if not skill and (known := [trait.name for trait in pc.sheet.pickable]):
        choices = [Choice(name, name) for name in (*dict.fromkeys(known), _NO_SKILL)]
        raise Unclear(f"With which skill does {pc.name} try?", "skill", choices)
    situation = lookup.situation(pc, action, turn)
    pc.acted = True
    return effects.overcome(
        ctx.on_card(turn), pc, "" if skill == _NO_SKILL else skill, obstacle, situation
    )


def cannot_overcome(table: Table, pc: Combatant) -> str | None:
    """Say why a character can't spend their action on an obstacle now, if they can't."""
    shaken = None if pc.composed else f"{pc.name} is too shaken for that. Use their turn's card."
    return turns.whole_action_objection(table, pc) or shaken


def _call(ctx: ActionContext, action: Check, against: str = "") -> None:
    table = ctx.table
    call = replace(_as_call(ctx, action), against=against)
    if action.instinct:
        table.difficulty, table.difficulty_secret = call.difficulty, call.secret
    targets = lookup.several(ctx, action.target or "party")
    for pc in targets:
        _require_roller(lookup.taking_part(ctx, pc))
        # A new call takes the place of one for the same roll that is still unanswered.
        if (earlier := open_call(table, pc, call.skill)) and not earlier.resists:
            ctx.close(earlier)
        ctx.ask(replace(call, who=pc.id, traits=lookup.traits(pc, action.traits)))
    called = Called(tuple(pc.who for pc in targets), call.skill, call.difficulty)
    ctx.emit(replace(called, difficulty=None) if call.secret else called)
    if call.secret:
        ctx.emit(called, secret=True)


def _as_call(ctx: ActionContext, action: Check) -> CalledCheck:
    table, difficulty, secret = ctx.table, action.difficulty, action.secret
    if action.instinct and difficulty is None:
        if table.difficulty is None or (table.difficulty_secret and not ctx.is_gm):
            raise Unclear("How hard is this Instinct Check?", "difficulty", DIFFICULTIES)
        difficulty, secret = table.difficulty, secret or table.difficulty_secret
    return CalledCheck(
        skill=None if action.instinct else _skill(ctx, action.skill),
        difficulty=difficulty,
        secret=secret,
        modifier=action.modifier,
        edge=action.edge,
    )


def _skill(ctx: ActionContext, text: str) -> str:
    return ctx.table.rules.skill(names.clean(text, "A skill") if text else "")


def open_call(table: Table, pc: Combatant, skill: str | None) -> CalledCheck | None:
    """Their open call for this skill; with an empty skill, for any check but Instinct."""
    calls = [call for call in table.prompts if isinstance(call, CalledCheck) and call.who == pc.id]
    if skill is None:
        return next((call for call in calls if call.skill is None), None)
    checks = [(call, call.skill) for call in calls if call.skill is not None]
    return next((c for c, asked in checks if names.key(skill) in ("", names.key(asked))), None)


def public_call(table: Table, pc: Combatant, skill: str) -> CalledCheck | None:
    """The GM's open call for this skill, if an ability may answer it: its Difficulty is known."""
    call = open_call(table, pc, skill)
    return call if call and not (call.secret or call.against) else None


def _require_roller(pc: Combatant) -> None:
    if pc.is_enemy:
        raise Refusal(f"{pc.name} is an enemy, and only characters make checks. Use /roll.")
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't roll. Heal them first.")


def _roll_own(ctx: ActionContext, action: Check) -> None:
    """A player rolls at once: at the GM's open call if there is one, else on their own terms."""
    table = ctx.table
    skill = None if action.instinct else action.skill and _skill(ctx, action.skill)
    pc = lookup.character(ctx, action.target, lambda c: bool(open_call(table, c, skill)), "target")
    _require_roller(pc)
    call = open_call(table, pc, skill)
    if call is None:
        own = _as_call(ctx, action)
        return _roll(
            ctx, pc, own, lookup.situation(pc, action, None), called=False, unseen=action.secret
        )
    if action.secret and not call.secret:
        raise Refusal("That answers the GM's call, whose result is public. Leave out secret.")
    return settle_call(ctx, call, situation(pc, action, call))


def situation(pc: Combatant, action: lookup.RollOptions, call: CalledCheck | None) -> Situation:
    """What the roller typed, on top of what the GM's call carries. Opposite edges cancel."""
    typed = lookup.situation(pc, action, call)
    return with_call(typed, call) if call else typed


def with_call(typed: Situation, call: CalledCheck) -> Situation:
    edges = {call.edge, typed.edge} - {None}
    edge = edges.pop() if len(edges) == 1 else None
    return Situation(typed.traits, call.modifier + typed.modifier, edge)


def answer_call(ctx: ActionContext, action: AnswerCall) -> None:
    settle_call(ctx, ctx.answering(CalledCheck))


def settle_call(ctx: ActionContext, call: CalledCheck, situation: Situation | None = None) -> None:
    ctx.close(call)
    situation = situation or Situation(call.traits, call.modifier, call.edge)
    _roll(ctx.on_card(call), ctx.table[call.who], call, situation, called=True)


def instinct_roll(
    table: Table, pc: Combatant, difficulty: int, situation: Situation, dice: Dice
) -> Roll:
    situation = replace(situation, courage=pc.courage)
    return table.rules.instinct(pc, difficulty, situation, table.settings, dice)


def _roll(
    ctx: ActionContext,
    pc: Combatant,
    call: CalledCheck,
    situation: Situation,
    *,
    called: bool,
    unseen: bool = False,
) -> None:
    """An `unseen` roll is a player's secret, so nothing that others could see comes of it."""
    table = ctx.table
    if call.against and not call.resists:
        return effects.overcome(ctx, pc, call.skill or "", table[call.against], situation)
    if call.skill is None:
        roll = instinct_roll(table, pc, call.difficulty or 0, situation, ctx.dice)
    else:
        roll = table.rules.check(
            pc, call.skill, call.difficulty, situation, table.settings, ctx.dice
        )
    # Under the GM's secret Difficulty, the working is not for the roller either.
    reader = None if call.secret and called else pc.owner
    ctx.emit(Checked(pc.who, call.skill, roll.grade, roll.working), secret=call.secret, user=reader)
    if unseen:
        return None
    if call.secret:
        # A Partial Success would tell of Helped or Hindered, and so of the Difficulty.
        grade = Grade.SUCCESS if roll.grade is Grade.PARTIAL_SUCCESS else roll.grade
        if grade is Grade.STALEMATE and call.skill is None:
            grade = Grade.SUCCESS
        ctx.emit(Checked(pc.who, call.skill, grade))
    use: Use = "instinct" if call.skill is None else "all"
    if called or not turns.running(table):
        triggers.after_roll(ctx, pc, use, None if call.secret else roll)
    else:
        # Or a player could roll for nothing until a hindrance was gone or a power was set off.
        conditions.spend_on_roll(pc, use, keep_harmful=True)
    if call.skill is None:
        _react(ctx, pc, roll.grade, called)
    elif call.resists and roll.grade.failed:
        effects.apply(ctx, table[call.against], call.resists, pc)
    elif call.resists and call.resists.damage and roll.grade is Grade.PARTIAL_SUCCESS:
        # As for a dodge.
        half = Ability(call.resists.name, damage=Amount(max(call.resists.damage.plus // 2, 1)))
        effects.apply(ctx, table[call.against], half, pc)
    return None


def _react(ctx: ActionContext, pc: Combatant, grade: Grade, called: bool) -> None:
    pc.courage += grade is Grade.CRITICAL_SUCCESS
    if grade not in FEARS:
        return
    if pc.sheet.takes_conditions:
        conditions.gain(ctx, pc, FEARS[grade])
    # Or a player could roll until they got a behavior they liked.
    if called or not (pc.behavior or ctx.table.prompt(BehaviorChoice, pc)):
        ctx.drop(BehaviorChoice, pc)
        ctx.ask(BehaviorChoice(who=pc.id, gm_picks=grade is Grade.CRITICAL_FAILURE))


def behave(ctx: ActionContext, action: Behave) -> None:
    settle_behavior(ctx, ctx.answering(BehaviorChoice), action.behavior)


def settle_behavior(
    ctx: ActionContext, prompt: BehaviorChoice, behavior: Behavior = "freeze"
) -> None:
    pc = ctx.table[prompt.who]
    pc.behavior, pc.behavior_ticking = behavior, False
    ctx.close(prompt)
    ctx.emit(BehaviorBegan(pc.who, behavior))


def roll_dice(ctx: ActionContext, action: RollDice) -> None:
    total, working = roll_notation(action.dice, ctx.dice)
    # A GM's secret roll belongs to the screen: it is not theirs to keep after a handover.
    user = None if action.secret and ctx.is_gm else ctx.caller.user
    ctx.emit(Rolled(ctx.caller.user, total, working), secret=action.secret, user=user)
