"""This module settles who uses which ability on whom, and refuses before any die or cost."""

from bot import names
from bot.combat import acting, lookup, sheet_lookup
from bot.combat.abilities import summoning
from bot.combat.actions import UseAbility
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.prompts import GmTurn, Lobby
from bot.combat.rules import attacks, conditions, effects, enemy_attacks, harm, turns, uses
from bot.combat.table import Table
from bot.combat.types import Allegiance
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import RULESETS
from bot.rulesets.sheet import Ability, Effect, Modifier, Weapon
from bot.rulesets.statlines import clauses

ASSIST = Ability(
    "Assist",
    "ally",
    effect=Effect("Assist", modifiers=(Modifier(edge="helped"),), until="roll"),
    text="Someone else is Helped on their next roll",
)
_NOT_NEEDED = "Nobody needs {ability} just now, so it would be wasted. Keep it."


def owned(user: Combatant) -> list[Ability]:
    """Return a combatant's abilities, with those of their area, limited and free weapons."""
    weapons = [w.ability for w in dict.fromkeys(user.sheet.weapons) if w.special and w.ability]
    return [*RULESETS[user.sheet.ruleset].abilities(user.sheet), *weapons]


def usable(table: Table, user: Combatant) -> list[Ability]:
    """Return all that a combatant may ask to use: their abilities, less the passive, and Assist."""
    found = [ability for ability in owned(user) if not ability.always]
    assists = table.rules.plays_effects and all(ability.name != ASSIST.name for ability in found)
    if assists:
        found.append(ASSIST)
    return [] if user.sheet.obstacle else found


def on_offer(table: Table, user: Combatant) -> list[Choice]:
    """Return a choice for each ability that is usable now, with triggered powers first."""
    return _choices(user, [it for it in usable(table, user) if not cannot_use(table, user, it)])


def can_use_any(table: Table, user: Combatant) -> bool:
    # Assist comes last, and is the likeliest to settle it.
    return any(not cannot_use(table, user, it) for it in reversed(usable(table, user)))


def can_use_own(table: Table, user: Combatant) -> bool:
    """Return whether a combatant could use anything but Assist now."""
    return not user.sheet.obstacle and any(not cannot_use(table, user, it) for it in owned(user))


def able_enemies(table: Table) -> list[Combatant]:
    """Return the GM's NPCs that could use an ability of their own now, the hidden among them."""
    return [npc for npc in table.led_by(None) if can_use_own(table, npc)]


def cannot_use(table: Table, user: Combatant, ability: Ability) -> str | None:
    """Say why this ability would be refused now whatever its target, if it would."""
    if cause := out_of_action(user):
        return cause
    if weapon := _weapon_with(user, ability):
        if user.is_npc:
            return enemy_attacks.cannot_swing(table, user, weapon)
        if attacks.targets_allowed(table, user, weapon):
            return None
        cause = uses.unavailable(user, ability) or turns.objection(table, user)
        return cause or effects.reaches_nobody(table, ability)
    if cause := uses.unavailable(user, ability) or out_of_turn(table, user, ability):
        return cause
    if ability.targets is None:
        return summoning.cannot_summon(table, user, ability)
    if not (reached := _fit(table, user, ability)):
        return _nobody_fits(table, user, ability)
    if table.prompt(Lobby) and any(target.is_enemy for target in reached):
        return "The fight hasn't begun."
    return fawning(user, ability, reached)


def out_of_action(user: Combatant) -> str | None:
    """Say why someone who is not standing can't use anything. For anyone else, return None."""
    if user.status == "surrendered":
        return f"{user.name} has surrendered, and can't use anything."
    if user.status == "fled":
        return f"{user.name} has fled, and can't use anything."
    return None if user.standing else f"{user.name} is down, and can't use anything."


def out_of_turn(table: Table, user: Combatant, ability: Ability) -> str | None:
    """Say why the turn doesn't allow this ability, if it doesn't. A free one needs no turn."""
    if user.held_by:
        return f"{user.name} can't act, because of {user.held_by.name}. Wait until that ends."
    if not turns.running(table):
        return None
    if not user.composed:
        return f"{user.name} is too shaken to use {ability.name}. Wait until that passes."
    if ability.free:
        return uses.free_is_spent(user, ability)
    if not user.is_npc:
        return turns.whole_action_objection(table, user)
    ready = turns.has_turn(table, user) and user.untouched
    spent = f"{user.name} has used its action. Press Next."
    return None if ready else turns.spent(table, user, spent)


def fawning(user: Combatant, ability: Ability, targets: list[Combatant]) -> str | None:
    """Say that someone who is Fawning won't use an ability on an enemy, if that is so."""
    if user.behavior == "fawn" and any(target.is_enemy for target in targets):
        return f"{user.name} is Fawning, and won't harm an enemy. Pick another ability."
    return None


def _choices(user: Combatant, abilities: list[Ability]) -> list[Choice]:
    return [_choice(user, it) for it in sorted(abilities, key=lambda it: not it.trigger)]


