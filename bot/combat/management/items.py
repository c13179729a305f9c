"""A character gains, spends or hands over a supply. None of that takes an action."""

from collections.abc import Sequence

from bot import names
from bot.combat import acting, lookup
from bot.combat.actions import ChangeItem
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import AmmunitionUnspent, ItemChanged, ItemHanded
from bot.combat.management import creatures, sheets
from bot.combat.supplies import counting, typed
from bot.combat.supplies.counting import Supply
from bot.combat.table import Table
from bot.refusal import Choice, Refusal, Tradeoff, Unclear
from bot.rulesets.sheet import Ability, Item
from bot.rulesets.statlines.guesses import is_consumable

_AMOUNTS = (1, 2, 3, 5, 10, 20, 50, 100)


def keeps(ctx: ActionContext, pc: Combatant) -> bool:
    """Return whether the caller may change a character's supplies. No fall changes who may."""
    return ctx.is_gm or ctx.caller.user in (pc.owner, pc.player)


def can_loot(ctx: ActionContext, pc: Combatant) -> bool:
    """Return whether the caller may take from someone else's character, who is known to be dead."""
    dead = pc.status == "dead" and ctx.table.plays(pc)
    return dead and any(keeps(ctx, other) for other in _heirs(ctx.table, pc))


def holder(ctx: ActionContext, text: str) -> Combatant:
    """Return the character meant, or raise `Elsewhere` for the caller's own at another table."""
    table, mine = ctx.table, acting.owned_or_played(ctx)
    if text:
        pc = acting.character_named(ctx, text)
    elif ctx.is_gm and table.party:
        pc = lookup.obvious(table.party, "Whose items?", "character", "")
    elif mine:
        seated = [pc for pc in mine if table.plays(pc)]
        living = [pc for pc in seated if pc.status != "dead"]
        pc = lookup.obvious(living or seated or mine, "Whose items?", "character", "")
    else:
        pc = acting.own_character(ctx, "")
    if table.get(pc.id) is None:
        raise acting.Elsewhere(pc)
    if not (keeps(ctx, pc) or can_loot(ctx, pc)):
        raise Refusal(f"{pc.name}'s items aren't yours to change. Ask their player, or the GM.")
    return pc


def change(ctx: ActionContext, action: ChangeItem) -> None:
    pc, name, amount = holder(ctx, action.character), action.name, action.amount.strip()
    if not name.strip():
        supplies = [typed.choice(it) for it in counting.of(pc)]
        if not supplies:
            raise Refusal(f"{pc.name} counts nothing yet. Give a name too, such as gold.")
        raise Unclear(f"Which of {pc.name}'s items?", "name", supplies)
    if not amount:
        name, amount = typed.name_and_amount(pc, name)
    sign, size = typed.quantity(amount) if amount else ("", None)
    looting = not keeps(ctx, pc)
    if looting or action.give_to.strip() or action.way == "give":
        supply = typed.held(pc, name)
        if not amount and supply.held > 1:
            raise Unclear("How many change hands?", "amount", _parts_of(supply, ""))
        if sign == "-":
            question = f"This takes from {pc.name}, and needs no minus. Is that what you mean?"
            raise Tradeoff(question, "amount", [Choice(str(size or "all"), "Yes", "hand it over")])
        _hand_over(ctx, pc, _receiver(ctx, pc, action.give_to), supply, size or supply.held)
    elif sign == "-" or action.way == "spend":
        supply = typed.held(pc, name)
        if not amount and supply.held > 1:
            raise Unclear("How many are spent?", "amount", _parts_of(supply, "-"))
        spent = size or supply.held
        total = counting.add(pc, supply, -spent)
        ctx.emit(ItemChanged(pc.who, supply.name, -spent, total, _by(ctx, pc)))
    elif size is None and amount:
        supply = typed.held(pc, name)
        ways = [Choice("spend", "Spend it all"), Choice("give", "Hand it all over")]
        raise Unclear(f"{pc.name} has {supply.name} ×{supply.held:,}. What of it?", "way", ways)
    else:
        _gain(ctx, pc, typed.gained(pc, name), size)


def _parts_of(supply: Supply, sign: str) -> list[Choice]:
    """Return some amounts up to all that there is of a supply."""
    sizes = [size for size in (*_AMOUNTS, supply.held) if size <= supply.held]
    return [Choice(f"{sign}{size}", f"{sign}{size:,}") for size in dict.fromkeys(sizes)]


def _by(ctx: ActionContext, pc: Combatant) -> int | None:
    """Return the caller, to be named on the card, unless they own the character."""
    return None if ctx.caller.user == pc.owner else ctx.caller.user


