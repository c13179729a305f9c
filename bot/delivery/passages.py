"""Steps as the passages that cards hold, and telling those again once someone has been erased."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.combat import card_keys, events
from bot.combat.prompts import Lobby
from bot.combat.views.table_view import readable
from bot.delivery.board import LEFT_OUT, NO_SOURCE, Board, PostedCard, Source, struck
from bot.render import prompts, story, text
from bot.render.story import Passage
from bot.render.text import People
from bot.service.cache import decode_records
from bot.store.store import Store


class Told(NamedTuple):
    """A passage, after the step that an undo would take it back with."""

    step: int
    passage: Passage
    source: Source
    # What it tells, if it is told for the first time.
    event: events.AnyEvent | None = None


def tell(step: events.Step, people: People) -> Iterator[tuple[events.Record, Told]]:
    """What is public in a step."""
    undoable = any(record.event.undoable for record in step.records)
    for index, record in enumerate(readable(step.records)):
        event = record.event
        goes_too = event.undoable or (undoable and isinstance(event, events.Said))
        passage, source = story.tell(event, people), (step.revision, index, 0)
        yield record, Told(step.revision if goes_too else 0, passage, source, event)


def paged(told: Sequence[Told]) -> list[list[Told]]:
    """As many on each page as a card has room for."""
    pages: list[list[Told]] = [[]]
    used = 0
    for step, passage, (revision, index, first), event in told:
        pieces = text.pages(passage.text.split("\n"), prompts.STORY_ROOM)
        for page, piece in enumerate(pieces, first):
            said = "\n".join(piece)
            used += text.length(said) + 2
            if used > prompts.STORY_ROOM:
                pages.append([])
                used = text.length(said) + 2
            shown = passage if len(pieces) == 1 else replace(passage, text=said, event=None)
            pages[-1].append(Told(step, shown, (revision, index, page), event))
    return pages


def add(post: PostedCard, told: Sequence[Told]) -> None:
    post.told = post.told + [it.passage for it in told]
    post.steps = post.steps + [it.step for it in told]
    post.sources = post.sources + [it.source for it in told]


def take(post: PostedCard) -> list[Told]:
    """Take all that a card tells off it, and return that."""
    told = [*map(Told, post.steps, post.told, post.sources)]
    post.told, post.steps, post.sources = [], [], []
    return told


async def steps_told(board: Board, store: Store, channel: int) -> list[events.Step]:
    """The steps that a board's cards tell of, as they are stored. Raises `Unavailable`."""
    wanted = {source[0] for post in board.current for source in post.sources} - {0}
    rows = await store.history(channel, min(wanted) - 1) if wanted else []
    undone = {row.undoes for row in rows}
    return [
        events.Step(row.revision, decode_records(row.entries), row.revision in undone)
        for row in rows
        if row.revision in wanted
    ]


def forget(board: Board, history: Sequence[events.Step]) -> None:
    """Tell every card again from `history`, which is blanked. What isn't in it is dropped.

    A card that stays open gets its heading anew.
    """
    people, posted = board.view.people, board.posted
    again = {NO_SOURCE: Told(0, LEFT_OUT, NO_SOURCE)}
    for step in history:
        for page in paged([said for _, said in tell(step, people)]):
            for it in page:
                undone = step.undone and it.step
                again[it.source] = Told(0, struck(it.passage), it.source) if undone else it
    for post in board.current:
        kept = (it for it in take(post) if it.source != NO_SOURCE or it.passage == LEFT_OUT)
        add(post, [again[it.source] for it in kept if it.source in again])
        post.ping = tuple(user for user in post.ping if user in people)
    board.closed.clear()
    for post in list(posted.owed):
        post.heading = post.foot = ""
        board.owe(post)
    present = {pc.id for pc in board.view.party + board.view.bench}
    for key, post in posted.posts.items():
        about = key.rpartition(":")[2]
        if key == card_keys.about(Lobby) or (about and about not in present):
            post.heading = post.foot = ""
