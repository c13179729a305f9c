"""Every module, class and function that was released can still be imported by that name."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from bot import old_names
from bot.combat.table import Fight

ROOT = Path(__file__).parents[2]
# A module, then its names.
RELEASED = [line.split() for line in (ROOT / "tests/releases/python_names.txt").open()]


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line[0])
def test_a_released_module_has_all_its_names(line):
    module = import_module(line[0])
    assert [name for name in line[1:] if not hasattr(module, name)] == []


@pytest.mark.parametrize(
    "code",
    [
        "from cogs.bestiary import save",
        "import cogs.rescue",
        "from bot.combat import asks; asks.Ask",
        "from bot.rulesets.transfer import draft, read_file",
        "from bot.combat.scene import World; assert World(0, 0, mint=7).mint == 7",
    ],
)
@pytest.mark.long
def test_an_old_name_works_as_a_programs_first_import(code):
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_the_project_imports_no_moved_module():
    """Renamed classes and functions are left to mypy, which knows nothing of the table."""
    moved = re.findall(r"^(\S+) ->", old_names.TABLE, re.MULTILINE)
    for file in [f for folder in ("bot", "cogs", "tests") for f in (ROOT / folder).rglob("*.py")]:
        imported = re.findall(r"^\s*(?:from|import) ([\w.]+)", file.read_text(), re.MULTILINE)
        assert not set(imported) & set(moved), file


def test_a_fight_takes_and_gives_its_npcs_by_their_released_name():
    fight = Fight(ruleset="dt", since=0, enemies=["Orc"])
    fight.enemies += ["Bear"]
    assert fight.npcs == fight.enemies == ["Orc", "Bear"]
