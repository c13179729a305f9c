"""One button may answer several prompts, each for a different person.

Its `prompt` field then holds a short mark for each. So a press still answers only a prompt that
the card showed, and one person's press doesn't spoil the button for the next.
"""

import zlib
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Sequence

from bot.combat.prompts import AnyPrompt

# As many marks as a button's id has room for, beside the longest request.
MOST = 20

_SHARED = "~"
_MARK = 3


def field(ids: Sequence[str]) -> str:
    """Return the `prompt` field of a button that answers the prompts with these ids."""
    return ids[0] if len(ids) == 1 else _SHARED + "".join(map(_mark, ids[:MOST]))


def is_shared(field: str) -> bool:
    return field.startswith(_SHARED)


def named(field: str, prompts: Iterable[AnyPrompt]) -> list[AnyPrompt]:
    """Return those of the prompts that a button's `prompt` field names."""
    if not is_shared(field):
        return [prompt for prompt in prompts if prompt.id == field]
    marks = {field[at : at + _MARK] for at in range(len(_SHARED), len(field), _MARK)}
    return [prompt for prompt in prompts if _mark(prompt.id) in marks]


def _mark(id_: str) -> str:
    return urlsafe_b64encode(zlib.crc32(id_.encode()).to_bytes(4)).decode()[:_MARK]
