"""After each action, standing answers and defaults are given, and the turn moves on."""

from typing import assert_never

from bot.combat import prompts as p
from bot.combat.abilities import enemy_turn, magic
from bot.combat.context import ActionContext
from bot.combat.flow import rounds
from bot.combat.rules import attacks, checks, conditions, defense, harm, instinct, triggers, turns


def play_on(ctx: ActionContext) -> None:
    """Play on until the table needs a person.

    It ends, because each pass spends an attack, a prompt or a turn, and a round in which nobody
    can act, or no person did, waits for the GM.
    """
    table = ctx.table
    while True:
        answer_questions(ctx)
        if not (rounds.next_move(ctx) or _pass_for_the_absent(ctx) or enemy_turn.play_alone(ctx)):
            break
    if table.prompt(p.FearRemains) and not any(map(conditions.afraid, table.characters)):
        ctx.drop(p.FearRemains)
    triggers.drop_lapsed_offers(ctx)
    if not turns.running(table):
        table.silent = []


def answer_questions(ctx: ActionContext, *, hurried: bool = False) -> None:
    """Answer, one at a time, every question that needs no person. If `hurried`, none does."""
    foes = None
    while True:
        # It goes through every waiting attack, so only when an enemy has gone.
        if foes != len(ctx.table.foes):
            foes = len(ctx.table.foes)
            defense.drop_lapsed(ctx)
        if not any(answer(ctx, q, hurried or _absent(ctx, q)) for q in ctx.table.questions()):
            return


def answer(ctx: ActionContext, prompt: p.AnyPrompt, by_default: bool) -> bool:
    """Give a standing answer, or if `by_default` the default one. Return whether it gave any."""
    if not isinstance(prompt, p.Question):
        # Only questions hold up play for a player. The rest wait for whoever wants them.
        return False
    ctx, auto = ctx.on_card(prompt), ctx.table[prompt.who].auto
    match prompt:
        case p.Wound():
            if auto.wound == "ask" and not by_default and harm.offer(ctx.table, prompt):
                return False
            chosen = None if auto.wound == "ask" else auto.wound == "condition"
            harm.settle_wound(ctx, prompt, take_condition=chosen)
            return True
        case p.Counter():
            if answered := by_default or auto.counter != "ask":
                attacks.settle_counter(ctx, prompt, strike=auto.counter == "always")
            return answered
        case p.DodgeChoice():
            if not prompt.attacks[0].answer and (by_default or auto.dodge != "ask"):
                defense.answer_all(ctx, prompt, dodging=auto.dodge != "never")
            return defense.settle_next(ctx, prompt)
        case p.CalledCheck():
            if by_default:
                checks.settle_call(ctx, prompt)
        case p.BehaviorChoice():
            if by_default:
                instinct.settle_behavior(ctx, prompt)
        case p.SpellOutcome():
            if by_default:
                magic.leave_to_story(ctx, prompt)
        case p.Turn():
            if by_default:
                attacks.default_turn(ctx, prompt)
        case _:
            assert_never(prompt)
    # Or `answer_questions` would ask for the same default for ever.
    assert not (by_default and prompt in ctx.table.prompts), "a default must close its prompt"
    return by_default


def _pass_for_the_absent(ctx: ActionContext) -> bool:
    table = ctx.table
    for turn in table.prompts:
        if isinstance(turn, p.Turn) and _absent(ctx, turn) and not table.question(table[turn.who]):
            return answer(ctx, turn, by_default=True)
    return False


def _absent(ctx: ActionContext, question: p.AnyQuestion) -> bool:
    """Return whether whoever should answer is away, or has let a deadline pass."""
    table = ctx.table
    if p.answered_by(question) == "the GM":
        return all(gm in table.silent for gm in table.gms)
    pc = table[question.who]
    return pc.auto.away or pc.player in table.silent
