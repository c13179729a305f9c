"""These decisions make a Double Trouble character. The ranks and starting gear are rulings."""

from collections.abc import Iterable

from bot.refusal import Choice
from bot.rulesets.creation import Decision, Procedure
from bot.rulesets.dt import gear
from bot.rulesets.dt.sheet import SKILLS, UNARMED

KEY_RANK = 6
# The rest are 1, which makes the game's 11 HP.
OTHER_RANKS = {4: 1, 3: 1, 2: 2}
_MOST_AC = 3


def first_power(profession: str) -> gear.Power:
    return next(power for power in gear.POWERS.values() if power.profession == profession)


def creation() -> Procedure:
    professions = [
        Choice(name, name, f"{SKILLS[skill]} {KEY_RANK} · {first_power(name).name}")
        for name, skill in gear.PROFESSIONS.items()
    ]
    (profession,) = yield Decision("Your profession", professions)
    ranks = {gear.PROFESSIONS[profession]: KEY_RANK}
    for rank, picks in OTHER_RANKS.items():
        question = f"One skill at rank {rank}" if picks == 1 else f"Two skills at rank {rank}"
        left = [Choice(code, name, code) for code, name in SKILLS.items() if code not in ranks]
        # Someone with no skill to fight by gets one first.
        helpless = rank == 4 and profession in ("Bard", "Savage", "Shadow")
        picked = yield Decision(question, left, picks, ["MWP", "RWP"] if helpless else [])
        ranks |= dict.fromkeys(picked, rank)

    origins = [Choice(p.name, p.name, p.text) for p in gear.POWERS.values() if not p.profession]
    powers = yield Decision("Two origin powers", origins, 2)
    suited = _suited(profession, ranks)
    weapons = sorted(_weapons(ranks), key=lambda weapon: weapon.value not in suited)
    (weapon,) = yield Decision("Your weapon", weapons, rolled=suited)
    armors = [Choice("", "no armor", "Helps Stealth")] + [
        Choice(armor.name, armor.name, f"AC {armor.cushion}, {armor.weight}")
        for armor in gear.ARMORS
        if armor.cushion <= _MOST_AC
    ]
    (armor,) = yield Decision("Your armor", armors)

    skills = ", ".join(f"{code} {rank}" for code, rank in ranks.items())
    # The power comes first, so that a Mage has Firebolt in hand.
    parts = [f"profession {profession}", skills, first_power(profession).name, weapon, armor]
    return "; ".join(filter(None, parts + powers))


def _weapons(ranks: dict[str, int]) -> Iterable[Choice]:
    for weapon in gear.WEAPONS:
        rolls = f"rolls {weapon.skill} {ranks.get(weapon.skill, 1)}"
        weight = "" if weapon == UNARMED else f", {weapon.weight}"
        yield Choice(weapon.name, weapon.name, f"ST {weapon.damage}{weight} · {rolls}")


def _suited(profession: str, ranks: dict[str, int]) -> list[str]:
    if profession == "Archer":
        return ["short bow", "longbow"]
    skills = ["HTH"] if profession == "Mystic" else ["MWP", "RWP"]
    best = max(skills, key=lambda skill: ranks.get(skill, 1))
    return [weapon.name for weapon in gear.WEAPONS if weapon.skill == best]
