"""Daily backups, on real files. tests/process/ has them in running shard processes."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import date, timedelta

import pytest
import simcord
from filelock import FileLock

from bot.client import create_bot
from bot.hosting.restoring import restore
from bot.seal import KEY_FILE
from bot.service import startup
from bot.service.daily_backups import DailyBackups
from bot.settings import CannotStart, Settings
from bot.store.backup import backup
from bot.store.database import Database
from tests.cogs.conftest import rare_polling
from tests.releases.formats import KEPT, head
from tests.store.damage import zero_a_page
from tests.store.databases import fresh, needs_postgres


class Host:
    def __init__(self, root, **more):
        self.data = shutil.copytree(KEPT / head() / "froth", root / "data")
        self.file, self.folder = self.data / "deathcup.db", root / "backups"
        self.settings = Settings.model_validate(
            {"deathcup_data_dir": self.data, "deathcup_backup_dir": self.folder} | more
        )

    def on(self, *days):
        """Start anew on each of these days of March."""
        for day in days:
            DailyBackups(self.settings, self.folder).take(date(2027, 3, 1) + timedelta(day - 1))

    @property
    def saved(self):
        names = [it.name for it in self.folder.iterdir() if it.suffix not in (".lock", ".list")]
        return sorted(
            it.removeprefix("deathcup-daily-2027-03-").removesuffix(".db") for it in names
        )


def days(first, last, suffix=""):
    return [f"{day:02}{suffix}" for day in range(first, last + 1)]


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


def test_one_a_day_is_saved_without_the_key_and_can_be_restored(host):
    host.on(1)
    (file,) = host.folder.glob("*.db")
    first = file.stat()
    host.on(1, 1)
    assert host.saved == ["01"] and file.stat().st_mtime_ns == first.st_mtime_ns
    assert (first.st_mode & 0o777, host.folder.stat().st_mode & 0o777) == (0o600, 0o700)
    assert (host.data / KEY_FILE).read_bytes().strip() not in file.read_bytes()
    assert restore(host.settings, file).warnings == []


def test_the_last_seven_stay_and_so_does_all_that_is_not_a_daily_backup(host):
    backup(host.settings.database, f"{host.folder}/")
    for name in ("notes.txt", "deathcup-daily-2020-01-01.db", "deathcup-daily-2099-01-01.db"):
        (host.folder / name).touch()
    (host.folder / "deathcup-daily-2020-01-02.db").symlink_to(host.file)
    (host.folder / "deathcup-daily-2020-01-03.db").mkdir()
    others = host.saved
    host.on(*range(1, 9), 30)
    assert host.saved == sorted([*others, *days(3, 8), "30"])


def test_an_old_backup_that_is_brought_back_stays(host):
    host.on(*range(1, 9))
    (host.folder / "deathcup-daily-2027-03-01.db").write_text("brought back")
    host.on(8, 9)
    assert host.saved == ["01", *days(3, 9)]


def test_a_file_under_todays_name_is_not_written_over(host, caplog):
    host.folder.mkdir()
    (file := host.folder / "deathcup-daily-2027-03-01.db").write_text("the host's own")
    host.on(*range(1, 10))
    assert file.read_text() == "the host's own" and "is in the way" in caplog.text


def test_a_failed_backup_displaces_nothing_and_is_tried_again(host, caplog):
    host.on(*range(1, 8))
    whole = host.file.read_bytes()
    zero_a_page(host.file, "steps")
    host.on(8, 9)
    assert host.saved == days(1, 7) and caplog.text.count("The daily backup failed") == 2
    host.file.write_bytes(whole)
    host.on(9)
    assert host.saved == [*days(2, 7), "09"]


def test_one_with_a_damaged_table_is_saved_but_displaces_no_good_one(host, caplog):
    host.on(*range(1, 8))
    whole = host.file.read_bytes()
    with closing(sqlite3.connect(host.file)) as connection, connection:
        connection.execute("UPDATE tables SET state = x'7b'")
    host.on(*range(8, 17))
    assert host.saved == days(1, 7) + days(10, 16, "-damaged") and "are damaged" in caplog.text
    host.file.write_bytes(whole)
    host.on(*range(17, 24))
    assert host.saved == days(17, 23)


def test_it_gives_way_to_another_process_and_clears_up_after_a_killed_one(host):
    (host.folder / ".deathcup-daily.draft").mkdir(parents=True)
    (host.folder / ".deathcup-daily.draft" / "backup").write_text("half")
    with FileLock(host.folder / ".deathcup-daily.lock"):
        host.on(1)
    assert host.saved == [".deathcup-daily.draft"]
    host.on(1)
    assert host.saved == ["01"]


def test_a_folder_that_holds_the_key_is_warned_of(host, caplog):
    DailyBackups(host.settings, host.data / "backups").prepare()
    assert not caplog.text
    DailyBackups(host.settings, host.data).prepare()
    assert "The seal key is in the backup folder" in caplog.text


@pytest.mark.long
@pytest.mark.usefixtures(rare_polling.__name__)
async def test_a_running_bot_saves_one_each_day_off_the_event_loop(host, monkeypatch):
    threads, take = set(), DailyBackups.take
    monkeypatch.setattr(
        DailyBackups, "take", lambda *it: (threads.add(threading.current_thread()), take(*it))
    )
    bot = create_bot(host.settings.model_copy(update={"shard_count": 1}))
    async with simcord.run(bot, settle_timeout=20) as env:
        assert len(host.saved) == 1
        await env.advance_time(24 * 3_600)
    await bot.close_database()
    assert len(host.saved) == 2 and threading.current_thread() not in threads


@needs_postgres
async def test_postgresql_is_dumped_or_its_missing_tool_is_named(tmp_path, monkeypatch):
    async with fresh("postgresql") as url:
        host, database = Host(tmp_path, database_url=url), Database(url)
        await startup.prepare(host.settings, database)
        await database.close()
        await asyncio.to_thread(host.on, 1)
    assert host.saved == ["01.dump"]
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CannotStart, match="needs pg_dump"):
        DailyBackups(host.settings, host.folder).prepare()
