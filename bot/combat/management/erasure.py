"""Forgetting a person: their characters, their place as GM, and what is on record of them."""

from typing import Any

import msgspec

from bot.combat.context import ActionContext
from bot.combat.events import CupAbandoned, Forgotten, Record
from bot.combat.management import characters


def forget(ctx: ActionContext, user: int) -> None:
    table = ctx.table
    theirs = [pc for pc in table.characters if pc.owner == user]
    if theirs or user in table.gms or user in table.people:
        ctx.emit(Forgotten(len(theirs), was_gm=user in table.gms))
    for pc in theirs:
        if pc.cup:
            ctx.emit(CupAbandoned(None, pc.cup.fingerprint))
        characters.take_away(ctx, pc)
    table.people.pop(user, None)
    table.gms = [gm for gm in table.gms if gm != user]
    table.silent = [other for other in table.silent if other != user]


def mentions(record: Record, user: int) -> bool:
    """Events name a person only in fields called `user`, at whatever depth."""

    def holds(value: Any) -> bool:
        if isinstance(value, dict):
            return value.get("user") == user or any(map(holds, value.values()))
        return isinstance(value, list | tuple) and any(map(holds, value))

    return holds(msgspec.to_builtins(record))
