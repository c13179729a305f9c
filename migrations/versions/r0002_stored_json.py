"""New fields and kinds in the stored JSON, all with defaults. No column or row changes.

The revision is here so that an older release refuses the database, rather than drop what it
doesn't know.
"""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