def _choice(user: Combatant, ability: Ability) -> Choice:
    does = (
        ability.text or clauses.write(clauses.without_limits(ability)) or "the GM says what it does"
    )
    facts = [uses.left(user, ability), "spell" if ability.spell else "", does]
    return Choice(sheet_lookup.token(ability), ability.name, " · ".join(filter(None, facts)))


def user(ctx: ActionContext, action: UseAbility) -> Combatant:
    """Return who uses the ability. In the GM's turn, a GM who names nobody means an enemy.

    Outside it, they mean an enemy only if no character has the ability.
    """
    table = ctx.table

    def has_it(combatant: Combatant) -> bool:
        own = [ability for ability in owned(combatant) if not ability.always]
        picked = action.ability in map(sheet_lookup.token, own)
        return picked or bool(names.matches(action.ability, own) if action.ability else own)

    from_gm_card = isinstance(ctx.prompt, GmTurn)
    if ctx.is_gm and not action.actor and (from_gm_card or not ctx.prompt):
        among = able_enemies(table) if from_gm_card else table.npcs
        able = [enemy for enemy in among if enemy.standing and (from_gm_card or has_it(enemy))]
        theirs = table.prompt(GmTurn) or (action.ability and not any(map(has_it, table.party)))
        if from_gm_card or (able and theirs):
            none = "No enemy here has an ability to use. /combat edit can add one."
            return lookup.obvious(able, "Which enemy?", "actor", none)
    named = [pc for pc in table.party if action.ability and has_it(pc)]
    return acting.actor(ctx, action.actor, (lambda pc: pc in named) if named else None)


def ability(
    table: Table, user: Combatant, action: UseAbility, *, extras: bool = False
) -> Ability | Weapon:
    """Return what is to be used: a weapon, if using it means attacking with it.

    With `extras`, a picker also offers what the rules don't allow just now.
    """
    named = _named(table, user, action, extras)
    return _weapon_with(user, named) or named


def _weapon_with(user: Combatant, ability: Ability | Weapon) -> Weapon | None:
    return next((w for w in user.sheet.weapons if w.special and w.ability == ability), None)


def _named(table: Table, user: Combatant, action: UseAbility, extras: bool) -> Ability | Weapon:
    # In a game with no spells, /cast is only another word for /use.
    spell = action.spell and table.rules.magic is not None
    known = [*usable(table, user), *(a for a in owned(user) if a.always)]
    known = [ability for ability in known if ability.spell or not spell]
    weapons = names.matches(action.ability, user.sheet.weapons) if action.ability else []
    if len(weapons) == 1 and not names.matches(action.ability, known):
        return weapons[0]
    if spell and not known:
        raise Refusal(f"{user.name} has no spell. Add one with /character ability.")
    if not known:
        raise Refusal(f"{user.name} has no ability. Add one with /character ability.")
    if action.ability.removeprefix("#more"):
        what = f"spell of {user.name}'s" if spell else f"ability of {user.name}'s"
        return sheet_lookup.part_of(action.ability, known, what, "ability")
    if spell and len(known) == 1:
        return known[0]
    causes = {it: cannot_use(table, user, it) for it in known}
    offered = [it for it in known if not (uses.unavailable(user, it) if extras else causes[it])]
    if not offered:
        raise Refusal(f"{user.name} has nothing to use just now. {causes[known[0]]}")
    choices = _choices(user, offered)
    if table.leader(user):
        # A player may be asking, and an NPC's numbers are the GM's.
        choices = [choice._replace(detail="") for choice in choices]
    question = f"Which spell of {user.name}'s?" if spell else f"Which ability of {user.name}'s?"
    raise Unclear(question, "ability", choices)


def targets(ctx: ActionContext, user: Combatant, ability: Ability, text: str) -> list[Combatant]:
    """Return those on whom an ability is used. Ask if several fit, and refuse if none does."""
    side = _side(user, ability)
    if ability.is_area or ability.targets == "self":
        found = _all_reached(ctx.table, user, ability)
        if text and any(named not in found for named in lookup.several(ctx, text, side=side)):
            raise Refusal(f"{ability.name} is for {ability.targets}. Leave the target out.")
        if not _fit(ctx.table, user, ability, gm=ctx.is_gm):
            raise Refusal(_nobody_fits(ctx.table, user, ability, gm=ctx.is_gm))
        return found
    if cause := summoning.cannot_summon(ctx.table, user, ability):
        raise Refusal(cause)
    if text and ability.summons:
        raise Refusal(f"{ability.name} summons, and has no target. Leave the target out.")
    if not text and ability.targets is None:
        return []
    table = ctx.table

    def usable_on(target: Combatant) -> Combatant:
        if cause := _unfit(user, ability, acting.taking_part(ctx, target), gm=ctx.is_gm):
            raise Refusal(cause)
        return target

    if text:
        return [usable_on(lookup.named(ctx, text, side=side, require=usable_on))]
    fit = _fit(table, user, ability, gm=ctx.is_gm)
    if len(fit) > 1:
        raise Unclear(f"{ability.name} on whom?", "target", map(_with_health, fit))
    if not fit:
        raise Refusal(_nobody_fits(table, user, ability, gm=ctx.is_gm))
    return fit


