"""Offers are the buttons of a card that asks nothing, as after a death, a fight or an award."""

from collections.abc import Iterable

from bot.combat import actions as a
from bot.combat.views.table_view import View
from bot.queries import SendPartyBack
from bot.render import cup, dialogs
from bot.render.card import ROW, Button, Row, button, rows_of
from bot.render.story.passage import Offer, Passage
from bot.rulesets import RULESETS


def rows(told: Iterable[Passage], view: View, *, is_last: bool = False) -> list[Row]:
    """Return buttons for the passages' offers that would work at the table as it is now."""
    offers = dict.fromkeys(passage.offer for passage in told if passage.offer)
    buttons = [it for offer in offers for it in (*_next_steps(offer, view), *_verify(offer))]
    if len(buttons) > 2 * ROW:
        # Only an award to a large party has so many.
        buttons = [button("Advance", a.Advance(), "success")]
    if is_last and any(offer.cup for offer in offers):
        buttons = [*dict.fromkeys([*cups_left(view), *buttons])]
    return rows_of(buttons)


def cups_left(view: View) -> list[Button]:
    """Return Check vitals if a cup is left between fights, when no play card offers it."""
    left = not view.phase and any(pc.die and not pc.die.checked for pc in view.party)
    return [button("Check vitals", a.CheckVitals(), "danger")] if left else []


def verifying(told: Iterable[Passage]) -> list[Button]:
    """Return the passages' latest Verify button, which stays beside an open prompt's buttons."""
    return [it for passage in told if passage.offer for it in _verify(passage.offer)][-1:]


def _verify(offer: Offer) -> list[Button]:
    return [cup.verify_button(offer.cup)] if offer.cup else []


def _next_steps(offer: Offer, view: View) -> list[Button]:
    match offer.kind:
        case None:
            return []
        case "new character":
            return [button("New character", a.Join(), "primary")]
        case "after a fight":
            return [] if view.phase else _after_a_fight(view)
        case "advance":
            advance = button(
                f"Advance {offer.name}", a.Advance(character=offer.character), "success"
            )
            return [advance] if _can_advance(view, offer.character) else []
        case "take back":
            lent = any(pc.id == offer.character and pc.stand_in for pc in view.party)
            return [dialogs.take_back(offer.character, offer.name)] if lent else []


def _after_a_fight(view: View) -> list[Button]:
    buttons = cups_left(view)
    if any(pc.status != "dead" for pc in view.party):
        buttons.append(button("Award XP", a.Award()))
    if view.can_use:
        buttons.append(button("Use", a.UseAbility()))
    if view.can_send_back:
        buttons.append(button("Send the party back", SendPartyBack()))
    return [*buttons, button("New fight", a.Start())]


def _can_advance(view: View, character: str) -> bool:
    """Return whether a character can still advance. One who isn't seated here is assumed to."""
    for pc in view.party:
        if pc.id == character and pc.vitals:
            sheet = pc.vitals.sheet
            return pc.status == "standing" and bool(RULESETS[sheet.ruleset].advances(sheet, ""))
    return True
