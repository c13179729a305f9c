"""New fields in the stored JSON, each with a default. An older release would drop them."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
