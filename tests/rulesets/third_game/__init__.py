"""Pips: a tiny game that proves the ruleset seam. Roll a die at or under your Grit."""

import re
from importlib import resources
from types import MappingProxyType

from bot.refusal import Refusal
from bot.rulesets.protocol import Grade, Reading, Roll, Ruleset, Threat
from bot.rulesets.sheet import Sheet, Weapon

FISTS = Weapon(name="fists", damage=2)


class PipsSheet(Sheet, frozen=True, kw_only=True, tag="pips"):
    grit: int = 3


def _roll(roller, options, dice, hit=0, miss=0):
    face = dice.roll(int(options["dice"][1:]))
    working = f"{options['dice']} ({face}) vs Grit {roller.sheet.grit}"
    if face <= roller.sheet.grit:
        return Roll(Grade.SUCCESS, "Success", working, hit)
    return Roll(Grade.FAILURE, "Failure", working, miss)


class FirstPips:
    """With only the members that the protocol had when it was first released, and no base class."""

    name, title, credit = "pips", "Pips", "Pips is a test."
    # One option shares its name with FROTH's, and the other is new.
    options = MappingProxyType({"dice": ("d6", "d8"), "mercy": ("off", "on")})
    unarmed = FISTS

    def read(self, line, *, enemy):
        stats = {"hp": 4, "grit": 3}
        for part in filter(str.strip, re.split("[;\n]", line)):
            if not (found := re.fullmatch(r"(hp|grit) (\d\d?)", part.strip().lower())):
                raise Refusal("Write a sheet like HP 4; Grit 3.")
            stats[found[1]] = int(found[2])
        sheet = PipsSheet(max_hp=stats["hp"], grit=stats["grit"], weapons=(FISTS,))
        return Reading(sheet, ((line, self.write(sheet)),))

    def write(self, sheet):
        return f"HP {sheet.max_hp}; Grit {sheet.grit}"

    def check_grip(self, weapons, grip):
        if grip != "single":
            raise Refusal("Pips has no grips.")

    def skills(self, sheet):
        return ["Grit"]

    def skill(self, text):
        return "Grit"

    def threat(self, attacker, weapon, situation):
        return Threat(None, weapon.damage)

    def attack(self, attacker, weapon, target, situation, options, dice):
        return _roll(attacker, options, dice, hit=weapon.damage)

    def dodge(self, target, threat, situation, options, dice):
        return _roll(target, options, dice, miss=1 if options["mercy"] == "on" else threat.damage)

    def strike(self, attacker, weapon, target, situation, options, dice):
        return Roll(Grade.SUCCESS, "Hit", "not dodged", weapon.damage)

    def check(self, roller, skill, difficulty, situation, options, dice):
        return _roll(roller, options, dice)

    def instinct(self, roller, difficulty, situation, options, dice):
        return _roll(roller, options, dice)

    def wound(self, victim, damage, fells, options):
        return None

    def penalty(self, severity):
        return "no effect"


class Pips(FirstPips, Ruleset):
    labels = ("Grit",)
    folder = resources.files(__name__)
