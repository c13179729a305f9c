"""These cards show a table's options, with the menus by which a GM changes them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.combat import options
from bot.combat.actions import FollowAgain
from bot.combat.views.table_view import View
from bot.queries import ChangeOption, LeadForum, SetServer
from bot.refusal import Choice
from bot.render import guide, panels
from bot.render.card import MENU, Card, Row, Tone, button, menu, rows_of, small
from bot.render.option_words import capital, setting
from bot.render.text import person
from bot.rulesets import RULESETS

_TIMERS = ("off", "2 minutes", "10 minutes", "1 hour", "12 hours", "1 day", "3 days", "7 days")


def table_options(view: View) -> Card:
    """Return the options as anyone but a GM sees them."""
    gms = ", ".join(person(gm, view.people) for gm in view.gms) or "nobody yet"
    closing = [f"GM: {gms}", "The GM sets these, and `/rules` explains them."]
    return Card("\n".join([*_lines(view), *closing]))


class ThreadTools(NamedTuple):
    """This says what a GM can do about a table's channel or threads, and what it follows."""

    can_bring: bool = False
    can_follow_again: bool = False
    can_lead: bool = False
    can_end_lead: bool = False
    # The names of the settings that are its own, if it follows in the others.
    own: Sequence[str] | None = None


def panel(view: View, games: Sequence[str], tools: ThreadTools) -> Card:
    """Return the options with a GM's menus. `games` are those that the table could take now."""
    offered = [
        (tools.can_follow_again, button("Follow the channel again", FollowAgain())),
        (tools.can_lead, button("Make new posts follow this one", LeadForum())),
        (tools.can_end_lead, button("Stop posts following", LeadForum(lead=False))),
    ]
    buttons = panels.party_buttons(view, can_bring=tools.can_bring)
    buttons += [it for works, it in offered if works]
    lines = _lines(view)
    if tools.own:
        lines.append(small(f"This thread follows its channel, except in: {', '.join(tools.own)}."))
    elif tools.own is not None:
        lines.append(small("This thread follows its channel, except in what you change here."))
    rows = _menus(view, games, ChangeOption(), "Seated characters go to the bench.")
    return Card("\n".join(lines), rows=[*rows, *rows_of(buttons)])


def server_panel(new_table: View, role: int | None) -> Card:
    if role:
        gms = f"Becoming a GM takes the role <@&{role}>. Those who are GMs already stay so."
    else:
        gms = "**Anyone** can become a GM. `/gm server role:` asks a role of them."
    heading = f"⚙️ **New tables in this server play {RULESETS[new_table.ruleset].title}**"
    rows = _menus(new_table, [*RULESETS], SetServer(), "")
    if role:
        rows.append(_no_role())
    return Card("\n".join([heading, *_lines(new_table)[1:], "", gms]), rows=rows)


def damaged_server() -> Card:
    said = (
        "⚙️ **This server's settings are damaged**\n"
        "Nobody can become a GM until you give `/gm server` a `role`, or let anyone be one. "
        "After that, set the defaults for new tables and each forum's post again."
    )
    return Card(said, Tone.HARM, [_no_role()])


def _no_role() -> Row:
    return [button("Let anyone be a GM", SetServer(role=0))]


def _menus(
    view: View, games: Sequence[str], request: ChangeOption | SetServer, warning: str
) -> list[Row]:
    rules = [
        _choice(view, name, value)
        for name, values in options.choices(view.ruleset).items()
        for value in values
        if value != view.options[name]
    ]
    timers = [_choice(view, "timer", span) for span in _TIMERS if span != view.options["timer"]]
    others = [
        Choice(f"ruleset={game}", RULESETS[game].title, warning)
        for game in games
        if game != view.ruleset
    ]
    menus = [("Change a rule", rules[n : n + MENU]) for n in range(0, len(rules), MENU)]
    menus += [("Change the timer", timers), ("Change the game", others)]
    return [
        menu(label, replace(request, menu=n), "setting", choices)
        for n, (label, choices) in enumerate(menus)
        if choices
    ]


def _lines(view: View) -> list[str]:
    heading = f"⚙️ **This table plays {RULESETS[view.ruleset].title}**"
    return [heading, *(setting(*option, view.ruleset) for option in view.options.items())]


def _choice(view: View, name: str, value: str) -> Choice:
    label = setting(name, value, view.ruleset).replace("**", "")
    return Choice(f"{name}={value}", label, _meaning(view, name, value))


def _meaning(view: View, name: str, value: str) -> str:
    """Return what `/rules` says of a value of one of the game's own options."""
    if name not in RULESETS[view.ruleset].options:
        return ""
    meanings = (topic.when.get(name, {}).get(value) for topic in guide.topics(view.ruleset))
    return capital(next(filter(None, meanings), ""))
