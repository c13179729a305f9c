"""A character answers an enemy's attack by a dodge, by Full Defense, or by taking it."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from bot.combat import acting, lookup, sheet_lookup, waiting
from bot.combat.actions import Dodge, DontDodge, FullDefense
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Attacked, Dodged
from bot.combat.prompts import CalledCheck, Counter, DodgeChoice, IncomingAttack, Turn
from bot.combat.rules import conditions, effects, harm, narration, rolling, triggers
from bot.combat.table import Table
from bot.dice import SameDice
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Grade, Situation, Threat
from bot.rulesets.sheet import Weapon


def attack_details(table: Table, attack: IncomingAttack) -> tuple[Combatant, Weapon, Situation]:
    enemy = table[attack.attacker]
    if ability := attack.ability:
        damage = ability.damage.plus if ability.damage else 0
        stand_in = replace(table.rules.unarmed, name=ability.name, damage=damage, ranged=True)
        return enemy, stand_in, replace(attack.situation, fixed_damage=True)
    weapons = enemy.sheet.weapons
    # An edit may have taken the weapon away since, and one that is secret must not stand in.
    meant = [*weapons[attack.weapon : attack.weapon + 1], *weapons]
    meant = [weapon for weapon in meant if attack.weapon_name in ("", weapon.name)]
    weapon = (meant or enemy.sheet.everyday_weapons or [table.rules.unarmed])[0]
    return enemy, weapon, attack.situation


def public_name(table: Table, attack: IncomingAttack) -> str:
    """Return what an attack is called, which is all that it gives away of the weapon."""
    return attack_details(table, attack)[1].given_name


def threat(table: Table, attack: IncomingAttack) -> Threat:
    return table.rules.threat(*attack_details(table, attack))


def threats(table: Table, incoming: DodgeChoice) -> list[tuple[IncomingAttack, Threat]]:
    """Return the unanswered attacks, each with its threat, the most dangerous first."""
    faced = [(it, threat(table, it)) for it in incoming.attacks if not it.answer]
    return sorted(faced, key=lambda it: it[1].damage + (it[1].difficulty or 0), reverse=True)


def by_danger(table: Table, incoming: DodgeChoice) -> list[IncomingAttack]:
    """Return the unanswered attacks, the most dangerous first."""
    return [attack for attack, _ in threats(table, incoming)]


def dodge(ctx: ActionContext, action: Dodge) -> None:
    ctx.begun_fight()
    pc = acting.character(ctx, action.actor, lambda c: bool(ctx.table.prompt(DodgeChoice, c)))
    incoming = _open_choice(ctx, pc)
    if action.choose and not action.attacker:
        waiting = by_danger(ctx.table, incoming)
        choices = (Choice(attack.id, ctx.table[attack.attacker].name) for attack in waiting)
        raise Unclear("Dodge which attack?", "attacker", choices)
    attack = _pick(ctx, incoming, action.attacker)
    spent = f"{pc.name} has used this round's free dodge. Choose Full Defense, or Don't dodge."
    extra = ctx.allow(None if ctx.table.has_free_dodge(pc) else spent)
    ctx, situation = ctx.on_card(incoming), sheet_lookup.situation(pc, action, incoming)
    narration.tell(ctx, pc, action.say)
    ctx.renew(incoming)
    _dodge(ctx, incoming, attack, situation, extra)
    if action.rest:
        answer_all(ctx, incoming, dodging=ctx.table.has_free_dodge(pc))


def _open_choice(ctx: ActionContext, pc: Combatant) -> DodgeChoice:
    incoming = ctx.table.prompt(DodgeChoice, pc)
    if incoming is None:
        cause = f"{pc.name} has no attack to answer."
    elif ctx.table.question(pc) is not incoming:
        cause = f"{pc.name} has another prompt to answer first."
    else:
        return incoming
    raise Refusal(f"{cause} {waiting.sentence(ctx.table, pc.player)}")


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
    pc = acting.character(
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
        extra = ctx.allow(cannot_defend(table, pc))
        pc.full_defense, pc.acted = True, pc.acted or not extra
        if asked := incoming or table.prompt(Turn, pc):
            ctx = ctx.on_card(asked)
        ctx.note("defends", pc, extra=extra)
    if incoming:
        answer_all(ctx, incoming, dodging=True)


def cannot_defend(table: Table, pc: Combatant) -> str | None:
    """Say why a standing character can't go on Full Defense or keep it up, if they can't."""
    if table.can_defend(pc):
        return None
    if pc.held_by:
        return f"{pc.name} can't act, because of {pc.held_by.name}. They may still dodge."
    if not pc.composed:
        return f"{pc.name} is too shaken for Full Defense. Wait until that passes."
    return f"Full Defense costs a whole action, and {pc.name} has used theirs. Wait."


def answer_all(ctx: ActionContext, incoming: DodgeChoice, *, dodging: bool) -> None:
    """Answer every waiting attack. If `dodging`, the free dodges go to the most dangerous."""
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
    _strike(ctx, incoming, attack)
    return True


def _strike(ctx: ActionContext, incoming: DodgeChoice, attack: IncomingAttack) -> None:
    """Settle an attack that is not dodged. For an area, the enemy rolls once for all who don't."""
    table, pc = ctx.table, ctx.table[incoming.who]
    enemy, weapon, situation = attack_details(table, attack)
    dice = SameDice(ctx.dice, attack.rolled)
    roll = table.rules.strike(enemy, weapon, pc, situation, table.settings, dice)
    _remove(ctx, incoming, attack)
    if dice.shown and not attack.rolled:
        for other in _same_area(table, attack):
            other.rolled = tuple(dice.shown)
    name, roll = public_name(table, attack), replace(roll, backlash=0)
    ctx.emit(Attacked(enemy.who, pc.who, roll, name, nonlethal=attack.nonlethal))
    if dice.shown:
        conditions.spend_on_roll(pc, "defense")
    _land(ctx, attack, pc, roll.damage, hit=roll.grade.succeeded)


