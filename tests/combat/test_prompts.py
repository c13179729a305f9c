"""No prompt can be half added. A new one needs a line in EXAMPLES, and has to pass all of these."""

from typing import get_args

import pytest

from bot.combat import actions as a
from bot.combat import prompts as p
from bot.combat.resolver import RULES
from bot.combat.views.prompt_views import AnyPromptView
from bot.render import prompts as cards
from bot.render import tracker
from bot.request import RawRequest
from tests.combat.game import ANN, BOB, EVEN, GM, ZERO, ambush, fight, party
from tests.releases.test_tags import leaves

CAST = a.UseAbility(ability="Veil", defile="no")
SEAL = a.SealName(name="Ilse", rule="5e")
EXAMPLES = {
    p.Lobby: lambda: party().do(GM, a.Start()),
    p.GmTurn: ambush,
    p.OneSideDown: lambda: fight().hp("Orc", -30),
    p.FearRemains: lambda: party().call("Ann").roll("Ann", 2).do(GM, a.EndScene()),
    p.UnderTheCup: lambda: party().fell("Ann", die=20),
    p.Survivor: lambda: party().fell("Ann", die=20).do(GM, a.CheckVitals()),
    p.UnderBareCup: lambda: party().do(ANN, SEAL),
    p.StillDown: lambda: party().do(ANN, SEAL).do(GM, a.CheckVitals()),
    p.Wound: lambda: party().hp("Ann", -3, blow=True),
    p.Counter: lambda: ambush().threaten("Ann").dodge("Ann", 20),
    p.BehaviorChoice: lambda: party().call("Ann").roll("Ann", 2),
    p.CalledCheck: lambda: party().call("Ann"),
    p.DodgeChoice: lambda: ambush().threaten("Ann"),
    p.Turn: fight,
    p.SpellOutcome: lambda: party(hero="spell Veil").do(ANN, CAST, 15),
    p.MishapCaught: lambda: party(hero="spell Veil").do(ANN, CAST, 1, 12),
    p.PowerOffer: lambda: fight("dt", hero="Play By Play").next().attack("Bob", ZERO, 1, 1),
}
# These hold no player up, so they have no default and stay until somebody presses them.
STAY = {
    p.Lobby,
    p.OneSideDown,
    p.FearRemains,
    p.UnderTheCup,
    p.UnderBareCup,
    p.StillDown,
    p.Survivor,
    p.MishapCaught,
    p.PowerOffer,
}

every_prompt = pytest.mark.parametrize("kind", leaves(p.Prompt), ids=lambda kind: kind.__name__)


def opened(kind):
    game = EXAMPLES[kind]()
    prompt = game.prompt(kind)
    (shown,) = [shown for shown in game.view().prompts if shown.id == prompt.id]
    return game, prompt, shown


def test_every_prompt_can_be_stored_and_has_a_view_and_a_card_of_its_own():
    assert set(leaves(p.Prompt)) == set(get_args(p.AnyPrompt)) == set(EXAMPLES)
    examples = [opened(kind) for kind in EXAMPLES]
    assert {type(shown) for _, _, shown in examples} == set(get_args(AnyPromptView))
    drawn = [cards.draw(game.view(), shown) for game, _, shown in examples]
    assert len({(it.heading, it.question) for it in drawn}) == len(EXAMPLES)


@every_prompt
def test_its_card_has_a_control_that_answers_it(kind):
    game, prompt, shown = opened(kind)
    rows = cards.draw(game.view(), shown).rows
    ids = [control.id for row in rows for control in (row if isinstance(row, list) else [row])]
    requests = [RawRequest.from_id(id_).request() for id_ in ids]
    # Begin waits until there is an enemy.
    wanted = "" if kind is p.Lobby else prompt.id
    assert any(type(request) in RULES and request.prompt == wanted for request in requests)


@every_prompt
def test_the_tracker_says_what_it_waits_for(kind):
    game, _, shown = opened(kind)
    line = cards.waiting_for(shown)
    assert line.startswith("to ")
    assert (line in tracker.pinned(game.view()).text) == bool(shown.awaited)


@every_prompt
def test_it_has_a_default_unless_it_holds_nobody_up(kind):
    game, prompt, shown = opened(kind)
    if kind in STAY:
        assert list(shown.awaited) == ([GM] if kind in (p.OneSideDown, p.MishapCaught) else [])
        return
    game.dice.add(*[EVEN] * 3)
    game.resolve(GM, a.Next())
    assert prompt.id not in [other.id for other in game.table.prompts]


@every_prompt
def test_the_resolver_turns_away_whoever_it_does_not_ask(kind):
    """With an action that has no check of its own."""
    game, prompt, _ = opened(kind)
    allowed = {"anyone": {GM, ANN, BOB}, "its player": {GM, ANN}, "the GM": {GM}}
    for user in (GM, ANN, BOB):
        if user in allowed[p.answered_by(prompt)]:
            game.do(user, a.Look(prompt=prompt.id))
        else:
            game.refuses(user, a.Look(prompt=prompt.id), "isn't yours|Only this table's GM")


def test_no_question_is_open_to_anyone():
    answerers = {p.answered_by(opened(kind)[1]) for kind in leaves(p.Question)}
    assert answerers == {"its player", "the GM"}


def test_every_question_has_a_place_in_the_order_of_asking():
    assert len({kind.urgency for kind in leaves(p.Question)}) == len(leaves(p.Question))
