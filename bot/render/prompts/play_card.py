"""The play card holds all that the table waits for, with at most two rows of controls.

A button acts for whoever presses it. What doesn't fit, and what is seldom wanted, is behind More.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from bot.combat import actions as a
from bot.combat import card_keys, mobs, shared_buttons
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import View
from bot.queries import GmPanel, More
from bot.render import combatants, text
from bot.render.card import ROW, Button, Row, button, rows_of, small
from bot.render.prompts import abilities, cup, questions, turns
from bot.render.prompts.prompt_card import Control, PromptCard, Section
from bot.render.text import escape, person
from bot.request import Request

# These have cards of their own, as play goes on without them.
ApartView = (
    v.FearRemainsView | v.SurvivorView | v.PowerOfferView | v.UnderBareCupView | v.StillDownView
)
# What the questions have room for, beside the story.
_ROOM = 1_000
# The requests that anyone may make at any time, which name no prompt.
_UNPROMPTED = (a.Join,)
# Others are about to press, so these keep their places whatever an answer adds to the card.
_FIRST = (a.Dodge, a.FullDefense, a.DontDodge, a.AnswerCall, a.Attack, a.Overcome)
_RANKS = {v.TurnView: 1, v.MishapCaughtView: 2, v.UnderTheCupView: 2}
_MORE, _GM = button("More", More()), button("GM", GmPanel())


class _Asked(NamedTuple):
    prompt: v.AnyPromptView
    section: Section


def draw(view: View, prompts: Sequence[v.AnyPromptView]) -> PromptCard:
    seats = {pc.id: seat for seat, pc in enumerate(view.party)}
    in_order = sorted(prompts, key=lambda it: (_order(it), seats.get(it.who, 0)))
    asked = [_Asked(prompt, section(view, prompt)) for prompt in in_order]
    answering = _answering(asked)
    heading, lasting = _headings(view, asked)
    notes = dict.fromkeys(line for it in answering for line in it.section.note.splitlines())
    lines = [*_body(view, asked), *_whose_first(view, asked, answering), *map(small, notes)]
    lead = asked[0].section
    return PromptCard(
        heading,
        "\n".join(filter(None, lines)),
        _rows(view, asked, answering),
        lead.tone,
        lasting_heading=lasting,
        portrait=lead.portrait,
    )


def section(view: View, prompt: v.AnyPromptView) -> Section:
    match prompt:
        case v.LobbyView():
            return turns.lobby(view, prompt)
        case v.GmTurnView():
            return turns.gm_turn(view, prompt)
        case v.OneSideDownView():
            return turns.one_side_down(view, prompt)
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
        case v.SpellOutcomeView():
            return abilities.spell_outcome(view[prompt.who], prompt)
        case v.MishapCaughtView():
            return abilities.mishap_caught(view[prompt.who], prompt)
        case v.UnderTheCupView():
            return cup.announce(view[prompt.who])
        case (
            v.FearRemainsView()
            | v.SurvivorView()
            | v.PowerOfferView()
            | v.UnderBareCupView()
            | v.StillDownView()
        ):
            raise TypeError(f"{type(prompt).__name__} has a card of its own")
    assert_never(prompt)


def _order(prompt: v.AnyPromptView) -> int:
    """Return a prompt's rank: questions first, then turns, then what play doesn't wait for."""
    return _RANKS.get(type(prompt), int(not prompt.who))


def _answering(asked: Sequence[_Asked]) -> list[_Asked]:
    """Return the prompts that the buttons answer: each person's first of each kind."""
    first: dict[object, _Asked] = {}
    for it in asked:
        first.setdefault((it.prompt.awaited, type(it.prompt)), it)
    return list(first.values())[: shared_buttons.MOST]


def _headings(view: View, asked: Sequence[_Asked]) -> tuple[str, str]:
    """Return the headline, and the one that stays once all is answered."""
    lead = asked[0]
    alike = [it for it in asked if type(it.prompt) is type(lead.prompt)]
    heading, lasting = lead.section.heading, ""
    if any(it.section.heading != heading for it in alike):
        heading = lead.section.shared_heading or heading
    if card_keys.round_of_enemies(view.play):
        lasting = turns.enemies_heading(view.round)
        if any(isinstance(it.prompt, v.DodgeChoiceView) for it in asked):
            heading = f"👹 **Round {view.round} · the enemies attack**"
    elif len(alike) > 1 and (isinstance(lead.prompt, v.TurnView) or not view.phase):
        lasting = heading
    # The GM may be pinged for one of these, and the headline is all that they see of it.
    tasks = dict.fromkeys(
        it.prompt.task for it in asked if _order(it.prompt) > _order(lead.prompt) == 1
    )
    beside = filter(None, (it.section.beside_heading for it in asked[1:]))
    waiting = (f"waiting for the GM {task}" for task in tasks)
    return " · ".join([heading, *beside, *waiting]), lasting


