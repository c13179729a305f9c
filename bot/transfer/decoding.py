"""Turns an uploaded file into text, however an editor saved it."""

import codecs
import re

from bot import limits
from bot.refusal import Refusal
from bot.transfer import other_formats

_RESAVE = "Save it as plain text (UTF-8) and try again."
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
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
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise Refusal(f"That file is not text, or its encoding is damaged. {_RESAVE}") from None
    if _BINARY.search(text):
        raise Refusal(f"That file is not text. {_RESAVE}")
    note = (
        f"I read that file as {'Windows-1252' if encoding == 'cp1252' else encoding[:6].upper()}. "
        "If its names look wrong, save it as UTF-8 and import it again."
    )
    return re.sub("\r\n?", "\n", _LEFTOVERS.sub("", text)), "" if encoding == "utf-8" else note


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Stats are mostly ASCII, which UTF-16 pads with a zero on one side.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(even - odd) > len(data) // 16:
        return "utf-16-be" if even > odd else "utf-16-le"
    # Windows-1252 hardly ever passes for UTF-8, so a file that mostly does is damaged UTF-8.
    readable = data.decode("utf-8", "ignore")
    stray = len(data) - len(readable.encode())
    accented = len(readable) - len(readable.encode("ascii", "ignore"))
    return "cp1252" if stray > accented else "utf-8"
