"""A part's name suggests what it is. A weak guess is marked unsure, and so is asked about."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from bot import names
from bot.refusal import Refusal
from bot.rulesets.sheet import Reach, Use, Weapon
from bot.rulesets.statlines import clauses
from bot.rulesets.statlines.counts import counted
from bot.rulesets.statlines.tokenizer import Part


def _words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b", re.IGNORECASE)


_SIZE = "(?:long|short|great|broad|cross|war|battle)?"
_ARMS = f"{_SIZE}(?:sword|axe|blade|hammer|spear|dagger|mace|club|claw|bite|fang)s?"
_USER = "(?:master|wo?man|man|manship|play)"
_MELEE_SKILL = f"{_ARMS}{_USER}|melee|brawl(?:er|ing)|fenc(?:er|ing)"
_RANGED_SKILL = f"{_SIZE}bows?{_USER}|ranged|archery?|marksman(?:ship)?|shoot(?:er|ing)"

_ATTACK_SKILL = _words(_MELEE_SKILL, _RANGED_SKILL, f"weapons?{_USER}", "attacks?")
_REACHES: dict[Reach, re.Pattern[str]] = {
    "melee": _words(_ARMS, _MELEE_SKILL),
    "ranged": _words(f"{_SIZE}bows?", _RANGED_SKILL),
}
_USES: dict[Use, re.Pattern[str]] = {
    "attack": _words(_ARMS, f"{_SIZE}(?:bow|weapon)s?", _ATTACK_SKILL.pattern),
    "defense": _words(
        "armou?r(?:ed)?|shield(?:ed|s|master)?|(?:chain|ring|scale|plate)?mail|leathers?",
        r"(?:breast)?plate|helm(?:et)?|buckler|(?:thick )?skin|scales|(?<=\w )hide",
        "dodg(?:e|ing)|parry|defen[cs]e",
    ),
    "instinct": _words("instincts?"),
}
_SHOOTS = _words(
    f"{_SIZE}bows?|[a-z]*guns?|(?:rifle|pistol|revolver|carbine|musket|blaster)s?",
    "sling|darts?|javelins?|arrows?|thrown|throwing",
)
_CONSUMABLE = _words("(?:potion|elixir|scroll|salve|tonic|draught|bomb|grenade)s?")
# These only choose the advice in a refusal.
_MORE_WEAPONS = _words(
    "[a-z]*(?:sword|axe|staff|knife|knives)s?",
    "(?:halberd|pike|lance|glaive|trident|flail|maul|morning ?star|scimitar|sab(?:er|re))s?",
    "(?:cutlass|katana|rapier|scythe|sickle|whip|hatchet|cudgel|wand|talon|tusk|sting)s?",
)
_MORE_ARMOR = _words("hide|padded|splint|chain|gambeson|cuirass|hauberk|brigandine")
_BARE_NUMBER = re.compile(r"(.*\D) \(?(\d{1,4})\)?")
_EACH_ROUND = re.compile(
    r"(?<![\w.,])(?P<amount>\d{1,4})"
    r" ?(?P<unit>hp|(?:hit|heart) points?|health|healing|damage|dmg)?"
    r" ?(?:(?:a|per|each|every) |/ ?)(?:round|turn)\b",
    re.IGNORECASE,
)
_REGENERATION = re.compile(r"\bregen[a-z]*:? \(?(?P<amount>\d{1,4})\b", re.IGNORECASE)
_HEALING = _words("(?:regen|heal|regain|recover|restor|gain)[a-z]*")
_LONGEST_EXAMPLE = 24
# Each pair is the advice on an unlisted part, and on one that may be a typo.
_ADVICE = {
    "armor": (
        "It isn't listed, so say how much it protects, as in {example}.",
        "Did you mean {meant}? If not, say how much it protects, as in {example}.",
    ),
    "skill": (
        "It isn't listed, so give its bonus, as in {example}.",
        "Did you mean {meant}? If not, give its bonus, as in {example}.",
    ),
    "weapon": (
        "It isn't listed, so give its damage, as in {example}.",
        "Did you mean {meant}? If not, give its damage, as in {example}.",
    ),
    "anything": (
        "It isn't listed, so say what it is: “{name} (+1)” for a skill, {example} for a weapon, "
        "or “item {name}” for something carried.",
        "Did you mean {meant}? If not, say what it is: “{name} (+1)” for a skill, {example} for a "
        "weapon, or “item {name}” for something carried.",
    ),
}


class Unknown(Refusal):
    """A part is only a name, and none that the game lists. It may be something carried."""


def use(name: str) -> Use | None:
    found = [use for use, words in _USES.items() if words.search(name)]
    return found[0] if len(found) == 1 else None


def is_only_a_use(name: str, grade: str = "") -> bool:
    """Return whether a name says only its use, as "Sword Expert" does and "Water Skin" doesn't."""
    for words in _USES.values():
        name = words.sub("", name)
    return set(re.findall(r"\w+", name.lower())) <= {grade, "skill", "bonus", "to", "on", "for"}


