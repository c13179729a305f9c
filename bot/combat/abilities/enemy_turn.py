"""Under All attack or `enemy_turn:auto`, every NPC in sight does what `tactics` says.

So does a character's summons that has not acted when their turn ends.
"""

from collections.abc import Callable
from functools import partial
from itertools import count

from bot.combat import card_keys
from bot.combat.abilities import choosing, tactics, using
from bot.combat.actions import AllAttack
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.prompts import AnyPrompt, GmTurn, OneSideDown, Question, answered_by
from bot.combat.rules import attacks, enemy_attacks, uses
from bot.combat.table import Table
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
    if not table.yet_to_act():
        return "No enemy in sight has an attack left. Press Next."
    if not _present(table):
        return "Everyone standing is away. Pick an attacker and a target, or press Next."
    return too_many_attacks(table)


def too_many_attacks(table: Table) -> str | None:
    """Say that All attack could make more attacks than can wait at once, if it could."""
    return enemy_attacks.too_many(table, _most_attacks(table, table.yet_to_act()))


def _most_attacks(table: Table, npcs: list[Combatant]) -> int:
    """Return an upper bound on the attacks that `_act` could make for these NPCs.

    It counts each target each time. It plays nothing, because every view of the GM's turn asks.
    """
    party, foes = len(_present(table)) + len(table.allies), len(table.foes)
    areas = {"everyone": party + foes}

    def reach(ability: Ability | None) -> int:
        return areas.get(ability.targets or "", 1) if ability else 1

    total = 0
    for enemy in npcs:
        areas["all allies"], areas["all enemies"] = (party, foes) if enemy.ally else (foes, party)
        ready = [it for it in choosing.owned(enemy) if not uses.unavailable(enemy, it)]
        weapons = [it.ability for it in enemy.sheet.weapons if not it.free]
        reaches = sorted(
            (reach(it) for it in weapons for _ in range(uses.times(enemy, it))), reverse=True
        )
        # Any other ability takes the place of all its attacks.
        total += max(
            sum(reaches[: enemy.attacks_left]), *(reach(it) for it in ready if not it.free), 0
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


def play_summons(ctx: ActionContext, pc: Combatant) -> bool:
    """Have those of a character's summons act that haven't yet. Return whether there were any."""
    table, due = ctx.table, ctx.table.yet_to_act(pc)
    # This key is whichever play card is up, so a summoner who is down adds no message.
    ctx = ctx.on_card(card_keys.questions(pc.id))
    too_many = due and enemy_attacks.too_many(table, _most_attacks(table, due))
    for ally in due:
        if too_many:
            _pass(ctx, ally)
        else:
            _act(ctx, ally, partial(_likely_foe, table, pc))
    return bool(due)


def _likely_foe(table: Table, leader: Combatant) -> Combatant | None:
    return attacks.likely_target(leader, table.foes)


def _play(ctx: ActionContext) -> None:
    table = ctx.table
    # Starting one seat further each round, so that the first seat doesn't always get the odd one.
    seats = count(ctx.fight().round - 1)

    def next_seat() -> Combatant | None:
        side = _present(table) + table.allies
        return side[next(seats) % len(side)] if side else None

    for npc in table.yet_to_act():
        _act(ctx, npc, partial(_likely_foe, table, npc) if npc.ally else next_seat)


def _act(ctx: ActionContext, npc: Combatant, pick: Callable[[], Combatant | None]) -> None:
    """Spend an NPC's action. An NPC falls at once, so each attack may need another target."""
    table = ctx.table

    def swing(weapon: Weapon, target: Combatant) -> None:
        targets = [target]
        if weapon.ability and weapon.ability.is_area:
            targets = [it for it in table.side_against(npc) if not it.auto.away]
        enemy_attacks.swing(ctx, npc, weapon, targets, Situation())

    while npc.standing and npc.attacks_left and (target := pick()):
        while target.standing and (plan := tactics.plan(table, npc, target, free=True)):
            _use(ctx, npc, plan)
        while target.standing and (weapon := tactics.special_weapon(table, npc, free=True)):
            swing(weapon, target)
        if not (npc.standing and npc.attacks_left and target.standing):
            continue
        weapon = tactics.special_weapon(table, npc, free=False)
        weapon = weapon or enemy_attacks.default_weapon(npc)
        if plan := tactics.plan(table, npc, target, free=False):
            _use(ctx, npc, plan)
        elif uses.unavailable(npc, weapon.ability) or weapon.free:
            _pass(ctx, npc)
        else:
            swing(weapon, target)


def _pass(ctx: ActionContext, npc: Combatant) -> None:
    npc.acted = True
    enemy_attacks.on_turn_card(ctx, npc).note("passes", npc)


def _use(ctx: ActionContext, enemy: Combatant, plan: tactics.Plan) -> None:
    ctx = using.pay(ctx, enemy, plan.ability)
    using.perform(ctx, enemy, plan.ability, plan.targets, Situation(), plan.cure)