def strike_npcs(ctx: ActionContext, attack: IncomingAttack, targets: list[Combatant]) -> None:
    """Settle an attack on NPCs at once, as they never dodge. An area's roll is its only one."""
    table, shared = ctx.table, SameDice(ctx.dice)
    attacker, weapon, situation = attack_details(table, attack)
    situation, name = replace(situation, secret_target=True), public_name(table, attack)
    rolls = []
    for target in targets:
        dice = shared.again() if attack.area else ctx.dice
        roll = table.rules.strike(attacker, weapon, target, situation, table.settings, dice)
        rolls.append(replace(roll, backlash=0))
    for other in _same_area(table, attack):
        other.rolled = tuple(shared.shown)
    for target, roll in zip(targets, rolling.told_once(rolls), strict=True):
        ctx.emit(Attacked(attacker.who, target.who, roll, name, nonlethal=attack.nonlethal))
        conditions.spend_on_roll(target, "defense")
        _land(ctx, attack, target, roll.damage, hit=roll.grade.succeeded)


def _same_area(table: Table, attack: IncomingAttack) -> Iterator[IncomingAttack]:
    """Yield the attacks of the same area that still wait. A character has at most one."""
    for prompt in table.prompts if attack.area else ():
        if isinstance(prompt, DodgeChoice):
            yield from islice((other for other in prompt.attacks if other.area == attack.area), 1)


def _land(
    ctx: ActionContext, attack: IncomingAttack, pc: Combatant, damage: int, *, hit: bool
) -> None:
    """Deal an attack's damage and apply its clauses.

    An ability's clauses need a `hit`, and a weapon's need its damage to get through.
    """
    enemy, weapon, _ = attack_details(ctx.table, attack)
    if enemy.conditions and not any(_same_area(ctx.table, attack)):
        conditions.spend_on_roll(enemy, "attack")
    if harm.land(ctx, pc, damage, attack.nonlethal, enemy.id):
        effects.on_hurt(ctx, enemy, weapon.ability, pc)
    if attack.ability and hit and pc.standing:
        effects.apply(ctx, enemy, replace(attack.ability, damage=None), pc)


def dodging(pc: Combatant, situation: Situation, attack: IncomingAttack | None = None) -> Situation:
    fixed = attack is not None and attack.ability is not None
    return replace(situation, full_defense=pc.full_defense, fixed_damage=fixed)


def _dodge(
    ctx: ActionContext,
    incoming: DodgeChoice,
    attack: IncomingAttack,
    situation: Situation,
    extra: bool = False,
) -> None:
    table, pc = ctx.table, ctx.table[incoming.who]
    situation = dodging(pc, situation, attack)
    roll = table.rules.dodge(pc, threat(table, attack), situation, table.settings, ctx.dice)
    enemy = table[attack.attacker]
    pc.dodged = pc.dodged or not pc.full_defense
    _remove(ctx, incoming, attack)
    ctx.emit(Dodged(pc.who, enemy.who, roll, extra, public_name(table, attack)), user=pc.player)
    triggers.after_roll(ctx, pc, "defense", roll)
    _land(ctx, attack, pc, roll.damage, hit=roll.grade.failed)
    if roll.grade is Grade.CRITICAL_SUCCESS and counter_weapon(pc, enemy):
        ctx.ask(Counter(who=pc.id, enemy=enemy.id))


def _remove(ctx: ActionContext, incoming: DodgeChoice, attack: IncomingAttack) -> None:
    incoming.attacks.remove(attack)
    if not incoming.attacks:
        ctx.close(incoming)


def counter_weapon(pc: Combatant, enemy: Combatant) -> Weapon | None:
    """Return what a character could counter with, if anything. A far enemy takes a ranged one."""
    if pc.behavior not in (None, "fight") or pc.held_by:
        return None
    return next((w for w in at_hand(pc) if w.ranged or enemy.range != "far"), None)


def at_hand(pc: Combatant) -> list[Weapon]:
    """Return the weapons for an attack that they don't choose. None of them is an ability."""
    held = [weapon for weapon in pc.sheet.in_hand if not weapon.special]
    return held or pc.sheet.everyday_weapons[:1] or [RULESETS[pc.sheet.ruleset].unarmed]


def drop_lapsed(ctx: ActionContext) -> None:
    """Drop the attacks by, and rolls against, enemies that are defeated, hidden, gone or allies."""
    prompts = [p for p in ctx.table.prompts if isinstance(p, DodgeChoice | Counter | CalledCheck)]
    foes = {foe.id for foe in ctx.table.foes} if prompts else set()
    for prompt in prompts:
        if isinstance(prompt, DodgeChoice):
            prompt.attacks = [attack for attack in prompt.attacks if attack.attacker in foes]
            stands = bool(prompt.attacks)
        else:
            enemy = prompt.enemy if isinstance(prompt, Counter) else prompt.against
            stands = not enemy or enemy in foes
        if not stands:
            ctx.close(prompt)
