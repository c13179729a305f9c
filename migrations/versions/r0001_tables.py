"""Tables, their history, and what goes with them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tables",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild", sa.BigInteger, nullable=False, index=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.Column("due", sa.Double),
        sa.Column("sealed", sa.Boolean, nullable=False),
        sa.Column("left_at", sa.Double),
    )
    op.create_table(
        "steps",
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("receipt", sa.BigInteger, unique=True),
        sa.Column("entries", sa.LargeBinary, nullable=False),
        sa.Column("snapshot", sa.LargeBinary),
        sa.Column("undoes", sa.Integer),
    )
    kept = sa.text("snapshot IS NOT NULL")
    op.create_index(
        "ix_steps_snapshots", "steps", ["channel"], sqlite_where=kept, postgresql_where=kept
    )
    op.create_table(
        "players",
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("player", sa.BigInteger, primary_key=True),
        sa.Column("guild", sa.BigInteger, nullable=False),
    )
    op.create_index("ix_players_guild_player", "players", ["guild", "player"])
    op.create_table(
        "boards",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("board", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "drafts",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("author", sa.BigInteger, nullable=False, index=True),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("draft", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "bestiary",
        sa.Column("author", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "facts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
