"""A character attacks, counters or passes."""

from functools import partial

from msgspec.structs import replace

from bot.combat import acting, card_keys, lookup, odds, sheet_lookup
from bot.combat.actions import Attack, CounterAttack, Pass
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Attacked, Backlash
from bot.combat.prompts import Counter, Turn
from bot.combat.rules import (
    conditions,
    defense,
    effects,
    enemy_attacks,
    harm,
    hiding,
    narration,
    rolling,
    triggers,
    turns,
    uses,
    wielding,
)
from bot.combat.table import Table
from bot.combat.types import Allegiance
from bot.dice import SameDice
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Roll, Situation
from bot.rulesets.sheet import Ability, Weapon


def attack(ctx: ActionContext, action: Attack) -> None:
    attacker = _attacker(ctx, action)
    _require_able(attacker)
    if attacker.is_npc:
        return enemy_attacks.enemy_attack(ctx, attacker, action)

    named = (
        sheet_lookup.weapon(ctx, attacker, action.weapon) if action.weapon else attacker.next_weapon
    )
    if not (ctx.is_gm or named.free):
        # Before any picker: nobody should choose a target only to hear it isn't their turn.
        ctx.allow(turns.objection(ctx.table, attacker))
    return _attack_each(ctx, attacker, action)


def _require_able(attacker: Combatant) -> None:
    if attacker.status == "surrendered":
        raise Refusal(f"{attacker.name} has surrendered, and can't attack. See /combat status.")
    if attacker.status == "fled":
        raise Refusal(f"{attacker.name} has fled, and can't attack. See /combat status.")
    if not attacker.standing:
        raise Refusal(f"{attacker.name} is down, and can't attack. See /combat status.")


def _attack_each(ctx: ActionContext, pc: Combatant, action: Attack) -> None:
    """Attack each target in turn. Nothing is refused after a die, as that would undo a bad roll."""
    table = ctx.table
    # Checked now, as a target may be rolled for before the line is told.
    narration.cleaned(action.say)
    weapon = wielding.draw(ctx, pc, action.weapon)
    uses.require(pc, weapon.ability)
    situation = sheet_lookup.situation(pc, action, None)
    if weapon.ability and weapon.ability.is_area:
        first, others = _area(ctx, pc, weapon.ability, action.target), list[Combatant]()
    else:
        target, *others = _targets(ctx, pc, weapon, action)
        first = [target]
    began_as_extra = ctx.allow(_objection(table, pc, weapon, first[-1]))
    if not began_as_extra:
        situation = sheet_lookup.situation(pc, action, table.prompt(Turn, pc))
        ctx = ctx.on_card(card_keys.turn(table, pc.id))
    narration.tell(ctx, pc, action.say)
    _attack(ctx, pc, weapon, first, situation, began_as_extra, action.nonlethal)
    for target in others:
        weapon = weapon if weapon not in pc.sheet.in_hand else pc.next_weapon
        extra = _objection(table, pc, weapon, target) is not None
        # The GM may go past the end of an action, but not past a prompt in the middle of one.
        goes_on = ctx.gives_extras and (began_as_extra or not pc.attacks_left)
        if not pc.standing or (extra and not goes_on) or uses.unavailable(pc, weapon.ability):
            break
        _attack(ctx, pc, weapon, [target], situation, extra, action.nonlethal)


def _area(ctx: ActionContext, pc: Combatant, ability: Ability, text: str) -> list[Combatant]:
    """Return all that an area attack reaches. Aiming at any of them aims at them all."""
    if not (targets := _reached(ctx.table, pc, ability)):
        raise Refusal(effects.reaches_nobody(ctx.table, ability))
    for named in lookup.several(ctx, text, side=pc.other_side) if text else ():
        if named not in targets:
            raise Refusal(f"{ability.name} doesn't reach {named.name}. Leave the target out.")
    return targets


def _reached(table: Table, pc: Combatant, ability: Ability) -> list[Combatant]:
    """Return those whom an area attack reaches, or nobody if no enemy is among them."""
    targets = [other for other in effects.area(table, pc, ability) if other is not pc]
    return targets if any(target.is_enemy for target in targets) else []


