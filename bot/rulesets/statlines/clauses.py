"""This module reads and writes the clauses in an ability's brackets: `(ally, heal 5, 2 uses)`."""

import re
from collections.abc import Iterator
from typing import Any, cast

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.sheet import Ability, Amount, Edge, Effect, Modifier, Summons, Targets, Use
from bot.rulesets.statlines import counts

# Every clause as a refusal lists it. A mistyped one is compared with these.
KNOWN = (
    "self, ally, enemy, all allies, all enemies, everyone; "
    "heal N, damage N, cures, summon N NAME; "
    "+N, -N, helped, hindered (each may add attack or defense or instinct); "
    "Mild, Moderate, Severe, N damage a round, N healing a round, can't act, gives NAME; "
    "N rounds, next roll, until rest, always; N uses, N a scene, recharge N, free; roll SKILL"
)
_FORMS = re.split("[,;] ", re.sub(r" \(.*\)", "", KNOWN))
EXAMPLE = "Fang damage 2 (gives Poisoned, 1 damage a round, 3 rounds)"
MOST_DICE = 20
MOST_MODIFIERS = 4

_AMOUNT = r"(\d{0,9}d\d{1,9}(?: ?[+-] ?\d{1,9})?|\d{1,9})"
_COUNT = r"(\d{1,9}|once|twice|one|two|three)"
_COUNTING = r"\w+ (?:round|turn|use|time)s?\b"
_EACH = r" ?(?:a |per |each |/ ?)"
_USE = r"(?: (?:to |on |for )?(attack|defen[cs]e|instinct|all)(?:s| rolls| checks)?)?"
_PATTERNS = {
    "targets": r"(self|ally|enemy|all allies|all enemies|everyone)",
    "heal": rf"heal(?:s|ing)? {_AMOUNT}(?: ?hp)?|{_AMOUNT} healing",
    "damage": rf"(?:damage|dmg) {_AMOUNT}|(?:deals? )?{_AMOUNT} (?:damage|dmg)",
    "cures": r"cures?",
    "summons": rf"summons? (?!{_COUNTING})(.+)",
    "or_cures": r"or cures a wound",
    "modifier": rf"([+-] ?\d{{1,9}}|helped|hindered){_USE}",
    "severity": rf"(mild|moderate|severe){_USE}",
    "hurts": rf"(\d{{1,9}}) (?:damage|dmg){_EACH}(?:round|turn)",
    "mends": rf"(\d{{1,9}}) healing{_EACH}(?:round|turn)|heals? (\d{{1,9}}){_EACH}(?:round|turn)",
    "cant_act": r"(?:can['’]?t|can ?not) act",
    "gives": r"gives (.+)",
    "rounds": rf"(?:for )?{_COUNT} (?:round|turn)s?",
    "until": r"next (roll)|until (rest)",
    "always": r"always",
    "uses": rf"{_COUNT} uses?",
    "per_scene": rf"{_COUNT}(?: uses?| times?)?{_EACH}scene",
    "recharge": rf"recharges? {_COUNT}",
    "free": r"free(?: action)?",
    "roll": r"roll (.+)",
}
_CLAUSES = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _PATTERNS.items()}
_LIMITS = {"uses", "per_scene", "recharge"}
_NUMBERED = {*_LIMITS, "heal", "damage", "modifier", "hurts", "mends", "rounds"}
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_WORDS = {"a": 1, "an": 1, "once": 1, "one": 1, "twice": 2, "two": 2, "three": 3}
_BONUS = re.compile(r"[+-] ?\d")
_DAMAGE = re.compile(r"\b(?:dmg|damage|st)\b\W{0,3}\d|\d ?(?:dmg|damage)\b", re.IGNORECASE)

Clause = tuple[str, list[str]]


def extract(text: str, *, marker: str = "") -> tuple[str, str | None]:
    """Return a part's text without the brackets that make it an ability, and what those hold.

    `marker` is the word that says what the part is, such as "item" or "spell".
    """
    held = []
    for found in reversed(list(_BRACKETS.finditer(text))):
        outside = text[: found.start()] + text[found.end() :]
        # In "Torch (1 use) +1" they are part of a trait's name.
        in_a_name = "," not in found[1] and _BONUS.match(text[found.end() :].lstrip(" ("))
        if not in_a_name and _makes_an_ability(found[1], outside, marker):
            text = outside
            held.append(found[1])
    return text.strip(), ", ".join(reversed(held)) if held else None


