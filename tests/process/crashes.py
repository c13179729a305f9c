"""Kill the bot many times under load: `python -m tests.process.crashes --kills 1000`.

After each kill, no action may be lost or doubled, and every channel has to catch up.
"""

import argparse
import asyncio
import multiprocessing
import os
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.process.test_kills import TABLES, kill_often
from tests.store.databases import SERVER


def _run(kind, kills, seed):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(kill_often(kind, Path(folder), kills, seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=int(os.environ.get("KILL_SEED", 0)))
    parser.add_argument("--bots", type=int, default=os.cpu_count(), help="how many at once")
    options = parser.parse_args()
    shares = [len(range(n, options.kills, options.bots)) for n in range(options.bots)]
    for kind in ["sqlite", "postgresql"] if SERVER else ["sqlite"]:
        began = time.monotonic()
        with ProcessPoolExecutor(options.bots, multiprocessing.get_context("spawn")) as pool:
            runs = [
                pool.submit(_run, kind, kills, f"{options.seed}/{n}")
                for n, kills in enumerate(shares)
                if kills
            ]
            tally = sum((run.result() for run in runs), Counter())
        took = time.monotonic() - began
        print(f"{kind}: {options.kills:,} kills at {TABLES} fights a bot, in {took:.0f} s")
        for name, count in sorted(tally.items()):
            print(f"{count:>9,} {name}")
        print("Nothing was lost, doubled or left undelivered.")


if __name__ == "__main__":
    main()
