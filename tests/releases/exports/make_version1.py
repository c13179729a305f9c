"""Make `version1.json.gz`: random sheets with tricky names, and the lines that were exported.

Run it with release 5658607 on PYTHONPATH, as `python make_version1.py FILE [COUNT]`.
"""

import gzip
import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from bot.refusal import Refusal
from bot.rulesets import RULESETS

LISTED = (
    "unarmed|dagger|sap|staff|short bow|short sword|mace|short axe|bow|long sword|warhammer|"
    "great axe|long bow|zweihänder|daiklaive|falchion|big club|rapier|hammer|hand axe|heavy mace|"
    "bastard sword|club|spear|battle axe|great sword|sling|thrown dagger|thrown spear|"
    "hand crossbow|crossbow|leather|studded leather|padded|hide|chain shirt|breast plate|"
    "half plate|ring mail|scale mail|chain mail|splint|plate"
)
TRICKY = (
    "sword|Katana|Carbine|longbow|Shotgun|Claws|Bite|shield|Battle|horse|rope|Swordmaster|"
    "Archery Expert|Masterwork Claymore|Expert bow|Master of Disguise|Good Luck|Supreme Flight|"
    "item Lore|spell Mending Touch|spell|Healing potion|Sneak attack|Holy light|Mk 2|Laser 3000|"
    "2 swords|two daggers|a pike|The Mace|dagger 4|potion x2|class Warrior|profession|attack|"
    "armor|Defense|ranged|melee only|to hit|Bog Minion|Swift, silent|Fangs (venom)|a;b|St. Elmo|"
    "3d6|HP|HP 3|Level|unsure|Éowyn’s blade|火球|Hand To Hand|Dodge|Mild Fright|none|no weapon|"
    "leather armor|Fire KNW|Air Base|on defense|for all|x2|Ranged 6|Sleight of Hand|two-handed"
)
NAMES = [*LISTED.split("|"), *TRICKY.split("|") * 2]


def part(ruleset, pick):
    name = pick(NAMES)
    name = pick([name, name, f'"{name}"', f'"{name.title()}"', f'"{name} {pick(NAMES)}"'])
    trait = f"({pick([-3, 0, 1, 3]):+}) {pick(['attack', 'attack', 'defense', 'all', 'picked'])}"
    if ruleset == "froth":
        weapon = f"{pick(['', '(+1)', '(+3)'])} Base DMG {pick(range(5))} {pick(['', 'ranged'])}"
        return f"{name} {pick([trait, trait, weapon, weapon, '(+1)', ''])}"
    words = [pick(["", "", "KNW", "HTH", "RWP"]), pick(["", "ranged", "melee"])]
    weapon = f"ST {pick([2, 4, 8])} {' '.join(words)} {pick(['', 'light', 'heavy versatile'])}"
    return f"{name} {pick([trait, trait, weapon, weapon, 'AC 2', 'AC 4 heavy', ''])}"


def lines(count):
    """Each game's listed gear by its bare name, and then random lines."""
    pick = random.Random(1).choice
    whole = ["Level 3", "HP 7", "2 attacks", "dual wield", "two-handed", "minion", "nemesis"]
    whole += ["MWP 6", "no weapon", "damage 3", "AC 3", "Brave (+1) instinct"]
    for ruleset in RULESETS:
        for enemy in (False, True):
            yield from ((ruleset, enemy, [name]) for name in LISTED.split("|"))
            for _ in range(count // 4):
                yield ruleset, enemy, [pick(whole), *(part(ruleset, pick) for _ in range(6))]


def main(file, count="300"):
    rows = []
    for ruleset, enemy, parts in lines(int(count)):
        rules, kept, sheet = RULESETS[ruleset], [], None
        for text in parts:
            with suppress(Refusal):
                sheet = rules.read("; ".join([*kept, text]), enemy=enemy).sheet
                kept.append(text)
        if sheet:
            rows.append([enemy, rules.write(sheet), msgspec.to_builtins(sheet)])
    Path(file).write_bytes(gzip.compress(json.dumps(rows).encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
