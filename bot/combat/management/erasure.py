"""Erasure removes a person's characters, their place as GM, and their name from the records.

A new event needs nothing here. A person is found in fields called `user`, a character in a `Who`,
and what they wrote in fields annotated `OwnWords`, at whatever depth.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any, TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import astuple, replace

from bot.combat.bare_cups import lifting
from bot.combat.context import ActionContext
from bot.combat.events import (
    ConditionGained,
    CupAbandoned,
    Forgotten,
    Noted,
    Record,
    Rolled,
    StandInSet,
)
from bot.combat.management import characters
from bot.combat.table import Table
from bot.combat.types import OwnWords, Who
from bot.rulesets.sheet import Sheet

T = TypeVar("T")

# No Discord user has this id. It is not None, which would make an enemy of them.
SOMEONE = Who("Someone", -1)

# Text that the bot made and reads back, whatever name it may seem to hold: ids, keys and proofs.
_KEYWORD = re.compile(r"[a-z0-9_]*|\w+:[a-z0-9:]*")
_TEXT = (str, str | None, tuple[str, ...])
# These notes tell an old name, and the lines of a sheet.
_BLANK_DETAILS = {"renamed": SOMEONE.name, "edited": ""}


def forget(
    ctx: ActionContext, user: int, names: Iterable[str] = (), spared: Iterable[str] = ()
) -> None:
    """Take a person off the table.

    `names` are theirs and their characters'. `spared` are other people's.
    """
    table = ctx.table
    theirs = [pc for pc in table.characters if pc.owner == user]
    blanker = Blanker(user, names, display_name(table, user), spared)
    if theirs or user in table.gms or user in table.people:
        ctx.emit(Forgotten(len(theirs), was_gm=user in table.gms))
    for pc in theirs:
        if pc.cup:
            ctx.emit(CupAbandoned(None, pc.cup.fingerprint))
        characters.take_away(ctx, pc)
    for pc in table.characters:
        if pc.stand_in == user:
            pc.stand_in = None
            ctx.emit(StandInSet(pc.who, pc.id, None))
    lifting.forget(ctx, user)
    table.people.pop(user, None)
    table.clocks.pop(user, None)
    table.gms = [gm for gm in table.gms if gm != user]
    table.silent = [other for other in table.silent if other != user]
    table.answered = [other for other in table.answered if other != user]
    blanked = blanker.blank(table)
    for field in Table.__struct_fields__:
        setattr(table, field, getattr(blanked, field))


def mentions(record: Record, user: int) -> bool:
    return any(getattr(struct, "user", None) == user for struct in _structs(record))


def names_by_owner(user: int, table: Table, records: Iterable[Record]) -> tuple[set[str], set[str]]:
    """Return the names that only a person and their characters had, and others' public names."""
    found = {table.people.get(user, ""), *(pc.name for pc in table.characters if pc.owner == user)}
    # A GM may have spoken in any of these names. One that is secret must spare no mention.
    others = {"", "the GM", "a player", *(c.name for c in table.in_sight if c.owner != user)}
    for holder in (table, *records):
        secret = isinstance(holder, Record) and holder.secret
        for struct in _structs(holder):
            if isinstance(struct, Who) and struct.user == user:
                found.add(struct.name)
            elif isinstance(struct, Who) and not secret:
                others.add(struct.name)
            elif isinstance(struct, Noted) and struct.note == "renamed" and struct.who.user == user:
                found.add(struct.detail)
    return found - others, others - {""}


