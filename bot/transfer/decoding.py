"""Turns an uploaded file into text, however an editor saved it."""

import math
import re

import charset_normalizer

from bot import limits
from bot.refusal import Refusal
from bot.transfer import other_formats

# Each encoding that is read, and what people call it. A file of names and numbers has too few
# letters to tell one of Windows' code pages from another, so only one of them is here.
_ENCODINGS = {
    "utf_8": "UTF-8",
    **dict.fromkeys(["utf_16", "utf_16_le", "utf_16_be"], "UTF-16"),
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
}
_COLORS = re.compile(rb"\x1b\[[0-9;]*m")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
# Byte-order marks, which joined files have in the middle too; DOS's Ctrl-Z; terminal colors.
_LEFTOVERS = re.compile("[\ufeff\x1a]|\x1b\\[[0-9;]*m")


def decode(data: bytes) -> str:
    return text_and_note(data)[0]


def text_and_note(data: bytes) -> tuple[str, str]:
    """Return a file's text and, unless it was UTF-8, a note that says how it was read."""
    other_formats.refuse_by_content(data)
    if len(data) > limits.IMPORT_BYTES:
        raise Refusal(f"A file can be at most {limits.IMPORT_BYTES >> 20} MiB. Split it up.")
    # Stat lines look like noise beside prose, so no reading is thrown out for its looks.
    best = charset_normalizer.from_bytes(
        _COLORS.sub(b"", data),
        cp_isolation=[*_ENCODINGS],
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if best is None or _BINARY.search(str(best)):
        raise Refusal(
            "That file is not text, or is in an encoding that I don't read. "
            "Save it as plain text (UTF-8) and try again."
        )
    note = (
        f"I read that file as {_ENCODINGS[best.encoding]}. "
        "If its names look wrong, save it as UTF-8 and import it again."
    )
    text = re.sub("\r\n?", "\n", _LEFTOVERS.sub("", str(best)))
    return text, "" if best.encoding == "utf_8" else note
