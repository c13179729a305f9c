"""What follows by itself after an action: standing answers, defaults, and the turn moving on."""

from bot.combat import attacks, cards, checks, conditions, harm, turns, volleys
from bot.combat.prompts import BehaviorChoice, Call, Counter, Fear, Question, Turn, Volley, Wound
from bot.combat.scene import Scene


def settle(scene: Scene) -> None:
    """Play on until the table needs a person.

    It ends, because each pass spends an attack, a prompt or a turn, and a new round always
    waits for the GM.
    """
    table = scene.table
    while True:
        answer_questions(scene)
        if not turns.advance(scene) and not _pass_for_the_absent(scene):
            break
    if table.prompt(Fear) and not any(map(conditions.afraid, table.characters)):
        scene.drop(Fear)
    if not turns.running(table):
        table.silent = []


def answer_questions(scene: Scene, *, hurried: bool = False) -> None:
    """Answer all that need no asking, one blow at a time. `hurried`, that is all of them."""
    while True:
        volleys.lapse(scene)
        if not any(_answer(scene, q, hurried) for q in scene.table.questions()):
            return


def _answer(scene: Scene, question: Question, hurried: bool) -> bool:
    auto = scene.table[question.who].auto
    by_default = hurried or _absent(scene, question)
    scene.card = cards.questions(question.who)
    match question:
        case Wound() if auto.wound != "ask":
            harm.settle_wound(scene, question, take_condition=auto.wound == "condition")
        case Wound() if by_default or not harm.offer(scene.table, question):
            harm.settle_wound(scene, question)
        case Counter() if by_default or auto.counter != "ask":
            attacks.settle_counter(scene, question, strike=auto.counter == "always")
        case Volley():
            if not question.attacks[0].answer and (by_default or auto.dodge != "ask"):
                volleys.answer_all(scene, question, dodging=auto.dodge != "never")
            return volleys.settle_next(scene, question)
        case Call() if by_default:
            checks.settle_call(scene, question)
        case BehaviorChoice() if by_default:
            checks.settle_behavior(scene, question)
        case _:
            return False
    return True


def _pass_for_the_absent(scene: Scene) -> bool:
    table = scene.table
    for turn in table.prompts:
        if isinstance(turn, Turn) and _absent(scene, turn) and not table.question(table[turn.who]):
            attacks.default_turn(scene, turn)
            return True
    return False


def _absent(scene: Scene, question: Question) -> bool:
    table = scene.table
    if isinstance(question, BehaviorChoice) and question.gm_picks:
        return all(gm in table.silent for gm in table.gms)
    pc = table[question.who]
    return pc.auto.away or pc.owner in table.silent
