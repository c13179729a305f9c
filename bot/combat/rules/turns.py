"""This module says whether turns are being taken, and who may act. It changes nothing."""

from bot import names
from bot.combat import waiting
from bot.combat.combatant import Combatant
from bot.combat.table import Table


def one_side_down(table: Table) -> bool:
    """Return whether one side is all down. A hidden enemy doesn't count, lest play betray it.

    Nor does an ally: with no character standing, nobody is left to play.
    """
    return not (
        any(npc.standing and not (npc.hidden or npc.ally) for npc in table.npcs)
        and any(pc.standing and table.plays(pc) for pc in table.characters)
    )


def running(table: Table) -> bool:
    """Return whether turns are being taken."""
    return table.fight is not None and table.fight.phase != "lobby" and not one_side_down(table)


def has_turn(table: Table, combatant: Combatant) -> bool:
    """Return whether it is this combatant's turn. An NPC's is its leader's, or the GM's."""
    fight, combatant = table.fight, table.leader(combatant) or combatant
    return fight is not None and (
        fight.phase == "gm" if combatant.is_npc else combatant.id in fight.turn
    )


def spent(table: Table, npc: Combatant, otherwise: str) -> str:
    """Say that an NPC can't act now. `otherwise` is for one that the GM plays."""
    if not (pc := table.leader(npc)):
        return otherwise
    if not (running(table) and has_turn(table, npc)):
        return f"{npc.name} acts once a round, on {pc.name}'s turn. Wait for that."
    if npc.held_by:
        return f"{npc.name} can't act, because of {npc.held_by.name}. Wait until that ends."
    if npc.turn_done:
        return f"{npc.name} was only just summoned. It first acts in the next round."
    return f"{npc.name} has acted this round. Wait for the next."


def in_any_order(table: Table) -> bool:
    """Return whether characters act in any order: by an option, or as they face only obstacles."""
    return table.options.get("turn_order") == "free" or table.only_obstacles


def objection(table: Table, pc: Combatant) -> str | None:
    """Say why this character can't use their action now, if they can't."""
    if table.fight is None or not running(table):
        return "One side is down, so the turns have stopped. The GM can end the fight."
    if pc.id not in table.fight.turn:
        current = names.listed([table[who] for who in table.fight.turn]) or "the GM"
        step = "End being away with /auto." if pc.auto.away else waiting.sentence(table, pc.player)
        return f"It is {current}'s turn, not {pc.name}'s. {step}"
    if table.question(pc):
        return f"{pc.name} has a prompt to answer first. {waiting.sentence(table, pc.player)}"
    if pc.behavior in ("flight", "freeze"):
        return f"{pc.name} loses this turn to {pc.behavior.capitalize()}. Wait for the next."
    if pc.held_by:
        return f"{pc.name} can't act, because of {pc.held_by.name}. Wait until that ends."
    if not pc.can_act:
        return f"{pc.name} has used this round's action. Wait for the next round."
    return None


def whole_action_objection(table: Table, pc: Combatant) -> str | None:
    begun = None if pc.untouched else f"{pc.name} has begun to attack. Attack again, or /pass."
    return objection(table, pc) or begun