def _makes_an_ability(inside: str, outside: str, marker: str) -> bool:
    """Return whether brackets hold more than a bonus, use, severity, damage or lone target."""
    clauses = [_clause(typed) for typed in _split(inside)]
    uncounted, _ = next(counts.counted(outside.strip()), (outside, 1))
    if marker or re.search(r"\d", uncounted):
        # "item Horn (summon wolf)" and "Bite (summon wolf) damage 3" are released as names.
        clauses = [("", []) if _may_be_prose(it) else it for it in clauses]
    kinds = [kind for kind, _ in clauses]
    is_weapon = bool(_DAMAGE.search(outside))
    if len(clauses) == 1 and not re.search(r"\d", inside) and not is_weapon:
        # "Favored (enemy) +3" and "Spirit (free) +1" are traits.
        if _BONUS.search(outside):
            return False
        if marker == "spell" and kinds != [""]:
            return True
    if "targets" in kinds:
        return len(kinds) > 1 or is_weapon or inside.lower().startswith(("all ", "every"))
    return kinds.count("modifier") > 1 or any(map(_says_more, clauses))


def _says_more(clause: Clause) -> bool:
    kind, values = clause
    if kind in ("modifier", "damage"):
        return values[0][-1].isalpha() or "d" in values[0]
    return kind not in ("", "severity")


def _may_be_prose(clause: Clause) -> bool:
    """Return whether a clause is a summons with no figure first, as "summons help" is."""
    kind, values = clause
    return kind == "summons" and not re.match(r"\d+ ", values[0])


def _split(inside: str) -> list[str]:
    return [typed for typed in (piece.strip() for piece in re.split("[,;]", inside)) if typed]


def _clause(typed: str) -> Clause:
    """Return a clause's kind and values. An unknown one's kind is ""."""
    for kind, pattern in _CLAUSES.items():
        if found := pattern.fullmatch(typed):
            values = [value for value in found.groups() if value]
            named = kind in ("gives", "roll", "summons")
            return kind, values if named else [v.lower() for v in values]
    return "", [typed]


def is_clause(text: str) -> bool:
    """Return whether a text is surely a clause, even with no brackets around it."""
    clause = _clause(text)
    return bool(clause[0]) and not _may_be_prose(clause)


def advice(inside: str) -> str:
    """Name the first thing in these brackets that is no clause, and show some that are."""
    typed = next((typed for typed in _split(inside) if not _clause(typed)[0]), inside)
    cause = f"{names.quoted(typed)} is no clause."
    if meant := _likely_meant(typed):
        cause += f" Did you mean “{meant}”?"
    return f"{cause} Say what it does, as in “{EXAMPLE}”.\nThe clauses are: {KNOWN}."


def corrected(old: str, new: str) -> str | None:
    """Return the old clauses with the new ones' numbers, or None if those say anything more."""
    kept = _split(old)
    for typed in _split(new):
        kind, values = _clause(typed)
        places = [at for at, clause in enumerate(kept) if _clause(clause)[0] == kind]
        if kind in _LIMITS and not places:
            kept.append(typed)
        elif kind not in _NUMBERED or len(places) != 1:
            return None
        elif kind == "modifier" and len(values) == 1:
            kept[places[0]] = " ".join([typed, *_clause(kept[places[0]])[1][1:]])
        else:
            kept[places[0]] = typed
    return ", ".join(kept)


def read(name: str, text: str, *, weapon: bool = False, spell: bool = False) -> Ability:
    """Return the ability that these clauses make, or refuse and name the clause at fault."""
    given: dict[str, list[str]] = {}
    modifiers: list[Modifier] = []
    for kind, values in map(_clause, _split(text)):
        if not kind:
            raise Refusal(advice(text))
        if kind == "modifier":
            modifiers.append(_modifier(*values))
        elif given.setdefault(kind, values) != values:
            raise Refusal(f"It says both {given[kind][0]} and {values[0]}. Keep one.")
    costs = {k: _count(given[k][0]) for k in ("uses", "per_scene", "recharge") if k in given}
    amounts: dict[str, Any] = {k: _amount(given[k][0]) for k in ("heal", "damage") if k in given}
    flags = {kind: True for kind in ("cures", "or_cures", "always", "free") if kind in given}
    fields: dict[str, Any] = costs | amounts | flags
    ability = Ability(
        name,
        cast(Targets | None, given.get("targets", [None])[0]),
        effect=_effect(name, given, modifiers),
        roll=names.clean(given["roll"][0], "A skill") if "roll" in given else "",
        spell=spell,
        summons=_summons(*given["summons"]) if "summons" in given else None,
        **fields,
    )
    _check(ability, weapon)
    if ability.summons:
        return replace(ability, targets=None)
    return replace(ability, targets=ability.targets or _usual_targets(ability, weapon))


