"""These are the private cards of Verify and the graveyard, and the form for last words."""

import hashlib
from collections.abc import Collection, Sequence

from bot import limits
from bot.combat.actions import LeaveLastWords
from bot.combat.events import CupLifted, Lifting
from bot.combat.types import Grave
from bot.queries import Paged, Verify
from bot.render import text
from bot.render.card import Button, Card, Field, Modal, Tone, button, paged
from bot.render.text import People, escape, joined, person, spoken
from bot.request import RawRequest

# Enough of a fingerprint to find its die, in a button's id.
_ENOUGH = 32
_HOW = (
    "The **fingerprint** on the card is the SHA-256 of the die and a random salt. It says nothing "
    "about the die, and no other die can match it, so nobody can change the roll."
)


def verify_button(cup: str) -> Button:
    """Return Verify for a character's fingerprint, or for a bare cup's id."""
    return button("Verify", Verify(cup=cup[:_ENOUGH]))


def unopened(*, abandoned: bool) -> Card:
    if abandoned:
        return Card(f"🔒 **This die was never opened.**\n\n{_HOW}", Tone.CUP)
    said = "🔒 **This die has not been revealed.** Once it is, Verify checks it."
    return Card(f"{said}\n\n{_HOW}", Tone.CUP)


def verification(lift: Lifting, posted: Collection[str]) -> Card:
    """Say whether the dice shown are those whose fingerprints were `posted`, and how to check."""
    holds = all(
        hashlib.sha256(die.proof.encode()).hexdigest() in posted
        and die.proof.startswith(f"{die.face}:")
        for die in lift.dice
    )
    who, faces = escape(lift.who.name), ", ".join(str(die.face) for die in lift.dice)
    commands = [f"`printf %s '{die.proof}' | sha256sum`" for die in lift.dice]
    if len(lift.dice) == 1:
        verdict = "✅ **The die never changed.**" if holds else "❌ **The proof does not match.**"
        kind = "d20" if isinstance(lift, CupLifted) else "die"
        lines = [
            f"{verdict} {who}'s {kind} showed **{faces}**.",
            f"Proof: `{lift.dice[0].proof}`",
            "This prints the fingerprint that was posted at the fall:",
        ]
    else:
        verdict = "✅ **The dice never changed.**" if holds else "❌ **A proof does not match.**"
        lines = [
            f"{verdict} {who}'s dice showed **{faces}**.",
            "Each line prints the fingerprint that was posted when its die was sealed:",
        ]
    return Card("\n".join([*lines, *commands]), Tone.GOOD if holds else Tone.HARM)


def last_words_form(request: LeaveLastWords) -> Modal:
    hint = "Shown only if the die says that they are dead."
    words = Field("words", "Last words", request.words, hint, limits.SAYING, False, long=True)
    return Modal(
        RawRequest.of(LeaveLastWords(prompt=request.prompt)).to_id(), "Last words", [words]
    )


def graveyard(graves: Sequence[Grave], people: People, request: Paged) -> Card:
    lines = []
    for grave in reversed(graves):
        player = f"played by {person(grave.who.user, people)}" if grave.who.user in people else ""
        day = text.day(grave.died_at) if grave.died_at else ""
        roll = f"rolled {grave.die} at {grave.hp} HP" if grave.die else escape(grave.cause)
        words = f"\n> {spoken(grave.last_words)}" if grave.last_words else ""
        lines.append(f"\n**{escape(grave.who.name)}**\n{joined(player, day, roll)}{words}".rstrip())
    return paged(
        "🪦 **The graveyard**", lines or ["Nobody has died at this table."], request, Tone.CUP
    )