class Blanker:
    """A blanker makes copies in which one person is `SOMEONE`, and all else is unchanged."""

    def __init__(
        self, user: int, names: Iterable[str], display_name: str = "", spared: Iterable[str] = ()
    ) -> None:
        # Others' words lose only mentions and characters' names: a player may be called Will.
        self._user, names, spared = user, set(names), set(spared)
        self._without_names = _blanking(names, spared, re.IGNORECASE)
        mention = {f"@{display_name.removeprefix('@')}"} if display_name else set()
        self._without_characters = _blanking(names - {display_name} | mention, spared)

    def record(self, record: Record) -> Record:
        """Return a blanked record.

        In one about them, the name goes from all text, a weapon's too.
        """
        return self.blank(record, all_text=mentions(record, self._user))

    def blank(self, value: T, *, all_text: bool = False) -> T:
        blanked: Any = value
        if isinstance(value, Who):
            blanked = SOMEONE if value.user == self._user else value
        elif isinstance(value, Struct) and not isinstance(value, Sheet):
            blanked = replace(value, **dict(self._fields(value, all_text)))
        elif type(value) in (list, tuple):
            blanked = type(blanked)(self.blank(item, all_text=all_text) for item in blanked)
        return blanked  # type: ignore[no-any-return]

    def _fields(self, struct: Struct, all_text: bool) -> Iterator[tuple[str, object]]:
        theirs = _author(struct) == self._user
        for name, hint in _hints(type(struct)).items():
            value = getattr(struct, name)
            if name in ("user", "owner"):
                yield name, SOMEONE.user if value == self._user else value
            elif hint == OwnWords:
                yield name, "" if theirs else self._without_characters(value)
            elif isinstance(struct, Rolled) and name == "working":
                dice, _, label = value.partition(" · ")
                label = "" if theirs else self._without_characters(label)
                yield name, " · ".join(filter(None, [dice, label]))
            elif theirs and isinstance(struct, ConditionGained) and name == "condition":
                # Taken in place of HP, it is a wound, which its player may have named.
                kept = self.blank(value, all_text=all_text)
                yield name, replace(kept, name="Wound") if struct.in_place_of else kept
            elif theirs and name == "portrait":
                yield name, ""
            elif theirs and name == "detail" and isinstance(struct, Noted):
                yield name, _BLANK_DETAILS.get(struct.note, self._prose(value))
            elif all_text and hint in _TEXT and isinstance(value, str):
                yield name, self._prose(value)
            elif all_text and hint in _TEXT and value:
                yield name, tuple(map(self._prose, value))
            else:
                yield name, self.blank(value, all_text=all_text)

    def _prose(self, text: str) -> str:
        return text if _KEYWORD.fullmatch(text) else self._without_names(text)


def _blanking(names: set[str], spared: set[str], flags: int = 0) -> Callable[[str], str]:
    """Return a function that blanks `names`, except within a longer name that is `spared`.

    For example, it blanks Red but not Red Sonja.
    """
    theirs = _any_of(names, flags)
    either = _any_of(names | set(filter(theirs.search, spared)), flags)
    return partial(either.sub, lambda it: SOMEONE.name if theirs.fullmatch(it[0]) else it[0])


def _any_of(names: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    # A name that is a number can't be told from the numbers of a roll.
    spelt = [re.escape(name) for name in sorted(names, key=len, reverse=True) if not name.isdigit()]
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w)", flags)


def display_name(table: Table, user: int) -> str:
    """Return a person's own name, or "" if a character of theirs has that name too."""
    name = table.people.get(user, "")
    return "" if any(pc.owner == user and pc.name == name for pc in table.characters) else name


def _author(struct: Struct) -> int | None:
    who: Who | None = getattr(struct, "who", None)
    user: int | None = getattr(struct, "user", None) or getattr(struct, "owner", None)
    return user or (who.user if isinstance(who, Who) else None)


@cache
def _hints(kind: type[Struct]) -> dict[str, object]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in kind.__struct_fields__}


def _structs(value: object) -> Iterator[Struct]:
    """Yield every struct in a value, at whatever depth, except sheets, which name no person."""
    if isinstance(value, Struct) and not isinstance(value, Sheet):
        yield value
        value = astuple(value)
    if isinstance(value, list | tuple):
        for item in value:
            yield from _structs(item)
