"""The command line with seeded dice: `python -m tests.demo.seeded SEED demo`."""

import random
import sys
from unittest.mock import patch

from bot.dice import RandomDice
from bot.hosting.cli import main

if __name__ == "__main__":
    dice = RandomDice(random.Random(int(sys.argv.pop(1))))
    with patch("bot.client.RandomDice", return_value=dice):
        main()
