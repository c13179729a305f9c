"""This adds held erasures, saved death rules, servers' settings, and new fields in the stored JSON.

Each field has a default. An older release would drop them.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "held_erasures",
        sa.Column("person", sa.BigInteger, primary_key=True),
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("guild", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "death_rules",
        sa.Column("guild", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("author", sa.BigInteger, nullable=False, index=True),
        sa.Column("rule", sa.LargeBinary, nullable=False),
        sa.Column("left_at", sa.Double),
        sa.Column("without_bot", sa.Boolean),
    )
    op.create_table(
        "servers",
        sa.Column("guild", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("settings", sa.LargeBinary, nullable=False),
        sa.Column("left_at", sa.Double),
        sa.Column("without_bot", sa.Boolean),
    )
