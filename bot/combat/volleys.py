"""The enemies' attacks, which wait for their target's answer, and the dodges that meet them."""

from msgspec.structs import replace

from bot import names
from bot.combat import cards, cast, enemies, harm, turns
from bot.combat.actions import AllAttack, Attack, Dodge, DontDodge, FullDefense
from bot.combat.events import Attacked, Dodged, Noted, Threatened
from bot.combat.prompts import Counter, GmTurn, Incoming, Turn, Volley
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Table
from bot.combat.terms import Who
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Grade, Situation, Threat
from bot.rulesets.sheet import Weapon


def enemy_attack(scene: Scene, enemy: Combatant, action: Attack) -> None:
    if action.choose and not action.weapon and len(enemy.sheet.weapons) > 1:
        question = f"What does {enemy.name} attack with?"
        raise Unclear(question, "weapon", cast.on_offer(enemy.sheet.weapons))
    if action.target:
        targets = cast.several(scene, action.target)
    else:
        targets = [pc for pc in scene.table.party if pc.standing]
        if len(targets) > 1:
            choices = [*map(cast.choice, targets), Choice("party", "The whole party", "one attack")]
            raise Unclear(f"Whom does {enemy.name} attack?", "target", choices)
        if not targets:
            raise Refusal("No character is standing. To hit the fallen, name them as the target.")
    for target in targets:
        if target.is_enemy:
            raise Refusal("Enemies attack only characters. To hurt an enemy, use /hp.")
        harm.require_living(cast.taking_part(scene, target))

    in_turn = scene.fight().phase == "gm" and turns.running(scene.table) and enemy.attacks_left
    extra = scene.allow(None if in_turn else f"{enemy.name} has no attack left. Press Next.")
    if enemy.hidden:
        enemies.reveal(scene, [enemy])
    weapon = cast.weapon(scene, enemy, action.weapon) if action.weapon else default_weapon(enemy)
    scene.veiled |= bool(action.weapon or action.traits)
    incoming = Incoming(
        id="",
        attacker=enemy.id,
        weapon=enemy.sheet.weapons.index(weapon),
        nonlethal=action.nonlethal,
        situation=cast.situation(enemy, action, None),
    )
    _threaten(scene, enemy, targets, incoming, extra)


def all_attack(scene: Scene, action: AllAttack) -> None:
    """Every attack that the enemies in sight have left, dealt round the party."""
    scene.answering(GmTurn)
    targets = [pc for pc in scene.table.party if pc.standing and not pc.auto.away]
    attackers = [foe for foe in scene.table.foes for _ in range(foe.attacks_left)]
    if not attackers:
        raise Refusal("No enemy in sight has an attack left. Press Next.")
    if not targets:
        raise Refusal("Everyone standing is away. Pick an attacker and a target, or press Next.")
    # Starting one seat further each round, so that the first seat doesn't always get the odd one.
    for seat, enemy in enumerate(attackers, start=scene.fight().round - 1):
        weapon = enemy.sheet.weapons.index(default_weapon(enemy))
        incoming = Incoming(id="", attacker=enemy.id, weapon=weapon)
        _threaten(scene, enemy, [targets[seat % len(targets)]], incoming)
    lurking = [enemy for enemy in scene.table.enemies if enemy.hidden and enemy.standing]
    if lurking:
        scene.whispers.append(Noted("still hidden", Who(names.listed(lurking))))


def default_weapon(enemy: Combatant) -> Weapon:
    ranged = [weapon for weapon in enemy.sheet.weapons if weapon.ranged]
    if enemy.range == "far" and ranged:
        return ranged[0]
    return enemy.next_weapon


def _threaten(
    scene: Scene, enemy: Combatant, targets: list[Combatant], attack: Incoming, extra: bool = False
) -> None:
    if not extra:
        enemy.attacks_made += 1
        if panel := scene.table.prompt(GmTurn):
            scene.renew(panel)
            scene.card = cards.of(panel, scene.table)
    scene.emit(Threatened(enemy.who, tuple(target.who for target in targets), extra))
    for target in targets:
        incoming = replace(attack, id=scene.world.mint())
        if volley := scene.table.prompt(Volley, target):
            volley.attacks.append(incoming)
        else:
            scene.ask(Volley(who=target.id, attacks=[incoming]))


def as_thrown(table: Table, attack: Incoming) -> tuple[Combatant, Weapon, Situation]:
    enemy = table[attack.attacker]
    # An edit may have taken the weapon away since.
    weapon = enemy.sheet.weapons[min(attack.weapon, len(enemy.sheet.weapons) - 1)]
    return enemy, weapon, attack.situation


def threat(table: Table, attack: Incoming) -> Threat:
    return table.rules.threat(*as_thrown(table, attack))


def by_danger(table: Table, volley: Volley) -> list[Incoming]:
    """The unanswered attacks, the most dangerous first."""

    def danger(attack: Incoming) -> int:
        faced = threat(table, attack)
        return faced.damage + (faced.difficulty or 0)

    return sorted((a for a in volley.attacks if not a.answer), key=danger, reverse=True)


def dodge(scene: Scene, action: Dodge) -> None:
    scene.begun_fight()
    pc = cast.character(scene, action.actor, lambda c: bool(scene.table.prompt(Volley, c)))
    volley = _open_volley(scene, pc)
    if action.choose and not action.attacker:
        waiting = by_danger(scene.table, volley)
        choices = (Choice(attack.id, scene.table[attack.attacker].name) for attack in waiting)
        raise Unclear("Dodge which attack?", "attacker", choices)
    attack = _pick(scene, volley, action.attacker)
    spent = f"{pc.name} has used this round's free dodge. Choose Full Defense, or Don't dodge."
    extra = scene.allow(None if scene.table.has_free_dodge(pc) else spent)
    scene.renew(volley)
    _dodge(scene, volley, attack, cast.situation(pc, action, volley), extra)