def _body(view: View, asked: Sequence[_Asked]) -> Iterator[str]:
    own_turns = [it.prompt for it in asked if isinstance(it.prompt, v.TurnView)]
    turn_leads = _order(asked[0].prompt) == 1
    if turn_leads:
        yield turns.sides(view, [turn.who for turn in own_turns])
        if len(own_turns) == 1:
            # The headline and the button say what its line would.
            yield turns.own_state(view[own_turns[0].who], own_turns[0])
            asked = [it for it in asked if it.prompt is not own_turns[0]]
    yield text.fit([*filter(None, _lines(view, asked))], _ROOM)
    if view.phase == "lobby" and not turn_leads:
        yield turns.sides(view)


def _lines(view: View, asked: Sequence[_Asked]) -> Iterator[str]:
    """Yield each section's line, and one line for characters who are asked the same."""
    alike: dict[tuple[str, str], list[_Asked]] = {}
    for it in asked:
        coming = text.clip(escape(mobs.listed(it.prompt.behind)), 200)
        alike.setdefault((it.section.line, coming), []).append(it)
    for (line, coming), group in alike.items():
        if len(group) > 1:
            line = group[0].section.shared_line or line
        if "{who}" in line:
            line = line.replace("{who}", _named(view, (it.prompt.who for it in group)), 1)
        yield f"{line}\n{small(f'Still to come: {coming}')}" if coming else line


def _named(view: View, ids: Iterable[str]) -> str:
    named = [f"**{escape(view[id_].name)}** {combatants.hp(view[id_])}" for id_ in ids if id_]
    return text.fit(named, 400, ", ")


def _whose_first(view: View, asked: Sequence[_Asked], answering: Sequence[_Asked]) -> list[str]:
    """Return a line for each person with several characters to answer for, naming the first."""
    if len(asked) == len(answering):
        return []
    later = {(it.prompt.awaited, type(it.prompt)) for it in asked if it not in answering}
    lines = []
    for prompt, _ in answering:
        if (prompt.awaited, type(prompt)) in later:
            user = person(prompt.awaited[0] if prompt.awaited else None, view.people)
            lines.append(f"▶️ {user} answers for **{escape(view[prompt.who].name)}** first.")
    return [text.fit(lines, 300)]


def _rows(view: View, asked: Sequence[_Asked], answering: Sequence[_Asked]) -> list[Row]:
    buttons = [*_shared(answering), *_for_players(asked)]
    last = []
    if len(asked) > len(answering) or any(_has_more(it) for it in asked) or len(buttons) >= 2 * ROW:
        last.append(_MORE)
    if view.gms and view.phase:
        last.append(_GM)
    buttons = buttons[: 2 * ROW - len(last)] + last
    own_turns = [it.prompt for it in answering if isinstance(it.prompt, v.TurnView)]
    if own_turns and len(buttons) <= ROW:
        return [buttons, *turns.targets(own_turns)]
    return rows_of(buttons)


def _has_more(asked: _Asked) -> bool:
    # A Mishap has a button of its own for that.
    rest = asked.section.rare or any(asked.section.menus())
    return bool(rest) and not isinstance(asked.prompt, v.MishapCaughtView)


def _shared(answering: Sequence[_Asked]) -> list[Button]:
    """Return one button for each request, which answers every prompt that offers it."""
    offered: dict[Request, dict[tuple[int, ...], tuple[Control, str]]] = {}
    for prompt, part in answering:
        for control in part.controls:
            # One prompt a person, or their second click would answer another.
            offered.setdefault(control.request, {}).setdefault(prompt.awaited, (control, prompt.id))
    buttons = []
    for request in sorted(offered, key=lambda it: (*_FIRST, type(it)).index(type(it))):
        (control, id_), *others = offered[request].values()
        if others:
            control = replace(control, label=control.shared_label or control.label)
        buttons.append(answering_button(control, [id_, *(other for _, other in others)]))
    return buttons


def answering_button(control: Control, ids: Sequence[str]) -> Button:
    """Return the button by which a control answers the prompts with these ids."""
    request = control.request
    if "prompt" in request.__struct_fields__ and not isinstance(request, _UNPROMPTED):
        request = replace(request, prompt=shared_buttons.field(ids))
    return button(control.label, request, control.style)


def _for_players(asked: Sequence[_Asked]) -> Iterator[Button]:
    """Yield what players can do while the table waits for the GM."""
    prompts = [it.prompt for it in asked]
    if any(isinstance(it, v.OneSideDownView) and it.can_check for it in prompts):
        yield button("Check vitals", a.CheckVitals(), "primary")
    if passable := next((it for it in prompts if it.may_pass), None):
        ends = isinstance(passable, v.OneSideDownView)
        label = "End it without the GM" if ends else "Carry on without the GM"
        yield button(label, a.CarryOn(waiting=passable.id), "success")
