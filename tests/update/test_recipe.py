"""test_recipe.py GAME PAGE: runs the commands of updates.md as written, and then its game."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from servers import Server

GAME, PAGE = map(Path, sys.argv[1:])


class Recipe(unittest.TestCase):
    def test_it_works_as_written(self):
        ship, publish, try_out = re.findall(r"^```sh\n(.*?)^```", PAGE.read_text(), re.M | re.S)
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        home = Path(scratch.name)
        path = f"{Path(os.environ['LARDER']).parent}{os.pathsep}{os.environ['PATH']}"
        env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}

        def run(*words):
            return subprocess.check_output(
                words, cwd=home, text=True, env={**env, "PATH": path, "HOME": str(home)})

        (home / "Resources").mkdir()
        (home / "Resources/art.bin").write_bytes(random.Random(1).randbytes(50_000))
        (home / "Resources/news.txt").write_text("old news")
        run("sh", "-ec", ship)
        (home / "Resources/news.txt").write_text("new news")
        with Server(home / "site") as server:
            game = shutil.copy(GAME, home), (home / "keys/release.public").read_text(), server.url
            self.assertEqual(run(*game), "old news\n")
            run("sh", "-ec", publish)
            self.assertIn("updated to release 2 by patches", run("sh", "-ec", try_out))
            self.assertEqual(run(*game), "news.txt has changed\nnew news\n")
            self.assertEqual(run(*game), "new news\n")


unittest.main(argv=sys.argv[:1])
