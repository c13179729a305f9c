"""A server's saved death rules are shared by all of its tables."""

import msgspec

from bot import limits, names
from bot.combat.types import Caller
from bot.refusal import Refusal
from bot.rulesets.death import NamedRule
from bot.rulesets.death.outcomes import OutcomeTable
from bot.store.store import Store


async def saved(store: Store, guild: int) -> list[NamedRule]:
    return [
        NamedRule(name, msgspec.json.decode(rule, type=OutcomeTable), author)
        for name, rule, author in await store.death_rules.of_server(guild)
    ]


def may_change(rule: NamedRule, caller: Caller) -> bool:
    """Return whether a GM may replace or delete a rule. Anyone can be GM of an empty channel."""
    return rule.author is not None and (rule.author == caller.user or caller.manager)


async def save(store: Store, guild: int, new: NamedRule, *, without_bot: bool = False) -> None:
    """Keep a rule in place of any of its name, or refuse if the server has no room."""
    key, rules = names.spelling(new.name), await saved(store, guild)
    if sum(names.spelling(it.name) != key for it in rules) >= limits.SAVED_RULES:
        raise Refusal(
            f"A server can save {limits.SAVED_RULES} rules. To delete one, give /cup rule its name."
        )
    assert new.author
    rule = msgspec.json.encode(new.rule)
    await store.death_rules.save(guild, key, new.name, rule, new.author, without_bot=without_bot)


async def delete(store: Store, guild: int, rule: NamedRule) -> None:
    await store.death_rules.delete(guild, names.spelling(rule.name))
