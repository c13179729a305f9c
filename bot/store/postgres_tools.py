"""PostgreSQL's backups are written and read by its own client tools."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path

from sqlalchemy import URL

from bot.settings import CannotStart
from bot.store.postgres_url import for_libpq

DUMP_HEADER = b"PGDMP"


def find(tool: str) -> str:
    if path := shutil.which(tool):
        return path
    raise CannotStart(
        f"A PostgreSQL backup or restore needs {tool}. Install PostgreSQL's client tools."
    )


def dump(url: URL, file: Path) -> None:
    _run("pg_dump", "--format=custom", f"--file={file}", for_libpq(url), password=url.password)


def read_through(file: Path) -> None:
    """Unpack all of a dump, and raise `CannotStart` if it is cut short or damaged."""
    _run("pg_restore", f"--file={os.devnull}", str(file.absolute()))


def schemas(file: Path) -> list[str]:
    """Return the schemas in which a dump has Deathcup's tables."""
    return re.findall(r" TABLE (\S+) tables ", _run("pg_restore", "--list", str(file.absolute())))


def revision(file: Path, schema: str) -> str | None:
    """Return the revision of a dump's tables, or None if it has none."""
    options = ("--data-only", f"--schema={schema}", "--table=alembic_version", "--file=-")
    found = re.search(r"FROM stdin;\n(\d+)\n", _run("pg_restore", *options, str(file.absolute())))
    return found[1] if found else None


def load(url: URL, file: Path, schema: str, dropping: Collection[str]) -> None:
    """Drop some tables and load one schema of a dump, in one transaction."""
    # pg_restore's own --clean would leave the tables that are newer than the dump.
    drops = [f'--command=DROP TABLE "{table}"' for table in dropping]
    with tempfile.TemporaryDirectory() as folder:
        script = f"--file={Path(folder, 'restore.sql')}"
        only = ("--no-owner", "--no-privileges", f"--schema={schema}")
        _run("pg_restore", *only, script, str(file.absolute()))
        whole = ("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1")
        _run("psql", *whole, *drops, script, for_libpq(url), password=url.password)


def _run(tool: str, *arguments: str, password: str | None = None) -> str:
    # The password goes by the environment, since anyone can read a command line.
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    command = [find(tool), *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, errors="replace")
    if done.returncode:
        raise CannotStart(f"{tool} failed: {' '.join(done.stderr.split())}")
    return done.stdout