def _attacker(ctx: ActionContext, action: Attack) -> Combatant:
    """Return who attacks: by default whoever has the turn.

    A GM who aims at a character seldom means an ally to attack, and so is asked.
    """
    table, fight = ctx.table, ctx.begun_fight()
    if action.by_summons:
        ready = enemy_attacks.attackers(table, acting.character(ctx, ""))
        if action.actor:
            return lookup.one(action.actor, ready, "actor", "summons that can attack")
        return lookup.obvious(ready, "Which one attacks?", "actor", "No summons can attack now.")
    if action.actor or not ctx.is_gm or isinstance(ctx.prompt, Turn):
        return acting.actor(ctx, action.actor, require=_require_able)
    # In the GM's turn, either side may be attacking.
    side: Allegiance | None = None if fight.phase == "gm" else "enemies"
    require = partial(_require_target, ctx, None)
    targets = (
        lookup.several(ctx, action.target, side=side, require=require) if action.target else []
    )
    to_act = table.yet_to_act() if fight.phase == "gm" else []
    if any(target.is_enemy for target in targets):
        if ready := [npc for npc in to_act if npc.ally]:
            return lookup.obvious(ready, "Who attacks?", "actor", "")
        return acting.actor(ctx, "")
    standing = [e for e in table.enemies if e.standing and not e.sheet.obstacle]
    if fight.phase == "gm":
        ready = [npc for npc in to_act if npc.is_enemy or not targets] or table.foes
        if ready:
            return lookup.obvious(ready, "Who attacks?", "actor", "")
    allies = [table[who] for who in fight.turn if table[who] not in targets]
    if standing and (targets or fight.phase == "gm") and not any(c.behavior for c in allies):
        raise Unclear("Who attacks?", "actor", map(lookup.choice, standing + allies))
    return acting.actor(ctx, "")


def targets_on_offer(table: Table, pc: Combatant) -> list[Combatant]:
    allies = [ally for ally in table.side_of(pc) if ally is not pc]
    if pc.behavior == "fawn":
        return allies
    return table.foes + allies if pc.behavior == "fight" else table.foes


def targets_allowed(table: Table, pc: Combatant, weapon: Weapon) -> list[Combatant]:
    """Return the targets on offer on whom an attack with this weapon would not be refused."""
    targets = targets_on_offer(table, pc)
    if weapon.ability and weapon.ability.is_area:
        reached = _reached(table, pc, weapon.ability)
        targets = [target for target in targets if target in reached]
        aimed = reached[-1:]
    else:
        aimed = targets[:1]
    if uses.unavailable(pc, weapon.ability) or any(_objection(table, pc, weapon, t) for t in aimed):
        return []
    return targets


def likely_target(pc: Combatant, among: list[Combatant]) -> Combatant | None:
    """Return the enemy whom they last attacked, or else the one who looks most hurt."""
    foes = [target for target in among if target.is_enemy and not target.sheet.obstacle]
    return max(foes, key=lambda foe: (foe.id == pc.last_target, foe.hurt), default=None)


def aims(table: Table, pc: Combatant, weapon: Weapon, situation: Situation) -> list[Choice]:
    """Return a choice for each target on offer, with the chance to hit."""
    choices = []
    for target in targets_on_offer(table, pc):
        chance = odds.of_attack(table, pc, weapon, target, situation).success
        choices.append(aim(target, weapon, chance))
    return choices


def aim(target: Combatant, weapon: Weapon, chance: float | None = None) -> Choice:
    """Return the choice of one target, with the chance to hit if that is given."""
    facts = [] if chance is None else [f"{chance:.0%} to hit"]
    facts.append(target.health if target.is_enemy else "ally")
    if weapon.ability and weapon.ability.is_area:
        facts.append("reaches all")
    return Choice(target.id, target.name, " · ".join(facts))


def _default_target(ctx: ActionContext, pc: Combatant, weapon: Weapon, action: Attack) -> Combatant:
    offered = targets_on_offer(ctx.table, pc)
    if not offered:
        raise Refusal(f"There is nobody for {pc.name} to attack. /pass spends the turn.")
    if action.likely and (likely := likely_target(pc, offered)):
        return likely
    if pc.behavior == "fight" and not ctx.prompt:
        ctx.allow(_objection(ctx.table, pc, weapon, offered[0]))
        return _at_random(ctx, offered)
    # Turning on a friend is never the obvious thing.
    if len(offered) == 1 and pc.behavior != "fawn":
        return offered[0]
    situation = sheet_lookup.situation(pc, action, ctx.table.prompt(Turn, pc))
    choices = aims(ctx.table, pc, weapon, situation)
    raise Unclear(f"Whom does {pc.name} attack?", "target", choices)


