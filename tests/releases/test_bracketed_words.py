"""A word in brackets that was part of a name in a release stays one when it becomes a clause."""

import re

import pytest

from bot.rulesets import RULESETS
from bot.rulesets.statlines import clauses

# The first release that had clauses read each of these as one. Never add to them.
RELEASED = {
    *("self", "ally", "enemy", "all allies", "all enemies", "everyone"),
    *("cure", "cures", "or cures a wound", "helped", "hindered", "mild", "moderate", "severe"),
    *("can't act", "next roll", "until rest", "always", "free"),
    *("gives name", "roll skill"),
}


def new_bare_clauses():
    """Return the clauses with no number that the advice or a pattern spells, and no release had."""
    spelt = " | ".join([clauses.KNOWN.lower(), *clauses._PATTERNS.values()])
    phrases = re.findall("[a-z']+(?: [a-z']+)*", spelt)
    words = {*phrases, *(word for phrase in phrases for word in phrase.split())}
    return sorted(it for it in words - RELEASED if clauses.is_clause(it))


@pytest.mark.parametrize(
    "word", ["rusty", "summon wolf", "summon a wolf", "summons help", *new_bare_clauses()]
)
@pytest.mark.parametrize(
    ("game", "line", "read_as"),
    [
        ("froth", "Bite ({}) Base DMG 3", "weapon Bite ({}): Base DMG 3"),
        ("froth", "item Plug ({})", "carried: Plug ({})"),
        ("froth", "spell Hex ({})", "spell Hex ({}): the GM says what it does"),
        ("froth", "Favored ({}) +3", "trait Favored ({}): +3 when picked"),
        ("dt", "Bite ({}) damage 3", "weapon Bite ({}): damage 3"),
        ("dt", "item Plug ({})", "carried: Plug ({})"),
    ],
)
def test_a_lone_word_in_brackets_stays_part_of_a_name(game, line, read_as, word):
    """If this fails, see `_says_more` and `_makes_an_ability` in clauses.py."""
    ((_, said),) = RULESETS[game].read(line.format(word), enemy=True).parts
    assert said == read_as.format(word)
