"""Dialogs are the private pickers, confirmations and forms that complete a request."""

import zlib
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot import limits
from bot.combat import actions
from bot.combat.events import Step
from bot.queries import Dismiss, NewCharacterForm, Pick, Reopen
from bot.refusal import Choice, Refusal
from bot.render import builder, story, text
from bot.render.card import (
    MENU,
    Button,
    Card,
    ChoiceField,
    Field,
    Modal,
    Row,
    Tone,
    button,
    menu,
    page_buttons,
    plain,
)
from bot.request import RawRequest, Request
from bot.rulesets import DEFAULT_RULESET
from bot.rulesets.statlines import clauses

# A pick's value is its number, after digits that are its question's own. A client may keep the
# last picker's selection when the next replaces it, and then won't send the same value again.
_NUMBERS = 100_000
_STAYS = (
    "⚠️ **It will stay in {threads}**, where it is no longer the last step that you can undo. "
    "Set it right there with `/undo`, `/gm award` or `/hp`."
)


class Draft(Struct, frozen=True, omit_defaults=True):
    """A draft is a request that waits for one more answer. It is stored, as no id could hold it."""

    form: RawRequest
    question: str = ""
    choices: Sequence[Choice] = ()
    # Its choices may name what only a GM may see.
    for_gm: bool = False
    confirms: bool = False
    offers_own_character: bool = False
    as_buttons: bool = False


def pick_value(draft: Draft, number: int) -> int:
    return zlib.crc32(f"{draft.form.into} {draft.question}".encode()) * _NUMBERS + number


def pick_number(value: int) -> int:
    """Return the number of the choice that a value means. A bare number means itself."""
    return value % _NUMBERS


def picker(draft: Draft, request: Pick, ruleset: str = DEFAULT_RULESET) -> Card:
    rows: list[Row]
    if draft.confirms:
        confirm = button(draft.choices[0].label, Pick(draft=request.draft, choice=0), "danger")
        rows = [[confirm, button("Cancel", Dismiss())]]
    elif draft.as_buttons:
        buttons = [
            button(f"{it.label}: {it.detail}", Pick(draft=request.draft, choice=n), "primary")
            for n, it in enumerate(draft.choices)
        ]
        rows = [buttons]
    else:
        pages = -(-len(draft.choices) // MENU)
        page = min(max(request.page, 0), pages - 1)
        numbered = [
            choice._replace(value=str(pick_value(draft, n)))
            for n, choice in enumerate(draft.choices)
        ]
        label = f"Pick one (page {page + 1} of {pages})" if pages > 1 else "Pick one"
        rows = [menu(label, Pick(draft=request.draft), "choice", numbered[page * MENU :][:MENU])]
        rows += page_buttons(request, page, pages)
    if draft.offers_own_character:
        rows.append([*builder.offers(ruleset), button("Make my own", NewCharacterForm())])
    return Card(plain(draft.question).text, Tone.ASKING, rows)


def take_back(character: str, name: str) -> Button:
    """Return the button that ends a stand-in for the character with this id."""
    return button(f"Take back {name}", actions.SetAuto(target=character, take_back=True), "primary")


def refused_form(cause: str, draft: int) -> Card:
    again = button("Edit and try again", Reopen(draft=draft), "primary")
    return Card(plain(cause).text, Tone.HARM, [[again]])


def sheet_form(request: Request, title: str) -> Modal:
    """Return a form for a request's `name` and `stats`, filled with what they are now."""
    form = RawRequest.of(request)
    name, stats = form.fields.pop("name", ""), form.fields.pop("stats", "")
    if text.length(stats) > limits.STAT_LINE:
        raise Refusal("That sheet is too long for a form. Edit it with the add and remove options.")
    hint = "As the rulebook prints them."
    if isinstance(request, actions.CreateCharacter):
        hint = "As the rulebook prints them. Leave empty for a default."
    fields = [
        Field("name", "Name", name, "", max(limits.NAME, text.length(name)), required=True),
        Field("stats", "Stats", stats, hint, limits.STAT_LINE, required=False, long=True),
    ]
    return Modal(form.to_id(), text.clip(title, 45), fields)


def enemy_form(request: actions.AddEnemy) -> Modal:
    """Return the form behind Add enemy, filled in from `request`."""
    counts = [Choice(str(n), str(n)) for n in range(1, 21)]
    seen = [
        Choice("false", "In sight"),
        Choice("true", "Hidden", "Until it attacks or is revealed"),
    ]
    ranges = [Choice("null", "Unmarked"), Choice("near", "Near"), Choice("far", "Far")]
    names = "Such as goblin, or 2 wolves and an ork. Leave empty to pick from a list."
    stats = f"Only for a new enemy, as in HP 9; {clauses.EXAMPLE}"
    fields: list[Field | ChoiceField] = [
        Field("name", "Name", request.name, names, 4 * limits.NAME, required=False),
        ChoiceField("count", "Count", str(request.count), counts),
        ChoiceField("hidden", "Hidden", str(request.hidden).lower(), seen),
        ChoiceField("range", "Range", request.range or "null", ranges),
        Field("stats", "Stats", request.stats, stats, limits.STAT_LINE, required=False, long=True),
    ]
    title = "Add ally" if request.side == "party" else "Add enemy"
    return Modal(RawRequest.of(actions.AddEnemy(side=request.side)).to_id(), title, fields)


def wound_form(request: actions.AnswerWound) -> Modal:
    hint = "Such as Cracked ribs. They take it in place of the HP."
    name = Field("name", "What is the wound?", request.name, hint, limits.NAME, required=True)
    return Modal(RawRequest.of(replace(request, name="")).to_id(), "Take a Condition", [name])


def nearby(refusal: str, found: Mapping[int, str]) -> Card:
    """Return a refusal, with the channels that have the characters whom it missed, by name."""
    where = [f"🧵 For {text.escape(who)}, go to <#{channel}>." for channel, who in found.items()]
    said = text.clip(text.escape(refusal), 1_000)
    return Card(f"{said}\n{text.fit(where, 800)}", Tone.HARM)


def undo(step: Step, people: text.People, threads: Sequence[int], *, private: int) -> Card:
    """Ask whether to undo a step, which stays in `threads` and in so many `private` ones."""
    lines = story.summary(
        (record.event for record in step.records if record.event.undoable), people
    )
    if kept := len(threads) + private:
        places = [text.count(private, "private thread")] if private else []
        places += [f"<#{channel}>" for channel in threads]
        lines += ["", _STAYS.format(threads=text.fit(places, 300, ", "))]
    request = actions.Undo(revision=step.revision, check=step.checksum, kept=kept)
    buttons = [button("Undo", request, "danger"), button("Cancel", Dismiss())]
    return Card("\n".join(["**Take back the last step?**", *lines]), Tone.ASKING, [buttons])
