"""Ways to damage a database that a test has made."""

import sqlite3
from contextlib import closing

from sqlalchemy import select, update

from bot.store.database import Database
from bot.store.schema import tables


def zero_a_page(file, table):
    with closing(sqlite3.connect(file)) as connection:
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        root = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = connection.execute(root, [table]).fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(bytes(size))


async def replace_in_state(url, channel, old, new):
    database, here = Database(url), tables.c.channel == channel
    ((state,),) = await database.read(select(tables.c.state).where(here))
    assert old in state
    await database.execute(update(tables).where(here).values(state=state.replace(old, new, 1)))
    await database.close()
