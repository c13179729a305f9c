"""Each database error is explained to the host by its cause and the step that fixes it."""

DAMAGED = "The database is damaged. Keep a copy of it, and restore a backup (see docs/hosting.md)."
_READ_ONLY = (
    "The database is read-only. Let the bot's user write to its file, to its -wal and -shm files "
    "and to their folder."
)
_FULL = "The database's disk is full. Free some space, and retry."

# By SQLite's name for the error, or by PostgreSQL's SQLSTATE.
_EXPLAINED = {
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": (
        "The database's file is damaged, or is not a database. Keep a copy of it, and restore a "
        "backup (see docs/hosting.md)."
    ),
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": (
        "The database's file can't be opened. Check DATABASE_URL and DEATHCUP_DATA_DIR, and let "
        "the bot's user read and write the file and its folder."
    ),
    "SQLITE_BUSY": "The database is locked by another program. Close that program, and retry.",
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": "The database's disk failed a read or a write. Check it and its free space.",
    "25006": "The database is read-only. Point DATABASE_URL at a server that takes writes.",
    "42501": "The database's user lacks a privilege. Make that user the database's owner.",
    "53100": _FULL,
    "XX001": DAMAGED,
    "XX002": DAMAGED,
}


def explain(error: BaseException) -> str:
    """Return one line that explains `error`, chosen by the driver's error among its causes."""
    cause: BaseException | None = error
    while cause:
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        # SQLite may add a detail, as in SQLITE_READONLY_DIRECTORY.
        if explained := _EXPLAINED.get("_".join(code.split("_")[:2])):
            return explained
        cause = cause.__cause__
    return f"The database can't be opened ({error}). Check DATABASE_URL and DEATHCUP_DATA_DIR."
