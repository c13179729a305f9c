"""A sheet as it will play: its doubts first, each with a picker, and then the numbers."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot import queries
from bot.combat import actions
from bot.combat.events import SheetRead
from bot.refusal import Choice
from bot.render import text
from bot.render.card import MENU, ROOM, Button, Card, Row, Tone, button, menu
from bot.render.text import count, escape, joined
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.edits import ALL_CARRIED, only_carried, token

# Of a card's five rows, one is left for buttons and one for pages.
DOUBTS_AT_ONCE = 3

Settling = actions.SheetEdit | queries.SettleEntry


def entry_token(name: str, sheet: AnySheet) -> str:
    return token(sheet.ruleset, name)


def lines(sheet: AnySheet, *, enemy: bool) -> list[str]:
    summary = RULESETS[sheet.ruleset].summary(sheet, enemy=enemy)
    return [_line(label, said) for label, said in summary]


def _line(label: str, said: str) -> str:
    """In bold up to where the detail begins, or else only the label."""
    if detail := re.search(r" [·(]", said):
        main, rest = said[: detail.start()], said[detail.start() :]
        return f"**{escape(label)}: {escape(main)}**{escape(rest)}"
    return f"**{escape(label)}:** {escape(said)}"


def doubts(sheet: AnySheet, request: Settling, *, enemy: bool) -> tuple[list[str], list[Row]]:
    """The questions about a sheet, and a picker for each that fills in `request.settle`."""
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
    """The button that starts the pickers, for the sheet that `request` edits."""
    if not RULESETS[sheet.ruleset].plays_effects or sheet.obstacle:
        return []
    owner = {name: getattr(request, name, "") for name in ("character", "target", "entry")}
    return [button("Add ability", replace(queries.BuildAbility(), **owner))]


def saved(shown: SheetRead, lead: str = "") -> Card:
    """The card that every way of making or changing a sheet ends on."""
    assert shown.sheet
    request = _request(shown)
    questions, rows = doubts(shown.sheet, request, enemy=shown.enemy)
    title = RULESETS[shown.sheet.ruleset].title
    heading = joined(f"{lead}**{escape(shown.name)}**", f"{shown.max_hp} HP", title)
    buttons = add_ability(shown.sheet, request)
    if shown.dropped and isinstance(request, actions.SheetEdit):
        questions.append(f"⚠️ **Dropped:** {_some(shown.dropped)}")
        keep = replace(request, keep=token(*shown.dropped))
        buttons.insert(0, button("Keep the rest", keep, "primary"))
    if len(carried := only_carried(shown.sheet)) > 1:
        questions.append(f"Only carried for now: {_some(carried)}")
        buttons.insert(0, button("All just carried", replace(request, settle=ALL_CARRIED)))
    tone = Tone.ASKING if rows or shown.dropped else Tone.GOOD
    rows += [buttons] if buttons else []
    questions += [f"**Replaced or removed:** {_some(shown.removed)}"] if shown.removed else []
    top = "\n".join([heading, *questions])
    plays = text.fit(lines(shown.sheet, enemy=shown.enemy), ROOM - text.length(top) - 500)
    read = [f"{escape(typed)} → {escape(meant)}" for typed, meant in shown.parts]
    room = ROOM - text.length(top + plays) - 40
    how = f"__How I read it__\n{text.fit(read, room)}" if read else ""
    return Card("\n\n".join(filter(None, [top, plays, how])), tone, rows)


def _some(parts: Sequence[str]) -> str:
    return text.fit([*map(escape, parts)], 500, "; ")


def _request(shown: SheetRead) -> Settling:
    assert shown.sheet
    if not shown.combatant:
        return queries.SettleEntry(entry=entry_token(shown.name, shown.sheet))
    if shown.enemy:
        return actions.EditEnemy(target=shown.combatant)
    return actions.EditCharacter(character=shown.combatant)


def imported(sheets: Sequence[SheetRead], encounters: Sequence[str] = ()) -> Card:
    """Several sheets in brief, those in doubt first, and a picker that opens any of them."""
    ordered = sorted(sheets, key=lambda shown: not (shown.sheet and shown.sheet.unsure))
    enemy = bool(encounters) or any(shown.enemy for shown in sheets)
    unsure = sum(bool(shown.sheet and shown.sheet.unsure) for shown in sheets)
    kind = count(len(sheets), "enemy", "enemies") if enemy else count(len(sheets), "character")
    kind += f" and {count(len(encounters), 'encounter')}" * bool(encounters)
    top = f"**Imported {kind}.**" + (
        f" ❓ Questions about {unsure}: pick one below." * bool(unsure)
    )
    if len(sheets) > MENU:
        top += f" `{'/bestiary' if enemy else '/character'} show` opens any."
    # More than these would not fit, and summing up 500 sheets takes a while.
    briefs = [_brief(shown) for shown in ordered[:MENU]]
    briefs += [f"…and {len(sheets) - MENU} more"] if len(sheets) > MENU else []
    choices = [Choice(_reference(shown), shown.name, _doubted(shown)) for shown in ordered[:MENU]]
    opens = queries.SettleEntry() if enemy else queries.ShowCharacter()
    picker = menu("Open a sheet", opens, "entry" if enemy else "character", choices)
    briefs += [f"**Encounters:** {_some(encounters)}"] if encounters else []
    said = f"{top}\n\n{text.fit(briefs, ROOM - 200)}"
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
