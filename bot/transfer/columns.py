"""A column's header says what kind of thing its cells hold."""

import re
from typing import Literal, NamedTuple

from bot import names
from bot.rulesets import RULESETS
from bot.transfer.cells import MOST_COLUMNS

Kind = Literal[
    "name",
    "ruleset",
    "HP",
    "Level",
    "attacks",
    "rank",
    "weapon",
    "damage",
    "reach",
    "armor",
    "AC",
    "skills",
    "spells",
    "stats",
    "sheet",
    "encounter",
    "notes",
    "unknown",
]

_HEADERS: dict[Kind, str] = {
    "name": "name, enemy, monster, creature, character, foe, npc, pc, hero, enemy name, "
    "monster name, creature name, character name, npc name",
    "ruleset": "ruleset, rules, game, system, game system",
    "HP": "hp, max hp, hp max, maximum hp, hit points, max hit points, health, max health",
    "Level": "level, lvl, lv",
    "attacks": "attacks, number of attacks, no of attacks, # attacks, # of attacks, "
    "attacks per round, attacks per turn",
    "rank": "melee",
    "weapon": "weapon, weapons, attack, weapon name",
    "damage": "damage, dmg, base damage, base dmg, weapon damage, st",
    "reach": "ranged, range, reach",
    "armor": "armor, armour, defense, defence",
    "AC": "ac, armor class, armour class, cushion, ablative cushion",
    "skills": "skills, skill",
    "spells": "spells, spell, spells known, known spells, spell list",
    "stats": "stats, stat, stat line, stat block, statistics, traits, trait, items, item, gear, "
    "equipment, inventory, abilities, ability, powers, power, special, "
    "special abilities, tier",
    "sheet": "sheet",
    "encounter": "encounter list",
}
_KINDS = {names.key(word): kind for kind, words in _HEADERS.items() for word in words.split(", ")}
_NOTES = re.compile(
    r"(?:.*\W)?(?:notes?|comments?|remarks?|descriptions?)|desc|flavou?r(?: text)?|source|page",
    re.IGNORECASE,
)
# The number of "Weapon 2" pairs it with "Damage 2".
_NUMBERED = re.compile(r"(.*?) ?#?(\d)( damage| dmg)?", re.IGNORECASE)

STATS = "Level, HP, Weapon, Damage, Attacks, Armor, AC, Skills, Spells, Traits, Items, Stats"
KNOWN = f"Name, Ruleset, {STATS}"


class Column(NamedTuple):
    title: str
    kind: Kind
    # The game's label for a rank, or the number of a numbered column.
    label: str = ""


def column(header: str) -> Column:
    title = names.one_line(header[:200])
    words = re.sub(r"(?i)\(s\)|[.:*?]", "", title).replace("_", " ").strip()
    # Every game's ranks count, so that a table for the wrong one is refused as that.
    ranks = {names.key(label): label for rules in RULESETS.values() for label in rules.labels}
    # As in "Dodge (DGE)".
    said = [names.key(piece) for piece in re.split(r"[()]", words) if piece.strip()]
    if said and all(key in ranks for key in said):
        return Column(title, "rank", ranks[said[0]])
    if kind := _KINDS.get("".join(said)):
        return Column(title, kind, words if kind == "rank" else "")
    if numbered := _NUMBERED.fullmatch(words):
        kind = _KINDS.get(names.key(numbered[1] + (numbered[3] or "")))
        if kind in ("weapon", "damage", "skills", "spells", "stats"):
            return Column(title, kind, numbered[2])
    return Column(title, "notes" if _NOTES.fullmatch(words) else "unknown")


def header(cells: list[str]) -> list[Column] | None:
    """Return the columns if the cells are a header: Name and any other, or two known titles."""
    if not 1 < len(cells) <= MOST_COLUMNS:
        return None
    found = [column(cell) for cell in cells]
    known = [col for col in found if col.kind != "unknown"]
    others = [col.title for col in found if col.kind == "unknown" and col.title]
    if any(re.search(r"\d", title) for title in others) and len(others) >= len(known):
        return None
    if len(known) > 1 or (others and [names.key(col.title) for col in known] == ["name"]):
        return found
    return None
