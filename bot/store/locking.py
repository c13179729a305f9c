"""A lock beside SQLite's file keeps a restore and a running bot apart.

Bot processes share it, and a restore holds it alone. The system frees it when its holder ends,
however that happens.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import ReadWriteLock, Timeout

from bot.settings import CannotStart

_RESTORING = "A restore is under way. Start the bot once it has ended."
_RUNNING = (
    "The bot is running on this database, or another restore is. Stop every process of the bot, "
    "and retry."
)


def lock_file(database: Path) -> Path:
    """Return the lock's path, which is the same by whichever link the database is reached."""
    return Path(f"{database.resolve()}.lock")


@contextmanager
def locked(database: Path, *, alone: bool) -> Iterator[None]:
    """Hold the database's lock, `alone` or shared, or raise `CannotStart` without waiting."""
    file = lock_file(database)
    with ExitStack() as held:
        try:
            lock = ReadWriteLock(file, blocking=False, is_singleton=False)
            held.enter_context(closing(lock))
            (lock.acquire_write if alone else lock.acquire_read)()
        except Timeout:
            raise CannotStart(_RUNNING if alone else _RESTORING) from None
        except (OSError, ValueError, sqlite3.Error) as error:
            raise CannotStart(
                f"The lock {file} can't be used ({error}). Let the bot's user write to it and to "
                "its folder. While no bot runs, it is safe to delete."
            ) from None
        yield
