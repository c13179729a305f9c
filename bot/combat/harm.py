"""HP going down and up: blows, wounds, falls, healing and rest."""

from bot import limits
from bot.combat import cast, conditions, cup
from bot.combat.actions import AnswerWound, ChangeHp, Rest, Revive
from bot.combat.events import HpChanged, Rested, Soaked
from bot.combat.prompts import Question, Survivor, Wound
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Table
from bot.combat.terms import Who
from bot.refusal import Refusal
from bot.rulesets.sheet import Condition, Severity


def land(scene: Scene, victim: Combatant, damage: int, nonlethal: bool = False) -> None:
    """A blow lands: armor soaks what it can, and a character may get a choice about the rest."""
    soaked = min(victim.cushion, damage)
    victim.soaked += soaked
    if soaked and not victim.is_enemy:
        scene.emit(Soaked(victim.who, soaked, victim.cushion))
    if damage == soaked:
        return
    wound = Wound(who=victim.id, damage=damage - soaked, nonlethal=nonlethal)
    if scene.table.prompt(Wound, victim) or offer(scene.table, wound):
        scene.ask(wound)
    else:
        lose_hp(scene, victim, wound.damage, nonlethal)


def offer(table: Table, wound: Wound) -> Severity | None:
    """The Condition that could stand in for this wound."""
    victim = table[wound.who]
    if victim.is_enemy or not victim.standing or not conditions.has_room(victim):
        return None
    return table.rules.wound(victim, wound.damage, wound.damage >= victim.hp, table.settings)


def answer_wound(scene: Scene, action: AnswerWound) -> None:
    wound = scene.answering(Wound)
    cast.character(scene, "")
    settle_wound(scene, wound, take_condition=action.take == "condition")


def settle_wound(scene: Scene, wound: Wound, take_condition: bool | None = None) -> None:
    """By default they lose the HP, unless that would fell them."""
    victim, severity = scene.table[wound.who], offer(scene.table, wound)
    if take_condition is None:
        take_condition = wound.damage >= victim.hp
    scene.close(wound)
    if take_condition and severity:
        scar = Condition(f"{severity.capitalize()} wound", severity)
        conditions.gain(scene, victim, scar, in_place_of=wound.damage)
    else:
        lose_hp(scene, victim, wound.damage, wound.nonlethal)


def lose_hp(
    scene: Scene, victim: Combatant, amount: int, nonlethal: bool, by: Who | None = None
) -> None:
    victim.hp = max(victim.hp - amount, -limits.NUMBER)
    victim.taken += amount
    if by or not victim.is_enemy:
        _announce(scene, victim, -amount, by)
    if victim.hp > 0 or victim.status in ("uncertain", "dead", "defeated"):
        return
    if victim.is_enemy:
        victim.status = "defeated"
        scene.note("defeated", victim)
        return
    scene.drop((Question, Survivor), victim)
    victim.fell = True
    if not nonlethal:
        cup.fall(scene, victim)
    elif victim.standing:
        victim.status = "unconscious"
        scene.note("knocked out", victim)


def heal(scene: Scene, patient: Combatant, amount: int, by: Who | None = None) -> None:
    healed = min(amount, patient.sheet.max_hp - patient.hp)
    patient.hp += healed
    # How much an enemy had lost is its own secret.
    _announce(scene, patient, amount if patient.is_enemy else healed, by)
    if patient.hp > 0 and not patient.standing:
        patient.status = "standing"
        scene.note("wakes", patient)


def _announce(scene: Scene, whose: Combatant, amount: int, by: Who | None) -> None:
    hp, max_hp = (None, None) if whose.is_enemy else (whose.hp, whose.sheet.max_hp)
    scene.emit(HpChanged(whose.who, amount, hp, max_hp, by), secret=whose.hidden)


def _healable(combatant: Combatant) -> bool:
    return combatant.status in ("standing", "unconscious")


def _require_healable(patient: Combatant) -> None:
    if patient.status == "uncertain":
        raise Refusal(f"{patient.name} is under the cup. Healing waits for /checkvitals.")
    require_living(patient)


def require_living(combatant: Combatant) -> None:
    if combatant.status == "dead":
        raise Refusal(f"{combatant.name} is dead. Only the GM can change that, with /gm revive.")


def change_hp(scene: Scene, action: ChangeHp) -> None:
    amount = limits.within("The amount", action.amount)
    if not amount:
        raise Refusal(
            "An amount of 0 changes nothing. Use a positive one to heal, negative to hurt."
        )
    if not scene.is_gm and not any(pc.owner == scene.caller.user for pc in scene.table.characters):
        raise Refusal("Only the GM and this table's players change HP. /join takes a seat.")
    healing = amount > 0
    targets = cast.several(scene, action.target, _healable if healing else lambda c: c.standing)
    for target in targets:
        if not healing or target.is_enemy:
            cast.control(scene, target, "You can heal any character, or hurt your own. Ask the GM.")
        if healing:
            _require_healable(target)
        else:
            require_living(cast.taking_part(scene, target) if action.blow else target)
    for target in targets:
        if healing:
            heal(scene, target, amount, scene.speaker)
        elif action.blow:
            scene.note("struck", target, str(-amount))
            land(scene, target, -amount, action.nonlethal)
        else:
            lose_hp(scene, target, -amount, action.nonlethal, scene.speaker)


def rest(scene: Scene, action: Rest) -> None:
    if scene.table.fight and scene.table.fight.phase != "lobby":
        raise Refusal("Nobody rests in the middle of a fight. End it first with /combat end.")
    hours = limits.within("Hours", action.hours, 1)
    scene.emit(Rested(hours, action.properly))
    for sleeper in cast.several(scene, action.target or "party", _healable):
        _require_healable(sleeper)
        heal(scene, sleeper, hours * (2 if action.properly else 1))


def revive(scene: Scene, action: Revive) -> None:
    dead = [c for c in scene.table.characters if c.status == "dead"]
    if action.target:
        risen = cast.one(action.target, cast.visible(scene))
    else:
        risen = cast.obvious(
            dead, "Revive whom?", "target", "Nobody here is known to be dead. /hp heals the living."
        )
    if risen.status != "dead":
        step = "Use /checkvitals first" if risen.cup else "Heal them with /hp"
        raise Refusal(f"{risen.name} isn't known to be dead. {step}.")
    risen.hp = min(limits.within("HP", action.hp, 1), risen.sheet.max_hp)
    risen.status = "standing"
    scene.note("revived", risen, f"{risen.hp}/{risen.sheet.max_hp}")