def _side(user: Combatant, ability: Ability) -> Allegiance | None:
    """Return the side that an ability is for, if it is for only one."""
    if ability.targets in ("enemy", "all enemies"):
        return user.other_side
    return user.side if ability.targets in ("ally", "all allies") else None


def _all_reached(table: Table, user: Combatant, ability: Ability) -> list[Combatant]:
    return effects.area(table, user, ability) if ability.is_area else [user]


def _fit(table: Table, user: Combatant, ability: Ability, *, gm: bool = False) -> list[Combatant]:
    """Return those on whom an ability could be used, and would do something."""
    if ability.is_area or ability.targets == "self":
        return [c for c in _all_reached(table, user, ability) if not _wasted(user, ability, c, gm)]
    among = (c for c in (*table.party, *table.allies, *table.foes) if c.standing or ability.heal)
    return [c for c in among if not _unfit(user, ability, c, gm=gm)]


def _nobody_fits(table: Table, user: Combatant, ability: Ability, *, gm: bool = False) -> str:
    if ability.is_area or ability.targets == "self":
        if _all_reached(table, user, ability):
            return _NOT_NEEDED.format(ability=ability.name)
        return effects.reaches_nobody(table, ability)
    among = [*table.party, *table.allies, *table.foes]
    side = [c for c in among if (c.is_enemy == user.is_enemy) == (ability.targets == "ally")]
    # Of several, the one under the cup matters most.
    sealed = [c for c in side if c.cup and ability.heal]
    if side and not sealed and (ability.heal or ability.cures):
        return _NOT_NEEDED.format(ability=ability.name)
    causes = filter(None, (_unfit(user, ability, c, gm=gm) for c in sealed or side))
    return next(causes, effects.reaches_nobody(table, ability))


def _with_health(target: Combatant) -> Choice:
    health = target.health if target.is_npc else f"{target.hp}/{target.sheet.max_hp} HP"
    return Choice(target.id, target.name, lookup.with_side(target, health))


def _unfit(user: Combatant, ability: Ability, target: Combatant, *, gm: bool) -> str | None:
    """Say why this ability can't be used on this target, if it can't."""
    same_side = target.is_enemy == user.is_enemy
    if ability.targets and same_side != (ability.targets == "ally"):
        return f"{ability.name} is for an {ability.targets}, which {target.name} isn't. Pick one."
    if ability is ASSIST and target is user:
        return "Assist is for someone else. Pick an ally."
    if target.status in ("defeated", "fled") or (target.cup and not ability.heal):
        return f"{target.name} is out of the fight. Pick another target."
    try:
        (harm.require_healable if ability.heal else harm.require_living)(target)
    except Refusal as refusal:
        return str(refusal)
    if target.sheet.obstacle and not (ability.damage or ability.is_story):
        return f"{target.name} is an obstacle, which takes no effect. Press Overcome."
    return _wasted(user, ability, target, gm)


def _wasted(user: Combatant, ability: Ability, target: Combatant, gm: bool) -> str | None:
    """Say why an ability would do nothing to this target, as far as the caller may know."""
    # What an NPC can't take is on its stat line, so it is found out only by trying.
    if target.is_npc and ability.effect and not (gm or user.is_enemy):
        return None
    if ability.damage or ability.is_story:
        return None
    if ability.effect:
        only_a_condition = not (ability.heal or ability.cures or ability.effect.modifiers)
        whole = ability.effect if only_a_condition else Effect(ability.effect.name)
        lasts = ability.effect.per_round or ability.effect.cant_act
        return conditions.no_room(target, Effect(whole.name) if lasts else whole)
    hurt = ability.heal and (target.hp < target.sheet.max_hp or target.spare_wounds)
    if hurt or effects.curable(target, ability):
        return None
    if ability.heal:
        return f"{target.name} is unhurt, so {ability.name} would be wasted. Pick another target."
    return (
        f"{target.name} has nothing that it cures, so {ability.name} would be wasted. "
        "Pick another target."
    )


def cure(ability: Ability, targets: list[Combatant], text: str) -> str:
    """Return the name of the effect to cure, `HEAL_INSTEAD`, or "". Ask if there is a choice."""
    held = dict.fromkeys(e.name for target in targets for e in effects.curable(target, ability))
    choices = [Choice(name, f"Cure {name}") for name in held]
    if ability.or_cures and targets[0].hp < targets[0].sheet.max_hp:
        choices.insert(0, Choice(effects.HEAL_INSTEAD, f"Heal {ability.heal} HP"))
    if len(choices) > 1 and text not in [choice.value for choice in choices]:
        raise Unclear(f"What does {ability.name} do?", "cure", choices)
    return text if len(choices) > 1 else "".join(choice.value for choice in choices)
