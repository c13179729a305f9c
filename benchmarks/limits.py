"""What one bot can serve with Discord's rate limits on.

python -m benchmarks.limits [presses] [shared] [timers] [capacity] [--scale 0.1]
python -m benchmarks.limits --tables 800 [--every 5] [--seconds 65]

Each part seats its tables with the limits off, and restarts the bot with them on, those on
follow-ups included. The restart drops every token, so trackers are edited within the global limit,
as after 15 minutes of a fight. Tables start at different points of a round. They play unmeasured
until the cards from before the restart, which have no token either, have been answered.
"""

import argparse
import asyncio
import contextlib
import gc
import math
import random
import time
from collections import Counter

from benchmarks.players import FightPlayer
from bot.service.cache import TableCache
from tests.process import promises
from tests.process.forked import Forked
from tests.process.group import Group, done
from tests.standin import StandIn
from tests.store.databases import SERVER, fresh, opened

PROMPT_SECONDS, TRACKER_SECONDS = 1, 30
SEATED_AT_ONCE = 20
WARM_UP_SECONDS = 25
PRESSES_A_ROUND = 13
# A load lasts longer than the minute over which a channel's follow-ups are counted.
LOAD_SECONDS = 65


@contextlib.asynccontextmanager
async def restarted(tables, make, seat, *, then=None, down_for=0, processes=1):
    """One process has SQLite. Several have a shard each, and the tests' PostgreSQL."""
    async with (
        StandIn(history=30, shards=processes) as discord,
        contextlib.AsyncExitStack() as stack,
    ):
        groups, room = [make(discord) for _ in range(tables)], asyncio.Semaphore(SEATED_AT_ONCE)

        async def in_turn(work, group):
            async with room:
                await work(group)

        bots = [Forked(discord)]
        if processes > 1:
            common = {
                "DATABASE_URL": await stack.enter_async_context(fresh("postgresql")),
                "DEATHCUP_SEAL_KEY": "a key for the benchmark",
                "SHARD_COUNT": processes,
            }
            bots = [Forked(discord, SHARD_IDS=shard, **common) for shard in range(processes)]
        for bot in bots:
            bot.paced = False
            await stack.enter_async_context(bot)
        for work in filter(None, (seat, then)):
            await asyncio.gather(*(in_turn(work, group) for group in groups))
        for bot in bots:
            assert await bot.terminate(60) == 0
            bot.paced = True
        await asyncio.sleep(down_for)
        discord.limits.on = True
        await asyncio.gather(*(bot.start() for bot in bots))
        # The stand-in's own collections would count as the bot's delays.
        gc.collect()
        gc.freeze()
        yield discord, bots, groups
        for bot in bots:
            assert "Traceback" not in bot.log, bot.log[-4000:]


def seated_players(tables, processes=1):
    def make(discord):
        return FightPlayer(discord, discord.add_channel())

    async def play_some(player):
        # Or all tables would make a round's costliest press in the same second, again and again.
        for _ in range(random.randrange(PRESSES_A_ROUND)):
            await (await player.act())

    return restarted(tables, make, FightPlayer.set_up, then=play_some, processes=processes)


class Watch:
    """Times a prompt from the last press, and a tracker from the first one since its last edit."""

    def __init__(self, channel):
        self.pressed = self.untracked = None
        self.prompts, self.lags = [], []
        channel.watcher = self._see

    def _see(self, message, new):
        now = time.monotonic()
        if message.pinned and self.untracked:
            self.lags.append(now - self.untracked)
            self.untracked = None
        elif new and self.pressed and message.asks:
            self.prompts.append(now - self.pressed)


