"""This package plays F.R.O.T.H. (Fantasy Rules of the House), by @tatooka."""

from collections.abc import Mapping

from bot.rulesets.froth import advancing, creation, gear, rolls, sheet, statline, summary
from bot.rulesets.froth.magic import FrothMagic
from bot.rulesets.froth.sheet import FrothSheet, FrothWeapon
from bot.rulesets.protocol import Ruleset
from bot.rulesets.sheet import Severity


class Froth(Ruleset[FrothSheet, FrothWeapon]):
    name = "froth"
    title = "FROTH"
    credit = "F.R.O.T.H. (Fantasy Rules of the House) is by @tatooka."
    options: Mapping[str, tuple[str, ...]] = {
        "dice": ("d20", "3d6"),
        "double_criticals": ("off", "on"),
        "backlash": ("critical", "always"),
        "wound_choice": ("always", "felling", "never"),
    }
    option_help: Mapping[str, str] = {
        "dice": "what is rolled",
        "double_criticals": "double a critical's Effect",
        "backlash": "which failed attacks draw a counter",
        "wound_choice": "when a Condition is offered in place of HP",
    }
    unarmed = sheet.UNARMED
    common_skills = ("Acrobatics", "Athletics", "Lore", "Perception", "Sorcery")
    plays_effects = True
    enemies_check = True
    magic = FrothMagic()
    gear = (*(weapon.name for weapon in gear.WEAPONS), *gear.ARMOR)

    read = staticmethod(statline.read)
    write = staticmethod(statline.write)
    parts = staticmethod(statline.parts)
    amend = staticmethod(statline.EDITOR.amend)
    correct = staticmethod(statline.EDITOR.correct)
    without = staticmethod(statline.EDITOR.without)
    validate = staticmethod(statline.EDITOR.validate)
    doubts = staticmethod(statline.doubts)
    summary = staticmethod(summary.summary)
    implied = staticmethod(statline.implied)
    creation = staticmethod(creation.creation)
    advances = staticmethod(advancing.advances)
    contest = staticmethod(rolls.contest)
    check_grip = staticmethod(sheet.check_grip)
    threat = staticmethod(rolls.threat)
    attack = staticmethod(rolls.attack)
    dodge = staticmethod(rolls.dodge)
    strike = staticmethod(rolls.strike)
    check = staticmethod(rolls.check)
    instinct = staticmethod(rolls.instinct)
    wound = staticmethod(rolls.wound)

    def skills(self, sheet: FrothSheet) -> list[str]:
        return [trait.name for trait in sheet.traits]

    def skill(self, text: str) -> str:
        return text

    def penalty(self, severity: Severity) -> str:
        return str(rolls.PENALTIES[severity])
