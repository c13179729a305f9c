"""The private back-and-forth: pickers, confirmations and forms."""

from collections.abc import Sequence

from msgspec import Struct

from bot import limits
from bot.combat import actions
from bot.combat.events import Step
from bot.queries import Dismiss, NewCharacterForm, Pick, Reopen
from bot.refusal import Choice
from bot.render import story, text
from bot.render.card import MENU, Card, Field, Modal, Row, Tone, button, menu, page_buttons, plain
from bot.request import RawRequest, Request


class Draft(Struct, frozen=True, omit_defaults=True):
    """A request that waits for one more answer. It is stored, since an id has no room for it."""

    form: RawRequest
    question: str = ""
    choices: Sequence[Choice] = ()
    # Its choices may name what only a GM may see.
    for_gm: bool = False
    confirms: bool = False
    offers_own_character: bool = False


def picker(draft: Draft, request: Pick) -> Card:
    rows: list[Row]
    if draft.confirms:
        confirm = button(draft.choices[0].label, Pick(draft=request.draft, choice=0), "danger")
        rows = [[confirm, button("Cancel", Dismiss())]]
    else:
        pages = -(-len(draft.choices) // MENU)
        page = min(max(request.page, 0), pages - 1)
        numbered = [choice._replace(value=str(n)) for n, choice in enumerate(draft.choices)]
        label = "Pick one" + (f" (page {page + 1} of {pages})" if pages > 1 else "")
        rows = [menu(label, Pick(draft=request.draft), "choice", numbered[page * MENU :][:MENU])]
        rows += page_buttons(request, page, pages)
    if draft.offers_own_character:
        rows.append([button("Make my own", NewCharacterForm(), "primary")])
    return Card(plain(draft.question).text, Tone.ASKING, rows)


def refused_form(cause: str, draft: int) -> Card:
    again = button("Edit and try again", Reopen(draft=draft), "primary")
    return Card(plain(cause).text, Tone.HARM, [[again]])


def sheet_form(request: Request, title: str) -> Modal:
    """A form for a request's `name` and `stats`, holding what they are now."""
    form = RawRequest.of(request)
    name, stats = form.fields.pop("name", ""), form.fields.pop("stats", "")
    has_default = isinstance(request, actions.CreateCharacter)
    hint = "As the rulebook prints them." + (" Leave empty for a default." if has_default else "")
    fields = [
        Field("name", "Name", name, "", max(limits.NAME, text.length(name)), required=True),
        Field("stats", "Stats", stats, hint, limits.STAT_LINE, required=False),
    ]
    return Modal(form.to_id(), text.clip(title, 45), fields)


def undo(step: Step, people: text.People) -> Card:
    lines = story.summary(
        (record.event for record in step.records if record.event.undoable), people
    )
    buttons = [
        button("Undo", actions.Undo(revision=step.revision), "danger"),
        button("Cancel", Dismiss()),
    ]
    return Card("\n".join(["**Take back the last step?**", *lines]), Tone.ASKING, [buttons])
