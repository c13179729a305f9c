"""These are the database's tables. A test checks that `migrations/` agrees with them."""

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
)

metadata = MetaData()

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
    # Set if the server has the commands without the bot user, so that it only seems left.
    Column("without_bot", Boolean),
    # For a thread or a forum post, the channel that it is in.
    Column("parent", BigInteger, index=True),
    Column("changed_at", Double),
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
    Column("undoes", Integer),
)

# The state before a step, compressed, for as long as it can be undone. Were it in `steps`,
# clearing it would leave a gap beside each step that no later one could use.
snapshots = Table(
    "snapshots",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("state", LargeBinary, nullable=False),
)

# What seldom changes in a state, such as a sheet. States and snapshots hold only its key.
parts = Table(
    "parts",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    # The revision that stopped using it. Snapshots up to that one may still need it.
    Column("retired", Integer),
    Column("data", LargeBinary, nullable=False),
    Index("ix_parts_retired", "channel", "retired"),
)

# Everyone whom a table or its history may name: where erasing a person has to look.
visitors = Table(
    "visitors",
    metadata,
    Column("person", BigInteger, primary_key=True),
    Column("channel", BigInteger, primary_key=True, index=True),
    Column("guild", BigInteger, nullable=False),
)

# Erasures that are asked for and not yet done. Each is for the process that has the server.
erasures = Table(
    "erasures",
    metadata,
    Column("person", BigInteger, primary_key=True),
    Column("guild", BigInteger, primary_key=True),
)

# What is left of an erasure at a table that is set aside. It is done once the table can be read.
held_erasures = Table(
    "held_erasures",
    metadata,
    Column("person", BigInteger, primary_key=True),
    Column("channel", BigInteger, primary_key=True),
    Column("guild", BigInteger, nullable=False),
)

# Who owns or stands in for a character at which table.
players = Table(
    "players",
    metadata,
    Column("channel", BigInteger, primary_key=True),
    Column("player", BigInteger, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Index("ix_players_guild_player", "guild", "player"),
)

# Each channel's board, which records which message shows which card. Undo never touches it.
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

# Each uploader has a copy of their own, so that erasing one person costs nobody else a picture.
portraits = Table(
    "portraits",
    metadata,
    # The image's SHA-256, in hex.
    Column("id", Text, primary_key=True),
    Column("author", BigInteger, primary_key=True, index=True),
    Column("saved_at", Double, nullable=False),
    Column("image", LargeBinary, nullable=False),
)

# The rules that GMs have saved with /cup rule.
death_rules = Table(
    "death_rules",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    # The name's `names.spelling`.
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("author", BigInteger, nullable=False, index=True),
    Column("rule", LargeBinary, nullable=False),
    # As in `tables`.
    Column("left_at", Double),
    Column("without_bot", Boolean),
)

# What a server has set for all of its tables, as JSON.
servers = Table(
    "servers",
    metadata,
    Column("guild", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", LargeBinary, nullable=False),
    # As in `tables`.
    Column("left_at", Double),
    Column("without_bot", Boolean),
)

# A row in any of these keeps its server's data, until the bot has been out of it for long enough.
KEPT_BY_SERVER = (tables, death_rules, servers)

facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