def reach(name: str) -> Reach | None:
    found = [reach for reach, words in _REACHES.items() if words.search(name)]
    return found[0] if len(found) == 1 else None


def is_attack_skill(name: str) -> bool:
    """Return whether a name is a skill such as "Swordmaster", and not a "Flaming sword"."""
    return bool(_ATTACK_SKILL.search(name))


def shoots(name: str) -> bool:
    return bool(_SHOOTS.search(name))


def is_consumable(name: str) -> bool:
    return bool(_CONSUMABLE.search(name))


def may_be_spell(part: Part) -> bool:
    return part.name.lower().startswith("spell ") and "damage" in part.numbers


def bare_number(name: str) -> tuple[str, int] | None:
    """Return the name and the number in "dagger 4" or "dagger (4)", if there are both."""
    found = _BARE_NUMBER.fullmatch(name)
    return (found[1], int(found[2])) if found else None


def unknown(
    part: Part, known: Sequence[names.Named], *, damage: str, armor: Sequence[str]
) -> Refusal:
    """Return a refusal that advises on an unlisted part. `damage` and `armor` end its examples."""
    if not part.name:
        examples = f"“Claws {damage}”, “Scales {armor[0]}” or “Brave (+1)”"
        return Refusal(f"It belongs to no weapon or trait. Give it a name, as in {examples}.")
    if numbered := bare_number(part.name):
        name, number = numbered
        if names.key(name) in ("xp", "exp", "experience"):
            return Refusal("XP is no part of a stat line. Leave it out: /gm award gives it.")
        return Refusal(
            f"Say what the {number} is: “{name} (+{number})” for a bonus, "
            f"“{name} {damage.rpartition(' ')[0]} {number}” for a weapon, "
            f"or “item {name} x{number}” for a count."
        )
    name, _ = next(counted(part.name), (part.name, 1))
    typos = [thing for thing in known if is_typo(name, thing.name)]
    advice = _advice(name, typos, damage, armor)
    if typos:
        return Refusal(advice)
    if _is_weapon(name):
        weapons = [thing for thing in known if isinstance(thing, Weapon)]
        advice += f"\nThis game's weapons are {names.listed(weapons, most=25)}."
    carried = not part.terms and any(map(str.isalpha, name))
    return (Unknown if carried else Refusal)(advice)


def by_the_round(typed: str) -> str:
    """Return advice on prose for HP gained or lost each round, or "" for any other text."""
    found = _EACH_ROUND.search(typed) or _REGENERATION.search(typed)
    if not found or clauses.extract(typed)[1] is not None:
        return ""
    amount = found["amount"]
    if _HEALING.search(typed):
        return f"Write it as an ability: “Regeneration (always, {amount} healing a round)”."
    if not found.groupdict().get("unit"):
        return ""
    clause = f"{amount} damage a round"
    return (
        f"Write it as a clause: “Fang damage 2 (gives Poisoned, {clause}, 3 rounds)” for what it "
        f"does to others, or “Bleeding (always, {clause})” for its own HP."
    )


def is_typo(typed: str, listed: str) -> bool:
    """Return whether a name is one slip from a listed one, or two from a long one.

    A name of three letters is near too many others to tell.
    """
    typed, listed = names.key(typed), names.key(listed)
    slips = OSA.distance(typed, listed, score_cutoff=2)
    plural = OSA.distance(typed.removesuffix("s"), listed, score_cutoff=2)
    return len(listed) > 3 and min(slips, plural) <= (2 if len(listed) > 7 else len(typed) > 4)


def _is_weapon(name: str) -> bool:
    return use(name) == "attack" or shoots(name) or bool(_MORE_WEAPONS.search(name))


def _advice(name: str, typos: Sequence[names.Named], damage: str, armor: Sequence[str]) -> str:
    """Say how to write what a name seems to be, and ask about the listed names that it is near."""
    shown = name if len(name) <= _LONGEST_EXAMPLE else "…"
    if use(name) == "defense" or _MORE_ARMOR.search(name):
        kind, example = "armor", " or ".join(f"“{shown} {tail}”" for tail in armor)
    elif is_attack_skill(name):
        kind, example = "skill", f"“{shown} (+1)”"
    elif shoots(name):
        kind, example = "weapon", f"“{shown} {damage} ranged”"
    else:
        kind, example = "weapon" if _is_weapon(name) else "anything", f"“{shown} {damage}”"
    unlisted, mistyped = _ADVICE[kind]
    if typos:
        return mistyped.format(meant=names.listed(typos, "or"), name=shown, example=example)
    return unlisted.format(name=shown, example=example)
