"""Forgetting a person: their characters, their place as GM, and what is on record of them."""

from typing import Any

import msgspec

from bot.combat import characters
from bot.combat.events import CupAbandoned, Entry, Forgotten
from bot.combat.scene import Scene


def forget(scene: Scene, user: int) -> None:
    table = scene.table
    theirs = [pc for pc in table.characters if pc.owner == user]
    if theirs or user in table.gms or user in table.people:
        scene.emit(Forgotten(len(theirs), was_gm=user in table.gms))
    for pc in theirs:
        if pc.cup:
            scene.emit(CupAbandoned(None, pc.cup.fingerprint))
        characters.take_away(scene, pc)
    table.people.pop(user, None)
    table.gms = [gm for gm in table.gms if gm != user]
    table.silent = [other for other in table.silent if other != user]


def mentions(entry: Entry, user: int) -> bool:
    """Events name a person only in fields called `user`, at whatever depth."""

    def holds(value: Any) -> bool:
        if isinstance(value, dict):
            return value.get("user") == user or any(map(holds, value.values()))
        return isinstance(value, list | tuple) and any(map(holds, value))

    return holds(msgspec.to_builtins(entry))
