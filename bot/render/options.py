"""These cards show a table's options, with the menus by which a GM changes them."""

from collections.abc import Sequence

from bot.combat import options
from bot.combat.views.table_view import View
from bot.queries import ChangeOption
from bot.refusal import Choice
from bot.render import guide
from bot.render.card import MENU, Card, menu
from bot.render.option_words import capital, setting
from bot.render.text import person
from bot.rulesets import RULESETS

_TIMERS = ("off", "2 minutes", "10 minutes", "1 hour", "12 hours", "1 day", "3 days", "7 days")


def table_options(view: View) -> Card:
    """Return the options as anyone but a GM sees them."""
    gms = ", ".join(person(gm, view.people) for gm in view.gms) or "nobody yet"
    closing = [f"GM: {gms}", "The GM sets these, and `/rules` explains them."]
    return Card("\n".join([*_lines(view), *closing]))


def panel(view: View, games: Sequence[str]) -> Card:
    """Return the options with a GM's menus. `games` are those that the table could take now."""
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