def _open_volley(scene: Scene, pc: Combatant) -> Volley:
    volley = scene.table.prompt(Volley, pc)
    if volley is None:
        raise Refusal(f"No attack is waiting on {pc.name}. You will be pinged when one is.")
    if scene.table.question(pc) is not volley:
        raise Refusal(f"{pc.name} has another prompt to answer first. /combat status shows it.")
    scene.card = cards.of(volley, scene.table)
    return volley


def _pick(scene: Scene, volley: Volley, text: str) -> Incoming:
    attacks = by_danger(scene.table, volley)
    for attack in attacks:
        if text in ("", attack.id):
            return attack
    attackers = list({a.attacker: scene.table[a.attacker] for a in attacks}.values())
    attacker = cast.one(text, attackers, "attacker", "attacker of yours")
    return next(attack for attack in attacks if attack.attacker == attacker.id)


def dont_dodge(scene: Scene, action: DontDodge) -> None:
    scene.answering(Volley)
    answer_all(scene, _open_volley(scene, cast.character(scene, "")), dodging=False)


def full_defense(scene: Scene, action: FullDefense) -> None:
    table, turn = scene.table, scene.begun_fight().turn
    pc = cast.character(
        scene, action.actor, lambda c: c.id in turn or bool(table.prompt(Volley, c))
    )
    volley = table.prompt(Volley, pc)
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't defend. Heal them first.")
    if pc.full_defense and not volley:
        raise Refusal(f"{pc.name} is already in Full Defense. Wait for the next attack.")
    if pc.full_defense:
        _open_volley(scene, pc)
    else:
        obstacle = None
        if not pc.composed:
            obstacle = f"{pc.name} is too shaken for Full Defense. Wait until that passes."
        elif not pc.untouched:
            obstacle = f"Full Defense costs a whole action, and {pc.name} has used theirs. Wait."
        extra = scene.allow(obstacle)
        pc.full_defense, pc.acted = True, pc.acted or not extra
        if asked := volley or table.prompt(Turn, pc):
            scene.card = cards.of(asked, table)
        scene.note("defends", pc, extra=extra)
    if volley:
        answer_all(scene, volley, dodging=True)


def answer_all(scene: Scene, volley: Volley, *, dodging: bool) -> None:
    """Dodging, they dodge all they can for free, the most dangerous first, and take the rest."""
    if dodging:
        answered = [attack for attack in volley.attacks if attack.answer]
        volley.attacks = answered + by_danger(scene.table, volley)
    for attack in volley.attacks:
        attack.answer = attack.answer or ("dodge" if dodging else "take")
    scene.renew(volley)


def settle_next(scene: Scene, volley: Volley) -> bool:
    """Settle one attack if it needs no answer, or has one. Return whether there was one."""
    table, pc, attack = scene.table, scene.table[volley.who], volley.attacks[0]
    free = table.has_free_dodge(pc)
    if attack.answer is None and (free or table.can_defend(pc)):
        return False
    if attack.answer == "dodge" and free:
        _dodge(scene, volley, attack, Situation(volley.traits))
        return True
    enemy, weapon, situation = as_thrown(table, attack)
    roll = table.rules.strike(enemy, weapon, pc, situation, table.settings, scene.dice)
    _remove(scene, volley, attack)
    scene.emit(Attacked(enemy.who, pc.who, replace(roll, backlash=0), nonlethal=attack.nonlethal))
    harm.land(scene, pc, roll.damage, attack.nonlethal)
    return True


def dodging(pc: Combatant, situation: Situation) -> Situation:
    return replace(situation, full_defense=pc.full_defense)


def _dodge(
    scene: Scene, volley: Volley, attack: Incoming, situation: Situation, extra: bool = False
) -> None:
    table, pc = scene.table, scene.table[volley.who]
    roll = table.rules.dodge(
        pc, threat(table, attack), dodging(pc, situation), table.settings, scene.dice
    )
    enemy = table[attack.attacker]
    pc.dodged = pc.dodged or not pc.full_defense
    _remove(scene, volley, attack)
    scene.emit(Dodged(pc.who, enemy.who, roll, extra), user=pc.owner)
    harm.land(scene, pc, roll.damage, attack.nonlethal)
    if roll.grade is Grade.CRITICAL_SUCCESS and counter_weapon(pc, enemy):
        scene.ask(Counter(who=pc.id, enemy=enemy.id))


def _remove(scene: Scene, volley: Volley, attack: Incoming) -> None:
    volley.attacks.remove(attack)
    if not volley.attacks:
        scene.close(volley)


def counter_weapon(pc: Combatant, enemy: Combatant) -> Weapon | None:
    """What this character could counter with. Only a ranged weapon reaches a far enemy."""
    if pc.behavior not in (None, "fight"):
        return None
    return next((w for w in pc.sheet.in_hand if w.ranged or enemy.range != "far"), None)


def lapse(scene: Scene) -> None:
    """Drop the attacks by, and counters on, enemies that are defeated, hidden or gone."""
    prompts = [p for p in scene.table.prompts if isinstance(p, Volley | Counter)]
    if not prompts:
        return
    foes = {foe.id for foe in scene.table.foes}
    for prompt in prompts:
        if isinstance(prompt, Volley):
            prompt.attacks = [attack for attack in prompt.attacks if attack.attacker in foes]
        if not (prompt.attacks if isinstance(prompt, Volley) else prompt.enemy in foes):
            scene.close(prompt)
