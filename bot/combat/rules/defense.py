"""The enemies' attacks, which wait for their target's answer, and the dodges that meet them."""

from msgspec.structs import replace

from bot import names
from bot.combat import lookup
from bot.combat.actions import AllAttack, Attack, Dodge, DontDodge, FullDefense
from bot.combat.context import ActionContext
from bot.combat.events import Attacked, Dodged, Noted, Threatened
from bot.combat.prompts import Counter, DodgeChoice, GmTurn, IncomingAttack, Turn
from bot.combat.rules import harm, hiding, turns
from bot.combat.table import Combatant, Table
from bot.combat.types import Who
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.protocol import Grade, Situation, Threat
from bot.rulesets.sheet import Weapon


def enemy_attack(ctx: ActionContext, enemy: Combatant, action: Attack) -> None:
    if action.choose and not action.weapon and len(enemy.sheet.weapons) > 1:
        question = f"What does {enemy.name} attack with?"
        raise Unclear(question, "weapon", lookup.choices(enemy.sheet.weapons))
    if action.target:
        targets = lookup.several(ctx, action.target)
    else:
        targets = [pc for pc in ctx.table.party if pc.standing]
        if len(targets) > 1:
            choices = [
                *map(lookup.choice, targets),
                Choice("party", "The whole party", "one attack"),
            ]
            raise Unclear(f"Whom does {enemy.name} attack?", "target", choices)
        if not targets:
            raise Refusal("No character is standing. To hit the fallen, name them as the target.")
    for target in targets:
        if target.is_enemy:
            raise Refusal("Enemies attack only characters. To hurt an enemy, use /hp.")
        harm.require_living(lookup.taking_part(ctx, target))

    in_turn = ctx.fight().phase == "gm" and turns.running(ctx.table) and enemy.attacks_left
    extra = ctx.allow(None if in_turn else f"{enemy.name} has no attack left. Press Next.")
    if enemy.hidden:
        hiding.reveal(ctx, [enemy])
    weapon = lookup.weapon(ctx, enemy, action.weapon) if action.weapon else default_weapon(enemy)
    if action.weapon or action.traits:
        ctx.reply_privately()
    incoming = IncomingAttack(
        id="",
        attacker=enemy.id,
        weapon=enemy.sheet.weapons.index(weapon),
        nonlethal=action.nonlethal,
        situation=lookup.situation(enemy, action, None),
    )
    _threaten(ctx, enemy, targets, incoming, extra)


def all_attack(ctx: ActionContext, action: AllAttack) -> None:
    """Every attack that the enemies in sight have left, spread over the party."""
    ctx.answering(GmTurn)
    targets = [pc for pc in ctx.table.party if pc.standing and not pc.auto.away]
    attackers = [foe for foe in ctx.table.foes for _ in range(foe.attacks_left)]
    if not attackers:
        raise Refusal("No enemy in sight has an attack left. Press Next.")
    if not targets:
        raise Refusal("Everyone standing is away. Pick an attacker and a target, or press Next.")
    # Starting one seat further each round, so that the first seat doesn't always get the odd one.
    for seat, enemy in enumerate(attackers, start=ctx.fight().round - 1):
        weapon = enemy.sheet.weapons.index(default_weapon(enemy))
        incoming = IncomingAttack(id="", attacker=enemy.id, weapon=weapon)
        _threaten(ctx, enemy, [targets[seat % len(targets)]], incoming)
    hidden = [enemy for enemy in ctx.table.enemies if enemy.hidden and enemy.standing]
    if hidden:
        ctx.tell_caller(Noted("still hidden", Who(names.listed(hidden))))


def default_weapon(enemy: Combatant) -> Weapon:
    ranged = [weapon for weapon in enemy.sheet.weapons if weapon.ranged]
    if enemy.range == "far" and ranged:
        return ranged[0]
    return enemy.next_weapon


