"""A FROTH spell is a roll with Sorcery. Defiling adds a bonus, and risks one of `mishaps.toml`."""

import re
import tomllib
from collections.abc import Mapping
from importlib import resources
from math import inf

from bot.dice import Dice
from bot.rulesets.froth import rolls
from bot.rulesets.protocol import Grade, Mishap, Options, Roll, Situation, Way
from bot.rulesets.statlines import clauses

# A defiled spell with this total or more draws a Mishap, even if it succeeds.
TOO_STRONG = 20

_LIKE_SORCERY = re.compile(r"sorcer|magic\b|spell ?cast|wizard|witchcraft|arcana", re.IGNORECASE)
_ROWS = tomllib.loads((resources.files(__package__) / "mishaps.toml").read_text(encoding="utf-8"))
_MISHAPS = {
    row.get("up_to", inf): Mishap(
        row["text"],
        clauses.read("Mishap", row["caster"]) if "caster" in row else None,
        tuple(clauses.read(asked, text) for asked, text in row.get("others", {}).items()),
        row.get("garbles", False),
    )
    for row in _ROWS["mishap"]
}


class FrothMagic:
    ways: Mapping[str, Way] = {
        "no": Way("Safely", 0, 12),
        "near": Way("Defile", 3, 15),
        "wide": Way("Desecrate", 5, 15),
    }

    def cast(
        self,
        caster: rolls.Froth,
        skill: str,
        way: str,
        difficulty: int,
        situation: Situation,
        options: Options,
        dice: Dice,
    ) -> Roll:
        like = [trait for trait in caster.sheet.pickable if _LIKE_SORCERY.search(trait.name)]
        best = max(like, key=lambda trait: trait.bonus, default=None)
        skill = skill or (best.name if best else "Sorcery")
        bonus = self.ways[way].bonus
        more = [(bonus, "defiling")]
        result = rolls.skill_roll(caster, skill, more, difficulty, situation, options, dice)
        grade, effect = result.grade, result.effect
        overreached = bool(bonus) and (grade is Grade.FAILURE or result.total >= TOO_STRONG)
        mishap = overreached or grade is Grade.CRITICAL_FAILURE
        return Roll(grade, grade.capitalize(), result.with_effect, margin=effect, mishap=mishap)

    def mishap_total(self, roll: Roll, dice: Dice) -> int:
        return dice.roll(20) + roll.margin

    def mishap(self, total: int) -> Mishap:
        return next(mishap for up_to, mishap in _MISHAPS.items() if total <= up_to)
