"""Commits share a transaction, and still succeed or fail one by one."""

import asyncio

import pytest
from sqlalchemy import event

from bot.store import journal
from bot.store.database import Conflict
from bot.store.journal import Change
from bot.store.sqlite import ROWS_AT_ONCE


def step(channel, revision=1, receipt=None, state=b"new"):
    return Change(
        guild=1, channel=channel, revision=revision, state=state, entries=b"[]", receipt=receipt
    )


async def together(store, *commits):
    """The outcome of each. One more goes first, so that these all wait and share a batch."""
    store.journal.note_posted(99, b"{}")
    writes = [store.journal.save_posted(), *map(store.journal.commit, commits)]
    endings = await asyncio.gather(*writes, return_exceptions=True)
    return [ending and type(ending) for ending in endings[1:]]


async def test_waiting_commits_share_one_transaction(database, store):
    commits = []
    for engine in database.engines:
        event.listen(engine, "commit", commits.append)
    assert await together(store, *([step(channel)] for channel in range(20))) == [None] * 20
    assert len(commits) in (1, 2)
    assert await store.channels(1) == list(range(20))


async def test_a_large_commit_stores_each_row_and_the_last_of_those_with_one_key(store):
    channels = list(range(2 * ROWS_AT_ONCE + 1))
    steps = [step(it, n, state=b"%d.%d" % (it, n)) for it in channels for n in (1, 2, 3)]
    await store.journal.commit(steps)
    for it in channels:
        assert await store.state(it) == b"%d.3" % it
        assert [row.revision for row in await store.history(it)] == [1, 2, 3]


async def test_a_large_commit_that_fails_at_its_last_row_stores_nothing(store):
    stale = 2 * ROWS_AT_ONCE
    await store.journal.commit([step(stale)])
    with pytest.raises(Conflict):
        await store.journal.commit([step(it) for it in range(stale + 1)])
    assert await store.channels(1) == [stale]


async def test_sqlite_takes_many_steps_in_one_statement(database, store):
    if not database.is_sqlite:
        pytest.skip("Only SQLite's driver takes the GIL for each row")
    ran = []
    event.listen(database.engines[-1], "connect", lambda it, _: it.set_trace_callback(ran.append))
    await database.close()
    await store.journal.commit([step(channel) for channel in range(ROWS_AT_ONCE)])
    assert sum(it.startswith("INSERT INTO steps") for it in ran) == 1


async def test_a_stale_revision_fails_alone(store):
    await store.journal.commit([step(2, state=b"old")])
    assert await together(store, [step(1)], [step(2)], [step(3)]) == [None, Conflict, None]
    assert [await store.state(channel) for channel in (1, 2, 3)] == [b"new", b"old", b"new"]


async def test_of_two_with_one_revision_the_first_wins(store):
    assert await together(store, [step(1, state=b"first")], [step(1)]) == [None, Conflict]
    assert await store.state(1) == b"first"


async def test_a_receipt_counts_once_at_whatever_table(store):
    await store.journal.commit([step(1, receipt=7)])
    again, fresh, twin = step(1, 2, receipt=7), step(2, receipt=8), step(3, receipt=8)
    assert await together(store, [again], [fresh], [twin]) == [Conflict, None, Conflict]
    assert await store.channels(1) == [1, 2]
    assert len(await store.history(1)) == 1


async def test_a_commit_over_two_tables_is_all_or_nothing(store):
    await store.journal.commit([step(2, state=b"old")])
    assert await together(store, [step(1), step(2)], [step(3)]) == [Conflict, None]
    assert await store.state(1) is None
    assert await store.history(1) == []


async def test_a_rider_learns_its_fate_though_the_first_caller_is_cancelled(database, store):
    await store.journal.commit([step(2)])
    began, loop = [], asyncio.get_running_loop()
    first, *writes = [
        asyncio.create_task(store.journal.commit([step(channel)])) for channel in (9, 1, 2, 3)
    ]

    def cancel_as_their_batch_begins(connection):
        began.append(connection)
        if len(began) == 2:
            loop.call_soon_threadsafe(writes[0].cancel)

    for engine in database.engines:
        event.listen(engine, "begin", cancel_as_their_batch_begins)
    await first
    with pytest.raises(Conflict):
        await writes[1]
    await writes[2]
    assert writes[0].cancelled()
    assert await store.state(3) == b"new"


async def test_the_released_record_still_writes_within_a_transaction(database, store):
    async with database.writing() as connection:
        await journal.record(database, connection, [step(1)])
    assert await store.state(1) == b"new"
