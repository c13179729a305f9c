"""What a character holds: drawing a weapon, and changing grip."""

from msgspec.structs import replace

from bot.combat import cast
from bot.combat.actions import Wield
from bot.combat.scene import Scene
from bot.combat.table import Combatant
from bot.refusal import Refusal, Unclear
from bot.rulesets.sheet import Grip, Weapon


def draw(scene: Scene, pc: Combatant, text: str) -> Weapon:
    """The weapon for this attack. One that isn't in hand is drawn, and stays drawn."""
    if not text:
        return pc.next_weapon
    weapon = cast.weapon(scene, pc, text)
    if weapon not in pc.sheet.in_hand and weapon != scene.table.rules.unarmed:
        _take_in_hand(scene, pc, [weapon], "single")
    elif weapon in pc.sheet.in_hand and weapon != pc.next_weapon and pc.untouched:
        # Either hand may lead.
        _take_in_hand(scene, pc, [weapon, pc.next_weapon], "dual")
    return weapon


def wield(scene: Scene, action: Wield) -> None:
    pc = cast.character(scene, action.actor)
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't change weapons. Heal them first.")
    if not (action.weapon or action.offhand or action.two_handed):
        raise Unclear("Wield what?", "weapon", cast.on_offer(cast.arms(scene, pc)))
    if action.offhand and action.two_handed:
        raise Refusal("A weapon in two hands leaves none for an offhand. Choose one or the other.")
    if action.offhand and pc.attacks_made and pc.attacks_left:
        raise Refusal(f"{pc.name} has begun to attack. Take up a pair once the action is over.")
    hands = [cast.weapon(scene, pc, action.weapon) if action.weapon else pc.sheet.weapons[0]]
    if action.offhand:
        hands.append(cast.weapon(scene, pc, action.offhand, "offhand"))
    grip: Grip = "dual" if action.offhand else "two-handed" if action.two_handed else "single"
    _take_in_hand(scene, pc, hands, grip)
    held = " and ".join(weapon.name for weapon in hands)
    scene.note("wields", pc, held + (" in two hands" if action.two_handed else ""))


def _take_in_hand(scene: Scene, pc: Combatant, hands: list[Weapon], grip: Grip) -> None:
    rules = scene.table.rules
    rules.check_grip(hands, grip)
    stowed = cast.arms(scene, pc)
    for weapon in hands:
        if weapon not in stowed:
            raise Refusal(
                f"{pc.name} has only one {weapon.name}. Add another with /character edit."
            )
        stowed.remove(weapon)
    weapons = (*hands, *(weapon for weapon in stowed if weapon != rules.unarmed))
    pc.sheet = replace(pc.sheet, weapons=weapons, grip=grip)
