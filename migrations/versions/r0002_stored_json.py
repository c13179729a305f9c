"""New fields and kinds in the stored JSON, all with defaults, and what each channel has shown."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("boards", sa.Column("shown", sa.Integer))
    # What was played before is not told again.
    op.execute(
        "UPDATE boards SET shown ="
        " (SELECT revision FROM tables WHERE tables.channel = boards.channel)"
    )
