"""Presses and pings in the first round of 4 against 6 in FROTH: `python -m benchmarks.presses`.

Each player presses the first control of each card, so they dodge, lose the HP and attack. The
round runs from the press after Begin until the GM's card of round 2.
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


class Seeded(RandomDice):
    """Random dice, where the club expects a script."""

    def add(self, *faces):
        pass

    def assert_spent(self):
        pass


async def first_round(seed, *, kept, seconds):
    """Return the presses and the pings, with `seconds` between one press and the next."""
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
            shown, presses = await club.gm.click("All attack"), 1
            pinged = {card.id for card in shown if card.pings}
            while asked := _asked(club):
                await club.wait(seconds / 60)
                hero, card = asked
                if "'s turn" in card.text:
                    shown = await players[hero].pick(card.choices[0], card)
                else:
                    shown = await players[hero].click(card.buttons[0], card)
                presses += 1
                pinged |= {card.id for card in shown if card.pings}
            return presses, len(pinged)


def _asked(club):
    """The oldest card that waits for a player, with their character."""
    for card in club.public():
        heading = card.text.partition("\n")[0]
        asks = card.controls and ("Attacks on" in heading or "⚔️ **Round 1" in heading)
        if asks and not card.pinned:
            return next(hero for hero in HEROES if hero in heading), card
    return None


async def main():
    print("| Answers | Seconds a press | Presses: mean (least to most) | Pings |")
    print("|---|---|---|---|")
    for kept, seconds in ((False, 5), (False, 30), (True, 5), (True, 30)):
        rounds = [await first_round(seed, kept=kept, seconds=seconds) for seed in SEEDS]
        presses, pings = (
            f"{mean(n):.1f} ({min(n)} to {max(n)})" for n in zip(*rounds, strict=True)
        )
        print(f"| {'kept' if kept else 'asked'} | {seconds} | {presses} | {pings} |")


if __name__ == "__main__":
    asyncio.run(main())
