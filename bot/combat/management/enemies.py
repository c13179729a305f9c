"""These rules add, change, hide and reveal enemies and allies."""

from collections.abc import Sequence
from contextlib import suppress

from bot import limits, names
from bot.combat import acting, lookup, mob_phrases, mobs
from bot.combat.actions import AddEnemy, EditEnemy, Reveal, SetRange, Yield
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import ChangedSides, EnemiesAdded, Noted, Yielded
from bot.combat.management import enemy_lists, sheets, spoilers
from bot.combat.management.enemy_lists import Group
from bot.combat.prompts import Lobby
from bot.combat.rules import arrivals, hiding
from bot.combat.table import Table
from bot.combat.types import Allegiance, Stance
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import catalog, edits, losses
from bot.rulesets.protocol import Range


def known(table: Table, bestiary: Sequence[catalog.Entry]) -> list[catalog.Entry]:
    """Return the enemies to choose from. The GM's own come first, and hide built-in namesakes."""
    own = [entry for entry in bestiary if entry.sheet.ruleset == table.ruleset]
    taken = {names.spelling(entry.name) for entry in own if not entry.encounter}
    return own + [e for e in catalog.enemies(table.ruleset) if names.spelling(e.name) not in taken]


def add_enemy(ctx: ActionContext, action: AddEnemy) -> None:
    ctx.fight()
    if lobby := ctx.table.prompt(Lobby):
        ctx = ctx.on_card(lobby)
    count = limits.within("The count", action.count, 1, limits.COMBATANTS)
    entries = known(ctx.table, ctx.world.bestiary)
    if action.stats:
        return _add_typed(ctx, action, entries)
    if not action.name:
        raise Unclear("Add which enemy?", "name", (Choice(e.name, e.name, e.note) for e in entries))
    for entry, listed, hidden in _one_or_a_list(action.name, entries, count):
        add_copies(ctx, entry, count * listed, action.hidden or hidden, action.range, action.side)
    return None


def _add_typed(ctx: ActionContext, action: AddEnemy, entries: list[catalog.Entry]) -> None:
    typed, count = enemy_lists.name_and_count(action.name, action.count)
    name = sheets.name(typed)
    made = edits.new_sheet(ctx.table.ruleset, name, action.stats, enemy=True)
    # `goblin` with `HP 5` may mean a goblin in all else, which is then one press away.
    for entry in entries:
        if names.key(entry.name) == names.key(name) and not entry.encounter:
            if entry in ctx.world.withheld:
                continue
            made = made._replace(dropped=edits.dropped(entry.sheet, made.sheet, action.stats, True))
    entry = catalog.Entry(name, made.sheet)
    added = add_copies(ctx, entry, count, action.hidden, action.range, action.side)
    for copy in added:
        copy.dropped = made.dropped
    sheets.show(ctx, added[0], made)


def _one_or_a_list(text: str, entries: list[catalog.Entry], count: int) -> list[Group]:
    """Read `text` as one enemy, with a picker if it is unclear, or else as `3 goblins, ork`."""
    try:
        found = enemy_lists.find_enemy(text, entries, field="name")
    except Refusal:
        listed = []
        with suppress(Refusal):
            listed = enemy_lists.read_groups(text, entries)
        if not listed:
            raise
        if count > 1 and any(group.number > 1 for group in listed):
            raise Refusal(f"The name has a count, and the count is {count}. Keep one.") from None
        return listed
    return enemy_lists.expanded(Group(found, 1, hidden=False), entries)


def add_listed(ctx: ActionContext, text: str) -> None:
    for entry, count, hidden in enemy_lists.read_groups(text, known(ctx.table, ctx.world.bestiary)):
        add_copies(ctx, entry, count, hidden)


