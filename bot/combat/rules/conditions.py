"""A combatant gains Conditions and other effects, and loses them when their time is up."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat.actions import ClearFear
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import ConditionGained, Note
from bot.combat.rules import stacking
from bot.refusal import Refusal
from bot.rulesets.sheet import Effect, Use


def has_room(combatant: Combatant) -> bool:
    """Return whether a combatant can take one more Condition."""
    return no_room(combatant, Effect("", "mild")) is None


def no_room(holder: Combatant, effect: Effect) -> str | None:
    """Say why a combatant can't take this effect, if they can't."""
    others = _without(holder, effect.name)
    if effect.severity and not holder.sheet.takes_conditions:
        return f"{holder.name} is a minion, and takes no Conditions. Use /hp instead."
    if effect.severity and sum(bool(other.severity) for other in others) >= limits.CONDITIONS:
        return f"{holder.name} is at the limit of {limits.CONDITIONS} Conditions. Remove one first."
    if len(others) >= limits.EFFECTS:
        return f"{holder.name} is at the limit of {limits.EFFECTS} effects. Remove one first."
    return None


def public(holder: Combatant, effect: Effect) -> Effect:
    """Return an effect as players see it. Of what one NPC gave another, that is only the name."""
    return Effect(effect.name) if holder.is_npc and effect.from_enemy else effect


def gain(ctx: ActionContext, holder: Combatant, condition: Effect, in_place_of: int = 0) -> None:
    """Give an effect. Under one name, no harm or help counts twice."""
    if condition.rounds and not holder.is_npc and _is_on_defense(condition):
        partway = ctx.table.fight is not None and ctx.table.fight.phase == "gm"
        condition = replace(condition, gm_turn="partway" if partway else "awaited")
    # What one NPC gave another is a secret, and must not show in what a player gives.
    held = [
        it
        for it in holder.conditions
        if names.spelling(it.name) == names.spelling(condition.name)
        and (not holder.is_npc or it.from_enemy == condition.from_enemy)
    ]
    standing = stacking.combined(held, condition)
    others = _without(holder, condition.name)
    standing = standing[: max(limits.EFFECTS - len(others), 1)]
    holder.conditions = (*others, *standing)
    changed = [it for it in standing if it not in held] or standing[:1]
    for effect in changed:
        shown = public(holder, effect)
        penalty = ctx.table.rules.penalty(shown.severity) if shown.severity else ""
        ctx.emit(ConditionGained(holder.who, shown, penalty, in_place_of), secret=holder.hidden)
        in_place_of = 0


def _is_on_defense(effect: Effect) -> bool:
    uses = [modifier.use for modifier in effect.modifiers]
    return "defense" in uses or (bool(effect.severity) and effect.applies == "defense")


def lose(
    ctx: ActionContext, holder: Combatant, condition: Effect, note: Note = "condition ends"
) -> None:
    """Take off one effect. Its end is told once nothing of its name is left."""
    holder.conditions = tuple(it for it in holder.conditions if it != condition)
    if holder.conditions == _without(holder, condition.name):
        ctx.note(note, holder, condition.name)


def _without(holder: Combatant, name: str) -> tuple[Effect, ...]:
    return tuple(c for c in holder.conditions if names.spelling(c.name) != names.spelling(name))


def require_room(holder: Combatant, name: str) -> None:
    """Refuse a Condition of this name if there is no room for it."""
    if cause := no_room(holder, Effect(name, "mild")):
        raise Refusal(cause)


def end_behavior(ctx: ActionContext, pc: Combatant) -> None:
    if pc.behavior:
        ctx.note("behavior ends", pc, pc.behavior.capitalize())
    pc.behavior, pc.behavior_ticking = None, False


def afraid(pc: Combatant) -> bool:
    return any(condition.fear for condition in pc.conditions)


def clear_fear(ctx: ActionContext, action: ClearFear) -> None:
    for pc in ctx.table.characters:
        for condition in pc.conditions:
            if condition.fear:
                lose(ctx, pc, condition)


def start_ticking(owner: Combatant) -> None:
    """Mark what the turn that is beginning will count against. What comes later is spared."""
    owner.behavior_ticking = owner.behavior is not None
    owner.conditions = tuple(replace(c, ticking=True) if c.rounds else c for c in owner.conditions)


def tick(ctx: ActionContext, owner: Combatant) -> None:
    """Take a round off all that was marked when this turn began."""
    if owner.behavior_ticking:
        end_behavior(ctx, owner)
    for effect in owner.conditions:
        if effect.ticking and effect.rounds == 1 and not effect.gm_turn:
            lose(ctx, owner, effect)
    owner.conditions = tuple(_ticked(e) if e.ticking else e for e in owner.conditions)


def _ticked(effect: Effect) -> Effect:
    if effect.rounds == 1:
        return replace(effect, ticking=False, gm_turn="overdue")
    return replace(effect, ticking=False, rounds=effect.rounds and effect.rounds - 1)


def gm_turn_ends(ctx: ActionContext, pc: Combatant) -> None:
    """Count a GM's turn against a character's effects on defense, and end the overdue ones."""
    for effect in pc.conditions:
        if effect.gm_turn == "overdue":
            lose(ctx, pc, effect)
    pc.conditions = tuple(
        replace(e, gm_turn="awaited" if e.gm_turn == "partway" else None) if e.gm_turn else e
        for e in pc.conditions
    )


def spend_on_roll(holder: Combatant, use: Use, *, keep_harmful: bool = False) -> None:
    """End the effects that were for the next roll of this use. Its working has shown them."""
    holder.conditions = tuple(
        effect
        for effect in holder.conditions
        if not (effect.until == "roll" and effect.counts(use)) or (keep_harmful and effect.harmful)
    )


def end_scene(holder: Combatant) -> None:
    lasting = ("removed", "rest")
    holder.conditions = tuple(e for e in holder.conditions if e.until in lasting and not e.rounds)


def end_with_rest(ctx: ActionContext, holder: Combatant) -> None:
    for effect in holder.conditions:
        if effect.until == "rest":
            lose(ctx, holder, effect)
