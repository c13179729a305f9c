"""Every figure in docs/performance.md, each beside what it is compared with, from one run.

python -m benchmarks.report [busy] [alone] [paced] [grown] [memory] [simulator]
"""

import asyncio
import sqlite3
import sys
import time
from contextlib import closing

from benchmarks.challenge import staged
from benchmarks.load import HEADINGS, SUBJECTS, columns, drive, row, seated
from bot.analysis.simulate import simulate
from bot.rulesets import RULESETS, catalog

SECONDS = 20
TABLES = 50

_COUNTED = ("tables", "steps")
_GROW = """
BEGIN IMMEDIATE;
CREATE TEMP TABLE nine AS WITH copies(n) AS (VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9))
    SELECT n FROM copies;
CREATE TEMP TABLE twins AS SELECT channel, abs(random()) AS twin FROM tables, nine;
INSERT INTO steps (channel, revision, receipt, entries)
    SELECT channel, revision - n * 1000000, random(), entries FROM steps, nine;
INSERT INTO steps (channel, revision, receipt, entries)
    SELECT twin, revision, random(), entries FROM steps JOIN twins USING (channel);
INSERT INTO tables (channel, guild, revision, state, sealed)
    SELECT twin, guild, revision, state, sealed FROM tables JOIN twins USING (channel);
COMMIT;
PRAGMA wal_checkpoint(TRUNCATE);
"""


async def _beside_the_references(tables, pause=0):
    results = {}
    for name, subject in SUBJECTS.items():
        async with seated(subject, tables) as (bot, players):
            results[name] = await drive(bot, players, seconds=SECONDS, pause=pause)
        print(row(name, results[name]))
    _compare(results["deathcup"], results["baseline"], "the baseline's")


def _compare(ours, theirs, whose):
    p50, p99 = (ours.percentile(p) / theirs.percentile(p) for p in (50, 99))
    print(f"=> {ours.rate / theirs.rate:.2f} of {whose} rate, {p50:.2f} of p50, {p99:.2f} of p99")


async def busy():
    """50 tables of 10 combatants, flat out"""
    await _beside_the_references(TABLES)


async def alone():
    """One table, flat out"""
    await _beside_the_references(1)


async def paced():
    """One table that waits 50 ms after each answer, so that no action overlaps the last's edits"""
    await _beside_the_references(1, pause=0.05)


async def grown():
    """50 tables, before and after the database has ten times the tables and the history"""
    async with seated(SUBJECTS["deathcup"], TABLES) as (bot, players):
        before = await drive(bot, players, seconds=SECONDS)
        print(row("before", before))
        await asyncio.to_thread(_grow, bot.data_dir / "deathcup.db")
        after = await drive(bot, players, seconds=SECONDS)
        print(row("after", after))
    _compare(after, before, "the earlier")


def _grow(file):
    """Copy each table's history nine times into its past, and then each table nine times."""
    with closing(sqlite3.connect(file, timeout=60)) as db:
        db.executescript(_GROW)
        tables, steps = (db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in _COUNTED)
    print(f"=> grown to {tables:,} tables and {steps:,} steps, {file.stat().st_size >> 20} MiB")


async def memory():
    """Resident memory over 50,000 actions, in fifths"""
    async with seated(SUBJECTS["deathcup"], TABLES) as (bot, players):
        for fifth in range(1, 6):
            print(row(f"{fifth * 10_000:,}", await drive(bot, players, actions=10_000)))


async def simulator():
    """1,000 fights of 4 characters against 6 goblins, and another table's replies meanwhile"""
    for ruleset in RULESETS:
        goblin = next(enemy for enemy in catalog.enemies(ruleset) if enemy.name == "Goblin")
        began = time.process_time()
        simulate(staged(ruleset, goblin, 6), 1_000, seed=0)
        print(f"=> {ruleset}: {time.process_time() - began:.1f} s on one core")
    async with seated(SUBJECTS["deathcup"], 2) as (bot, (playing, testing)):
        usual = await drive(bot, [playing], seconds=10)
        print(row("usual", usual))
        # This party can't die, so the simulation runs for as long as it is allowed to.
        simulation = testing.simulate()
        meanwhile = await drive(bot, [playing], seconds=10)
        print(row("meanwhile", meanwhile))
        assert simulation.reply is None, "the simulation ended before the measurement did"
        await simulation
    _compare(meanwhile, usual, "the usual")


async def main():
    parts = {part.__name__: part for part in (busy, alone, paced, grown, memory, simulator)}
    for name in sys.argv[1:] or parts:
        print(f"\n{parts[name].__doc__}\n{columns(*HEADINGS)}")
        await parts[name]()


if __name__ == "__main__":
    asyncio.run(main())