def _threaten(
    ctx: ActionContext,
    enemy: Combatant,
    targets: list[Combatant],
    attack: IncomingAttack,
    extra: bool = False,
) -> None:
    if not extra:
        enemy.attacks_made += 1
        if gm_turn := ctx.table.prompt(GmTurn):
            ctx.renew(gm_turn)
            ctx = ctx.on_card(gm_turn)
    ctx.emit(Threatened(enemy.who, tuple(target.who for target in targets), extra))
    for target in targets:
        aimed = replace(attack, id=ctx.world.new_id())
        if incoming := ctx.table.prompt(DodgeChoice, target):
            incoming.attacks.append(aimed)
        else:
            ctx.ask(DodgeChoice(who=target.id, attacks=[aimed]))


def attack_details(table: Table, attack: IncomingAttack) -> tuple[Combatant, Weapon, Situation]:
    enemy = table[attack.attacker]
    # An edit may have taken the weapon away since.
    weapon = enemy.sheet.weapons[min(attack.weapon, len(enemy.sheet.weapons) - 1)]
    return enemy, weapon, attack.situation


def threat(table: Table, attack: IncomingAttack) -> Threat:
    return table.rules.threat(*attack_details(table, attack))


def by_danger(table: Table, incoming: DodgeChoice) -> list[IncomingAttack]:
    """The unanswered attacks, the most dangerous first."""

    def danger(attack: IncomingAttack) -> int:
        faced = threat(table, attack)
        return faced.damage + (faced.difficulty or 0)

    return sorted((a for a in incoming.attacks if not a.answer), key=danger, reverse=True)


def dodge(ctx: ActionContext, action: Dodge) -> None:
    ctx.begun_fight()
    pc = lookup.character(ctx, action.actor, lambda c: bool(ctx.table.prompt(DodgeChoice, c)))
    incoming = _open_choice(ctx, pc)
    if action.choose and not action.attacker:
        waiting = by_danger(ctx.table, incoming)
        choices = (Choice(attack.id, ctx.table[attack.attacker].name) for attack in waiting)
        raise Unclear("Dodge which attack?", "attacker", choices)
    attack = _pick(ctx, incoming, action.attacker)
    spent = f"{pc.name} has used this round's free dodge. Choose Full Defense, or Don't dodge."
    extra = ctx.allow(None if ctx.table.has_free_dodge(pc) else spent)
    ctx.renew(incoming)
    _dodge(ctx.on_card(incoming), incoming, attack, lookup.situation(pc, action, incoming), extra)


def _open_choice(ctx: ActionContext, pc: Combatant) -> DodgeChoice:
    incoming = ctx.table.prompt(DodgeChoice, pc)
    if incoming is None:
        raise Refusal(f"No attack is waiting on {pc.name}. You will be pinged when one is.")
    if ctx.table.question(pc) is not incoming:
        raise Refusal(f"{pc.name} has another prompt to answer first. /combat status shows it.")
    return incoming


def _pick(ctx: ActionContext, incoming: DodgeChoice, text: str) -> IncomingAttack:
    attacks = by_danger(ctx.table, incoming)
    for attack in attacks:
        if text in ("", attack.id):
            return attack
    attackers = list({a.attacker: ctx.table[a.attacker] for a in attacks}.values())
    attacker = lookup.one(text, attackers, "attacker", "attacker of yours")
    return next(attack for attack in attacks if attack.attacker == attacker.id)


def dont_dodge(ctx: ActionContext, action: DontDodge) -> None:
    pc = ctx.table[ctx.answering(DodgeChoice).who]
    answer_all(ctx, _open_choice(ctx, pc), dodging=False)


def full_defense(ctx: ActionContext, action: FullDefense) -> None:
    table, turn = ctx.table, ctx.begun_fight().turn
    pc = lookup.character(
        ctx, action.actor, lambda c: c.id in turn or bool(table.prompt(DodgeChoice, c))
    )
    incoming = table.prompt(DodgeChoice, pc)
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't defend. Heal them first.")
    if pc.full_defense and not incoming:
        raise Refusal(f"{pc.name} is already in Full Defense. Wait for the next attack.")
    if pc.full_defense:
        _open_choice(ctx, pc)
    else:
        obstacle = None
        if not pc.composed:
            obstacle = f"{pc.name} is too shaken for Full Defense. Wait until that passes."
        elif not pc.untouched:
            obstacle = f"Full Defense costs a whole action, and {pc.name} has used theirs. Wait."
        extra = ctx.allow(obstacle)
        pc.full_defense, pc.acted = True, pc.acted or not extra
        if asked := incoming or table.prompt(Turn, pc):
            ctx = ctx.on_card(asked)
        ctx.note("defends", pc, extra=extra)
    if incoming:
        answer_all(ctx, incoming, dodging=True)


