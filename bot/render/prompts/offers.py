"""The buttons of a card that asks nothing: what can be done after a death, a fight or an award."""

from collections.abc import Iterable

from bot.combat import actions as a
from bot.render import builder, cup
from bot.render.card import Button, Row, button
from bot.render.story.passage import Offer, Passage

_ROW = 5


def rows(told: Iterable[Passage], ruleset: str) -> list[Row]:
    offers = dict.fromkeys(passage.offer for passage in told if passage.offer)
    buttons = [it for offer in offers for it in _buttons(offer, ruleset)][: _ROW * _ROW]
    return [buttons[at : at + _ROW] for at in range(0, len(buttons), _ROW)]


def verifying(told: Iterable[Passage]) -> list[Row]:
    """Of the offers, only Verify, which stays beside an open prompt's buttons."""
    cups = [passage.offer.cup for passage in told if passage.offer and passage.offer.cup]
    return [[cup.verify_button(cups[-1])]] if cups else []


def _buttons(offer: Offer, ruleset: str) -> list[Button]:
    return _next_steps(offer, ruleset) + [cup.verify_button(offer.cup)] * bool(offer.cup)


def _next_steps(offer: Offer, ruleset: str) -> list[Button]:
    match offer.kind:
        case None:
            return []
        case "new character":
            return [*builder.offers(ruleset), button("Join as another", a.Join())]
        case "after a fight":
            return [
                button("Award XP", a.Award()),
                button("Use", a.UseAbility()),
                button("New fight", a.Start()),
            ]
        case "advance":
            return [
                button(f"Advance {offer.name}", a.Advance(character=offer.character), "success")
            ]
