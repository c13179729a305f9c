"""Rolls that are no attack: Instinct Checks and their behaviors, other checks, and plain dice."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat import cards, cast, conditions
from bot.combat.actions import AnswerCall, Behave, Check, RollDice
from bot.combat.events import BehaviorBegan, Called, Checked, Rolled
from bot.combat.prompts import BehaviorChoice, Call
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Table
from bot.combat.terms import Behavior
from bot.dice import Dice, roll_notation
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Grade, Roll, Situation
from bot.rulesets.sheet import Condition

FEARS = {
    Grade.FAILURE: Condition("Troubled", "moderate", fear=True),
    Grade.CRITICAL_FAILURE: Condition("Stressed", "severe", fear=True),
}
DIFFICULTIES = [
    Choice("12", "Low (12)"),
    Choice("15", "Medium (15)"),
    Choice("18", "Hard (18)"),
    Choice("21", "Extreme (21)"),
]


def check(scene: Scene, action: Check) -> None:
    if action.difficulty is not None:
        limits.within("The Difficulty", action.difficulty)
    limits.within("The modifier", action.modifier)
    if scene.is_gm:
        _call(scene, action)
    else:
        _roll_own(scene, action)


def _call(scene: Scene, action: Check) -> None:
    table = scene.table
    call = _as_call(scene, action)
    if action.instinct:
        table.difficulty, table.difficulty_secret = call.difficulty, call.secret
    targets = cast.several(scene, action.target or "party")
    for pc in targets:
        _require_roller(cast.taking_part(scene, pc))
        # A new call takes the place of one for the same roll that is still unanswered.
        if earlier := open_call(table, pc, call.skill):
            scene.close(earlier)
        scene.ask(replace(call, who=pc.id, traits=cast.traits(pc, action.traits)))
    called = Called(tuple(pc.who for pc in targets), call.skill, call.difficulty)
    scene.emit(replace(called, difficulty=None) if call.secret else called)
    if call.secret:
        scene.emit(called, secret=True)


def _as_call(scene: Scene, action: Check) -> Call:
    table, difficulty, secret = scene.table, action.difficulty, action.secret
    if action.instinct and difficulty is None:
        if table.difficulty is None or (table.difficulty_secret and not scene.is_gm):
            raise Unclear("How hard is this Instinct Check?", "difficulty", DIFFICULTIES)
        difficulty, secret = table.difficulty, secret or table.difficulty_secret
    return Call(
        skill=None if action.instinct else _skill(scene, action.skill),
        difficulty=difficulty,
        secret=secret,
        modifier=action.modifier,
        edge=action.edge,
    )


def _skill(scene: Scene, text: str) -> str:
    return scene.table.rules.skill(names.clean(text, "A skill") if text else "")


def open_call(table: Table, pc: Combatant, skill: str | None) -> Call | None:
    """Their open call for this skill; with an empty skill, for any check but Instinct."""
    calls = [call for call in table.prompts if isinstance(call, Call) and call.who == pc.id]
    if skill is None:
        return next((call for call in calls if call.skill is None), None)
    checks = [(call, call.skill) for call in calls if call.skill is not None]
    return next((c for c, asked in checks if names.key(skill) in ("", names.key(asked))), None)


def _require_roller(pc: Combatant) -> None:
    if pc.is_enemy:
        raise Refusal(f"{pc.name} is an enemy, and only characters make checks. Use /roll.")
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't roll. Heal them first.")


def _roll_own(scene: Scene, action: Check) -> None:
    """A player rolls at once: at the GM's open call if there is one, else on their own terms."""
    table = scene.table
    skill = None if action.instinct else action.skill and _skill(scene, action.skill)
    pc = cast.character(scene, action.target, lambda c: bool(open_call(table, c, skill)), "target")
    _require_roller(pc)
    call = open_call(table, pc, skill)
    if call is None:
        own = _as_call(scene, action)
        scene.card = cards.questions(pc.id)
        return _roll(scene, pc, own, cast.situation(pc, action, None), called=False)
    return settle_call(scene, call, situation(pc, action, call))