def _likely_meant(typed: str) -> str:
    """Return what a text with a slip or a missing comma was likely meant to be, or ""."""
    words = typed.split()
    for at in range(1, len(words)):
        if _clause(first := " ".join(words[:at]))[0] and _clause(rest := " ".join(words[at:]))[0]:
            return f"{first}, {rest}"
    number = re.search(r"\d+(?:d\d+)?", typed)
    forms = [re.sub(r"\bN\b", number[0], form) if number else form for form in _FORMS]
    near = process.extractOne(typed.lower(), forms, scorer=fuzz.ratio, score_cutoff=70)
    return near[0] if near else ""


def _count(text: str) -> int:
    return limits.within("A count", _WORDS.get(text) or int(text), 1)


def _summons(typed: str) -> Summons:
    """Read `2 wolves`, `wolf x2` or `wolf`. A name that may be a plural needs its number."""
    if re.search(r"(?:^|[ x×])\d*d\d+\b", typed, re.IGNORECASE):
        raise Refusal("Dice can't say how many it summons. Give a number, as in “summon 2 wolves”.")
    creature, number = next(counts.counted(typed), (typed, 1))
    if creature == typed and (last := re.fullmatch(r"(.+) (\d{1,9})", typed)):
        first = names.quoted(f"summon {last[2]} {last[1]}")
        raise Refusal(f"Put how many it summons first, as in {first}.")
    if creature == typed and counts.may_be_plural(typed):
        raise Refusal(f"Say how many it summons, as in {names.quoted(f'summon 2 {typed}')}.")
    limits.within("The number summoned", number, 1, limits.SUMMONS)
    return Summons(number, names.clean(creature, "A creature's name"))


def _amount(text: str) -> Amount:
    found = re.fullmatch(r"(\d*)d(\d+)(.*)", text.replace(" ", ""))
    if not found:
        return Amount(limits.within("An amount", int(text), 1))
    return Amount(
        limits.within("An amount", int(found[3] or 0)),
        limits.within("The number of dice", int(found[1] or 1), 1, MOST_DICE),
        limits.within("A die's sides", int(found[2]), 2, 100),
    )


def _use(text: str) -> Use:
    return cast(Use, text.replace("defence", "defense"))


def _modifier(value: str, use: str = "all") -> Modifier:
    if value.isalpha():
        return Modifier(edge=cast(Edge, value), use=_use(use))
    if not (bonus := limits.within("A bonus", int(value.replace(" ", "")))):
        raise Refusal("A bonus of 0 does nothing. Leave it out.")
    return Modifier(bonus, use=_use(use))


def _effect(name: str, given: dict[str, list[str]], modifiers: list[Modifier]) -> Effect | None:
    lengths = given.keys() & {"rounds", "until", "always"}
    if not (
        modifiers or lengths or given.keys() & {"severity", "hurts", "mends", "cant_act", "gives"}
    ):
        return None
    if len(lengths) > 1:
        raise Refusal("It lasts for one of: N rounds, next roll, until rest, always. Keep one.")
    if {"hurts", "mends"} <= given.keys():
        raise Refusal("It can't both hurt and heal by the round. Keep one.")
    if len(modifiers) > MOST_MODIFIERS:
        raise Refusal(f"An effect has at most {MOST_MODIFIERS} modifiers. Remove some.")
    severity, *applies = given.get("severity", [None])
    per_round = [
        sign * _count(given[k][0]) for k, sign in (("hurts", -1), ("mends", 1)) if k in given
    ]
    rounds = _count(given["rounds"][0]) if "rounds" in given else None
    fields: dict[str, Any] = {"severity": severity, "until": given.get("until", ["scene"])[0]}
    effect = Effect(
        names.clean(given["gives"][0]) if "gives" in given else name,
        applies=_use(str(applies[0])) if applies else "all",
        rounds=1 if "cant_act" in given and not lengths else rounds,
        modifiers=tuple(modifiers),
        per_round=sum(per_round),
        cant_act="cant_act" in given,
        **fields,
    )
    if effect.until == "roll" and not (modifiers or severity):
        raise Refusal("“next roll” needs something to do to that roll, such as +1 or helped.")
    return effect


