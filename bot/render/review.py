"""A review shows a sheet as it will play: its doubts, each with a picker, and then the numbers."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from bot import queries
from bot.combat import actions
from bot.combat.events import SheetRead
from bot.refusal import Choice
from bot.render import text
from bot.render.card import MENU, ROOM, Button, Card, Row, Tone, button, menu
from bot.render.text import count, escape, joined
from bot.rulesets import RULESETS, AnySheet, losses
from bot.rulesets.edits import ALL_CARRIED, Edited, only_carried, token

# Of a card's five rows, one is left for buttons and one for pages.
DOUBTS_AT_ONCE = 3
_EARLIER_OFFERS = 3

Settling = actions.SheetEdit | queries.SettleEntry


def entry_token(name: str, sheet: AnySheet) -> str:
    return token(sheet.ruleset, name)


def lines(sheet: AnySheet, *, enemy: bool, asked: Collection[str] = ()) -> list[str]:
    """Return how a sheet plays, but for the idle parts that were `asked` about above it."""
    items = tuple(item for item in sheet.items if item.name not in asked)
    traits = tuple(t for t in sheet.traits if t.use != "picked" or t.name not in asked)
    rest = replace(sheet, items=items, traits=traits)
    summary = RULESETS[sheet.ruleset].summary(rest, enemy=enemy)
    return [_line(label, said) for label, said in summary]


def _line(label: str, said: str) -> str:
    """Return a line in bold up to where its detail begins, or with only its label in bold."""
    if detail := re.search(r" [·(]", said):
        main, rest = said[: detail.start()], said[detail.start() :]
        return f"**{escape(label)}: {escape(main)}**{escape(rest)}"
    return f"**{escape(label)}:** {escape(said)}"


def asked(sheet: AnySheet, *, enemy: bool) -> list[str]:
    """Return the names of the parts that `doubts` asks about for now."""
    return [it.name for it in RULESETS[sheet.ruleset].doubts(sheet, enemy=enemy)[:DOUBTS_AT_ONCE]]


def doubts(sheet: AnySheet, request: Settling, *, enemy: bool) -> tuple[list[str], list[Row]]:
    """Return the questions about a sheet, and a picker for each that fills in `settle`."""
    found = RULESETS[sheet.ruleset].doubts(sheet, enemy=enemy)
    questions = [f"❓ {escape(doubt.question)}" for doubt in found[:DOUBTS_AT_ONCE]]
    if later := found[DOUBTS_AT_ONCE:]:
        questions.append(f"❓ Then {count(len(later), 'more question')}.")
    rows: list[Row] = [
        menu(
            f"{doubt.name} is…",
            replace(request, doubt=number),
            "settle",
            (Choice(token(choice.value), choice.label) for choice in doubt.choices),
        )
        for number, doubt in enumerate(found[:DOUBTS_AT_ONCE])
    ]
    return questions, rows


def add_ability(sheet: AnySheet, request: Settling) -> list[Button]:
    """Return the Add ability button for the sheet that `request` edits, if it can have one."""
    if not RULESETS[sheet.ruleset].plays_effects or sheet.obstacle:
        return []
    return [button("Add ability", replace(queries.BuildAbility(), **owner(request)))]


def owner(request: Settling) -> dict[str, Any]:
    """Return the fields by which a request names the sheet that it edits."""
    return {name: getattr(request, name, "") for name in ("character", "target", "entry")}


def saved(shown: SheetRead, lead: str = "", *, explains: bool = False) -> Card:
    """Return the card that every way of making or changing a sheet ends on.

    If `shown.line` names what was gained, the card only asks about that. It has a button for how
    each part was read if it `explains`, or if any part is kept in other words than it was typed.
    """
    sheet, request = shown.sheet, editing(shown)
    assert sheet
    questions, rows = doubts(sheet, request, enemy=shown.enemy)
    if shown.line:
        heading = f"**{escape(shown.name)}** has something that I had to guess at."
        return Card("\n".join([heading, *questions]), Tone.ASKING, rows)
    rules, named = RULESETS[sheet.ruleset], asked(sheet, enemy=shown.enemy)
    heading = joined(f"{lead}**{escape(shown.name)}**", f"{shown.max_hp} HP", rules.title)
    buttons = add_ability(sheet, request)
    if len(carried := only_carried(sheet)) > 1:
        if later := [name for name in carried if name not in named]:
            questions.append(f"Only carried for now: {_some(later)}")
            named += later
        buttons.insert(0, button("All just carried", replace(request, settle=ALL_CARRIED)))
    written = {part.text for part in rules.parts(sheet)} if shown.parts else set()
    if explains or any(typed not in written for typed, _ in shown.parts):
        buttons.append(button("How I read it", queries.ShowReading(**owner(request))))
    tone = Tone.ASKING if rows or shown.dropped else Tone.GOOD
    said, offers = lost(shown, request)
    if shown.dropped:
        offers.append(
            button("Leave them out", replace(request, keep=losses.leave_token(shown.dropped)))
        )
    questions += said
    if (gone := losses.absent(shown.removed, sheet)) and not losses.are_settled(gone, sheet):
        questions.append(f"**Replaced or removed:** {_some(gone)}")
    elif gone:
        offers.append(button("Ask again", _put_back(shown, request)))
    rows += [row for row in (offers, buttons) if row]
    top = "\n".join([heading, *questions])
    plays = text.fit(lines(sheet, enemy=shown.enemy, asked=named), ROOM - text.length(top) - 2)
    return Card(f"{top}\n\n{plays}", tone, rows)


def lost(shown: SheetRead, request: Settling) -> tuple[list[str], list[Button]]:
    """Return the line on what was dropped, and the buttons that bring back what edits took."""
    assert shown.sheet
    said, buttons = [], []
    if shown.dropped:
        said.append(f"⚠️ **Dropped:** {_some(shown.dropped)}")
        keep = replace(request, keep=losses.keep_token(shown.dropped))
        buttons.append(button("Keep the rest", keep, "primary"))
    gone = losses.absent(shown.removed, shown.sheet) if shown.removed else []
    if gone and not losses.are_settled(gone, shown.sheet):
        buttons.append(button(f"Put back {'; '.join(gone)}", _put_back(shown, request)))
    return said, buttons


def lost_earlier(shown: SheetRead, request: Settling) -> list[Button]:
    """Return a row of buttons that bring back what edits took before the last one."""
    assert shown.sheet
    buttons = {}
    for parts in sorted(shown.earlier, key=partial(losses.are_changed, sheet=shown.sheet)):
        gone = losses.absent(parts, shown.sheet)
        if parts != shown.removed and not losses.are_settled(gone, shown.sheet):
            put_back = replace(request, keep=losses.put_back_token(parts))
            buttons[put_back.keep] = button(f"Put back {'; '.join(gone)}", put_back)
    return [*buttons.values()][:_EARLIER_OFFERS]


def _put_back(shown: SheetRead, request: Settling) -> Settling:
    return replace(request, keep=losses.put_back_token(shown.removed))


def replacing(name: str, made: Edited, draft: int) -> Card:
    """Return the question before a saved enemy is replaced. Choice 1 keeps the rest."""
    said = [f"This replaces **{escape(name)}** in your bestiary."]
    buttons = [button("Replace", queries.Pick(draft=draft, choice=0), "danger")]
    if made.dropped:
        said.append(f"⚠️ **Would be dropped:** {_some(made.dropped)}")
        buttons.insert(0, button("Keep the rest", queries.Pick(draft=draft, choice=1), "primary"))
    if gone := losses.absent(made.just_replaced, made.sheet):
        said.append(f"**Would be replaced:** {_some(gone)}")
    return Card("\n".join(said), Tone.ASKING, [[*buttons, button("Cancel", queries.Dismiss())]])


def reading(shown: SheetRead) -> Card:
    """Return each of `shown.parts` beside its meaning, with a way back to the sheet."""
    heading = f"How I read **{escape(shown.name)}**"
    read = [
        escape(part) if part == meant else f"{escape(part)} → {escape(meant)}"
        for part, meant in shown.parts
    ]
    back = button("Back", queries.ShowReading(back=True, **owner(editing(shown))))
    return Card(f"{heading}\n{text.fit(read, ROOM - text.length(heading) - 1)}", rows=[[back]])


def _some(parts: Sequence[str]) -> str:
    return text.fit([*map(escape, parts)], 500, "; ")


def editing(shown: SheetRead) -> Settling:
    """Return the request that edits a sheet, with no change filled in."""
    assert shown.sheet
    if not shown.combatant:
        return queries.SettleEntry(entry=entry_token(shown.name, shown.sheet))
    if shown.enemy:
        return actions.EditEnemy(target=shown.combatant)
    return actions.EditCharacter(character=shown.combatant)


def imported(sheets: Sequence[SheetRead], encounters: Sequence[str] = ()) -> Card:
    """Return several sheets in brief, those in doubt first, with a picker that opens any."""
    ordered = sorted(sheets, key=lambda shown: not (shown.sheet and shown.sheet.unsure))
    enemy = bool(encounters) or any(shown.enemy for shown in sheets)
    unsure = sum(bool(shown.sheet and shown.sheet.unsure) for shown in sheets)
    kind = count(len(sheets), "enemy", "enemies") if enemy else count(len(sheets), "character")
    if encounters:
        top = [f"**Imported {kind} and {count(len(encounters), 'encounter')}.**"]
    else:
        top = [f"**Imported {kind}.**"]
    if unsure:
        top.append(f"❓ Questions about {unsure}: pick one below.")
    if len(sheets) > MENU:
        top.append("`/bestiary show` opens any." if enemy else "`/character show` opens any.")
    # More than these would not fit, and summing up 500 sheets takes a while.
    briefs = [_brief(shown) for shown in ordered[:MENU]]
    briefs += [f"…and {len(sheets) - MENU} more"] if len(sheets) > MENU else []
    choices = [Choice(_reference(shown), shown.name, _doubted(shown)) for shown in ordered[:MENU]]
    opens = queries.SettleEntry() if enemy else queries.ShowCharacter()
    picker = menu("Open a sheet", opens, "entry" if enemy else "character", choices)
    briefs += [f"**Encounters:** {_some(encounters)}"] if encounters else []
    said = f"{' '.join(top)}\n\n{text.fit(briefs, ROOM - 200)}"
    return Card(said, Tone.ASKING if unsure else Tone.GOOD, [picker] if sheets else [])


def _reference(shown: SheetRead) -> str:
    assert shown.sheet
    return shown.combatant or entry_token(shown.name, shown.sheet)


def _doubted(shown: SheetRead) -> str:
    return f"❓ {', '.join(shown.sheet.unsure)}" if shown.sheet and shown.sheet.unsure else ""


def _brief(shown: SheetRead) -> str:
    assert shown.sheet
    summary = RULESETS[shown.sheet.ruleset].summary(shown.sheet, enemy=shown.enemy)
    held = [f"{label}: {said}" for label, said in summary if label.endswith(("hand", "Unarmed"))]
    notes = [escape(text.clip(note, 90)) for note in (_doubted(shown), *held[:1]) if note]
    return "\n".join([f"**{escape(shown.name)}** · {shown.max_hp} HP", *notes])
