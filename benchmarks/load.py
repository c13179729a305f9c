"""Closed-loop load: each table acts again as soon as its last action is answered.

    python -m benchmarks.load floor baseline deathcup --tables 50 --seconds 20

Databases go in the temporary folder. If that is in memory commits cost nothing, so set TMPDIR.
"""

import argparse
import asyncio
import contextlib
import math
import time
from dataclasses import dataclass

from benchmarks.players import FightPlayer, Player, ReferencePlayer
from tests.standin import BotProcess, NoAnswer, StandIn

WARM_UP_SECONDS = 1
HEADINGS = ("bot", "actions/s", "p50 ms", "p99 ms", "unanswered", "MiB before", "MiB after")


@dataclass(frozen=True)
class Subject:
    command: tuple[str, ...]  # what follows `python -m`
    player: type[Player]


SUBJECTS = {
    "floor": Subject(("benchmarks.reference_bots", "floor"), ReferencePlayer),
    "baseline": Subject(("benchmarks.reference_bots", "baseline"), ReferencePlayer),
    "deathcup": Subject(("bot",), FightPlayer),
}


@dataclass(frozen=True)
class Result:
    """An unanswered action adds nothing to the rate, and its wait counts as a latency."""

    rate: float  # answered actions a second
    latencies: list[float]  # in seconds, sorted
    unanswered: int
    mib_before: float
    mib_after: float

    def percentile(self, percent):
        return self.latencies[math.ceil(len(self.latencies) * percent / 100) - 1]


@contextlib.asynccontextmanager
async def seated(subject, tables, **settings):
    """Start the subject's bot, and give it with one warmed-up player for each table."""
    async with StandIn(history=50) as discord:
        players = [subject.player(discord, discord.add_channel()) for _ in range(tables)]
        async with BotProcess(discord, *subject.command, **settings) as bot:
            await asyncio.gather(*(player.set_up() for player in players))
            await drive(bot, players, seconds=WARM_UP_SECONDS)
            yield bot, players


async def drive(bot, players, *, seconds=math.inf, actions=math.inf, pause=0):
    """Play until either limit is reached, and let the last actions finish.

    Each table waits `pause` seconds after an answer. With none, it plays flat out.
    """
    latencies, unanswered, rate = [], 0, None
    mib_before, began = bot.resident_mib, time.monotonic()

    async def play(player):
        nonlocal unanswered, rate
        while bot.running and time.monotonic() - began < seconds and len(latencies) < actions:
            interaction = await player.act()
            try:
                await interaction
                latencies.append(interaction.answer_time)
            except NoAnswer:
                latencies.append(interaction.age)
                unanswered += 1
            if pause:
                await asyncio.sleep(pause)
        # Taken as the first table stops: waiting for stragglers would understate a slow bot.
        if rate is None:
            rate = (len(latencies) - unanswered) / (time.monotonic() - began)

    await asyncio.gather(*map(play, players))
    if not bot.running:
        raise RuntimeError(f"The bot died under load:\n{bot.log[-4000:]}")
    return Result(rate, sorted(latencies), unanswered, mib_before, bot.resident_mib)


def row(name, result):
    return columns(
        name,
        f"{result.rate:,.0f}",
        f"{result.percentile(50) * 1000:,.1f}",
        f"{result.percentile(99) * 1000:,.1f}",
        result.unanswered,
        f"{result.mib_before:.0f}",
        f"{result.mib_after:.0f}",
    )


def columns(name, *figures):
    return f"{name:<10}" + "".join(f"{figure:>12}" for figure in figures)


async def main():
    parser = argparse.ArgumentParser(description="Measure bots over the loopback stand-in.")
    parser.add_argument("bots", nargs="+", choices=SUBJECTS)
    parser.add_argument("--tables", type=int, default=50)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", type=float, default=20)
    length.add_argument("--actions", type=int, help="run for this many actions instead")
    options = parser.parse_args()
    limit = {"actions": options.actions} if options.actions else {"seconds": options.seconds}

    print(columns(*HEADINGS))
    for name in options.bots:
        async with seated(SUBJECTS[name], options.tables) as (bot, players):
            print(row(name, await drive(bot, players, **limit)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
