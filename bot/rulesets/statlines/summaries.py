"""Every game words these lines of a sheet's summary alike."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from bot.rulesets.sheet import Sheet, Weapon
from bot.rulesets.statlines import clauses
from bot.rulesets.statlines.traits import item_text

W = TypeVar("W", bound=Weapon)
Line = tuple[str, str]


def weapons(
    sheet: Sheet, carried: tuple[W, ...], unarmed: W, attack: Callable[[W, bool], str]
) -> Iterator[Line]:
    """Yield a line for each weapon. `attack` says how one rolls, given whether it is in hand."""
    if sheet.obstacle:
        yield "Obstacle", "it never acts, and a successful roll against it takes HP off"
        return
    in_hand = len(sheet.in_hand)
    for at, weapon in enumerate(carried):
        notes = ["ranged"] if weapon.ranged else []
        if sheet.grip == "two-handed" and at == 0:
            notes.append("two hands")
        name = f"{weapon.name} ({', '.join(notes)})" if notes else weapon.name
        label = "Stowed" if at >= in_hand else "⚠️ Unarmed" if weapon == unarmed else "In hand"
        shown = "bare hands" if weapon == unarmed else name
        said = f" · {clauses.write(weapon.ability)}" if weapon.ability else ""
        yield label, f"{shown} · {attack(weapon, at < in_hand)}{said}"
    if sheet.attacks_in_action > 1:
        yield "Attacks", f"{sheet.attacks_in_action} in one action"


def extras(sheet: Sheet) -> Iterator[Line]:
    for ability in sheet.abilities:
        name = f"Spell {ability.name}" if ability.spell else ability.name
        yield name, clauses.write(ability) or "the GM says what it does"
    idle = [t for t in sheet.traits if not any(t.counts(t.use, w) for w in sheet.weapons)]
    if idle:
        yield "Fits no weapon here", ", ".join(f"{t.name} {t.bonus:+} {t.reach}" for t in idle)
    if picked := [f"{t.name} {t.bonus:+}" for t in sheet.traits if t.use == "picked"]:
        yield "Only when picked", ", ".join(picked)
    if sheet.items:
        yield "Carried", ", ".join(map(item_text, sheet.items))
    if sheet.xp:
        yield "XP", str(sheet.xp)
