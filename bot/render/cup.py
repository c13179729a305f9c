"""The private cards about the cup: Verify, the form for last words, and the graveyard."""

import hashlib
from collections.abc import Sequence

from bot import limits
from bot.combat.actions import LeaveLastWords
from bot.combat.events import CupAbandoned, CupLifted, Fell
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


def verify_button(fingerprint: str) -> Button:
    return button("Verify", Verify(cup=fingerprint[:_ENOUGH]))


def verification(fall: Fell | None, end: CupLifted | CupAbandoned | None) -> Card:
    """Say whether the die that was shown is the one sealed, or before that how a seal works."""
    if not isinstance(end, CupLifted):
        state = "was never opened" if end else "has not been revealed"
        later = "" if end else " Once it is, Verify checks it."
        return Card(f"🔒 **This die {state}.**{later}\n\n{_HOW}", Tone.CUP)
    posted = fall.fingerprint if fall else end.fingerprint
    found = hashlib.sha256(end.proof.encode()).hexdigest()
    holds = found == posted and end.proof.startswith(f"{end.die}:")
    verdict = "✅ **The die never changed.**" if holds else "❌ **The proof does not match.**"
    lines = [
        f"{verdict} {escape(end.who.name)}'s d20 showed **{end.die}**.",
        f"Proof: `{end.proof}`",
        "This prints the fingerprint that was posted at the fall:",
        f"`printf %s '{end.proof}' | sha256sum`",
    ]
    return Card("\n".join(lines), Tone.GOOD if holds else Tone.HARM)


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
        roll = f"rolled {grave.die} at {grave.hp} HP" if grave.die else ""
        words = f"\n> {spoken(grave.last_words)}" if grave.last_words else ""
        lines.append(f"\n**{escape(grave.who.name)}**\n{joined(player, day, roll)}{words}".rstrip())
    return paged(
        "🪦 **The graveyard**", lines or ["Nobody has died at this table."], request, Tone.CUP
    )
