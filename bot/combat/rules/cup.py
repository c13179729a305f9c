"""A d20 is sealed when a character falls, and nobody knows their fate until it is opened."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot import limits, names
from bot.combat import acting, card_keys, lookup
from bot.combat.actions import (
    AbandonCups,
    Announce,
    CheckAll,
    CheckVitals,
    LeaveLastWords,
    MarkSurvivor,
    Peek,
)
from bot.combat.combatant import Combatant, Cup
from bot.combat.context import ActionContext
from bot.combat.events import CupAbandoned, CupLifted, Fell, LastWordsLeft, Peeked
from bot.combat.prompts import OneSideDown, Survivor, Turn, UnderTheCup
from bot.combat.rules import conditions, narration, turns
from bot.combat.table import Table
from bot.combat.types import Grave, HiddenDie, ShownDie, Who
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets.death.outcomes import uncertain_death
from bot.rulesets.sheet import SEVERITIES, Effect

CHECKED = "{name} has been checked. Wait for the GM to announce it."


@lru_cache(maxsize=256)
def survival_chance(hp: int, bonus: int) -> int:
    """Return the chance of living, in percent."""
    return int(100 * uncertain_death(hp + bonus).chance_to_live())


def _lives(die: int, hp: int, bonus: int) -> bool:
    return not uncertain_death(hp + bonus).outcome([die]).kills


def bonus(table: Table, pc: Combatant) -> int:
    return pc.sheet.level if table.settings["less_deadly"] == "on" else 0


def gm_reads_first(table: Table) -> bool:
    """Return whether a checked cup waits for Announce. With no GM, it would wait for ever."""
    return table.settings["vitals"] == "gm" and bool(table.gms)


def seal(ctx: ActionContext, faces: Iterable[int]) -> tuple[HiddenDie, ...]:
    """Seal faces from `ctx.world.dice`. Those from `ctx.dice` would be on record."""
    return tuple(HiddenDie(*ctx.world.sealer.seal(face)) for face in faces)


def open_die(ctx: ActionContext, die: Cup | HiddenDie) -> ShownDie:
    """Return what a sealed die shows, or refuse if the bot lacks its key."""
    opened = ctx.world.sealer.open(die.sealed)
    if opened is None:
        raise Refusal("This die was sealed under another key. The bot's host has to restore it.")
    return ShownDie(*opened, die.fingerprint)


def bury(table: Table, grave: Grave) -> None:
    table.graves = [*table.graves, grave][-limits.GRAVES :]


def fall(ctx: ActionContext, pc: Combatant, damage: int = 0, dealer: str = "") -> None:
    """Roll and seal a character's die, and put them under the cup."""
    (die,) = seal(ctx, uncertain_death().roll(ctx.world.dice))
    pc.status = "uncertain"
    if (fight := ctx.table.fight) and fight.round:
        pc.fell_in = (*pc.fell_in, fight.round)[-limits.ROUNDS_CHARTED :]
    if fight and pc.id in fight.turn:
        # The cup's card tells the whole of that turn, so it needn't name the blow again.
        damage, dealer = 0, ""
    pc.cup = Cup(die.sealed, die.fingerprint, bonus(ctx.table, pc), damage=damage, dealer=dealer)
    ctx.ask(UnderTheCup(who=pc.id))
    ctx.emit(Fell(pc.who, pc.hp, survival_chance(pc.hp, pc.cup.bonus), die.fingerprint))


def check_vitals(ctx: ActionContext, action: CheckVitals) -> None:
    if ctx.is_gm and not action.actor and names.key(action.target) == "party":
        narration.tell(ctx, None, action.say)
        return _check_everyone(ctx)
    fallen, cup = _under_the_cup(ctx, action.target, "Check whose vitals?", _checkable(ctx))
    if cup.checked and gm_reads_first(ctx.table):
        if not ctx.is_gm:
            raise Refusal(CHECKED.format(name=fallen.name))
        return _show_privately(ctx, fallen, cup)
    if ctx.is_gm and not action.actor and not isinstance(ctx.prompt, Turn):
        narration.tell(ctx, None, action.say)
        return _check(ctx, fallen, cup)
    if nobody_else_can(ctx.table) and fallen.player == ctx.caller.user:
        narration.tell(ctx, fallen, action.say)
        return _check(ctx, fallen, cup, fallen)

    checker = _checker(ctx, action.actor)
    extra = ctx.allow(cannot_check(ctx.table, checker, fallen))
    kneels = _costs_an_action(ctx.table, fallen) and not extra
    told_on = ctx.on_card(card_keys.turn(ctx.table, checker.id) if kneels else "")
    narration.tell(told_on, checker, action.say)
    if kneels:
        checker.acted = True
        told_on.note("kneels", checker)
    return _check(ctx, fallen, cup, checker, extra)


