"""What storage costs, through the service on SQLite, with no Discord.

python -m benchmarks.storage [growth] [bench] [reuse]
"""

import asyncio
import itertools
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import event

from benchmarks.players import FightPlayer
from bot import limits
from bot.combat import actions, prompts
from bot.combat.combatant import Combatant
from bot.combat.types import Caller
from bot.dice import RandomDice
from bot.rulesets.sheet import Ability, Item, Trait, Weapon
from bot.seal import Seal
from bot.service import erasure
from bot.service.tables import Origin, Tables
from bot.store.database import Database
from bot.store.store import Place, Store

# As long as Discord's.
GM = 1 << 60
_ids = itertools.count(GM + 1_000)


class Site:
    def __init__(self, database, file):
        self.file = file
        self.tables = Tables(Store(database), RandomDice(random.Random(0)), Seal("a benchmark's"))
        # The bytes handed to the database.
        self.written = 0
        for engine in database.engines:
            event.listen(engine, "before_cursor_execute", self._count)

    def _count(self, connection, cursor, statement, parameters, context, many):
        rows = parameters if many else [parameters]
        self.written += sum(len(v) if hasattr(v, "__len__") else 8 for row in rows for v in row)

    def size(self):
        """The file's bytes, how many of them are free, and the steps in it."""
        with closing(sqlite3.connect(self.file)) as db:
            return db.execute(
                "SELECT page_count * page_size, freelist_count * page_size,"
                " (SELECT count(*) FROM steps)"
                " FROM pragma_page_count, pragma_page_size, pragma_freelist_count"
            ).fetchone()


@asynccontextmanager
async def new_site():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "deathcup.db")
        database = Database(f"sqlite:///{file}")
        await database.migrate()
        try:
            yield Site(database, file)
        finally:
            await database.close()


def fullest(sheet, tag):
    """The sheet with as many parts as are allowed, under names as long as are allowed."""

    def names(kind, count):
        return [f"{kind} {tag} {n} ".ljust(limits.NAME, "x") for n in range(count)]

    return replace(
        sheet,
        weapons=tuple(Weapon(name=n, damage=3) for n in names("Weapon", limits.WEAPONS)),
        traits=tuple(Trait(n, 1) for n in names("Trait", limits.TRAITS)),
        items=tuple(map(Item, names("Item", limits.ITEMS))),
        abilities=tuple(Ability(n, uses=3) for n in names("Ability", limits.ABILITIES)),
    )


class Fight:
    """The fight of `benchmarks.load`: nobody falls, and every press is a move in the game."""

    def __init__(self, site):
        self.tables, self.place = site.tables, Place(next(_ids), next(_ids))

    def origin(self, user=GM):
        return Origin(
            self.place, Caller(user, name=f"Person {user % 999}"), time.time(), next(_ids)
        )

    async def act(self, action, user=GM):
        await self.tables.act(self.origin(user), action)

    async def begin(self, party=4, enemies=6):
        await self.act(actions.Start())
        for n in range(party):
            hero = actions.CreateCharacter(name=f"Hero {n}", stats=FightPlayer.HERO)
            await self.act(hero, GM + 1 + n)
        for _ in range(enemies // 6):
            await self.act(actions.AddEnemy(name="Goblin", count=6, stats=FightPlayer.ENEMY))
        await self.act(actions.Begin())
        return self

    async def crowd(self, benched, *, fill_sheets=False):
        """Add characters with full sheets to the bench, each with a player of their own."""

        def play(contexts):
            (ctx,) = contexts.values()
            table = ctx.table
            for c in table.characters + table.enemies if fill_sheets else ():
                c.sheet = fullest(c.sheet, c.id)
            for n in range(benched):
                sheet, owner = fullest(table.characters[0].sheet, n), GM + 100 + n
                name, id_ = f"Reserve {n} ".ljust(limits.NAME, "x"), ctx.world.new_id()
                pc = Combatant(id=id_, name=name, sheet=sheet, hp=9, owner=owner, seated=False)
                table.characters.append(pc)
                table.people[owner] = f"Person {n}"
            ctx.note("edited", table.characters[0])

        origin = self.origin()
        await self.tables.run(origin, [self.place.channel], self.tables.world(origin), play)

    async def next_press(self):
        table = await self.tables.cache.table(self.place.channel)
        prompt = next(iter(table.questions()), None) or table.prompts[0]
        match prompt:
            case prompts.Wound():
                return actions.AnswerWound(prompt=prompt.id, take="hp")
            case prompts.Counter():
                return actions.CounterAttack(prompt=prompt.id)
            case prompts.DodgeChoice() if table.has_free_dodge(table[prompt.who]):
                return actions.Dodge(prompt=prompt.id)
            case prompts.DodgeChoice():
                return actions.DontDodge(prompt=prompt.id)
            case prompts.Turn():
                return actions.Attack(prompt=prompt.id, target=table.enemies[0].id)
        return actions.AllAttack(prompt=prompt.id)

    async def play(self, presses):
        """Return the seconds of CPU that the presses took, in all threads."""
        spent = 0
        for _ in range(presses):
            action, began = await self.next_press(), time.process_time()
            await self.act(action)
            spent += time.process_time() - began
        return spent


async def _play_all(fights, presses):
    await asyncio.gather(*(fight.play(presses) for fight in fights))


async def growth():
    """Bytes on disk for each step, as 20 tables of 4 against 6 play"""
    async with new_site() as site:
        fights = [await Fight(site).begin() for _ in range(20)]
        for presses in (100, 400):
            await _play_all(fights, presses)
            size, _, steps = site.size()
            print(f"{steps:>8,} steps {size / steps:>8,.0f} bytes a step")


async def bench():
    """One press, by who is in the fight and who is on the bench"""
    most, presses = limits.CHARACTERS_A_TABLE, 200
    print(f"{'in the fight':<28}{'benched':>8}{'KB written':>12}{'CPU ms':>8}")
    for party, enemies, benched in ((4, 6, 0), (4, 6, most - 4), (30, 30, 0), (30, 30, most - 30)):
        async with new_site() as site:
            fight, full = await Fight(site).begin(party, enemies), party > 4
            await fight.crowd(benched, fill_sheets=full)
            site.written = 0
            ms = await fight.play(presses) / presses * 1000
            who = f"{party} against {enemies}" + ", full sheets" * full
            print(f"{who:<28}{benched:>8}{site.written / presses / 1000:>12.1f}{ms:>8.1f}")


async def reuse():
    """The file, as 40 tables finish a fight and lie idle, and then new ones play"""

    def report(when):
        size, free, steps = site.size()
        print(f"{when:<20}{size >> 10:>8,} KiB, {free >> 10:>6,} of them free, {steps:>6,} steps")

    async with new_site() as site:
        fights = [await Fight(site).begin() for _ in range(40)]
        await _play_all(fights, 40)
        for fight in fights:
            await fight.act(actions.End())
        report("played")
        await erasure.sweep(site.tables, time.time() + erasure.SNAPSHOTS_KEPT_FOR, bool, bool)
        report("idle, and swept")
        await _play_all([await Fight(site).begin() for _ in range(10)], 40)
        report("10 more have played")


async def main():
    parts = {part.__name__: part for part in (growth, bench, reuse)}
    for name in sys.argv[1:] or parts:
        print(f"\n{parts[name].__doc__}")
        await parts[name]()


if __name__ == "__main__":
    asyncio.run(main())
