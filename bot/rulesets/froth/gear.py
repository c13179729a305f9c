"""FROTH's gear and skills are loaded from `gear.toml`."""

import tomllib
from importlib import resources

from bot import names
from bot.rulesets.froth.sheet import UNARMED, FrothWeapon
from bot.rulesets.sheet import Use

_DATA = tomllib.loads((resources.files(__package__) / "gear.toml").read_text(encoding="utf-8"))

WEAPONS = (
    UNARMED,
    *(
        FrothWeapon(name=name, damage=damage, ranged=reach == "ranged")
        for reach in ("melee", "ranged")
        for name, damage in _DATA[reach].items()
    ),
)
WORN_ARMOR: tuple[str, ...] = tuple(_DATA["armor"]["worn"])
ARMOR: tuple[str, ...] = (*WORN_ARMOR, *_DATA["armor"]["extra"])
SHORT_ARMOR: tuple[tuple[str, str], ...] = tuple(_DATA["armor"]["short"].items())
ITEMS: tuple[str, ...] = tuple(_DATA["items"]["other"])
USABLE: dict[str, str] = _DATA["usable"]
SKILLS: dict[str, Use] = {name: use for use, listed in _DATA["skills"].items() for name in listed}

STARTING_WEAPONS: list[str] = _DATA["creation"]["weapons"]
SPELL_WORDS: dict[str, list[str]] = _DATA["spells"]

SKILL_GRADES: dict[str, int] = _DATA["grades"]["skill"]
ITEM_GRADES: dict[str, int] = _DATA["grades"]["item"]
SUPERPOWER_GRADES: dict[str, int] = _DATA["grades"]["superpower"]
GRADES: dict[str, int] = SKILL_GRADES | ITEM_GRADES | _DATA["grades"]["condition"]


def identity(name: str) -> str:
    """Return a name's key without its grade: a Battle Expert and an Adept Battle have one skill."""
    words = name.split()
    ungraded = [
        w for at, w in enumerate(words) if at not in (0, len(words) - 1) or w.lower() not in GRADES
    ]
    return names.key(" ".join(ungraded or words))
