"""With DEATHCUP_BACKUP_DIR, the bot saves one checked backup for each day in UTC, and keeps seven.

The folder holds the list of what was saved, so restarts, restores and shard processes agree. A file
that is not on the list is never deleted, whatever its name.
"""

import asyncio
import logging
import os
import re
import tempfile
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from bot import seal
from bot.disk import flush_folder
from bot.service import inspection
from bot.settings import CannotStart, Settings, sqlite_url
from bot.store import postgres_tools
from bot.store.backup import backup
from bot.store.database import Unavailable, parse
from bot.store.replacing import scratch_folder

log = logging.getLogger(__name__)

KEPT = 7

_NAME = re.compile(r"deathcup-daily-(?P<day>\d{4}-\d\d-\d\d)(?P<damaged>-damaged)?\.(db|dump)")


class DailyBackups:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._list = folder / ".deathcup-daily.list"
        self._is_sqlite = parse(settings.database).get_backend_name() == "sqlite"

    def prepare(self) -> None:
        """Make the folder, or raise `CannotStart` if no backup could be saved in it."""
        folder, key = self._folder, self._settings.deathcup_data_dir / seal.KEY_FILE
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise CannotStart(
                f"The backup folder {folder} can't be used ({error.strerror}). "
                "Fix its permissions, or point DEATHCUP_BACKUP_DIR elsewhere."
            ) from None
        if not self._is_sqlite:
            postgres_tools.find("pg_dump")
            postgres_tools.find("pg_restore")
        if key.exists() and key.resolve().is_relative_to(folder.resolve()):
            log.warning(
                "The seal key is in the backup folder, so a copy of that folder gives the sealed "
                "dice away. Point DEATHCUP_BACKUP_DIR elsewhere."
            )

    def take(self, today: date) -> None:
        """Save today's backup unless there is one, and log any failure. Call it in a thread."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._folder / ".deathcup-daily.lock", blocking=False):
                if all(name["day"] != str(today) for name in self._names()):
                    self._save(today)
                self._delete_old(today)
        except Timeout:
            log.debug("Another process is taking the daily backup")
        except (CannotStart, Unavailable, OSError) as error:
            log.error("The daily backup failed, and is tried again in an hour: %s", error)
        except Exception:
            log.exception("The daily backup failed, and is tried again in an hour")

    def _save(self, today: date) -> None:
        url = self._settings.database
        with scratch_folder(self._folder / ".deathcup-daily.draft") as scratch:
            draft = backup(url, scratch / "backup")
            if self._is_sqlite:
                url = sqlite_url(draft)
            else:
                # A dump can't be queried, so its tables are read in the database.
                postgres_tools.read_through(draft)
            damage = asyncio.run(inspection.inspect(self._settings, url)).damage
            stem = f"deathcup-daily-{today}-damaged" if damage else f"deathcup-daily-{today}"
            file = self._folder / (stem + (".db" if self._is_sqlite else ".dump"))
            if os.path.lexists(file):
                raise CannotStart(f"{file} is in the way, and this bot didn't save it. Move it.")
            self._write_list(file.name)
            draft.rename(file)
        flush_folder(self._folder)
        if damage:
            log.error(
                "Saved %s. %s The last good backups stay until that is mended "
                "(see docs/hosting.md).",
                file,
                damage,
            )
        else:
            log.info("Saved the daily backup %s", file)

    def _delete_old(self, today: date) -> None:
        """Delete each backup that has seven later ones. A good one needs seven good ones."""
        # A date from a clock that ran ahead must not push out the real ones.
        names = [name for name in self._names() if name["day"] <= str(today)]
        for name in names:
            later = [it for it in names if it["day"] > name["day"]]
            if sum(1 for it in later if name["damaged"] or not it["damaged"]) >= KEPT:
                (self._folder / name[0]).unlink()
                # An old backup that the host brings back to restore it must not be deleted again.
                self._write_list()

    def _names(self) -> list[re.Match[str]]:
        """Return the names of the backups that were saved here, and are still here."""
        listed = self._list.read_text(errors="replace").split() if self._list.exists() else []
        names = filter(None, map(_NAME.fullmatch, sorted(set(listed))))
        return [name for name in names if (self._folder / name[0]).is_file()]

    def _write_list(self, *new: str) -> None:
        draft = self._list.with_suffix(".new")
        draft.write_text("\n".join([*(name[0] for name in self._names()), *new]))
        draft.replace(self._list)
