"""However long a table plays, what is kept of it stops growing."""

from types import SimpleNamespace
from unittest.mock import Mock

from bot import limits
from bot.combat import actions
from bot.delivery.publisher import CHANNELS_KEPT, Publisher
from bot.service import erasure
from bot.service.cache import TableCache
from bot.store import journal, schema
from bot.store.store import DRAFTS_KEPT, Place
from tests.service.playing import ANN, BOB, GM, GUILD, HERE, NOW, THERE


async def roll_until_a_trim(site, at_least=1):
    """Rolls can't be undone, so they add no snapshot."""
    revision = (await site.table()).revision
    for _ in range(at_least + -(revision + at_least) % journal.TRIM_EVERY):
        await site.act(ANN, actions.RollDice(dice="d6"))


async def assert_only_undoable_snapshots(site):
    await roll_until_a_trim(site)
    assert await site.snapshots() == set((await site.table()).undo)


async def test_history_keeps_the_latest_steps(site, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_STEPS", 40)
    await site.seat()
    await site.seat(THERE, BOB)
    await roll_until_a_trim(site, 60)
    assert [step.revision for step in await site.store.history(HERE.channel)] == [*range(25, 65)]
    assert len(await site.store.history(THERE.channel)) == 2


async def test_every_step_that_can_be_undone_keeps_its_snapshot(site):
    await site.seat()
    for _ in range(limits.UNDO_STEPS + 5):
        await site.hurt()
    await assert_only_undoable_snapshots(site)
    for revision in reversed((await site.table()).undo):
        await site.act(GM, actions.Undo(revision=revision))
    assert (await site.table()).party[0].hp == 895


async def test_no_snapshot_is_left_behind_a_long_run_of_rolls(site):
    await site.seat()
    await roll_until_a_trim(site, 170)
    for _ in range(limits.UNDO_STEPS):
        await site.hurt()
    await assert_only_undoable_snapshots(site)


async def test_no_snapshot_is_left_by_an_undo(site):
    await site.seat()
    await site.hurt()
    await site.act(GM, actions.Undo(revision=(await site.table()).revision))
    await assert_only_undoable_snapshots(site)


async def test_no_snapshot_is_left_by_a_move(site):
    await site.seat()
    await site.act(ANN, actions.Join(character="Nanoc"), THERE)
    await roll_until_a_trim(site)
    assert await site.snapshots() == set()


async def test_drafts_are_few_private_and_lapse(site):
    store = site.store
    await store.save_draft(1000, HERE.channel, BOB, NOW + erasure.DAY, b"bob's")
    for id_ in range(DRAFTS_KEPT + 3):
        await store.save_draft(id_, HERE.channel, ANN, NOW, b"ann's")
    assert await site.count(schema.drafts) == DRAFTS_KEPT + 1
    assert [await store.draft(id_, ANN) for id_ in (2, 3, 1000)] == [None, b"ann's", None]
    await erasure.sweep(site.tables, NOW + erasure.DRAFTS_KEPT_FOR + 1, bool, bool)
    assert await site.count(schema.drafts) == 1


async def test_the_cache_and_the_locks_do_not_grow_with_the_tables(site, monkeypatch):
    monkeypatch.setattr("bot.service.cache.CACHE_BYTES", 2_000)
    site.tables.cache = TableCache(site.store)
    places = [Place(GUILD, channel) for channel in range(1, 21)]
    for place in places:
        await site.seat(place, name=f"Hero {place.channel}")
    cache = site.tables.cache._cache
    assert 0 < sum(packed.size for packed in cache.values()) <= 2_000
    assert places[0].channel not in cache
    assert not site.tables.cache._locks
    await site.hurt(place=places[0], name="Hero 1")
    assert (await site.table(places[0])).party[0].hp == 899


def test_the_publisher_remembers_only_the_latest_channels():
    publisher = Publisher(Mock(), SimpleNamespace(store=None), Mock(), Mock())
    for channel in range(1, CHANNELS_KEPT + 50):
        publisher.channel(Place(GUILD, channel))
    assert len(publisher._channels) == CHANNELS_KEPT
