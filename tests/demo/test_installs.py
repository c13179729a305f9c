"""What people install has to hold the migrations and the data files, not only the code."""

import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.demo.browser import demo

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not os.getenv("CI"), reason="downloads packages; set CI=true"),
]

PROJECT = Path(__file__).parents[2]


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def from_a_wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT)
    return next(folder.glob("*.whl")).as_uri()


def from_git(folder):
    # Older pips refuse a named requirement whose URL has no host.
    return f"git+{PROJECT.as_uri()}".replace("file://", "file://localhost", 1)


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_the_demo_runs_outside_the_checkout(source, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv" / "bin"
    wanted = f"deathcup[demo] @ {source(tmp_path)}"
    run(scripts / "pip", "install", "-c", PROJECT / "constraints.txt", wanted)
    # It prints its address only once it has migrated a database and begun a fight.
    with demo("--ruleset", "dt", command=[scripts / "deathcup"], cwd=tmp_path) as url:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"SimCord" in direct.open(url).read()
