"""These rules end a bare cup: it is checked, aided or abandoned."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat import card_keys
from bot.combat.actions import CheckVitals, GiveAid
from bot.combat.context import ActionContext
from bot.combat.events import BareCupAbandoned, BareCupChecked, BareCupLifted, BareCupPeeked, Said
from bot.combat.prompts import StillDown, UnderBareCup
from bot.combat.rules import cup as cup_rules
from bot.combat.rules import narration
from bot.combat.table import Table
from bot.combat.types import BareCup, Grave, Who
from bot.refusal import Refusal
from bot.rulesets.death import Aid, CupReading
from bot.rulesets.death.outcomes import OutcomeTable
from bot.rulesets.death.saves import DeathSaves

NO_SAVES = "{name}'s rule has no saves. Check vitals lifts the cup."


def read(ctx: ActionContext, cup: BareCup) -> CupReading:
    """Return what is under a cup. Nobody is told."""
    faces = tuple(cup_rules.open_die(ctx, die).face for die in cup.dice)
    return CupReading(cup.rule, faces, cup.marks, cup.aid)


def cannot_lift(ctx: ActionContext, cup: BareCup) -> str | None:
    """Say why the caller can't check or aid this name, if they can't."""
    if ctx.is_gm:
        return None
    if cup.checked and cup_rules.gm_reads_first(ctx.table):
        return cup_rules.CHECKED.format(name=cup.who.name)
    if cup.who.user == ctx.caller.user:
        return (
            f"{cup.who.name} is yours to play, so someone else has to lift the cup. To seal a "
            "name for someone else, give /cup seal its player."
        )
    return None


def check_vitals(ctx: ActionContext, prompt: UnderBareCup, action: CheckVitals) -> None:
    by = _lifter(ctx, prompt.cup, action.actor)
    if line := narration.cleaned(action.say):
        ctx.on_card("").emit(Said(by, line, ctx.caller.user))
    _check(ctx, prompt, by, None)


def give_aid(ctx: ActionContext, action: GiveAid) -> None:
    prompt = ctx.answering(UnderBareCup)
    if not isinstance(prompt.cup.rule, DeathSaves):
        raise Refusal(NO_SAVES.format(name=prompt.cup.who.name))
    _check(ctx, prompt, _lifter(ctx, prompt.cup), action.aid)


def _lifter(ctx: ActionContext, cup: BareCup, called: str = "") -> Who:
    """Return the caller, by the name that they typed or go by, if they may lift this cup."""
    if objection := cannot_lift(ctx, cup):
        raise Refusal(objection)
    name = names.clean(called) if called.strip() else ctx.caller.name or "Someone"
    return Who(name, ctx.caller.user)


def _check(ctx: ActionContext, prompt: UnderBareCup, by: Who, aid: Aid | None) -> None:
    first_check = not prompt.cup.checked
    if first_check:
        prompt.cup = replace(prompt.cup, aid=aid)
    if not cup_rules.gm_reads_first(ctx.table):
        return lift(ctx, prompt, by)
    if first_check:
        prompt.cup = replace(prompt.cup, checked=True)
        ctx.on_card(prompt).emit(BareCupChecked(prompt.cup.who, by, aid))
    return peek(ctx, prompt) if ctx.is_gm else None


def announce(ctx: ActionContext, prompt: UnderBareCup) -> None:
    lift(ctx, prompt, Who(ctx.caller.name or "The GM", ctx.caller.user))


def peek(ctx: ActionContext, prompt: UnderBareCup) -> None:
    ctx.tell_caller(BareCupPeeked(prompt.cup.who, read(ctx, prompt.cup)))


def lift(ctx: ActionContext, prompt: UnderBareCup, by: Who | None) -> None:
    """Show every die. The dead get a grave, and the stable or dying the offer of a new cup."""
    cup, reading = prompt.cup, read(ctx, prompt.cup)
    ctx.close(prompt)
    card, counts = "", reading.counts
    if reading.dead:
        grave = Grave(cup.who, cup.id, ctx.world.now, 0, 0, cup.last_words, _cause(reading))
        cup_rules.bury(ctx.table, grave)
    elif counts and counts.state != "awake":
        rule = DeathSaves(cup.rule.modifier, start=counts)
        again = BareCup(id=ctx.world.new_id(), who=cup.who, rule=rule, last_words=cup.last_words)
        ctx.ask(offer := StillDown(cup=again))
        card = card_keys.of(offer, ctx.table)
        for oldest in still_down(ctx.table)[: -limits.BARE_CUPS]:
            ctx.close(oldest)
    dice = tuple(cup_rules.open_die(ctx, die) for die in cup.dice)
    words = cup.last_words if reading.dead else ""
    ctx.on_card(card).emit(BareCupLifted(cup.who, cup.id, by, reading, dice, words))


def _cause(reading: CupReading) -> str:
    if isinstance(rule := reading.rule, OutcomeTable):
        return f"{rule.notation} = {rule.total(reading.faces)}: {rule.outcome(reading.faces).name}"
    return "three failures"


def still_down(table: Table) -> list[StillDown]:
    return [prompt for prompt in table.prompts if isinstance(prompt, StillDown)]


def abandon_lost(ctx: ActionContext) -> None:
    """Give up on each cup that holds a die which this key can't open."""
    for prompt in ctx.table.bare_cups:
        if any(ctx.world.sealer.open(die.sealed) is None for die in prompt.cup.dice):
            ctx.emit(abandoned(prompt.cup, prompt.cup.who))
            ctx.close(prompt)
            ctx.table.undo = []


def forget(ctx: ActionContext, user: int) -> None:
    """Take a person's names off the table, and leave their dice unopened."""
    if isinstance(ctx.table.death_rule, OutcomeTable):
        # Nothing says who typed it.
        ctx.table.death_rule = ""
    for prompt in ctx.table.prompts:
        if isinstance(prompt, UnderBareCup | StillDown) and prompt.cup.who.user == user:
            ctx.close(prompt)
            if isinstance(prompt, UnderBareCup):
                ctx.emit(abandoned(prompt.cup))


def abandoned(cup: BareCup, who: Who | None = None) -> BareCupAbandoned:
    return BareCupAbandoned(who, cup.id, tuple(die.fingerprint for die in cup.dice))
