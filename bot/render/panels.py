"""These private panels open from the play card's More and GM buttons."""

from bot import queries as q
from bot.combat import actions as a
from bot.combat import mobs
from bot.combat.views.gm_view import GmTools
from bot.combat.views.prompt_views import AnyPromptView, GmTurnView, TurnView
from bot.combat.views.table_view import View
from bot.render import combatants, text
from bot.render.card import MENU, Button, Card, Menu, Row, Tone, button, menu, rows_of, small
from bot.render.prompts import play_card
from bot.render.text import escape


def more(view: View, prompt: AnyPromptView) -> Card:
    """Return every way to answer one prompt, the rare ones first."""
    section = play_card.section(view, prompt)
    controls = [it for it in (*section.rare, *section.controls) if it.request != q.More()]
    buttons = [play_card.answering_button(control, [prompt.id]) for control in controls]
    rows = [*section.menus()]
    buttons += [it for row in rows if not isinstance(row, Menu) for it in row]
    menus = [row for row in rows if isinstance(row, Menu)]
    lines = [section.heading]
    if isinstance(prompt, TurnView):
        state = [f"In hand: {escape(prompt.in_hand)}", *combatants.state(view[prompt.who])]
        lines.append(small(text.fit(state, 700, " · ")))
    return Card("\n".join(lines), Tone.ASKING, [*menus, *rows_of(buttons)])


def party_buttons(view: View, *, can_bring: bool) -> list[Button]:
    """Return the GM's buttons that move the party between a channel and its threads."""
    offered = [
        (can_bring, button("Bring the party", q.BringParty())),
        (view.can_send_back, button("Send the party back", q.SendPartyBack())),
    ]
    return [it for works, it in offered if works]


def gm(view: View, tools: GmTools, *, can_bring: bool = False) -> Card:
    """Return what the GM can do now, and nothing that would be refused."""
    lines = ["🔒 **The GM's panel**", escape(tools.waiting) if view.phase != "lobby" else ""]
    lines.append(escape(tools.too_many))
    if tools.hidden:
        lines.append(f"**Hidden:** {text.clip(escape(mobs.listed(tools.hidden)), 1_000)}")
    rows: list[Row] = []
    buttons: list[Button] = []
    if turn := next((it for it in view.prompts if isinstance(it, GmTurnView)), None):
        pick = a.Attack(prompt=turn.id, choose=True)
        if len(turn.attackers) > MENU:
            buttons.append(button("More attackers", pick))
        if turn.attackers:
            rows.append(menu("Attack with one enemy…", pick, "actor", turn.attackers))
        if tools.can_use:
            buttons.append(button("Use an ability", a.UseAbility(prompt=turn.id)))
    buttons += _in_a_fight(view, tools) if view.phase else [button("New fight", a.Start())]
    buttons += party_buttons(view, can_bring=can_bring)
    offered = [
        (tools.can_check, button("Check vitals", a.CheckVitals())),
        (tools.can_undo, button("Undo", q.ShowUndo())),
        (True, button("Screen", q.Screen())),
        (True, button("Options", q.ShowOptions())),
        (bool(view.phase), button("End fight", a.End(), "danger")),
    ]
    buttons += [it for works, it in offered if works]
    return Card("\n".join(filter(None, lines)), Tone.CUP, [*rows, *rows_of(buttons)])


def _in_a_fight(view: View, tools: GmTools) -> list[Button]:
    offered = [
        (tools.can_begin, button("Begin", a.Begin(), "success")),
        (tools.can_move_on, button("Next", a.Next(moment=tools.moment), "primary")),
        (tools.can_ambush, button("Ambush", a.Ambush(), "danger")),
        (bool(tools.hidden), button("Reveal", a.Reveal())),
        (True, button("Add enemy", q.AddEnemyForm())),
        (tools.can_yield and view.phase != "lobby", button("Surrender or flee", a.Yield())),
    ]
    return [it for works, it in offered if works]
