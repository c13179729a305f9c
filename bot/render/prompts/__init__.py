"""Prompts are drawn as cards that say what is asked of whom, with the controls that answer."""

from collections.abc import Collection, Sequence
from typing import get_args

from msgspec.structs import replace

from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import View
from bot.render import story, text
from bot.render.card import ROOM, Card, Menu, Tone, headed
from bot.render.picture_specs import AnyPicture
from bot.render.prompts import abilities, bare_cup, cup, offers, play_card, questions
from bot.render.prompts.prompt_card import PromptCard
from bot.render.story import Passage

__all__ = [
    "STORY_ROOM",
    "PromptCard",
    "by_card",
    "closed_card",
    "draw",
    "draw_card",
    "open_card",
    "waiting_for",
]

# What a card has room for, beside its heading and its question.
STORY_ROOM = 2_000
_APART = {*get_args(play_card.ApartView), v.UnderTheCupView}


def by_card(view: View, staying: Collection[str] = ()) -> dict[str, list[v.AnyPromptView]]:
    """Return the prompts of each open card, by its key. The play card comes last.

    A prompt whose own key is among `staying` is kept off the play card, on a card to itself.
    """
    cards: dict[str, list[v.AnyPromptView]] = {}
    playing = []
    for prompt in view.prompts:
        apart = _is_apart(prompt) or (prompt.card in staying and prompt.card != view.play)
        if apart:
            cards[prompt.card] = [prompt]
        # A cup that waits for the GM is on both.
        if not apart or (isinstance(prompt, v.UnderTheCupView) and prompt.awaited):
            playing.append(prompt)
    return cards | {view.play: playing} if playing else cards


def _is_apart(prompt: v.AnyPromptView) -> bool:
    return type(prompt) in _APART


def draw_card(view: View, key: str, prompts: Sequence[v.AnyPromptView]) -> PromptCard:
    """Return what the prompts that `by_card` gives for a key put on that card."""
    match prompt := prompts[0]:
        case v.UnderTheCupView() if key == prompt.card:
            return cup.under_the_cup(view[prompt.who], prompt)
        case v.SurvivorView():
            return cup.survivor(view[prompt.who], prompt)
        case v.UnderBareCupView():
            return bare_cup.under_the_cup(prompt, view.people)
        case v.StillDownView():
            return bare_cup.still_down(prompt)
        case v.PowerOfferView():
            return abilities.power_offer(view[prompt.who], prompt)
        case v.FearRemainsView():
            return questions.fear_remains(prompt)
    return play_card.draw(view, prompts)


def draw(view: View, prompt: v.AnyPromptView) -> PromptCard:
    """Return the card of one prompt by itself."""
    return draw_card(view, view.play if prompt.awaited else prompt.card, [prompt])


def open_card(told: Sequence[Passage], drawn: PromptCard, last_of: View | None = None) -> Card:
    """Return a card with what has happened on it so far, and what it still asks.

    The channel's last card is given its table's view, so that a verdict leads on to the next cup.
    """
    rows = list(drawn.rows)
    if (verify := offers.verifying(told)) and not isinstance(rows[0], Menu):
        rows[0] = [*(offers.cups_left(last_of) if last_of else ()), *rows[0], *verify]
    so_far = story.write(told)
    question = text.clip(drawn.question, ROOM - text.length(so_far + drawn.foot) - 2)
    said = "\n".join(filter(None, [so_far, question, drawn.foot]))
    card = Card(said, drawn.tone, rows, portrait=drawn.portrait, headline=drawn.heading)
    return headed(replace(card, picture=drawn.picture or _picture(told)))


def closed_card(
    heading: str,
    told: Sequence[Passage],
    foot: str = "",
    view: View | None = None,
    is_last: bool = False,
) -> Card:
    """Return a card with nothing left to answer. Given a view, it has its passages' offers."""
    tone = next((p.tone for p in reversed(told) if p.tone is not Tone.PLAIN), Tone.PLAIN)
    said = "\n".join(filter(None, [story.write(told), foot]))
    card = Card(
        said, tone, offers.rows(told, view, is_last=is_last) if view else (), headline=heading
    )
    portrait = next((passage.portrait for passage in told if passage.portrait), "")
    return headed(replace(card, picture=_picture(told), portrait=portrait))


def _picture(told: Sequence[Passage]) -> AnyPicture | None:
    return next((passage.picture for passage in told if passage.picture), None)


def waiting_for(prompt: v.AnyPromptView) -> str:
    """Return what a prompt waits for, such as "to act", to follow "Waiting for Ann"."""
    return prompt.task
