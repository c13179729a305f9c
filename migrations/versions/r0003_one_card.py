"""Erasures that wait for a damaged table, and new fields in the stored JSON.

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
