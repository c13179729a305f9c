"""Playing through the service, with no Discord."""

import itertools
import zlib

from sqlalchemy import func, select

from bot.combat import actions
from bot.combat.types import Caller
from bot.dice import RandomDice
from bot.seal import Seal
from bot.service.tables import Origin, Tables
from bot.store import schema
from bot.store.store import Place, Store

# As long as Discord's, which overflow a 32-bit column.
GM, ANN, BOB, GUILD, OTHER_GUILD = range(1 << 60, (1 << 60) + 5)
HERE, THERE, ABROAD = Place(GUILD, 1 << 61), Place(GUILD, 2 << 61), Place(OTHER_GUILD, 3 << 61)
NOW = 1_800_000_000.0
KEY = "a key that only the tests use"

_receipts = itertools.count(1 << 59)


def call(user, place=HERE):
    return Origin(place, Caller(user, name=f"Person {user}"), NOW, next(_receipts))


class Site:
    """One process's service. A second one on the same database has its own cache and locks."""

    def __init__(self, database, key=KEY):
        self.database = database
        self.store = Store(database)
        self.tables = Tables(self.store, RandomDice(), Seal(key))

    async def act(self, user, action, place=HERE):
        return await self.tables.act(call(user, place), action)

    async def seat(self, place=HERE, user=ANN, name="Nanoc"):
        if not (await self.table(place)).gms:
            await self.act(GM, actions.Claim(), place)
        await self.act(user, actions.CreateCharacter(name=name, stats="Level 1; HP 900"), place)

    async def hurt(self, amount=1, place=HERE, name="Nanoc"):
        await self.act(GM, actions.ChangeHp(target=name, amount=-amount), place)

    async def table(self, place=HERE):
        """As stored, whatever this process has cached."""
        return await Site(self.database).tables.cache.table(place.channel)

    async def count(self, table):
        return (await self.database.read(select(func.count()).select_from(table)))[0][0]

    async def snapshots(self):
        rows = await self.database.read(select(schema.snapshots.c.revision))
        return {row.revision for row in rows}

    async def dump(self):
        return await dump(self.database)


async def dump(database):
    """Every stored value, as text, but for facts about the installation."""
    tables = [table for table in schema.metadata.sorted_tables if table is not schema.facts]
    rows = [await database.read(select(table)) for table in tables]
    snapshots = await database.read(select(schema.snapshots.c.state))
    return str([rows, [zlib.decompress(row.state) for row in snapshots]])