def add_copies(
    ctx: ActionContext,
    entry: catalog.Entry,
    count: int,
    hidden: bool = False,
    at: Range | None = None,
    side: Allegiance = "enemies",
) -> list[Combatant]:
    spoilers.refuse_to_add(ctx, entry)
    # The GM knows of the hidden, so for them those count too.
    arrivals.require_room(ctx.table, count + sum(npc.hidden for npc in ctx.table.npcs))
    _require_no_allied_obstacle(entry, ally=side == "party")
    newcomers = arrivals.bring_on(ctx, entry, count, ally=side == "party", hidden=hidden)
    for npc in newcomers:
        npc.range = at
    ctx.table.secretive = True
    ctx.emit(EnemiesAdded(tuple(enemy.name for enemy in newcomers), hidden, side), secret=hidden)
    return newcomers


def _require_no_allied_obstacle(npc: Combatant | catalog.Entry, *, ally: bool) -> None:
    if ally and npc.sheet.obstacle:
        raise Refusal(f"An obstacle never acts, so {npc.name} can't be both that and an ally.")


def reveal_enemies(ctx: ActionContext, action: Reveal) -> None:
    hidden = [enemy for enemy in ctx.fight().npcs if enemy.hidden]
    if not hidden:
        raise Refusal("No enemy is hidden. /combat add with hidden: True brings one on unseen.")
    if names.key(action.target) in ("enemies", "all"):
        return hiding.reveal(ctx, hidden)
    if action.target:
        return hiding.reveal(ctx, lookup.each(action.target, hidden, "hidden enemy"))
    if len(hidden) > 1:
        choices = [Choice("enemies", "All of them"), *_mobs_and_members(hidden)]
        raise Unclear("Reveal whom?", "target", choices)
    return hiding.reveal(ctx, hidden)


def _mobs_and_members(among: Sequence[Combatant]) -> list[Choice]:
    return [*mob_phrases.choices(among), *map(lookup.choice, among)]


def enemy(ctx: ActionContext, text: str) -> Combatant:
    among = ctx.fight().npcs
    if text:
        return lookup.one(text, among, what="enemy")
    return lookup.obvious(
        among, "Which enemy?", "target", "There is no enemy yet. Use /combat add."
    )


def edit_enemy(ctx: ActionContext, action: EditEnemy) -> None:
    chosen = _to_edit(ctx, action)
    for edited in chosen:
        _edit(ctx, edited, action)
    if action.hidden is False and (hidden := [e for e in chosen if e.hidden]):
        hiding.reveal(ctx, hidden)
    if not ctx.records:
        whom = mobs.listed(e.name for e in chosen)
        raise Refusal(f"That changes nothing about {whom}. Give what to change.")


def _to_edit(ctx: ActionContext, action: EditEnemy) -> list[Combatant]:
    """Return the enemies that an edit is for. A new name or stat line is for only one."""
    if not action.target or action.name or action.changes_sheet:
        return [enemy(ctx, action.target)]

    def fits(foe: Combatant) -> bool:
        can_change = not (action.state and _cannot_become(foe, action.state))
        can_change &= not (action.side and _cannot_join(foe, action.side))
        return can_change and foe.hidden == (action.hidden is False)

    # Only allies can go over to the enemies.
    side: Allegiance = "party" if action.side == "enemies" else "enemies"
    return lookup.each(action.target, ctx.fight().npcs, "enemy", fits=fits, side=side)


def _edit(ctx: ActionContext, edited: Combatant, action: EditEnemy) -> None:
    # Hidden first and revealed last, so that a name given in between stays secret.
    if action.hidden and not edited.hidden:
        ctx.note("hides", edited)
        edited.hidden = True
    if action.name and action.name != edited.name:
        old, edited.name = edited.name, sheets.free_name(ctx, action.name, edited)
        edited.kind = edited.name if edited.hidden else ""
        ctx.note("renamed", edited, old)
    if action.changes_sheet:
        _edit_sheet(ctx, edited, action)
    if action.state:
        _set_state(ctx, edited, action.state)
    if action.side:
        _change_sides(ctx, edited, action.side, takes_up_arms=not action.state)
    _require_no_allied_obstacle(edited, ally=edited.ally)