def answer_all(ctx: ActionContext, incoming: DodgeChoice, *, dodging: bool) -> None:
    """Dodging, they dodge all they can for free, the most dangerous first, and take the rest."""
    if dodging:
        answered = [attack for attack in incoming.attacks if attack.answer]
        incoming.attacks = answered + by_danger(ctx.table, incoming)
    for attack in incoming.attacks:
        attack.answer = attack.answer or ("dodge" if dodging else "take")
    ctx.renew(incoming)


def settle_next(ctx: ActionContext, incoming: DodgeChoice) -> bool:
    """Settle one attack if it needs no answer, or has one. Return whether there was one."""
    table, pc, attack = ctx.table, ctx.table[incoming.who], incoming.attacks[0]
    free = table.has_free_dodge(pc)
    if attack.answer is None and (free or table.can_defend(pc)):
        return False
    if attack.answer == "dodge" and free:
        _dodge(ctx, incoming, attack, Situation(incoming.traits))
        return True
    enemy, weapon, situation = attack_details(table, attack)
    roll = table.rules.strike(enemy, weapon, pc, situation, table.settings, ctx.dice)
    _remove(ctx, incoming, attack)
    ctx.emit(Attacked(enemy.who, pc.who, replace(roll, backlash=0), nonlethal=attack.nonlethal))
    harm.land(ctx, pc, roll.damage, attack.nonlethal)
    return True


def dodging(pc: Combatant, situation: Situation) -> Situation:
    return replace(situation, full_defense=pc.full_defense)


def _dodge(
    ctx: ActionContext,
    incoming: DodgeChoice,
    attack: IncomingAttack,
    situation: Situation,
    extra: bool = False,
) -> None:
    table, pc = ctx.table, ctx.table[incoming.who]
    roll = table.rules.dodge(
        pc, threat(table, attack), dodging(pc, situation), table.settings, ctx.dice
    )
    enemy = table[attack.attacker]
    pc.dodged = pc.dodged or not pc.full_defense
    _remove(ctx, incoming, attack)
    ctx.emit(Dodged(pc.who, enemy.who, roll, extra), user=pc.owner)
    harm.land(ctx, pc, roll.damage, attack.nonlethal)
    if roll.grade is Grade.CRITICAL_SUCCESS and counter_weapon(pc, enemy):
        ctx.ask(Counter(who=pc.id, enemy=enemy.id))


def _remove(ctx: ActionContext, incoming: DodgeChoice, attack: IncomingAttack) -> None:
    incoming.attacks.remove(attack)
    if not incoming.attacks:
        ctx.close(incoming)


def counter_weapon(pc: Combatant, enemy: Combatant) -> Weapon | None:
    """What this character could counter with. Only a ranged weapon reaches a far enemy."""
    if pc.behavior not in (None, "fight"):
        return None
    return next((w for w in pc.sheet.in_hand if w.ranged or enemy.range != "far"), None)


def drop_lapsed(ctx: ActionContext) -> None:
    """Drop the attacks by, and counters on, enemies that are defeated, hidden or gone."""
    prompts = [p for p in ctx.table.prompts if isinstance(p, DodgeChoice | Counter)]
    if not prompts:
        return
    foes = {foe.id for foe in ctx.table.foes}
    for prompt in prompts:
        if isinstance(prompt, DodgeChoice):
            prompt.attacks = [attack for attack in prompt.attacks if attack.attacker in foes]
        if not (prompt.attacks if isinstance(prompt, DodgeChoice) else prompt.enemy in foes):
            ctx.close(prompt)
