"""Builds a game from the files that docs/reference/platforms.md lists, with no CMake and no definitions."""

import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from fixtures import pack

COMPILER, ZSTD, *INCLUDES = sys.argv[1:]
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def listed_patterns():
    page = (ROOT / "docs/reference/platforms.md").read_text(encoding="utf-8")
    return re.search(r"```\n((?:\S+\.c\n)+)```", page)[1].split()


def listed_sources():
    return [path for pattern in listed_patterns() for path in sorted(ROOT.glob(pattern))]


class SourceList(unittest.TestCase):
    def test_every_line_names_files(self):
        self.assertEqual([line for line in listed_patterns() if not any(ROOT.glob(line))], [])

    def test_the_unit_of_the_core_has_every_file_of_its_folders(self):
        unity = (ROOT / "runtime/unity.c").read_text(encoding="utf-8")
        named = {ROOT / "runtime" / name for name in re.findall(r'#include "(.+)"', unity)}
        folders = {path.parent for path in named}
        self.assertEqual({path for folder in folders for path in folder.glob("*.c")}, named)

    def test_no_two_files_share_a_name(self):
        """Visual Studio puts all objects in one folder."""
        names = Counter(path.name for path in listed_sources())
        self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_a_game_builds_and_plays(self):
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch).resolve()
            includes = [f"-I{path}" for path in (ROOT / "runtime/include", *INCLUDES)]
            sources = [HERE / "small_game.c", *listed_sources()]
            build = [COMPILER, "-Werror", *includes, *sources, ZSTD, "-pthread", "-o", home / "play"]
            subprocess.run(build, check=True)
            pack(home / "game", {"hello.txt": b"hello"})
            output = subprocess.check_output([home / "play"], env={"HOME": scratch}, text=True)
            self.assertEqual(output, f"{home}/\nhello\n")


unittest.main(argv=sys.argv[:1])
