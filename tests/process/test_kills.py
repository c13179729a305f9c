"""kill -9 at random moments under load. `make crashes` runs 1,000; KILL_SEED varies them."""

import asyncio
import os
import random
from collections import Counter

import pytest

from bot.combat import events
from bot.seal import Seal
from bot.service.cache import TableCache
from tests.process import promises
from tests.process.forked import Forked
from tests.process.group import FULL_HP, Group, digest, done, is_refusal, proofs
from tests.process.host import until
from tests.standin import StandIn, User
from tests.store.databases import KINDS, fresh, opened

ROUNDS = int(os.environ.get("KILL_ROUNDS", 3))
SEED = int(os.environ.get("KILL_SEED", 0))
TABLES = 6
KEY = "a key that only this test uses"


class Crowd(Group):
    """A fight, and two side tables in its server between which Bob's character wanders."""

    def __init__(self, discord, seed):
        super().__init__(discord)
        self.bob = User("Bob")
        self.inns = [discord.add_channel(self.channel.guild) for _ in range(2)]
        self.random = random.Random(seed)
        self.sent = []
        self.delivered = {}
        # What the steps checked so far add up to.
        self.checked, self.hp, self.fingerprints = 0, {}, set()

    async def gather(self):
        await self.sit()
        for name, hp in (("Left", FULL_HP), ("Right", FULL_HP), ("Frail", 5)):
            await done(self.as_ann("character create", name=name, stats=f"Level 1; HP {hp}"))
        await done(self.discord.slash(self.bob, self.inns[0], "character create", name="Rover"))
        await self.fight()

    def move(self):
        pick = self.random.choice
        moves = [
            lambda: self.as_gm("hp", target="Left, Right", amount=pick([-2, -1, 3])),
            lambda: self.as_gm("hp", target="Frail", amount=-5),
            lambda: self.as_gm("checkvitals", target="Frail"),
            lambda: self.as_gm("hp", target="Frail", amount=9999),
            lambda: self.as_gm("gm revive", target="Frail"),
            lambda: self.as_gm("attack", actor="Nanoc", target="Ogre"),
            lambda: self.as_gm("combat next"),
            lambda: self.as_ann("roll", dice="2d6"),
            lambda: self.discord.slash(self.bob, pick(self.inns), "join", character="Rover"),
        ]
        return pick(moves)()

    async def play(self):
        while True:
            self.sent.append(self.move())
            await self.sent[-1]

    async def audit(self, store, tally):
        await self._audit_receipts(store, tally)
        await self._audit_fight(TableCache(store), tally)
        homes = [inn.id for inn in self.inns if (await TableCache(store).table(inn.id)).characters]
        assert len(homes) == 1, "a move lost a character, or made two"
        assert await store.channels(self.channel.guild.id, self.bob.id) == homes

    async def audit_channels(self, cache, tally):
        """Each shows its table, and has told every step since it was last looked at."""
        for channel in (self.channel, *self.inns):
            since = self.delivered.get(channel, 0)
            table = await promises.kept(cache, channel, since=since)
            tally["steps found in their channels"] += table.revision - since
            self.delivered[channel] = table.revision
            # So that an old message can't stand in for a new one that says the same.
            channel.forget(lambda message: not promises.is_live(message))

    async def _audit_receipts(self, store, tally):
        for interaction in self.sent:
            kept = await store.has_receipt(interaction.id)
            if interaction.reply is None:
                tally["unanswered, kept" if kept else "unanswered, not kept"] += 1
            else:
                assert kept != is_refusal(interaction.reply), (interaction, interaction.reply)
                tally["answered" if kept else "refused"] += 1
        self.sent.clear()

    async def _audit_fight(self, cache, tally):
        """The state is what its steps say, no more and no less."""
        table = await cache.table(self.channel.id)
        steps = await cache.history(self.channel.id, self.checked)
        assert [s.revision for s in steps] == list(range(self.checked + 1, table.revision + 1))
        self.checked = table.revision
        for event in (entry.event for step in steps for entry in step.records):
            self._replay(event, tally)
        assert {pc.name: pc.hp for pc in table.characters} == self.hp
        assert self.hp["Left"] == self.hp["Right"]
        assert {digest(Seal(KEY).open(cup.sealed)[1]) for cup in table.cups} == self.fingerprints
        assert {cup.fingerprint for cup in table.cups} == self.fingerprints
        tally["dice under the cup at a kill"] += len(table.cups)

    def _replay(self, event, tally):
        match event:
            case events.Arrived():
                self.hp[event.who.name] = event.hp
            case events.HpChanged() if event.hp is not None:
                self.hp[event.who.name] += event.amount
            case events.Noted(note="revived"):
                self.hp[event.who.name] = 1
            case events.Fell():
                self.fingerprints.add(event.fingerprint)
                tally["dice sealed"] += 1
            case events.CupLifted():
                assert proofs(event.proof) == [event.proof]
                self.fingerprints.remove(digest(event.proof))


async def kill_under_load(bot, crowds, delay):
    players = [asyncio.create_task(crowd.play()) for crowd in crowds]
    try:
        await until(lambda: any(len(c.sent) > 2 for c in crowds) or any(p.done() for p in players))
        await asyncio.sleep(delay)
        await bot.kill()
    finally:
        for player in players:
            player.cancel()
    for ending in await asyncio.gather(*players, return_exceptions=True):
        assert isinstance(ending, asyncio.CancelledError), ending


async def kill_often(kind, folder, kills, seed):
    """Returns a tally of what was checked."""
    moments, tally = random.Random(seed), Counter()
    async with fresh(kind, folder) as url, StandIn(history=200) as discord:
        bot = Forked(discord, DATABASE_URL=url, DEATHCUP_SEAL_KEY=KEY)
        bot.paced = False
        async with bot:
            crowds = [Crowd(discord, f"{seed}/{n}") for n in range(TABLES)]
            await asyncio.gather(*(crowd.gather() for crowd in crowds))
            for left in reversed(range(kills)):
                await kill_under_load(bot, crowds, moments.uniform(0, 0.15))
                # The bot goes first, so that it is the one to recover the database.
                await bot.start()
                # Some kills come while it is still catching up from the last.
                catches_up = left % 2 == 0
                async with opened(url) as store:
                    for crowd in crowds:
                        await crowd.audit(store, tally)
                    for crowd in crowds if catches_up else ():
                        await crowd.audit_channels(TableCache(store), tally)
            for crowd in crowds:
                for fingerprint in crowd.fingerprints:
                    await crowd.lift(fingerprint, "Frail")
            assert "Traceback" not in bot.log, bot.log[-4000:]
    return tally


@pytest.mark.parametrize("kind", KINDS)
async def test_a_kill_loses_nothing_answered_and_leaves_nothing_undelivered(kind, tmp_path):
    tally = await kill_often(kind, tmp_path, ROUNDS, SEED)
    assert tally["answered"] and tally["steps found in their channels"]
