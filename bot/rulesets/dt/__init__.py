"""This package plays Double Trouble: Fantasy Adventure, by Jeff Moore."""

from collections.abc import Mapping

from bot.rulesets.dt import advancing, creation, gear, powers, rolls, sheet, statline, summary
from bot.rulesets.dt.sheet import SKILLS, DtSheet, DtWeapon
from bot.rulesets.protocol import Options, Ruleset
from bot.rulesets.sheet import Severity


class DoubleTrouble(Ruleset[DtSheet, DtWeapon]):
    name = "dt"
    title = "Double Trouble"
    credit = "Double Trouble: Fantasy Adventure is by Jeff Moore."
    options: Mapping[str, tuple[str, ...]] = {}
    unarmed = sheet.UNARMED
    common_skills = tuple(SKILLS.values())
    plays_effects = True
    labels = (*SKILLS, *SKILLS.values())
    gear = tuple(item.name for items in (gear.WEAPONS, gear.ARMORS) for item in items)

    read = staticmethod(statline.read)
    write = staticmethod(statline.write)
    parts = staticmethod(statline.parts)
    amend = staticmethod(statline.EDITOR.amend)
    correct = staticmethod(statline.EDITOR.correct)
    without = staticmethod(statline.EDITOR.without)
    validate = staticmethod(statline.EDITOR.validate)
    doubts = staticmethod(statline.doubts)
    summary = staticmethod(summary.summary)
    creation = staticmethod(creation.creation)
    abilities = staticmethod(powers.abilities)
    advances = staticmethod(advancing.advances)
    contest = staticmethod(rolls.contest)
    check_grip = staticmethod(sheet.check_grip)
    threat = staticmethod(rolls.threat)
    attack = staticmethod(rolls.attack)
    dodge = staticmethod(rolls.dodge)
    strike = staticmethod(rolls.strike)
    check = staticmethod(rolls.check)
    instinct = staticmethod(rolls.instinct)

    def wound(self, victim: rolls.Dt, damage: int, fells: bool, options: Options) -> None:
        """Offer no Condition, because damage always costs HP."""

    def skills(self, sheet: DtSheet) -> list[str]:
        return list(SKILLS.values())

    def skill(self, text: str) -> str:
        return SKILLS[rolls.skill_code(text)]

    def penalty(self, severity: Severity) -> str:
        return {"mild": "no effect", "moderate": "Hindered", "severe": "Hindered twice"}[severity]
