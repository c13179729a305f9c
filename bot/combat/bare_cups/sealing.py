"""These rules put a name under the cup, and add the saves and hits of a series."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import limits, names
from bot.combat import acting
from bot.combat.actions import AddMark, SealAgain, SealName
from bot.combat.bare_cups import choosing_rules, lifting
from bot.combat.context import ActionContext
from bot.combat.events import BareCupSealed, MarkAdded
from bot.combat.prompts import StillDown, UnderBareCup
from bot.combat.rules import cup as cup_rules
from bot.combat.types import BareCup, HiddenDie, Who
from bot.refusal import Choice, Refusal, Tradeoff
from bot.rulesets.death.outcomes import OutcomeTable
from bot.rulesets.death.saves import SIDES, Counts, DeathSaves


def seal_name(ctx: ActionContext, action: SealName) -> None:
    name = names.clean(action.name)
    limits.within("The modifier", action.modifier)
    rule = choosing_rules.choose(ctx, action.rule)
    if action.player:
        acting.require_invitable(ctx, action.player)
    player = action.player or (None if ctx.is_gm else ctx.caller.user)
    rule = replace(rule, modifier=rule.modifier + action.modifier)
    cup = BareCup(id=ctx.world.new_id(), who=Who(name, player), rule=rule)
    if isinstance(rule, DeathSaves) and (dying := _still_dying(ctx, name)):
        if action.goes_on is None:
            choices = [Choice("true", "Keep the counts"), Choice("false", "Start afresh")]
            raise Tradeoff(f"{name} was still dying when last checked.", "goes_on", choices)
        cup = _amended(dying, action) if action.goes_on else cup
    _seal(ctx, cup)
    if action.player:
        ctx.table.meet(action.player, action.player_name)


def _amended(cup: BareCup, action: SealName) -> BareCup:
    """Return an earlier cup with the modifier and the player that were typed, if any were."""
    cup = replace(cup, rule=replace(cup.rule, modifier=action.modifier or cup.rule.modifier))
    if action.player in (None, cup.who.user):
        return cup
    # Last words are their author's alone.
    return replace(cup, who=Who(cup.who.name, action.player), last_words="")


def _still_dying(ctx: ActionContext, name: str) -> BareCup | None:
    """Return the cup that would go on from this name's counts, if it has any to lose."""
    for cup in (it.cup for it in lifting.still_down(ctx.table)):
        same = names.spelling(cup.who.name) == names.spelling(name)
        if same and isinstance(cup.rule, DeathSaves):
            counts = cup.rule.start
            return cup if counts.state == "dying" and counts != Counts() else None
    return None


def seal_again(ctx: ActionContext, action: SealAgain) -> None:
    _seal(ctx, ctx.answering(StillDown).cup)


def _seal(ctx: ActionContext, cup: BareCup) -> None:
    table, name = ctx.table, cup.who.name
    taken = [it.cup.who.name for it in table.bare_cups]
    taken += [pc.name for pc in table.characters if pc.cup]
    if names.spelling(name) in map(names.spelling, taken):
        raise Refusal(f"{name} is under the cup already. /combat status brings the buttons back.")
    if len(table.bare_cups) >= limits.BARE_CUPS:
        raise Refusal(
            f"A channel can have {limits.BARE_CUPS} names under the cup. Lift one first, with "
            "/checkvitals."
        )
    for earlier in lifting.still_down(table):
        if names.spelling(earlier.cup.who.name) == names.spelling(name):
            ctx.close(earlier)
    if isinstance(cup.rule, OutcomeTable):
        cup = replace(cup, dice=cup_rules.seal(ctx, cup.rule.roll(ctx.world.dice)))
    ctx.ask(prompt := UnderBareCup(cup=cup))
    ctx.on_card(prompt).emit(BareCupSealed(cup.who, cup.id, cup.rule, _fingerprints(cup.dice)))


def cannot_add(cup: BareCup) -> str | None:
    """Say why a cup takes no more saves or hits, if it takes none. Only public facts count."""
    if not isinstance(cup.rule, DeathSaves):
        return lifting.NO_SAVES.format(name=cup.who.name)
    if cup.checked:
        return cup_rules.CHECKED.format(name=cup.who.name)
    if len(cup.marks) >= limits.MARKS:
        return f"A cup holds {limits.MARKS} saves and hits. Check vitals lifts it."
    return None


def _not_theirs(ctx: ActionContext, cup: BareCup) -> str | None:
    """Say why the caller can't add to a series, if they can't. With no player or GM, all can."""
    allowed = [user for user in (cup.who.user, *ctx.table.gms) if user]
    if allowed and ctx.caller.user not in allowed:
        return (
            f"Only {cup.who.name}'s player or the GM adds saves and hits. You can Heal, "
            "Stabilize or Check vitals."
        )
    return None


def add_mark(ctx: ActionContext, action: AddMark) -> None:
    """Add a save or a hit. It does the same whatever the dice show, except for a 20 that counts."""
    prompt = ctx.answering(UnderBareCup)
    cup = prompt.cup
    if objection := _not_theirs(ctx, cup) or cannot_add(cup):
        raise Refusal(objection)
    if action.after != len(cup.marks):
        raise Refusal(f"That card is out of date. Use {cup.who.name}'s newest one.")
    # Before the roll, so that a lost key takes no roll back.
    lifting.read(ctx, cup)
    new = cup_rules.seal(ctx, [ctx.world.dice.roll(SIDES)] if action.mark == "save" else [])
    prompt.cup = cup = replace(cup, dice=cup.dice + new, marks=(*cup.marks, action.mark))
    ctx.on_card(prompt).emit(MarkAdded(cup.who, cup.id, cup.marks, _fingerprints(new)))
    if (counts := lifting.read(ctx, cup).counts) and counts.state == "awake":
        lifting.lift(ctx, prompt, by=None)


def _fingerprints(dice: Sequence[HiddenDie]) -> tuple[str, ...]:
    return tuple(die.fingerprint for die in dice)
