"""How the CPU of an enemies' turn grows with its attacks: `python -m benchmarks.attacks`.

It counts All attack and then Next, each with its view and its cards, but with no database.
"""

import random
import time

from bot.combat import actions, prompts
from bot.combat.events import Step
from bot.combat.views.table_view import view
from bot.delivery.board import Board, PostedMessages
from bot.delivery.layout import Layout
from bot.dice import RandomDice
from tests.combat.game import GM, Game

PARTY, ENEMIES, TRIES = 5, 10, 5
BREATH = {"froth": "Breath Base DMG 1 ranged", "dt": "Breath damage 1 ranged"}


def seconds(ruleset, attacks):
    game = Game(ruleset)
    for n in range(PARTY):
        game.seat(f"Hero {n}", "HP 9999", user=100 + n)
    stats = f"HP 999; {BREATH[ruleset]} (all enemies); {attacks} attacks"
    game.do(GM, actions.Start()).add("Rat", stats, count=ENEMIES).do(GM, actions.Begin())
    game.dice = RandomDice(random.Random(1))
    board = Board(PostedMessages(), game.view())
    began = time.process_time()
    for action in (actions.AllAttack(prompt=game.prompt(prompts.GmTurn).id), actions.Next()):
        ctx = game.resolve(GM, action)
        board.view = view(ctx.table)
        Layout(board, [Step(ctx.table.revision, ctx.records)]).plan()
        for post in board.current:
            board.card(post)
    return time.process_time() - began


def main():
    for ruleset in BREATH:
        few, many = (min(seconds(ruleset, each) for _ in range(TRIES)) for each in (2, 20))
        print(
            f"{ruleset}: {2 * PARTY * ENEMIES} attacks take {few * 1000:.0f} ms, and ten times as "
            f"many {many * 1000:.0f} ms: {many / few:.1f} times as long"
        )


if __name__ == "__main__":
    main()
