"""Makes a fuzz target's seeds afresh, and runs it once on each.

Usage: replay.py PROGRAM SCRIPT NAME DIRECTORY
"""

import subprocess
import sys
from pathlib import Path

from fixtures import empty_directory


def main(program: str, script: str, name: str, directory: str) -> int:
    seeds = empty_directory(Path(directory))
    subprocess.run([sys.executable, "-B", script, name, seeds], check=True)
    inputs = sorted(seeds.iterdir())
    if not inputs:
        raise SystemExit(f"{script} made no seeds for {name}")
    return subprocess.run([program, *inputs], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
