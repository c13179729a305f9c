"""All attack: every enemy in sight does what `tactics` says, spread over the party."""

from collections.abc import Iterator
from itertools import count

from bot import names
from bot.combat.abilities import tactics, using
from bot.combat.actions import AllAttack
from bot.combat.context import ActionContext
from bot.combat.events import Noted
from bot.combat.prompts import GmTurn
from bot.combat.rules import enemy_attacks, uses
from bot.combat.table import Combatant
from bot.combat.types import Who
from bot.refusal import Refusal
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Weapon


def all_attack(ctx: ActionContext, action: AllAttack) -> None:
    ctx.answering(GmTurn)
    table = ctx.table
    party = [pc for pc in table.party if pc.standing and not pc.auto.away]
    attackers = [foe for foe in table.foes if foe.attacks_left]
    if not attackers:
        raise Refusal("No enemy in sight has an attack left. Press Next.")
    if not party:
        raise Refusal("Everyone standing is away. Pick an attacker and a target, or press Next.")
    # Starting one seat further each round, so that the first seat doesn't always get the odd one.
    seats = (party[seat % len(party)] for seat in count(ctx.fight().round - 1))
    for enemy in attackers:
        _act(ctx, enemy, party, seats)
    if hidden := [enemy for enemy in table.enemies if enemy.hidden and enemy.standing]:
        ctx.tell_caller(Noted("still hidden", Who(names.listed(hidden))))


def _act(
    ctx: ActionContext, enemy: Combatant, party: list[Combatant], seats: Iterator[Combatant]
) -> None:
    def swing(weapon: Weapon, target: Combatant) -> None:
        is_area = weapon.ability is not None and weapon.ability.is_area
        enemy_attacks.swing(ctx, enemy, weapon, party if is_area else [target], Situation())

    while enemy.standing and enemy.attacks_left:
        target = next(seats)
        while plan := tactics.plan(ctx.table, enemy, target, free=True):
            _use(ctx, enemy, plan)
        while weapon := tactics.special_weapon(ctx.table, enemy, free=True):
            swing(weapon, target)
        if not (enemy.standing and enemy.attacks_left):
            return
        weapon = tactics.special_weapon(ctx.table, enemy, free=False)
        weapon = weapon or enemy_attacks.default_weapon(enemy)
        if plan := tactics.plan(ctx.table, enemy, target, free=False):
            _use(ctx, enemy, plan)
        elif uses.unavailable(enemy, weapon.ability) or weapon.free:
            enemy.acted = True
            enemy_attacks.on_gm_card(ctx).note("passes", enemy)
        else:
            swing(weapon, target)


def _use(ctx: ActionContext, enemy: Combatant, plan: tactics.Plan) -> None:
    ctx = using.pay(ctx, enemy, plan.ability)
    using.perform(ctx, enemy, plan.ability, plan.targets, Situation(), plan.cure)
