"""HP goes down by blows and wounds, and comes back by healing and rest."""

from bot import limits, names
from bot.combat import acting, lookup
from bot.combat.actions import AnswerWound, ChangeHp, Rest, Revive
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import HpChanged, ObstacleOvercome, Rested, RestEnded, Soaked
from bot.combat.prompts import Question, Survivor, Wound
from bot.combat.rules import conditions, cup, scenes
from bot.combat.table import Table
from bot.combat.types import Who
from bot.refusal import Refusal
from bot.rulesets.sheet import Effect, Severity


def land(
    ctx: ActionContext, victim: Combatant, damage: int, nonlethal: bool = False, dealer: str = ""
) -> bool:
    """Land a blow: armor soaks what it can, and a character may get a choice about the rest.

    Return whether any got through.
    """
    soaked = min(victim.cushion, damage)
    victim.soaked += soaked
    if soaked:
        left = None if victim.is_npc else victim.cushion
        ctx.emit(Soaked(victim.who, soaked, left), secret=victim.hidden)
    if damage == soaked:
        return False
    wound = Wound(who=victim.id, damage=damage - soaked, nonlethal=nonlethal, dealer=dealer)
    if ctx.table.prompt(Wound, victim) or offer(ctx.table, wound):
        ctx.ask(wound)
    else:
        lose_hp(ctx, victim, wound.damage, nonlethal, dealer=dealer)
    return True


def offer(table: Table, wound: Wound) -> Severity | None:
    """Return the severity of the Condition that could stand in for this wound, if any."""
    victim = table[wound.who]
    if victim.is_npc or not victim.standing or not conditions.has_room(victim):
        return None
    return table.rules.wound(victim, wound.damage, wound.damage >= victim.hp, table.settings)


def answer_wound(ctx: ActionContext, action: AnswerWound) -> None:
    wound = ctx.answering(Wound)
    name = names.clean(action.name, "A wound's name") if action.name else ""
    if any(
        names.spelling(held.name) == names.spelling(name)
        for held in ctx.table[wound.who].conditions
    ):
        raise Refusal(f"They already have {names.quoted(name)}. Give this wound another name.")
    settle_wound(ctx, wound, action.take == "condition", name)


def settle_wound(
    ctx: ActionContext, wound: Wound, take_condition: bool | None = None, name: str = ""
) -> None:
    """Take a wound as HP or as a Condition. The default is HP, unless that would fell them."""
    victim, severity = ctx.table[wound.who], offer(ctx.table, wound)
    if take_condition is None:
        take_condition = wound.damage >= victim.hp
    ctx.close(wound)
    if take_condition and severity:
        scar = Effect(name or f"{severity.capitalize()} wound", severity)
        conditions.gain(ctx, victim, scar, in_place_of=wound.damage)
    else:
        lose_hp(ctx, victim, wound.damage, wound.nonlethal, dealer=wound.dealer)


def lose_hp(
    ctx: ActionContext,
    victim: Combatant,
    amount: int,
    nonlethal: bool,
    by: Who | None = None,
    dealer: str = "",
) -> None:
    """Take HP off, past armor and the wound choice, and fell whoever reaches 0."""
    victim.hp = max(victim.hp - amount, -limits.NUMBER)
    victim.taken += amount
    if by or not victim.is_npc:
        _announce(ctx, victim, -amount, by)
    if victim.hp > 0 or victim.status in ("uncertain", "dead", "defeated"):
        return
    if victim.is_npc:
        victim.status = "defeated"
        if victim.sheet.obstacle:
            ctx.emit(ObstacleOvercome(victim.who), secret=victim.hidden)
        else:
            ctx.note("knocked out" if nonlethal else "defeated", victim)
        return
    ctx.drop((Question, Survivor), victim)
    victim.fell = True
    if not nonlethal:
        cup.fall(ctx, victim, amount, dealer)
    elif victim.standing:
        victim.status = "unconscious"
        ctx.note("knocked out", victim)


def heal(
    ctx: ActionContext, patient: Combatant, amount: int, by: Who | None = None, *, told: bool = True
) -> None:
    """Restore HP up to the maximum, and wake whoever is then above 0."""
    healed = min(amount, patient.sheet.max_hp - patient.hp)
    patient.hp += healed
    patient.healed += healed
    patient.spare_wounds = max(patient.spare_wounds - (amount - healed), 0)
    # How much an enemy had lost is its own secret.
    if told:
        _announce(ctx, patient, amount if patient.is_npc else healed, by)
    if patient.hp > 0 and patient.status in ("unconscious", "defeated"):
        patient.status = "standing"
        ctx.note("wakes", patient)


