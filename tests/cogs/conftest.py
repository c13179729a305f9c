import pytest
import simcord

from cogs.listeners import Sweeper
from tests.cogs.club import open_club


@pytest.fixture(autouse=True)
def patient_bot(monkeypatch):
    """A busy machine must not turn a reply into a late one."""
    monkeypatch.setattr("bot.delivery.reply.PATIENCE", 600)
    monkeypatch.setattr("bot.handlers.suggest.PATIENCE", 600)


@pytest.fixture(autouse=True)
def brisk_simcord(monkeypatch):
    """SimCord looks every 50 ms whether the bot has finished, which is most of a test's time."""
    monkeypatch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.003)


@pytest.fixture(autouse=True)
def rare_polling():
    """SimCord runs every turn of a loop while it skips time, and some tests skip days."""
    usual = Sweeper.forget_pending.seconds
    Sweeper.forget_pending.change_interval(hours=1)
    yield
    Sweeper.forget_pending.change_interval(seconds=usual)


@pytest.fixture(autouse=True)
def no_invalid_message(caplog):
    """The bot plays on when Discord refuses a message, so only its log would tell."""
    yield
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert not [line for line in logged if "error code: 50035" in line or "failed" in line]


@pytest.fixture
async def club(tmp_path):
    async with open_club(tmp_path) as club:
        yield club


@pytest.fixture(params=["froth", "dt"])
def ruleset(request):
    return request.param


@pytest.fixture
def gm(club):
    return club.gm


@pytest.fixture
def ann(club):
    return club.ann


@pytest.fixture
def ben(club):
    return club.ben
