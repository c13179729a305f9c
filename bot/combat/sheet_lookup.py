"""This module finds the weapon, ability or traits that an action names on a sheet."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

import msgspec

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.prompts import Question
from bot.refusal import Choice
from bot.rulesets.protocol import Edge, Situation
from bot.rulesets.sheet import Ability, Trait, Weapon

N = TypeVar("N", bound=Weapon | Trait | Ability)


class RollOptions(Protocol):
    """Every action that rolls takes these options."""

    @property
    def traits(self) -> str: ...

    @property
    def modifier(self) -> int: ...

    @property
    def edge(self) -> Edge | None: ...


def token(thing: Weapon | Trait | Ability) -> str:
    """Return a picker's value, which unlike an index survives a reordering of the sheet."""
    return f"#{zlib.crc32(msgspec.json.encode(thing)):x}"


def choices(things: Iterable[Weapon | Trait]) -> list[Choice]:
    return [Choice(token(thing), thing.name) for thing in dict.fromkeys(things)]


def part_of(text: str, things: Sequence[N], what: str, field: str = "") -> N:
    """Return the weapon, trait or ability that a name or a picker's token means."""
    for thing in things:
        if token(thing) == text:
            return thing
    distinct = list({names.spelling(it.name): it for it in reversed(things)}.values())[::-1]
    return names.find(text, distinct, what=what, field=field)


def weapons(ctx: ActionContext, combatant: Combatant) -> list[Weapon]:
    """Return a combatant's weapons. A character's always include their fists."""
    carried: list[Weapon] = list(combatant.sheet.weapons)
    fists = ctx.table.rules.unarmed
    return carried if combatant.is_npc or fists in carried else [*carried, fists]


def weapon(ctx: ActionContext, combatant: Combatant, text: str, field: str = "weapon") -> Weapon:
    return part_of(text, weapons(ctx, combatant), f"weapon of {combatant.name}'s", field)


def situational(combatant: Combatant) -> list[Trait]:
    return list(combatant.sheet.pickable)


def traits(combatant: Combatant, text: str) -> tuple[Trait, ...]:
    """Return the situational traits that `text` names. One that always applies adds nothing."""
    if not text.strip():
        return ()
    known = [*dict.fromkeys(combatant.sheet.traits + combatant.sheet.pickable)]
    what = f"trait of {combatant.name}'s"
    found = [part_of(part, known, what) for part in names.split(text, known)]
    return tuple(dict.fromkeys(trait for trait in found if trait.use == "picked"))


def situation(combatant: Combatant, action: RollOptions, question: Question | None) -> Situation:
    """Return what the roller typed, with the traits already picked on their card."""
    picked = traits(combatant, action.traits) + (question.traits if question else ())
    modifier = limits.within("The modifier", action.modifier)
    return Situation(tuple(dict.fromkeys(picked)), modifier, action.edge)
