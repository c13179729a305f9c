"""A card key says which card a prompt is asked on, and its answer told on.

Keys are stored with events. Those that `in_play` accepts stand for a part of the play card.
"""

from bot.combat.prompts import (
    GmTurn,
    Lobby,
    MishapCaught,
    OneSideDown,
    Prompt,
    Question,
    StillDown,
    Turn,
    UnderBareCup,
    UnderTheCup,
)
from bot.combat.table import Table
from bot.request import tag

_PARTY = "party"


def of(prompt: Prompt, table: Table) -> str:
    if isinstance(prompt, Turn | GmTurn):
        return turn(table, prompt.who)
    if isinstance(prompt, Question):
        return questions(prompt.who)
    if isinstance(prompt, UnderBareCup):
        # Each press gets a new card, since another bot's messages will have buried the last.
        cup = prompt.cup
        return about(UnderBareCup, f"{cup.id}{len(cup.marks) + cup.checked}")
    return about(type(prompt), prompt.cup.id if isinstance(prompt, StillDown) else prompt.who)


def about(kind: type[Prompt], combatant_id: str = "") -> str:
    return f"{tag(kind)}:{combatant_id}"


def turn(table: Table, combatant_id: str = "") -> str:
    return f"Turn:{table.fight.round if table.fight else 0}:{combatant_id}"


def questions(combatant_id: str) -> str:
    """Return the key of the one card for a character's questions and their answers."""
    return f"Question:{combatant_id}"


def of_play(table: Table, *, in_any_order: bool) -> str:
    """Return the key of the play card: the one card for all that the table waits for."""
    fight = table.fight
    if fight is None:
        return questions("")
    if pause := table.prompt(Lobby) or table.prompt(OneSideDown):
        return of(pause, table)
    if fight.phase == "gm":
        return turn(table)
    return turn(table, _PARTY if in_any_order else "".join(fight.turn[:1]))


def in_play(key: str, play: str, latest: str) -> str:
    """Return the card on which an event with this key is told.

    `play` is the play card's key once the event's step is over, and `latest` its key just before
    the event.
    """
    kind, _, rest = key.partition(":")
    if kind in ("Question", tag(MishapCaught)):
        return latest
    round_, _, who = rest.partition(":")
    shared = f"{kind}:{round_}:{_PARTY}"
    return shared if kind == "Turn" and who and shared in (play, latest) else key


def is_play(key: str) -> bool:
    """Return whether a key is that of a play card, at one time or another."""
    return key.partition(":")[0] in ("Turn", "Question", tag(Lobby), tag(OneSideDown))


def cup_after(key: str) -> str | None:
    """Return the key of a character's cup, if `key` is that of their turn."""
    kind, _, rest = key.partition(":")
    return about(UnderTheCup, rest.partition(":")[2]) if kind == "Turn" else None


def round_of_enemies(key: str) -> int | None:
    """Return the round, if this is the key of the enemies' turn."""
    kind, _, rest = key.partition(":")
    return int(rest[:-1]) if kind == "Turn" and rest.endswith(":") else None