def _gain(ctx: ActionContext, pc: Combatant, what: Supply | Item, size: int | None) -> None:
    if size is None:
        choices = [Choice(f"+{size}", f"+{size}") for size in _AMOUNTS]
        choices += _parts_of(what, "-") if isinstance(what, Supply) and what.held else []
        raise Unclear(f"By how much does {pc.name}'s {what.name} change?", "amount", choices)
    if isinstance(what, Supply):
        total = counting.add(pc, what, size)
    else:
        total = counting.start(pc, what, size, unsure=is_consumable(what.name))
        # The answer is an edit, which a stand-in can't make.
        if ctx.is_gm or (ctx.caller.user == pc.owner and pc.standing):
            sheets.ask_about(ctx, pc, [what.name])
    ctx.emit(ItemChanged(pc.who, what.name, size, total, _by(ctx, pc)))
    note_unspent(ctx, pc, Item(what.name, size))


def note_unspent(ctx: ActionContext, pc: Combatant, gained: Item) -> None:
    """Say so if a character's first arrows, or the like, are ones that shooting won't spend."""
    supply = counting.called(gained.name, counting.of(pc))
    first = supply is not None and supply.held == gained.count
    if first and counting.shoots_for_free(pc, gained.name):
        ctx.emit(AmmunitionUnspent(pc.who, gained.name))


def _heirs(table: Table, giver: Combatant) -> list[Combatant]:
    """Return the seated characters to whom this one could hand something."""
    return [pc for pc in table.party if not _cannot_receive(giver, pc)]


def _cannot_receive(giver: Combatant, pc: Combatant) -> str | None:
    if pc is giver:
        return f"{pc.name} has it already. Name someone else, or leave out give_to."
    if pc.status == "dead":
        return f"{pc.name} is dead. Name someone else."
    if pc.sheet.ruleset != giver.sheet.ruleset:
        return f"{pc.name} is a character of another game. Name someone else."
    return None


def _receiver(ctx: ActionContext, giver: Combatant, text: str) -> Combatant:
    """Return who is handed something. Whoever loots the dead takes for a character of their own."""
    table = ctx.table
    able = [pc for pc in _heirs(table, giver) if keeps(ctx, giver) or keeps(ctx, pc)]
    if not text.strip():
        return lookup.obvious(able, "To whom?", "give_to", "Nobody else is seated here to take it.")
    pc = lookup.one(text, _likeliest(text, able) or table.characters, "give_to", "character here")
    if cause := _cannot_receive(giver, pc):
        raise Refusal(cause)
    if not (keeps(ctx, giver) or keeps(ctx, pc)):
        raise Refusal(f"You can take {giver.name}'s things only for a character of your own.")
    return pc


def _likeliest(text: str, able: Sequence[Combatant]) -> list[Combatant]:
    """Return a mentioned player's characters among the able, so that their dead are not offered."""
    mention = names.MENTION.fullmatch(text.strip())
    user = int(mention["id"]) if mention else None
    return [pc for pc in able if user in (pc.owner, pc.player)]


def _hand_over(
    ctx: ActionContext, giver: Combatant, receiver: Combatant, supply: Supply, size: int
) -> None:
    thing = supply.portable
    known = isinstance(thing, Ability) and thing.spell
    if known or thing.name in getattr(giver.sheet, "powers", ()):
        raise Refusal(f"{thing.name} is something that {giver.name} knows, and can't hand over.")
    if isinstance(thing, Ability):
        creatures.hand_over(giver, receiver, thing)
    unsure, left = thing.name in giver.sheet.unsure, counting.add(giver, supply, -size)
    theirs = counting.called(supply.name, counting.of(receiver))
    if theirs and (isinstance(thing, Item) or counting.alike(thing, theirs.sources[0])):
        total = counting.add(receiver, theirs, size)
    else:
        _require_name_free(receiver, thing, theirs)
        total = counting.start(receiver, thing, size, unsure=unsure)
    by = _by(ctx, giver)
    ctx.emit(ItemHanded(giver.who, receiver.who, supply.name, size, left, total, by))
    note_unspent(ctx, receiver, Item(supply.name, size))


def _require_name_free(pc: Combatant, thing: counting.Source, theirs: Supply | None) -> None:
    """Refuse a thing with uses if the receiver has another of its name, as uses go by name."""
    taken = names.key(thing.name) in (names.key(it.name) for it in pc.sheet.all_abilities)
    usable = theirs is not None and not isinstance(theirs.sources[0], Item)
    if (taken or usable) and not isinstance(thing, Item):
        raise Refusal(
            f"{pc.name} has a {thing.name} that works differently. "
            "Remove it, or give one another name, with /character edit."
        )
