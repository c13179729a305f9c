"""Parts that name something a sheet has already. They change only what they state."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from bot import names
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.protocol import Reading
from bot.rulesets.sheet import Ability, Item, Trait, Weapon
from bot.rulesets.statlines import clauses
from bot.rulesets.statlines.counts import singulars
from bot.rulesets.statlines.grammar import KEYWORDS

_USES = "|".join([*KEYWORDS["use"].values(), *KEYWORDS["reach"].values()])
_USE = re.compile(rf"\b(?:{_USES})\b", re.IGNORECASE)
_AMOUNT = re.compile(r"[+-]?\d*d?\d+(?:[+-]\d+)?|s\b")


def add(sheet: AnySheet, line: str, *, enemy: bool) -> Reading[AnySheet]:
    """Read a line on top of a sheet. With `sword +1`, `sword damage 4` keeps the +1."""
    rules = RULESETS[sheet.ruleset]
    line = in_held_names(sheet, line, enemy=enemy)
    new, parts = rules.amend(sheet, line, enemy=enemy)
    held, now = list(_things(sheet)), list(_things(new))
    typed_of: dict[str, list[str]] = {}
    for typed, meant in parts:
        typed_of.setdefault(_first_named(meant, now), []).append(typed)
    fixed, fixed_names = sheet, set()
    for name, typed_parts in typed_of.items():
        given = [thing for thing in now if thing.name == name]
        given = [thing for thing in given if thing not in held] or given
        if len(given) != 1:
            continue
        thing, said = given[0], re.sub(re.escape(name), "it", " ".join(typed_parts), flags=re.I)
        # A heading, as in "Defense: Quick +3", states a use too.
        said = " ".join([*re.findall(r"\w+(?=:)", line), said])
        if (old := _namesake(thing, held, said, sheet)) is None:
            continue
        guessed = name in new.unsure
        corrected = _corrected(old, thing, said, guessed)
        if type(corrected) is not type(thing):
            new = _swapped(new, thing, None)
        if type(corrected) is type(old):
            fixed = _swapped(fixed, old, corrected)
        else:
            fixed = _swapped(replace(fixed, weapons=(*fixed.weapons, corrected)), old, None)
        if not guessed:
            fixed = replace(fixed, unsure=tuple(it for it in fixed.unsure if it != old.name))
        fixed_names.add(old.name)
    if not fixed_names:
        return Reading(new, parts)
    # One dagger in the place of two has ended a dual grip, which holds again once both are back.
    new = replace(new, grip=sheet.grip) if new.grip == "single" else new
    written = "; ".join(part.text for part in rules.parts(fixed) if part.name in fixed_names)
    return Reading(rules.amend(new, written, enemy=enemy).sheet, parts)


def in_held_names(sheet: AnySheet, line: str, *, enemy: bool) -> str:
    """Return the line with `2 potions` written as two of the potion that the sheet has."""
    rules, stacks = RULESETS[sheet.ruleset], _stacks(sheet)
    held = {form: it for it in stacks for form in _forms(it.name)}
    held |= {names.key(it.name): it for it in stacks}
    parts: tuple[tuple[str, str], ...] = ()
    with suppress(Refusal):
        parts = rules.amend(None, line, enemy=enemy).parts if held else ()
    for typed, _ in parts:
        with suppress(Refusal):
            alone = rules.amend(None, typed, enemy=enemy).sheet
            for it in _stacks(alone):
                same = next((held[form] for form in _forms(it.name) if form in held), None)
                guessed = it.name in alone.unsure
                # What is known to be only carried is not asked about again.
                known = isinstance(same, Item) and same.name not in sheet.unsure
                if same and (same.name != it.name or (guessed and known)):
                    renamed = _swapped(alone, it, replace(it, name=same.name))
                    renamed = replace(renamed, unsure=(same.name,) if guessed and not known else ())
                    text = next(p.text for p in rules.parts(renamed) if p.name == same.name)
                    whole = re.compile(rf"(?<![^;,:\n])\s*{re.escape(typed)}(?=\s*(?:[;,.\n]|$))")
                    line = whole.sub(text.replace("\\", r"\\"), line, count=1)
    return line


def _stacks(sheet: AnySheet) -> list[Item | Ability]:
    return [*sheet.items, *(ability for ability in sheet.abilities if ability.uses)]


def _forms(name: str) -> list[str]:
    return [names.key(form) for form in (name, *singulars(name))]


def _things(sheet: AnySheet) -> Iterator[Any]:
    """Yield the weapons, traits, armor and whatever else a game's sheet holds by name."""
    for value in asdict(sheet).values():
        for it in value if isinstance(value, tuple) else [value]:
            if isinstance(it, Struct) and hasattr(it, "name"):
                yield it


