"""Runs clang-tidy once on every C and C++ file: tidy.py BUILD_DIRECTORY [FILE...]"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WINDOWS = ["--", "--target=x86_64-w64-mingw32", "-std=c11", "-Iruntime/include"]


def write_database(build: Path) -> Path:
    """Keeps one command a file. clang-tidy would go through a file again for each further one."""
    commands = json.loads((build / "compile_commands.json").read_text())
    directory = build / "tidy"
    directory.mkdir(exist_ok=True)
    distinct = {command["file"]: command for command in commands}
    (directory / "compile_commands.json").write_text(json.dumps(list(distinct.values())))
    return directory


def is_clean(file: str, database: Path) -> bool:
    """A file that this build leaves out borrows the command of a neighbour."""
    flags = WINDOWS if "windows" in Path(file).name else [f"-p={database}"]
    done = subprocess.run(["clang-tidy", "--quiet", file, *flags], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> None:
    database = write_database(Path(sys.argv[1]))
    listing = subprocess.check_output(["git", "ls-files", "*.c", "*.cpp"], text=True)
    files = sys.argv[2:] or listing.splitlines()
    files.sort(key=lambda file: not file.endswith(".cpp"))  # the slowest first
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(lambda file: is_clean(file, database), files))
    print(f"clang-tidy: {clean} of {len(files)} files are clean")
    sys.exit(clean != len(files))


if __name__ == "__main__":
    main()
