"""Presses, pings and messages in a first round of 4 against 6: `python -m benchmarks.presses`.

The game is FROTH. The first control of the last message is always pressed, by a player whom it is
for, so they dodge, lose the HP and attack. The round runs from the press after Begin until the GM's
card of round 2. Each person pinged counts once for each message that pings them.
"""

import asyncio
import random
import tempfile
from pathlib import Path
from statistics import mean

from bot.dice import RandomDice
from tests.cogs.club import open_club

HEROES = ("Fighter", "Ranger", "Mage", "Cleric")
SEEDS = range(20)
# What marks the lines of those whom a button is for. Any other button is for the headline's hero.
MARKS = {"Dodge": "←", "Full Defense": "←", "Don't dodge": "←", "Lose HP": "🩸", "Counter": "⚡"}


class Seeded(RandomDice):
    """Random dice, where the club expects a script."""

    def add(self, *faces):
        pass

    def assert_spent(self):
        pass


async def first_round(seed, *, kept, seconds):
    """Return the presses, the pings and the messages left, with `seconds` between presses."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_club(Path(folder), Seeded(random.Random(seed))) as club:
            players = {hero: club.person(f"{hero}'s player") for hero in HEROES}
            await club.gm.slash("combat start", enemies="6 goblins")
            for hero, player in players.items():
                await player.slash("join", character=hero)
                if kept:
                    await player.slash("auto", dodge="always", wound="hp", counter="always")
            await club.wait(5)
            await club.gm.click("Begin")
            first = club.last().id
            shown, presses = await club.gm.click("All attack"), 1
            pings = {card.id: len(card.pings) for card in shown if card.id > first}
            while "All attack" not in (card := club.last()).buttons:
                await club.wait(seconds / 60)
                shown = await players[_whose(card)].click(card.buttons[0], card)
                assert not shown.private, shown
                presses += 1
                # An edit pings nobody.
                pings = {it.id: len(it.pings) for it in shown if it.id > first} | pings
            left = [it for it in club.public() if first <= it.id < card.id]
            return presses, sum(pings.values()), len(left)


def _whose(card):
    """Return the first hero whom a card's first button is for."""
    mark = MARKS.get(card.buttons[0].partition(" (")[0])
    line = next(it for it in card.body.splitlines() if mark in it) if mark else card.headline
    return next(hero for hero in HEROES if hero in line)


async def main():
    print("| Answers | Seconds a press | Presses: mean (least to most) | Pings | Messages left |")
    print("|---|---|---|---|---|")
    for kept, seconds in ((False, 5), (False, 30), (True, 5), (True, 30)):
        rounds = [await first_round(seed, kept=kept, seconds=seconds) for seed in SEEDS]
        figures = (f"{mean(n):.1f} ({min(n)} to {max(n)})" for n in zip(*rounds, strict=True))
        print(f"| {'kept' if kept else 'asked'} | {seconds} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
