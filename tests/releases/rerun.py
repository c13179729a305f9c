"""Run the rules' tests as they were released, on today's code: `make released-tests`.

It needs the git history. Each file in `left_out/` is named for a release's commit, and lists the
tests of that release that are not run, with the reason.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path


def rerun(left_out):
    """Run one release's tests, and return whether they passed."""
    paths = ["tests", "benchmarks", "docs", "pyproject.toml"]
    archive = subprocess.check_output(["git", "archive", left_out.stem, *paths])
    listed = left_out.read_text(encoding="utf-8").splitlines()
    deselect = [f"--deselect={line}" for line in listed if line and not line.startswith("#")]
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        command = [sys.executable, "-m", "pytest", "-n", "auto", "tests/combat", "tests/rulesets"]
        return subprocess.run([*command, *deselect, *sys.argv[1:]], cwd=folder).returncode == 0


if __name__ == "__main__":
    passed = [rerun(file) for file in sorted(Path(__file__).with_name("left_out").glob("*.txt"))]
    sys.exit(0 if passed and all(passed) else 1)
