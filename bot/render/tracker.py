"""The tracker shows everyone the state of the table, and the screen shows the GM more."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.combat import actions
from bot.combat.events import AnyEvent, Nudged, Record
from bot.combat.views import prompt_views
from bot.combat.views.table_view import View
from bot.queries import Paged, ShowBareCup, TrackerPage
from bot.refusal import Choice
from bot.render import combatants, prompts, story, text
from bot.render.card import ROOM, Card, Tone, button, menu, paged
from bot.render.text import escape, joined, person
from bot.rulesets import RULESETS


def pinned(view: View) -> Card:
    """Return the pinned tracker, with a button for whatever doesn't fit on it."""
    # It isn't edited again once the fight is over.
    heading = _heading(view) if view.phase else "📋 **How things stood as the fight ended**"
    pages = text.pages(_lines(view), ROOM - text.length(heading) - 30)
    buttons = [button("Join", actions.Join())] if view.phase is not None else []
    if len(pages) > 1:
        buttons.append(button("Show the rest", TrackerPage(page=1)))
    return Card("\n".join(pages[0]).strip(), rows=[buttons] if buttons else (), headline=heading)


def page(view: View, request: Paged, latest: Sequence[Record] = ()) -> Card:
    told = story.write(story.tell(_as_of_now(it.event, view), view.people) for it in latest)
    recent = ["", "**Last step**", text.fit(told.split("\n"), 1_500)] if told else []
    card = paged(_heading(view), _lines(view) + recent, request)
    down = [it for it in view.prompts if isinstance(it, prompt_views.BareCupView)]
    if not down or (len(down) == 1 and view.bare_cups):
        return card
    choices = [Choice(it.id, it.fallen.name) for it in down]
    picker = menu("Show the buttons for…", ShowBareCup(), "prompt", choices)
    return replace(card, rows=[*card.rows, picker])


def _as_of_now(event: AnyEvent, view: View) -> AnyEvent:
    """Give a nudge its present deadline, which moves if its card is late."""
    if isinstance(event, Nudged):
        return replace(event, deadline=view.deadlines.get(event.user))
    return event


def _heading(view: View) -> str:
    title = RULESETS[view.ruleset].title
    if _has_only_bare_cups(view):
        return "📋 **Who is down**"
    if view.phase is None:
        return f"📋 **No fight is running** · {title}"
    if view.phase == "lobby":
        return f"📋 **A fight is brewing** · {title}"
    acting = [escape(pc.name) for pc in view.party if pc.has_turn]
    if any(isinstance(prompt, prompt_views.OneSideDownView) for prompt in view.prompts):
        whose = "one side is down"
    elif view.phase == "gm":
        whose = "the GM's turn"
    else:
        whose = f"{acting[0]}'s turn" if len(acting) == 1 else "the players' turn"
    return f"📋 **Round {view.round} · {whose}** · {title}"


def _has_only_bare_cups(view: View) -> bool:
    """Return whether the table plays another game, so that seats and rulesets mean nothing."""
    any_down = any(isinstance(it, prompt_views.BareCupView) for it in view.prompts)
    return any_down and not (view.phase or view.party or view.bench)


def _lines(view: View) -> list[str]:
    lines = [text.fit(waits, 700)] if (waits := _waits(view)) else []
    fighting = view.phase in ("gm", "players")
    if not _has_only_bare_cups(view):
        party = [combatants.character(pc, fighting=fighting) for pc in view.party]
        lines += ["", "__Party__", *(party or ["Nobody is seated. `/join` takes a seat."])]
    lines += [
        joined(combatants.character(pc, fighting=False), "benched") for pc in view.bench if pc.die
    ]
    if view.phase and view.allies:
        lines += ["", "__Allies__", *combatants.enemy_lines(view.allies)]
    if view.bare_cups:
        lines += ["", "__Under the cup__", *(escape(it.fallen.name) for it in view.bare_cups)]
    for title, obstacles in (("Enemies", False), ("Obstacles", True)):
        if view.phase and (foes := [it for it in view.enemies if it.obstacle == obstacles]):
            lines += ["", f"__{title}__", *combatants.enemy_lines(foes)]
    return lines


def _waits(view: View) -> list[str]:
    waits = []
    for prompt in view.prompts:
        if prompt.awaited:
            user, deadline = prompt.awaited[0], view.deadlines.get(prompt.awaited[0])
            pc = view[prompt.who] if prompt.who else None
            player = person(user, view.people)
            who = f"{player} ({escape(pc.name)})" if pc else player
            due = text.moment(deadline) if deadline and pc and not pc.die else ""
            waits.append(joined(f"⏳ Waiting for {who} {prompts.waiting_for(prompt)}", due))
    return waits


def screen(view: View, secrets: Sequence[Record], request: Paged) -> Card:
    """Return the GM's screen, with every exact number. The sealed die is in no view."""
    lines = (
        [] if view.difficulty is None else [f"Instinct Difficulty this scene: {view.difficulty}"]
    )
    sections = {
        "Enemies": view.enemies if view.phase else [],
        "Allies": view.allies if view.phase else [],
        "Party": view.party,
        "Bench": view.bench,
    }
    for title, members in sections.items():
        lines += ["", f"__{title}__"] if members else []
        for combatant in members:
            assert combatant.vitals
            sheet = combatant.vitals.sheet
            line = (
                combatants.character(combatant, fighting=False)
                if combatant.owner
                else combatants.enemy(combatant)
            )
            lines.append(f"{line}\n↳ {escape(RULESETS[sheet.ruleset].write(sheet))}")
    if secrets:
        lines += [
            "",
            "__Latest secrets__",
            *(story.tell(record.event, view.people).text for record in secrets),
        ]
    card = paged("🔒 **The GM's screen** · only you see this", lines, request, Tone.CUP)
    if view.phase and any(foe.hidden and foe.status == "standing" for foe in view.npcs):
        buttons = [button("Ambush", actions.Ambush(), "danger"), button("Reveal", actions.Reveal())]
        return replace(card, rows=[buttons, *card.rows])
    return card