def _cannot_join(npc: Combatant, side: Allegiance) -> str | None:
    if npc.status == "defeated":
        return f"{npc.name} is defeated. To bring it back, heal it with /hp."
    if npc.ally == (side == "party"):
        return f"{acting.what_npc(npc)} already. Leave out the side, or give the other."
    return None


def _change_sides(
    ctx: ActionContext, npc: Combatant, side: Allegiance, *, takes_up_arms: bool
) -> None:
    if cause := _cannot_join(npc, side):
        raise Refusal(cause)
    npc.ally = side == "party"
    # The recap must not tell of a change that the players never saw.
    npc.turned = not (npc.turned or npc.kind)
    if takes_up_arms:
        npc.status = "standing"
    ctx.emit(ChangedSides(npc.who), secret=npc.hidden)


def _edit_sheet(ctx: ActionContext, edited: Combatant, action: EditEnemy) -> None:
    made, was = sheets.edited(ctx, edited, action), (edited.sheet, edited.dropped)
    # A question was asked once for all that were added together, and is answered for them all.
    puts_back = action.keep in map(losses.put_back_token, edited.replaced)
    asks_again = len(made.sheet.unsure) > len(edited.sheet.unsure)
    for_all = action.settle or (action.keep and (asks_again or not puts_back))
    alike = [e for e in ctx.table.npcs if (e.sheet, e.dropped) == was]
    for copy in alike if for_all else [edited]:
        sheets.take(copy, made)
    ctx.emit(Noted("edited", edited.who), secret=True)


def yield_(ctx: ActionContext, action: Yield) -> None:
    ctx.fight()
    among = [foe for foe in ctx.table.foes if not foe.sheet.obstacle]
    if not among:
        raise Refusal("No enemy in sight is still fighting. /combat status shows the table.")
    if not action.target and len(among) > 1:
        choices = [*_mobs_and_members(among), Choice("enemies", "All of them")]
        raise Unclear("Who gives up?", "target", choices)
    if action.target not in ("", "enemies"):
        among = lookup.each(action.target, among, "fighting enemy", ctx.table.npcs)
    if action.state is None:
        ways = [Choice("surrendered", "Surrender"), Choice("fled", "Flee")]
        raise Unclear(f"What becomes of {mobs.listed(e.name for e in among)}?", "state", ways)
    for foe in among:
        _set_state(ctx, foe, action.state)


def _cannot_become(foe: Combatant, state: Stance) -> str | None:
    if foe.status == "defeated":
        return f"{foe.name} is defeated. To bring it back, heal it with /hp."
    if foe.sheet.obstacle:
        return f"{foe.name} is an obstacle, and never gives up. Use /combat remove."
    if foe.status == ("standing" if state == "fighting" else state):
        return f"{foe.name} is already {state}. Choose another state."
    return None


def _set_state(ctx: ActionContext, foe: Combatant, state: Stance) -> None:
    if cause := _cannot_become(foe, state):
        raise Refusal(cause)
    foe.status = "standing" if state == "fighting" else state
    ctx.emit(Yielded(foe.who, state), secret=foe.hidden)


def set_range(ctx: ActionContext, action: SetRange) -> None:
    ctx.fight()
    targets = lookup.several(ctx, action.target) if action.target else [enemy(ctx, "")]
    if action.range is None:
        choices = [Choice("near", "Near"), Choice("far", "Far"), Choice("none", "Unmarked")]
        whom = mobs.listed(target.name for target in targets)
        question = f"How far off are {whom}?" if len(targets) > 1 else f"How far off is {whom}?"
        raise Unclear(question, "range", choices)
    for target in targets:
        if not target.is_npc:
            raise Refusal(f"{target.name} is a character. Range is marked on enemies; name one.")
        target.range = None if action.range == "none" else action.range
        ctx.note("range", target, target.range or "neither near nor far")
