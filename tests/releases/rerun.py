"""Run the rules' tests as they were released, on today's code: `make released-tests`.

It needs the git history. `corrected.txt` lists the tests that pinned a result since corrected.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "5658607"


def main():
    paths = ["tests", "benchmarks", "pyproject.toml"]
    archive = subprocess.check_output(["git", "archive", RELEASE, *paths])
    listed = Path(__file__).with_name("corrected.txt").read_text(encoding="utf-8").splitlines()
    corrected = [f"--deselect={line}" for line in listed if line and not line.startswith("#")]
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        command = [sys.executable, "-m", "pytest", "-n", "auto", "tests/combat", "tests/rulesets"]
        return subprocess.run([*command, *corrected, *sys.argv[1:]], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main())
