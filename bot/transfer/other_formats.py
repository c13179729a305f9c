"""A file that is not plain text is refused, with advice on how to save one that is."""

import re
from pathlib import PurePath

from bot.refusal import Refusal

NOT_TEXT = (
    "That file is not text that I can read. Save a spreadsheet as CSV, or a document as plain text "
    "(.txt), in UTF-8. From a PDF, a picture or a web page, put the stats in a text file."
)
_MARKUP = re.compile(rb"\s*(?:\{\\rtf|<\?xml|<svg\b|<!doctype html|<html\b)", re.IGNORECASE)
_TEXT_ENDINGS = ("", ".txt", ".md", ".csv", ".tsv", ".json")


def refuse_by_content(data: bytes) -> None:
    """Refuse rich text, a web page or XML, which would decode as text but holds markup."""
    if _MARKUP.match(data):
        raise Refusal(NOT_TEXT)


def refuse_by_name(filename: str) -> None:
    """Refuse a file that is too large to fetch, unless it is named as a text file is."""
    if PurePath(filename).suffix.lower() not in _TEXT_ENDINGS:
        raise Refusal(NOT_TEXT)
