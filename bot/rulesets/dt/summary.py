"""The summary says how a Double Trouble sheet will play, from the rolls' own ranks and sources."""

from msgspec.structs import replace

from bot.rulesets.dt import rolls
from bot.rulesets.dt.gear import POWERS
from bot.rulesets.dt.sheet import SKILLS, UNARMED, DtSheet, DtWeapon
from bot.rulesets.protocol import Situation, Unhurt
from bot.rulesets.sheet import Use
from bot.rulesets.statlines import summaries


def summary(sheet: DtSheet, *, enemy: bool) -> list[summaries.Line]:
    def roll(skill: str, use: Use, weapon: DtWeapon | None = None, held: DtSheet = sheet) -> str:
        sources = rolls.standing_sources(Unhurt(held), skill, use)
        sources += rolls.weapon_sources(held, weapon) if weapon else []
        edges = [f"{'Helped' if sign > 0 else 'Hindered'} by {name}" for sign, name in sources]
        return ", ".join([rolls.rank_for(Unhurt(held), skill, use, Situation(), weapon)[1], *edges])

    def attack(weapon: DtWeapon, in_hand: bool) -> str:
        if enemy:
            return f"damage {weapon.damage}"
        held = sheet if in_hand else replace(sheet, grip="single")
        return f"{roll(weapon.skill, 'attack', weapon, held)} · ST {rolls.strength(held, weapon)}"

    armor = f"AC {sheet.cushion}" + (f" ({sheet.armor.name})" if sheet.armor else "")
    lines = [("Profession", sheet.profession)] if sheet.profession else []
    lines += summaries.weapons(sheet, sheet.weapons, UNARMED, attack)
    if enemy:
        lines.append(("Defense", armor + ("" if sheet.armed else " · not an armed foe")))
        if idle := [trait.name for trait in sheet.traits if trait.use != "picked"]:
            lines.append(("No effect, as enemies never roll", ", ".join(idle)))
    else:
        ranks = ", ".join(f"{code} {sheet.rank(code)}" for code in SKILLS if sheet.rank(code) != 1)
        lines += [
            ("Defense", f"{roll('DGE', 'defense')} · {armor}"),
            ("Instinct", roll("WLP", "instinct")),
            ("Skills", f"{ranks}; the rest 1" if ranks else "all 1"),
        ]
    lines += [(name, POWERS[name].text) for name in sheet.powers]
    return [*lines, *summaries.extras(sheet)]
