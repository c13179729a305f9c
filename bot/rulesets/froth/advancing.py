"""A new Level in FROTH gives +1 HP, and a new +1 bonus or one raised a rank."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot import limits, names
from bot.rulesets.froth import gear, statline
from bot.rulesets.froth.sheet import UNARMED, FrothSheet
from bot.rulesets.protocol import Advancement
from bot.rulesets.sheet import Trait

RANKS = (1, 3, 5)
_NEW = "New: "


def advances(sheet: FrothSheet, typed: str) -> list[Advancement]:
    if sheet.xp < max(sheet.level, 1) or max(sheet.level, sheet.max_hp) >= limits.NUMBER:
        return []
    after = replace(sheet, level=sheet.level + 1, max_hp=sheet.max_hp + 1, xp=0)
    detail = f"Level {after.level}, {after.max_hp} HP"
    if sheet.xp > max(sheet.level, 1):
        detail += f", and all {sheet.xp} XP are spent"
    found = {label: Advancement(label, detail, new) for label, new in _bonuses(after, typed)}
    return list(found.values())


def _bonuses(sheet: FrothSheet, typed: str) -> Iterator[tuple[str, FrothSheet]]:
    for at, trait in enumerate(sheet.traits):
        if trait.bonus >= 0 and (rank := _next(trait.bonus)):
            traits = (*sheet.traits[:at], replace(trait, bonus=rank), *sheet.traits[at + 1 :])
            yield f"{trait.name} to +{rank}", replace(sheet, traits=traits)
    for at, weapon in enumerate(sheet.weapons):
        if weapon != UNARMED and weapon.bonus >= 0 and (rank := _next(weapon.bonus)):
            weapons = (*sheet.weapons[:at], replace(weapon, bonus=rank), *sheet.weapons[at + 1 :])
            yield f"{weapon.name} to +{rank}", replace(sheet, weapons=weapons)

    known = {gear.identity(t.name) for things in (sheet.traits, sheet.weapons) for t in things}
    for name in sorted(gear.SKILLS) if len(sheet.traits) < limits.TRAITS else ():
        if gear.identity(name) not in known:
            new = Trait(name, 1, gear.SKILLS[name])
            yield f"{_NEW}{name}", replace(sheet, traits=(*sheet.traits, new))
    own = typed.removeprefix(_NEW)
    listed = {*known, *map(gear.identity, gear.SKILLS)}
    if own and not any(key.startswith(names.key(own)) for key in listed) and " to +" not in own:
        added = statline.EDITOR.amend(sheet, f'"{names.clean(own)}" (+1)', enemy=False).sheet
        yield f"{_NEW}{own}", added


def _next(bonus: int) -> int | None:
    return next((rank for rank in RANKS if rank > bonus), None)
