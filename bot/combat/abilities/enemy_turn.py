"""Under All attack or `enemy_turn:auto`, every enemy in sight does what `tactics` says."""

from collections.abc import Iterator
from itertools import count

from bot.combat.abilities import choosing, tactics, using
from bot.combat.actions import AllAttack
from bot.combat.context import ActionContext
from bot.combat.prompts import AnyPrompt, GmTurn, OneSideDown, Question, answered_by
from bot.combat.rules import enemy_attacks, uses
from bot.combat.table import Combatant, Table
from bot.refusal import Refusal
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Ability, Weapon


def all_attack(ctx: ActionContext, action: AllAttack) -> None:
    ctx.answering(GmTurn)
    if objection := cannot_all_attack(ctx.table):
        raise Refusal(objection)
    _play(ctx)


def cannot_all_attack(table: Table) -> str | None:
    """Say why All attack can't be pressed in the GM's turn, if it can't."""
    if not any(foe.attacks_left for foe in table.foes):
        return "No enemy in sight has an attack left. Press Next."
    if not _present(table):
        return "Everyone standing is away. Pick an attacker and a target, or press Next."
    return too_many_attacks(table)


def too_many_attacks(table: Table) -> str | None:
    """Say that All attack could make more attacks than can wait at once, if it could."""
    return enemy_attacks.too_many(table, _most_attacks(table))


def _most_attacks(table: Table) -> int:
    """Return an upper bound on the attacks that `_act` could make for all the enemies.

    It counts each target each time. It plays nothing, because every view of the GM's turn asks.
    """
    party, foes = len(_present(table)), len(table.foes)
    areas = {"all enemies": party, "all allies": foes, "everyone": party + foes}

    def reach(ability: Ability | None) -> int:
        return areas.get(ability.targets or "", 1) if ability else 1

    total = 0
    for enemy in (foe for foe in table.foes if foe.attacks_left):
        ready = [it for it in choosing.owned(enemy) if not uses.unavailable(enemy, it)]
        weapons = [it.ability for it in enemy.sheet.weapons if not it.free]
        attacks = sorted(
            (reach(it) for it in weapons for _ in range(uses.times(enemy, it))), reverse=True
        )
        # Any other ability takes the place of all its attacks.
        total += max(
            sum(attacks[: enemy.attacks_left]), *(reach(it) for it in ready if not it.free), 0
        )
        total += sum(reach(it) for it in ready if it.free)
    return total


def play_alone(ctx: ActionContext) -> bool:
    """Under `enemy_turn:auto`, play the enemies' turn if it is due. Return whether it was."""
    table, gm_turn = ctx.table, ctx.table.prompt(GmTurn)
    if not (gm_turn and table.enemies_act_alone) or waits_for_people(table):
        return False
    # Too many attacks wait for the GM: a refusal here would refuse the action that led to them.
    if due := not cannot_all_attack(table):
        _play(ctx.on_card(gm_turn))
    return due


def waits_for_people(table: Table) -> bool:
    """Return whether nobody is playing, so that the enemies must not play on to a wipe."""
    deserted = table.fight is not None and table.fight.unattended and not table.attended
    return deserted or not _present(table)


def players_may_pass(table: Table, prompt: AnyPrompt) -> bool:
    """Return whether a player may move play past a prompt that waits for the GM."""
    if not table.enemies_act_alone:
        return False
    if isinstance(prompt, GmTurn):
        return waits_for_people(table) and bool(_present(table))
    for_the_gm = isinstance(prompt, Question) and answered_by(prompt) == "the GM"
    return for_the_gm or isinstance(prompt, OneSideDown)


def _present(table: Table) -> list[Combatant]:
    return [pc for pc in table.party if pc.standing and not pc.auto.away]


def _play(ctx: ActionContext) -> None:
    party = _present(ctx.table)
    # Starting one seat further each round, so that the first seat doesn't always get the odd one.
    seats = (party[seat % len(party)] for seat in count(ctx.fight().round - 1))
    for enemy in ctx.table.foes:
        _act(ctx, enemy, party, seats)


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
