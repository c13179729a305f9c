"""Combatants are written as lines of text, with one line for a whole mob."""

from collections import Counter
from collections.abc import Sequence

from bot.combat import mobs
from bot.combat.views.table_view import CombatantView
from bot.render import story, text
from bot.render.text import escape, joined
from bot.rulesets.statlines.counts import NUMBER_WORDS

_DOWN = {
    "uncertain": "💀 under the cup",
    "unconscious": "💤 unconscious",
    "dead": "⚰️ dead",
    "defeated": "defeated",
    "surrendered": "🏳️ surrendered",
    "fled": "fled",
}
_UNTOUCHED = ("unhurt", "an obstacle")


def hp(combatant: CombatantView) -> str:
    """Return a combatant's HP: exact where the view allows it, and otherwise in a word."""
    if combatant.vitals is None:
        return combatant.health
    return f"{combatant.vitals.hp}/{combatant.vitals.max_hp}"


def brief(combatant: CombatantView) -> str:
    """Return a combatant's name, with their HP or what has become of them."""
    name = escape(combatant.name)
    if combatant.status != "standing":
        return f"{name} {_DOWN[combatant.status]}"
    if combatant.vitals:
        return f"{name} {hp(combatant)}"
    return name if combatant.health in _UNTOUCHED else f"{name}, {combatant.health}"


def party(characters: Sequence[CombatantView]) -> str:
    return text.fit([*map(brief, characters)], 500, " · ")


def standing(enemies: Sequence[CombatantView]) -> str:
    """Return the enemies that are standing, on one line."""
    groups = mobs.by_kind(enemy for enemy in enemies if enemy.status == "standing")
    return text.fit([_mob(kind, members) for kind, members in groups.items()], 500, " · ")


def _mob(kind: str, members: Sequence[CombatantView]) -> str:
    if len(members) == 1:
        return brief(members[0])
    healths = Counter(it.health for it in members if it.health not in _UNTOUCHED)
    counts = [
        f"{'all' if number == len(members) else _in_words(number)} {health}"
        for health, number in healths.items()
    ]
    return ", ".join([f"{escape(mobs.plural(kind))} ×{len(members)}", *counts])


def _in_words(number: int) -> str:
    return NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else str(number)


def enemy_lines(enemies: Sequence[CombatantView]) -> list[str]:
    """Return a line for each enemy or mob, with all that players know of it."""
    groups = mobs.by_kind(enemies).items()
    return [_whole_mob(kind, all_) if len(all_) > 1 else enemy(all_[0]) for kind, all_ in groups]


def _whole_mob(kind: str, members: Sequence[CombatantView]) -> str:
    fighting = [it for it in members if it.status == "standing"]
    alike: dict[str, list[str]] = {}
    for member in members:
        for note in state(member) if member.status == "standing" else [member.health]:
            alike.setdefault(note, []).append(member.name)
    notes = [f"{escape(mobs.listed(names))} {note}" for note, names in alike.items()]
    return joined(f"**{_mob(kind, fighting)}**" if fighting else "", *notes)


def state(combatant: CombatantView, *, with_uses: bool = True) -> list[str]:
    """Return all that is out of the ordinary about a combatant, apart from their HP."""
    notes = []
    if combatant.status != "standing" and combatant.vitals:
        down, die = _DOWN[combatant.status], combatant.die
        notes.append(f"{down}, {die.chance}% to live" if die else down)
    if combatant.vitals and combatant.vitals.sheet.cushion:
        notes.append(f"AC {combatant.vitals.cushion}/{combatant.vitals.sheet.cushion}")
    marks = {
        "hidden": combatant.hidden,
        "Full Defense": combatant.full_defense,
        "away": combatant.auto.away,
    }
    notes += [mark for mark, applies in marks.items() if applies] + [combatant.range or ""]
    notes.append(f"played by {escape(combatant.stand_in)}" if combatant.stand_in else "")
    notes.append(f"summoned by {escape(combatant.leader)}" if combatant.leader else "")
    notes.append(combatant.behavior.capitalize() if combatant.behavior else "")
    notes.append(f"courage +{combatant.courage}" if combatant.courage else "")
    notes += [f"{escape(power)} ready" for power in combatant.ready]
    uses = combatant.vitals.uses if combatant.vitals and with_uses else ()
    left = [f"{escape(name)} {said}" for name, said in uses]
    return [*filter(None, notes), *map(story.condition, combatant.conditions), *left]


def character(pc: CombatantView, *, fighting: bool) -> str:
    share = max(pc.vitals.hp, 0) / pc.vitals.max_hp if pc.vitals else 0
    dodges = {None: "dodges freely", 0: "no dodge left"}.get(pc.dodges, "1 dodge")
    name = f"▶️ **{escape(pc.name)}**" if pc.has_turn else f"**{escape(pc.name)}**"
    shown = dodges if fighting and pc.status == "standing" else ""
    return joined(f"{name} `{text.bar(share, 8)}` {hp(pc)}", shown, *state(pc))


def enemy(foe: CombatantView) -> str:
    name = escape(foe.name)
    marked = f"~~{name}~~" if foe.status in ("defeated", "fled") else f"**{name}**"
    return joined(marked, f"{hp(foe)} HP" if foe.vitals else hp(foe), *state(foe))
