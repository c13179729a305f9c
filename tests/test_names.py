"""Cleaning and matching names."""

from typing import NamedTuple

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from bot import names
from bot.refusal import Refusal, Unclear


class Thing(NamedTuple):
    name: str


CAST = ["Daniel", "Dan", "Éowyn", "K'thra", "Young Black Dragon", "Goblin 12", "Bjørn", "Ork 1"]
THINGS = [Thing(name) for name in [*CAST, "Ork 2"]]


def find(text, field=""):
    return names.find(text, THINGS, what="target", field=field).name


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("dan", "Dan"),
        ("dani", "Daniel"),
        ("young black dragon ", "Young Black Dragon"),
        ("young-blackdragon", "Young Black Dragon"),
        ("eowyn", "Éowyn"),
        ("ÉOWYN", "Éowyn"),
        ("E\u0301owyn", "Éowyn"),
        ("K’thra", "K'thra"),
        ("bjorn", "Bjørn"),
        ("ＤＡＮ", "Dan"),
    ],
)
def test_case_accents_spacing_and_quotes_dont_matter(typed, found):
    assert find(typed) == found


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Danial", "Did you mean Daniel"),
        ("ork", "Ork 1 or Ork 2"),
        ("Goblin 1", "Did you mean Goblin 12"),
        ("orc", "Did you mean Ork 1 or Ork 2"),
        ("Don", "Did you mean Dan"),
        ("Dna", "Did you mean Dan"),
        ("zzz", "Choose from"),
    ],
)
def test_a_doubtful_name_gets_a_suggestion_and_never_a_guess(typed, said):
    with pytest.raises(Refusal, match=said):
        find(typed)


def test_a_doubtful_name_gets_a_picker_when_there_is_a_field_to_fill():
    with pytest.raises(Unclear) as caught:
        find("ork", field="target")
    assert [choice.value for choice in caught.value.choices] == ["Ork 1", "Ork 2"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  Sir\nRobin\x00 ", "Sir Robin"),
        ("\u202eevil\u200b", "evil"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("\x1b[32mHob\x1b[0m", "Hob"),
        ("`@everyone", "`@everyone"),
    ],
)
def test_a_name_is_stored_on_one_line_with_nothing_hidden(typed, stored):
    assert names.clean(typed) == stored


@pytest.mark.parametrize("typed", ["", "   ", "\u200b\u200d", "\u3164\u2800", "\u0301", "x" * 65])
def test_an_invisible_or_overlong_name_is_refused(typed):
    with pytest.raises(Refusal, match=r"visible|64 characters"):
        names.clean(typed)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(), max_size=70))
def test_a_clean_name_stays_as_it_is_and_is_found_as_typed(typed):
    try:
        name = names.clean(typed)
    except Refusal:
        reject()
    assert names.clean(name) == name
    assert names.matches(typed, [Thing(name)])


@pytest.mark.parametrize(
    "parts",
    [
        ["Bob, Son of Bob", "Kay, the Bold"],
        ["Bob", "Bob, Son of Bob", "Salt and Pepper"],
        ["kay, the", "bob, son", "And Then"],
        ["A", "B, C"],
        ["Bob", "nobody", "Kay, the Bold"],
    ],
)
@pytest.mark.parametrize("between", [", ", ",", "; ", " and ", ", and ", " & "])
def test_a_list_is_split_between_names_and_never_inside_one(parts, between):
    cast = ["Bob", "Bob, Son of Bob", "Kay, the Bold", "Salt and Pepper", "And Then"]
    things = [Thing(name) for name in [*cast, "A", "A, B", "B, C"]]
    assert names.split(between.join(parts), things) == parts


def test_an_endless_list_is_refused_and_not_cut_short():
    with pytest.raises(Refusal, match="too long"):
        names.split("Dan," * 1000, THINGS)


@pytest.mark.parametrize(
    ("typed", "cast", "found"),
    [
        ("mù", ["Mù", "Mủ"], ["Mù"]),
        ("mu\u0309", ["Mù", "Mủ"], ["Mủ"]),
        ("mu", ["Mù", "Mủ"], ["Mù", "Mủ"]),
        ("mu", ["Mu", "Mủ"], ["Mu"]),
        ("mù", ["Mù 1", "Mù 2", "Mủ"], ["Mù 1", "Mù 2"]),
        ("mu", ["Mù", "Mủ 1"], ["Mù", "Mủ 1"]),
        ("mủ", ["Mù Lòa", "Mủ Độc"], ["Mủ Độc"]),
        ("zoë", ["Zoe"], ["Zoe"]),
        ("bjørn", ["Bjorn", "Bjørn"], ["Bjørn"]),
        ("мой", ["Мои", "Мой"], ["Мой"]),
    ],
)
def test_accents_count_where_they_tell_names_apart(typed, cast, found):
    assert [thing.name for thing in names.matches(typed, [*map(Thing, cast)])] == found


@pytest.mark.parametrize("same", [("K´thra", "k'thra"), ("İzel", "izel"), ("E\u0301 O", "é-o")])
def test_case_quotes_and_spacing_make_no_new_name(same):
    assert len({*map(names.spelling, same)}) == 1
