"""A supply's count is read and set here, in the items and uses that play spends and sheets show."""

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.refusal import Refusal
from bot.rulesets.held_names import same_thing
from bot.rulesets.sheet import Ability, Item, Weapon
from bot.rulesets.statlines import money

Source = Item | Ability | Weapon

# The uses of these ranged weapons are what they shoot, which changes hands without the weapon.
_AMMUNITION = {
    "bolts": re.compile(r"cross ?bow\b", re.IGNORECASE),
    "arrows": re.compile(r"bow\b", re.IGNORECASE),
    "stones": re.compile(r"\bsling\b", re.IGNORECASE),
    "bullets": re.compile(r"(?:gun|rifle|pistol|revolver|carbine|musket)\b", re.IGNORECASE),
}


class Supply(NamedTuple):
    """A supply is all that someone has of one thing. What they gain goes to its first source."""

    name: str
    sources: tuple[Source, ...]
    held: int

    @property
    def portable(self) -> Source:
        """Return the part that someone who has none of this supply is handed."""
        first = self.sources[0]
        return Item(self.name) if isinstance(first, Item) or ammunition(first) else first


def ammunition(source: Source) -> str:
    """Return what a weapon shoots, or "" for a thing that is used up itself."""
    if not (isinstance(source, Weapon) and source.ranged):
        return ""
    return next((name for name, shoots in _AMMUNITION.items() if shoots.search(source.name)), "")


def of(pc: Combatant) -> list[Supply]:
    """Return a character's supplies, with those that are used up but still on the sheet."""
    sheet, found = pc.sheet, list[Supply]()
    # Twin weapons share their uses.
    weapons = {w.ability: w for w in sheet.weapons if w.ability and w.ability.uses}
    sources: list[Source] = [*weapons.values(), *(it for it in sheet.abilities if it.uses)]
    for source in (*sources, *sheet.items):
        name = _as_counted(source).name if isinstance(source, Item) else source.name
        name, left = ammunition(source) or name, _left(pc, source)
        if (same := called(name, found)) and (isinstance(source, Item) or ammunition(source)):
            found[found.index(same)] = Supply(same.name, (*same.sources, source), same.held + left)
        else:
            found.append(Supply(name, (source,), left))
    return found


def _as_counted(item: Item) -> Item:
    """Return an item as it is counted. Older sheets hold money as one item called "50 gold"."""
    name, each = money.sum_in(item.name) or (item.name, 1)
    return Item(name, each * item.count) if 0 < each * item.count <= limits.NUMBER else item


def called(name: str, supplies: list[Supply]) -> Supply | None:
    """Return the supply of this name, or else of its singular or plural."""
    exact = [it for it in supplies if names.key(it.name) == names.key(name)]
    return next(iter(exact or [it for it in supplies if same_thing(it.name, name)]), None)


def shoots_for_free(pc: Combatant, name: str) -> bool:
    """Return whether they have a weapon that shoots such things, and none that spends them."""
    shooters = [it for it in pc.sheet.weapons if same_thing(ammunition(it), name)]
    return bool(shooters) and not any(it.ability and it.ability.uses for it in shooters)


def ability_of(source: Source) -> Ability | None:
    if isinstance(source, Item):
        return None
    return source.ability if isinstance(source, Weapon) else source


def alike(one: Source, other: Source) -> bool:
    """Return whether two things do the same, whatever their names and counts."""

    def bare(it: Source) -> Source:
        if isinstance(it, Weapon):
            return replace(it, name="", ability=it.ability and bare(it.ability))
        return Item("") if isinstance(it, Item) else replace(it, name="", uses=0)

    return bare(one) == bare(other)


def _left(pc: Combatant, source: Source) -> int:
    if ability := ability_of(source):
        return max(ability.uses - pc.spent.get(names.key(ability.name), 0), 0)
    return _as_counted(source).count if isinstance(source, Item) else 0


