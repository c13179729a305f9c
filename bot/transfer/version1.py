"""A version 1 export's stat lines are rewritten to mean today what they meant when written.

Its writer left a name out of quotes whenever the grammar of the time read it back unchanged. The
grammar has since learnt more names, so the quotes are put in here. The words below describe that
old format, and must not follow the games.
"""

import re
from functools import cache

from bot import names
from bot.rulesets.statlines.counts import counted, singulars
from bot.transfer.raw_entry import reads

# The weapons and armor that were listed, by the label of their number.
_LISTED = {
    "Base DMG": "unarmed, no weapon, dagger, sap, staff, short bow, short sword, mace, short axe, "
    "bow, long sword, warhammer, great axe, long bow, zweihänder, daiklaive, falchion, big club",
    "ST": "unarmed, no weapon, dagger, mace, short sword, rapier, hammer, staff, hand axe, "
    "heavy mace, long sword, bastard sword, club, spear, battle axe, great sword, sling, "
    "thrown dagger, thrown spear, hand crossbow, short bow, crossbow",
    "AC": "leather, studded leather, padded, hide, chain shirt, breast plate, half plate, "
    "ring mail, scale mail, chain mail, splint, plate",
}
_GRADE = "(?:adept|expert|master|mundane|masterwork|legendary|mild|moderate|severe)"
_CODE = "ATH|AWR|DGE|HTH|KNW|MWP|RWP|STL|TNK|WLP"
_PART = re.compile(r'(?:"[^"]*"|[^;"])+')
_NAMED = re.compile(
    r" ?(?P<name>[\w'’][\w '’-]*?) (?P<tail>"
    r"\([+-]\d+\) (?P<use>attack|defense|instinct|all|picked)"
    r"|(?P<bonus>\([+-]\d+\) )?(?P<label>Base DMG|ST|damage|AC) \d+"
    rf"(?: (?:{_CODE}|ranged|melee|light|heavy|versatile))*)"
)
# A name may hold a number, as "Mk 2" does, but not a stat.
_STAT = re.compile(
    r"(?i)(?:^| )(?:(?:hp|hit ?points|health|level|lvl?|attacks|dmg|damage|st)(?: ?-)? ?\d+\b"
    r"|\d+ ?(?:hp|hit ?points|attacks?|dmg|damage)\b|- ?\d)"
)
_GRADED = re.compile(rf"^{_GRADE} | {_GRADE}$", re.IGNORECASE)
# Words that said something of the weapon or armor, and were not its name.
_TERMS = {
    "Base DMG": re.compile(r"(?i:(?:.* )?ranged|melee|two-handed|minion|nemesis)"),
    "ST": re.compile(rf"(?i:(?:.* )?(?:{_CODE}|ranged)|melee|two-handed|light|heavy)"),
    "AC": re.compile(r"(?i:light|medium|heavy)"),
}


def pinned(line: str, ruleset: str) -> str:
    """Return the line with its names in quotes, except in parts that version 1 never wrote."""

    def pin(part: re.Match[str]) -> str:
        found = _NAMED.fullmatch(part[0])
        if (
            not found
            or _STAT.search(found["name"])
            or _was_looked_up(found, _damage_label(ruleset))
        ):
            return part[0]
        return f' "{found["name"]}" {found["tail"]}'

    return _PART.sub(pin, line)


@cache
def _damage_label(ruleset: str) -> str:
    return "Base DMG" if reads(ruleset, '"x" Base DMG 1', enemy=False) else "ST"


def _was_looked_up(part: re.Match[str], damage_label: str) -> bool:
    """Return whether version 1 took stats from the name, as from "bow" in "bow Base DMG 4"."""
    name, label = part["name"], "AC" if part["label"] == "AC" else damage_label
    if part["use"] not in (None, "attack"):
        return False
    if part["label"] and _TERMS[label].fullmatch(name):
        return True
    if part["label"] == "damage" and name.lower().split()[-1] == "base":
        return True
    if label == "Base DMG" and _GRADED.search(name):
        if part["label"] and not part["bonus"]:
            return True
        name = re.sub(rf"(?i)^{_GRADE} ", "", name)
    plurals = [text for text, count in counted(name) if count > 1 and label != "AC"]
    forms = [name, *plurals, *(form for text in plurals for form in singulars(text))]
    return not _keys(label).isdisjoint(map(names.key, forms))


@cache
def _keys(label: str) -> frozenset[str]:
    return frozenset(map(names.key, _LISTED[label].split(", ")))
