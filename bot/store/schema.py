"""The database's tables. `migrations/` has to agree, and a test holds it to that."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

_HAS_SNAPSHOT = text("snapshot IS NOT NULL")

tables = Table(
    "tables",
    metadata,
    Column("channel", BigInteger, primary_key=True, autoincrement=False),
    Column("guild", BigInteger, nullable=False, index=True),
    Column("revision", Integer, nullable=False),
    Column("state", LargeBinary, nullable=False),
    # Copied out of the state, so that start-up needn't read every table.
    Column("due", Double),
    Column("sealed", Boolean, nullable=False),
    # When the bot was first seen to be out of the server.
    Column("left_at", Double),
)

steps = Table(
    "steps",
    metadata,
    # The key is the revision check: of two writers who read one revision, one gets the next.
    Column("channel", BigInteger, primary_key=True),
    Column("revision", Integer, primary_key=True),
    # The interaction's id, so that none takes effect twice.
    Column("receipt", BigInteger, unique=True),
    Column("entries", LargeBinary, nullable=False),
    # The table before this step, for as long as it can be undone.
    Column("snapshot", LargeBinary),
    Column("undoes", Integer),
    # So that clearing out snapshots costs the same however long the history is.
    Index(
        "ix_steps_snapshots", "channel", sqlite_where=_HAS_SNAPSHOT, postgresql_where=_HAS_SNAPSHOT
    ),
)

# Who has characters at which table.
players = Table(
    "players",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("player", BigInteger, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Index("ix_players_guild_player", "guild", "player"),
)

# Each channel's `PostedMessages`: which message shows which card. Undo never touches it.
boards = Table(
    "boards",
    metadata,
    Column("channel", BigInteger, primary_key=True, autoincrement=False),
    Column("board", LargeBinary, nullable=False),
    # The table's revision that the channel shows in full. Below the table's own, cards are owed.
    Column("shown", Integer),
)

# Requests that wait on a private picker or confirmation.
drafts = Table(
    "drafts",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("channel", BigInteger, nullable=False),
    Column("author", BigInteger, nullable=False, index=True),
    Column("made_at", Double, nullable=False),
    Column("draft", LargeBinary, nullable=False),
)

bestiary = Table(
    "bestiary",
    metadata,
    Column("author", BigInteger, primary_key=True, autoincrement=False),
    # The whole bestiary: it is small, and always read and written as one.
    Column("entries", LargeBinary, nullable=False),
    Column("revision", Integer, nullable=False),
)

facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
