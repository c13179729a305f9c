"""What follows by itself after an action: standing answers, defaults, and the turn moving on."""

from bot.combat import card_keys
from bot.combat.context import ActionContext
from bot.combat.prompts import (
    BehaviorChoice,
    CalledCheck,
    Counter,
    DodgeChoice,
    FearRemains,
    Question,
    Turn,
    Wound,
)
from bot.combat.rules import attacks, checks, conditions, defense, harm, turns


def play_on(ctx: ActionContext) -> None:
    """Play on until the table needs a person.

    It ends, because each pass spends an attack, a prompt or a turn, and a new round always
    waits for the GM.
    """
    table = ctx.table
    while True:
        answer_questions(ctx)
        if not turns.advance(ctx) and not _pass_for_the_absent(ctx):
            break
    if table.prompt(FearRemains) and not any(map(conditions.afraid, table.characters)):
        ctx.drop(FearRemains)
    if not turns.running(table):
        table.silent = []


def answer_questions(ctx: ActionContext, *, hurried: bool = False) -> None:
    """Answer all that need no asking, one blow at a time. `hurried`, that is all of them."""
    while True:
        defense.drop_lapsed(ctx)
        if not any(_answer(ctx, q, hurried) for q in ctx.table.questions()):
            return


def _answer(ctx: ActionContext, question: Question, hurried: bool) -> bool:
    auto = ctx.table[question.who].auto
    by_default = hurried or _absent(ctx, question)
    ctx.card = card_keys.questions(question.who)
    match question:
        case Wound() if auto.wound != "ask":
            harm.settle_wound(ctx, question, take_condition=auto.wound == "condition")
        case Wound() if by_default or not harm.offer(ctx.table, question):
            harm.settle_wound(ctx, question)
        case Counter() if by_default or auto.counter != "ask":
            attacks.settle_counter(ctx, question, strike=auto.counter == "always")
        case DodgeChoice():
            if not question.attacks[0].answer and (by_default or auto.dodge != "ask"):
                defense.answer_all(ctx, question, dodging=auto.dodge != "never")
            return defense.settle_next(ctx, question)
        case CalledCheck() if by_default:
            checks.settle_call(ctx, question)
        case BehaviorChoice() if by_default:
            checks.settle_behavior(ctx, question)
        case _:
            return False
    return True


def _pass_for_the_absent(ctx: ActionContext) -> bool:
    table = ctx.table
    for turn in table.prompts:
        if isinstance(turn, Turn) and _absent(ctx, turn) and not table.question(table[turn.who]):
            attacks.default_turn(ctx, turn)
            return True
    return False


def _absent(ctx: ActionContext, question: Question) -> bool:
    table = ctx.table
    if isinstance(question, BehaviorChoice) and question.gm_picks:
        return all(gm in table.silent for gm in table.gms)
    pc = table[question.who]
    return pc.auto.away or pc.owner in table.silent
