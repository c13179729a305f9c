"""This module cuts a part that holds several, as `Level 2 - HP 14` and `lvl 2 hp 14 sword` do.

A dash, a slash, an "and" or a space may as well be inside one part, so each cuts only where the
pieces can be read and the whole can't.
"""

import re

from bot import names
from bot.rulesets.statlines.reader import PartReader
from bot.rulesets.statlines.tokenizer import MOST_PARTS, Part

_JOINT = re.compile(r"( - | and | & |(?<!\d)/|/(?!\d))(?![^(\[]*[)\]])", re.IGNORECASE)


def apart(part: Part, grammar: PartReader) -> list[Part]:
    """Return the parts that this one holds, or else itself."""
    if part.literal or part.marker or part.described:
        return [part]
    cut = _JOINT.split(part.typed, MOST_PARTS)
    texts, joints = cut[::2], set(cut[1::2])
    if not (joints or _is_crowded(part, grammar)):
        return [part]
    whole = _reads(part, grammar)
    if whole and joints != {" - "}:
        return [part]
    pieces = [piece for text in texts for piece in _unspaced(text, grammar)]
    if len(pieces) < 2:
        return [part]
    if whole:
        # "sword - leather +1" reads as one trait, but is two of the game's things.
        fits = all(map(grammar.lists, pieces))
    else:
        crowded = any(_is_crowded(piece, grammar) for piece in pieces)
        known = any(_reads(piece, grammar) for piece in pieces[:2])
        fits = known and not crowded and not _starts_with_its_name(pieces, grammar)
    for piece in pieces if fits else ():
        piece.heading = piece.heading or part.heading
    return pieces if fits else [part]


def _unspaced(text: str, grammar: PartReader) -> list[Part]:
    """Return a text's parts, cut after their numbers if only spaces are between them."""
    whole = list(grammar.vocabulary.split(text))
    if not any(_is_crowded(part, grammar) for part in whole):
        return whole
    runs = grammar.vocabulary.runs(text, grammar.vitals)[: MOST_PARTS + 1]
    pieces = [piece for run in runs for piece in grammar.vocabulary.split(run)]
    # A loose bonus or damage could belong to the name on either side of it.
    loose = any(not p.name and p.numbers.keys() & {"bonus", "damage"} for p in pieces)
    named = _starts_with_its_name(pieces, grammar)
    return whole if loose or named or not all(_reads(p, grammar) for p in pieces) else pieces


def _starts_with_its_name(pieces: list[Part], grammar: PartReader) -> bool:
    """Return whether the first piece is the sheet's name, as it is in "Horse - HP 12"."""
    if not pieces or pieces[0].terms or names.key(pieces[0].name) in grammar.bare:
        return False
    after = pieces[1:2] if _reads(pieces[0], grammar) else pieces[1:]
    return any(piece.numbers.keys() & grammar.vitals for piece in after)


def _is_crowded(part: Part, grammar: PartReader) -> bool:
    return bool(part.problem or (part.name and part.numbers.keys() & grammar.vitals))


def _reads(part: Part, grammar: PartReader) -> bool:
    alone = not part.name or names.key(part.name) in grammar.bare
    return not part.problem and (alone or grammar.attempt(part) is not None)