def situation(pc: Combatant, action: cast.Typed, call: Call | None) -> Situation:
    """What the roller typed, on top of what the GM's call carries. Opposite edges cancel."""
    typed = cast.situation(pc, action, call)
    if call is None:
        return typed
    edges = {call.edge, typed.edge} - {None}
    edge = edges.pop() if len(edges) == 1 else None
    return Situation(typed.traits, call.modifier + typed.modifier, edge)


def answer_call(scene: Scene, action: AnswerCall) -> None:
    cast.character(scene, "")
    settle_call(scene, scene.answering(Call))


def settle_call(scene: Scene, call: Call, situation: Situation | None = None) -> None:
    scene.close(call)
    scene.card = cards.of(call, scene.table)
    situation = situation or Situation(call.traits, call.modifier, call.edge)
    _roll(scene, scene.table[call.who], call, situation, called=True)


def instinct_roll(
    table: Table, pc: Combatant, difficulty: int, situation: Situation, dice: Dice
) -> Roll:
    situation = replace(situation, courage=pc.courage)
    return table.rules.instinct(pc, difficulty, situation, table.settings, dice)


def _roll(scene: Scene, pc: Combatant, call: Call, situation: Situation, *, called: bool) -> None:
    table = scene.table
    if call.skill is None:
        roll = instinct_roll(table, pc, call.difficulty or 0, situation, scene.dice)
    else:
        roll = table.rules.check(
            pc, call.skill, call.difficulty, situation, table.settings, scene.dice
        )
    # Under the GM's secret Difficulty, the working is not for the roller either.
    reader = None if call.secret and called else pc.owner
    scene.emit(
        Checked(pc.who, call.skill, roll.grade, roll.working), secret=call.secret, user=reader
    )
    if call.secret and (called or call.skill is None):
        # A Partial Success would tell of Helped or Hindered, and so of the Difficulty.
        grade = Grade.SUCCESS if roll.grade is Grade.PARTIAL_SUCCESS else roll.grade
        if grade is Grade.STALEMATE and call.skill is None:
            grade = Grade.SUCCESS
        scene.emit(Checked(pc.who, call.skill, grade))
    if call.skill is None:
        _react(scene, pc, roll.grade, called)


def _react(scene: Scene, pc: Combatant, grade: Grade, called: bool) -> None:
    pc.courage += grade is Grade.CRITICAL_SUCCESS
    if grade not in FEARS:
        return
    if pc.sheet.takes_conditions:
        conditions.gain(scene, pc, FEARS[grade])
    # Or a player could roll until they got a behavior they liked.
    if called or not (pc.behavior or scene.table.prompt(BehaviorChoice, pc)):
        scene.drop(BehaviorChoice, pc)
        scene.ask(BehaviorChoice(who=pc.id, gm_picks=grade is Grade.CRITICAL_FAILURE))


def behave(scene: Scene, action: Behave) -> None:
    prompt = scene.answering(BehaviorChoice)
    if prompt.gm_picks:
        scene.require_gm()
    cast.character(scene, "")
    settle_behavior(scene, prompt, action.behavior)


def settle_behavior(scene: Scene, prompt: BehaviorChoice, behavior: Behavior = "freeze") -> None:
    pc = scene.table[prompt.who]
    pc.behavior, pc.behavior_ticking = behavior, False
    scene.close(prompt)
    scene.emit(BehaviorBegan(pc.who, behavior))


def roll_dice(scene: Scene, action: RollDice) -> None:
    total, working = roll_notation(action.dice, scene.dice)
    # A GM's secret roll belongs to the screen: it is not theirs to keep after a handover.
    user = None if action.secret and scene.is_gm else scene.caller.user
    scene.emit(Rolled(scene.caller.user, total, working), secret=action.secret, user=user)
