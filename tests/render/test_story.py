"""Every event has words, and whatever people typed into it stays text."""

import enum
from typing import get_args

import pytest
from msgspec import inspect

from bot.combat import events
from bot.combat.types import Who
from bot.render import story
from bot.rulesets import RULESETS
from tests.render.markdown import read

TYPED = "[x](http://a.example) <@&123>"
# Fields that the bot fills in itself.
OURS = {"ruleset": "froth", "fingerprint": "f" * 64, "proof": "1:00", "penalty": "-1"}
OURS |= {"changes": {"timer": "off"}, "events": (events.TurnMoved(),)}
OURS["sheet"] = RULESETS["froth"].amend(None, f'"{TYPED}" (+1); item "{TYPED}"', enemy=False).sheet


def sample(kind):
    """A value of a type, with markup wherever there is text."""
    match kind:
        case inspect.StructType() | inspect.NamedTupleType():
            return kind.cls(**{f.name: OURS.get(f.name) or sample(f.type) for f in kind.fields})
        case inspect.UnionType():
            return sample(kind.types[0])
        case inspect.VarTupleType():
            return (sample(kind.item_type),)
        case inspect.ListType():
            return [sample(kind.item_type)]
        case inspect.DictType():
            return {sample(kind.key_type): sample(kind.value_type)}
        case inspect.TupleType():
            return tuple(map(sample, kind.item_types))
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.EnumType() if issubclass(kind.cls, enum.Enum):
            return next(iter(kind.cls))
    return TYPED if isinstance(kind, inspect.StrType) else 1


def assert_has_words(event):
    shown, kinds = read(story.tell(event, {1: TYPED}).text)
    assert shown.strip() and not kinds & {"link", "mention"}
    assert "None" not in shown and "{" not in shown
    return shown


def test_every_kind_of_event_can_be_stored():
    assert set(events.Event.__subclasses__()) == set(get_args(events.AnyEvent))


@pytest.mark.parametrize("kind", get_args(events.AnyEvent), ids=lambda kind: kind.__name__)
def test_every_event_has_words(kind):
    assert_has_words(sample(inspect.type_info(kind)))


@pytest.mark.parametrize("kind", get_args(events.AnyEvent), ids=lambda kind: kind.__name__)
def test_every_event_can_be_told_twice_on_one_card(kind):
    """Events that fold are keys of a cache, so they can hold no list or dict."""
    passage = story.tell(sample(inspect.type_info(kind)), {1: TYPED})
    shown, kinds = read(story.write([passage, passage]))
    assert shown.strip() and not kinds & {"link", "mention"}


@pytest.mark.parametrize("note", get_args(events.Note))
def test_every_note_has_words_that_name_someone(note):
    assert TYPED in assert_has_words(events.Noted(note, Who(TYPED, 1), "detail"))


def test_changed_options_are_told_in_plain_words():
    changes = {"ruleset": "froth", "turn_order": "free", "dice": "2d10", "timer": "10 minutes"}
    assert story.tell(events.OptionsSet(changes), {}).text == (
        "⚙️ The GM sets the options: This table plays **FROTH** · Characters act **in any order** · "
        "What is rolled: **2d10** · Timer: **10 minutes**"
    )