async def press(discord, bots, players, every, seconds):
    """Print the figures for one load, and return whether it was served well."""

    async def warm_up(player):
        await asyncio.sleep(random.uniform(0, 5))
        while time.monotonic() < warm_at:
            # Every table is read from disk at once, which a slow machine takes a while over.
            await (await player.act()).answer(timeout=120)
            await asyncio.sleep(5)

    warm_at = time.monotonic() + WARM_UP_SECONDS
    await asyncio.gather(*map(warm_up, players))
    watches, answers = [Watch(player.channel) for player in players], []
    limits, began = discord.limits, time.monotonic()
    counted, cpu = limits.counted.copy(), sum(bot.cpu_seconds for bot in bots)

    async def play(player, watch):
        due = began + random.uniform(0, every)
        while due < began + seconds:
            await asyncio.sleep(due - time.monotonic())
            interaction = await player.act()
            watch.pressed = time.monotonic()
            watch.untracked = watch.untracked or watch.pressed
            await interaction
            answers.append(interaction.answer_time)
            due = max(due + every, time.monotonic())

    await asyncio.gather(*map(play, players, watches))
    took, spent = time.monotonic() - began, limits.counted - counted
    cpu = sum(bot.cpu_seconds for bot in bots) - cpu
    async with opened(bots[0].database) as store:
        for player in players:
            await promises.kept(TableCache(store), player.channel, timeout=120)
    refused = limits.exceeded.total()
    prompts = sorted(wait for watch in watches for wait in watch.prompts)
    lags = sorted(lag for watch in watches for lag in watch.lags)
    print(f"{len(players):,} tables, a press every {every} s: {len(answers) / took:.0f} a second")
    print(f"  429s: {refused}", *(f"{n} {kind}" for kind, n in limits.exceeded.items()), sep=", ")
    print(
        f"  the bot's CPU: {cpu / len(answers) * 1000:.1f} ms a press, {cpu / took:.0%} of a core"
    )
    print(f"  requests within the limit, a second: {_rates(spent, took)}")
    print(f"  press to answer: {_spread(sorted(answers))}")
    print(f"  press to next prompt: {_spread(prompts)}")
    print(f"  press to tracker: {_spread(lags)}", flush=True)
    return not refused and prompts[-1] <= PROMPT_SECONDS and lags[-1] <= TRACKER_SECONDS


def _spread(times):
    p50, p99 = (times[math.ceil(len(times) * share) - 1] for share in (0.5, 0.99))
    return f"p50 {p50:.2f} s, p99 {p99:.2f} s, worst {times[-1]:.2f} s"


def _rates(counts, seconds):
    return ", ".join(f"{n / seconds:.1f} {route}" for route, n in counts.most_common())


async def presses(scale):
    """400 tables that each press every 2 seconds"""
    async with seated_players(round(400 * scale)) as (discord, bots, players):
        await press(discord, bots, players, every=2, seconds=LOAD_SECONDS)


async def shared(scale):
    """The same, at two processes that share the limit"""
    if not SERVER:
        print("  Skipped: it needs TEST_DATABASE_URL.")
        return
    async with seated_players(round(400 * scale), processes=2) as (discord, bots, players):
        await press(discord, bots, players, every=2, seconds=LOAD_SECONDS)


async def capacity(scale):
    """The most tables in play with no 429, prompts within 1 s and trackers within 30 s"""
    sizes, served = [round(n * scale) for n in (600, 800, 1000)], 0
    async with seated_players(sizes[-1]) as (discord, bots, players):
        for size in sizes:
            if not await press(discord, bots, players[:size], every=5, seconds=LOAD_SECONDS):
                break
            served = size
    print(f"=> {served or f'fewer than {sizes[0]}'} tables")


async def one_load(tables, every, seconds):
    async with seated_players(tables) as (discord, bots, players):
        served = await press(discord, bots, players, every, seconds)
    print("=> served well" if served else "=> not served well")


async def timers(scale):
    """1,000 timers that are overdue at start-up: each nudge, and then each next prompt"""

    async def seat(group):
        await (await group.sit()).fight(first="players")

    async def set_timer(group):
        await done(group.as_gm("gm options", timer="1m"))

    async def wait(groups, what, shows):
        await asyncio.gather(*(group.channel.wait_for(shows, 600) for group in groups))
        print(f"  all {len(groups):,} {what} after {time.monotonic() - began:.0f} s", flush=True)

    world = restarted(round(1000 * scale), Group, seat, then=set_timer, down_for=31)
    async with world as (discord, _, groups):
        began, before = time.monotonic(), Counter(discord.limits.counted)
        await wait(groups, "nudged", lambda m: "waiting for you" in m.text)
        await wait(groups, "timed out, with the next prompt up", lambda m: "All attack" in m.labels)
        print(f"  429s: {discord.limits.exceeded.total()}")
        spent = _rates(discord.limits.counted - before, time.monotonic() - began)
        print(f"  requests within the limit, a second: {spent}")


async def main():
    parts = {part.__name__: part for part in (presses, shared, timers, capacity)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of tables")
    parser.add_argument("--tables", type=int, help="runs this one load, in place of the parts")
    parser.add_argument("--every", type=float, default=5, help="its seconds between presses")
    parser.add_argument("--seconds", type=float, default=LOAD_SECONDS, help="its length")
    options = parser.parse_args()
    if options.tables:
        await one_load(options.tables, options.every, options.seconds)
        return
    for name in options.parts or parts:
        print(f"\n{parts[name].__doc__}", flush=True)
        await parts[name](options.scale)


if __name__ == "__main__":
    asyncio.run(main())