def spent(pc: Combatant) -> tuple[tuple[str, int], ...]:
    """Return the name of each ability that has had uses spent, and how many."""
    counts = ((it.name, it.uses - _left(pc, it)) for it in pc.sheet.all_abilities)
    return tuple((name, count) for name, count in counts if count)


def add(pc: Combatant, supply: Supply, amount: int) -> int:
    """Add to a supply, or take from it, and return its new count. Refuse one out of bounds."""
    total = supply.held + amount
    if total < 0:
        raise Refusal(f"{pc.name} has only {supply.name} ×{supply.held:,}. Type less, or all.")
    if total > limits.NUMBER:
        raise too_many(pc, supply.name, supply.held)
    (first, *others), rest = supply.sources, total
    for other in others:
        # Loose arrows join the bow's, and a second bow keeps its own while there are enough.
        kept = 0 if isinstance(other, Item) else min(_left(pc, other), rest)
        _set(pc, other, kept)
        rest -= kept
    _set(pc, first, rest)
    return total


def too_many(pc: Combatant, name: str, held: int) -> Refusal:
    return Refusal(
        f"{pc.name} has {name} ×{held:,}, and a count goes up to {limits.NUMBER:,}. "
        "Keep the rest under another name."
    )


def load(pc: Combatant, given: Item) -> None:
    """Put an item that was just given with the rest of its supply, such as a bow's arrows."""
    supply = called(given.name, of(pc))
    if supply and (isinstance(supply.sources[0], Item) or ammunition(supply.sources[0])):
        add(pc, supply, 0)


def _set(pc: Combatant, source: Source, count: int) -> None:
    sheet = pc.sheet
    if old := ability_of(source):
        # No uses would mean no limit, so an empty one has a single use, which is spent.
        new, key = replace(old, uses=max(count, 1)), names.key(old.name)
        weapons: Any = tuple(
            replace(it, ability=new) if it.ability == old else it for it in sheet.weapons
        )
        abilities = tuple(new if it == old else it for it in sheet.abilities)
        pc.sheet = replace(sheet, weapons=weapons, abilities=abilities)
        pc.spent = {name: spent for name, spent in pc.spent.items() if name != key}
        pc.spent |= {} if count else {key: 1}
        return
    assert isinstance(source, Item)
    items = list(sheet.items)
    at = items.index(source)
    items[at : at + 1] = [Item(_as_counted(source).name, count)] if count else []
    parts: tuple[names.Named, ...] = (*items, *sheet.weapons, *sheet.traits, *sheet.abilities)
    gone = {source.name} - {part.name for part in parts}
    unsure = tuple(name for name in sheet.unsure if name not in gone)
    pc.sheet = replace(sheet, items=tuple(items), unsure=unsure)


def start(pc: Combatant, new: Source, count: int, *, unsure: bool) -> int:
    """Put `count` of a new thing on a sheet, and return how many they then have of it.

    Any that they only carried under its name become that thing too.
    """
    sheet, same = pc.sheet, called(new.name, of(pc))
    if isinstance(new, Item):
        kind, most = "items", limits.ITEMS
    elif isinstance(new, Weapon):
        kind, most = "weapons", limits.WEAPONS
    else:
        kind, most = "abilities", limits.ABILITIES
    if len(things := getattr(sheet, kind)) >= most:
        raise Refusal(
            f"{pc.name} has {most} {kind}, the limit, and so no room for {new.name}. "
            "Make room with /character edit."
        )
    doubts = sorted({*sheet.unsure, new.name} if unsure else {*sheet.unsure} - {new.name})
    pc.sheet = replace(sheet, unsure=tuple(doubts), **{kind: (*things, new)})
    if (key := names.key(new.name)) not in (names.key(it.name) for it in sheet.all_abilities):
        # Once it has an effect, the spent uses of a removed namesake would count against it.
        pc.spent = {name: spent for name, spent in pc.spent.items() if name != key}
    loose = same.sources if same else ()
    return add(pc, Supply(new.name, (new, *loose), same.held if same else 0), count)
