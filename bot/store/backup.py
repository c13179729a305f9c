"""A backup is a consistent copy of the database, which can be taken while the bot runs."""

import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlalchemy import URL

from bot.settings import CannotStart
from bot.store import faults, postgres_tools
from bot.store.database import parse


def backup(url: str, target: Path | str) -> Path:
    """Save a copy as `target`, or under a dated name if that is a folder, and return its path.

    The copy appears whole and checked or not at all, and only its owner can read it.
    """
    parsed = parse(url)
    is_sqlite = parsed.get_backend_name() == "sqlite"
    try:
        file = _new_file(target, ".db" if is_sqlite else ".dump")
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, "backup")
            (_copy_sqlite if is_sqlite else postgres_tools.dump)(parsed, draft)
            draft.chmod(0o600)
            draft.rename(file)
    except OSError as error:
        raise CannotStart(
            f"The backup to {target} failed: {error.strerror}. Name a folder that exists and has "
            "room, and that you may write to."
        ) from None
    except sqlite3.Error as error:
        raise CannotStart(f"No backup was saved. {faults.explain(error)}") from None
    return file


def _new_file(target: Path | str, suffix: str) -> Path:
    path = Path(target)
    if path.is_dir() or str(target).endswith(("/", os.sep)):
        if path.is_file():
            raise CannotStart(f"{path} is a file. Move it away, or name another folder.")
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return dated_file(path, "deathcup", suffix)
    if os.path.lexists(path):
        raise CannotStart(f"{path} already exists. Name a new file, or a folder.")
    return path


def dated_file(folder: Path, prefix: str, suffix: str) -> Path:
    """Return a path in `folder` that is named by the time in UTC, and is not taken."""
    stem = f"{prefix}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    files = (folder / (f"{stem}_{n}{suffix}" if n > 1 else stem + suffix) for n in count(1))
    return next(file for file in files if not os.path.lexists(file))


def _copy_sqlite(url: URL, draft: Path) -> None:
    source = Path(url.database or "")
    if not source.is_file():
        raise CannotStart(f"There is no database at {source}. Check DEATHCUP_DATA_DIR.")
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
        # Pages are copied unread, so any damage is copied silently.
        live.backup(copy)
        if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise CannotStart(f"No backup was saved. {faults.DAMAGED}")
        if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'tables'").fetchone():
            raise CannotStart(
                f"No backup was saved. {source} is empty, or is not Deathcup's database. "
                "Check DEATHCUP_DATA_DIR, and keep your earlier backups."
            )
