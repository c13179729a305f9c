"""A consistent copy of the database, taken while the bot runs."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from bot.settings import CannotStart
from bot.store.database import parse
from bot.store.postgres_url import for_libpq


def backup(url: str, target: Path) -> None:
    """The copy appears whole or not at all, and only its owner can read it."""
    parsed = parse(url)
    if target.exists():
        raise CannotStart(f"{target} already exists. Name a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, "backup")
            copy = _copy_sqlite if parsed.get_backend_name() == "sqlite" else _dump_postgres
            copy(parsed, draft)
            draft.chmod(0o600)
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise CannotStart(f"The backup to {target} failed: {error}. Fix that and retry.") from None


def _copy_sqlite(url: URL, draft: Path) -> None:
    source = Path(url.database or "")
    if not source.is_file():
        raise CannotStart(f"There is no database at {source}. Check DEATHCUP_DATA_DIR.")
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
        live.backup(copy)


def _dump_postgres(url: URL, draft: Path) -> None:
    pg_dump = shutil.which("pg_dump")
    if pg_dump is None:
        raise CannotStart("A PostgreSQL backup needs pg_dump. Install PostgreSQL's client tools.")
    # The password goes by the environment, since anyone can read a command line.
    environment = os.environ | ({"PGPASSWORD": url.password} if url.password else {})
    command = [pg_dump, "--format=custom", f"--file={draft}", for_libpq(url)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise CannotStart(f"pg_dump failed: {' '.join(done.stderr.split())}")
