"""In random play, every control that is offered works for the person whom it is for.

Each is pressed on a copy of the table, and so is each choice of any picker that follows.
"""

import os
import random
from collections import Counter

import pytest

from bot.combat import actions as a
from bot.combat import prompts as p
from bot.combat import shared_buttons
from bot.combat.acting import Elsewhere
from bot.combat.resolver import resolve
from bot.combat.views import gm_view
from bot.refusal import Refusal, Unclear
from bot.render import panels, prompts
from bot.render.card import LABEL, Menu
from bot.request import RawRequest
from tests.combat import moves
from tests.combat.game import ANN, BOB, GM, Game
from tests.combat.test_random_play import Swingy
from tests.lengths import long

GAMES = int(os.environ.get("DEATHCUP_GAMES", "8"))
MOVES = 60
NEWCOMER = 100
COMMON = [a.AllAttack, a.Attack, a.Dodge, a.DontDodge, a.FullDefense]
RARE = [
    *(a.CheckVitals, a.UseAbility, a.Wield, a.Overcome, a.Ambush, a.Yield, a.Behave),
    *(a.AnswerCall, a.CounterAttack),
]


def requests(rows):
    """What each button asks for, and each choice of each menu."""
    for row in rows:
        if isinstance(row, Menu):
            raw = RawRequest.from_id(row.id)
            assert len(row.id) <= 100 and row.choices
            yield from (raw.request(**{raw.into: choice.value}) for choice in row.choices)
        else:
            assert 0 < len(row) <= 5
            assert all(len(it.id) <= 100 and len(it.label) <= LABEL for it in row)
            yield from (RawRequest.from_id(it.id).request() for it in row)


def offered(game):
    """Each action on a card or a panel, with the people of whom one must be able to press it."""
    table, view = game.table, game.view()
    for key, asked in prompts.by_card(view).items():
        card = prompts.open_card([], prompts.draw_card(view, key, asked))
        assert card.headline and len(card.rows) <= 2
        for request in requests(card.rows):
            yield from ((request, users) for users in whom(table, request))
    for prompt in view.prompts:
        if prompt.awaited and prompt.who and table.get(prompt.who).cup is None:
            panel = panels.more(view, prompt)
            assert len(panel.rows) <= 5
            yield from ((request, prompt.awaited[:1]) for request in requests(panel.rows))
    panel = panels.gm(view, gm_view.tools(table))
    assert len(panel.rows) <= 5
    yield from ((request, [GM]) for request in requests(panel.rows))


def whom(table, request):
    named = shared_buttons.named(getattr(request, "prompt", ""), table.prompts)
    for prompt in named:
        yield [table[prompt.who].owner] if p.answered_by(prompt) == "its player" else [GM]
    if not named:
        yield [NEWCOMER + table.revision] if isinstance(request, a.Join) else [ANN, BOB, GM]


def refusals(game, user, action, pick):
    """What is refused of an action, and of two choices in each picker that follows."""
    start = game.context(user)
    try:
        resolve(start.table, action, start.caller, start.world)
    except Unclear as unclear:
        assert unclear.choices, action
        for choice in pick.sample(unclear.choices, min(len(unclear.choices), 2)):
            picked = RawRequest.of(action).request(**{unclear.field: choice.value})
            yield from refusals(game, user, picked, pick)
    except Refusal as refusal:
        yield action, str(refusal)


def move(game, user, action, pick):
    try:
        game.resolve(user, action)
    except Unclear as unclear:
        if unclear.choices:
            picked = {unclear.field: pick.choice(unclear.choices).value}
            move(game, user, RawRequest.of(action).request(**picked), pick)
    except (Refusal, Elsewhere):
        pass


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.parametrize(
    ("seeds", "expected"),
    [([GAMES], COMMON), long(range(GAMES), COMMON + RARE)],
    ids=["one game", "many games"],
)
def test_no_control_refuses_the_person_whom_it_is_for(ruleset, seeds, expected):
    pressed, refused = Counter(), []
    for seed in seeds:
        game, pick = Game(ruleset), random.Random(seed)
        game.dice = Swingy(seed)
        for user, action in moves.opening(pick, game.table):
            game.do(user, action)
        for _ in range(MOVES):
            controls = [it for it in offered(game) if isinstance(it[0], a.Action)]
            for action, users in controls:
                pressed[type(action)] += 1
                if all(tried := list(refusals(game, user, action, pick)) for user in users):
                    refused += tried
            # Mostly the players' own buttons, since the GM's panel is there at every step.
            theirs = [it for it in controls if it[0].prompt]
            action, users = pick.choice(theirs if theirs and pick.random() < 0.9 else controls)
            user, action = (
                moves.stirring(pick, game.table) if pick.random() < 0.2 else (users[0], action)
            )
            move(game, user, action, pick)
    assert {said: action for action, said in refused} == {}
    assert [kind for kind in expected if not pressed[kind]] == []