def cannot_check(table: Table, checker: Combatant, fallen: Combatant) -> str | None:
    """Say why a standing character can't check these vitals now, if they can't."""
    if checker.held_by:
        return f"{checker.name} can't act, because of {checker.held_by.name}. Ask another."
    if not checker.composed:
        return f"{checker.name} is too shaken to check vitals. Someone else must."
    if _costs_an_action(table, fallen) and (cause := turns.whole_action_objection(table, checker)):
        return f"Checking vitals takes a turn's action. {cause}"
    return None


def can_check(table: Table, checker: Combatant) -> bool:
    """Return whether a character could check anyone's vitals now."""
    fallen = _unchecked(table)
    return checker.standing and any(not cannot_check(table, checker, pc) for pc in fallen)


def _unchecked(table: Table) -> list[Combatant]:
    return [pc for pc in table.characters if pc.cup and not pc.cup.checked]


def _checkable(ctx: ActionContext) -> list[Combatant]:
    """Return those whose vitals the caller could check now, as far as that is known yet."""
    table, fallen = ctx.table, _unchecked(ctx.table)
    if isinstance(ctx.prompt, Turn):
        return [pc for pc in fallen if not cannot_check(table, table[ctx.prompt.who], pc)]
    if ctx.is_gm:
        return fallen
    if nobody_else_can(table) and (own := [pc for pc in fallen if pc.player == ctx.caller.user]):
        return own
    if any(pc.player == ctx.caller.user and can_check(table, pc) for pc in table.party):
        return fallen
    # Every pick would be refused, so one stands for all and nothing is asked.
    return fallen[:1]


def _costs_an_action(table: Table, fallen: Combatant) -> bool:
    hope = fallen.cup is not None and survival_chance(fallen.hp, fallen.cup.bonus) > 0
    return hope and turns.running(table)


def nobody_else_can(table: Table) -> bool:
    """Return whether a player may lift their own cup: no GM is playing, and nobody stands."""
    return table.enemies_act_alone and not any(pc.standing for pc in table.party)


def leave_last_words(ctx: ActionContext, action: LeaveLastWords) -> None:
    pc, cup = own_cup(ctx, ctx.answering(UnderTheCup))
    cup.last_words = new_last_words(ctx, pc.who, cup.last_words, action.words)


def new_last_words(ctx: ActionContext, who: Who, old: str, typed: str) -> str:
    """Return the words that were typed, and tell the table only that there are some."""
    words = narration.cleaned(typed)
    if words == old:
        raise Refusal("That changes nothing. Press Last words to write others.")
    ctx.emit(LastWordsLeft(who, withdrawn=not words))
    return words


def own_cup(ctx: ActionContext, prompt: UnderTheCup) -> tuple[Combatant, Cup]:
    """Return the fallen character and their cup, or refuse anyone but their player."""
    pc, cup = _under_the_cup(ctx, prompt.who, "")
    if pc.owner != ctx.caller.user:
        raise Refusal(f"Only {pc.name}'s player leaves their last words. You can Check vitals.")
    return pc, cup


def _checker(ctx: ActionContext, text: str) -> Combatant:
    turn = ctx.table.fight.turn if ctx.table.fight and turns.running(ctx.table) else None
    checker = acting.character(ctx, text, lambda pc: pc.standing and (not turn or pc.id in turn))
    if not checker.standing:
        raise Refusal(f"{checker.name} is down. A standing ally, or the GM, has to check.")
    return checker


def _check(
    ctx: ActionContext,
    fallen: Combatant,
    cup: Cup,
    by: Combatant | None = None,
    extra: bool = False,
) -> None:
    if not gm_reads_first(ctx.table):
        return _lift(ctx, fallen, cup, by, extra)
    cup.checked = True
    if under_cup := ctx.table.prompt(UnderTheCup, fallen):
        ctx.renew(under_cup)
    ctx.on_card(card_keys.about(UnderTheCup, fallen.id)).note("vitals read", fallen, extra=extra)
    if ctx.is_gm:
        _show_privately(ctx, fallen, cup)
    return None


