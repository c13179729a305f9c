"""An enemy attacks. The attack then waits for its target's answer, in `defense`."""

from msgspec.structs import replace

from bot import limits
from bot.combat import card_keys, lookup
from bot.combat.actions import Ambush, Attack
from bot.combat.context import ActionContext
from bot.combat.events import Threatened
from bot.combat.prompts import DodgeChoice, GmTurn, IncomingAttack
from bot.combat.rules import harm, hiding, narration, turns, uses
from bot.combat.table import Combatant, Table
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Weapon


def enemy_attack(ctx: ActionContext, enemy: Combatant, action: Attack) -> None:
    if enemy.sheet.obstacle:
        raise Refusal(f"{enemy.name} is an obstacle, and never attacks. For a trap, use /hp.")
    if action.choose and not action.weapon and len(enemy.sheet.weapons) > 1:
        ready = [w for w in enemy.sheet.weapons if not cannot_swing(ctx.table, enemy, w)]
        # An ambush may be an extra, for which no weapon is ready by the rules.
        ready = ready or [w for w in enemy.sheet.weapons if not uses.unavailable(enemy, w.ability)]
        if len(ready) > 1:
            raise Unclear(f"What does {enemy.name} attack with?", "weapon", lookup.choices(ready))
    weapon = lookup.weapon(ctx, enemy, action.weapon) if action.weapon else default_weapon(enemy)
    uses.require(enemy, weapon.ability)
    targets = _targets(ctx, enemy, weapon, action.target)
    require_room(ctx.table, len(targets))
    extra = ctx.allow(_objection(ctx.table, enemy, weapon))
    if enemy.hidden:
        hiding.reveal(ctx, [enemy])
    if action.weapon or action.traits:
        ctx.reply_privately()
    situation = lookup.situation(enemy, action, None)
    narration.tell(ctx.on_card(card_keys.questions(targets[0].id)), enemy, action.say)
    swing(ctx, enemy, weapon, targets, situation, extra=extra, nonlethal=action.nonlethal)


def too_many(table: Table, attacks: int) -> str | None:
    """Say that so many more attacks can't wait at once, if they can't."""
    if table.attacks_waiting + attacks <= limits.ATTACKS_WAITING:
        return None
    return (
        f"At most {limits.ATTACKS_WAITING:,} attacks can wait at once, one for each target. "
        "Have the enemies attack a few at a time, and let those be answered first."
    )


def require_room(table: Table, attacks: int) -> None:
    if objection := too_many(table, attacks):
        raise Refusal(objection)


def cannot_swing(table: Table, enemy: Combatant, weapon: Weapon) -> str | None:
    """Say why an enemy can't attack with this weapon now, if it can't."""
    return uses.unavailable(enemy, weapon.ability) or _objection(table, enemy, weapon)


def attackers(table: Table) -> list[Combatant]:
    """Return the enemies in sight that could attack now."""
    able = (foe for foe in table.foes if foe.attacks_left)
    return [foe for foe in able if not cannot_swing(table, foe, default_weapon(foe))]


def ambushers(table: Table) -> list[Combatant]:
    """Return the hidden enemies that could strike from hiding now."""
    begun = table.fight is not None and table.fight.phase != "lobby"
    return [e for e in table.enemies if begun and e.hidden and e.standing and not e.sheet.obstacle]


def ambush(ctx: ActionContext, action: Ambush) -> None:
    ctx.begun_fight()
    hidden = ambushers(ctx.table)
    if action.actor:
        enemy = lookup.one(action.actor, hidden, "actor", "hidden enemy")
    else:
        none = "No enemy is hidden. Add enemy, with Hidden picked, brings one on unseen."
        enemy = lookup.obvious(hidden, "Who strikes from hiding?", "actor", none)
    enemy_attack(ctx, enemy, Attack(weapon=action.weapon, target=action.target, choose=True))


def _targets(ctx: ActionContext, enemy: Combatant, weapon: Weapon, text: str) -> list[Combatant]:
    if text:
        targets = lookup.several(ctx, text)
    else:
        targets = ctx.table.side_against(enemy)
        if len(targets) > 1 and not (weapon.ability and weapon.ability.is_area):
            everyone = Choice("party", "The whole party", "one attack")
            choices = [*map(lookup.choice, targets), everyone]
            raise Unclear(f"Whom does {enemy.name} attack?", "target", choices)
        if not targets:
            raise Refusal("No character is standing. To hit the fallen, name them as the target.")
    for target in targets:
        if target.is_enemy:
            raise Refusal("Enemies attack only characters. To hurt an enemy, use /hp.")
        harm.require_living(lookup.taking_part(ctx, target))
    return targets


def _objection(table: Table, enemy: Combatant, weapon: Weapon) -> str | None:
    in_turn = turns.has_turn(table, enemy) and turns.running(table)
    if in_turn and weapon.free and not enemy.held_by:
        return uses.free_is_spent(enemy, weapon.ability)
    return (
        None if in_turn and enemy.attacks_left else f"{enemy.name} has no attack left. Press Next."
    )


def default_weapon(enemy: Combatant) -> Weapon:
    """Return an enemy's weapon that reaches, preferring one that is ready and is not free."""
    ready = [w for w in enemy.sheet.weapons if not uses.unavailable(enemy, w.ability)]
    ready = [w for w in ready if not w.free] or ready
    ranged = [weapon for weapon in ready if weapon.ranged]
    if enemy.range == "far" and ranged:
        return ranged[0]
    return enemy.next_weapon if enemy.next_weapon in ready or not ready else ready[0]


def swing(
    ctx: ActionContext,
    enemy: Combatant,
    weapon: Weapon,
    targets: list[Combatant],
    situation: Situation,
    *,
    extra: bool = False,
    nonlethal: bool = False,
) -> None:
    """Make one attack with a weapon, which then waits on each of these characters."""
    uses.spend(ctx.table, enemy, weapon.ability)
    if not extra:
        enemy.attacks_made += not weapon.free
        ctx = on_gm_card(ctx)
    aimed = tuple(target.who for target in targets)
    ctx.emit(Threatened(enemy.who, aimed, extra, weapon.given_name, weapon.special))
    index = enemy.sheet.weapons.index(weapon)
    attack = IncomingAttack(id="", attacker=enemy.id, weapon=index, situation=situation)
    attack.weapon_name = weapon.name
    one_roll = weapon.ability is not None and weapon.ability.is_area
    aim(ctx, replace(attack, nonlethal=nonlethal), targets, one_roll=one_roll)


def on_gm_card(ctx: ActionContext) -> ActionContext:
    """Return the context for what an enemy does in its turn, and expire the card's buttons."""
    if gm_turn := ctx.table.prompt(GmTurn):
        ctx.renew(gm_turn)
        return ctx.on_card(gm_turn)
    return ctx


def aim(
    ctx: ActionContext, attack: IncomingAttack, targets: list[Combatant], *, one_roll: bool
) -> None:
    """Have a copy of the attack wait on each target."""
    area = ctx.world.new_id() if one_roll else ""
    for target in targets:
        aimed = replace(attack, id=ctx.world.new_id(), area=area)
        if incoming := ctx.table.prompt(DodgeChoice, target):
            incoming.attacks.append(aimed)
            # A press on the card as it was must not answer an attack that it didn't show.
            ctx.renew(incoming)
        else:
            ctx.ask(DodgeChoice(who=target.id, attacks=[aimed]))
