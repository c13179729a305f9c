"""Prompts as cards: what is asked, of whom, and the controls that answer it."""

from collections.abc import Sequence
from typing import assert_never

from msgspec.structs import replace

from bot.combat.actions import CarryOn
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import View
from bot.render import story, text
from bot.render.card import Card, Tone, button
from bot.render.picture_specs import AnyPicture
from bot.render.prompts import abilities, cup, offers, questions, turns
from bot.render.prompts.prompt_card import PromptCard
from bot.render.story import Passage
from bot.render.text import count, escape

__all__ = ["STORY_ROOM", "PromptCard", "closed_card", "draw", "open_card", "waiting_for"]

# What a card has room for, beside its heading and its question.
STORY_ROOM = 2_000


def open_card(heading: str, told: Sequence[Passage], drawn: PromptCard) -> Card:
    """A heading, what has happened on this card so far, and the question still open."""
    top = "\n".join(filter(None, [heading, story.write(told)]))
    said = ("\n\n" if told else "\n").join(filter(None, [top, drawn.question]))
    rows = [*drawn.rows, *offers.verifying(told)]
    whole = Card("\n".join(filter(None, [said, drawn.foot])), drawn.tone, rows)
    return replace(whole, picture=drawn.picture or _picture(told), portrait=drawn.portrait)


def closed_card(heading: str, told: Sequence[Passage], foot: str = "", ruleset: str = "") -> Card:
    """A card with nothing left to answer. Given a `ruleset`, it has its passages' offers."""
    # Once there is an outcome, that is what should catch the eye.
    heading = heading.replace("**", "") if told else heading
    tone = next((p.tone for p in reversed(told) if p.tone is not Tone.PLAIN), Tone.PLAIN)
    said = "\n".join(filter(None, [heading, story.write(told), foot]))
    card = Card(said or "*No longer waiting.*", tone, offers.rows(told, ruleset) if ruleset else ())
    portrait = next((passage.portrait for passage in told if passage.portrait), "")
    return replace(card, picture=_picture(told), portrait=portrait)


def _picture(told: Sequence[Passage]) -> AnyPicture | None:
    return next((passage.picture for passage in told if passage.picture), None)


def draw(view: View, prompt: v.AnyPromptView, *, headed: bool = False) -> PromptCard:
    """A prompt's part of its card. `headed` says that the card already has a heading."""
    drawn, (attackers, others) = _draw(view, prompt), prompt.behind
    if headed and not drawn.heading and prompt.who:
        # A wound or a counter, on the card of the attacks that it came from.
        drawn = replace(drawn, heading=questions.attacks_on(view[prompt.who]))
    if prompt.may_pass:
        act = "End it" if isinstance(prompt, v.OneSideDownView) else "Carry on"
        carry_on = button(f"{act} without the GM", CarryOn(waiting=prompt.id), "success")
        drawn = replace(drawn, rows=[*drawn.rows, [carry_on]])
    coming = [f"{escape(name)}'s attack" for name in attackers]
    coming += [count(others, "more prompt")] if others else []
    if coming:
        still = f"\nStill to come: {text.fit(coming, 250, ', ')}"
        return replace(drawn, question=drawn.question + still)
    return drawn


def _draw(view: View, prompt: v.AnyPromptView) -> PromptCard:
    match prompt:
        case v.LobbyView():
            return turns.lobby(view, prompt)
        case v.GmTurnView():
            return turns.gm_turn(view, prompt)
        case v.OneSideDownView():
            return turns.one_side_down(view, prompt)
        case v.FearRemainsView():
            return questions.fear_remains(prompt)
        case v.UnderTheCupView():
            return cup.under_the_cup(view[prompt.who], prompt)
        case v.SurvivorView():
            return cup.survivor(view[prompt.who], prompt)
        case v.TurnView():
            return turns.turn(view, view[prompt.who], prompt)
        case v.DodgeChoiceView():
            return questions.dodge_choice(view[prompt.who], prompt)
        case v.WoundView():
            return questions.wound(view[prompt.who], prompt)
        case v.CounterView():
            return questions.counter(view[prompt.who], prompt)
        case v.CalledCheckView():
            return questions.called_check(view[prompt.who], prompt)
        case v.BehaviorChoiceView():
            return questions.behavior(escape(view[prompt.who].name), prompt)
        case v.PowerOfferView():
            return abilities.power_offer(view[prompt.who], prompt)
        case v.SpellOutcomeView():
            return abilities.spell_outcome(view[prompt.who], prompt)
        case v.MishapCaughtView():
            return abilities.mishap_caught(view[prompt.who], prompt)
    assert_never(prompt)


def waiting_for(prompt: v.AnyPromptView) -> str:
    """The end of the tracker's line "Waiting for Ann …", shown while the prompt awaits someone."""
    match prompt:
        case v.LobbyView():
            return "to begin"
        case v.TurnView() | v.GmTurnView():
            return "to act"
        case v.OneSideDownView():
            return "to end the fight"
        case v.FearRemainsView():
            return "to clear fear"
        case v.UnderTheCupView():
            return "to announce vitals"
        case v.SurvivorView():
            return "to give a Condition"
        case v.DodgeChoiceView():
            return "to answer attacks"
        case v.WoundView():
            return "to take a wound"
        case v.CounterView():
            return "to counter"
        case v.CalledCheckView():
            return "to roll"
        case v.BehaviorChoiceView():
            return "to choose a behavior"
        case v.PowerOfferView():
            return "to use a power"
        case v.SpellOutcomeView():
            return "to say what a spell does"
        case v.MishapCaughtView():
            return "to say whom a Mishap catches"
    assert_never(prompt)
