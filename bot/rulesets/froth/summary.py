"""The summary says how a FROTH sheet will play, from the rolls' own modifiers."""

from bot.rulesets.froth.rolls import BASE_DIFFICULTY, modifiers_of
from bot.rulesets.froth.sheet import UNARMED, FrothSheet, FrothWeapon
from bot.rulesets.protocol import Unhurt
from bot.rulesets.sheet import Use
from bot.rulesets.statlines import summaries


def summary(sheet: FrothSheet, *, enemy: bool) -> list[summaries.Line]:
    def total(use: Use, weapon: FrothWeapon | None = None) -> tuple[int, str]:
        found = [(n, name) for n, name in modifiers_of(Unhurt(sheet), use, weapon) if n]
        terms = ", ".join(f"{name} {n:+}" for n, name in found)
        return sum(n for n, _ in found), f" ({terms})" if len(found) > 1 else ""

    def attack(weapon: FrothWeapon, in_hand: bool) -> str:
        bonus, terms = total("attack", weapon)
        roll = f"Difficulty {BASE_DIFFICULTY + bonus} to dodge" if enemy else f"{bonus:+} to hit"
        return f"{roll}{terms} · Base DMG {weapon.damage}"

    bonus, terms = total("defense")
    defense = f"Difficulty {BASE_DIFFICULTY + bonus} to hit" if enemy else f"{bonus:+} to dodge"
    lines = [
        ("Level", f"{sheet.level} {sheet.tier or ''}".strip()),
        *summaries.weapons(sheet, sheet.weapons, UNARMED, attack),
        ("Defense", defense + terms),
    ]
    if not enemy:
        lines.append(("Instinct", "{:+}{}".format(*total("instinct"))))
    return [*lines, *summaries.extras(sheet)]
