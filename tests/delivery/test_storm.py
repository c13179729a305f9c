"""Fights under random 5xx, 429s, 403s, deletions and kills. Then every channel has to catch up.

`make storms` runs it for longer. STORM_ROUNDS, STORM_SECONDS and STORM_SEED vary it. The seed fixes
each table's choices and each fault's odds, but not the dice or how processes interleave.
"""

import asyncio
import os
import random
import time
from collections import Counter
from contextlib import suppress

from bot.combat import shared_buttons
from bot.request import RawRequest
from bot.service.cache import TableCache
from tests.process import promises
from tests.process.forked import Forked
from tests.process.group import FULL_HP, Group, done
from tests.standin import NoAnswer, StandIn, User
from tests.store.databases import opened

ROUNDS = int(os.environ.get("STORM_ROUNDS", 1))
SECONDS = float(os.environ.get("STORM_SECONDS", 2.5))
SEED = int(os.environ.get("STORM_SEED", 0))
TABLES = 6
SECRET = "8765"
AFTERMATH = 4


class Storm(Group):
    def __init__(self, discord, seed, tally):
        super().__init__(discord)
        self.random, self.tally, self.checked = random.Random(seed), tally, 0
        self.bob = User("Bob")

    async def gather(self):
        await self.sit()
        await done(self.as_ann("character create", name="Frail", stats="Level 1; HP 5"))
        # With a second player, the enemies' attacks are answered on one card by shared buttons.
        stats = f"Level 1; HP {FULL_HP}"
        await done(
            self.discord.slash(self.bob, self.channel, "character create", name="Kull", stats=stats)
        )
        await self.fight()
        await done(self.as_gm("combat add", name="Wolf", count=3, stats="Level 1; HP 9000"))
        card = await self.channel.wait_for(lambda m: "All attack" in m.labels and "Wol" in m.text)
        await done(self.discord.click(self.gm, card, "All attack"))

    def press(self):
        cards = [card for card in self.channel.public if card.asks]
        if not cards:
            return self.as_gm("combat start", enemies="ork")
        card = self.random.choice(cards)
        label = self.random.choice(card.labels[:2])
        (button,) = (it for it in card.controls if it.get("label") == label)
        if shared_buttons.is_shared(
            RawRequest.from_id(button["custom_id"]).fields.get("prompt", "")
        ):
            self.tally["shared presses"] += 1
            return self.discord.click(self.random.choice([self.ann, self.bob]), card, label)
        return self.discord.click(self.gm, card, label)

    def delete(self):
        """A deletion is promised to be made good at the next action."""
        if live := list(filter(promises.is_live, self.channel.messages)):
            self.channel.delete(self.random.choice(live))
            self.tally["deletions"] += 1
        return self.roll()

    def roll(self):
        return self.as_ann("roll", dice=f"d6+{self.random.randrange(1000)}")

    def move(self):
        moves = {
            self.press: 10,
            self.delete: 2,
            self.roll: 2,
            # It is long enough to move the play card down.
            lambda: self.as_ann("say", text=f"{self.random.randrange(1000)} {'ho ' * 90}"): 2,
            lambda: self.as_gm("roll", dice=f"d6+{SECRET}", secret=True): 2,
            lambda: self.as_gm("hp", target="Frail", amount=self.random.choice([-5, 99])): 2,
            lambda: self.as_gm("checkvitals", target="Frail"): 1,
            lambda: self.as_gm("combat add", name="Rat", stats="Level 1"): 1,
            lambda: self.as_gm("combat next"): 2,
            lambda: self.as_gm("combat begin"): 1,
            lambda: self.as_gm("combat end"): 0.5,
        }
        return self.random.choices(list(moves), list(moves.values()))[0]()

    async def play(self):
        while True:
            self.tally["actions"] += 1
            with suppress(NoAnswer, TimeoutError):
                # Not `wait_for`, which in Python 3.11 can swallow this task's cancellation.
                async with asyncio.timeout(0.4):
                    await self.move().answer()
            await asyncio.sleep(self.random.uniform(0.05, 0.2))


def break_discord(discord, seed, worst):
    odds = random.Random(seed)
    for path in ("/channels/*", "/webhooks/*", "/interactions/*"):
        for status, how in (
            (503, {}),
            (502, {"takes_effect": True}),
            (429, {"retry_after": odds.uniform(0.1, 2)}),
            (403, {}),
        ):
            chance = odds.uniform(0.02, worst)
            yield discord.faults.add("*", path, status, times=None, chance=chance, odds=odds, **how)


async def settled(cache, storm, deadline):
    """Requests that were under way may still commit, so the table is read anew until it holds."""
    while True:
        try:
            table = await promises.kept(cache, storm.channel, since=storm.checked, timeout=1)
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        else:
            storm.checked = table.revision
            return


async def test_every_channel_catches_up_once_discord_recovers(capsys):
    moments, tally, slowest = random.Random(SEED), Counter(), 0
    async with StandIn() as discord, Forked(discord) as bot:
        storms = [Storm(discord, f"{SEED}/{n}", tally) for n in range(TABLES)]
        await asyncio.gather(*(storm.gather() for storm in storms))
        for number in range(ROUNDS):
            # A start checks every channel, which hides what the running bot has overlooked.
            kills = number % 2 == 0
            faults = list(break_discord(discord, f"{SEED}/{number}", 0.15 if kills else 0.4))
            players = [asyncio.create_task(storm.play()) for storm in storms]
            await asyncio.sleep(before := moments.uniform(0.2, 0.8) * SECONDS)
            if kills:
                await bot.kill()
                await bot.start()
            await asyncio.sleep(SECONDS - before)
            for player in players:
                player.cancel()
            for ending in await asyncio.gather(*players, return_exceptions=True):
                assert isinstance(ending, asyncio.CancelledError), ending
            discord.faults.clear()
            tally.update(fault.status for fault in faults for _ in range(fault.hits))

            recovered = time.monotonic()
            async with opened(bot.database) as store:
                for storm in storms:
                    await settled(TableCache(store), storm, recovered + 30)
                slowest = max(slowest, time.monotonic() - recovered)
                if not kills:
                    # A request that was put off must not spoil a channel that had caught up.
                    await asyncio.sleep(AFTERMATH)
                    for storm in storms:
                        await settled(TableCache(store), storm, recovered + 30)
        tally["cards deleted by the bot"] = discord.requests["delete_reply"]
        assert tally["shared presses"] and tally["cards deleted by the bot"]
        assert tally["deletions"] and all(tally[status] for status in (403, 429, 502, 503))
        assert "Traceback" not in bot.log
        for message in (message for storm in storms for message in storm.channel.public):
            assert f"+{SECRET}" not in message.text and not message.follows_private

    if "STORM_ROUNDS" in os.environ:
        with capsys.disabled():
            print(f"\n{ROUNDS} storms, half with a kill: {dict(tally)}")
            print(f"The slowest recovery took {slowest:.1f} s.")
