"""These are the plain words for the values of a table's options."""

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


def setting(name: str, value: str, ruleset: str = "") -> str:
    """Return what an option's value means, in Markdown.

    With no `ruleset`, a game's own option is worded by the first game that describes it.
    """
    if name == "ruleset":
        return f"This table plays **{RULESETS[value].title}**"
    games = [RULESETS[ruleset]] if ruleset else RULESETS.values()
    described = (game.option_help[name] for game in games if name in game.option_help)
    about = next(described, name.replace("_", " "))
    return _SHARED.get((name, value), f"{capital(about)}: **{value}**")


def capital(words: str) -> str:
    """Return the words with a capital first letter, and the rest as they are."""
    return words[:1].upper() + words[1:]
