"""To use an ability is to pay for it, roll its check, and apply it to each target."""

from msgspec.structs import replace

from bot.combat import sheet_lookup
from bot.combat.abilities import choosing, magic, summoning
from bot.combat.actions import Attack, DeclinePower, UseAbility
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import LeftToTheGm, PowerDeclined, Used
from bot.combat.prompts import IncomingAttack, PowerOffer, Turn
from bot.combat.rules import (
    attacks,
    calls,
    conditions,
    effects,
    enemy_attacks,
    hiding,
    narration,
    rolling,
    turns,
    uses,
)
from bot.combat.rules.rolling import Attempt
from bot.refusal import Refusal
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Ability, Weapon


def use(ctx: ActionContext, action: UseAbility) -> None:
    """Carry out `/use` or `/cast`. Every refusal comes before any die or cost."""
    table, user = ctx.table, choosing.user(ctx, action)
    if cause := choosing.out_of_action(user):
        raise Refusal(f"{cause} See /combat status.")
    ability = choosing.ability(table, user, action, extras=ctx.gives_extras)
    if isinstance(ability, Weapon):
        attack = Attack(actor=user.id, weapon=sheet_lookup.token(ability), target=action.target)
        typed = {"traits": action.traits, "modifier": action.modifier, "edge": action.edge}
        return attacks.attack(ctx, replace(attack, say=action.say, **typed))

    uses.require(user, ability)
    extra = ctx.allow(choosing.out_of_turn(table, user, ability))
    targets = choosing.targets(ctx, user, ability, action.target)
    if user.is_npc or any(target.is_npc for target in targets):
        ctx.begun_fight()
    extra |= ctx.allow(choosing.fawning(user, ability, targets))
    if user.is_npc:
        enemy_attacks.require_room(table, len(targets))
    cure = choosing.cure(ability, targets, action.cure)
    turn = None if extra else table.prompt(Turn, user)
    situation = sheet_lookup.situation(user, action, turn)
    casting = magic.prepare(ctx, user, ability, action, situation)

    # Nothing is refused once a die has fallen.
    if user.is_npc and ctx.is_gm:
        ctx.reply_privately()
    # What the GM's NPCs do for their own side gives none of it away.
    seen = [it for it in targets if not user.is_npc or it.is_enemy != user.is_enemy]
    if hidden := [c for c in (user, *seen) if c.hidden]:
        hiding.reveal(ctx, hidden)
    ctx = pay(ctx, user, ability, extra=extra)
    narration.tell(ctx, user, action.say)
    if casting:
        return magic.cast(ctx, user, casting, targets, cure, extra=extra)
    return perform(ctx, user, ability, targets, situation, cure, extra=extra)


def pay(
    ctx: ActionContext, user: Combatant, ability: Ability, *, extra: bool = False
) -> ActionContext:
    """Spend the use and the action, and return the context on the card that tells of it."""
    table = ctx.table
    uses.spend(table, user, ability)
    if extra or not turns.running(table):
        return ctx
    user.acted |= not ability.free
    if user.is_npc:
        return enemy_attacks.on_turn_card(ctx, user)
    if (offer := table.prompt(PowerOffer, user)) and offer.power == ability.name:
        return ctx.on_card(offer)
    if turn := table.prompt(Turn, user):
        ctx.renew(turn)
        return ctx.on_card(turn)
    return ctx


def perform(
    ctx: ActionContext,
    user: Combatant,
    ability: Ability,
    targets: list[Combatant],
    situation: Situation,
    cure: str = "",
    *,
    extra: bool = False,
) -> None:
    """Carry out an ability that is paid for. An NPC's harmful one is an attack."""
    seen = tuple(target.who for target in targets if not target.hidden)
    ctx.emit(Used(user.who, ability.name, seen, ability.text, extra))
    if ability.roll and not user.is_npc:
        targets, passed = _roll_check(ctx, user, ability, targets, situation)
        if not passed:
            return
    if ability.is_story and not ability.text:
        ctx.emit(LeftToTheGm(ability.name))
    summoning.summon(ctx, user, ability)
    result = effects.rolled(ctx, user, ability)
    attacked, resisted = [], False
    for target in targets:
        if not (user.is_npc and ability.harmful) or target.is_enemy == user.is_enemy:
            effects.apply(ctx, user, result, target, cure)
        elif ability.roll and not target.is_npc:
            effects.ask_to_resist(ctx, user, result, target, situation)
            resisted = True
        else:
            attacked.append(target)
    if attacked:
        attack = IncomingAttack(id="", attacker=user.id, ability=result, situation=situation)
        enemy_attacks.aim(ctx, attack, attacked, one_roll=ability.is_area)
    if resisted:
        conditions.spend_on_roll(user, "attack")


def _roll_check(
    ctx: ActionContext,
    pc: Combatant,
    ability: Ability,
    targets: list[Combatant],
    situation: Situation,
) -> tuple[list[Combatant], bool]:
    """Roll the ability's check. Return the targets that it works on, and whether it works."""
    if ability.roll_edge:
        cancelled = situation.edge not in (None, ability.roll_edge)
        situation = replace(situation, edge=None if cancelled else ability.roll_edge)
    enemies = [target for target in targets if target.is_enemy]
    attempt = Attempt(ability.roll, situation, against=enemies, sets_off_powers=not ability.trigger)
    if not enemies and (call := calls.public_call(ctx.table, pc, ability.roll)):
        ctx.close(call)
        situation = calls.with_call(situation, call)
        attempt = attempt._replace(situation=situation, difficulty=call.difficulty)
    passed = [roll.grade.succeeded for roll in rolling.check(ctx, pc, attempt)]
    unbeaten = [enemy for enemy, beaten in zip(enemies, passed, strict=False) if not beaten]
    return [target for target in targets if target not in unbeaten], any(passed)


def decline(ctx: ActionContext, action: DeclinePower) -> None:
    offer = ctx.answering(PowerOffer)
    owner = ctx.table[offer.who]
    uses.unready(owner, offer.power, next_turn_too=True)
    ctx.emit(PowerDeclined(owner.who, offer.power))
