"""A table is stored as a small state and, apart from it, the parts that seldom change.

Each sheet is a part, and so is each run of benched characters. The state holds a part's key in its
place. A key is a digest, so a step writes the state and only those parts that are new.
"""

import hashlib
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from bot.combat.combatant import Combatant
from bot.combat.prompts import CalledCheck, Counter, DodgeChoice
from bot.combat.table import Fight, Table
from bot.rulesets import RULESETS, AnySheet

# The table's fields that are each a part: they may be large, and a press leaves them alone.
_FIELDS_APART = ("people", "graves")

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_decode_sheet = msgspec.json.Decoder(AnySheet).decode


class StoredPart:
    """A stored part is JSON that never changes, so all the states that use it decode it once."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.sheet: AnySheet | None = None


class Packed:
    """A packed table is one revision, as a state and its parts. It never changes."""

    def __init__(self, state: bytes, parts: Mapping[str, StoredPart]) -> None:
        self.state = state
        self.parts = parts
        self.size = len(state) + sum([len(part.data) for part in parts.values()])

    @classmethod
    def read(cls, state: bytes, parts: Mapping[str, bytes], known: "Packed") -> "Packed":
        return cls(
            state, {key: known.parts.get(key) or StoredPart(it) for key, it in parts.items()}
        )

    def unpack(self) -> Table:
        """Return a copy that the caller may change. Sheets are frozen, so all copies share them.

        A part may stand in place of its key, as it does in the first release's states.
        """
        return msgspec.convert(self._assembled(), Table, str_keys=True)

    def check(self) -> None:
        """Raise `ValueError` unless this is a whole table, of which `unpack` loses nothing."""
        if any(_key(part.data) != key for key, part in self.parts.items()):
            raise ValueError("a part does not match its digest")
        try:
            stored = self._assembled()
            table = msgspec.convert(stored, Table, str_keys=True)
            _require_known_fields(stored, table)
            _require_known_names(table)
        except (msgspec.DecodeError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{type(error).__name__}: {error}") from None

    def _assembled(self) -> Any:
        table = _decode(self.state)
        for name in _FIELDS_APART:
            if isinstance(key := table.get(name), str):
                table[name] = _decode(self.parts[key].data)
        table["characters"] = [
            pc
            for it in table.get("characters", ())
            for pc in (_decode(self.parts[it].data) if isinstance(it, str) else [it])
        ]
        fights = [table.get("fight", {}), table.get("last_fight", {})]
        for group in (table["characters"], *(fight.get("enemies", ()) for fight in fights)):
            for combatant in group:
                if isinstance(key := combatant["sheet"], str):
                    part = self.parts[key]
                    combatant["sheet"] = part.sheet = part.sheet or _decode_sheet(part.data)
        return table

    def repack(self, table: Table) -> "Packed":
        """Return `table` packed, without encoding again the sheets that it was unpacked with."""
        return _Packer(self).pack(table)


def _require_known_fields(stored: object, read: Any) -> None:
    """Raise `KeyError` for a field that decoding skipped, which the next commit would drop."""
    if isinstance(stored, dict) and isinstance(read, msgspec.Struct):
        fields = dict(zip(read.__struct_encode_fields__, astuple(read), strict=True))
        for name in stored.keys() - {read.__struct_config__.tag_field}:
            _require_known_fields(stored[name], fields[name])
    elif isinstance(stored, dict) and isinstance(read, dict):
        _require_known_fields([*stored.values()], [*read.values()])
    elif isinstance(stored, list):
        for pair in zip(stored, read, strict=False):
            _require_known_fields(*pair)


def _require_known_names(table: Table) -> None:
    """Raise `KeyError` unless the table's game exists, and so does everyone whom a prompt names."""
    if table.ruleset not in RULESETS:
        raise KeyError(table.ruleset)
    ids = {combatant.id for combatant in (*table.characters, *table.npcs)}
    named = {prompt.who for prompt in table.prompts}
    for prompt in table.prompts:
        if isinstance(prompt, DodgeChoice):
            named |= {attack.attacker for attack in prompt.attacks}
        elif isinstance(prompt, Counter):
            named.add(prompt.enemy)
        elif isinstance(prompt, CalledCheck):
            named.add(prompt.against)
    if missing := named - ids - {""}:
        raise KeyError(min(missing))


def _key(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=10).hexdigest()


class _Packer:
    def __init__(self, before: Packed) -> None:
        self._before = before.parts
        self._sheet_keys = {id(part.sheet): key for key, part in before.parts.items()}
        self._parts: dict[str, StoredPart] = {}

    def pack(self, table: Table) -> Packed:
        characters: list[object] = []
        for plays, run in groupby(table.characters, table.plays):
            combatants = self._combatants(run)
            characters += combatants if plays else [self._apart(combatants)]
        fields = {n: self._apart(value) for n in _FIELDS_APART if (value := getattr(table, n))}
        fights = {"fight": self._fight(table.fight), "last_fight": self._fight(table.last_fight)}
        state = _encode(replace(table, characters=characters, **fields, **fights))
        return Packed(state, self._parts)

    def _fight(self, fight: Fight | None) -> Fight | None:
        return fight and replace(fight, npcs=self._combatants(fight.npcs))

    def _combatants(self, combatants: Iterable[Combatant]) -> list[Combatant]:
        return [replace(c, sheet=self._sheet(c.sheet)) for c in combatants]

    def _sheet(self, sheet: AnySheet) -> str:
        if key := self._sheet_keys.get(id(sheet)):
            self._parts[key] = self._before[key]
            return key
        return self._apart(sheet)

    def _apart(self, value: Any) -> str:
        data = _encode(value)
        key = _key(data)
        self._parts[key] = self._before.get(key) or StoredPart(data)
        return key