def _swapped(sheet: AnySheet, old: Any, new: Any) -> AnySheet:
    """Return the sheet with `new`, or nothing, in the place of the first `old`."""
    for field, value in asdict(sheet).items():
        if value == old:
            return replace(sheet, **{field: new})
        if isinstance(value, tuple) and old in value:
            at = value.index(old)
            return replace(sheet, **{field: (*value[:at], *filter(None, [new]), *value[at + 1 :])})
    return sheet


def _first_named(meant: str, things: list[Any]) -> str:
    """Return the name of the thing that a part's reading is about, if any."""
    found = [
        (at.start(), -len(it.name), it.name)
        for it in things
        if it.name in meant and (at := re.search(rf" {re.escape(it.name)}(?!\w)", meant))
    ]
    return str(min(found)[2]) if found else ""


def _namesake(thing: Any, held: list[Any], said: str, sheet: AnySheet) -> Any:
    """Return what a typed thing corrects. `Urumi +2` reads as a trait, but may be the weapon."""
    same = [it for it in held if names.key(it.name) == names.key(thing.name)]
    fitting = [it for it in same if type(it) is type(thing)]
    if isinstance(thing, Trait) and (thing.use == "attack" or not _USE.search(said)):
        fitting += [it for it in same if isinstance(it, Weapon) and hasattr(it, "bonus")]
    if isinstance(thing, Weapon):
        fitting += [it for it in same if isinstance(it, Trait) and it.name in sheet.unsure]
    if (clause := _as_clause(thing)) and not _USE.search(said):
        abilities = (it for it in same if isinstance(it, Ability))
        fitting += [it for it in abilities if _shape(clause) in map(_shape, _clauses(it))]
    return next(iter(fitting), None)


def _as_clause(thing: Any) -> str:
    """Return the clause that `Bless (+2)` or `Zap (damage 4)` is, if it is about an ability."""
    if isinstance(thing, Weapon) and not thing.ability:
        return f"damage {thing.damage}"
    return f"{thing.bonus:+}" if isinstance(thing, Trait) else ""


def _clauses(ability: Ability) -> list[str]:
    return clauses.write(ability).split(", ")


def _shape(clause: str) -> str:
    return _AMOUNT.sub("", clause.lower()).strip()


def _corrected(old: Any, new: Any, said: str, guessed: bool) -> Any:
    said, typed_clauses = clauses.extract(said)
    if isinstance(old, Ability):
        return _with_numbers(old, new, _as_clause(new) or typed_clauses, weapon=False)
    before, after = asdict(old), asdict(new)
    shared = (before.keys() & after.keys()) - {"name", "ability"}
    stated = {field for field in shared if _states(said, field, after[field], guessed)}
    if "ranged" in stated and "skill" in shared and old.ranged != new.ranged:
        stated.add("skill")
    if isinstance(old, Weapon) and not isinstance(new, Weapon):
        return replace(old, **{field: after[field] for field in stated})
    kept = {field: before[field] for field in shared - stated}
    if isinstance(old, Weapon) and old.ability:
        kept["ability"] = _with_numbers(
            old.ability, new.ability or old.ability, typed_clauses, weapon=True
        )
    return replace(new, name=old.name, **kept)


def _states(said: str, field: str, value: object, guessed: bool) -> bool:
    """Return whether the typed words give a field its value, which is otherwise a default."""
    if field == "bonus":
        # A grade gives one too. A guess of +1 is only the lowest that there is.
        return bool(re.search(r"[+-] ?\d", said)) or value not in (0, 1 if guessed else 0)
    if field == "count":
        return value != 1 or "1" in said
    if field in ("use", "reach"):
        return bool(_USE.search(said))
    if field == "ranged":
        return bool(re.search(r"\b(?:melee|ranged|rwp|mwp)\b", said, re.IGNORECASE))
    word = field if isinstance(value, bool) else value
    return bool(re.search(rf"(?<![\d+-]){word}(?!\d)", said, re.IGNORECASE))


def _with_numbers(old: Ability, new: Ability, typed: str | None, *, weapon: bool) -> Ability:
    """Return `old` with new numbers if it has every typed clause already, and otherwise `new`."""
    had = _clauses(old)
    shapes = [*map(_shape, had)]
    for clause in (typed or "").split(","):
        if not clause or _shape(clause) not in shapes:
            return new
        had[shapes.index(_shape(clause))] = clause
    spell = old.spell or (isinstance(new, Ability) and new.spell)
    return clauses.read(old.name, ", ".join(had), spell=spell, weapon=weapon)
