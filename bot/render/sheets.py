"""These cards show character sheets and bestiary entries, alone and in lists."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.combat import mobs
from bot.combat.actions import Advance, EditCharacter, UseAbility
from bot.combat.events import SheetRead
from bot.combat.views.table_view import CombatantView
from bot.queries import ItemForm, Paged, SettleEntry
from bot.render import combatants, dialogs, review, text
from bot.render.card import ROOM, ROW, Card, Tone, button, paged, rows_of
from bot.render.text import escape, joined
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry


def character(
    pc: CombatantView,
    request: Paged,
    *,
    editable: bool = False,
    edited: SheetRead | None = None,
    has_items: bool = False,
    away: int | None = None,
) -> Card:
    """Return a character's sheet.

    If `editable`, it has the sheet's questions, and buttons that bring back what `edited` lost.
    It `has_items` if the reader may change what it counts. A character who is `away` in that
    channel is played there, so has no button that plays them.
    """
    assert pc.vitals
    sheet = pc.vitals.sheet
    questions, rows = review.doubts(sheet, EditCharacter(character=pc.id), enemy=False)
    dropped, offers = review.lost(edited, review.editing(edited)) if edited else ([], [])
    questions += dropped
    asked = review.asked(sheet, enemy=False) if editable else []
    lines = [*(questions if editable else ()), "", *review.lines(sheet, enemy=False, asked=asked)]
    where = f"in <#{away}>" if away else ""
    heading = joined(combatants.character(pc, fighting=False), RULESETS[sheet.ruleset].title, where)
    card = paged(text.clip(heading, ROOM // 2), lines, request)
    card = replace(card, portrait=pc.portrait)
    buttons = review.add_ability(sheet, EditCharacter(character=pc.id))
    if pc.stand_in and not away:
        buttons.append(dialogs.take_back(pc.id, pc.name))
    elif buttons and pc.status == "standing" and not away:
        buttons.append(button("Use", UseAbility(actor=pc.id)))
    if pc.status == "standing" and RULESETS[sheet.ruleset].advances(sheet, ""):
        buttons.append(button("Advance", Advance(character=pc.id), "success"))
    earlier = review.lost_earlier(edited, review.editing(edited)) if edited else []
    items = [button("Items", ItemForm(character=pc.id))] if has_items else []
    buttons += items + offers
    rows += [row for row in (buttons[:ROW], buttons[ROW:] + earlier) if row]
    return replace(card, rows=[*(rows if editable else rows_of(items)), *card.rows])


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


def enemy(entry: Entry, *, own: bool = False, edited: SheetRead | None = None) -> Card:
    title = RULESETS[entry.sheet.ruleset].title
    if entry.encounter:
        heading = joined(f"**{escape(entry.name)}**", title, "an encounter")
        return Card(
            f"{heading}\n{text.clip(escape(mobs.in_encounter(entry.encounter)), ROOM - 300)}",
            Tone.GOOD,
        )
    heading = joined(f"**{escape(entry.name)}**", title, f"{entry.sheet.max_hp} HP")
    settling = SettleEntry(entry=review.entry_token(entry.name, entry.sheet))
    questions, rows = review.doubts(entry.sheet, settling, enemy=True)
    dropped, offers = review.lost(edited, settling) if edited else ([], [])
    questions += dropped
    earlier = review.lost_earlier(edited, settling) if edited else []
    if own:
        rows += filter(None, (review.add_ability(entry.sheet, settling) + offers, earlier))
    lines = [heading, *filter(None, [escape(entry.note), entry.challenge]), *questions, ""]
    lines += review.lines(entry.sheet, enemy=True, asked=review.asked(entry.sheet, enemy=True))
    return Card(text.fit(lines, ROOM), rows=rows, portrait=entry.portrait)


def bestiary(own: Sequence[Entry], built_in: Iterable[Entry], request: Paged) -> Card:
    lines = [
        joined(
            f"**{escape(e.name)}**",
            e.sheet.ruleset,
            "an encounter" if e.encounter else f"{e.sheet.max_hp} HP",
            "❓" if e.sheet.unsure else "",
        )
        for e in own
    ]
    lines = lines or ["None yet. `/bestiary save` keeps one."]
    lines += ["", "__Built in__, and how hard each is for a new party of four"]
    lines += [joined(f"**{escape(e.name)}**", escape(e.note), e.challenge) for e in built_in]
    return paged("**Your bestiary**", lines, request)


def without_portraits(export: Card) -> Card:
    """Return an export's card, saying what the file leaves out."""
    return replace(export, text=f"{export.text} Portraits are not kept in it.")
