"""Run the random-play state machine for many actions, on every core.

    python -m tests.combat.long_play [ACTIONS]

Games are seeded by their number, and a failure names the game that `play` repeats.
"""

import random
import sys
import time
from collections import Counter
from itertools import count
from multiprocessing import Pool

from bot.combat import events as e
from tests.combat.test_random_play import Play

RULES_A_GAME = 60
REPORTED = (e.Used, e.SpellCast, e.MishapStruck, e.PowerReady, e.Advanced, e.Fell, e.Undone)
REPORTED += (e.ItemHanded, e.Summoned, e.ChangedSides)


def play(number):
    pick, reached = random.Random(number), Counter()
    machine = Play(("froth", "dt")[number % 2], reached)
    rules = [
        lambda seed: machine.let_time_pass(pick.choice([10, 300, 600, 5000])),
        lambda seed: machine.the_fight_can_go_on(),
        machine.ask_the_odds,
        machine.trade,
        *[machine.press_buttons, machine.keep_the_game_alive, machine.try_anything] * 2,
    ]
    try:
        machine.open_a_fight(number)
        for _ in range(RULES_A_GAME):
            pick.choice(rules)(pick.getrandbits(32))
    except Exception as error:
        error.add_note(f"In game {number}.")
        raise
    return reached


def main(actions=1_000_000):
    started, reached, games = time.monotonic(), Counter(), count()
    with Pool() as pool:
        while reached["actions"] < actions:
            for game in pool.map(play, [next(games) for _ in range(20)], chunksize=1):
                reached.update(game)
    minutes = (time.monotonic() - started) / 60
    print(f"{reached['actions']:,} actions in {next(games):,} games, {minutes:.0f} min: no failure")
    print(f"{reached['accepted']:,} accepted, the rest refused or without effect")
    print(", ".join(f"{kind.__name__} {reached[kind]:,}" for kind in REPORTED))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
