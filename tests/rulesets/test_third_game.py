"""A game that the source knows nothing of plays, once it is registered."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.combat import options
from bot.rulesets.protocol import registered
from tests.rulesets.third_game import Pips

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("game", ["Pips", "FirstPips"])
def test_a_third_game_plays_a_whole_fight(tmp_path, game):
    for folder in ("bot", "cogs", "migrations", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.db"))
    if game == "FirstPips":
        # It can't say where its data files are, so they go in the usual place.
        shutil.copytree(ROOT / "tests/rulesets/third_game", tmp_path / "bot/rulesets/pips")
    registry = tmp_path / "bot/rulesets/__init__.py"
    added = f"from tests.rulesets.third_game import {game}\nGAMES.append({game}())\nRULESETS ="
    registry.write_text(registry.read_text().replace("RULESETS =", added))

    command = [sys.executable, "-m", "tests.rulesets.third_game.play", tmp_path / "data"]
    played = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert played.stdout == "played\n", played.stderr


@pytest.mark.parametrize("name", ["hit-die", "critRange", "class", "timer", *options.SHARED])
def test_an_option_that_no_command_could_have_is_refused_at_registration(name):
    game = Pips()
    game.options = {name: ("off", "on")}
    with pytest.raises(ValueError, match=name):
        registered(game)
