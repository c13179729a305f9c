"""A forecast gives the odds of the roll that a character is about to make."""

from typing import NamedTuple

from msgspec.structs import replace

from bot import limits
from bot.combat import acting, lookup, odds, sheet_lookup
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.prompts import CalledCheck, DodgeChoice, Turn
from bot.combat.rules import calls, defense, enemy_attacks, instinct, wielding
from bot.queries import AskOdds
from bot.refusal import Refusal, Unclear
from bot.rulesets.protocol import Situation


class Forecast(NamedTuple):
    roll: str
    roller: str
    against: str
    odds: odds.Odds


def forecast(ctx: ActionContext, request: AskOdds) -> Forecast:
    """Return the odds of a roll, using nothing that is hidden from the caller."""
    table, pc = ctx.table, acting.character(ctx, request.actor)
    # Naming a weapon asks about an attack, whatever else is waiting.
    facing = None if request.weapon else table.question(pc)
    if request.roll == "dodge" or (not request.roll and isinstance(facing, DodgeChoice)):
        return _dodge(ctx, pc, request)
    called = isinstance(facing, CalledCheck) and facing.skill is None
    if request.roll == "instinct" or (
        not request.roll and (called or request.difficulty is not None)
    ):
        return _instinct(ctx, pc, request)
    target = _opponent(ctx, request.target)
    # Use a copy, because asking must not change what is in their hand.
    pc = replace(pc)
    weapon = wielding.draw(ctx, pc, request.weapon)
    situation = sheet_lookup.situation(pc, request, table.prompt(Turn, pc))
    chances = odds.of_attack(table, pc, weapon, target, situation)
    return Forecast("attack", pc.name, f"{target.name} with {weapon.name}", chances)


def _opponent(ctx: ActionContext, text: str) -> Combatant:
    if text:
        return acting.taking_part(ctx, lookup.named(ctx, text, side="enemies"))
    none = "No enemy is in sight. Name a target, or ask for the odds of an Instinct Check."
    return lookup.obvious(ctx.table.foes, "Against whom?", "target", none)


def _dodge(ctx: ActionContext, pc: Combatant, request: AskOdds) -> Forecast:
    table, incoming = ctx.table, ctx.table.prompt(DodgeChoice, pc)
    waiting = defense.by_danger(table, incoming) if incoming else []
    enemy = (
        table[waiting[0].attacker]
        if waiting and not request.target
        else _opponent(ctx, request.target)
    )
    if not enemy.is_enemy:
        raise Refusal("An ally's attack can't be dodged. Name an enemy as the target.")
    attack = next((attack for attack in waiting if attack.attacker == enemy.id), None)
    if attack:
        threat = defense.threat(table, attack)
    else:
        # Avoid a weapon that is an ability, which is secret until it is used.
        everyday = enemy.sheet.everyday_weapons
        weapon = enemy_attacks.default_weapon(enemy)
        weapon = everyday[0] if weapon.special and everyday else weapon
        threat = table.rules.threat(enemy, weapon, Situation())
    situation = defense.dodging(pc, sheet_lookup.situation(pc, request, incoming), attack)
    chances = odds.of(lambda dice: table.rules.dodge(pc, threat, situation, table.settings, dice))
    return Forecast("dodge", pc.name, enemy.name, chances)


def _instinct(ctx: ActionContext, pc: Combatant, request: AskOdds) -> Forecast:
    table = ctx.table
    call = calls.open_call(table, pc, None)
    secret = call.secret if call else table.difficulty_secret
    known = None if secret and not ctx.is_gm else call.difficulty if call else table.difficulty
    difficulty = known if request.difficulty is None else request.difficulty
    if difficulty is None:
        raise Unclear("At what Difficulty?", "difficulty", instinct.DIFFICULTIES)
    limits.within("The Difficulty", difficulty)
    situation = calls.situation(pc, request, call if known is not None else None)
    chances = odds.of(lambda dice: instinct.roll(table, pc, difficulty, situation, dice))
    return Forecast("instinct", pc.name, f"Difficulty {difficulty}", chances)
