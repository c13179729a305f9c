"""New fields in the stored JSON, snapshots and parts kept apart, portraits, and erasure's index.

States stay as they are: each is packed into parts at its table's next step.
"""

import json
import re
import time
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_USER = re.compile(rb'"user":(\d+)')


def upgrade() -> None:
    op.add_column("boards", sa.Column("shown", sa.Integer))
    # What was played before is not told again.
    op.execute(
        "UPDATE boards SET shown ="
        " (SELECT revision FROM tables WHERE tables.channel = boards.channel)"
    )
    op.execute(
        sa.text(
            "INSERT INTO boards (channel, board, shown) SELECT channel, :board, revision"
            " FROM tables WHERE channel NOT IN (SELECT channel FROM boards)"
        ).bindparams(sa.bindparam("board", b"{}", type_=sa.LargeBinary))
    )
    op.add_column("tables", sa.Column("without_bot", sa.Boolean))
    op.add_column("tables", sa.Column("parent", sa.BigInteger))
    op.create_index("ix_tables_parent", "tables", ["parent"])
    op.add_column("tables", sa.Column("changed_at", sa.Double))
    op.execute(sa.text("UPDATE tables SET changed_at = :now").bindparams(now=time.time()))
    op.create_table(
        "parts",
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("retired", sa.Integer),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_parts_retired", "parts", ["channel", "retired"])
    op.create_table(
        "erasures",
        sa.Column("person", sa.BigInteger, primary_key=True),
        sa.Column("guild", sa.BigInteger, primary_key=True),
    )
    op.create_table(
        "portraits",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("author", sa.BigInteger, primary_key=True, index=True),
        sa.Column("saved_at", sa.Double, nullable=False),
        sa.Column("image", sa.LargeBinary, nullable=False),
    )
    _move_snapshots()
    _index_visitors()


def _move_snapshots() -> None:
    snapshots = op.create_table(
        "snapshots",
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    held = "SELECT revision, snapshot FROM steps WHERE channel = :channel AND snapshot IS NOT NULL"
    for channel in _channels():
        rows = [
            {"channel": channel, "revision": step, "state": zlib.compress(snapshot, 1)}
            for step, snapshot in op.get_bind().execute(sa.text(held), {"channel": channel})
        ]
        op.bulk_insert(snapshots, rows)
    op.drop_index("ix_steps_snapshots", "steps")
    # On SQLite this copies the table, which closes the gaps that snapshots left in it.
    with op.batch_alter_table("steps") as steps:
        steps.drop_column("snapshot")


def _index_visitors() -> None:
    visitors = op.create_table(
        "visitors",
        sa.Column("person", sa.BigInteger, primary_key=True),
        sa.Column("channel", sa.BigInteger, primary_key=True, index=True),
        sa.Column("guild", sa.BigInteger, nullable=False),
    )
    table = sa.text("SELECT guild, state FROM tables WHERE channel = :channel")
    history = sa.text("SELECT entries FROM steps WHERE channel = :channel")
    for channel in _channels():
        guild, stored = op.get_bind().execute(table, {"channel": channel}).one()
        state = json.loads(stored)
        people = {*state.get("gms", ()), *map(int, state.get("people", ()))}
        people |= {pc["owner"] for pc in state.get("characters", ())}
        for entries in op.get_bind().scalars(history, {"channel": channel}):
            people |= {*map(int, _USER.findall(entries))}
        op.bulk_insert(
            visitors, [{"person": p, "channel": channel, "guild": guild} for p in people]
        )


def _channels() -> list[int]:
    return list(op.get_bind().scalars(sa.text("SELECT channel FROM tables")))
