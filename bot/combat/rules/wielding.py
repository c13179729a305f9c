"""A character draws a weapon, or changes grip."""

from msgspec.structs import replace

from bot.combat import acting, sheet_lookup
from bot.combat.actions import Wield
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.rules import uses
from bot.combat.table import Table
from bot.refusal import Refusal, Unclear
from bot.rulesets.sheet import Grip, Weapon


def draw(ctx: ActionContext, pc: Combatant, text: str) -> Weapon:
    """Return the weapon for an attack, and draw it if it is neither in hand nor an ability."""
    if not text:
        return pc.next_weapon
    weapon = sheet_lookup.weapon(ctx, pc, text)
    stays_out = weapon == ctx.table.rules.unarmed or weapon.special
    if weapon not in pc.sheet.in_hand and not stays_out:
        _take_in_hand(ctx, pc, [weapon], "single")
    elif weapon in pc.sheet.in_hand and weapon != pc.next_weapon and pc.untouched:
        # Either hand may lead.
        _take_in_hand(ctx, pc, [weapon, pc.next_weapon], "dual")
    return weapon


def on_offer(table: Table, pc: Combatant) -> list[Weapon]:
    """Return the weapons that they could change to from their turn's card."""
    sheet, held = pc.sheet, pc.next_weapon
    weapons = list(sheet.weapons)
    if sheet.trained_unarmed or uses.unavailable(pc, held.ability):
        weapons.append(table.rules.unarmed)
    return [w for w in weapons if w != held and not (w in sheet.in_hand and _out_of_turn(pc))]


def _out_of_turn(pc: Combatant) -> str | None:
    """Say why the other hand of a pair can't strike next, if it can't."""
    if pc.untouched:
        return None
    return f"{pc.name}'s hands take turns. Attack with the {pc.next_weapon.name} now."


def wield(ctx: ActionContext, action: Wield) -> None:
    pc = acting.character(ctx, action.actor)
    if not pc.standing:
        raise Refusal(f"{pc.name} is down, and can't change weapons. Heal them first.")
    if not (action.weapon or action.offhand or action.two_handed):
        raise Unclear("Wield what?", "weapon", sheet_lookup.choices(sheet_lookup.weapons(ctx, pc)))
    if action.offhand and action.two_handed:
        raise Refusal("A weapon in two hands leaves none for an offhand. Choose one or the other.")
    if action.offhand and pc.attacks_made and pc.attacks_left:
        raise Refusal(f"{pc.name} has begun to attack. Take up a pair once the action is over.")
    held_weapons = [
        sheet_lookup.weapon(ctx, pc, action.weapon) if action.weapon else pc.sheet.weapons[0]
    ]
    if action.offhand:
        held_weapons.append(sheet_lookup.weapon(ctx, pc, action.offhand, "offhand"))
    grip: Grip = "dual" if action.offhand else "two-handed" if action.two_handed else "single"
    if grip == "single" and _keeps_pair(ctx, pc, held_weapons[0]):
        held_weapons = _lead_with(ctx, pc, held_weapons[0])
    else:
        _take_in_hand(ctx, pc, held_weapons, grip)
    held = " and ".join(weapon.name for weapon in held_weapons)
    ctx.note("wields", pc, f"{held} in two hands" if action.two_handed else held)


def _keeps_pair(ctx: ActionContext, pc: Combatant, weapon: Weapon) -> bool:
    """Return whether choosing one weapon only says which hand of a pair strikes next.

    The turn card's menu can't take a pair up again, so it never splits one. The command does,
    except between attacks, where that would cost the rest of them.
    """
    between_attacks = pc.attacks_made > 0 and pc.attacks_left > 0
    of_the_pair = pc.sheet.grip == "dual" and weapon in pc.sheet.in_hand
    return of_the_pair and (ctx.prompt is not None or between_attacks)


def _lead_with(ctx: ActionContext, pc: Combatant, weapon: Weapon) -> list[Weapon]:
    """Make one of a pair the next to strike, and return both in that order."""
    if weapon != pc.next_weapon:
        if objection := _out_of_turn(pc):
            raise Refusal(objection)
        _take_in_hand(ctx, pc, [weapon, pc.next_weapon], "dual")
    return sorted(pc.sheet.in_hand, key=lambda held: held != weapon)


def _take_in_hand(
    ctx: ActionContext, pc: Combatant, held_weapons: list[Weapon], grip: Grip
) -> None:
    rules = ctx.table.rules
    rules.check_grip(held_weapons, grip)
    stowed = sheet_lookup.weapons(ctx, pc)
    for weapon in held_weapons:
        if weapon not in stowed:
            raise Refusal(
                f"{pc.name} has only one {weapon.name}. Add another with /character edit."
            )
        stowed.remove(weapon)
    weapons = (*held_weapons, *(weapon for weapon in stowed if weapon != rules.unarmed))
    pc.sheet = replace(pc.sheet, weapons=weapons, grip=grip)
