"""In Double Trouble, XP buys a skill's next rank, or a power."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot import limits
from bot.rulesets.dt import gear, statline
from bot.rulesets.dt.sheet import SKILLS, TOP_RANK, DtSheet, hit_points
from bot.rulesets.protocol import Advancement

# Each rank, and the XP that the step up to it costs.
RANKS = {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 8: 2, 10: 2, 12: 2, 15: 3, TOP_RANK: 5}
POWER_COST = 4


def advances(sheet: DtSheet, typed: str) -> list[Advancement]:
    return [*_ranks(sheet), *_powers(sheet)]


def _ranks(sheet: DtSheet) -> Iterator[Advancement]:
    for at, (code, name) in enumerate(SKILLS.items()):
        rank = next((rank for rank in RANKS if rank > sheet.ranks[at]), None)
        is_key = gear.PROFESSIONS.get(sheet.profession) == code
        if rank is None or RANKS[rank] > sheet.xp or (rank == TOP_RANK and not is_key):
            continue
        ranks = (*sheet.ranks[:at], rank, *sheet.ranks[at + 1 :])
        max_hp = min(sheet.max_hp + hit_points(ranks) - hit_points(sheet.ranks), limits.NUMBER)
        after = replace(sheet, ranks=ranks, max_hp=max_hp, xp=sheet.xp - RANKS[rank])
        yield Advancement(f"{name} to {rank}", f"{code} · {RANKS[rank]} XP · {max_hp} HP", after)


def _powers(sheet: DtSheet) -> Iterator[Advancement]:
    for power in gear.POWERS.values() if sheet.xp >= POWER_COST else ():
        needed = power.rank if power.profession == sheet.profession else power.others
        ranked = not needed or sheet.rank(gear.PROFESSIONS[power.profession]) >= needed
        room = power.name not in gear.POWER_WEAPONS or len(sheet.weapons) < limits.WEAPONS
        if (
            ranked
            and room
            and power.name not in sheet.powers
            and power.needs in ("", *sheet.powers)
        ):
            after = statline.EDITOR.amend(sheet, power.name, enemy=False).sheet
            after = replace(after, xp=sheet.xp - POWER_COST)
            yield Advancement(power.name, f"{POWER_COST} XP · {power.text}", after)
