"""After a character's roll, effects for one roll end, and powers are set off."""

from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import PowerReady
from bot.combat.prompts import PowerOffer
from bot.combat.rules import conditions, turns, uses
from bot.rulesets.protocol import Grade, Roll
from bot.rulesets.sheet import Ability, Use, Weapon


def after_roll(ctx: ActionContext, pc: Combatant, use: Use, roll: Roll | None) -> None:
    """Spend the effects that were for this roll, and set off powers unless `roll` is None."""
    conditions.spend_on_roll(pc, use)
    if roll:
        set_off(ctx, pc, roll)


def set_off(ctx: ActionContext, pc: Combatant, roll: Roll, weapon: Weapon | None = None) -> None:
    """Make ready each of the party's powers whose trigger this roll meets."""
    critical = roll.grade in (Grade.CRITICAL_SUCCESS, Grade.CRITICAL_FAILURE)
    if not (critical and turns.running(ctx.table)):
        return
    best = roll.grade is Grade.CRITICAL_SUCCESS
    for owner in (it for it in ctx.table.side_of(pc) if not it.is_npc):
        met = {
            "ally's best": best and owner is not pc,
            "own best ranged": best and owner is pc and weapon is not None and weapon.ranged,
            "own worst": not best and owner is pc,
        }
        for ability in ctx.table.rules.abilities(owner.sheet):
            if ability.trigger and met[ability.trigger]:
                _make_ready(ctx, owner, ability)


def _make_ready(ctx: ActionContext, owner: Combatant, ability: Ability) -> None:
    if uses.free_is_spent(owner, ability):
        return
    owner.ready_next = tuple(dict.fromkeys([*owner.ready_next, ability.name]))
    if not ability.free:
        ctx.emit(PowerReady(owner.who, ability.name, at_once=False))
    elif not ctx.table.prompt(PowerOffer, owner):
        offer = PowerOffer(who=owner.id, power=ability.name)
        ctx.ask(offer)
        ctx.on_card(offer).emit(PowerReady(owner.who, ability.name, at_once=True))


def drop_lapsed_offers(ctx: ActionContext) -> None:
    for offer in [prompt for prompt in ctx.table.prompts if isinstance(prompt, PowerOffer)]:
        owner = ctx.table[offer.who]
        ready = offer.power in owner.ready_now + owner.ready_next
        if not (ready and owner.standing and owner.seated):
            ctx.close(offer)
