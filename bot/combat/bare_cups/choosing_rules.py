"""This finds the death rule that someone typed, named or left to the channel's default."""

from collections.abc import Sequence

from bot import names
from bot.combat.context import ActionContext
from bot.refusal import Unclear
from bot.rulesets.death import BUILT_IN, DeathRule, NamedRule, typed
from bot.rulesets.death.outcomes import OutcomeTable


def choose(ctx: ActionContext, text: str) -> DeathRule:
    """Return the rule that `text` means, or with none the table's last. The table remembers it."""
    table, known = ctx.table, [*BUILT_IN, *ctx.world.death_rules]
    if text.strip():
        is_table = typed.looks_like_a_table(text) and not names.matches(text, known)
        table.death_rule = typed.read(text) if is_table else named(text, known, "rule").name
    if isinstance(last := table.death_rule or BUILT_IN[0].name, OutcomeTable):
        return last
    for it in known:
        if names.spelling(it.name) == names.spelling(last):
            return it.rule
    question = f"The rule {names.quoted(last)} is no longer saved. Which do you want?"
    raise Unclear(question, "rule", map(names.by_name, known))


def named(text: str, known: Sequence[NamedRule], field: str) -> NamedRule:
    """Return the rule of that name. For any other name, a picker of them all fills `field`."""
    found = names.matches(text, known)
    if len(found) == 1:
        return found[0]
    question = (
        f"No one rule is called {names.quoted(text)}. Pick one, or give outcomes of your own, "
        f"like this: {typed.EXAMPLE}"
    )
    raise Unclear(question, field, map(names.by_name, found or known))
