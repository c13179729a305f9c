"""Added things take the name that a sheet has for them: `2 potions` are more of its potion."""

import re
from contextlib import suppress

from msgspec.structs import replace

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.sheet import Ability, Item
from bot.rulesets.statlines import money
from bot.rulesets.statlines.counts import singulars


def in_held_names(sheet: AnySheet, line: str, *, enemy: bool) -> str:
    """Return the line with `2 potions` written as two of the potion that the sheet has."""
    rules, stacks = RULESETS[sheet.ruleset], _stacks(sheet)
    held = {form: it for it in stacks for form in _forms(it.name)}
    held |= {names.key(it.name): it for it in stacks}
    parts: tuple[tuple[str, str], ...] = ()
    with suppress(Refusal):
        parts = rules.amend(None, line, enemy=enemy).parts if held else ()
    for typed, _ in parts:
        with suppress(Refusal):
            alone = rules.amend(None, typed, enemy=enemy).sheet
            for it in _stacks(alone):
                same = next((held[form] for form in _forms(it.name) if form in held), None)
                # With no number, "glasses" need not be more of a glass.
                if same and names.key(same.name) in _forms(it.name)[1:] and not _counted(typed):
                    same = held.get(names.key(it.name))
                guessed = it.name in alone.unsure
                # What is known to be only carried is not asked about again.
                known = isinstance(same, Item) and same.name not in sheet.unsure
                if same and (same.name != it.name or (guessed and known)):
                    renamed = _renamed(alone, same.name)
                    renamed = replace(renamed, unsure=(same.name,) if guessed and not known else ())
                    text = next(p.text for p in rules.parts(renamed) if p.name == same.name)
                    whole = re.compile(rf"(?<![^;,:\n])\s*{re.escape(typed)}(?=\s*(?:[;,.\n]|$))")
                    line = whole.sub(text.replace("\\", r"\\"), line, count=1)
    return line


def same_thing(one: str, other: str) -> bool:
    """Return whether two names are equal, one is the other's plural, or both are one coin."""
    if metal := money.metal(one):
        return metal == money.metal(other)
    return names.key(one) in _forms(other) or names.key(other) in _forms(one)


def _counted(typed: str) -> bool:
    return any(map(str.isdigit, typed))


def _stacks(sheet: AnySheet) -> list[Item | Ability]:
    return [*sheet.items, *(ability for ability in sheet.abilities if ability.uses)]


def _forms(name: str) -> list[str]:
    return [names.key(form) for form in (name, *singulars(name), money.metal(name)) if form]


def _renamed(sheet: AnySheet, name: str) -> AnySheet:
    """Return a sheet of one item or ability, with that called `name`."""
    items = tuple(replace(it, name=name) for it in sheet.items)
    abilities = tuple(replace(it, name=name) for it in sheet.abilities)
    return replace(sheet, items=items, abilities=abilities)
