"""One combatant as a line of text."""

from bot.combat.views.table_view import CombatantView
from bot.render import story, text
from bot.render.text import escape, joined

_DOWN = {
    "uncertain": "💀 under the cup",
    "unconscious": "💤 unconscious",
    "dead": "⚰️ dead",
    "defeated": "defeated",
}


def hp(figure: CombatantView) -> str:
    """Exact where the view allows it, and otherwise in a word."""
    if figure.vitals is None:
        return figure.health
    return f"{figure.vitals.hp}/{figure.vitals.max_hp}"


def brief(figure: CombatantView) -> str:
    if figure.vitals is None and figure.health == "unhurt":
        return escape(figure.name)
    shown = hp(figure) if figure.status == "standing" else _DOWN[figure.status]
    return f"{escape(figure.name)} ({shown})"


def state(figure: CombatantView) -> list[str]:
    """Everything but their HP that is out of the ordinary."""
    notes = []
    if figure.status != "standing" and figure.vitals:
        notes.append(
            _DOWN[figure.status] + (f", {figure.die.chance}% to live" if figure.die else "")
        )
    if figure.vitals and figure.vitals.sheet.cushion:
        notes.append(f"AC {figure.vitals.cushion}/{figure.vitals.sheet.cushion}")
    marks = {"hidden": figure.hidden, "Full Defense": figure.full_defense, "away": figure.auto.away}
    notes += [mark for mark, applies in marks.items() if applies] + [figure.range or ""]
    notes.append(figure.behavior.capitalize() if figure.behavior else "")
    notes.append(f"courage +{figure.courage}" if figure.courage else "")
    return [*filter(None, notes), *map(story.condition, figure.conditions)]


def character(pc: CombatantView, *, fighting: bool) -> str:
    share = max(pc.vitals.hp, 0) / pc.vitals.max_hp if pc.vitals else 0
    dodges = {None: "dodges freely", 0: "no dodge left"}.get(pc.dodges, "1 dodge")
    name = f"{'▶️ ' if pc.has_turn else ''}**{escape(pc.name)}**"
    shown = dodges if fighting and pc.status == "standing" else ""
    return joined(f"{name} `{text.bar(share, 8)}` {hp(pc)}", shown, *state(pc))


def enemy(foe: CombatantView) -> str:
    name = escape(foe.name)
    marked = f"~~{name}~~" if foe.status == "defeated" else f"**{name}**"
    return joined(marked, hp(foe) + (" HP" if foe.vitals else ""), *state(foe))