def _announce(ctx: ActionContext, whose: Combatant, amount: int, by: Who | None) -> None:
    hp, max_hp = (None, None) if whose.is_npc else (whose.hp, whose.sheet.max_hp)
    ctx.emit(HpChanged(whose.who, amount, hp, max_hp, by), secret=whose.hidden)


def _healable(combatant: Combatant) -> bool:
    return combatant.status in ("standing", "unconscious")


def require_healable(patient: Combatant) -> None:
    if patient.status == "uncertain":
        raise Refusal(f"{patient.name} is under the cup. Healing waits for /checkvitals.")
    require_living(patient)


def require_living(combatant: Combatant) -> None:
    if combatant.status == "dead":
        raise Refusal(f"{combatant.name} is dead. Only the GM can change that, with /gm revive.")


def change_hp(ctx: ActionContext, action: ChangeHp) -> None:
    amount = limits.within("The amount", action.amount)
    if not amount:
        raise Refusal(
            "An amount of 0 changes nothing. Use a positive one to heal, negative to hurt."
        )
    if not (ctx.is_gm or acting.owned_or_played(ctx)):
        raise Refusal("Only the GM and this table's players change HP. /join takes a seat.")
    healing = amount > 0
    fits = _healable if healing else lambda c: c.standing
    targets = lookup.several(ctx, action.target, fits, lookup.by_hand(ctx, harmful=not healing))
    lookup.keep_discreet(ctx, targets)
    for target in targets:
        if not healing or target.is_npc:
            acting.require_control(
                ctx, target, "You can heal any character, or hurt your own. Ask the GM."
            )
        if healing:
            require_healable(target)
        else:
            require_living(acting.taking_part(ctx, target) if action.blow else target)
    for target in targets:
        if healing:
            heal(ctx, target, amount, ctx.speaker)
        elif action.blow:
            ctx.note("struck", target, str(-amount))
            land(ctx, target, -amount, action.nonlethal)
        else:
            lose_hp(ctx, target, -amount, action.nonlethal, ctx.speaker)


def rest(ctx: ActionContext, action: Rest) -> None:
    if ctx.table.fight and ctx.table.fight.phase != "lobby":
        raise Refusal("Nobody rests in the middle of a fight. End it first with /combat end.")
    hours = limits.within("Hours", action.hours, 1)
    ctx.emit(Rested(hours, action.properly))
    sleepers = lookup.several(ctx, action.target or "party", _healable)
    scenes.end(ctx, only=sleepers if action.target else None)
    for sleeper in sleepers:
        require_healable(sleeper)
        heal(ctx, sleeper, hours * (2 if action.properly else 1))
        conditions.end_with_rest(ctx, sleeper)
    skipped = tuple((pc.who, pc.status) for pc in ctx.table.party if not _healable(pc))
    lasting = tuple(
        (pc.who, tuple(effect.name for effect in pc.conditions))
        for pc in sleepers
        if pc.conditions and not pc.is_npc
    )
    if skipped or lasting:
        ctx.emit(RestEnded(skipped, lasting))


def revive(ctx: ActionContext, action: Revive) -> None:
    dead = [c for c in ctx.table.characters if c.status == "dead"]
    if action.target:
        risen = lookup.one(action.target, lookup.visible(ctx))
    else:
        risen = lookup.obvious(
            dead, "Revive whom?", "target", "Nobody here is known to be dead. /hp heals the living."
        )
    if risen.status != "dead":
        step = "Use /checkvitals first." if risen.cup else "Heal them with /hp."
        raise Refusal(f"{risen.name} isn't known to be dead. {step}")
    hp = min(limits.within("HP", action.hp, 1), risen.sheet.max_hp)
    risen.hp, risen.healed = hp, risen.healed + hp - risen.hp
    risen.status, risen.spare_wounds = "standing", 0
    ctx.table.graves = [grave for grave in ctx.table.graves if grave.character != risen.id]
    ctx.note("revived", risen, f"{risen.hp}/{risen.sheet.max_hp}")
