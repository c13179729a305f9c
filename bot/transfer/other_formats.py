"""Files that are not text: what each is, and how to save one that can be read."""

import re
from typing import NamedTuple

from bot.refusal import Refusal

_AS_CSV = "Save it as CSV (File > Save As, or Download), and import that."
_AS_TEXT = "Save it as plain text (.txt), and import that."
_COPY = "Copy its stats into a text file (.txt), and import that."
_TYPE = "Type its stats into a text file (.txt) with lines such as “Goblin: HP 8”, and import that."
_EITHER = "Save a spreadsheet as CSV or a document as plain text (.txt), and import that."
_ZIP = rb"PK\x03\x04"
_OPEN_DOCUMENT = _ZIP + rb".*application/vnd\.oasis\.opendocument\."
_OLD_OFFICE = rb"\xd0\xcf\x11\xe0"


class _Format(NamedTuple):
    what: str
    advice: str
    # A pattern for the start of its bytes.
    start: bytes
    endings: str = ""


# Several are zip files, so the more exact ones come first.
_FORMATS = [
    _Format("an Excel workbook (.xlsx)", _AS_CSV, _ZIP + rb".*xl/work", "xlsx xlsm"),
    _Format("a Word document (.docx)", _AS_TEXT, _ZIP + rb".*word/document", "docx"),
    _Format("an OpenDocument spreadsheet (.ods)", _AS_CSV, _OPEN_DOCUMENT + b"spreadsheet", "ods"),
    _Format("an OpenDocument text (.odt)", _AS_TEXT, _OPEN_DOCUMENT + b"text", "odt"),
    _Format("a Numbers or Pages file", _EITHER, _ZIP + rb".*\.iwa", "numbers pages"),
    _Format("a zip file", "Unpack it, and import the text or CSV file in it.", _ZIP, "zip"),
    _Format("an Excel or Word file (.xls or .doc)", _EITHER, _OLD_OFFICE, "xls doc"),
    _Format("rich text (RTF)", _AS_TEXT, rb"\{\\rtf", "rtf"),
    _Format("a PDF", _COPY, rb"%PDF", "pdf"),
    _Format(
        "a picture",
        _TYPE,
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*"
        rb"|\0\0..ftyp(?:hei|mif|avi)|(?:<\?xml[^>]*>\s*)?<svg\b",
        "png jpg jpeg gif webp bmp tif tiff heic avif svg",
    ),
    _Format("a web page", _COPY, rb"\s*(?i:<!doctype html|<html\b)", "html htm"),
]


def refuse_by_content(data: bytes) -> None:
    """Refuse a file whose bytes are of one of these formats, whatever it is called."""
    for kind in _FORMATS:
        if re.match(kind.start, data, re.DOTALL):
            raise Refusal(f"That file is {kind.what}. {kind.advice}")


def refuse_by_name(filename: str) -> None:
    """The same by its name, for a file that is too large to fetch."""
    for kind in _FORMATS:
        if filename.lower().rpartition(".")[2] in kind.endings.split():
            raise Refusal(f"That file is {kind.what}. {kind.advice}")
