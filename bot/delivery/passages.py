"""These functions turn steps into the passages on cards, and redo that after an erasure."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.combat import card_keys, events
from bot.combat.prompts import Lobby
from bot.combat.views.table_view import readable
from bot.delivery.board import LEFT_OUT, NO_SOURCE, Board, CardPassage, PostedCard
from bot.render import prompts, story, text
from bot.render.text import People
from bot.service.cache import decode_records
from bot.store.store import Store


def tell(step: events.Step, people: People) -> Iterator[tuple[events.Record, CardPassage]]:
    """Yield each public record of a step, with the passage that tells it."""
    undoable = any(record.event.undoable for record in step.records)
    for index, record in enumerate(readable(step.records)):
        event = record.event
        goes_too = event.undoable or (undoable and isinstance(event, events.Said))
        passage, source = story.tell(event, people), (step.revision, index, 0)
        of_threads = isinstance(event, events.ReachedThreads)
        yield record, CardPassage(passage, step.revision if goes_too else 0, source, of_threads)


def paged(told: Sequence[CardPassage]) -> list[list[CardPassage]]:
    """Split passages into pages that each fit on a card. A long passage is split by lines."""
    pages: list[list[CardPassage]] = [[]]
    used = 0
    for it in told:
        passage, (revision, index, first) = it.passage, it.source
        pieces = text.pages(passage.text.split("\n"), prompts.STORY_ROOM)
        for page, piece in enumerate(pieces, first):
            said = "\n".join(piece)
            used += text.length(said) + 2
            if used > prompts.STORY_ROOM:
                pages.append([])
                used = text.length(said) + 2
            shown = passage if len(pieces) == 1 else replace(passage, text=said, event=None)
            pages[-1].append(replace(it, passage=shown, source=(revision, index, page)))
    return pages


def add(post: PostedCard, told: Sequence[CardPassage]) -> None:
    post.story += told


def take(post: PostedCard) -> list[CardPassage]:
    """Remove a card's story from it, and return that story."""
    taken, post.story = post.story, []
    return taken


async def steps_told(board: Board, store: Store, channel: int) -> list[events.Step]:
    """Return the stored steps that a board's cards tell of, or raise `Unavailable`."""
    wanted = {it.source[0] for post in board.current for it in post.story} - {0}
    rows = await store.history(channel, min(wanted) - 1) if wanted else []
    undone = {row.undoes for row in rows}
    return [
        events.Step(row.revision, decode_records(row.entries), row.revision in undone)
        for row in rows
        if row.revision in wanted
    ]


def forget(board: Board, history: Sequence[events.Step]) -> None:
    """Tell the open and owed cards again from `history`, from which someone has been erased.

    Other people's passages stay, and a passage that isn't in `history` is dropped. A heading that
    may name the erased person is cleared, and an open card gets a new one when it is next drawn.
    """
    people, posted = board.view.people, board.posted
    again = {NO_SOURCE: CardPassage(LEFT_OUT)}
    for step in history:
        for page in paged([said for _, said in tell(step, people)]):
            for it in page:
                again[it.source] = it.undone() if step.undone and it.step else it
    for post in board.current:
        kept = (it for it in post.story if it.source != NO_SOURCE or it.passage == LEFT_OUT)
        post.story = [again[it.source] for it in kept if it.source in again]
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
