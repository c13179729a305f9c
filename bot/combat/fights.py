"""A fight from its opening to its recap, and the end of a scene."""

from bot.combat import attacks, cards, conditions, enemies, gm, harm, settling, turns
from bot.combat.actions import Begin, End, EndScene, GiveDefaults, Next, Start
from bot.combat.events import FightEnded, FightOpened, SceneEnded, Tally, TurnMoved
from bot.combat.prompts import (
    BehaviorChoice,
    Call,
    Fear,
    GmTurn,
    Lobby,
    Question,
    Standstill,
    Survivor,
    Turn,
    Wound,
)
from bot.combat.scene import Scene
from bot.combat.table import Fight
from bot.refusal import Refusal


def start(scene: Scene, action: Start) -> None:
    table = scene.table
    if table.fight:
        raise Refusal("A fight is already open here. See /combat status; /combat end closes it.")
    scene.card = cards.about(Lobby)
    if not table.gms:
        gm.take_table(scene)
    scene.require_gm()
    if action.ruleset:
        gm.change_ruleset(scene, action.ruleset)
    table.fight = Fight(ruleset=table.ruleset, since=table.revision, first=action.first)
    table.last_fight = None
    for pc in table.characters:
        pc.dealt = pc.taken = 0
        pc.fell = False
    scene.drop((Fear, Survivor))
    scene.ask(Lobby())
    scene.emit(FightOpened(table.ruleset))
    if action.enemies:
        enemies.muster(scene, action.enemies)


def begin(scene: Scene, action: Begin) -> None:
    fight = scene.fight()
    if fight.phase != "lobby":
        raise Refusal("The fight has already begun. /combat status shows whose turn it is.")
    if not any(pc.standing for pc in scene.table.party):
        step = "Check their vitals and heal them" if scene.table.party else "Players press Join"
        raise Refusal(f"No character is seated and standing. {step} first.")
    if not any(enemy.standing for enemy in fight.enemies):
        raise Refusal("There is nothing to fight yet. Press Add enemy, or use /combat add.")
    scene.drop(Lobby)
    turns.new_round(scene, fight, gm_turn=fight.first == "enemies")


def next_(scene: Scene, action: Next) -> None:
    """Give every open prompt its default answer, and end the turn."""
    table, fight = scene.table, scene.table.fight
    if fight and action.moment not in ("", fight.moment):
        raise Refusal("The turn moved on just now, so I left it there. Use /combat next again.")
    if not turns.running(table) and not table.questions():
        scene.begun_fight()
        raise Refusal("One side is down. Press End fight, or add an enemy to go on.")
    scene.card = cards.turn(table, fight.turn[0] if fight and fight.turn else "")
    scene.emit(TurnMoved())
    settling.answer_questions(scene, hurried=True)
    while turns.running(table) and (turn := table.prompt(Turn)):
        attacks.default_turn(scene, turn)
        settling.answer_questions(scene, hurried=True)
    if fight and fight.phase == "gm" and turns.running(table):
        turns.end_gm_turn(scene, fight)


def give_defaults(scene: Scene, action: GiveDefaults) -> None:
    settling.answer_questions(scene, hurried=True)


def end(scene: Scene, action: End) -> None:
    table, fight = scene.table, scene.fight()
    scene.card = cards.about(Standstill)
    while wound := table.prompt(Wound):
        harm.settle_wound(scene, wound)
    scene.drop((Question, Lobby, GmTurn, Standstill))
    party = tuple(
        Tally(pc.who, pc.dealt, pc.taken, pc.fell, pc.status)
        for pc in table.characters
        if table.plays(pc) or pc.dealt or pc.taken
    )
    defeated = sum(not enemy.standing and not enemy.hidden for enemy in fight.enemies)
    scene.emit(FightEnded(fight.round, party, defeated, len(table.foes)))
    table.fight, table.last_fight = None, fight
    fight.turn = []
    for pc in table.characters:
        turns.refresh(pc)
        pc.full_defense = False
    _end_scene(scene)


def end_scene(scene: Scene, action: EndScene) -> None:
    scene.card = cards.about(Fear)
    scene.emit(SceneEnded())
    _end_scene(scene)


def _end_scene(scene: Scene) -> None:
    table = scene.table
    table.difficulty, table.difficulty_secret = None, False
    scene.drop((Call, BehaviorChoice, Fear))
    for combatant in table.characters + table.enemies:
        combatant.soaked = combatant.courage = 0
        combatant.behavior, combatant.behavior_ticking = None, False
    if any(map(conditions.afraid, table.characters)):
        scene.ask(Fear())
