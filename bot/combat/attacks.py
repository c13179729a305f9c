"""A character's action: attacking, and the counter that a bad attack draws."""

from msgspec.structs import replace

from bot.combat import cards, cast, enemies, hands, harm, odds, turns, volleys
from bot.combat.actions import Attack, CounterAttack, Pass, PickTraits
from bot.combat.events import Attacked, Backlash
from bot.combat.prompts import Counter, Question, Turn
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Table
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Situation
from bot.rulesets.sheet import Weapon


def attack(scene: Scene, action: Attack) -> None:
    attacker = _attacker(scene, action)
    if not attacker.standing:
        raise Refusal(f"{attacker.name} is down, and can't attack. See /combat status.")
    if attacker.is_enemy:
        return volleys.enemy_attack(scene, attacker, action)

    if not scene.is_gm:
        # Before any picker: nobody should choose a target only to hear it isn't their turn.
        scene.allow(turns.obstacle(scene.table, attacker))
    return _attack_each(scene, attacker, action)


def _attack_each(scene: Scene, pc: Combatant, action: Attack) -> None:
    """Nothing is refused once a die has fallen, or a refusal would take back a bad roll."""
    table = scene.table
    weapon = hands.draw(scene, pc, action.weapon)
    situation = cast.situation(pc, action, None)
    first, *others = _targets(scene, pc, weapon, action)
    began_as_extra = scene.allow(_obstacle(table, pc, weapon, first))
    if not began_as_extra:
        situation = cast.situation(pc, action, table.prompt(Turn, pc))
    _attack(scene, pc, weapon, first, situation, began_as_extra, action.nonlethal)
    for target in others:
        weapon = weapon if weapon not in pc.sheet.in_hand else pc.next_weapon
        extra = _obstacle(table, pc, weapon, target) is not None
        # The GM may go past the end of an action, but not past a prompt in the middle of one.
        goes_on = scene.gives_extras and (began_as_extra or not pc.attacks_left)
        if not pc.standing or (extra and not goes_on):
            break
        _attack(scene, pc, weapon, target, situation, extra, action.nonlethal)


def _attacker(scene: Scene, action: Attack) -> Combatant:
    """By default whoever has the turn. But a GM who aims at a character seldom means an ally."""
    table, fight = scene.table, scene.begun_fight()
    if action.actor or not scene.is_gm or isinstance(scene.prompt, Turn):
        return cast.actor(scene, action.actor)
    targets = cast.several(scene, action.target) if action.target else []
    if any(target.is_enemy for target in targets):
        return cast.actor(scene, "")
    standing = [enemy for enemy in table.enemies if enemy.standing]
    if fight.phase == "gm":
        ready = [foe for foe in table.foes if foe.attacks_left] or table.foes
        if ready:
            return cast.obvious(ready, "Who attacks?", "actor", "")
    allies = [table[who] for who in fight.turn if table[who] not in targets]
    if standing and (targets or fight.phase == "gm") and not any(c.behavior for c in allies):
        raise Unclear("Who attacks?", "actor", map(cast.choice, standing + allies))
    return cast.actor(scene, "")


def targets_on_offer(table: Table, pc: Combatant) -> list[Combatant]:
    allies = [ally for ally in table.party if ally.standing and ally is not pc]
    if pc.behavior == "fawn":
        return allies
    return table.foes + allies if pc.behavior == "fight" else table.foes


def aims(table: Table, pc: Combatant, weapon: Weapon, situation: Situation) -> list[Choice]:
    """The targets on offer, each with the chance to hit."""
    choices = []
    for target in targets_on_offer(table, pc):
        chance = odds.of_attack(table, pc, weapon, target, situation).success
        state = target.health if target.is_enemy else "ally"
        choices.append(Choice(target.id, target.name, f"{chance:.0%} to hit · {state}"))
    return choices


def _default_target(scene: Scene, pc: Combatant, weapon: Weapon, action: Attack) -> Combatant:
    on_offer = targets_on_offer(scene.table, pc)
    if not on_offer:
        raise Refusal(f"There is nobody for {pc.name} to attack. /pass spends the turn.")
    if pc.behavior == "fight" and not scene.prompt:
        scene.allow(_obstacle(scene.table, pc, weapon, on_offer[0]))
        return _at_random(scene, on_offer)
    # Turning on a friend is never the obvious thing.
    if len(on_offer) == 1 and pc.behavior != "fawn":
        return on_offer[0]
    situation = cast.situation(pc, action, scene.table.prompt(Turn, pc))
    choices = aims(scene.table, pc, weapon, situation)
    raise Unclear(f"Whom does {pc.name} attack?", "target", choices)


def _targets(scene: Scene, pc: Combatant, weapon: Weapon, action: Attack) -> list[Combatant]:
    if not action.target:
        return [_default_target(scene, pc, weapon, action)]
    targets = cast.several(scene, action.target, lambda c: c.standing and c is not pc)
    if len(targets) > max(pc.attacks_left, 1) and not scene.is_gm:
        raise Refusal(
            f"That is {len(targets)} targets, and {pc.name} has attacks for {pc.attacks_left}. "
            "Name fewer, or ask the GM to roll it."
        )
    for target in targets:
        if target is pc:
            raise Refusal(f"{pc.name} can't attack themselves. Pick another target, or use /hp.")
        if target.status == "defeated":
            raise Refusal(f"{target.name} is already defeated. Pick another target.")
        harm.require_living(cast.taking_part(scene, target))
    return targets


