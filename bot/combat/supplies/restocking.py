"""A gift of more of what someone has adds to their supply, where an edit would replace it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.supplies import counting
from bot.rulesets import RULESETS, AnySheet, edits, losses
from bot.rulesets.edits import Edit, Edited
from bot.rulesets.sheet import Ability, Item


def twins(sheet: AnySheet, given: AnySheet) -> list[str]:
    """Return the weapons, as written, that stay beside a given one: a second dagger is a pair."""
    same = {w.name for w in sheet.weapons if w in given.weapons and not w.special}
    # A power that is a weapon is known once.
    same -= {*getattr(sheet, "powers", ())}
    parts = RULESETS[sheet.ruleset].parts(sheet) if same else ()
    return [part.text for part in parts if part.name in same]


def restock(pc: Combatant, made: Edited, line: str, given: AnySheet, lost: Sequence[str]) -> Edited:
    """Reset `pc.spent` for what is given, and return `made` with the unspent uses added in.

    `given` is the added `line` read by itself, and `lost` is what `replaced` finds.
    """
    if lost or pc.dropped:
        made = losses.after(pc, made, Edit(add=line), enemy=pc.is_npc)
    if not lost and not set(made.just_replaced) & set(pc.dropped):
        made = made._replace(replaced=pc.replaced, just_replaced=())
    fresh = {key for key, ability in _abilities(given).items() if ability.uses}
    # A potion that they know may be given by its name alone.
    fresh |= {names.key(item.name) for item in given.items if item.name in given.unsure}
    sheet = _topped_up(pc, made.sheet, given, fresh)
    pc.spent = {key: spent for key, spent in pc.spent.items() if key not in fresh}
    return made._replace(sheet=sheet)


def _abilities(sheet: AnySheet) -> dict[str, Ability]:
    return {names.key(ability.name): ability for ability in sheet.all_abilities}


def _alike(one: Ability, other: Ability | None) -> bool:
    return other is not None and replace(one, uses=0) == replace(other, name=one.name, uses=0)


def _left(pc: Combatant, ability: Ability) -> int:
    return max(ability.uses - pc.spent.get(names.key(ability.name), 0), 0)


def replaced(pc: Combatant, new: AnySheet) -> list[str]:
    """Return the parts that they would lose, other than the used up and the topped up."""
    now = _abilities(new)
    carried = {names.key(it.name) for it in pc.sheet.items} & {
        names.key(it.name) for it in new.items
    }
    spared = carried | {
        key
        for key, had in _abilities(pc.sheet).items()
        if had.uses and (_alike(had, now.get(key)) or not _left(pc, had))
    }
    gone = edits.missing(pc.sheet, new)
    parts = RULESETS[new.ruleset].parts(pc.sheet)
    return [part.text for part in parts if part.text in gone and names.key(part.name) not in spared]


def _topped_up(pc: Combatant, new: AnySheet, given: AnySheet, fresh: set[str]) -> AnySheet:
    """Return `new` with what they had left of each given item and `fresh` ability added."""
    had = _abilities(pc.sheet)
    left = {key: _left(pc, had[key]) for key in fresh & had.keys()}
    carried = Counter[str]()
    for held in pc.sheet.items:
        carried[names.key(held.name)] += held.count
    more = {names.key(item.name) for item in given.items}

    def ability(it: Ability) -> Ability:
        if (key := names.key(it.name)) not in left or not _alike(it, had[key]):
            return it
        return replace(it, uses=min(it.uses + left[key], limits.NUMBER))

    def item(it: Item) -> Item:
        # What they had is added once, though the gift may name it twice.
        before = carried.pop(key, 0) if (key := names.key(it.name)) in more else 0
        if it.count + before > limits.NUMBER:
            raise counting.too_many(pc, it.name, before)
        return replace(it, count=it.count + before)

    weapons: Any = tuple(replace(w, ability=w.ability and ability(w.ability)) for w in new.weapons)
    abilities, items = tuple(map(ability, new.abilities)), tuple(map(item, new.items))
    return replace(new, weapons=weapons, abilities=abilities, items=items)
