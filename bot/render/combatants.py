"""One combatant as a line of text."""

from bot.combat.views.table_view import CombatantView
from bot.render import story, text
from bot.render.text import escape, joined

_DOWN = {
    "uncertain": "💀 under the cup",
    "unconscious": "💤 unconscious",
    "dead": "⚰️ dead",
    "defeated": "defeated",
    "surrendered": "🏳️ surrendered",
    "fled": "fled",
}


def hp(combatant: CombatantView) -> str:
    """Exact where the view allows it, and otherwise in a word."""
    if combatant.vitals is None:
        return combatant.health
    return f"{combatant.vitals.hp}/{combatant.vitals.max_hp}"


def brief(combatant: CombatantView) -> str:
    if combatant.vitals is None and combatant.health == "unhurt":
        return escape(combatant.name)
    shown = hp(combatant) if combatant.status == "standing" else _DOWN[combatant.status]
    return f"{escape(combatant.name)} ({shown})"


def state(combatant: CombatantView, *, with_uses: bool = True) -> list[str]:
    """Everything but their HP that is out of the ordinary."""
    notes = []
    if combatant.status != "standing" and combatant.vitals:
        notes.append(
            _DOWN[combatant.status]
            + (f", {combatant.die.chance}% to live" if combatant.die else "")
        )
    if combatant.vitals and combatant.vitals.sheet.cushion:
        notes.append(f"AC {combatant.vitals.cushion}/{combatant.vitals.sheet.cushion}")
    marks = {
        "hidden": combatant.hidden,
        "Full Defense": combatant.full_defense,
        "away": combatant.auto.away,
    }
    notes += [mark for mark, applies in marks.items() if applies] + [combatant.range or ""]
    notes.append(combatant.behavior.capitalize() if combatant.behavior else "")
    notes.append(f"courage +{combatant.courage}" if combatant.courage else "")
    notes += [f"{escape(power)} ready" for power in combatant.ready]
    uses = combatant.vitals.uses if combatant.vitals and with_uses else ()
    left = [f"{escape(name)} {said}" for name, said in uses]
    return [*filter(None, notes), *map(story.condition, combatant.conditions), *left]


def character(pc: CombatantView, *, fighting: bool) -> str:
    share = max(pc.vitals.hp, 0) / pc.vitals.max_hp if pc.vitals else 0
    dodges = {None: "dodges freely", 0: "no dodge left"}.get(pc.dodges, "1 dodge")
    name = f"{'▶️ ' if pc.has_turn else ''}**{escape(pc.name)}**"
    shown = dodges if fighting and pc.status == "standing" else ""
    return joined(f"{name} `{text.bar(share, 8)}` {hp(pc)}", shown, *state(pc))


def enemy(foe: CombatantView) -> str:
    name = escape(foe.name)
    marked = f"~~{name}~~" if foe.status in ("defeated", "fled") else f"**{name}**"
    return joined(marked, hp(foe) + (" HP" if foe.vitals else ""), *state(foe))
