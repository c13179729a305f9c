"""What one member's costliest requests, five at once, do to someone in another server.

    python -m benchmarks.bystander [WORD ...] [--skip-history]

The bystander rolls a die again and again. Each row has their latency while that case runs, and its
ratio to their latency on the quiet bot. The worst latency is an upper bound on how long the event
loop was blocked, and `pass` is the CPU time of the loop's longest pass, or garbage collection.
With words, only the cases whose names hold one are run.
"""

import argparse
import asyncio
import contextlib
import gc
import statistics
import time

from benchmarks import timed_bot
from benchmarks.worst_cases import AT_ONCE, Hoard, cases
from tests.standin import BotProcess, NoAnswer, StandIn, User

PAUSE = 0.01
QUIET_SECONDS = 3
# Delivery goes on after the answer.
AFTERMATH_SECONDS = 0.5
HEADINGS = ("case took s", "p50 ms", "× quiet", "worst ms", "× quiet", "pass ms")


class Bystander:
    def __init__(self, discord):
        self._discord, self._channel, self._user = discord, discord.add_channel(), User("Ann")

    async def during(self, work):
        """Their latencies in seconds, for as long as `work` takes."""
        latencies, task = [], asyncio.ensure_future(work)
        while not task.done():
            roll = self._discord.slash(self._user, self._channel, "roll", dice="d20")
            with contextlib.suppress(NoAnswer):
                await roll
            latencies.append(roll.answer_time or roll.age)
            await asyncio.sleep(PAUSE)
        return latencies, task.result()


async def five_at_once(send, hoard):
    """How long the last answer took, and the first answer's first words."""
    began = time.monotonic()
    sent = [send(hoard).answer(timeout=300) for _ in range(AT_ONCE)]
    first, *_ = answers = await asyncio.gather(*sent, return_exceptions=True)
    took = time.monotonic() - began
    await asyncio.sleep(AFTERMATH_SECONDS)
    if missed := sum(isinstance(answer, Exception) for answer in answers):
        return took, f"{missed} UNANSWERED"
    return took, f"{len(first)} choices" if isinstance(first, list) else first.text


def row(name, *figures, note=""):
    note = " ".join(note.split())[:36]
    print(f"{name:<28}" + "".join(f"{f:>12}" for f in figures) + f"  {note}", flush=True)


async def main():
    parser = argparse.ArgumentParser(description="A bystander's latency beside the worst cases.")
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--skip-history", action="store_true", help="it takes 5,000 rolls to fill")
    options = parser.parse_args()
    stages = [
        (
            fill,
            {name: send for name, send in sends.items() if any(w in name for w in options.words)},
        )
        for fill, sends in cases().items()
        if not (options.skip_history and fill == "fill_history")
    ]
    wanted = {fill for fill, sends in stages if sends}
    # The full table's enemies come from the bestiary.
    wanted |= {"fill_bestiary"} if "fill_table" in wanted else set()
    # A collection in this process would pass for the bot's.
    gc.disable()

    async with StandIn(history=50) as discord:
        bystander, hoard = Bystander(discord), Hoard(discord)
        async with BotProcess(discord, "benchmarks.timed_bot") as bot:
            await bystander.during(asyncio.sleep(QUIET_SECONDS))
            logged = len(bot.log)
            quiet, _ = await bystander.during(asyncio.sleep(QUIET_SECONDS))

            def report(name, latencies, took, logged, note=""):
                longest = max(timed_bot.passes(bot.log[logged:]), default=0)
                figures = [
                    figure
                    for measure in (statistics.median, max)
                    for figure in (
                        f"{measure(latencies) * 1000:,.1f}",
                        f"{measure(latencies) / measure(quiet):,.1f}",
                    )
                ]
                row(
                    name,
                    f"{took:.1f}",
                    *figures,
                    f"{longest * 1000:.0f}" if longest else "<5",
                    note=note,
                )

            row("", *HEADINGS, note="the answer")
            report("quiet", quiet, QUIET_SECONDS, logged)
            for fill, sends in stages:
                if fill and fill in wanted:
                    await getattr(hoard, fill)()
                    await asyncio.sleep(AFTERMATH_SECONDS)
                for name, send in sends.items():
                    gc.collect()
                    logged = len(bot.log)
                    latencies, (took, note) = await bystander.during(five_at_once(send, hoard))
                    report(name, latencies, took, logged, note)
            if "Traceback" in bot.log:
                raise RuntimeError(f"The bot failed:\n{bot.log[-4000:]}")


if __name__ == "__main__":
    asyncio.run(main())
