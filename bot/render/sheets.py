"""Character sheets and bestiary entries, alone and in lists."""

from collections.abc import Iterable, Sequence

from bot.combat.views.table_view import CombatantView
from bot.queries import Paged
from bot.render import combatants, text
from bot.render.card import ROOM, Card, paged
from bot.render.text import escape, joined
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.catalog import Entry


def _stats(sheet: AnySheet, *, enemy: bool) -> list[str]:
    """Each part of the stat line, in the words it is read by."""
    rules = RULESETS[sheet.ruleset]
    return [f"• {escape(meant)}" for _, meant in rules.read(rules.write(sheet), enemy=enemy).parts]


def character(pc: CombatantView, request: Paged) -> Card:
    assert pc.vitals
    sheet = pc.vitals.sheet
    in_hand = " and ".join(weapon.name for weapon in sheet.in_hand)
    lines = [
        combatants.character(pc, fighting=False),
        f"In hand: {escape(in_hand)}" + (" (two hands)" if sheet.grip == "two-handed" else ""),
        "",
        *_stats(sheet, enemy=False),
    ]
    return paged(f"📝 **A {RULESETS[sheet.ruleset].title} character**", lines, request)


def roster(characters: Sequence[tuple[int, CombatantView]], request: Paged) -> Card:
    lines = [
        joined(
            combatants.character(pc, fighting=False),
            pc.vitals and pc.vitals.sheet.ruleset,
            f"<#{channel}>",
        )
        for channel, pc in characters
    ]
    none = ["None yet. `/character create` makes one, and `/join` offers ready-made ones."]
    return paged("**Your characters in this server**", lines or none, request)


def enemy(entry: Entry) -> Card:
    title = RULESETS[entry.sheet.ruleset].title
    heading = joined(f"**{escape(entry.name)}**", title, f"{entry.sheet.max_hp} HP")
    lines = [
        heading,
        *filter(None, [escape(entry.note), entry.challenge]),
        *_stats(entry.sheet, enemy=True),
    ]
    return Card(text.fit(lines, ROOM))


def bestiary(own: Sequence[Entry], built_in: Iterable[Entry], request: Paged) -> Card:
    lines = [joined(f"**{escape(e.name)}**", e.sheet.ruleset, f"{e.sheet.max_hp} HP") for e in own]
    lines = lines or ["None yet. `/bestiary save` keeps one."]
    lines += ["", "__Built in__, and how hard each is for a new party of four"]
    lines += [joined(f"**{escape(e.name)}**", escape(e.note), e.challenge) for e in built_in]
    return paged("**Your bestiary**", lines, request)
