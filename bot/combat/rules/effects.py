"""These rules apply an ability's clauses to a target, and run effects round by round."""

from msgspec.structs import replace

from bot import names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import AmountRolled, Damaged, Healed, Unaffected
from bot.combat.prompts import CalledCheck
from bot.combat.rules import conditions, harm, rolling
from bot.combat.table import Table
from bot.dice import SameDice
from bot.rulesets.protocol import Grade, Situation
from bot.rulesets.sheet import Ability, Amount, Effect, in_force

# The `cure` that chooses healing, where an ability heals or cures.
HEAL_INSTEAD = "#heal"


def area(table: Table, user: Combatant, ability: Ability) -> list[Combatant]:
    """Return those whom an area ability reaches. It skips the fallen, the hidden and obstacles."""
    allies = table.side_of(user) if ability.targets != "all enemies" else []
    return allies + (table.side_against(user) if ability.targets != "all allies" else [])


def reaches_nobody(table: Table, ability: Ability) -> str:
    step = "Press Overcome for an obstacle." if table.only_obstacles else "Pick something else."
    return f"There is nobody for {ability.name} to reach. {step}"


def rolled(ctx: ActionContext, user: Combatant, ability: Ability) -> Ability:
    """Return the ability with its dice rolled, once for all of its targets."""
    amount = ability.heal or ability.damage
    if amount is None or not amount.dice:
        return ability
    # An NPC's dice are on its stat line, so they stay off the record.
    dice = SameDice(ctx.world.dice if user.is_npc else ctx.dice)
    total = amount.roll(dice)
    if not user.is_npc:
        faces = tuple(face for _, face in dice.shown)
        ctx.emit(AmountRolled(str(amount), faces, total), user=user.player)
    return replace(ability, **{"heal" if ability.heal else "damage": Amount(total)})


def curable(target: Combatant, ability: Ability) -> list[Effect]:
    held = [effect for effect in target.conditions if not effect.fear]
    if ability.or_cures:
        return [effect for effect in held if effect.severity in ("mild", "moderate")]
    return [effect for effect in held if effect.harmful] if ability.cures else []


def apply(
    ctx: ActionContext, user: Combatant, ability: Ability, target: Combatant, cure: str = ""
) -> None:
    """Do to one target all that a `rolled` ability says. `cure` names the effect to take off."""
    among_npcs = user.is_npc and target.is_npc
    cured = [
        effect
        for effect in curable(target, ability)
        if names.spelling(effect.name) == names.spelling(cure)
    ]
    for effect in cured:
        conditions.lose(ctx, target, effect)
    if ability.heal and not (ability.or_cures and cured):
        _heal(ctx, target, ability.name, ability.heal.plus, secretly=among_npcs)
    if ability.damage and ability.damage.plus:
        amount = ability.damage.plus
        ctx.emit(Damaged(target.who, ability.name, amount), secret=target.hidden)
        if user.is_enemy != target.is_enemy:
            user.dealt += amount
        harm.land(ctx, target, amount, dealer="" if user.hidden or user is target else user.id)
    if ability.effect and target.status in ("standing", "unconscious", "surrendered"):
        _give(ctx, target, replace(ability.effect, from_enemy=user.is_enemy or among_npcs))


def _heal(
    ctx: ActionContext, target: Combatant, cause: str, amount: int, *, secretly: bool
) -> None:
    ctx.emit(Healed(target.who, cause), secret=target.hidden)
    harm.heal(ctx, target, amount, told=not secretly)


def _give(ctx: ActionContext, holder: Combatant, effect: Effect) -> None:
    if taken := as_taken(holder, effect):
        conditions.gain(ctx, holder, taken)
    else:
        ctx.emit(Unaffected(holder.who, effect.name), secret=holder.hidden)


def as_taken(holder: Combatant, effect: Effect) -> Effect | None:
    """Return as much of an effect as the holder can take, if any. Only the GM replaces fear."""
    if effect.severity and conditions.no_room(holder, effect):
        effect = replace(effect, severity=None)
        takes = effect.harmful or effect.helpful
    else:
        takes = not holder.sheet.obstacle
    afraid = any(
        e.fear and names.spelling(e.name) == names.spelling(effect.name) for e in holder.conditions
    )
    return effect if takes and not afraid and conditions.no_room(holder, effect) is None else None


def ask_to_resist(
    ctx: ActionContext, enemy: Combatant, ability: Ability, pc: Combatant, situation: Situation
) -> None:
    """Have a character roll the skill that an enemy's `rolled` ability names."""
    rules = ctx.table.rules
    threat = rules.threat(enemy, replace(rules.unarmed, ranged=True), situation)
    call = CalledCheck(who=pc.id, skill=ability.roll, against=enemy.id, resists=ability)
    ctx.ask(
        replace(call, difficulty=threat.difficulty, modifier=-threat.pressure, edge=threat.edge)
    )


def after_resisting(
    ctx: ActionContext, enemy: Combatant, ability: Ability, pc: Combatant, grade: Grade
) -> None:
    """Apply all of an ability on a failure. As in a dodge, a partial success halves its damage."""
    if grade.failed:
        apply(ctx, enemy, ability, pc)
    elif ability.damage and grade is Grade.PARTIAL_SUCCESS:
        half = Amount(max(ability.damage.plus // 2, 1))
        apply(ctx, enemy, Ability(ability.name, damage=half), pc)


def on_hurt(
    ctx: ActionContext, wielder: Combatant, ability: Ability | None, hurt: Combatant
) -> None:
    """Apply a weapon's clauses to whoever it has hurt, or under `self` to its wielder."""
    target = wielder if ability and ability.targets == "self" else hurt
    if ability is None or ability.is_story or not target.standing:
        return
    if ability.roll and target is hurt and wielder.is_npc and not hurt.is_npc:
        ask_to_resist(ctx, wielder, rolled(ctx, wielder, ability), hurt, Situation())
        return
    if ability.roll and not wielder.is_npc:
        (roll,) = rolling.contest(ctx, wielder, ability.roll, [hurt], Situation())
        if not roll.grade.succeeded:
            return
    apply(ctx, wielder, rolled(ctx, wielder, ability), target)


def each_round(ctx: ActionContext, holder: Combatant) -> None:
    """Apply damage and healing by the round. They skip armor and the wound choice."""
    for effect in in_force(holder.sheet, holder.conditions):
        # A timed one works on just the turns that count against it.
        due = not effect.rounds or (effect.ticking and effect.gm_turn != "overdue")
        if not (effect.per_round and due and holder.standing):
            continue
        own = holder.is_npc and (effect.from_enemy or effect not in holder.conditions)
        if effect.per_round < 0:
            amount = None if own else -effect.per_round
            ctx.emit(Damaged(holder.who, effect.name, amount), secret=holder.hidden)
            harm.lose_hp(ctx, holder, -effect.per_round, nonlethal=False)
        elif holder.hp < holder.sheet.max_hp:
            _heal(ctx, holder, effect.name, effect.per_round, secretly=own)
