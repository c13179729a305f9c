"""A game that the source knows nothing of plays, once it is registered."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.combat import options
from bot.rulesets.protocol import Ruleset, Unhurt, registered
from tests.lengths import long
from tests.rulesets.third_game import FirstPips, Pips

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("game", ["Pips", long("FirstPips")])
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


@pytest.mark.parametrize("bases", [(), (Ruleset,)], ids=["by its shape", "by inheriting"])
def test_registering_a_game_names_each_required_member_that_it_lacks(bases):
    game = first_pips(bases, without=["credit", "read", "dodge"])
    with pytest.raises(ValueError, match=r"^The game Partial must define credit, read, dodge\.$"):
        registered(game)


@pytest.mark.parametrize("bases", [(), (Ruleset,)], ids=["by its shape", "by inheriting"])
def test_a_game_needs_no_wounds_and_no_grips(bases):
    """Under the released protocol, a game that inherited these two already played."""
    rules = registered(first_pips(bases, without=["wound", "check_grip"]))
    sheet = rules.read("", enemy=False).sheet
    assert rules.wound(Unhurt(sheet), 3, True, {}) is None
    assert rules.check_grip(sheet.weapons, "dual") is None


def first_pips(bases, without):
    members = {n: it for n, it in vars(FirstPips).items() if n[0] != "_" and n not in without}
    return type("Partial", bases, members)()
