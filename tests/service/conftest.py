import pytest

from bot.store.database import Database
from bot.store.store import Store
from tests.service.playing import Site
from tests.store.databases import KINDS, fresh


@pytest.fixture(params=KINDS)
async def url(request, tmp_path):
    async with fresh(request.param, tmp_path) as url:
        yield url


@pytest.fixture
async def database(url):
    database = Database(url)
    await database.migrate()
    yield database
    await database.close()


@pytest.fixture
def store(database):
    return Store(database)


@pytest.fixture
def site(database):
    return Site(database)
