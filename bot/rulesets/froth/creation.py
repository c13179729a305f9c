"""These decisions make a FROTH character, in the game's dark fantasy setting."""

from bot.refusal import Choice
from bot.rulesets.creation import Decision, Procedure, choices
from bot.rulesets.froth import gear

_CALLINGS = [
    Choice("Battle", "Warrior", "Battle Expert (+3), and more arms"),
    Choice("Sorcery", "Spellcaster", "Sorcery Expert (+3), and three spells"),
]
_SECOND_WEAPON = "a second weapon"
_WEAPONS = [
    Choice(w.name, w.name, f"Base DMG {w.damage}, ranged" if w.ranged else f"Base DMG {w.damage}")
    for name in gear.STARTING_WEAPONS
    for w in gear.WEAPONS
    if w.name == name
]


def _words(*kinds: str) -> list[Choice]:
    meanings = {"does": "what it does", "element": "its element", "form": "its form"}
    return [Choice(word, word, meanings[kind]) for kind in kinds for word in gear.SPELL_WORDS[kind]]


def creation() -> Procedure:
    (calling,) = yield Decision("Warrior or spellcaster?", _CALLINGS)
    arms: list[str] = []
    if calling == "Battle":
        arms = yield Decision("Two of these", choices([_SECOND_WEAPON, "shield", "helmet"]), 2)
    spells: dict[str, str] = {}
    while calling == "Sorcery" and len(spells) < 3:
        number = f"Spell {len(spells) + 1} of 3"
        firsts = [word for word in _words("does", "element") if word.value not in spells]
        (first,) = yield Decision(f"{number}: its first word", firsts)
        later = ["element", "form"] if first in gear.SPELL_WORDS["does"] else ["form"]
        (spells[first],) = yield Decision(f"{number}: {first}…", _words(*later))

    skills = [skill for skill in sorted(gear.SKILLS) if skill != calling]
    (expert,) = yield Decision("One more skill at Expert (+3)", choices(skills))
    adept = yield Decision("Two skills at Adept (+1)", choices(s for s in skills if s != expert), 2)

    kit = yield Decision("Your weapon", _WEAPONS)
    if _SECOND_WEAPON in arms:
        kit += yield Decision("Your second weapon", [w for w in _WEAPONS if w.value not in kit])
    kit += yield Decision("Your armor", choices(gear.WORN_ARMOR))
    kit += [arm for arm in arms if arm != _SECOND_WEAPON]
    items = [item for item in (*gear.ITEMS, "shield") if item not in kit]
    kit += yield Decision("Three other items", choices(items), 3)
    (best,) = yield Decision("Which is Masterwork (+3)? The rest are Mundane (+1)", choices(kit))

    return "; ".join(
        [
            "Level 1",
            *(f"{skill} (+3)" for skill in (calling, expert)),
            *(f"{skill} (+1)" for skill in adept),
            *(f"{thing} (+{3 if thing == best else 1})" for thing in kit),
            *(f"spell {first} {second}" for first, second in spells.items()),
        ]
    )