def check_all(ctx: ActionContext, action: CheckAll) -> None:
    ctx.renew(ctx.answering(OneSideDown))
    _check_everyone(ctx)


def _check_everyone(ctx: ActionContext) -> None:
    unchecked = [(pc, pc.cup) for pc in ctx.table.party if pc.cup and not pc.cup.checked]
    if not unchecked:
        raise Refusal("Everyone has been checked. /combat status shows how they are.")
    for pc, cup in unchecked:
        _check(ctx, pc, cup)


def announce(ctx: ActionContext, action: Announce) -> None:
    fallen, cup = _under_the_cup(ctx, ctx.answering(UnderTheCup).who, "")
    _lift(ctx, fallen, cup)


def _lift(
    ctx: ActionContext, pc: Combatant, cup: Cup, by: Combatant | None = None, extra: bool = False
) -> None:
    die = open_die(ctx, cup)
    alive = _lives(die.face, pc.hp, cup.bonus)
    pc.status, pc.cup = "unconscious" if alive else "dead", None
    ctx.drop(UnderTheCup, pc)
    if alive and pc.sheet.takes_conditions:
        ctx.ask(Survivor(who=pc.id))
    if not alive:
        bury(ctx.table, Grave(pc.who, pc.id, ctx.world.now, die.face, pc.hp, cup.last_words))
    checker, words = by.who if by else None, "" if alive else cup.last_words
    verdict = (die.face, pc.hp, cup.bonus, alive, die.proof, die.fingerprint)
    ctx.on_card(card_keys.about(Survivor, pc.id)).emit(
        CupLifted(pc.who, checker, *verdict, extra, words, pc.portrait)
    )


def peek(ctx: ActionContext, action: Peek) -> None:
    target = action.target or (ctx.prompt.who if isinstance(ctx.prompt, UnderTheCup) else "")
    _show_privately(ctx, *_under_the_cup(ctx, target, "Peek under whose cup?"))


def _show_privately(ctx: ActionContext, pc: Combatant, cup: Cup) -> None:
    die = open_die(ctx, cup).face
    alive = _lives(die, pc.hp, cup.bonus)
    ctx.tell_caller(Peeked(pc.who, die, pc.hp, cup.bonus, alive))


def _under_the_cup(
    ctx: ActionContext, text: str, question: str, likely: Sequence[Combatant] = ()
) -> tuple[Combatant, Cup]:
    if text:
        pc = lookup.one(text, lookup.visible(ctx))
    else:
        fallen = likely or [c for c in ctx.table.characters if c.cup]
        none = "Nobody is under the cup. A die is sealed at a fall to 0 HP, or by /cup seal."
        pc = lookup.obvious(fallen, question, "target", none)
    if pc.cup is None:
        raise Refusal(f"{pc.name} isn't under the cup. /combat status shows how they are.")
    return pc, pc.cup


def mark_survivor(ctx: ActionContext, action: MarkSurvivor) -> None:
    prompt = ctx.answering(Survivor)
    pc, rules = ctx.table[prompt.who], ctx.table.rules
    if action.severity is None:
        choices = [Choice(s, s.capitalize(), rules.penalty(s)) for s in SEVERITIES]
        question = f"What does it cost {pc.name} to have lived?"
        raise Unclear(question, "severity", [*choices, Choice("none", "None")])
    ctx.close(prompt)
    if action.severity == "none":
        ctx.note("no condition", pc)
    else:
        scar = Effect(f"{action.severity.capitalize()} scar", action.severity)
        conditions.require_room(pc, scar.name)
        conditions.gain(ctx, pc, scar)


def abandon(ctx: ActionContext, action: AbandonCups) -> None:
    """Give up on the dice that this key can't open. None is opened, and none is rolled again."""
    for pc in ctx.table.characters:
        if pc.cup and ctx.world.sealer.open(pc.cup.sealed) is None:
            ctx.emit(CupAbandoned(pc.who, pc.cup.fingerprint))
            pc.status, pc.cup = "unconscious", None
            ctx.drop(UnderTheCup, pc)
            ctx.table.undo = []
