"""On these private cards, a character or an ability is made step by step."""

from msgspec.structs import replace

from bot import limits
from bot.queries import BuildCharacter, Building
from bot.render import review, text
from bot.render.card import Button, Card, Field, Modal, Row, Tone, button, menu
from bot.render.text import escape, joined
from bot.request import RawRequest
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.creation import Decision, Progress, letter


def offers(ruleset: str) -> list[Button]:
    """Return the buttons that roll or build a character, if the game has steps for that."""
    if RULESETS[ruleset].creation() is None:
        return []
    return [
        button("Roll one", BuildCharacter(roll="rest"), "primary"),
        button("Build one", BuildCharacter(), "primary"),
    ]


def step(request: Building, heading: str, asking: Decision, progress: Progress) -> Card:
    number = len(progress.done) + 1
    so_far = joined(*(", ".join(labels) for labels in progress.done))
    lines = [f"🛠️ **{escape(heading)}** · step {number}"]
    if so_far:
        lines += [escape(so_far), ""]
    # Values hold the step's number, or a client may show the last step's pick as made in this one.
    choices = [c._replace(value=f"{number}{letter(n)}") for n, c in enumerate(asking.choices)]
    label = "Pick one" if asking.picks == 1 else f"Pick {asking.picks}"
    rows: list[Row] = [replace(menu(label, request, "picked", choices), picks=asking.picks)]
    buttons = _back(request, progress)
    if isinstance(request, BuildCharacter):
        buttons.append(button("Roll this", replace(request, roll="step")))
        buttons.append(button("Roll the rest", replace(request, roll="rest")))
    said = "\n".join([*lines, f"**{escape(asking.question)}**"])
    return Card(said, Tone.ASKING, [*rows, buttons] if buttons else rows)


def ability(request: Building, heading: str, progress: Progress) -> Card:
    """Return the card of a finished ability, in the words in which it could have been typed."""
    buttons = [
        button("Name and add", replace(request, naming=True), "success"),
        *_back(request, progress),
    ]
    line = escape(progress.line.replace("{}", "…", 1))
    return Card(f"🛠️ **{escape(heading)}**\n{line}", Tone.ASKING, [buttons])


def finished(request: BuildCharacter, sheet: AnySheet, progress: Progress) -> Card:
    heading = f"🎲 **A new {RULESETS[request.ruleset].title} character** · {sheet.max_hp} HP"
    buttons = [
        button("Name and play", replace(request, naming=True), "success"),
        button("Reroll", BuildCharacter(ruleset=request.ruleset, roll="rest")),
        *_back(request, progress),
    ]
    plays = text.fit(review.lines(sheet, enemy=False), 3_500)
    return Card(f"{heading}\n\n{plays}", Tone.ASKING, [buttons])


def name_form(request: Building, title: str) -> Modal:
    name = Field("name", "Name", "", "", limits.NAME, required=True)
    return Modal(RawRequest.of(request).to_id(), title, [name])


def _back(request: Building, progress: Progress) -> list[Button]:
    if not progress.done:
        return []
    return [button("Back", replace(request, picks=request.picks[: -len(progress.done[-1])]))]
