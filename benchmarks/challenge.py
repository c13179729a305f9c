"""Rate the built-in enemies with the simulator, and write the ratings into their data files.

    python -m benchmarks.challenge

The dice are seeded, so it changes nothing unless the rules or the sheets have changed.
"""

import re
from bisect import bisect_left
from pathlib import Path

import bot.rulesets
from bot.analysis.simulate import simulate
from bot.combat.combatant import Combatant
from bot.combat.table import Fight, Table
from bot.combat.types import Auto
from bot.rulesets import RULESETS, catalog

FIGHTS = 500
MOST = 20
# A fight is fair if the party wins this often, and loses someone no more often than that.
WINS, DEATHS = 0.9, 0.25


def staged(ruleset, enemy, count):
    """The first four ready-made characters against `count` of one enemy."""

    def combatant(entry, id_, owner=None):
        auto = Auto(counter="always")
        hp = entry.sheet.max_hp
        return Combatant(id=id_, name=id_, sheet=entry.sheet, hp=hp, owner=owner, auto=auto)

    party = [combatant(entry, entry.name, 2) for entry in catalog.ready_mades(ruleset)[:4]]
    enemies = [combatant(enemy, f"{enemy.name} {n}") for n in range(count)]
    fight = Fight(ruleset=ruleset, since=0, npcs=enemies)
    return Table(ruleset=ruleset, characters=party, fight=fight, gms=[1])


def is_fair(ruleset, enemy, count):
    report = simulate(staged(ruleset, enemy, count), FIGHTS, seed=count)
    return report.wins >= WINS * FIGHTS and report.with_a_death <= DEATHS * FIGHTS


def rating(ruleset, enemy):
    fair = bisect_left(range(1, MOST + 1), True, key=lambda n: not is_fair(ruleset, enemy, n))
    if fair == 0:
        return "deadly: even one is too many"
    word = "hard" if fair <= 2 else "moderate" if fair <= 5 else "easy"
    many = {1: "one", MOST: f"{MOST} or more"}.get(fair, f"up to {fair}")
    return f"{word}: a fair fight is {many}"


def main():
    for ruleset in RULESETS:
        file = Path(bot.rulesets.__file__).with_name(ruleset) / "enemies.toml"
        text = re.sub(r"challenge = .*\n", "", file.read_text(encoding="utf-8"))
        for enemy in catalog.enemies(ruleset):
            rated, name = rating(ruleset, enemy), f'name = "{enemy.name}"\n'
            text = text.replace(name, f'{name}challenge = "{rated}"\n')
            print(f"{ruleset:6} {enemy.name:24} {rated}", flush=True)
        file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
