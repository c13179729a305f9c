"""An uploaded file is turned into text here, however an editor saved it."""

import re

import chardet

from bot import limits
from bot.refusal import Refusal
from bot.transfer import other_formats

# The encodings that are read, each with the name that a reply calls it by. UTF-8 needs no mention.
_ENCODINGS = {
    **dict.fromkeys(["ascii", "utf-8", "utf-8-sig"], ""),
    **dict.fromkeys(["utf-16", "utf-16-le", "utf-16-be"], "UTF-16"),
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
}
# Byte-order marks, which joined files have in the middle too; DOS's Ctrl-Z; terminal colors.
_LEFTOVERS = re.compile("[\ufeff\x1a]|\x1b\\[[0-9;]*m")
# chardet would take the control bytes of those leftovers for signs of a binary file.
_CONTROLS_AS_SPACES = bytes.maketrans(b"\x1a\x1b", b"  ")
# chardet lets a few control characters pass. Dropping one could join two numbers into one.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f]")
# What UTF-8's accents and quotes look like in a file that a stray byte has made Windows-1252.
_GARBLED = re.compile("Ã[‰¡-¿]|â€")


def text_and_note(data: bytes) -> tuple[str, str]:
    """Return a file's text and, unless it was UTF-8, a note that says how it was read."""
    other_formats.refuse_by_content(data)
    if len(data) > limits.IMPORT_BYTES:
        raise Refusal(f"A file can be at most {limits.IMPORT_BYTES >> 20} MiB. Split it up.")
    encoding = chardet.detect(
        data.translate(_CONTROLS_AS_SPACES),
        max_bytes=limits.IMPORT_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise Refusal(other_formats.NOT_TEXT)
    try:
        text = re.sub("\r\n?", "\n", _LEFTOVERS.sub("", data.decode(encoding)))
    except UnicodeDecodeError:
        raise Refusal(other_formats.NOT_TEXT) from None
    if _CONTROL.search(text):
        raise Refusal(other_formats.NOT_TEXT)
    if encoding == "cp1252" and _GARBLED.search(text):
        raise Refusal("That file mixes two encodings. Save it as UTF-8, and import it again.")
    if called := _ENCODINGS[encoding]:
        return text, (
            f"I read that file as {called}. "
            "If its names look wrong, save it as UTF-8 and import it again."
        )
    return text, ""
