"""A backup takes the place of SQLite's file in such steps that a kill leaves one or the other."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.disk import flush_folder
from bot.settings import CannotStart
from bot.store.backup import dated_file
from bot.store.locking import lock_file

# SQLite applies these to whichever file has the database's name.
_LOGS = ("-wal", "-journal")


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """Make a private folder, in place of any that a kill left. The caller must hold a lock."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def copy(source: Path, target: Path) -> None:
    """Copy a database and its logs byte for byte, for the owner's eyes only."""
    for suffix in ("", *_LOGS):
        if Path(f"{source}{suffix}").exists():
            with Path(f"{source}{suffix}").open("rb") as old:
                Path(f"{target}{suffix}").touch(0o600)
                with Path(f"{target}{suffix}").open("wb") as new:
                    shutil.copyfileobj(old, new)
                    new.flush()
                    os.fsync(new.fileno())


def replace(live: Path, draft: Path) -> Path | None:
    """Move `draft` to `live`, and return where the replaced database is kept, if there was one.

    `draft` must have no log, and be in a scratch folder on the same disk.
    """
    _empty_the_log(live)
    before = live.stat() if live.exists() else None
    owner = before or live.parent.stat()
    kept = _keep(live, draft.with_name("replaced"))
    draft.chmod(0o600 | (before.st_mode & 0o666 if before else 0))
    if hasattr(os, "chown"):
        # A restore by root must leave files that the bot's user can open.
        for file in filter(None, (draft, kept, lock_file(live))):
            with suppress(PermissionError):
                os.chown(file, owner.st_uid, owner.st_gid)
    for suffix in (*_LOGS, "-shm"):
        Path(f"{live}{suffix}").unlink(missing_ok=True)
    flush_folder(live.parent)
    draft.replace(live)
    flush_folder(live.parent)
    return kept


def _empty_the_log(live: Path) -> None:
    """Move the log's commits into the file if it can be opened, and refuse if it is in use."""
    # SQLite would delete the log of an empty file.
    if not live.exists() or live.stat().st_size <= 1:
        return
    try:
        with closing(sqlite3.connect(live, timeout=1)) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        # An earlier release takes no lock of ours, but SQLite knows that it has the file open.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise CannotStart(
                f"Another program has {live} open. Stop the bot or that program, and retry."
            ) from None


def _keep(live: Path, draft: Path) -> Path | None:
    copy(live, draft)
    suffixes = [suffix for suffix in (*_LOGS, "") if Path(f"{draft}{suffix}").exists()]
    kept = dated_file(live.parent, f"{live.stem}-replaced", ".db")
    for suffix in suffixes:
        Path(f"{draft}{suffix}").rename(f"{kept}{suffix}")
    flush_folder(live.parent)
    return kept if "" in suffixes else None
