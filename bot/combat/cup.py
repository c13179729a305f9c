"""Uncertain Death: a d20 is sealed at the fall, and nobody knows until the cup is lifted."""

from bot import names
from bot.combat import cards, cast, conditions, turns
from bot.combat.actions import AbandonCups, Announce, CheckAll, CheckVitals, MarkSurvivor, Peek
from bot.combat.events import CupAbandoned, CupLifted, Fell, Peeked
from bot.combat.prompts import Standstill, Survivor, Turn, Vigil
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Cup, Table
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.sheet import SEVERITIES, Condition

ALIVE_FROM = 11


def _lives(die: int, hp: int, bonus: int) -> bool:
    return die + hp + bonus >= ALIVE_FROM


def survival_chance(hp: int, bonus: int) -> int:
    """In percent."""
    return 5 * sum(_lives(die, hp, bonus) for die in range(1, 21))


def bonus(table: Table, pc: Combatant) -> int:
    return pc.sheet.level if table.settings["less_deadly"] == "on" else 0


def fall(scene: Scene, pc: Combatant) -> None:
    # Straight from the world's dice: the scene's own would put it on record.
    sealed, fingerprint = scene.world.sealer.seal(scene.world.dice.roll(20))
    pc.status = "uncertain"
    pc.cup = Cup(sealed, fingerprint, bonus(scene.table, pc))
    scene.ask(Vigil(who=pc.id))
    scene.emit(Fell(pc.who, pc.hp, survival_chance(pc.hp, pc.cup.bonus), fingerprint))


def check_vitals(scene: Scene, action: CheckVitals) -> None:
    if scene.is_gm and not action.actor and names.key(action.target) == "party":
        return _check_everyone(scene)
    fallen, cup = _under_the_cup(scene, action.target, "Check whose vitals?")
    secretly = scene.table.settings["vitals"] == "gm"
    if cup.checked and secretly:
        if not scene.is_gm:
            raise Refusal(f"{fallen.name} has been checked. Wait for the GM to announce it.")
        return _whisper(scene, fallen, cup)
    if scene.is_gm and not action.actor and not isinstance(scene.prompt, Turn):
        return _check(scene, fallen, cup)

    checker = _checker(scene, action.actor)
    obstacle = None
    if not checker.composed:
        obstacle = f"{checker.name} is too shaken to check vitals. Someone else must."
    elif turns.running(scene.table):
        obstacle = turns.whole_action_obstacle(scene.table, checker)
    extra = scene.allow(obstacle)
    if turns.running(scene.table) and not extra:
        checker.acted = True
        scene.card = cards.turn(scene.table, checker.id)
        scene.note("kneels", checker)
    return _check(scene, fallen, cup, checker, extra)


def _checker(scene: Scene, text: str) -> Combatant:
    turn = scene.table.fight.turn if scene.table.fight and turns.running(scene.table) else None
    checker = cast.character(scene, text, lambda pc: pc.standing and (not turn or pc.id in turn))
    if not checker.standing:
        raise Refusal(f"{checker.name} is down. A standing ally, or the GM, has to check.")
    return checker


def _check(
    scene: Scene, fallen: Combatant, cup: Cup, by: Combatant | None = None, extra: bool = False
) -> None:
    if scene.table.settings["vitals"] == "public":
        return _lift(scene, fallen, cup, by, extra)
    cup.checked = True
    if vigil := scene.table.prompt(Vigil, fallen):
        scene.renew(vigil)
    scene.card = cards.about(Vigil, fallen.id)
    scene.note("vitals read", fallen, extra=extra)
    if scene.is_gm:
        _whisper(scene, fallen, cup)
    return None


def check_all(scene: Scene, action: CheckAll) -> None:
    scene.renew(scene.answering(Standstill))
    _check_everyone(scene)


def _check_everyone(scene: Scene) -> None:
    unchecked = [(pc, pc.cup) for pc in scene.table.party if pc.cup and not pc.cup.checked]
    if not unchecked:
        raise Refusal("Everyone has been checked. /combat status shows how they are.")
    for pc, cup in unchecked:
        _check(scene, pc, cup)


def announce(scene: Scene, action: Announce) -> None:
    fallen, cup = _under_the_cup(scene, scene.answering(Vigil).who, "")
    _lift(scene, fallen, cup)


def _lift(
    scene: Scene, pc: Combatant, cup: Cup, by: Combatant | None = None, extra: bool = False
) -> None:
    die, proof = _open(scene, cup)
    alive = _lives(die, pc.hp, cup.bonus)
    pc.status, pc.cup = "unconscious" if alive else "dead", None
    scene.drop(Vigil, pc)
    if alive and pc.sheet.takes_conditions:
        scene.ask(Survivor(who=pc.id))
    scene.card = cards.about(Survivor, pc.id)
    checker = by.who if by else None
    scene.emit(
        CupLifted(pc.who, checker, die, pc.hp, cup.bonus, alive, proof, cup.fingerprint, extra)
    )


def peek(scene: Scene, action: Peek) -> None:
    _whisper(scene, *_under_the_cup(scene, action.target, "Peek under whose cup?"))


def _whisper(scene: Scene, pc: Combatant, cup: Cup) -> None:
    die, _ = _open(scene, cup)
    alive = _lives(die, pc.hp, cup.bonus)
    scene.whispers.append(Peeked(pc.who, die, pc.hp, cup.bonus, alive))


def _open(scene: Scene, cup: Cup) -> tuple[int, str]:
    opened = scene.world.sealer.open(cup.sealed)
    if opened is None:
        raise Refusal("This die was sealed under another key. The bot's host has to restore it.")
    return opened


def _under_the_cup(scene: Scene, text: str, question: str) -> tuple[Combatant, Cup]:
    if text:
        pc = cast.one(text, cast.visible(scene))
    else:
        fallen = [c for c in scene.table.characters if c.cup]
        none = "Nobody is under the cup. A die is sealed when a character falls to 0 HP."
        pc = cast.obvious(fallen, question, "target", none)
    if pc.cup is None:
        raise Refusal(f"{pc.name} isn't under the cup: they are {pc.status}. See /combat status.")
    return pc, pc.cup


def mark_survivor(scene: Scene, action: MarkSurvivor) -> None:
    prompt = scene.answering(Survivor)
    pc, rules = scene.table[prompt.who], scene.table.rules
    if action.severity is None:
        choices = [Choice(s, s.capitalize(), rules.penalty(s)) for s in SEVERITIES]
        question = f"What does it cost {pc.name} to have lived?"
        raise Unclear(question, "severity", [*choices, Choice("none", "None")])
    scene.close(prompt)
    if action.severity == "none":
        scene.note("no condition", pc)
    else:
        scar = Condition(f"{action.severity.capitalize()} scar", action.severity)
        conditions.require_room(pc, scar.name)
        conditions.gain(scene, pc, scar)


def abandon(scene: Scene, action: AbandonCups) -> None:
    """Give up on the dice that this key can't open. None is opened, and none is rolled again."""
    for pc in scene.table.characters:
        if pc.cup and scene.world.sealer.open(pc.cup.sealed) is None:
            scene.emit(CupAbandoned(pc.who, pc.cup.fingerprint))
            pc.status, pc.cup = "unconscious", None
            scene.drop(Vigil, pc)
            scene.table.undo = []
