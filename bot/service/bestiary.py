"""A bestiary holds an author's own enemies, and follows them from server to server."""

from collections.abc import Sequence

import msgspec

from bot import limits, names
from bot.combat import mobs
from bot.refusal import Refusal, Unconfirmed
from bot.rulesets.catalog import Entry
from bot.service import workers
from bot.store.database import Conflict
from bot.store.store import Store

_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode = msgspec.json.Decoder(Entry).decode
_SECONDS_TO_DECODE_A_BYTE = 1e-8


def _key(entry: Entry) -> tuple[str, str]:
    return entry.sheet.ruleset, names.spelling(entry.name)


class Bestiary:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def entries(self, author: int) -> list[Entry]:
        return (await self._load(author))[0]

    async def save(
        self, author: int, new: Sequence[Entry], *, confirmed: bool, portraits: bool = False
    ) -> None:
        """Save all of `new` or none of it, and ask before replacing any entry.

        A replaced entry keeps its portrait, unless `portraits` is set.
        """
        entries, revision = await self._load(author)
        held = {_key(entry): entry for entry in entries}
        replaced = [held[_key(entry)] for entry in new if _key(entry) in held]
        for entry in new:
            if entry.encounter and not held.get(_key(entry), entry).encounter:
                raise Refusal(
                    f"{entry.name} is an enemy in your bestiary, so it can't be an encounter too. "
                    "Rename the encounter, or delete the enemy first."
                )
        if replaced and not confirmed:
            question = f"This replaces {names.listed(replaced)} in your bestiary."
            if len(replaced) == 1 and replaced[0].encounter:
                listed = mobs.in_encounter(replaced[0].encounter)
                question += f" It is now an encounter of {listed[:500]}."
            raise Unconfirmed(question, "Replace")
        for entry in new:
            old = held.get(_key(entry))
            kept = old.portrait if old and not portraits else entry.portrait
            held[_key(entry)] = msgspec.structs.replace(entry, portrait=kept)
        if len(held) > limits.BESTIARY:
            raise Refusal(
                f"A bestiary holds {limits.BESTIARY} entries, and that would make {len(held)}. "
                "Make room with /bestiary delete."
            )
        await self._write(author, list(held.values()), revision)

    async def delete(self, author: int, entry: Entry) -> None:
        entries, revision = await self._load(author)
        await self._write(author, [e for e in entries if _key(e) != _key(entry)], revision)

    async def _load(self, author: int) -> tuple[list[Entry], int]:
        data, revision = await self._store.bestiary(author) or (b"[]", 0)
        cost = len(data) * _SECONDS_TO_DECODE_A_BYTE
        # Entries are decoded one by one, since a single call would hold the GIL throughout.
        entries = await workers.in_thread(author, lambda: [*map(_decode, _split(data))], cost)
        return entries, revision

    async def _write(self, author: int, entries: list[Entry], read_at: int) -> None:
        try:
            await self._store.save_bestiary(author, msgspec.json.encode(entries), read_at)
        except Conflict:
            raise Refusal("Your bestiary changed at that very moment. Try again.") from None