def _check(ability: Ability, weapon: bool) -> None:
    if ability.always:
        idle = replace(ability, always=False, effect=None, targets=None) == Ability(ability.name)
        if weapon or not idle or ability.targets not in (None, "self"):
            raise Refusal(
                "An ability that is “always” is never used, and nothing sets it off: it is only a "
                "lasting effect on its owner. Take out “always”, or the cost, roll, target, "
                "healing and damage. HP can be “2 healing a round”."
            )
    if ability.summons:
        aimed = ability.targets not in (None, "self")
        if weapon or aimed or not replace(ability, summons=None).is_story:
            raise Refusal(
                "“summon” goes with only a cost and a roll, and not on a weapon. Make it an "
                "ability of its own, as in “Howl (summon 2 wolves, 1 a scene)”."
            )
    if ability.heal and ability.damage:
        raise Refusal("It can't both heal and damage its target. Make it two abilities.")
    if ability.or_cures and (not ability.heal or ability.cures or ability.is_area):
        raise Refusal("“or cures a wound” goes with “heal N”, for one target, and with no “cures”.")
    if weapon and ability.heal and ability.targets != "self":
        raise Refusal(
            "That would heal those that the weapon hurts. Add “self” to heal its wielder."
        )
    if weapon and (ability.targets in ("ally", "all allies") or ability.cures or ability.or_cures):
        raise Refusal(
            "A weapon's clauses are for those that it hurts, or for “self”, and never cure."
        )


def _usual_targets(ability: Ability, weapon: bool) -> Targets | None:
    if ability.always:
        return "self"
    if weapon or ability.harmful:
        return "enemy"
    if ability.helpful:
        return "ally"
    return None if ability.is_story else "enemy"


def write(ability: Ability) -> str:
    """Return the clauses that read back as this ability, with commas between."""
    found: list[object] = [
        "always" if ability.always else ability.targets,
        ability.heal and f"heal {ability.heal}",
        ability.or_cures and "or cures a wound",
        ability.damage and f"damage {ability.damage}",
        ability.cures and "cures",
        ability.summons and f"summon {ability.summons}",
    ]
    if effect := ability.effect:
        said = list(effect_clauses(effect))
        # With nothing else to it, only its name says that there is an effect.
        named = effect.name != ability.name or not (said or ability.always)
        found += [f"gives {effect.name}"] if named else []
        found += said
    found += [
        ability.roll and f"roll {ability.roll}",
        ability.uses and ("1 use" if ability.uses == 1 else f"{ability.uses} uses"),
        ability.per_scene and f"{ability.per_scene} a scene",
        ability.recharge and f"recharge {ability.recharge}",
        ability.free and "free",
    ]
    return ", ".join(clause for clause in found if isinstance(clause, str) and clause)


def without_limits(ability: Ability) -> Ability:
    return replace(ability, uses=0, per_scene=0, recharge=0)


def effect_clauses(effect: Effect) -> Iterator[str]:
    """Yield the clauses that say what an effect does and how long it lasts."""

    def on(use: Use) -> str:
        return "" if use == "all" else f" {use}"

    if effect.severity:
        yield effect.severity.capitalize() + on(effect.applies)
    for modifier in effect.modifiers:
        yield (modifier.edge or f"{modifier.bonus:+}") + on(modifier.use)
    if effect.per_round < 0:
        yield f"{-effect.per_round} damage a round"
    if effect.per_round > 0:
        yield f"{effect.per_round} healing a round"
    if effect.cant_act:
        yield "can't act"
    if effect.rounds:
        yield "1 round" if effect.rounds == 1 else f"{effect.rounds} rounds"
    if effect.until in ("roll", "rest"):
        yield "next roll" if effect.until == "roll" else "until rest"