def _targets(ctx: ActionContext, pc: Combatant, weapon: Weapon, action: Attack) -> list[Combatant]:
    if not action.target:
        return [_default_target(ctx, pc, weapon, action)]
    side = pc.side if pc.behavior == "fawn" else pc.other_side
    require = partial(_require_target, ctx, pc)
    targets = lookup.several(
        ctx, action.target, lambda c: c.standing and c is not pc, side, require
    )
    if len(targets) > max(pc.attacks_left, 1) and not ctx.is_gm:
        if lookup.is_group(ctx, action.target):
            situation = sheet_lookup.situation(pc, action, ctx.table.prompt(Turn, pc))
            aimed = {it.value: it for it in aims(ctx.table, pc, weapon, situation)}
            choices = (aimed.get(target.id) or lookup.choice(target) for target in targets)
            raise Unclear(f"Whom does {pc.name} attack?", "target", choices)
        raise Refusal(
            f"That is {len(targets)} targets, and {pc.name} has attacks for {pc.attacks_left}. "
            "Name fewer, or ask the GM to roll it."
        )
    for target in targets:
        require(target)
    return targets


def _require_target(ctx: ActionContext, pc: Combatant | None, target: Combatant) -> None:
    if pc and target is pc:
        raise Refusal(f"{pc.name} can't attack themselves. Pick another target, or use /hp.")
    if target.status == "fled":
        raise Refusal(f"{target.name} has fled. Pick another target.")
    if target.status == "defeated":
        raise Refusal(f"{target.name} is already defeated. Pick another target.")
    harm.require_living(acting.taking_part(ctx, target))


def _at_random(ctx: ActionContext, among: list[Combatant]) -> Combatant:
    return among[ctx.world.dice.roll(len(among)) - 1] if len(among) > 1 else among[0]


def _objection(table: Table, pc: Combatant, weapon: Weapon, target: Combatant) -> str | None:
    # A free one needs no turn of their own.
    any_time = weapon.free and turns.running(table) and pc.composed
    if not any_time and (objection := turns.objection(table, pc)):
        return objection
    if pc.behavior == "fawn" and target.is_enemy:
        return f"{pc.name} is Fawning, and won't attack an enemy. Try /pass."
    if weapon in pc.sheet.in_hand and weapon != pc.next_weapon:
        return f"{pc.name}'s hands take turns. Attack with the {pc.next_weapon.name} now."
    return uses.free_is_spent(pc, weapon.ability)


def _attack(
    ctx: ActionContext,
    pc: Combatant,
    weapon: Weapon,
    targets: list[Combatant],
    situation: Situation,
    extra: bool,
    nonlethal: bool,
) -> None:
    uses.spend(ctx.table, pc, weapon.ability)
    if not extra and (turn := ctx.table.prompt(Turn, pc)):
        if weapon.free:
            ctx.renew(turn)
        else:
            _spend_attack(ctx, pc, turn)
    if hidden := [target for target in targets if target.hidden]:
        hiding.reveal(ctx, hidden)
    pc.last_target = targets[0].id
    _roll(ctx, pc, weapon, targets, situation, extra=extra, nonlethal=nonlethal)


def _spend_attack(ctx: ActionContext, pc: Combatant, turn: Turn) -> None:
    pc.attacks_made += 1
    # Once spent it stays spent, whatever they take in hand next.
    pc.acted = not pc.attacks_left
    ctx.renew(turn)