def _at_random(scene: Scene, among: list[Combatant]) -> Combatant:
    return among[scene.world.dice.roll(len(among)) - 1] if len(among) > 1 else among[0]


def _obstacle(table: Table, pc: Combatant, weapon: Weapon, target: Combatant) -> str | None:
    if obstacle := turns.obstacle(table, pc):
        return obstacle
    if pc.behavior == "fawn" and target.is_enemy:
        return f"{pc.name} is Fawning, and won't attack an enemy. Try /pass."
    if weapon in pc.sheet.in_hand and weapon != pc.next_weapon:
        return f"{pc.name}'s hands take turns. Attack with the {pc.next_weapon.name} now."
    return None


def _attack(
    scene: Scene,
    pc: Combatant,
    weapon: Weapon,
    target: Combatant,
    situation: Situation,
    extra: bool,
    nonlethal: bool,
) -> None:
    if not extra and (turn := scene.table.prompt(Turn, pc)):
        _spend_attack(scene, pc, turn)
    if target.hidden:
        enemies.reveal(scene, [target])
    _roll(scene, pc, weapon, target, situation, extra=extra, nonlethal=nonlethal)


def _spend_attack(scene: Scene, pc: Combatant, turn: Turn) -> None:
    pc.attacks_made += 1
    # Once spent it stays spent, whatever they take in hand next.
    pc.acted = not pc.attacks_left
    scene.renew(turn)
    scene.card = cards.of(turn, scene.table)


def _roll(
    scene: Scene,
    pc: Combatant,
    weapon: Weapon,
    target: Combatant,
    situation: Situation,
    *,
    counter: bool = False,
    extra: bool = False,
    nonlethal: bool = False,
) -> None:
    table = scene.table
    situation = replace(situation, range=target.range)
    roll = table.rules.attack(pc, weapon, target, situation, table.settings, scene.dice)
    reaches = target.range != "far" or any(w.ranged for w in target.sheet.weapons)
    if roll.backlash and not (target.is_enemy and reaches):
        # Kept off the record too: it is a number from the enemy's stat line.
        roll = replace(roll, backlash=0)
    event = Attacked(pc.who, target.who, roll, weapon.name, counter, extra, nonlethal)
    scene.emit(event, user=pc.owner)
    pc.dealt += roll.damage
    harm.land(scene, target, roll.damage, nonlethal)
    if roll.backlash:
        scene.emit(Backlash(target.who, pc.who, roll.backlash))
        harm.land(scene, pc, roll.backlash)


def counter_attack(scene: Scene, action: CounterAttack) -> None:
    prompt = scene.answering(Counter)
    cast.character(scene, "")
    settle_counter(scene, prompt, strike=True)


def settle_counter(scene: Scene, prompt: Counter, *, strike: bool) -> None:
    pc, enemy = scene.table[prompt.who], scene.table[prompt.enemy]
    weapon = volleys.counter_weapon(pc, enemy)
    scene.close(prompt)
    if strike and weapon:
        _roll(scene, pc, weapon, enemy, Situation(prompt.traits), counter=True)
    else:
        scene.note("counter passed", pc)


def pass_(scene: Scene, action: Pass) -> None:
    """Let a counter go, or spend the turn on something else."""
    scene.begun_fight()
    pc = cast.character(scene, action.actor)
    counter = scene.table.question(pc)
    if isinstance(counter, Counter) and not isinstance(scene.prompt, Turn):
        scene.card = cards.of(counter, scene.table)
        return settle_counter(scene, counter, strike=False)
    obstacle = turns.obstacle(scene.table, pc)
    if obstacle is None and must_attack(scene.table, pc) and not scene.is_gm:
        obstacle = f"{pc.name} is lashing out (Fight), and has to attack. Use /attack."
    if scene.allow(obstacle):
        return scene.note("passes", pc, extra=True)
    return _pass_turn(scene, pc)


def must_attack(table: Table, pc: Combatant) -> bool:
    return pc.behavior == "fight" and pc.untouched and bool(targets_on_offer(table, pc))


def _pass_turn(scene: Scene, pc: Combatant) -> None:
    pc.acted = True
    scene.drop(Turn, pc)
    scene.card = cards.turn(scene.table, pc.id)
    scene.note("passes", pc)


def default_turn(scene: Scene, turn: Turn) -> None:
    """Pass; or under Fight, lash out at random."""
    pc = scene.table[turn.who]
    if not must_attack(scene.table, pc):
        return _pass_turn(scene, pc)
    target = _at_random(scene, targets_on_offer(scene.table, pc))
    _spend_attack(scene, pc, turn)
    pc.acted = True
    scene.close(turn)
    return _roll(scene, pc, pc.sheet.weapons[0], target, Situation(turn.traits))


def pick_traits(scene: Scene, action: PickTraits) -> None:
    question, pc = scene.answering(Question), cast.character(scene, "")
    if action.choose and not action.traits:
        raise Unclear("Which trait applies?", "traits", cast.on_offer(cast.situational(pc)))
    kept = question.traits if action.choose else ()
    question.traits = tuple(dict.fromkeys(kept + cast.traits(pc, action.traits)))
    scene.note("readies", pc, ", ".join(trait.name for trait in question.traits) or "no trait")
