"""Runs the program of docs/reference/remote.md on loopback, and kills it on its way."""

import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("http", "support")]
from fixtures import noise, pack  # noqa: E402
from servers import Nginx, Server, cut_after  # noqa: E402

PROGRAM = sys.argv[1]
TEXT = noise(500_000, 1).hex().encode()


class Example(unittest.TestCase):
    def setUp(self):
        self.site = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.pack = pack(self.site / "game", {"text/welcome.txt": TEXT}, "--store", "*")
        self.cache = self.site / "cache"
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.cache)}

    def expect_text(self, url):
        result = subprocess.run([PROGRAM, url], env=self.environment, capture_output=True)
        self.assertTrue(result.stdout == TEXT + b"\n", result.stdout[:300] + result.stderr)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_second_start_gets_no_block_and_a_third_needs_no_server(self):
        with Nginx(self.site) as server:
            self.expect_text(server.url)
            server.requests()
            self.expect_text(server.url)
            self.assertEqual([request.size for request in server.requests()], [1024])
            server.process.terminate()
            server.process.wait()
            self.expect_text(server.url)

    def cached_size(self):
        return sum(file.stat().st_size for file in self.cache.glob("*/remote/*/[0-9a-f]*"))

    def test_what_had_arrived_survives_a_kill(self):
        with Server(self.site) as server:
            server.faults = [None, None, None, cut_after(700_000, stall=True)]
            with subprocess.Popen([PROGRAM, server.url], env=self.environment) as game:
                while self.cached_size() < 400_000 and game.poll() is None:
                    time.sleep(0.01)
                game.kill()
            missing = self.pack.stat().st_size - self.cached_size()
            server.faults = []
            server.requests()
            self.expect_text(server.url)
            fetched = sum(request.size for request in server.requests())
            self.assertAlmostEqual(fetched, missing, delta=4096)
            self.assertLess(fetched, len(TEXT) - 390_000)


unittest.main(argv=sys.argv[:1])
