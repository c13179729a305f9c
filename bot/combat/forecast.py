"""The odds of the roll that a character is about to make."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from bot import limits
from bot.combat import cast, checks, hands, odds, volleys
from bot.combat.prompts import Call, Turn, Volley
from bot.combat.scene import Scene
from bot.combat.table import Combatant
from bot.refusal import Refusal, Unclear
from bot.request import Request
from bot.rulesets.protocol import Edge, Situation


class AskOdds(Request, frozen=True, kw_only=True, tag="AskOdds"):
    """With no `roll`: the one that the character faces now, else an attack."""

    roll: Literal["attack", "dodge", "instinct"] | None = None
    target: str = ""
    weapon: str = ""
    difficulty: int | None = None
    actor: str = ""
    traits: str = ""
    modifier: int = 0
    edge: Edge | None = None


class Forecast(NamedTuple):
    roll: str
    roller: str
    against: str
    odds: odds.Odds


def forecast(scene: Scene, ask: AskOdds) -> Forecast:
    """The odds of a roll, from nothing that is hidden from the caller."""
    table, pc = scene.table, cast.character(scene, ask.actor)
    facing = table.question(pc)
    if ask.roll == "dodge" or (not ask.roll and isinstance(facing, Volley)):
        return _dodge(scene, pc, ask)
    called = isinstance(facing, Call) and facing.skill is None
    if ask.roll == "instinct" or (not ask.roll and (called or ask.difficulty is not None)):
        return _instinct(scene, pc, ask)
    target = _opponent(scene, ask.target)
    # A copy, because asking must not change what is in their hand.
    pc = replace(pc)
    weapon = hands.draw(scene, pc, ask.weapon)
    situation = cast.situation(pc, ask, table.prompt(Turn, pc))
    chances = odds.of_attack(table, pc, weapon, target, situation)
    return Forecast("attack", pc.name, f"{target.name} with {weapon.name}", chances)


def _opponent(scene: Scene, text: str) -> Combatant:
    if text:
        return cast.taking_part(scene, cast.one(text, cast.visible(scene)))
    none = "No enemy is in sight. Name a target, or ask for the odds of an Instinct Check."
    return cast.obvious(scene.table.foes, "Against whom?", "target", none)


def _dodge(scene: Scene, pc: Combatant, ask: AskOdds) -> Forecast:
    table, volley = scene.table, scene.table.prompt(Volley, pc)
    waiting = volleys.by_danger(table, volley) if volley else []
    enemy = (
        table[waiting[0].attacker] if waiting and not ask.target else _opponent(scene, ask.target)
    )
    if not enemy.is_enemy:
        raise Refusal("An ally's attack can't be dodged. Name an enemy as the target.")
    threats = [volleys.threat(table, attack) for attack in waiting if attack.attacker == enemy.id]
    threat = next(
        iter(threats), table.rules.threat(enemy, volleys.default_weapon(enemy), Situation())
    )
    situation = volleys.dodging(pc, cast.situation(pc, ask, volley))
    chances = odds.of(lambda dice: table.rules.dodge(pc, threat, situation, table.settings, dice))
    return Forecast("dodge", pc.name, enemy.name, chances)


def _instinct(scene: Scene, pc: Combatant, ask: AskOdds) -> Forecast:
    table = scene.table
    call = checks.open_call(table, pc, None)
    secret = call.secret if call else table.difficulty_secret
    known = None if secret and not scene.is_gm else call.difficulty if call else table.difficulty
    difficulty = known if ask.difficulty is None else ask.difficulty
    if difficulty is None:
        raise Unclear("At what Difficulty?", "difficulty", checks.DIFFICULTIES)
    limits.within("The Difficulty", difficulty)
    situation = checks.situation(pc, ask, call if known is not None else None)
    chances = odds.of(lambda dice: checks.instinct_roll(table, pc, difficulty, situation, dice))
    return Forecast("instinct", pc.name, f"Difficulty {difficulty}", chances)
