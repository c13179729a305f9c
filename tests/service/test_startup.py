"""Which seal key a start accepts."""

import pytest

from bot.combat import actions
from bot.refusal import Refusal
from bot.service import startup
from bot.settings import CannotStart, Settings
from bot.store.database import Database
from tests.service.playing import ABROAD, ANN, GM, HERE, KEY, Site

OTHER_KEY = "some other key, long enough"
SHARD = {"shard_count": 2, "shard_ids": [1]}


@pytest.fixture
def start(database, tmp_path):
    def start(key, database=database, **more):
        settings = {"deathcup_data_dir": tmp_path, "deathcup_seal_key": key} | more
        return startup.prepare(Settings.model_validate(settings), database)

    return start


async def test_a_lone_process_may_change_keys_while_nothing_is_sealed(start):
    await start(KEY)
    await start(OTHER_KEY)


async def test_one_of_several_processes_may_not(start):
    await start(KEY, **SHARD)
    with pytest.raises(CannotStart, match="other processes"):
        await start(OTHER_KEY, **SHARD)
    await start(KEY, **SHARD)


async def test_giving_up_on_lost_cups_spares_those_that_open(start, site):
    other = Site(site.database, OTHER_KEY)
    for each, place in ((site, HERE), (other, ABROAD)):
        await each.seat(place)
        await each.hurt(900, place)
    with pytest.raises(CannotStart, match="different seal key"):
        await start(OTHER_KEY)
    _, lost = await start(OTHER_KEY, deathcup_abandon_lost_cups=True)
    assert lost == [HERE]
    await other.act(GM, actions.AbandonCups())
    assert (await start(OTHER_KEY))[1] == []
    assert list(await site.store.sealed()) == [ABROAD]


async def test_a_bare_cups_dice_need_their_key_too(start, site):
    await site.act(ANN, actions.SealName(name="Ilse", rule="5e"))
    await site.act(ANN, actions.SealName(name="Bo", rule="2d6: 2-5 dead; 6+ winded"))
    with pytest.raises(CannotStart, match="different seal key"):
        await start(OTHER_KEY)
    other = Site(site.database, OTHER_KEY)
    with pytest.raises(Refusal, match="another key"):
        await other.act(GM, actions.CheckVitals(target="Bo"))
    assert (await start(OTHER_KEY, deathcup_abandon_lost_cups=True))[1] == [HERE]
    (outcome,) = await other.act(GM, actions.AbandonCups())
    assert [record.event.who.name for record in outcome.records] == ["Bo"]
    assert [it.cup.who.name for it in (await other.table()).bare_cups] == ["Ilse"]
    assert (await start(OTHER_KEY))[1] == []


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_file_that_is_no_database_is_named(start, tmp_path):
    (tmp_path / "junk").write_text("junk " * 100)
    junk = Database(f"sqlite:///{tmp_path}/junk")
    with pytest.raises(CannotStart, match="not a database"):
        await start(KEY, junk)
    await junk.close()
