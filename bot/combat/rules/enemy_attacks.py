"""An NPC attacks. The attack waits for a character's answer, and lands on an NPC at once."""

from msgspec.structs import replace

from bot import limits
from bot.combat import acting, card_keys, lookup, sheet_lookup
from bot.combat.actions import Ambush, Attack
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Threatened
from bot.combat.prompts import DodgeChoice, GmTurn, IncomingAttack, Turn
from bot.combat.rules import defense, harm, hiding, narration, turns, uses
from bot.combat.table import Table
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Weapon

_NO_ENEMY = "No enemy is standing in sight, and an ally attacks nothing else."


def enemy_attack(ctx: ActionContext, enemy: Combatant, action: Attack) -> None:
    if enemy.sheet.obstacle:
        raise Refusal(f"{enemy.name} is an obstacle, and never attacks. For a trap, use /hp.")
    if action.choose and not action.weapon and len(enemy.sheet.weapons) > 1:
        ready = [w for w in enemy.sheet.weapons if not cannot_swing(ctx.table, enemy, w)]
        # An ambush may be an extra, for which no weapon is ready by the rules.
        ready = ready or [w for w in enemy.sheet.weapons if not uses.unavailable(enemy, w.ability)]
        if len(ready) > 1:
            raise Unclear(
                f"What does {enemy.name} attack with?", "weapon", sheet_lookup.choices(ready)
            )
    weapon = (
        sheet_lookup.weapon(ctx, enemy, action.weapon) if action.weapon else default_weapon(enemy)
    )
    uses.require(enemy, weapon.ability)
    if not ctx.is_gm:
        # Before any picker: nobody should choose a target only to hear it isn't their turn.
        ctx.allow(_objection(ctx.table, enemy, weapon))
    targets = _targets(ctx, enemy, weapon, action.target)
    require_room(ctx.table, len(targets))
    extra = ctx.allow(_objection(ctx.table, enemy, weapon))
    if hidden := [it for it in (enemy, *targets) if it.hidden]:
        hiding.reveal(ctx, hidden)
    if ctx.is_gm and (action.weapon or action.traits):
        ctx.reply_privately()
    situation = sheet_lookup.situation(enemy, action, None)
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
    if enemy.ally and not table.side_against(enemy):
        return _NO_ENEMY
    return uses.unavailable(enemy, weapon.ability) or _objection(table, enemy, weapon)


def attackers(table: Table, pc: Combatant | None = None) -> list[Combatant]:
    """Return the NPCs in sight that this character's player, or the GM, could attack with now."""
    played = (it for it in table.yet_to_act(pc) if not pc or table.player_of(it) == pc.player)
    return [it for it in played if not cannot_swing(table, it, default_weapon(it))]


def ambushers(table: Table) -> list[Combatant]:
    """Return the hidden NPCs that could strike from hiding now."""
    begun = table.fight is not None and table.fight.phase != "lobby"
    hidden = (e for e in table.npcs if begun and e.hidden and e.standing and not e.sheet.obstacle)
    return [npc for npc in hidden if npc.is_enemy or table.side_against(npc)]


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
    is_area = weapon.ability is not None and weapon.ability.is_area
    if text:
        targets = lookup.several(
            ctx, text, side=enemy.other_side, require=lambda c: _require_opponent(ctx, enemy, c)
        )
    else:
        targets = ctx.table.side_against(enemy)
        if not targets and enemy.ally:
            raise Refusal(_NO_ENEMY)
        if not targets:
            raise Refusal("No character is standing. To hit the fallen, name them as the target.")
    for target in targets:
        _require_opponent(ctx, enemy, target)
    # Only the GM may have one blow fall on several.
    if len(targets) > 1 and not (is_area or (text and ctx.is_gm)):
        choices = [*map(lookup.choice, targets)]
        if enemy.is_enemy and any(pc.standing for pc in ctx.table.party):
            choices.append(Choice("party", "The whole party", "one attack"))
        raise Unclear(f"Whom does {enemy.name} attack?", "target", choices)
    return targets


def _require_opponent(ctx: ActionContext, npc: Combatant, target: Combatant) -> None:
    if npc.is_enemy and target.is_enemy:
        raise Refusal("Enemies attack only characters and allies. To hurt an enemy, use /hp.")
    if npc.ally and (not target.is_enemy or target.sheet.obstacle):
        raise Refusal(f"Allies attack only enemies, which {target.name} isn't. Pick an enemy.")
    if target.status in ("defeated", "fled"):
        raise Refusal(f"{target.name} is out of the fight. Pick another target.")
    harm.require_living(acting.taking_part(ctx, target))


def _objection(table: Table, enemy: Combatant, weapon: Weapon) -> str | None:
    in_turn = turns.has_turn(table, enemy) and turns.running(table)
    if in_turn and weapon.free and not enemy.held_by:
        return uses.free_is_spent(enemy, weapon.ability)
    if in_turn and enemy.attacks_left:
        return None
    return turns.spent(table, enemy, f"{enemy.name} has no attack left. Press Next.")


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
    """Make one attack with a weapon, on each of these targets."""
    uses.spend(ctx.table, enemy, weapon.ability)
    if not extra:
        enemy.attacks_made += not weapon.free
        ctx = on_turn_card(ctx, enemy)
    aimed = tuple(target.who for target in targets)
    ctx.emit(Threatened(enemy.who, aimed, extra, weapon.given_name, weapon.special))
    index = enemy.sheet.weapons.index(weapon)
    attack = IncomingAttack(id="", attacker=enemy.id, weapon=index, situation=situation)
    attack.weapon_name = weapon.name
    one_roll = weapon.ability is not None and weapon.ability.is_area
    aim(ctx, replace(attack, nonlethal=nonlethal), targets, one_roll=one_roll)


def on_turn_card(ctx: ActionContext, npc: Combatant) -> ActionContext:
    """Return the context for what an NPC does in its turn, and expire the card's buttons."""
    pc = ctx.table.leader(npc)
    if turn := ctx.table.prompt(Turn, pc) if pc else ctx.table.prompt(GmTurn):
        ctx.renew(turn)
        return ctx.on_card(turn)
    return ctx


def aim(
    ctx: ActionContext, attack: IncomingAttack, targets: list[Combatant], *, one_roll: bool
) -> None:
    """Have a copy of the attack wait on each character, and settle it for each NPC."""
    area = ctx.world.new_id() if one_roll else ""
    for target in (it for it in targets if not it.is_npc):
        aimed = replace(attack, id=ctx.world.new_id(), area=area)
        if incoming := ctx.table.prompt(DodgeChoice, target):
            incoming.attacks.append(aimed)
            # A press on the card as it was must not answer an attack that it didn't show.
            ctx.renew(incoming)
        else:
            ctx.ask(DodgeChoice(who=target.id, attacks=[aimed]))
    if npcs := [target for target in targets if target.is_npc]:
        defense.strike_npcs(ctx, replace(attack, area=area), npcs)
