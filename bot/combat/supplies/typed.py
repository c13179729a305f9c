"""This module reads an amount and a supply's name as people type them, and asks if it is unsure."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.supplies import counting
from bot.combat.supplies.counting import Supply
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import RULESETS
from bot.rulesets.held_names import same_thing
from bot.rulesets.sheet import Item
from bot.rulesets.statlines import money
from bot.rulesets.statlines.counts import NUMBER_WORDS, is_countable, singulars
from bot.rulesets.statlines.tokenizer import plain

_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?[x×]? ?(?:(?P<all>all|everything)|(?P<word>{'|'.join(NUMBER_WORDS)})"
    r"|(?P<digits>\d{1,3}(?:[, ]\d{3})+|\d+))[x×]?"
)
_KEPT_ELSEWHERE = {"hp": "/hp", "xp": "/gm award", "level": "/character edit"}


class Quantity(NamedTuple):
    # "+", "-" or "".
    sign: str
    # None is all that they have.
    size: int | None


def _quantity(text: str) -> Quantity | None:
    found = _AMOUNT.fullmatch(plain(text).casefold()) if len(text) <= limits.NAME else None
    if not found:
        return None
    if found["word"]:
        return Quantity(found["sign"], NUMBER_WORDS.index(found["word"]))
    return Quantity(
        found["sign"], None if found["all"] else int(re.sub("[, ]", "", found["digits"]))
    )


def quantity(text: str) -> Quantity:
    """Return an amount such as 5, -5, 1,000 or all, or refuse it."""
    found = _quantity(text)
    if found is None:
        raise Refusal(
            f"{names.quoted(text)} is no amount. Type a whole number, as in 5 or -5, or all."
        )
    if found.size is not None:
        limits.within("The amount", found.size, 1)
    return found


def name_and_amount(pc: Combatant, text: str) -> tuple[str, str]:
    """Split "20 arrows" or "gold -5". A name such as "50 ft rope" comes back with no amount."""
    supplies, words = counting.of(pc), text.split()
    if len(words) > 1 and not counting.called(text, supplies):
        for amount, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
            name = " ".join(rest)
            is_a_name = (
                is_countable(name) or money.is_money(name) or counting.called(name, supplies)
            )
            if _quantity(amount) and is_a_name:
                return name, amount
    name, count = money.sum_in(plain(text[: limits.NAME])) or (text, None)
    return name, "" if count is None else str(count)


def choice(supply: Supply) -> Choice:
    return Choice(supply.name, supply.name, f"{supply.held:,}")


def _near(text: str, supplies: list[Supply]) -> list[Supply]:
    """Return the supplies that a name may mean: by a part of it, with a slip, or by the weapon."""
    forms = (text, *singulars(text))
    near = [it for form in forms for it in names.similar(form, supplies)]
    for supply in supplies:
        shoots = any(names.matches(text, [it]) for it in supply.sources if counting.ammunition(it))
        if shoots or any(same_thing(word, supply.name) for word in text.split()):
            near.append(supply)
    return list(dict.fromkeys(near))


def _uncounted(pc: Combatant, text: str) -> str:
    """Return the name of the part of a sheet, such as a weapon, that `text` means, or ""."""
    parts = RULESETS[pc.sheet.ruleset].parts(pc.sheet)
    return next((part.name for part in parts if same_thing(part.name, text)), "")


def _cleaned(text: str) -> str:
    name = names.clean(plain(names.clean(text, "An item's name")), "An item's name")
    if command := _KEPT_ELSEWHERE.get(names.key(name)):
        raise Refusal(f"{names.quoted(name)} is no item. Change it with {command}.")
    return name


def held(pc: Combatant, text: str) -> Supply:
    """Return the supply that is to be spent or handed over, of which they have at least one."""
    supplies = counting.of(pc)
    stocked = [it for it in supplies if it.held]
    if not (found := counting.called(text, supplies)):
        name = _cleaned(text)
        if near := _near(name, stocked):
            cause = f"{pc.name} counts nothing called just {names.quoted(name)}."
            raise names.asking(cause, "name", [*map(choice, near)])
        if part := _uncounted(pc, name):
            raise Refusal(
                f"{pc.name}'s {part} is not counted. /character edit takes it off one sheet, and "
                "adds it to another."
            )
    if found and found.held:
        return found
    cause = f"{pc.name} has no {names.quoted(found.name if found else text)}."
    if stocked:
        raise Refusal(f"{cause} Choose from {names.listed(stocked, 'or')}.")
    raise Refusal(f"{cause} They have nothing that is counted.")


def gained(pc: Combatant, text: str) -> Supply | Item:
    """Return the supply that is to grow, or a new item. A name in quotes is taken as it is."""
    supplies = counting.of(pc)
    if found := counting.called(text, supplies):
        return found
    name = _cleaned(text)
    literal = name[0] == name[-1] == '"'
    name = (name[1:-1] if literal else name).strip().replace('"', "'")
    if _quantity(name):
        raise Refusal(f"{names.quoted(name)} is an amount. Give a name too, such as gold.")
    if coins := money.sum_in(name):
        raise Refusal(
            f"{names.quoted(name)} holds an amount already. Give {coins[0]} as the name, and the "
            "number as the amount."
        )
    _require_writable(pc, name)
    near = [*map(choice, _near(name, supplies))]
    new = Choice(f'"{name}"', name, "A new item, which is only carried")
    if not literal and near:
        question = f"{pc.name} counts nothing called just {names.quoted(name)}. Which do you mean?"
        raise Unclear(question, "name", [*near, new])
    if not literal and (_uncounted(pc, name) or _has_stats(pc, name)):
        question = (
            f"To give {names.quoted(name)} its stats, add it with /character edit or /gm give. "
            "Or is it only to be counted?"
        )
        raise Unclear(question, "name", [new])
    return Item(name)


def _has_stats(pc: Combatant, name: str) -> bool:
    """Return whether a stat line would read a name as a weapon, as armor or as an ability."""
    rules = RULESETS[pc.sheet.ruleset]
    with suppress(Refusal):
        alone = rules.amend(None, name, enemy=False).sheet
        if alone.abilities or (alone.weapons[0].given_name and not alone.items):
            return True
    return any(same_thing(name, gear) for gear in rules.gear)


def _require_writable(pc: Combatant, name: str) -> None:
    """Refuse a name that would not survive an edit or an export, both of which write it out."""
    rules = RULESETS[pc.sheet.ruleset]
    blank = rules.read("", enemy=False).sheet
    try:
        for count in (1, 2):
            rules.validate(replace(blank, items=(Item(name, count),)), enemy=False)
    except Refusal:
        raise Refusal(
            f"A {rules.title} sheet can't hold an item called {names.quoted(name)}. "
            "Give it a plainer name."
        ) from None
