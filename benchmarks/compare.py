"""Throughput at 50 tables, as a ratio to that of another checkout.

    git worktree add --detach ../released 600b749
    python -m benchmarks.compare ../released

A machine's speed drifts by more than most changes cost, so the two take turns in short runs.
"""

import argparse
import math
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
SECONDS = 6


def rate(checkout):
    """Return a checkout's actions a second, by its own driver, which knows its cards."""
    command = [sys.executable, "-m", "benchmarks.load", "deathcup", f"--seconds={SECONDS}"]
    report = subprocess.check_output(command, cwd=checkout, text=True)
    return float(report.splitlines()[-1].split()[1].replace(",", ""))


def main():
    parser = argparse.ArgumentParser(description="Compare throughput with another checkout's.")
    parser.add_argument("other", type=lambda path: Path(path).resolve())
    parser.add_argument("--pairs", type=int, default=20)
    options = parser.parse_args()
    if options.pairs < 2 or options.other == HERE:
        parser.error("It takes another checkout, and at least 2 pairs.")

    ratios = []
    for pair in range(options.pairs):
        order = (HERE, options.other) if pair % 2 else (options.other, HERE)
        rates = {checkout: rate(checkout) for checkout in order}
        ratios.append(rates[HERE] / rates[options.other])
        print(f"{rates[HERE]:,.0f} here, {rates[options.other]:,.0f} there", flush=True)
    error = statistics.stdev(ratios) / math.sqrt(len(ratios))
    print(f"Ratio: {statistics.geometric_mean(ratios):.2f}, with a standard error of {error:.2f}")


if __name__ == "__main__":
    main()
