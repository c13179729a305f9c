"""A table's options in plain words, and the menus by which a GM changes them."""

from collections.abc import Sequence

from bot.combat import options
from bot.combat.views.table_view import View
from bot.queries import ChangeOption
from bot.refusal import Choice
from bot.render import guide
from bot.render.card import MENU, Card, menu
from bot.render.text import person
from bot.rulesets import RULESETS

# Each fits one line of a phone. A game's own options are worded from its `option_help`.
_SHARED = {
    ("turn_order", "seats"): "Characters act **in seat order**",
    ("turn_order", "free"): "Characters act **in any order**",
    ("free_dodges", "one"): "**One dodge** a round is free",
    ("free_dodges", "unlimited"): "**Every dodge** is free",
    ("less_deadly", "off"): "The roll to live **adds no Level**",
    ("less_deadly", "on"): "The roll to live **adds Level**",
    ("vitals", "public"): "Vitals are told **to everyone**",
    ("vitals", "gm"): "Vitals are told **to the GM first**",
    ("enemy_turn", "gm"): "Enemies are **played by the GM**",
    ("enemy_turn", "auto"): "Enemies **act by themselves**",
}
_TIMERS = ("off", "2 minutes", "10 minutes", "1 hour", "12 hours", "1 day", "3 days", "7 days")


def table_options(view: View) -> Card:
    """The options as anyone but a GM sees them."""
    gms = ", ".join(person(gm, view.people) for gm in view.gms) or "nobody yet"
    closing = [f"GM: {gms}", "The GM sets these, and `/rules` explains them."]
    return Card("\n".join([*_lines(view), *closing]))


def panel(view: View, games: Sequence[str]) -> Card:
    """The options with a GM's menus. `games` are the rulesets that the table could take now."""
    rules = [
        _choice(view, name, value)
        for name, values in options.choices(view.ruleset).items()
        for value in values
        if value != view.options[name]
    ]
    timers = [_choice(view, "timer", span) for span in _TIMERS if span != view.options["timer"]]
    others = [
        Choice(f"ruleset={game}", RULESETS[game].title, "Seated characters go to the bench.")
        for game in games
        if game != view.ruleset
    ]
    menus = [("Change a rule", rules[n : n + MENU]) for n in range(0, len(rules), MENU)]
    menus += [("Change the timer", timers), ("Change the game", others)]
    rows = [
        menu(label, ChangeOption(menu=n), "setting", choices)
        for n, (label, choices) in enumerate(menus)
        if choices
    ]
    return Card("\n".join(_lines(view)), rows=rows)


def _lines(view: View) -> list[str]:
    heading = f"⚙️ **This table plays {RULESETS[view.ruleset].title}**"
    return [heading, *(_said(view, name, value) for name, value in view.options.items())]


def _said(view: View, name: str, value: str) -> str:
    about = RULESETS[view.ruleset].option_help.get(name, name.replace("_", " "))
    return _SHARED.get((name, value), f"{_capital(about)}: **{value}**")


def _choice(view: View, name: str, value: str) -> Choice:
    label = _said(view, name, value).replace("**", "")
    return Choice(f"{name}={value}", label, _meaning(view, name, value))


def _meaning(view: View, name: str, value: str) -> str:
    """What `/rules` says of a value of one of the game's own options."""
    if name not in RULESETS[view.ruleset].options:
        return ""
    meanings = (topic.when.get(name, {}).get(value) for topic in guide.topics(view.ruleset))
    return _capital(next(filter(None, meanings), ""))


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