def _roll(
    ctx: ActionContext,
    pc: Combatant,
    weapon: Weapon,
    targets: list[Combatant],
    situation: Situation,
    *,
    counter: bool = False,
    extra: bool = False,
    nonlethal: bool = False,
) -> None:
    """Roll one attack and compare it with each target. At most one of them counters."""
    table, dice = ctx.table, SameDice(ctx.dice)
    rolls: list[Roll] = []
    for target in targets:
        at_range = replace(situation, range=target.range)
        roll = table.rules.attack(pc, weapon, target, at_range, table.settings, dice.again())
        if roll.backlash and (any(r.backlash for r in rolls) or not _can_counter(target)):
            # Kept off the record too: it is a number from the enemy's stat line.
            roll = replace(roll, backlash=0)
        rolls.append(roll)
    conditions.spend_on_roll(pc, "attack")
    for target, roll in zip(targets, rolling.told_once(rolls), strict=True):
        event = Attacked(pc.who, target.who, roll, weapon.name, counter, extra, nonlethal)
        ctx.emit(event, user=pc.player)
        pc.dealt += roll.damage
        conditions.spend_on_roll(target, "defense")
        if harm.land(ctx, target, roll.damage, nonlethal, pc.id) and not counter:
            effects.on_hurt(ctx, pc, weapon.ability, target)
    triggers.set_off(ctx, pc, rolls[0], weapon)
    for target, roll in zip(targets, rolls, strict=True):
        if roll.backlash:
            ctx.emit(Backlash(target.who, pc.who, roll.backlash))
            harm.land(ctx, pc, roll.backlash, dealer=target.id)
    if backfire := rolls[0].backfire:
        for caught in effects.area(table, pc, backfire):
            effects.apply(ctx, pc, backfire, caught)


def _can_counter(target: Combatant) -> bool:
    reaches = target.range != "far" or any(w.ranged for w in target.sheet.everyday_weapons)
    fighting = target.standing and not (target.held_by or target.sheet.obstacle)
    return target.is_enemy and fighting and reaches


def counter_attack(ctx: ActionContext, action: CounterAttack) -> None:
    settle_counter(ctx, ctx.answering(Counter), strike=True)


def settle_counter(ctx: ActionContext, prompt: Counter, *, strike: bool) -> None:
    pc, enemy = ctx.table[prompt.who], ctx.table[prompt.enemy]
    weapon = defense.counter_weapon(pc, enemy)
    ctx.close(prompt)
    if strike and weapon:
        _roll(ctx, pc, weapon, [enemy], Situation(prompt.traits), counter=True)
    else:
        ctx.note("counter passed", pc)


def pass_(ctx: ActionContext, action: Pass) -> None:
    """Let a counter go, or spend the turn on something else."""
    ctx.begun_fight()
    if (pc := acting.actor(ctx, action.actor)).ally:
        return _hold_back(ctx, pc, action)
    pc = acting.character(ctx, pc.id)
    counter = ctx.table.question(pc)
    if isinstance(counter, Counter) and not isinstance(ctx.prompt, Turn):
        narration.tell(ctx.on_card(counter), pc, action.say)
        return settle_counter(ctx.on_card(counter), counter, strike=False)
    objection = turns.objection(ctx.table, pc)
    if objection is None and must_attack(ctx.table, pc) and not ctx.is_gm:
        objection = f"{pc.name} is lashing out (Fight), and has to attack. Use /attack."
    extra = ctx.allow(objection)
    narration.tell(ctx if extra else ctx.on_card(card_keys.turn(ctx.table, pc.id)), pc, action.say)
    return ctx.note("passes", pc, extra=True) if extra else _pass_turn(ctx, pc)


def _hold_back(ctx: ActionContext, ally: Combatant, action: Pass) -> None:
    """Spend an ally's action on nothing, so that it doesn't attack by itself."""
    table = ctx.table
    if not (turns.has_turn(table, ally) and ally in table.yet_to_act(table.leader(ally))):
        raise Refusal(turns.spent(table, ally, f"{ally.name} has no action to pass just now."))
    ctx, ally.acted = enemy_attacks.on_turn_card(ctx, ally), True
    narration.tell(ctx, ally, action.say)
    ctx.note("passes", ally)


def must_attack(table: Table, pc: Combatant) -> bool:
    return pc.behavior == "fight" and pc.untouched and bool(targets_on_offer(table, pc))


def _pass_turn(ctx: ActionContext, pc: Combatant) -> None:
    pc.acted = True
    ctx.drop(Turn, pc)
    ctx.on_card(card_keys.turn(ctx.table, pc.id)).note("passes", pc)


def default_turn(ctx: ActionContext, turn: Turn) -> None:
    """Pass the turn, or under the Fight behavior, attack someone at random."""
    pc = ctx.table[turn.who]
    if not must_attack(ctx.table, pc):
        return _pass_turn(ctx, pc)
    target = _at_random(ctx, targets_on_offer(ctx.table, pc))
    _spend_attack(ctx, pc, turn)
    pc.acted = True
    ctx.close(turn)
    return _roll(ctx, pc, defense.at_hand(pc)[0], [target], Situation(turn.traits))
