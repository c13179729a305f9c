"""The mentions and server emoji in what people type become words as a request comes in."""

import re
from typing import Any

from msgspec.structs import replace

from bot import names, queries
from bot.combat import actions
from bot.handlers.context import RequestContext
from bot.request import Request

# A card shows these with their server emoji. Any other text may end up on a button, which can't.
_SPOKEN = ("say", "text", "words")
_WRITTEN = ("dice", "skill", "item", "effect", "stats", "add", "outcomes")
# In other requests `name` looks up what is stored, which an earlier release kept as it was typed.
_NAMING = (
    actions.SheetEdit,
    actions.CreateCharacter,
    actions.AddCondition,
    actions.ChangeItem,
    actions.AnswerWound,
    actions.SealName,
    queries.CupRule,
    queries.SaveEnemy,
    queries.Building,
)


async def in_words(ctx: RequestContext, request: Request) -> Request:
    """Return the request with names for mentions, except in the fields that name a combatant."""
    new_enemy = isinstance(request, actions.AddEnemy) and request.stats
    naming = ("name",) if new_enemy or isinstance(request, _NAMING) else ()
    fields = (*_SPOKEN, *_WRITTEN, *naming)
    typed = {field: text for field in fields if "<" in (text := getattr(request, field, ""))}
    if not typed:
        return request
    people = (await ctx.look()).table.people
    resolved: Any = dict(ctx.interaction.data or {}).get("resolved", {})

    def name(mention: re.Match[str]) -> str:
        id_ = mention["id"]
        if mention["sign"] == "#":
            # Never from the bot's cache, which holds channels that the writer may not see.
            found = resolved.get("channels", {}).get(id_, {}).get("name")
        elif mention["sign"] == "@&":
            found = resolved.get("roles", {}).get(id_, {}).get("name")
        else:
            # The table's name for them comes first, since that is the one that /forget erases.
            found = people.get(int(id_)) or _display_name(resolved, id_)
        found = names.one_line(found or "").removeprefix("@")
        return mention["sign"][0] + found if found else names.unnamed(mention)

    for field, text in typed.items():
        plain = text if field in _SPOKEN else names.without_emoji(text)
        # /forget finds a name only in a line or a roll's label, so it goes nowhere else.
        typed[field] = names.MENTION.sub(
            name if field in (*_SPOKEN, "dice") else names.unnamed, plain
        )
    return replace(request, **typed)


async def person(ctx: RequestContext, user: int) -> str:
    """Return the name of someone who was mentioned, or nothing if it is not known."""
    resolved: Any = dict(ctx.interaction.data or {}).get("resolved", {})
    known = (await ctx.look()).table.people.get(user)
    return names.one_line(known or _display_name(resolved, str(user)))


def _display_name(resolved: dict[str, Any], id_: str) -> str:
    member, user = (resolved.get(kind, {}).get(id_, {}) for kind in ("members", "users"))
    return str(member.get("nick") or user.get("global_name") or user.get("username") or "")
