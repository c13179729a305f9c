"""The private cards on which a character is rolled, or built step by step."""

from msgspec.structs import replace

from bot import limits
from bot.queries import BuildCharacter
from bot.render import review, text
from bot.render.card import Button, Card, Field, Modal, Tone, button, menu
from bot.render.text import escape, joined
from bot.request import RawRequest
from bot.rulesets import RULESETS, AnySheet
from bot.rulesets.creation import Progress, Step, letter


def offers(ruleset: str) -> list[Button]:
    """The two ways to start, if the game has a procedure."""
    if RULESETS[ruleset].creation() is None:
        return []
    return [
        button("Roll one", BuildCharacter(roll="rest"), "primary"),
        button("Build one", BuildCharacter(), "primary"),
    ]


def step(request: BuildCharacter, asking: Step, progress: Progress) -> Card:
    title, number = RULESETS[request.ruleset].title, len(progress.done) + 1
    so_far = joined(*(", ".join(labels) for labels in progress.done))
    lines = [f"🛠️ **A new {title} character** · step {number}", escape(so_far), ""]
    # With the step's number, or a client may show the last step's pick as made in this one.
    choices = [c._replace(value=f"{number}{letter(n)}") for n, c in enumerate(asking.choices)]
    label = "Pick one" if asking.picks == 1 else f"Pick {asking.picks}"
    buttons = [
        button("Roll this", replace(request, roll="step")),
        button("Roll the rest", replace(request, roll="rest")),
    ]
    return Card(
        "\n".join([*lines[: 3 if so_far else 1], f"**{escape(asking.question)}**"]),
        Tone.ASKING,
        [
            replace(menu(label, request, "picked", choices), picks=asking.picks),
            _back(request, progress) + buttons,
        ],
    )


def finished(request: BuildCharacter, sheet: AnySheet, progress: Progress) -> Card:
    heading = f"🎲 **A new {RULESETS[request.ruleset].title} character** · {sheet.max_hp} HP"
    buttons = [
        button("Name and play", replace(request, naming=True), "success"),
        button("Reroll", BuildCharacter(ruleset=request.ruleset, roll="rest")),
        *_back(request, progress),
    ]
    plays = text.fit(review.lines(sheet, enemy=False), 3_500)
    return Card(f"{heading}\n\n{plays}", Tone.ASKING, [buttons])


def name_form(request: BuildCharacter) -> Modal:
    name = Field("name", "Name", "", "", limits.NAME, required=True)
    return Modal(RawRequest.of(request).to_id(), "Name your character", [name])


def _back(request: BuildCharacter, progress: Progress) -> list[Button]:
    if not progress.done:
        return []
    return [button("Back", replace(request, picks=request.picks[: -len(progress.done[-1])]))]
