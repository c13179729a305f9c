import msgspec
import pytest

from bot.delivery.board import CardPassage, PostedCard
from bot.render.story import Passage

HIT, MISS = Passage("Hit"), Passage("Miss")


@pytest.mark.parametrize(
    ("lists", "story"),
    [
        ({}, [CardPassage(HIT), CardPassage(MISS)]),
        ({"steps": [7, 0]}, [CardPassage(HIT, 7), CardPassage(MISS)]),
        (
            {"steps": [7, 0], "sources": [[7, 0, 0], [8, 1, 0]]},
            [CardPassage(HIT, 7, (7, 0, 0)), CardPassage(MISS, 0, (8, 1, 0))],
        ),
    ],
)
def test_the_lists_of_an_earlier_release_are_read_as_one_story(lists, story):
    stored = msgspec.json.encode({"told": [HIT, MISS], **lists})
    post = msgspec.json.decode(stored, type=PostedCard)
    assert post.story == story
    # An erasure rewrites only the story, so no other copy of the words may be stored.
    assert msgspec.to_builtins(post).keys() == {"story"}
    assert msgspec.json.decode(msgspec.json.encode(post), type=PostedCard).story == story
