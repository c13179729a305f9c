"""An ability is limited by its uses, its uses in a scene, its recharge and its trigger."""

from bot import names
from bot.combat.combatant import Combatant
from bot.combat.rules import turns
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets.sheet import Ability

_WAITING = {
    "ally's best": "{power} waits for another player's best result in a fight.",
    "own best ranged": "{power} waits for the turn after their best result with a ranged attack.",
    "own worst": "{power} waits for the turn after their worst result.",
}


def unavailable(user: Combatant, ability: Ability | None) -> str | None:
    """Say why this ability can't be used now, and what to do next, if it can't."""
    if ability is None:
        return None
    key, whose = names.key(ability.name), f"{user.name}'s {ability.name}"
    if ability.always:
        return f"{whose} is always at work, and can't be set off. Pick another."
    if ability.uses and user.spent.get(key, 0) >= ability.uses:
        return f"{whose} has no uses left. More come by /character item, or /gm give."
    if ability.per_scene and user.spent_this_scene.get(key, 0) >= ability.per_scene:
        return f"{whose} is spent for this scene. Pick another, or wait for the scene to end."
    if key in user.recharging:
        return f"{whose} is recharging. Pick another until it is back."
    if ability.trigger and ability.name not in user.ready_now:
        if ability.name not in user.ready_next:
            cause = _WAITING[ability.trigger].format(power=whose)
            return f"{cause} You will be told when it comes."
        if not ability.free:
            return f"{whose} is for their next turn. Use it then."
    return None


def times(user: Combatant, ability: Ability | None) -> int:
    """Return how often an ability could be used in one turn, at most."""
    if ability is None:
        return user.attacks_left
    if unavailable(user, ability):
        return 0
    limits = [user.attacks_left, ability.uses, ability.per_scene, 1 if ability.recharge else 0]
    return min(filter(None, limits), default=0)


def require(user: Combatant, ability: Ability | None) -> None:
    if cause := unavailable(user, ability):
        raise Refusal(cause)


def free_is_spent(user: Combatant, ability: Ability | None) -> str | None:
    if ability and ability.free and names.key(ability.name) in user.used_free:
        return f"{ability.name} is free once a round, and {user.name} has used it. Wait."
    return None


def spend(table: Table, user: Combatant, ability: Ability | None) -> None:
    """Count one use. Rounds and turns are counted only while they are being taken."""
    if ability is None:
        return
    key = names.key(ability.name)
    if ability.uses:
        user.spent = user.spent | {key: user.spent.get(key, 0) + 1}
    if ability.per_scene:
        user.spent_this_scene = user.spent_this_scene | {key: user.spent_this_scene.get(key, 0) + 1}
    if ability.trigger:
        unready(user, ability.name, next_turn_too=ability.free)
    if turns.running(table):
        if ability.free:
            user.used_free += (key,)
        if ability.recharge:
            # The turn that is under way doesn't count.
            user.recharging = user.recharging | {
                key: ability.recharge + turns.has_turn(table, user)
            }


def unready(user: Combatant, power: str, *, next_turn_too: bool) -> None:
    user.ready_now = tuple(name for name in user.ready_now if name != power)
    if next_turn_too:
        user.ready_next = tuple(name for name in user.ready_next if name != power)


def turn_begins(user: Combatant) -> None:
    user.ready_now, user.ready_next = user.ready_now + user.ready_next, ()


def turn_ends(user: Combatant) -> None:
    user.ready_now = ()
    if user.recharging:
        user.recharging = {key: left - 1 for key, left in user.recharging.items() if left > 1}


def left_briefly(user: Combatant, ability: Ability) -> str:
    """Say how many times an ability can be used just now, briefly enough for the tracker."""
    key = names.key(ability.name)
    if key in user.recharging:
        return "recharging"
    counts = [(ability.uses, user.spent), (ability.per_scene, user.spent_this_scene)]
    lefts = [max(most - spent.get(key, 0), 0) for most, spent in counts if most]
    return f"×{min(lefts)}" if lefts else "charged"


def left(user: Combatant, ability: Ability) -> str:
    """Say what is left of a limited ability, in a few words."""
    key, said = names.key(ability.name), []
    if ability.uses:
        said.append(f"{max(ability.uses - user.spent.get(key, 0), 0)} of {ability.uses} left")
    if ability.per_scene:
        said.append(
            f"{max(ability.per_scene - user.spent_this_scene.get(key, 0), 0)} left this scene"
        )
    if ability.recharge:
        said.append("recharging" if key in user.recharging else "charged")
    return ", ".join(said)
